//! Sums, scaling, and the products other than `*`.

use std::ops::{Add, MulAssign, Sub};

use super::evaluate;
use crate::descriptor::Direction;
use crate::ops::algebra::transposed;
use crate::{Error, Index, Scalar, Settings, SparseMatrix, Transpose, Value, algebra};

/// These fail if the shapes do not agree, or the result passes the memory budget or the index types.
impl<T: Scalar, I: Index, O: Index> SparseMatrix<T, I, O> {
    /// `alpha A + beta B` in one pass, where `A` is this matrix. Entries that cancel stay, as zeros.
    pub fn add_scaled(&self, alpha: T, b: &Self, beta: T) -> Result<Self, Error> {
        self.with_sorted(|a| b.with_sorted(|b| evaluate(&algebra::sum(alpha, a, beta, b)?)))
    }

    /// The element-wise product.
    #[doc(alias = "multiply", alias = "cwiseProduct")]
    pub fn hadamard(&self, b: &Self) -> Result<Self, Error> {
        self.with_sorted(|a| b.with_sorted(|b| evaluate(&algebra::hadamard(a, b)?)))
    }

    /// The Kronecker product: a copy of `b` in the place of each entry, scaled by it.
    pub fn kron(&self, b: &Self) -> Result<Self, Error> {
        evaluate(&algebra::kron(self, b)?)
    }

    /// The product with `b` at the stored positions of `mask`, and nowhere else.
    ///
    /// The result has the pattern of `mask`, with zeros where the product has no entry.
    ///
    /// ```
    /// use sparsely_std::SparseMatrix;
    ///
    /// // Each edge once, from the larger node to the smaller: a square with one diagonal.
    /// let edges = [(1, 0), (2, 1), (3, 2), (3, 0), (2, 0)].map(|(i, j)| (i, j, 1.0));
    /// let l = SparseMatrix::from_triplets((4, 4), edges)?;
    /// let triangles: f64 = l.masked_product(&l, &l)?.values().iter().sum();
    /// assert_eq!(triangles, 2.0);
    /// # Ok::<(), sparsely_std::Error>(())
    /// ```
    pub fn masked_product(&self, b: &Self, mask: &Self) -> Result<Self, Error> {
        let mut c = mask.sorted()?.submatrix(.., ..)?;
        b.with_sorted(|b| Settings::new().masked_product(self, b, &mut c.csr))?;
        Ok(c)
    }

    /// Multiplies each row by its element of `factors`, in place.
    pub fn scale_rows(&mut self, factors: &[T]) -> Result<(), Error> {
        Settings::new().scale(&mut self.csr, Direction::Row, factors)
    }

    /// Multiplies each column by its element of `factors`, in place.
    pub fn scale_cols(&mut self, factors: &[T]) -> Result<(), Error> {
        Settings::new().scale(&mut self.csr, Direction::Column, factors)
    }

    /// Imposes Dirichlet conditions, each an (unknown, value), on `A x = b`, and keeps `A` symmetric.
    ///
    /// See [`Settings::fix_unknowns`].
    pub fn fix_unknowns(&mut self, b: &mut [T], fixed: &[(usize, T)]) -> Result<(), Error> {
        Settings::new().fix_unknowns(&mut self.csr, b, fixed)
    }
}

impl<T: Value, I: Index, O: Index> SparseMatrix<T, I, O> {
    /// Replaces each stored value by what `map` makes of it, in place and on every thread.
    pub fn apply(&mut self, map: impl Fn(T) -> T + Sync) {
        Settings::new().apply(self.csr.values_mut(), map);
    }
}

impl<T: Value, I: Index, O: Index> Transpose<'_, T, I, O> {
    /// The transpose as a matrix of its own. It fails if that passes the memory budget.
    pub fn to_matrix(&self) -> Result<SparseMatrix<T, I, O>, Error> {
        transposed((**self).transposed(), |value| value, &Settings::new()).map(SparseMatrix::from)
    }
}

impl<T: Scalar, I: Index, O: Index> MulAssign<T> for SparseMatrix<T, I, O> {
    fn mul_assign(&mut self, factor: T) {
        self.apply(move |value| value * factor);
    }
}

macro_rules! sums {
    ($($operator:ident::$method:ident, $beta:expr;)+) => {$(
        impl<T: Scalar, I: Index, O: Index> $operator for &SparseMatrix<T, I, O> {
            type Output = Result<SparseMatrix<T, I, O>, Error>;

            fn $method(self, b: Self) -> Self::Output {
                self.add_scaled(T::ONE, b, $beta)
            }
        }

        impl<T: Scalar, I: Index, O: Index> $operator<Transpose<'_, T, I, O>> for &SparseMatrix<T, I, O> {
            type Output = Result<SparseMatrix<T, I, O>, Error>;

            fn $method(self, b: Transpose<'_, T, I, O>) -> Self::Output {
                self.add_scaled(T::ONE, &b.to_matrix()?, $beta)
            }
        }
    )+};
}

sums! {
    Add::add, T::ONE;
    Sub::sub, -T::ONE;
}
