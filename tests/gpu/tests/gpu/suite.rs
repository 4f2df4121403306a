//! The shared property suite, with warps of 32 (CUDA) and of 64 (HIP).

use sparsely_gpu::Backend;
use sparsely_gpu::internal::Widths;
use sparsely_gpu_check::{OPERATIONS, TYPES, bench, large};
use sparsely_suite::vectors;

use crate::stand_in::{device, is_full};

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
