//! Everyday operations on CSR: sums, submatrices, blocks, norms and comparisons.
//!
//! An operand is a borrowed [`Csr`](crate::Csr) in either base, or some of its [rows](CsrRows). For
//! CSC, pass the transpose. An operation that makes a matrix gives an [`Expression`], which is then
//! evaluated into the caller's storage.
//!
//! ```
//! use sparsely_core::algebra::{self, Expression, MatrixNorm};
//! use sparsely_core::CsrFixed;
//!
//! type Small = CsrFixed<f32, u16, 4, 8>;
//! let a: Small = algebra::from_diagonals((3, 3), &[(0, &[2.0]), (1, &[-1.0])])?.evaluate()?;
//! let b: Small = algebra::from_diagonals((3, 3), &[(-1, &[5.0, 6.0])])?.evaluate()?;
//! let c: Small = algebra::sum(1.0, &a, -1.0, &b)?.evaluate()?;
//! assert_eq!(c.values(), [2.0, -1.0, -5.0, 2.0, -1.0, -6.0, 2.0]);
//! assert_eq!(algebra::norm(&c, MatrixNorm::Infinity, &mut [])?, 8.0);
//! # Ok::<(), sparsely_core::Error>(())
//! ```
//!
//! Results count from zero, and have sorted rows if the operands do. Entries that cancel stay, as
//! zeros. Operations that match entries by position need sorted rows without repeats, and give
//! [`Error::Unsorted`](crate::Error::Unsorted) for others.

mod blocks;
pub(crate) mod compare;
mod components;
pub(crate) mod diagonals;
mod elementwise;
pub(crate) mod expression;
mod filter;
pub(crate) mod in_place;
pub(crate) mod masked;
mod permute;
pub(crate) mod reduce;
pub(crate) mod rows;
mod select;

pub use blocks::{Placed, blocks, kron};
pub use compare::{Tolerance, has_symmetry, is_close, is_structurally_symmetric};
pub use components::connected_components;
pub use diagonals::{diagonal, from_diagonals};
pub use elementwise::{hadamard, map, sum};
pub use expression::Expression;
pub use filter::{filter, tril, triu};
pub use in_place::{fix_unknowns, scale};
pub use masked::masked_product;
pub use permute::permute;
pub use reduce::{MatrixNorm, Norm, col_counts, norm, norms, row_counts, sums};
pub use rows::CsrRows;
pub use select::{Selection, submatrix, submatrix_workspace};
