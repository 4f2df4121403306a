//! Plans: the operations of `sparsely-core` on several threads, analysed once and run many times.
//!
//! Whatever decides the order of a sum depends on the matrix and the options alone, never on the
//! threads, so a plan gives the same bits on any number of them.

mod allot;
mod banded;
mod listing;
mod locality;
mod packed;
mod rows;
mod sddmm;
mod shared;
mod solve;
mod spgemm;
mod spmm;
mod spmv;
mod tasks;
mod tridiagonal;

pub use banded::{GpsvPlan, GtsvPlan};
pub use packed::PackedSpmvPlan;
pub use sddmm::SddmmPlan;
pub use solve::{PackedSolvePlan, SolvePlan};
pub use spgemm::{SpgemmPlan, spgemm};
pub use spmm::SpmmPlan;
pub use spmv::SpmvPlan;
