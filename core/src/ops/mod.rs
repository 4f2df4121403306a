//! The plain kernel of each operation: the definition of correct for every faster one.

pub(crate) mod scale;
mod spmv;

pub use spmv::*;
