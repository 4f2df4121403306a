//! Counts, sums, norms, comparisons and components.

use crate::algebra::{MatrixNorm, Norm, Tolerance, connected_components};
use crate::descriptor::Direction;
use crate::{Error, Index, Scalar, Settings, SparseMatrix, Symmetry, Value};

/// These fail if their result passes the memory budget.
impl<T: Value, I: Index, O: Index> SparseMatrix<T, I, O> {
    /// The diagonal that lies `offset` columns right of the main one, with zero where nothing is stored.
    pub fn diagonal_at(&self, offset: isize) -> Result<Vec<T>, Error> {
        self.with_sorted(|a| Settings::new().diagonal(a, offset))
    }

    /// The number of entries in each row, stored zeros included.
    pub fn row_counts(&self) -> Result<Vec<O>, Error> {
        Settings::new().counts(self, Direction::Row)
    }

    /// The number of entries in each column, stored zeros included.
    pub fn col_counts(&self) -> Result<Vec<O>, Error> {
        Settings::new().counts(self, Direction::Column)
    }

    /// Whether each stored position has its mirror image stored too, whatever their values.
    pub fn is_structurally_symmetric(&self) -> Result<bool, Error> {
        self.with_sorted(|a| Settings::new().is_structurally_symmetric(a))
    }

    /// The number of [connected components](connected_components), and the component of each row.
    /// The matrix must be square.
    pub fn connected_components(&self) -> Result<(usize, Vec<I>), Error> {
        let mut labels = Settings::new().zeros(self.nrows())?;
        Ok((connected_components(self.pattern(), &mut labels)?, labels))
    }
}

/// These fail if their result passes the memory budget.
impl<T: Scalar, I: Index, O: Index> SparseMatrix<T, I, O> {
    /// The sum of each row.
    pub fn row_sums(&self) -> Result<Vec<T>, Error> {
        Settings::new().sums(self, Direction::Row)
    }

    /// The sum of each column.
    pub fn col_sums(&self) -> Result<Vec<T>, Error> {
        Settings::new().sums(self, Direction::Column)
    }

    /// The norm of each row.
    pub fn row_norms(&self, norm: Norm) -> Result<Vec<T::Real>, Error> {
        self.with_sorted(|a| Settings::new().norms(a, Direction::Row, norm))
    }

    /// The norm of each column.
    pub fn col_norms(&self, norm: Norm) -> Result<Vec<T::Real>, Error> {
        self.with_sorted(|a| Settings::new().norms(a, Direction::Column, norm))
    }

    /// A norm of the whole matrix.
    pub fn norm(&self, norm: MatrixNorm) -> Result<T::Real, Error> {
        self.with_sorted(|a| Settings::new().norm(a, norm))
    }

    /// Whether `b` has the same shape and close elements. What is not stored is zero.
    #[doc(alias = "allclose", alias = "isApprox")]
    pub fn is_close(&self, b: &Self, tolerance: Tolerance) -> Result<bool, Error> {
        self.with_sorted(|a| b.with_sorted(|b| Settings::new().is_close(a, b, tolerance)))
    }

    /// Whether the matrix equals its transpose exactly.
    pub fn is_symmetric(&self) -> Result<bool, Error> {
        self.has_symmetry(Symmetry::Symmetric, Tolerance::EXACT)
    }

    /// Whether the matrix is symmetric, skew-symmetric or Hermitian, within `tolerance`.
    pub fn has_symmetry(&self, symmetry: Symmetry, tolerance: Tolerance) -> Result<bool, Error> {
        self.with_sorted(|a| Settings::new().has_symmetry(a, symmetry, tolerance))
    }
}
