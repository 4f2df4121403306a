//! Taking parts of a matrix, and renumbering it.

use std::borrow::Cow;

use super::evaluate;
use crate::algebra::{self, Selection};
use crate::ops::algebra::retain::retain;
use crate::{Entry, Error, Index, Permutation, Scalar, Settings, SparseMatrix, Storage, Value};

/// These fail if a selection or a permutation does not suit the shape, or the result passes the
/// memory budget.
impl<T: Value, I: Index, O: Index> SparseMatrix<T, I, O> {
    /// The elements that lie in both `rows` and `cols`. Each is a range, or a list in any order.
    ///
    /// ```
    /// let a = sparsely_std::SparseMatrix::from_diagonals((3, 3), &[(0, &[1.0, 2.0, 3.0])])?;
    /// assert_eq!(a.submatrix(1.., ..)?.values(), [2.0, 3.0]);
    /// assert_eq!(a.submatrix(&[2, 0, 2], 0..3)?.values(), [3.0, 1.0, 3.0]);
    /// # Ok::<(), sparsely_std::Error>(())
    /// ```
    #[doc(alias = "slice", alias = "select")]
    pub fn submatrix<'a>(
        &self,
        rows: impl Into<Selection<'a>>,
        cols: impl Into<Selection<'a>>,
    ) -> Result<Self, Error> {
        let (rows, cols): (Selection<'_>, Selection<'_>) = (rows.into(), cols.into());
        let workspace =
            &mut Settings::new().zeros(algebra::submatrix_workspace(self.ncols(), cols))?;
        evaluate(&algebra::submatrix(self, rows, cols, workspace)?)
    }

    /// `P A Qᵀ`, in which `rows` is `P` and `cols` is `Q`. Pass one permutation twice to keep a symmetry.
    pub fn permute<N: Index>(
        &self,
        rows: &Permutation<impl Storage<Item = N>>,
        cols: &Permutation<impl Storage<Item = N>>,
    ) -> Result<Self, Error> {
        evaluate(&algebra::permute(self, rows, cols)?)
    }

    /// The entries on and below the diagonal that lies `offset` columns right of the main one.
    pub fn tril(&self, offset: isize) -> Result<Self, Error> {
        evaluate(&algebra::tril(self, offset))
    }

    /// The entries on and above the diagonal that lies `offset` columns right of the main one.
    pub fn triu(&self, offset: isize) -> Result<Self, Error> {
        evaluate(&algebra::triu(self, offset))
    }

    /// The entries for which `keep` is true. It may be asked twice, and must give the same answers.
    pub fn filter(&self, keep: impl Fn(Entry<T>) -> bool + Sync) -> Result<Self, Error> {
        self.with_sorted(|a| evaluate(&algebra::filter(a, keep)))
    }

    /// Drops the stored zeros, in place.
    #[doc(alias = "eliminate_zeros")]
    pub fn drop_zeros(&mut self) -> Result<(), Error> {
        retain(&mut self.csr, |value| value != T::ZERO, &Settings::new())
    }
}

impl<T: Scalar, I: Index, O: Index> SparseMatrix<T, I, O> {
    /// Drops the entries whose magnitude is at most `limit`, and fails as [`drop_zeros`](Self::drop_zeros).
    #[doc(alias = "prune")]
    pub fn drop_small(&mut self, limit: T::Real) -> Result<(), Error> {
        // Repeats count as their sum.
        if let Cow::Owned(sorted) = self.sorted()? {
            *self = sorted;
        }
        let is_small = move |value: T| value.abs() <= limit;
        retain(&mut self.csr, move |value| !is_small(value), &Settings::new())
    }
}
