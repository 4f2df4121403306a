//! What a plan works out on the host for the GPU's kernels, before anything is uploaded.
//!
//! Kernels index without checks. They may, because every array that they index by is made here or
//! by the analysis of `sparsely-std`, from a pattern that has passed [`validated`].

mod lanes;
mod levels;
mod rows;
mod tiles;

pub(crate) use lanes::group_bits;
pub use levels::Levels;
pub use rows::{Rows, rows_of};
pub(crate) use rows::{counts_to_starts, filled, select, sorted_rows_of, validated};
pub use tiles::Tiles;
