//! The entries of `op(A)` row by row, whatever the format of `A`. This is also its transposition.

use std::ops::Range;

use super::{AnyRows, Rows, Walk};
use crate::internal::{Operator, Term, conjugated};
use crate::runtime::allocator::Allocator;
use crate::runtime::memory::bytes_of;
use crate::runtime::shared::Shared;
use crate::runtime::tasks::{TASK_SIZE, workers};
use crate::{Array, Error, Index, Scalar};

/// A zero-based CSR pattern that has been checked, and the way from its entries to the values.
#[derive(Clone, Debug)]
pub struct RowList<N = u32> {
    /// The rows and the columns.
    pub shape: (usize, usize),
    /// Where each row starts, and where the last one ends.
    pub offsets: Vec<N>,
    /// The column of each entry.
    pub cols: Vec<N>,
    /// The [`Source`] of each entry, or nothing if entry `k` is simply slot `k`.
    pub sources: Vec<N>,
}

/// Where an entry of `op(A)` gets its value: twice a slot of `A`, plus one if it is conjugated.
pub trait Source: Index {
    /// The one of a unit diagonal.
    const UNIT: Self = Self::PADDING;

    /// The source that reads `slot`.
    #[inline(always)]
    fn of_slot(slot: usize, conjugate: bool) -> Self {
        Self::truncate(slot << 1 | usize::from(conjugate))
    }

    /// The value, given those of `A`.
    #[inline(always)]
    fn value<T: Scalar>(self, values: &[T]) -> T {
        let value = values.get(self.to_usize() >> 1);
        value.map_or(T::ONE, |&value| conjugated(self.to_usize() & 1 == 1, value))
    }
}

impl<N: Index> Source for N {}

impl<N: Index> RowList<N> {
    /// Whether `N` can number the rows, the columns and the sources of `pattern`.
    pub fn holds(pattern: &dyn Walk) -> bool {
        let (rows, cols) = pattern.shape();
        pattern.slots().saturating_mul(2).saturating_add(rows).max(cols) < N::LIMIT
    }

    /// Lists the entries of `op(A)`: each row in the order of the format, after any unit diagonal.
    ///
    /// # Errors
    /// `N` is too narrow, the list passes the budget, or a position lies outside the matrix.
    pub fn new(
        pattern: &dyn Walk,
        operator: Operator,
        allocator: &mut Allocator,
    ) -> Result<Self, Error> {
        match pattern.stored_rows(operator).filter(|_| !operator.conjugates()) {
            Some(AnyRows::Narrow(rows)) => Self::copied(rows, allocator),
            Some(AnyRows::Wide(rows)) => Self::copied(rows, allocator),
            None => {
                let mut list = Self::listed(pattern, operator, true, allocator)?;
                let mut sources = list.sources.iter().enumerate();
                if sources.all(|(entry, &source)| source == N::of_slot(entry, false)) {
                    allocator.release(size_of_val(&*std::mem::take(&mut list.sources)) as u64);
                }
                Ok(list)
            }
        }
    }

