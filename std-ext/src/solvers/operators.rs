//! The matrices and plans that a solver can multiply by.

use sparsely_core::solvers::LinearOperator;

use crate::descriptor::Operation;
use crate::{Error, Index, PackedSpmvPlan, Scalar, SparseMatrix, spmv};

/// The `op(A)` that the plan was made for.
impl<T: Scalar> LinearOperator for PackedSpmvPlan<T> {
    type Vector = [T];
    type Error = Error;

    fn shape(&self) -> (usize, usize) {
        self.options.get_operation().orient(self.shape)
    }

    fn apply(&mut self, x: &[T], y: &mut [T]) -> Result<(), Error> {
        self.run(T::ONE, x, T::ZERO, y)
    }
}

/// By [`spmv`], on the default threads. Over many iterations a [`PackedSpmvPlan`] is faster.
impl<T: Scalar, I: Index, O: Index> LinearOperator for &SparseMatrix<T, I, O> {
    type Vector = [T];
    type Error = Error;

    fn shape(&self) -> (usize, usize) {
        (self.nrows(), self.ncols())
    }

    fn apply(&mut self, x: &[T], y: &mut [T]) -> Result<(), Error> {
        spmv(Operation::None, T::ONE, self, x, T::ZERO, y)
    }

    fn apply_adjoint(&mut self, x: &[T], y: &mut [T]) -> Result<(), Error> {
        spmv(Operation::ConjugateTranspose, T::ONE, self, x, T::ZERO, y)
    }
}
