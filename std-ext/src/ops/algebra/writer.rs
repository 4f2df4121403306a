//! The sink that writes rows to memory which has not been initialised.

use std::mem::{MaybeUninit, take};
use std::ops::Range;

use crate::build::assemble::LaneSorter;
use crate::internal::Sink;
use crate::runtime::tasks::take_front;
use crate::runtime::vector::{Vectors, prefetch};
use crate::{Array, Error, Index, OutOfMemory, Value};

/// Room for entries. Both arrays have one length.
pub(super) struct Room<'a, T, I> {
    cols: &'a mut [MaybeUninit<I>],
    values: &'a mut [MaybeUninit<T>],
}

impl<'a, T: Copy, I: Copy> Room<'a, T, I> {
    /// The spare capacity of two arrays.
    pub(super) fn of(cols: &'a mut Vec<I>, values: &'a mut Vec<T>) -> Self {
        let (cols, values) = (cols.spare_capacity_mut(), values.spare_capacity_mut());
        let len = cols.len().min(values.len());
        Self { cols: &mut cols[..len], values: &mut values[..len] }
    }

    /// Takes off the first `len` slots, which must exist.
    pub(super) fn take_front(&mut self, len: usize) -> Self {
        assert!(len <= self.cols.len());
        Self { cols: take_front(&mut self.cols, len), values: take_front(&mut self.values, len) }
    }

    /// Fills this room from the start of another.
    pub(super) fn copy_from(self, other: &Room<'_, T, I>) {
        self.cols.copy_from_slice(&other.cols[..self.cols.len()]);
        self.values.copy_from_slice(&other.values[..self.values.len()]);
    }
}

/// Hands the rows in a range to a writer.
pub(super) type Write<'a, T, I, O> = dyn Fn(Range<usize>, &mut Writer<'_, T, I, O>) + Sync + 'a;

/// Writes `rows` to the start of `room`, and their ends, counted from `first`, to `ends`.
///
/// It returns how many slots it has written.
pub(super) fn write_rows<T: Value, I: Index, O: Index>(
    write: &Write<'_, T, I, O>,
    (rows, ends): (Range<usize>, &mut [O]),
    (first, room): (usize, &mut Room<'_, T, I>),
    vectors: Vectors,
) -> Result<usize, Error> {
    let sorting = &mut (LaneSorter::new(vectors), Ok(()));
    let (cols, values) = (&mut *room.cols, &mut *room.values);
    let mut writer =
        Writer { ends: ends.iter_mut(), first, cols, values, row: 0..0, sorting: Some(sorting) };
    write(rows, &mut writer);
    let len = writer.row.end;
    Array::Values.check_room(len, writer.cols.len())?;
    Ok(sorting.1.map(|()| len)?)
}

/// Writes the rows of one task. Every slot before the end of the open row has been written.
pub(super) struct Writer<'a, T, I, O> {
    ends: std::slice::IterMut<'a, O>,
    first: usize,
    cols: &'a mut [MaybeUninit<I>],
    values: &'a mut [MaybeUninit<T>],
    /// The slots of the open row. They pass the arrays only if the task was miscounted.
    row: Range<usize>,
    /// The sorter, and whether it has had the memory that it needed.
    sorting: Option<&'a mut (LaneSorter<T>, Result<(), OutOfMemory>)>,
}

impl<T, I, O> Writer<'_, T, I, O> {
    /// Gives `work` this writer as a local, whose fields the compiler can keep in registers.
    #[inline(always)]
    pub(super) fn in_registers(&mut self, work: impl FnOnce(&mut Self)) {
        let (ends, cols) = (take(&mut self.ends), take(&mut self.cols));
        let (values, sorting) = (&mut take(&mut self.values)[..cols.len()], self.sorting.take());
        let mut local =
            Self { ends, first: self.first, cols, values, row: self.row.clone(), sorting };
        work(&mut local);
        *self = local;
    }
}

impl<T: Value, I: Index, O: Index> Sink<T> for Writer<'_, T, I, O> {
    #[inline(always)]
    fn push_if(&mut self, keep: bool, col: usize, value: T) {
        if let Some(slot) = self.cols.get_mut(self.row.end) {
            slot.write(I::truncate(col));
            self.values[self.row.end].write(value);
        }
        self.row.end += usize::from(keep);
    }

    #[inline(always)]
    fn extend(&mut self, entries: impl ExactSizeIterator<Item = (usize, T)>) {
        let start = self.row.end.min(self.cols.len());
        let slots = self.cols[start..].iter_mut().zip(&mut self.values[start..]);
        for ((to_col, to_value), (col, value)) in slots.zip(entries) {
            to_col.write(I::truncate(col));
            to_value.write(value);
            self.row.end += 1;
        }
    }

    #[inline(always)]
    fn sort_row(&mut self) {
        if let Some(cols) = self.cols.get_mut(self.row.clone())
            && let Some((sorter, outcome)) = &mut self.sorting
        {
            let values = &mut self.values[self.row.clone()];
            // SAFETY: these slots have been written, and `MaybeUninit` has the layout of its content.
            let (cols, values) = unsafe {
                (&mut *(&raw mut *cols as *mut [I]), &mut *(&raw mut *values as *mut [T]))
            };
            *outcome = outcome.and(sorter.sort(cols.len(), cols, values));
        }
    }

    #[inline(always)]
    fn end_rows(&mut self, ends: impl Iterator<Item = usize>) {
        for (end, offset) in ends.zip(&mut self.ends) {
            self.row.start = self.row.end + end;
            *offset = O::truncate(self.first + self.row.start);
        }
    }

    #[inline(always)]
    fn prefetch<A>(&self, array: &[A]) {
        prefetch(array, 0);
        prefetch(array, array.len().min(64 / size_of::<A>()));
    }
}