    /// As [`new`](Self::new) without the diagonal, and with every source.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn off_diagonal(
        pattern: &dyn Walk,
        operator: Operator,
        allocator: &mut Allocator,
    ) -> Result<Self, Error> {
        Self::listed(pattern, operator, false, allocator)
    }

    pub(crate) fn copied<C: Index>(
        rows: Rows<'_, C>,
        allocator: &mut Allocator,
    ) -> Result<Self, Error> {
        let ((height, width), len) = (rows.shape, rows.cols.len());
        N::from_usize(len.max(height).max(width)).ok_or(Error::IndexOverflow)?;
        let starts = (0..height + 1).map(|row| N::truncate(rows.start(row)));
        let offsets: Vec<N> = allocator.collect(height + 1, starts)?;
        let ends = (offsets[0].to_usize(), offsets[height].to_usize());
        if ends != (0, len) || !offsets.is_sorted() {
            return Err(Error::BadOffset { position: 0 });
        }
        let mut cols = allocator.zeros::<N>(len)?;
        let pieces = cols.chunks_mut(8 * TASK_SIZE).zip(rows.cols.chunks(8 * TASK_SIZE));
        let are_inside = allocator.settings().pool.map(pieces, |(to, from)| {
            to.iter_mut().zip(from).for_each(|(to, &from)| *to = N::truncate(rows.col(from)));
            from.iter().fold(true, |all, &col| all & (rows.col(col) < width))
        });
        if are_inside.contains(&false) {
            let position = rows.cols.iter().position(|&col| rows.col(col) >= width).unwrap_or(0);
            return Err(Error::BadIndex { array: Array::Cols, position });
        }
        Ok(Self { shape: rows.shape, offsets, cols, sources: Vec::new() })
    }

    /// A counting sort, in which each thread counts and places one part of the slots.
    fn listed(
        pattern: &dyn Walk,
        operator: Operator,
        with_diagonal: bool,
        allocator: &mut Allocator,
    ) -> Result<Self, Error> {
        if !Self::holds(pattern) {
            return Err(Error::IndexOverflow);
        }
        let (shape, slots) = (operator.operation.orient(pattern.shape()), pattern.slots());
        let pool = allocator.settings().pool.clone();
        let mut offsets = allocator.zeros::<N>(shape.0 + 1)?;

        // A part needs a count for every row, so it pays only with more entries than that.
        let most = if pattern.has_parts() { slots / (2 * shape.0).max(4 * TASK_SIZE) } else { 1 };
        let (each, result) = (bytes_of::<N>(shape.0 as u64), bytes_of::<N>(5 * slots as u64));
        let parts = allocator.threads_that_fit(workers(&pool, most), each, result);
        let for_each_term = |part: usize, visit: &mut dyn FnMut(&[Term])| {
            let bound = |part: usize| (slots as u128 * part as u128 / parts as u128) as usize;
            let mut terms = Vec::new();
            pattern.walk(bound(part)..bound(part + 1), &mut |entries| {
                terms.clear();
                for &entry in entries.iter().filter(|at| with_diagonal || at.row != at.col) {
                    operator.terms_of(entry, |term| terms.push(term));
                }
                visit(&terms);
            });
        };
        let mut places = allocator.zeros::<N>(parts * shape.0.max(1))?;
        let faults = pool.map(places.chunks_mut(shape.0.max(1)).enumerate(), |(part, counts)| {
            let mut outside = None;
            for_each_term(part, &mut |terms| {
                for term in terms {
                    if term.row < shape.0 && term.col < shape.1 && term.slot < slots {
                        advance(&mut counts[term.row]);
                    } else {
                        outside.get_or_insert(term.slot);
                    }
                }
            });
            outside
        });
        if let Some(position) = faults.into_iter().flatten().next() {
            return Err(Error::BadIndex { array: Array::Indices, position });
        }

        // Each count becomes the place of the part's first entry in that row.
        let (unit, mut len) = (with_diagonal && operator.has_unit_diagonal(), 0);
        for row in 0..shape.0 {
            len += usize::from(unit);
            for place in places[row..].iter_mut().step_by(shape.0) {
                len += std::mem::replace(place, N::truncate(len)).to_usize();
            }
            offsets[row + 1] = N::truncate(len);
        }
        let (mut cols, mut sources) = (allocator.zeros(len)?, allocator.zeros(len)?);
        for (row, start) in offsets[..shape.0].iter().enumerate().filter(|_| unit) {
            (cols[start.to_usize()], sources[start.to_usize()]) = (N::truncate(row), N::UNIT);
        }
        let (all_cols, all_sources) = (Shared::new(&mut cols), Shared::new(&mut sources));
        pool.for_each(places.chunks_mut(shape.0.max(1)).enumerate(), |(part, places)| {
            for_each_term(part, &mut |terms| {
                for term in terms {
                    let at = advance(&mut places[term.row]);
                    // SAFETY: this part counted the same terms, and so was given these places alone.
                    unsafe {
                        *all_cols.element(at) = N::truncate(term.col);
                        *all_sources.element(at) = N::of_slot(term.slot, term.conjugate);
                    }
                }
            });
        });
        allocator.release(size_of_val(&places[..]) as u64);
        Ok(Self { shape, offsets, cols, sources })
    }

    /// The entries of one row, as a range.
    #[inline]
    pub fn span(&self, row: usize) -> Range<usize> {
        self.offsets[row].to_usize()..self.offsets[row + 1].to_usize()
    }

    /// The columns of one row.
    #[inline]
    pub fn cols_of(&self, row: usize) -> &[N] {
        &self.cols[self.span(row)]
    }

    /// Where one entry's value comes from.
    #[inline]
    pub fn source(&self, entry: usize) -> N {
        self.sources.get(entry).copied().unwrap_or(N::of_slot(entry, false))
    }

    /// Sorts each row by column. Repeats keep their order.
    ///
    /// # Errors
    /// The sources, which an unsorted row needs, pass the budget.
    pub fn sort_rows(&mut self, allocator: &mut Allocator) -> Result<(), Error> {
        let mut pairs = Vec::new();
        for row in 0..self.shape.0 {
            if self.cols_of(row).is_sorted() {
                continue;
            }
            if self.sources.is_empty() {
                N::from_usize(2 * self.cols.len()).ok_or(Error::IndexOverflow)?;
                let slots = (0..self.cols.len()).map(|slot| N::of_slot(slot, false));
                self.sources = allocator.collect(self.cols.len(), slots)?;
            }
            pairs.extend(self.span(row).map(|entry| (self.cols[entry], self.sources[entry])));
            pairs.sort_by_key(|&(col, _)| col);
            for (entry, pair) in self.span(row).zip(pairs.drain(..)) {
                (self.cols[entry], self.sources[entry]) = pair;
            }
        }
        Ok(())
    }

    pub(crate) fn rows(&self) -> Rows<'_, N> {
        Rows::new(self.shape, 0, &self.offsets, &self.cols).expect("a list has 32 or 64 bits")
    }
}

/// Adds one, and gives what it was.
#[inline(always)]
fn advance<N: Index>(count: &mut N) -> usize {
    std::mem::replace(count, N::truncate(count.to_usize() + 1)).to_usize()
}

/// A [`RowList`] with 32-bit numbers wherever they do.
#[derive(Debug)]
pub(crate) enum AnyRowList {
    Narrow(RowList<u32>),
    Wide(RowList<u64>),
}

impl AnyRowList {
    pub(crate) fn new(
        pattern: &dyn Walk,
        operator: Operator,
        allocator: &mut Allocator,
    ) -> Result<Self, Error> {
        match RowList::new(pattern, operator, allocator) {
            Err(Error::IndexOverflow) => RowList::new(pattern, operator, allocator).map(Self::Wide),
            narrow => narrow.map(Self::Narrow),
        }
    }

    pub(crate) fn rows(&self) -> AnyRows<'_> {
        match self {
            Self::Narrow(list) => AnyRows::Narrow(list.rows()),
            Self::Wide(list) => AnyRows::Wide(list.rows()),
        }
    }

    /// The number of values that have to be gathered: all or none.
    pub(crate) fn sources(&self) -> usize {
        match self {
            Self::Narrow(list) => list.sources.len(),
            Self::Wide(list) => list.sources.len(),
        }
    }
}
