//! Storing an expression: each task counts its rows, and then writes them in place.

use std::mem::MaybeUninit;
use std::ops::Range;

use crate::algebra::Expression;
use crate::build::assemble::LaneSorter;
use crate::descriptor::IndexBase;
use crate::internal::Sink;
use crate::runtime::allocator::Allocator;
use crate::runtime::tasks::{TASK_SIZE, take_front};
use crate::runtime::vector::Vectors;
use crate::{Array, CsrPattern, CsrVec, Error, Index, Matrix, OutOfMemory, Settings, Value};

impl Settings {
    /// Stores the result of an operation of [`algebra`](crate::algebra), on every thread.
    ///
    /// ```
    /// use sparsely_std::{CsrVec, Settings, SparseMatrix, algebra};
    ///
    /// let a = SparseMatrix::<f64>::identity(2)?;
    /// let c: CsrVec<f64> = Settings::new().threads(4).evaluate(&algebra::sum(2.0, &a, 3.0, &a)?)?;
    /// assert_eq!(c.values(), [5.0, 5.0]);
    /// # Ok::<(), sparsely_std::Error>(())
    /// ```
    ///
    /// # Errors
    /// An index type is too narrow, or the result passes the memory budget.
    pub fn evaluate<T: Value, I: Index, O: Index>(
        &self,
        expression: &impl Expression<T>,
    ) -> Result<CsrVec<T, I, O>, Error> {
        let vectors = Vectors::of(self);
        let count = |rows| {
            vectors.run(
                #[inline(always)]
                || expression.count(rows),
            )
        };
        let write = |rows, writer: &mut Writer<'_, T, I, O>| {
            vectors.run(
                #[inline(always)]
                || {
                    // In a local, the compiler keeps the writer's fields in registers.
                    let mut local = writer.take();
                    expression.emit(rows, &mut local);
                    *writer = local;
                },
            );
        };
        evaluate(expression.shape(), expression.work(), &count, &write, self)
    }
}

type Write<'a, T, I, O> = dyn Fn(Range<usize>, &mut Writer<'_, T, I, O>) + Sync + 'a;

fn evaluate<T: Value, I: Index, O: Index>(
    shape @ (height, width): (usize, usize),
    work: usize,
    count: &(dyn Fn(Range<usize>) -> usize + Sync),
    write: &Write<'_, T, I, O>,
    settings: &Settings,
) -> Result<CsrVec<T, I, O>, Error> {
    I::from_usize(width.saturating_sub(1)).ok_or(Error::IndexOverflow)?;
    let allocator = &mut Allocator::new(settings);
    let mut offsets = allocator.zeros::<O>(height.saturating_add(1))?;
    let step = height.div_ceil((work / (2 * TASK_SIZE)).clamp(1, 1 << 12)).max(1);
    let tasks = (0..height).step_by(step).map(|first| first..height.min(first + step));
    let counts = settings.pool.map(tasks.clone(), count);
    let nnz = counts.iter().copied().fold(0, usize::saturating_add);
    O::from_usize(nnz).ok_or(Error::IndexOverflow)?;

    // Zeroing the arrays first would take as long as a simple operation.
    let (mut cols, mut values) = (allocator.with_capacity(nnz)?, allocator.with_capacity(nnz)?);
    let (mut free_cols, mut free_values) = (cols.spare_capacity_mut(), values.spare_capacity_mut());
    let mut first = 0;
    let places = offsets[1..].chunks_mut(step).zip(counts).map(|(ends, count)| {
        first += count;
        let (cols, values) =
            (take_front(&mut free_cols, count), take_front(&mut free_values, count));
        (ends, first - count, cols, values)
    });
    let outcomes = settings.pool.map(tasks.zip(places), |(rows, (ends, first, cols, values))| {
        let sorting = &mut (LaneSorter::new(Vectors::of(settings)), Ok(()));
        let mut writer = Writer {
            ends: ends.iter_mut(),
            first,
            cols,
            values,
            row: 0..0,
            sorting: Some(sorting),
        };
        write(rows, &mut writer);
        Array::Values.check_length(writer.cols.len(), writer.row.end)?;
        Ok::<_, Error>(sorting.1?)
    });
    outcomes.into_iter().collect::<Result<(), _>>()?;
    // SAFETY: the writers' parts make up the first `nnz` elements, and each was written to its end.
    unsafe {
        cols.set_len(nnz);
        values.set_len(nnz);
    }
    Matrix::new(CsrPattern::assume_valid(shape, IndexBase::Zero, offsets, cols), values)
}

/// Writes the rows of one task. Every slot before the end of the open row has been written.
struct Writer<'a, T, I, O> {
    ends: std::slice::IterMut<'a, O>,
    /// The number of entries of the tasks before.
    first: usize,
    cols: &'a mut [MaybeUninit<I>],
    values: &'a mut [MaybeUninit<T>],
    /// The slots of the open row. They pass the arrays only if the task has miscounted.
    row: Range<usize>,
    /// The sorter, and whether it has had the memory that it needed.
    sorting: Option<&'a mut (LaneSorter<I, T>, Result<(), OutOfMemory>)>,
}

impl<T, I, O> Writer<'_, T, I, O> {
    #[inline(always)]
    fn take(&mut self) -> Self {
        use std::mem::take;
        let (cols, values) = (take(&mut self.cols), take(&mut self.values));
        let (ends, sorting) = (take(&mut self.ends), self.sorting.take());
        Self {
            ends,
            first: self.first,
            values: &mut values[..cols.len()],
            cols,
            row: 0..0,
            sorting,
        }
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
}
