//! The plans: an analysis on the device, and the kernels that run on it.

mod banded;
mod convert;
mod dense;
mod listed;
mod packed_solve;
mod padded;
mod pattern;
mod sddmm;
mod segmented;
mod solve;
mod spgemm;
mod spmm;
mod spmv;
mod tiled;
mod view;

pub use banded::{GpsvPlan, GtsvPlan};
pub use convert::ToDensePlan;
pub use dense::{BatchBuffer, DenseBuffer};
pub use packed_solve::PackedSolvePlan;
pub use sddmm::SddmmPlan;
pub use solve::SolvePlan;
pub use spgemm::{SpgemmPlan, SpgemmValues};
pub use spmm::SpmmPlan;
pub use spmv::{PackedSpmvPlan, SpmvPlan};
