//! Preconditioners that are made from the entries of a matrix, in storage that the caller supplies.

mod ic0;
mod ilu0;
mod jacobi;
mod rows;

pub use ic0::Ic0;
pub use ilu0::{Boost, Ilu0};
pub use jacobi::Jacobi;
