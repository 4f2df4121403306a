//! Substitution with the factors, and its refinement.

use core::borrow::BorrowMut;

use super::analysis::LdltAnalysis;
use super::factor::Ldlt;
use crate::solvers::checked::{add, copy, get, replace};
use crate::solvers::{
    LinearOperator, Outcome, Preconditioner, Slices, Stopping, VectorSpace, refine,
};
use crate::{Array, Error, Index, Scalar};

impl<T: Scalar, I: Index> Ldlt<'_, T, I> {
    /// Overwrites the right-hand side in `x` with the solution, without scratch or a division.
    ///
    /// It does not look at the residual, which can be large if the matrix was regularised, or is
    /// neither definite nor quasi-definite. [`solve_refined`](Self::solve_refined) does.
    ///
    /// # Errors
    /// `x` has the wrong length.
    pub fn solve_in_place(&self, x: &mut [T]) -> Result<(), Error> {
        let analysis = &self.analysis;
        Array::X.check_length(analysis.sizes().rows, x.len())?;
        let column = |step| analysis.l_entries(self.l, analysis.l_cols.range(step));
        for (step, row) in analysis.steps() {
            let solved = get(x, row);
            column(step).for_each(|(row, l)| add(x, row, -l * solved));
        }
        for (step, row) in analysis.steps().rev() {
            let scaled = get(x, row) * get(self.inverse_d, step);
            replace(
                x,
                row,
                column(step).fold(scaled, |sum, (row, l)| sum - l.conj() * get(x, row)),
            );
        }
        Ok(())
    }

    /// Solves `A x = b` by [`refine`](crate::solvers::refine()) from a guess of zero, so the first
    /// iteration is the plain solve. `A` has these `values` in the analysed pattern, without
    /// regularisation. `work` is two vectors as long as `x`, with any contents.
    ///
    /// # Errors
    /// An array has the wrong length. A failure to converge is no error: look at the [`Outcome`].
    pub fn solve_refined(
        &self,
        values: &[T],
        b: &[T],
        x: &mut [T],
        work: &mut [impl BorrowMut<[T]>; 2],
        stopping: Stopping<'_, T::Real>,
    ) -> Result<Outcome<T::Real>, Error> {
        Array::Values.check_length(self.analysis.sizes().slots, values.len())?;
        x.fill(T::ZERO);
        let a = Hermitian { analysis: &self.analysis, values };
        refine(&mut Slices::new(), a, *self, b, x, work, stopping)
    }
}

/// The factors of one matrix can precondition a nearby one.
impl<T: Scalar, I: Index, S: VectorSpace<Vector = [T]>> Preconditioner<S> for Ldlt<'_, T, I> {
    fn precondition(&mut self, _: &mut S, r: &[T], z: &mut [T]) -> Result<(), S::Error> {
        copy(self.analysis.sizes().rows, r, z)?;
        Ok(self.solve_in_place(z)?)
    }
}

/// The whole matrix, read through its analysis, so that firmware need not keep the pattern.
struct Hermitian<'a, T, I> {
    analysis: &'a LdltAnalysis<'a, I>,
    values: &'a [T],
}

impl<T: Scalar, I: Index> LinearOperator for Hermitian<'_, T, I> {
    type Vector = [T];
    type Error = Error;

    fn shape(&self) -> (usize, usize) {
        let rows = self.analysis.sizes().rows;
        (rows, rows)
    }

    fn apply(&mut self, x: &[T], y: &mut [T]) -> Result<(), Error> {
        Array::X.check_length(self.shape().1, x.len())?;
        Array::Y.check_length(self.shape().0, y.len())?;
        y.fill(T::ZERO);
        for (step, col) in self.analysis.steps() {
            for (row, value) in self.analysis.a_col(step, self.values) {
                if row == col {
                    add(y, row, T::from_real(value.re()) * get(x, col));
                } else {
                    add(y, row, value * get(x, col));
                    add(y, col, value.conj() * get(x, row));
                }
            }
        }
        Ok(())
    }
}
