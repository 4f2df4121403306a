//! The shared property suite, with warps of 32 (CUDA) and of 64 (HIP).

use std::process::Command;

use sparsely_gpu::Backend;
use sparsely_gpu::host::{SparseMatrix, save};
use sparsely_gpu::internal::Widths;
use sparsely_gpu_check::{OPERATIONS, TYPES, bench, krylov, large};
use sparsely_suite::vectors;

use crate::stand_in::{self, device, is_full};

/// Every value type and every pair of widths, or in a full run every combination of them.
fn properties(backend: Backend) {
    let device = device(backend);
    for operation in OPERATIONS {
        for (number, (name, check)) in TYPES.into_iter().enumerate() {
            for widths in Widths::ALL {
                if is_full() || widths == Widths::ALL[(number + backend as usize) % 3] {
                    println!("{operation} in {name} with {widths:?}");
                    check(operation, &device, widths, if is_full() { 1 } else { 6 });
                }
            }
        }
    }
}

#[test]
fn properties_hold_on_cuda() {
    properties(Backend::Cuda);
}

#[test]
fn properties_hold_on_hip() {
    properties(Backend::Hip);
}

#[test]
fn large_matrices_agree_with_core_on_cuda() {
    large::check(&device(Backend::Cuda), 1).unwrap();
}

#[test]
fn large_matrices_agree_with_core_on_hip() {
    large::check(&device(Backend::Hip), 1).unwrap();
}

#[test]
fn vectors_are_summed_and_multiplied() {
    Backend::ALL.iter().for_each(|&backend| vectors::check(&device(backend)));
}

#[test]
fn the_benchmark_runs_and_checks_its_results() {
    bench::run(&device(Backend::Hip), 128).unwrap();
}

#[test]
fn the_benchmarks_of_files_run_beside_their_rivals() {
    let folder = tempfile::tempdir().unwrap();
    let files = ["definite", "drift", "wide"].map(|name| folder.path().join(format!("{name}.mtx")));
    save(&files[0], &krylov::grid::<f64>(4, 0.0, 1.0).0).unwrap();
    save(&files[1], &krylov::grid::<f64>(3, 0.5, 1.0).0).unwrap();
    save(&files[2], &SparseMatrix::from_triplets((2, 3), [(0, 2, 1.0), (1, 0, 2.0)]).unwrap())
        .unwrap();

    let driver = stand_in::driver(Backend::Cuda);
    let search =
        ["driver", "compiler", "rivals"].map(|name| driver.parent().unwrap().with_file_name(name));
    let row_of = |command: &str, start: &str| {
        let mut program = Command::new(env!("CARGO_BIN_EXE_gpu-check"));
        program
            .arg(command)
            .args(&files)
            .env("LD_LIBRARY_PATH", std::env::join_paths(&search).unwrap());
        let cache = stand_in::config(Backend::Cuda);
        let output =
            program.env("SPARSELY_CACHE_DIR", cache.get_cache_dir().unwrap()).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let report = String::from_utf8(output.stdout).unwrap();
        report.lines().find(|line| line.starts_with(start)).expect(&report).to_owned()
    };
    let last_cell = |row: String| row.rsplit('|').nth(1).unwrap().trim().parse::<f64>();
    assert!(row_of("kernels", "| wide |").contains("(CSR "));
    assert!(last_cell(row_of("plans", "| wide |")).is_ok());
    assert!(last_cell(row_of("solvers", "| definite | Cg, Jacobi |")).is_ok());
}
