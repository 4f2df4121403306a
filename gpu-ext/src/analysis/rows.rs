//! The entries of `op(A)` row by row, whatever the format: the transpose that a plan holds.

use std::ops::Range;

use super::{Walk, accumulate, filled, validated};
use crate::Error;
use crate::compile::Widths;
use crate::host::descriptor::Operation;
use crate::host::internal::{Operator, oriented, shifted};
use crate::host::{self, CsrPattern, Index, Settings, SparsePattern};

/// Where an entry's value comes from, encoded as the kernels' `Values` reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Source(pub usize);

impl Source {
    /// The one of a unit diagonal.
    pub const UNIT: Self = Self(2);

    fn stored(slot: usize, conjugate: bool) -> Self {
        Self(slot * 4 + usize::from(conjugate))
    }
}

/// A zero-based CSR pattern, and the way from its entries to the caller's values.
#[derive(Debug)]
pub struct Rows {
    /// The number of columns.
    pub width: usize,
    /// Where each row starts, and where the last one ends.
    pub offsets: Vec<usize>,
    /// The column of each entry.
    pub cols: Vec<usize>,
    /// The source of each entry, or nothing if entry `k` is simply slot `k`.
    pub sources: Vec<Source>,
}

impl Rows {
    /// The rows of `op(A)`, but for the conjugation that `op` applies to every value alike.
    ///
    /// # Errors
    /// The pattern is not valid, `operator` does not suit it, or the host's memory is full.
    pub fn new(
        pattern: &impl SparsePattern,
        operator: Operator,
        settings: &Settings,
    ) -> Result<Self, Error> {
        match operator.rows(pattern) {
            Some(lanes) => validated(pattern).and_then(|_| Self::copied(&lanes, settings)),
            None => Self::filtered(pattern, operator, &|_, _| true, settings),
        }
    }

    /// Rows that are stored as such need only their base taken off.
    fn copied<O: Index, I: Index>(
        lanes: &CsrPattern<&[O], &[I]>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let (shape, base) = (host::Pattern::shape(lanes), lanes.base());
        let mut offsets = settings.room(lanes.offsets().len())?;
        offsets.extend(lanes.offsets().iter().map(|&offset| shifted(offset, base)));
        let mut cols = settings.room(lanes.indices().len())?;
        cols.extend(lanes.indices().iter().map(|&col| shifted(col, base)));
        Ok(Self { width: shape.1, offsets, cols, sources: Vec::new() })
    }

    /// As [`new`](Self::new), with only the positions that `keeps` accepts.
    ///
    /// # Errors
    /// The pattern is not valid, `operator` does not suit it, or the host's memory is full.
    pub fn filtered(
        pattern: &impl SparsePattern,
        operator: Operator,
        keeps: &dyn Fn(usize, usize) -> bool,
        settings: &Settings,
    ) -> Result<Self, Error> {
        Self::walked(&validated(pattern)?, operator, keeps, settings)
    }

    /// As [`filtered`](Self::filtered), for a pattern that is already validated.
    pub(crate) fn walked(
        pattern: &dyn Walk,
        operator: Operator,
        keeps: &dyn Fn(usize, usize) -> bool,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let ((height, width), slots) =
            (oriented(operator.operation, pattern.shape()), pattern.slots());
        operator.check(pattern.shape())?;
        slots.checked_mul(4).ok_or(host::Error::IndexOverflow)?;
        let terms = Terms { pattern, operator, keeps };

        let mut offsets = filled(0, height.saturating_add(1), settings)?;
        let (mut entries, mut last_row, mut in_order) = (0, 0, true);
        terms.for_each(|row, _, source| {
            offsets[row] += 1;
            in_order &= row >= last_row && source == Source::stored(entries, false);
            (entries, last_row) = (entries + 1, row);
        });
        accumulate(&mut offsets);

        if in_order {
            let mut cols = settings.room(entries)?;
            terms.for_each(|_, col, _| cols.push(col));
            return Ok(Self { width, offsets, cols, sources: Vec::new() });
        }
        let mut cols = filled(0, entries, settings)?;
        let mut sources = filled(Source::UNIT, entries, settings)?;
        terms.for_each(|row, col, source| {
            let entry = offsets[row];
            (cols[entry], sources[entry], offsets[row]) = (col, source, entry + 1);
        });
        // Each offset has moved on to the start of the next row.
        offsets.rotate_right(1);
        offsets[0] = 0;
        Ok(Self { width, offsets, cols, sources })
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.offsets.len() - 1
    }

