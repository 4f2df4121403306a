//! The matrix to start with.

use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;

use crate::algebra::CsrRows;
use crate::internal::assume_sorted;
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
#[derive(Clone, Debug)]
pub struct SparseMatrix<T = f64, I = u32, O = I> {
    pub(crate) csr: CsrVec<T, I, O>,
    /// Whether the rows are sorted, once an operation has needed to know.
    pub(crate) is_sorted: OnceLock<bool>,
}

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
        Ok(SparseMatrix { csr: self.csr.map(convert)?, is_sorted: self.is_sorted })
    }

    /// Gives up the CSR matrix.
    pub fn into_csr(self) -> CsrVec<T, I, O> {
        self.csr
    }
}

impl<T, I, O> From<CsrVec<T, I, O>> for SparseMatrix<T, I, O> {
    fn from(csr: CsrVec<T, I, O>) -> Self {
        Self { csr, is_sorted: OnceLock::new() }
    }
}

impl<'a, T: Value, I: Index, O: Index> From<&'a SparseMatrix<T, I, O>> for CsrRows<'a, T, I, O> {
    fn from(a: &'a SparseMatrix<T, I, O>) -> Self {
        let rows = Self::from(&a.csr);
        if a.is_sorted.get() == Some(&true) { assume_sorted(rows) } else { rows }
    }
}

/// Whether the arrays are equal. To compare the elements, see [`is_close`](SparseMatrix::is_close).
impl<T: PartialEq, I: PartialEq, O: PartialEq> PartialEq for SparseMatrix<T, I, O> {
    fn eq(&self, other: &Self) -> bool {
        self.csr == other.csr
    }
}

impl<T, I, O> Deref for SparseMatrix<T, I, O> {
    type Target = CsrVec<T, I, O>;

    fn deref(&self) -> &Self::Target {
        &self.csr
    }
}

impl<T, I, O> DerefMut for SparseMatrix<T, I, O> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        // The borrower may put another pattern in its place.
        self.is_sorted.take();
        &mut self.csr
    }
}

impl<'a, T, I, O> Deref for Transpose<'a, T, I, O> {
    type Target = CscRef<'a, T, I, O>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}
