//! From diagonals to a matrix, and back. An offset counts columns right of the main diagonal.

use core::ops::Range;

use super::expression::{Emit, Expression, Sink};
use super::rows::CsrRows;
use crate::{Array, Error, Index, Value};

/// The rows that the diagonal at `offset` crosses in a matrix of this shape.
pub fn diagonal_rows((height, width): (usize, usize), offset: isize) -> Range<usize> {
    let distance = offset.unsigned_abs();
    match offset < 0 {
        true => distance.min(height)..width.saturating_add(distance).min(height),
        false => 0..width.saturating_sub(distance).min(height),
    }
}

/// Writes the diagonal at `offset` to `out`, with zero where nothing is stored.
///
/// # Errors
/// `out` is not as long as that diagonal, or a sum of repeats does not fit the value type.
#[inline]
pub fn diagonal<'a, T: Value, I: Index, O: Index>(
    a: impl Into<CsrRows<'a, T, I, O>>,
    offset: isize,
    out: &mut [T],
) -> Result<(), Error> {
    let a = a.into();
    Array::Diagonal.check_length(diagonal_rows(a.shape(), offset).len(), out.len())?;
    diagonal_from(a, diagonal_rows(a.shape(), offset).start, offset, out)
}

/// Fills `out` with the part of a [`diagonal`] that starts in row `first`.
///
/// # Errors
/// A sum of repeats does not fit the value type.
#[inline]
pub fn diagonal_from<T: Value, I: Index, O: Index>(
    a: CsrRows<'_, T, I, O>,
    first: usize,
    offset: isize,
    out: &mut [T],
) -> Result<(), Error> {
    for ((row, entries), out) in (first..).zip(a.slice(first..usize::MAX).iter()).zip(out) {
        let col = row.wrapping_add_signed(offset);
        *out = match a.is_known_sorted() {
            true => entries.find(col).map_or(T::ZERO, |(_, value)| value),
            false => (entries.entries().filter(|at| at.0 == col))
                .try_fold(T::ZERO, |sum, at| sum.checked_sum(at.1))
                .ok_or(Error::ValueOverflow { row, col })?,
        };
    }
    Ok(())
}

/// The matrix of `shape` with these (offset, values) as its diagonals, in any order.
///
/// A diagonal has one value for each of its elements, or a single one for all of them.
///
/// # Errors
/// A diagonal has another length, or an offset is given twice.
pub fn from_diagonals<'a, T: Value>(
    shape: (usize, usize),
    diagonals: &'a [(isize, &'a [T])],
) -> Result<impl Expression<T> + 'a, Error> {
    let ascend = diagonals.is_sorted_by(|a, b| a.0 < b.0);
    for (number, &(offset, values)) in diagonals.iter().enumerate() {
        let rows = diagonal_rows(shape, offset);
        if values.len() != 1 {
            Array::Diagonal.check_length(rows.len(), values.len())?;
        }
        if !ascend && diagonals.iter().take(number).any(|before| before.0 == offset) {
            return Err(Error::Duplicate { row: rows.start, col: offset.max(0).unsigned_abs() });
        }
    }
    Ok(Diagonals { shape, diagonals, ascend })
}

struct Diagonals<'a, T> {
    shape: (usize, usize),
    diagonals: &'a [(isize, &'a [T])],
    ascend: bool,
}

impl<T: Value> Emit<T> for Diagonals<'_, T> {
    fn size(&self) -> (usize, usize) {
        self.shape
    }

    fn work(&self) -> usize {
        self.shape.0.saturating_mul(self.diagonals.len())
    }

    #[inline(always)]
    fn emit(&self, rows: Range<usize>, out: &mut impl Sink<T>) {
        for row in rows {
            for &(offset, values) in self.diagonals {
                if let Some(col) = row.checked_add_signed(offset).filter(|&col| col < self.shape.1)
                    && let Some(&value) = values.get(row.min(col)).or(values.first())
                {
                    out.push_if(true, col, value);
                }
            }
            if !self.ascend {
                out.sort_row();
            }
            out.end_row();
        }
    }

    fn count(&self, rows: Range<usize>) -> usize {
        let crossed = self.diagonals.iter().map(|&(offset, _)| diagonal_rows(self.shape, offset));
        let lengths =
            crossed.map(|of| of.end.min(rows.end).saturating_sub(of.start.max(rows.start)));
        lengths.fold(0, usize::saturating_add)
    }
}