    /// The entries of one row.
    pub fn row(&self, row: usize) -> Range<usize> {
        self.offsets[row]..self.offsets[row + 1]
    }

    /// Where one entry's value comes from.
    pub fn source(&self, entry: usize) -> Source {
        self.sources.get(entry).copied().unwrap_or(Source::stored(entry, false))
    }

    /// The row of each entry.
    pub(crate) fn row_of_each(&self) -> impl Iterator<Item = usize> {
        (0..self.height()).flat_map(|row| std::iter::repeat_n(row, self.row(row).len()))
    }

    pub(crate) fn mean_length(&self) -> usize {
        self.cols.len() / self.height().max(1)
    }

    /// The narrowest that hold these arrays.
    pub(crate) fn widths(&self) -> Widths {
        let source = self.sources.iter().map(|source| source.0).max().unwrap_or(0);
        Widths::holding(self.cols.len().max(source), self.height().max(self.width))
    }

    /// Sorts each row by column, so that entries at one position are neighbours.
    ///
    /// # Errors
    /// The host's memory does not hold the sources.
    pub fn sorted(mut self, settings: &Settings) -> Result<Self, Error> {
        let mut pairs = Vec::new();
        for row in 0..self.height() {
            let entries = self.row(row);
            if self.cols[entries.clone()].is_sorted() {
                continue;
            }
            if self.sources.is_empty() {
                self.sources = settings.room(self.cols.len())?;
                self.sources.extend((0..self.cols.len()).map(|slot| Source::stored(slot, false)));
            }
            pairs.extend(entries.clone().map(|entry| (self.cols[entry], self.sources[entry])));
            pairs.sort_by_key(|&(col, _)| col);
            for (entry, pair) in entries.zip(pairs.drain(..)) {
                (self.cols[entry], self.sources[entry]) = pair;
            }
        }
        Ok(self)
    }
}

/// The row, column and source of each entry of `op(A)`, in the order of the format.
struct Terms<'a> {
    pattern: &'a dyn Walk,
    operator: Operator,
    keeps: &'a dyn Fn(usize, usize) -> bool,
}

impl Terms<'_> {
    fn for_each(&self, mut visit: impl FnMut(usize, usize, Source)) {
        let all_conjugated = self.operator.operation == Operation::ConjugateTranspose;
        self.pattern.for_each_term(self.operator, &mut |term| {
            if (self.keeps)(term.row, term.col) {
                visit(
                    term.row,
                    term.col,
                    Source::stored(term.slot, term.conjugate != all_conjugated),
                );
            }
        });
        if self.operator.has_unit_diagonal() {
            let rows = (0..self.pattern.shape().0).filter(|&row| (self.keeps)(row, row));
            rows.for_each(|row| visit(row, row, Source::UNIT));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::descriptor::IndexBase;

    fn rows_of(cols: [u32; 3], operation: Operation) -> Result<Rows, Error> {
        let pattern = CsrPattern::new((2, 3), IndexBase::One, [1u32, 3, 4], cols)?;
        Rows::new(&pattern, Operator::general(operation), &Settings::new())
    }

    #[test]
    fn only_a_transpose_needs_sources() {
        let plain = rows_of([3, 1, 1], Operation::None).unwrap();
        assert_eq!((plain.offsets, plain.cols), (vec![0, 2, 3], vec![2, 0, 0]));
        assert_eq!(plain.sources, []);
        let turned = rows_of([3, 1, 1], Operation::ConjugateTranspose).unwrap();
        assert_eq!((turned.offsets, turned.cols), (vec![0, 2, 2, 3], vec![0, 1, 0]));
        assert_eq!(turned.sources, [Source(4), Source(8), Source(0)]);
    }
}
