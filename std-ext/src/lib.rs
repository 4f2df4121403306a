//! Sparse matrices with files, threads and SIMD. Everything in `sparsely-core` is here too.

pub use sparsely_core::*;
