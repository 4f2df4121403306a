//! Matrices that are described but not yet stored.
//!
//! An operation only hands its rows to a [`Sink`]. One sink counts them and another writes them, so
//! both share one path, and `sparsely-std` can run it on any range of rows.

use core::ops::Range;

use super::rows::{CsrRows, Row};
use crate::descriptor::IndexBase;
use crate::matrix::index::check_fits;
use crate::matrix::sort::sort_pairs;
use crate::{Csr, CsrPattern, Error, Growable, Index, Matrix, StorageMut, Value};

/// The result of an operation, with values `T`, before it is stored. It borrows the operands.
///
/// `Settings::evaluate` in `sparsely-std` stores it on every thread.
pub trait Expression<T: Value>: Emit<T> {
    /// The number of rows and of columns.
    fn shape(&self) -> (usize, usize) {
        self.size()
    }

    /// The number of entries, which takes a pass over the operands.
    fn nnz(&self) -> usize {
        self.count(0..self.size().0)
    }

    /// Writes the matrix to new storage.
    ///
    /// # Errors
    /// As [`evaluate_in`](Self::evaluate_in).
    fn evaluate<O, I, V>(&self) -> Result<Csr<O, I, V>, Error>
    where
        O: Growable<Item: Index>,
        I: Growable<Item: Index>,
        V: Growable<Item = T>,
    {
        self.evaluate_in(O::default(), I::default(), V::default())
    }

    /// Writes the matrix to the storage given.
    ///
    /// # Errors
    /// The storage is short of an offset for each row and one more, or of [`nnz`](Self::nnz)
    /// entries, or an index type is too narrow.
    fn evaluate_in<O, I, V>(
        &self,
        mut offsets: O,
        mut cols: I,
        mut values: V,
    ) -> Result<Csr<O, I, V>, Error>
    where
        O: StorageMut<Item: Index>,
        I: StorageMut<Item: Index>,
        V: StorageMut<Item = T>,
    {
        let shape = self.size();
        check_fits::<I::Item>(shape.1.saturating_sub(1), IndexBase::Zero)?;
        offsets.try_resize(shape.0.saturating_add(1), Default::default())?;
        let nnz = self.nnz();
        check_fits::<O::Item>(nnz, IndexBase::Zero)?;
        cols.try_resize(nnz, Default::default())?;
        values.try_resize(nnz, T::ZERO)?;

        let mut writer = Writer {
            offsets: offsets.as_mut_slice().iter_mut(),
            cols: cols.as_mut_slice(),
            values: values.as_mut_slice(),
            row: 0..0,
        };
        // The first offset is the end of a row before the first.
        writer.end_row();
        self.emit(0..shape.0, &mut writer);
        crate::Array::Values.check_length(writer.row.end, nnz)?;
        Matrix::new(CsrPattern::assume_valid(shape, IndexBase::Zero, offsets, cols), values)
    }
}

impl<T: Value, E: Emit<T>> Expression<T> for E {}

/// How an operation describes its result.
pub trait Emit<T>: Sync {
    /// The number of rows and of columns.
    fn size(&self) -> (usize, usize);

    /// About how many steps all the rows take.
    fn work(&self) -> usize;

    /// Hands `rows` to `out`, one after another.
    fn emit(&self, rows: Range<usize>, out: &mut impl Sink<T>);

    /// The most entries that `rows` can have, if counting them takes about as long as writing them.
    fn most(&self, _rows: Range<usize>) -> Option<usize> {
        None
    }

    /// The number of entries in `rows`.
    #[inline(always)]
    fn count(&self, rows: Range<usize>) -> usize {
        let mut counter = Counter(0);
        self.emit(rows, &mut counter);
        counter.0.try_into().unwrap_or(usize::MAX)
    }
}

/// Takes the entries of a matrix, row by row.
pub trait Sink<T> {
    /// Appends an entry if it is to be kept, without a branch if the sink can.
    fn push_if(&mut self, keep: bool, col: usize, value: T);

