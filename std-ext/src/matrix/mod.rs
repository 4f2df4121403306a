//! The matrix to start with.

use std::ops::{Deref, DerefMut};

use crate::{CscRef, CsrVec, Error, Index, Value};

/// A sparse matrix on the heap, whose operations use every core.
///
/// It is a [`CsrVec`] with operators, and dereferences to one. So it has [`nnz`](CsrVec::nnz),
/// [`get`](CsrVec::get), [`row`](CsrVec::row) and [`values_mut`](CsrVec::values_mut), and every
/// function and plan takes it. A product is a `Result`, since the shapes may not agree.
///
/// ```
/// use sparsely_std::SparseMatrix;
///
/// let a = SparseMatrix::from_triplets((2, 3), [(0, 0, 1.0), (0, 2, 2.0), (1, 1, 3.0)])?;
/// assert_eq!((a.nrows(), a.nnz(), a.get(0, 2)), (2, 3, Some(2.0)));
/// assert_eq!((&a * &[1.0, 10.0, 100.0])?, [201.0, 30.0]);
/// assert_eq!((a.t() * &[1.0, 10.0])?, [1.0, 30.0, 2.0]);
/// assert_eq!((&a * a.t())?.values(), [5.0, 9.0]);
/// # Ok::<(), sparsely_std::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct SparseMatrix<T = f64, I = u32, O = I>(CsrVec<T, I, O>);

/// The transpose of a [`SparseMatrix`], over the same arrays.
#[derive(Clone, Copy, Debug)]
pub struct Transpose<'a, T = f64, I = u32, O = I>(CscRef<'a, T, I, O>);

impl<T: Value, I: Index, O: Index> SparseMatrix<T, I, O> {
    /// The transpose, which copies nothing.
    pub fn t(&self) -> Transpose<'_, T, I, O> {
        Transpose(self.view().transposed())
    }

    /// The same entries with `convert` applied to each value, which may change their type.
    ///
    /// # Errors
    /// Memory has run out.
    pub fn map<U: Value>(
        self,
        convert: impl FnMut(T) -> U,
    ) -> Result<SparseMatrix<U, I, O>, Error> {
        self.0.map(convert).map(SparseMatrix)
    }

    /// Gives up the CSR matrix.
    pub fn into_csr(self) -> CsrVec<T, I, O> {
        self.0
    }
}

impl<T, I, O> From<CsrVec<T, I, O>> for SparseMatrix<T, I, O> {
    fn from(csr: CsrVec<T, I, O>) -> Self {
        Self(csr)
    }
}

impl<T, I, O> Deref for SparseMatrix<T, I, O> {
    type Target = CsrVec<T, I, O>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T, I, O> DerefMut for SparseMatrix<T, I, O> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl<'a, T, I, O> Deref for Transpose<'a, T, I, O> {
    type Target = CscRef<'a, T, I, O>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}
