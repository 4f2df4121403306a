//! The plans, the products, the conversions and the solvers of `sparsely.h`.
//!
//! The caller's arrays are read where they are, in their own types and base.

mod handle;
pub mod matrix;
pub mod new_matrix;
pub mod operator;
pub mod plan;
pub mod settings;
pub mod solver;
pub mod solver_options;
