//! Substitution with the factors, and its refinement.

use core::borrow::BorrowMut;

use super::analysis::{LdltAnalysis, Lists};
use super::factor::Ldlt;
use crate::matrix::pairs::pairs;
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
        let Lists { offsets, items } = analysis.l_cols;
        let (Some(rows), l) = (items.get(..self.l.len()), self.l) else { return Ok(()) };
        let column = |[start, end]: [&I; 2]| {
            let slots = start.to_usize()..end.to_usize();
            Some(rows.get(slots.clone())?.iter().zip(l.get(slots)?))
        };
        let steps = analysis.order.iter().zip(pairs(offsets)).zip(self.inverse_d);
        for ((row, ends), &inverse_d) in steps {
            if let (Some(x_row), Some(column)) = (x.get_mut(row.to_usize()), column(ends)) {
                let solved = core::mem::replace(x_row, *x_row * inverse_d);
                for (row, &l) in column {
                    let Some(x) = x.get_mut(row.to_usize()) else { break };
                    *x -= l * solved;
                }
            }
        }
        for (row, ends) in analysis.order.iter().rev().zip(pairs(offsets).rev()) {
            if let (Some(&(mut sum)), Some(column)) = (x.get(row.to_usize()), column(ends)) {
                for (row, l) in column {
                    let Some(&solved) = x.get(row.to_usize()) else { break };
                    sum -= l.conj() * solved;
                }
                replace(x, row.to_usize(), sum);
            }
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
            for (row, value) in self.analysis.a_col((step, col), self.values) {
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
