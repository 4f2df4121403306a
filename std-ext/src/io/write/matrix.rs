//! Saves any matrix or vector as a dense or a sparse one over borrowed arrays.

use std::io::Write;

use super::{WriteOptions, dense, sealed::Save, sparse};
use crate::{DensePattern, DenseRef, Error, FileError, Index, Matrix, Pattern, Settings};
use crate::{SparseMatrix, Storage, Structure, Transpose, Value};

/// Saves each of these as the matrix that `$view` makes of it.
macro_rules! save_as {
    ($(<$($parameter:ident $(: $bound:ident)?),+> $type:ty, |$this:ident| $view:expr;)+) => {$(
        impl<$($parameter $(: $bound)?),+> Save for $type {
            fn write(
                &self,
                output: &mut dyn Write,
                options: &WriteOptions<'_>,
                settings: &Settings,
            ) -> Result<(), FileError> {
                let $this = self;
                ($view).write(output, options, settings)
            }
        }
    )+};
}

save_as! {
    <T: Value, I: Index, O: Index> SparseMatrix<T, I, O>, |a| **a;
    <T: Value, I: Index, O: Index> Transpose<'_, T, I, O>, |a| **a;
    <T: Value> Vec<T>, |x| column(x)?;
    <T: Value> &[T], |x| column(x)?;
}

fn column<T: Value>(values: &[T]) -> Result<DenseRef<'_, T>, Error> {
    Matrix::new(DensePattern::new((values.len(), 1), Default::default())?, values)
}

impl<T: Value, P: Pattern, V: Storage<Item = T>> Save for Matrix<P, V> {
    fn write(
        &self,
        output: &mut dyn Write,
        options: &WriteOptions<'_>,
        settings: &Settings,
    ) -> Result<(), FileError> {
        match self.pattern().structure() {
            Structure::Dense(pattern) => {
                dense::write(output, &Matrix::new(pattern, self.values())?, options, settings)
            }
            Structure::Sparse(pattern) => {
                sparse::write(output, &Matrix::new(pattern, self.values())?, options, settings)
            }
        }
    }
}
