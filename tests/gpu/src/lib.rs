//! What `gpu-check` runs on a real GPU, and this crate's tests on the stand-in driver.

#![allow(clippy::missing_errors_doc, reason = "an error is a failed check")]

mod adapter;
pub mod bench;
pub mod large;
pub mod matrices;
pub mod vectors;

use adapter::Gpu;
use sparsely_gpu::Device;
use sparsely_gpu::host::{Complex, Index, Scalar};
use sparsely_gpu::internal::Widths;

/// The parts of the property suite.
pub const OPERATIONS: [&str; 7] = ["spmv", "spmm", "solve", "spgemm", "sddmm", "dense", "banded"];

/// One part of the suite for one value type, on one in so many of its cases.
pub type Check = fn(operation: &str, &Device, Widths, one_in: usize);

/// The suite for each value type. The pattern's types vary too, though only the analysis sees them.
pub const TYPES: [(&str, Check); 4] = [
    ("f64", check::<f64, u32, u32>),
    ("c32", check::<Complex<f32>, u32, u64>),
    ("f32", check::<f32, i32, i32>),
    ("c64", check::<Complex<f64>, i64, i64>),
];

fn check<T: Scalar, I: Index, O: Index>(
    operation: &str,
    device: &Device,
    widths: Widths,
    one_in: usize,
) {
    let gpu = &Gpu(device.with_least_widths(widths));
    match operation {
        "spmv" => sparsely_suite::spmv::check::<T, I, O>(gpu, one_in),
        "spmm" => sparsely_suite::spmm::check::<T, I, O>(gpu, one_in),
        "solve" => sparsely_suite::solve::check::<T, I, O>(gpu, one_in),
        "spgemm" => sparsely_suite::spgemm::check::<T, I, O>(gpu, one_in),
        "sddmm" => sparsely_suite::sddmm::check::<T, I, O>(gpu, one_in),
        "dense" => sparsely_suite::dense::check::<T, I, O>(gpu, one_in),
        "banded" => sparsely_suite::banded::check::<T>(gpu, one_in),
        other => panic!("the suite has no part {other}"),
    }
}