    /// Appends the (column, value) of each of `entries`.
    fn extend(&mut self, entries: impl ExactSizeIterator<Item = (usize, T)>);

    /// Sorts the open row by column. Repeats keep their order.
    fn sort_row(&mut self);

    /// Ends a row at each of `ends`, which count from the next entry to be appended.
    fn end_rows(&mut self, ends: impl Iterator<Item = usize>);

    /// Says that `array` will soon be read, from a place that the processor cannot foresee.
    #[inline(always)]
    fn prefetch<A>(&self, _array: &[A]) {}

    /// Ends the open row.
    #[inline(always)]
    fn end_row(&mut self) {
        self.end_rows(core::iter::once(0));
    }
}

impl<'a, T: Value, I: Index, O: Index> CsrRows<'a, T, I, O> {
    /// Hands all the rows to `out` at once, moved right by `shift`.
    #[inline(always)]
    pub(super) fn copy_to(&self, out: &mut impl Sink<T>, shift: usize) {
        self.end_rows_in(out);
        out.extend(self.joined().entries().map(|(col, value)| (col + shift, value)));
    }

    /// Ends rows as long as these in `out`, which is then to be given all their entries at once.
    #[inline(always)]
    pub(super) fn end_rows_in<U>(&self, out: &mut impl Sink<U>) {
        out.end_rows(self.band.spans().map(|span| span.end));
    }

    /// The row that `list` names at `at`. One that it names a little later is asked for ahead.
    #[inline(always)]
    pub(super) fn listed_row(
        &self,
        list: &[impl Index],
        at: usize,
        out: &impl Sink<T>,
    ) -> Row<'a, T, I> {
        let row = |at: usize| self.row(list.get(at).map_or(usize::MAX, |row| row.to_usize()));
        let later = row(at + 8);
        out.prefetch(later.cols);
        out.prefetch(later.values());
        row(at)
    }
}

/// Counts entries. The compiler then drops the work on their values.
struct Counter(u64);

impl<T> Sink<T> for Counter {
    #[inline(always)]
    fn push_if(&mut self, keep: bool, _: usize, _: T) {
        self.0 += u64::from(keep);
    }

    #[inline(always)]
    fn extend(&mut self, entries: impl ExactSizeIterator<Item = (usize, T)>) {
        self.0 += entries.len() as u64;
    }

    fn sort_row(&mut self) {}

    fn end_rows(&mut self, _: impl Iterator<Item = usize>) {}
}

struct Writer<'a, T, I, O> {
    offsets: core::slice::IterMut<'a, O>,
    cols: &'a mut [I],
    values: &'a mut [T],
    /// The slots of the open row.
    row: Range<usize>,
}

impl<T: Copy, I: Index, O: Index> Sink<T> for Writer<'_, T, I, O> {
    fn push_if(&mut self, keep: bool, col: usize, value: T) {
        if let Some(slot) = self.cols.get_mut(self.row.end).zip(self.values.get_mut(self.row.end)) {
            (*slot.0, *slot.1) = (I::truncate(col), value);
        }
        self.row.end += usize::from(keep);
    }

    fn extend(&mut self, entries: impl ExactSizeIterator<Item = (usize, T)>) {
        entries.for_each(|(col, value)| self.push_if(true, col, value));
    }

    fn sort_row(&mut self) {
        let (cols, values) =
            (self.cols.get_mut(self.row.clone()), self.values.get_mut(self.row.clone()));
        sort_pairs(cols.unwrap_or_default(), values.unwrap_or_default());
    }

    fn end_rows(&mut self, ends: impl Iterator<Item = usize>) {
        for (end, offset) in ends.zip(&mut self.offsets) {
            self.row.start = self.row.end + end;
            *offset = O::truncate(self.row.start);
        }
    }
}
