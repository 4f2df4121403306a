//! `--backend` and `gpu`, on the stand-in driver, which the loader finds as it would a real one.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::{Folder, file};

static STAND_IN: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("stand-in");
    let build = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/gpu/stand-in/build");
    assert!(Command::new(build).arg(&folder).status().unwrap().success(), "it needs g++");
    folder
});

/// Small integers, so that every back end gives the same digits.
fn folder() -> Folder {
    Folder::with(&[
        ("a", &file("coordinate real general", "3 3 5\n1 1 1\n2 1 2\n2 2 4\n3 3 -2\n1 3 5\n")),
        ("b", &file("array real general", "3 2\n1\n6\n4\n-2\n8\n2\n")),
        ("hollow", &file("coordinate real general", "3 3 2\n1 1 1\n3 3 1\n")),
    ])
}

/// The exit status, and what went to standard output and to standard error.
fn run(folder: &Folder, arguments: &str, variables: &[(&str, &str)]) -> (i32, String, String) {
    let search = std::env::join_paths(["driver", "compiler"].map(|part| STAND_IN.join(part)));
    let mut command = folder.command(arguments);
    command.env("LD_LIBRARY_PATH", search.unwrap());
    command.env("SPARSELY_CACHE_DIR", STAND_IN.join("cache/plain"));
    let output = command.envs(variables.iter().copied()).output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    (output.status.code().unwrap(), stdout, stderr)
}

const OPERATIONS: [&str; 6] = [
    "spmv a --alpha 2 --transposeA T",
    "spmv a --format hyb",
    "multiply a b --alg spmm_alg_bell",
    "multiply a a --transposeA T",
    "solve a b --uplo L",
    "solve hollow b --uplo L",
];

#[test]
fn each_back_end_says_what_the_cpu_says() {
    let folder = folder();
    for operation in OPERATIONS {
        let on_cpu = run(&folder, operation, &[]);
        assert_eq!(on_cpu.0, i32::from(operation.contains("hollow")), "{on_cpu:?}");
        assert_eq!(run(&folder, &format!("{operation} --backend cuda"), &[]), on_cpu);
        assert_eq!(run(&folder, operation, &[("SPARSELY_BACKEND", "hip")]), on_cpu);
    }
}

#[test]
fn benchmarks_have_the_checksum_of_the_cpu() {
    let folder = folder();
    for job in ["spmv", "spmm", "spsv", "spgemm"] {
        let [cpu, cuda] = ["cpu", "cuda"].map(|backend| {
            let (_, report, _) =
                run(&folder, &format!("bench -f {job} --mtx a --json --backend {backend}"), &[]);
            report.split_once("checksum").unwrap().1.to_owned()
        });
        assert_eq!(cpu, cuda, "{job}");
    }
    assert_eq!(run(&folder, "bench -f read --mtx a --backend cuda", &[]).0, 2);
}

#[test]
fn a_missing_back_end_never_falls_back_to_the_cpu() {
    let (folder, none) = (folder(), ("STAND_IN_DEVICES", "0"));
    let jobs = ["spmv", "spmm", "spsv", "spgemm"].map(|job| format!("bench -f {job} --mtx a"));
    for operation in OPERATIONS.into_iter().chain(jobs.iter().map(String::as_str)) {
        let outcome = run(&folder, operation, &[none, ("SPARSELY_BACKEND", "hip")]);
        assert_eq!(
            outcome,
            (1, String::new(), "sparsely: the hip driver finds no device\n".into())
        );
    }
    assert_eq!(run(&folder, "spmv a --backend cpu", &[none, ("SPARSELY_BACKEND", "hip")]).0, 0);
    assert_eq!(run(&folder, "spmv a", &[("SPARSELY_BACKEND", "metal")]).0, 2);
}

#[test]
fn devices_are_listed_or_their_absence_explained() {
    let (_, listed, _) = run(&folder(), "gpu list", &[]);
    assert!(listed.starts_with("cuda 0: Stand-in with warps of 32, sm_90, 1024 MiB\n"), "{listed}");
    assert!(listed.contains("\nhip compiler: hipRTC 7.0"), "{listed}");
    let (status, listed, _) = run(&folder(), "gpu list", &[("STAND_IN_DEVICES", "0")]);
    assert_eq!((status, listed.matches("driver finds no device").count()), (0, 2));
}

#[test]
fn the_cache_is_filled_without_a_device_and_then_used() {
    let (folder, cache) = (folder(), ("SPARSELY_CACHE_DIR", "kernels"));
    let compile = "gpu compile --arch sm_90 --only spmv_adaptive-f64_r-o32";
    let (status, said, _) = run(&folder, compile, &[cache, ("STAND_IN_DEVICES", "0")]);
    assert_eq!((status, said.as_str()), (0, "kernels for sm_90: 1, in kernels\n"));
    let driver_alone = STAND_IN.join("driver");
    let bare = [cache, ("LD_LIBRARY_PATH", driver_alone.to_str().unwrap())];
    assert_eq!(run(&folder, "spmv a --backend cuda", &bare), run(&folder, "spmv a", &[]));

    assert_eq!(run(&folder, "gpu compile --arch volta", &[]).0, 2);
    assert_eq!(run(&folder, "gpu compile --arch sm_90 --only nothing", &[]).0, 2);
}

#[test]
fn upstreams_functions_verify_on_a_gpu() {
    let functions = "csrmv csrmm_batched csrsv coosm csrgemm sddmm sparse_to_dense_csr \
        dense_to_sparse_csc gtsv_interleaved_batch gpsv_interleaved_batch";
    let flags = "-r d -m 12 -n 9 -k 7 -i 1 -v 1 --beta 0.5 --batch_count 5 \
        --batch_count_A 3 --batch_count_B 1 --batch_count_C 3";
    for function in functions.split(' ') {
        let arguments = format!("bench -f {function} {flags} --backend cuda");
        let (status, stdout, stderr) = run(&folder(), &arguments, &[]);
        assert!(status == 0 && stdout.contains(" yes "), "{function}: {stderr}");
    }
}
