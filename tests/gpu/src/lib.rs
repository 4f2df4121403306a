//! What `gpu-check` runs on a real GPU, and this crate's tests on the stand-in driver.

#![allow(clippy::missing_errors_doc, reason = "an error is a failed check")]

pub mod bench;
mod conversions;
pub mod krylov;
pub mod large;
pub mod matrices;

use sparsely_gpu::Device;
use sparsely_gpu::host::{Complex, Index, Scalar};
use sparsely_gpu::internal::Widths;
use sparsely_suite::plans;

/// The parts of the property suite. Those that hardware has seen least come first.
pub const OPERATIONS: [&str; 11] = [
    "krylov",
    "packed solve",
    "cg",
    "spmv",
    "packed spmv",
    "spmm",
    "solve",
    "spgemm",
    "sddmm",
    "dense",
    "banded",
];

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
    let gpu = &[device.with_least_widths(widths)];
    match operation {
        "spmv" => plans::spmv::<T, I, O>(gpu, one_in),
        "spmm" => plans::spmm::<T, I, O>(gpu, one_in),
        "solve" => plans::solve::<T, I, O>(gpu, one_in),
        "packed solve" => plans::packed_solve::<T, I, O>(gpu, one_in),
        "spgemm" => plans::spgemm::<T, I, O>(gpu, one_in),
        "sddmm" => plans::sddmm::<T, I, O>(gpu, one_in),
        "dense" => conversions::check::<T, I, O>(&gpu[0], one_in),
        "banded" => plans::banded::<T>(gpu, one_in),
        "packed spmv" => plans::packed_spmv::<T, I, O>(gpu, one_in),
        "cg" => plans::cg::<T>(gpu),
        "krylov" => krylov::check::<T>(&gpu[0]),
        other => panic!("the suite has no part {other}"),
    }
}
