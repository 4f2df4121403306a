//! Sparse matrices with files, threads and SIMD.
//!
//! ```
//! use sparsely_std::{Error, SparseMatrix, load, save};
//! # let folder = tempfile::tempdir().unwrap();
//! # std::env::set_current_dir(&folder).unwrap();
//!
//! let a = SparseMatrix::from_triplets((2, 3), [(0, 0, 1.0), (0, 2, 2.0), (1, 1, 3.0)])?;
//! assert_eq!((a.nnz(), a.get(0, 2)), (3, Some(2.0)));
//!
//! let x = vec![1.0, 10.0, 100.0];
//! let y = (&a * &x)?;
//! assert_eq!(y, [201.0, 30.0]);
//!
//! save("gram.mtx", &(a.t() * &a)?)?;
//! let gram: SparseMatrix = load("gram.mtx")?;
//! assert!(gram.diagonal().eq([1.0, 9.0, 4.0]));
//! # Ok::<(), Error>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | Build, inspect, add, slice and multiply matrices | [`SparseMatrix`] |
//! | Assemble finite elements at each time step | [`AssemblyPlan`] |
//! | Read and write files | [`load`], [`save`], [`Reader`], [`WriteOptions`] |
//! | Solve `A x = b` | [`SparseMatrix::solve`], [`solvers::Solver`] |
//! | Multiply into an existing result, in any format | [`spmv`], [`spmm`], [`spgemm`] |
//! | Repeat a product or a solve | [`PackedSpmvPlan`], [`PackedSolvePlan`] and the other plans |
//! | Choose threads, instructions or a memory budget | [`Settings`] |
//!
//! Everything in `sparsely-core` is here too, with [`spmv`] and [`spmm`] replaced by threaded ones.

mod analysis;
mod build;
mod error;
#[cfg(any(feature = "faer-0_24", feature = "nalgebra-sparse-0_12", feature = "sprs-0_11"))]
mod interop;
mod io;
mod matrix;
mod ops;
mod runtime;
pub mod solvers;

pub use sparsely_core::*;

pub use analysis::ordering;
pub use build::refill::AssemblyPlan;
pub use error::{FileError, FileErrorKind};
#[cfg(any(feature = "faer-0_24", feature = "nalgebra-sparse-0_12", feature = "sprs-0_11"))]
pub use interop::{FromSparsely, IntoSparsely};
pub use io::container::Candidates;
pub use io::format::{Container, FileFormat, TextForm, check_ending};
pub use io::mtx::Comments;
pub use io::output::{abandon_saves, write_file};
pub use io::read::{Batches, Load, MatrixFactory, Part, PartTally, ReadOptions, Reader};
pub use io::read::{load, load_from};
pub use io::tns;
pub use io::write::{Rearranged, Save, WriteOptions, save, save_to};
pub use matrix::{SparseMatrix, Transpose};
pub use ops::{Factor, spgemm, spmm, spmv};
pub use ops::{GpsvPlan, GtsvPlan, PackedSolvePlan, PackedSpmvPlan, SddmmPlan, SolvePlan};
pub use ops::{SpgemmPlan, SpmmPlan, SpmvPlan};
pub use runtime::budget::OutOfMemory;
pub use runtime::env;
pub use runtime::report::{Report, Warning};
pub use runtime::settings::{Settings, SettingsError};
pub use runtime::simd::{Simd, SimdError};
pub use solvers::executor::{self, Executor, diagonal::DiagonalPlan};
pub use solvers::vector::VectorPlan;

/// What `sparsely-gpu` shares with this crate. None of it is a stable interface.
#[doc(hidden)]
pub mod internal {
    pub use sparsely_core::internal::*;

    pub use crate::analysis::{RowList, Source, Walk, assign_levels};
    pub use crate::runtime::allocator::Allocator;
    pub use crate::solvers::executor::interface::SealedExecutor;
}
