//! The sorted rows that the incomplete factorisations work on.

use core::ops::Range;

use crate::descriptor::IndexBase;
use crate::matrix::pairs::pairs;
use crate::solvers::checked::{get, order};
use crate::{CsrPattern, Error, Index, Pattern, Scalar, Storage};

/// A square CSR pattern whose columns ascend in each row.
#[derive(Clone, Copy, Debug)]
pub(super) struct SortedRows<O, I>(CsrPattern<O, I>);

impl<O: Storage<Item: Index>, I: Storage<Item: Index>> SortedRows<O, I> {
    pub(super) fn new(pattern: CsrPattern<O, I>) -> Result<Self, Error> {
        order(pattern.shape())?;
        let rows = Self(pattern);
        match (0..rows.len()).find(|&row| pairs(rows.row(row).cols).any(|[a, b]| a >= b)) {
            Some(row) => Err(Error::Unsorted { row }),
            None => Ok(rows),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.0.shape().0
    }

    fn row(&self, row: usize) -> Run<'_, I::Item> {
        let offset = |row| get(self.0.offsets(), row).to_zero_based(self.0.base());
        let slots = offset(row)..offset(row + 1);
        let cols = self.0.indices().get(slots.clone()).unwrap_or_default();
        Run { start: slots.start, cols, base: self.0.base() }
    }

    /// One row, cut at its diagonal, which must be stored.
    pub(super) fn split(&self, row: usize) -> Result<Split<'_, I::Item>, Error> {
        let whole = self.row(row);
        let missing = Error::ZeroPivot { row };
        let diagonal = whole.find(row).ok_or(missing)?;
        let Some((left, [_, right @ ..])) = whole.cols.split_at_checked(diagonal - whole.start)
        else {
            return Err(missing);
        };
        let (lower, upper) =
            (Run { cols: left, ..whole }, Run { start: diagonal + 1, cols: right, ..whole });
        Ok(Split { whole, lower, diagonal, upper })
    }

    /// The first row whose diagonal has a magnitude of at most `tolerance`.
    pub(super) fn small_pivot<T: Scalar>(&self, values: &[T], tolerance: T::Real) -> Option<usize> {
        let is_small = |slot| get(values, slot).abs() <= tolerance;
        (0..self.len()).find(|&row| self.row(row).find(row).is_some_and(is_small))
    }
}

/// A row, and its parts on either side of the diagonal.
pub(super) struct Split<'a, I> {
    pub(super) whole: Run<'a, I>,
    pub(super) lower: Run<'a, I>,
    /// The slot of the diagonal.
    pub(super) diagonal: usize,
    pub(super) upper: Run<'a, I>,
}

/// Consecutive entries of one row.
#[derive(Clone, Copy)]
pub(super) struct Run<'a, I> {
    start: usize,
    cols: &'a [I],
    base: IndexBase,
}

impl<I: Index> Run<'_, I> {
    pub(super) fn slots(self) -> Range<usize> {
        self.start..self.start + self.cols.len()
    }

    /// The slot and the column of each entry.
    pub(super) fn entries(self) -> impl Iterator<Item = (usize, usize)> {
        self.slots().zip(self.cols.iter().map(move |col| col.to_zero_based(self.base)))
    }

    /// The slot of a column, if it is stored.
    pub(super) fn find(self, col: usize) -> Option<usize> {
        let at = self.cols.binary_search_by_key(&col, |col| col.to_zero_based(self.base));
        at.ok().map(|at| self.start + at)
    }

    /// The product of these entries with `x`.
    pub(super) fn dot<T: Scalar>(self, values: &[T], x: &[T]) -> T {
        let term = |(slot, col)| get(values, slot) * get(x, col);
        self.entries().map(term).fold(T::ZERO, |sum, term| sum + term)
    }
}
