//! Sparse matrices with files, threads and SIMD. Everything in `sparsely-core` is here too.

#![allow(dead_code, reason = "the readers and plans that use these are not here yet")]

mod budget;
pub mod env;
mod memory;
mod pool;
mod settings;
mod simd;

pub use sparsely_core::*;

pub use memory::OutOfMemory;
pub use settings::{Report, Settings};
pub use simd::{Simd, SimdError};
