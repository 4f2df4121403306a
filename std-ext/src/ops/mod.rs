//! The operations of `sparsely-core` on several threads: as single calls, and as plans that analyse
//! once and run many times.
//!
//! Whatever decides the order of a sum depends on the matrix and the options alone, never on the
//! threads, so an operation gives the same bits on any number of them.

mod algebra;
mod banded;
mod gather;
mod multiply;
mod packed;
mod sddmm;
mod solve;
mod spgemm;
mod spmm;
mod spmv;
mod tridiagonal;

pub use banded::{GpsvPlan, GtsvPlan};
pub use multiply::Factor;
pub use packed::PackedSpmvPlan;
pub use sddmm::SddmmPlan;
pub(crate) use solve::sum_terms;
pub use solve::{PackedSolvePlan, SolvePlan};
pub use spgemm::{SpgemmPlan, spgemm};
pub use spmm::{SpmmPlan, spmm};
pub use spmv::{SpmvPlan, spmv};
