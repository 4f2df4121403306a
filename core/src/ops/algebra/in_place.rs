//! Changing the values of a matrix, and keeping its pattern.

use core::ops::Range;

use super::rows::Band;
use crate::descriptor::Direction;
use crate::{Array, Csr, Error, Index, Scalar, Storage, StorageMut, Value};

/// Multiplies each row, or each column, by its element of `factors`.
///
/// # Errors
/// `factors` does not have an element for each. `a` is then untouched.
pub fn scale<T: Scalar>(
    a: &mut Csr<impl Storage<Item: Index>, impl Storage<Item: Index>, impl StorageMut<Item = T>>,
    direction: Direction,
    factors: &[T],
) -> Result<(), Error> {
    RowsMut::of(a).scale(direction, factors)
}

/// Imposes Dirichlet conditions on `A x = b`: `x[i]` becomes `fixed[i]`, wherever that is given.
///
/// Each such row and column is set to zero, and what the column held moves to `b`, so a symmetric
/// matrix stays symmetric. It must store both triangles. The diagonal keeps its value, and so the
/// scale of the system, but a zero becomes one. The pattern does not change.
///
/// # Errors
/// `a` is not square, `b` or `fixed` has another length, or the diagonal of a fixed unknown is not
/// stored. Nothing is then changed.
pub fn fix_unknowns<T: Scalar>(
    a: &mut Csr<impl Storage<Item: Index>, impl Storage<Item: Index>, impl StorageMut<Item = T>>,
    b: &mut [T],
    fixed: &[Option<T>],
) -> Result<(), Error> {
    Array::X.check_length(a.ncols(), fixed.len())?;
    let mut rows = RowsMut::of(a);
    rows.check_fixed(b, fixed.iter().enumerate().filter_map(|(row, at)| at.map(|_| row)))?;
    rows.fix_unknowns(b, |unknown| fixed.get(unknown).copied().flatten());
    Ok(())
}

/// Consecutive rows of a matrix, with values that can be written. They keep their numbers.
#[derive(Debug)]
pub struct RowsMut<'a, T, I, O> {
    /// The number of rows of the whole matrix.
    height: usize,
    first: usize,
    pub(super) band: Band<'a, I, O>,
    pub(super) values: &'a mut [T],
}

impl<'a, T: Value, I: Index, O: Index> RowsMut<'a, T, I, O> {
    /// All the rows of `a`.
    pub fn of(
        a: &'a mut Csr<impl Storage<Item = O>, impl Storage<Item = I>, impl StorageMut<Item = T>>,
    ) -> Self {
        let height = a.nrows();
        let (pattern, values) = a.parts_mut();
        Self { height, first: 0, band: Band::of(pattern), values }
    }

    /// The numbers of these rows.
    pub fn numbers(&self) -> Range<usize> {
        self.first..self.first + self.band.shape().0
    }

    /// Takes the first `count` rows off, or all if there are fewer.
    #[must_use]
    pub fn take_front(&mut self, count: usize) -> Self {
        let (band, slots) = self.band.slice(0..count);
        let values = self.values.split_off_mut(..slots.end).unwrap_or_default();
        let front = Self { height: self.height, first: self.first, band, values };
        (self.first, self.band) = (front.numbers().end, self.band.slice(count..usize::MAX).0);
        front
    }
}

impl<T: Scalar, I: Index, O: Index> RowsMut<'_, T, I, O> {
    /// [`scale`] for these rows, with the `factors` of the whole matrix.
    ///
    /// # Errors
    /// As that function.
    #[inline(always)]
    pub fn scale(&mut self, direction: Direction, factors: &[T]) -> Result<(), Error> {
        if direction == Direction::Row {
            Array::Diagonal.check_length(self.height, factors.len())?;
            for (span, &factor) in self.band.spans().zip(factors.get(self.first..).unwrap_or(&[])) {
                let values = self.values.get_mut(span).unwrap_or_default();
                values.iter_mut().for_each(|value| *value = factor * *value);
            }
        } else {
            Array::Diagonal.check_length(self.band.shape().1, factors.len())?;
            for (col, value) in self.band.cols(0..self.values.len()).zip(&mut *self.values) {
                *value = *value * factors.get(col).copied().unwrap_or(T::ONE);
            }
        }
        Ok(())
    }

    /// Checks the operands of [`fix_unknowns`], for a whole matrix.
    ///
    /// # Errors
    /// As that function, or one of the `unknowns` does not exist.
    pub fn check_fixed(&self, b: &[T], unknowns: impl Iterator<Item = usize>) -> Result<(), Error> {
        if self.height != self.band.shape().1 {
            return Err(Error::NotSquare);
        }
        Array::B.check_length(self.height, b.len())?;
        unknowns.enumerate().try_for_each(|(position, row)| {
            if row >= self.height {
                return Err(Error::BadIndex { array: Array::Rows, position });
            }
            let is_stored = self.band.cols(self.band.span(row)).any(|col| col == row);
            is_stored.then_some(()).ok_or(Error::MissingDiagonal { row })
        })
    }

    /// [`fix_unknowns`] for these rows, and their part of `b`.
    #[inline(always)]
    pub fn fix_unknowns(&mut self, b: &mut [T], fixed: impl Fn(usize) -> Option<T>) {
        for ((row, span), b) in self.numbers().zip(self.band.spans()).zip(b) {
            let values = self.values.get_mut(span.clone()).unwrap_or_default();
            let entries = self.band.cols(span).zip(values);
            let Some(x) = fixed(row) else {
                for (x, value) in entries.filter_map(|(col, value)| Some((fixed(col)?, value))) {
                    *b -= core::mem::take(value) * x;
                }
                continue;
            };
            let (mut sum, mut diagonal) = (T::ZERO, None);
            for (col, value) in entries {
                let old = core::mem::take(value);
                if col == row {
                    (sum, diagonal) = (sum + old, Some(value));
                }
            }
            if let Some(diagonal) = diagonal {
                *diagonal = if sum == T::ZERO { T::ONE } else { sum };
                *b = *diagonal * x;
            }
        }
    }
}
