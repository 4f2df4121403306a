//! Symmetric orderings: renumberings `P A Pᵀ` of a square matrix, found from the pattern of `A + Aᵀ`.
//!
//! ```
//! use sparsely_std::{Settings, SparseMatrix, ordering};
//!
//! // An arrow fills in completely unless its hub, row 0, comes late.
//! let arrow = (0..9).flat_map(|i| [(i, i, 9.0), (i, 0, 1.0)]);
//! let a = SparseMatrix::from_triplets((9, 9), arrow)?;
//! assert!(ordering::amd(a.pattern(), &Settings::new())?.positions()[0] >= 7);
//! # Ok::<(), sparsely_std::Error>(())
//! ```

pub(crate) mod breadth_first;
pub(crate) mod fill;
pub(crate) mod graph;

use crate::runtime::allocator::Allocator;
use crate::{Error, PermutationVec, Settings, SparsePattern};
use graph::Graph;

/// The reverse Cuthill-McKee ordering, which brings the entries close to the diagonal. Products
/// then find `x` in the cache.
///
/// # Errors
/// The pattern is not square or has 2³⁰ slots, or the work passes the memory budget.
pub fn rcm(pattern: &impl SparsePattern, settings: &Settings) -> Result<PermutationVec, Error> {
    let allocator = &mut Allocator::new(settings);
    breadth_first::rcm(&Graph::of(&pattern.as_any(), allocator)?, allocator)
}

/// The approximate minimum degree ordering, which keeps the factors of a matrix sparse.
///
/// # Errors
/// As [`rcm`].
pub fn amd(pattern: &impl SparsePattern, settings: &Settings) -> Result<PermutationVec, Error> {
    let allocator = &mut Allocator::new(settings);
    fill::amd(&Graph::of(&pattern.as_any(), allocator)?, allocator)
}
