//! Solvers for `A x = b`. [`Solver`] chooses a method, and keeps what serves the next solve.
//!
//! Its parts are here too: [`Amg`], and the methods of `sparsely-core`, which run on threads. A
//! [`VectorPlan`] is a [`VectorSpace`]. A [`PackedSpmvPlan`](crate::PackedSpmvPlan) and a borrowed
//! [`SparseMatrix`](crate::SparseMatrix) are [`LinearOperator`]s. The result has the same bits on any
//! number of threads.
//!
//! ```
//! use sparsely_std::solvers::{Identity, Stopping, cg};
//! use sparsely_std::{Settings, SparseMatrix, VectorPlan};
//!
//! let a = SparseMatrix::from_triplets((2, 2), [(0, 0, 2.0), (1, 1, 4.0)])?;
//! let mut space = VectorPlan::new(&Settings::new())?;
//! let (b, mut x, mut work) = ([2.0f64, 8.0], [0.0; 2], [[0.0; 2]; 3]);
//! cg(&mut space, &a, Identity, &b, &mut x, &mut work, Stopping::new())?.into_result()?;
//! assert!((x[1] - 2.0).abs() < 1e-8);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`VectorPlan`]: crate::VectorPlan

mod amg;
mod direct;
pub mod executor;
mod incomplete;
mod lanes;
mod operators;
mod solver;
mod system;
pub(crate) mod vector;

pub use amg::Amg;
pub use solver::{Choice, Method, PreconditionerKind, Recipe, Solver, SolverOptions};
pub use sparsely_core::solvers::*;
