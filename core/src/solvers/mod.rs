//! Solvers for `A x = b`, written once for every place where vectors can live.
//!
//! | Matrix | Method | Preconditioner |
//! |---|---|---|
//! | Positive definite | [`cg()`] | [`Jacobi`], [`Ic0`] |
//! | Symmetric or Hermitian | [`minres()`] | [`Jacobi::absolute`] |
//! | Square | [`bicgstab()`], [`gmres()`] | [`Jacobi`], [`Ilu0`] |
//! | Any shape | [`lsqr()`] | |
//! | Definite or quasi-definite | [`Ldlt`], which is direct | |
//!
//! A solver sees its vectors through a [`VectorSpace`], the matrix as a [`LinearOperator`] and the
//! preconditioner as a [`Preconditioner`]. All three are open, for matrix-free and distributed
//! code. The caller supplies the work vectors, so nothing here needs a heap.
//!
//! ```
//! use sparsely_core::descriptor::IndexBase;
//! use sparsely_core::solvers::{Identity, Slices, Stopping, cg};
//! use sparsely_core::{Csr, CsrPattern};
//!
//! let pattern = CsrPattern::new((2, 2), IndexBase::Zero, [0u16, 2, 4], [0u16, 1, 0, 1])?;
//! let a = Csr::new(pattern, [4.0f32, 1.0, 1.0, 3.0])?;
//! let (b, mut x, mut work) = ([6.0, 7.0], [0.0; 2], [[0.0; 2]; 3]);
//! let outcome = cg(&mut Slices::new(), &a, Identity, &b, &mut x, &mut work, Stopping::new())?;
//! assert!(outcome.converged() && (x[1] - 2.0).abs() < 1e-4);
//! # Ok::<(), sparsely_core::Error>(())
//! ```

mod bicgstab;
mod cg;
mod checked;
pub(crate) mod coefficient;
mod cycle;
mod gmres;
mod hessenberg;
mod ldlt;
mod lsqr;
mod minres;
mod operator;
mod outcome;
mod preconditioners;
mod refine;
mod slices;
pub(crate) mod space;
mod stopping;

pub use bicgstab::bicgstab;
pub use cg::cg;
pub use gmres::gmres;
pub use hessenberg::gmres_workspace;
pub use ldlt::{EliminationTree, Inertia, Ldlt, LdltAnalysis, LdltSizes, Regularisation, Sign};
pub use lsqr::lsqr;
pub use minres::minres;
pub use operator::{Identity, LinearOperator, Preconditioner};
pub use outcome::{NotConverged, Outcome, Reason};
pub use preconditioners::{Boost, Ic0, Ilu0, Jacobi};
pub use refine::refine;
pub use slices::{Slices, norm};
pub use space::{RealOf, VectorSpace};
pub use stopping::{Progress, Stopping};
