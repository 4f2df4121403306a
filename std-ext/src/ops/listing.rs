//! The entries of `op(A)`, copied row by row.

use std::ops::Range;

use super::allot::Allot;
use crate::internal::{Operator, Term, conjugated, oriented};
use crate::{Error, Pattern, Scalar};

/// A zero-based CSR pattern with an item for each entry: a [`Slot`], or the value itself.
#[derive(Clone, Debug)]
pub(super) struct Listing<S> {
    pub(super) shape: (usize, usize),
    pub(super) offsets: Vec<u64>,
    pub(super) cols: Vec<u32>,
    pub(super) items: Vec<S>,
}

/// Where an entry of `op(A)` gets its value: a place in those of `A`, perhaps conjugated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Slot(u32);

impl Slot {
    /// The value one, of a unit diagonal.
    pub(super) const ONE: Self = Self(u32::MAX);

    /// Whether a listing with slots can describe `pattern`.
    pub(super) fn covers(pattern: &impl Pattern) -> bool {
        let (rows, cols) = pattern.shape();
        pattern.slots().max(rows).max(cols) < i32::MAX as usize
    }

    pub(super) fn new(slot: usize, conjugate: bool) -> Self {
        Self((slot as u32) << 1 | u32::from(conjugate))
    }

    #[inline(always)]
    pub(super) fn value<T: Scalar>(self, values: &[T]) -> T {
        let value = values.get((self.0 >> 1) as usize);
        value.map_or(T::ONE, |&value| conjugated(self.0 & 1 == 1, value))
    }
}

/// A pattern behind a pointer, so that the walk over it is compiled once for all that list it.
pub(super) trait Terms {
    fn stored_shape(&self) -> (usize, usize);

    /// Hands over the terms of `op(A)` in the order of the format.
    fn in_batches(&self, operator: Operator, visit: &mut dyn FnMut(&[Term]));
}

impl<P: Pattern> Terms for P {
    fn stored_shape(&self) -> (usize, usize) {
        self.shape()
    }

    fn in_batches(&self, operator: Operator, visit: &mut dyn FnMut(&[Term])) {
        const BATCH: usize = 128;
        let (mut batch, mut len) = ([Term { row: 0, col: 0, slot: 0, conjugate: false }; BATCH], 0);
        operator.for_each_term(self, |term| {
            (batch[len], len) = (term, (len + 1) % BATCH);
            if len == 0 {
                visit(&batch);
            }
        });
        visit(&batch[..len]);
    }
}

impl<S: Copy> Listing<S> {
    /// Lists the terms that have an `item`, each row in the order of the format, and before them
    /// `one` for a unit diagonal. Rows and columns must fit `u32`.
    pub(super) fn new(
        operator: Operator,
        pattern: &dyn Terms,
        one: S,
        item: impl Fn(Term) -> Option<S>,
        allot: &mut Allot<'_>,
    ) -> Result<Self, Error> {
        let shape = oriented(operator.operation, pattern.stored_shape());
        u32::try_from(shape.0.max(shape.1)).map_err(|_| Error::IndexOverflow)?;
        let unit = operator.has_unit_diagonal();

        let mut offsets = allot.zeros::<u64>(shape.0.saturating_add(1))?;
        pattern.in_batches(operator, &mut |terms| {
            terms.iter().for_each(|&term| offsets[term.row + 1] += u64::from(item(term).is_some()));
        });
        // Each count becomes its row's start, and placing the entries moves that to its end.
        let mut len = 0;
        for offset in &mut offsets[1..] {
            len += u64::from(unit) + std::mem::replace(offset, len);
        }
        let len = usize::try_from(len).map_err(|_| Error::IndexOverflow)?;
        let (mut cols, mut items) = (allot.zeros(len)?, allot.filled(len, one)?);
        let mut place = |row: usize, col: usize, item| {
            let at = offsets[row + 1] as usize;
            (cols[at], items[at], offsets[row + 1]) = (col as u32, item, at as u64 + 1);
        };
        (0..shape.0).filter(|_| unit).for_each(|row| place(row, row, one));
        pattern.in_batches(operator, &mut |terms| {
            for &term in terms {
                item(term).into_iter().for_each(|item| place(term.row, term.col, item));
            }
        });
        Ok(Self { shape, offsets, cols, items })
    }

    /// The entries of `rows`, as a range.
    pub(super) fn span(&self, rows: Range<usize>) -> Range<usize> {
        self.offsets[rows.start] as usize..self.offsets[rows.end] as usize
    }

    /// The columns of one row.
    pub(super) fn cols_of(&self, row: usize) -> &[u32] {
        &self.cols[self.span(row..row + 1)]
    }

    /// The row, the column and the item of each entry of `rows`.
    pub(super) fn entries(&self, rows: Range<usize>) -> impl Iterator<Item = (usize, usize, S)> {
        rows.flat_map(|row| {
            let items = &self.items[self.span(row..row + 1)];
            self.cols_of(row).iter().zip(items).map(move |(&col, &item)| (row, col as usize, item))
        })
    }

    /// Sorts each row by column. Repeats keep their order.
    pub(super) fn sort_rows(&mut self) {
        let mut pairs = Vec::new();
        for row in 0..self.shape.0 {
            let span = self.span(row..row + 1);
            let (cols, items) = (&mut self.cols[span.clone()], &mut self.items[span]);
            if !cols.is_sorted() {
                pairs.extend(cols.iter().copied().zip(items.iter().copied()));
                pairs.sort_by_key(|&(col, _)| col);
                cols.iter_mut().zip(items).zip(pairs.drain(..)).for_each(|((col, item), pair)| {
                    (*col, *item) = pair;
                });
            }
        }
    }
}
