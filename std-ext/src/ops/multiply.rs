//! `*` for a [`SparseMatrix`] and its [`Transpose`].

use std::ops::Mul;

use super::algebra::transposed;
use crate::descriptor::Operation;
use crate::{AnyPattern, Complex, Matrix, Storage, Transpose, algebra};
use crate::{
    Dense, DensePattern, DenseVec, Error, Index, Scalar, Settings, SparseMatrix, SparseRef,
};

/// What a sparse matrix can be multiplied by.
///
/// | Factor | Product |
/// |---|---|
/// | A number | [`SparseMatrix`] |
/// | A borrowed slice, array or `Vec` | `Vec<T>` |
/// | A borrowed [`Dense`] | [`DenseVec`], in the same order |
/// | A borrowed [`SparseMatrix`], or a [`Transpose`] | [`SparseMatrix`] |
pub trait Factor<T, I, O>: sealed::Factor<T, I, O> {}

impl<T, I, O, F: sealed::Factor<T, I, O>> Factor<T, I, O> for F {}

mod sealed {
    pub trait Factor<T, I, O> {
        type Product;

        fn multiplied_by(
            self,
            a: crate::SparseRef<'_, T, I, O>,
        ) -> Result<Self::Product, crate::Error>;
    }
}

impl<T: Scalar, I: Index, O: Index, F: Factor<T, I, O>> Mul<F> for &SparseMatrix<T, I, O> {
    type Output = Result<F::Product, Error>;

    fn mul(self, factor: F) -> Self::Output {
        factor.multiplied_by(self.as_any())
    }
}

impl<T: Scalar, I: Index, O: Index, F: Factor<T, I, O>> Mul<F> for Transpose<'_, T, I, O> {
    type Output = Result<F::Product, Error>;

    fn mul(self, factor: F) -> Self::Output {
        factor.multiplied_by(self.as_any())
    }
}

impl<T: Scalar, I: Index, O: Index, F: Factor<T, I, O>> Mul<F> for &Transpose<'_, T, I, O> {
    type Output = Result<F::Product, Error>;

    fn mul(self, factor: F) -> Self::Output {
        *self * factor
    }
}

macro_rules! numbers {
    ($($number:ty),+) => {$(
        impl<I: Index, O: Index> sealed::Factor<$number, I, O> for $number {
            type Product = SparseMatrix<$number, I, O>;

            fn multiplied_by(self, a: SparseRef<'_, Self, I, O>) -> Result<Self::Product, Error> {
                scaled(a, self)
            }
        }
    )+};
}

numbers!(f32, f64, Complex<f32>, Complex<f64>);

fn scaled<T: Scalar, I: Index, O: Index>(
    a: SparseRef<'_, T, I, O>,
    factor: T,
) -> Result<SparseMatrix<T, I, O>, Error> {
    let (settings, scale) = (Settings::new(), move |value| value * factor);
    let product = match *a.pattern() {
        AnyPattern::Csr(rows) => {
            settings.evaluate(&algebra::map(&Matrix::new(rows, a.values())?, scale))
        }
        AnyPattern::Csc(cols) => {
            transposed(Matrix::new(cols.transposed(), a.values())?, scale, &settings)
        }
        _ => unreachable!("the left factor is a `SparseMatrix` or its transpose"),
    };
    product.map(SparseMatrix::from)
}

macro_rules! vectors {
    ($($vector:ty $(, const $len:ident)?;)+) => {$(
        impl<T: Scalar, I: Index, O: Index $(, const $len: usize)?> sealed::Factor<T, I, O> for $vector {
            type Product = Vec<T>;

            fn multiplied_by(self, a: SparseRef<'_, T, I, O>) -> Result<Vec<T>, Error> {
                let settings = Settings::new();
                let mut y = settings.zeros(a.nrows())?;
                settings.spmv(Operation::None, T::ONE, &a, self, T::ZERO, &mut y).map(|()| y)
            }
        }
    )+};
}

vectors! { &[T]; &Vec<T>; &[T; N], const N; }

impl<T: Scalar, I: Index, O: Index, V: Storage<Item = T>> sealed::Factor<T, I, O> for &Dense<V> {
    type Product = DenseVec<T>;

    fn multiplied_by(self, a: SparseRef<'_, T, I, O>) -> Result<DenseVec<T>, Error> {
        let (settings, shape) = (Settings::new(), (a.nrows(), self.ncols()));
        let layout = DensePattern::new(shape, self.pattern().order())?;
        let mut c = Dense::new(layout, settings.zeros(shape.0 * shape.1)?)?;
        settings.spmm(Operation::None, T::ONE, &a, self, T::ZERO, &mut c).map(|()| c)
    }
}

macro_rules! sparse {
    ($($matrix:ty),+) => {$(
        impl<T: Scalar, I: Index, O: Index> sealed::Factor<T, I, O> for $matrix {
            type Product = SparseMatrix<T, I, O>;

            fn multiplied_by(self, a: SparseRef<'_, T, I, O>) -> Result<Self::Product, Error> {
                super::spgemm(&a, &self.view()).map(SparseMatrix::from)
            }
        }
    )+};
}

sparse!(&SparseMatrix<T, I, O>, Transpose<'_, T, I, O>, &Transpose<'_, T, I, O>);
