//! The plain kernel of each operation: the definition of correct for every faster one.

pub mod algebra;
pub(crate) mod banded;
mod banded_batch;
#[cfg(feature = "alloc")]
pub mod heap;
mod interleaved;
pub(crate) mod operator;
pub mod quantised;
pub(crate) mod scale;
mod sddmm;
mod solve;
mod solve_options;
mod spgemm;
mod spmm;
mod spmv;
mod triangle;

pub use banded_batch::*;
pub use interleaved::*;
pub use sddmm::*;
pub use solve::*;
pub use solve_options::*;
pub use spgemm::*;
pub use spmm::*;
pub use spmv::*;
