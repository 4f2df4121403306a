//! Code that runs on the CPU and on a GPU alike.
//!
//! An [`Executor`] makes vectors and plans. The `Run` traits give generic code the methods of those
//! plans, so import this whole module.
//!
//! ```
//! use sparsely_std::executor::*;
//! use sparsely_std::{Settings, SparseMatrix, descriptor::Operation};
//!
//! fn row_sums<E: Executor>(on: &E, a: &SparseMatrix) -> Result<Vec<f64>, E::Error> {
//!     let (ones, mut sums) = (on.upload(&vec![1.0; a.ncols()])?, on.zero_vector(a.nrows())?);
//!     on.packed_spmv_plan(a, Operation::None)?.run(1.0, &ones, 0.0, &mut sums)?;
//!     on.download(&sums)
//! }
//!
//! let a = SparseMatrix::from_triplets((2, 2), [(0, 0, 1.0), (0, 1, 2.0), (1, 1, 4.0)])?;
//! assert_eq!(row_sums(&Settings::new(), &a)?, [3.0, 4.0]);
//! # Ok::<(), sparsely_std::Error>(())
//! ```

mod cpu;
pub(crate) mod diagonal;
mod factors;
pub(crate) mod interface;

pub use factors::TriangularFactors;
pub use interface::{Executor, RunBanded, RunDiagonal, RunPackedSolve, RunPackedSpmv};
pub use interface::{RunSddmm, RunSolve, RunSpgemm, RunSpmm, RunSpmv};
