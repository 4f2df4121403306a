//! What lets the solvers of `sparsely-core`, and other generic code, run on a device.

mod diagonal;
mod executor;
mod recurrence;
mod tape;
mod vector;

pub use diagonal::DiagonalPlan;
pub use vector::VectorPlan;
