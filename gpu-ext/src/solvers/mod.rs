//! What lets the solvers of `sparsely-core`, and other generic code, run on a device.

mod executor;
mod vector;

pub use vector::VectorPlan;
