//! Storing an expression on every thread.
//!
//! If entries are quick to count, each task counts its rows and then writes them in place. Otherwise
//! it writes them to a scratch that stays in the cache, and copies them once the task before it has
//! said where that one ends.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Release};

use super::writer::{Room, Write, Writer, write_rows};
use crate::algebra::Expression;
use crate::descriptor::IndexBase;
use crate::runtime::allocator::Allocator;
use crate::runtime::memory::bytes_of;
use crate::runtime::pool::lock;
use crate::runtime::tasks::{TASK_SIZE, for_each_with, wait_until, workers};
use crate::runtime::vector::Vectors;
use crate::{Array, CsrPattern, CsrVec, Error, Index, Matrix, Settings, Value};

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
                    writer.in_registers(
                        #[inline(always)]
                        |writer| expression.emit(rows, writer),
                    );
                },
            );
        };
        let (shape, most) = (expression.shape(), &|rows| expression.most(rows));
        let step = shape.0.div_ceil((expression.work() / TASK_SIZE).clamp(1, 1 << 16)).max(1);
        Job { shape, step, most, count: &count, write: &write, settings: self }.run()
    }
}

/// An expression without its type.
struct Job<'a, T, I, O> {
    shape: (usize, usize),
    /// The rows of a task.
    step: usize,
    most: &'a (dyn Fn(Range<usize>) -> Option<usize> + Sync),
    count: &'a (dyn Fn(Range<usize>) -> usize + Sync),
    write: &'a Write<'a, T, I, O>,
    settings: &'a Settings,
}

impl<T: Value, I: Index, O: Index> Job<'_, T, I, O> {
    fn run(&self) -> Result<CsrVec<T, I, O>, Error> {
        let (height, width) = self.shape;
        I::from_usize(width.saturating_sub(1)).ok_or(Error::IndexOverflow)?;
        let allocator = &mut Allocator::new(self.settings);
        let mut offsets = allocator.zeros::<O>(height.saturating_add(1))?;
        let fits = |&most: &usize| most <= O::LIMIT && allocator.check(Self::bytes(most)).is_ok();
        let most = (self.most)(0..height).filter(fits);
        let counts =
            most.map_or_else(|| self.settings.pool.map(self.tasks(), self.count), |_| Vec::new());
        let len = most.unwrap_or(counts.iter().copied().fold(0, usize::saturating_add));
        O::from_usize(len).ok_or(Error::IndexOverflow)?;

        // Zeroing the arrays first would take as long as a simple operation.
        let (mut cols, mut values) = (allocator.with_capacity(len)?, allocator.with_capacity(len)?);
        let (ends, room) = (&mut offsets[1..], Room::of(&mut cols, &mut values));
        let nnz = match most {
            Some(_) => self.write_in_turn(ends, room, allocator)?,
            None => self.write_counted(ends, room, counts).map(|()| len)?,
        };
        // SAFETY: both ways write the first `nnz` slots of the room, or else fail.
        unsafe {
            cols.set_len(nnz);
            values.set_len(nnz);
        }
        if nnz < len / 4 {
            cols.shrink_to_fit();
            values.shrink_to_fit();
        }
        Matrix::new(CsrPattern::assume_valid(self.shape, IndexBase::Zero, offsets, cols), values)
    }

    fn bytes(entries: usize) -> u64 {
        bytes_of::<I>(entries as u64).saturating_add(bytes_of::<T>(entries as u64))
    }

    fn tasks(&self) -> impl ExactSizeIterator<Item = Range<usize>> + Send + use<T, I, O> {
        let (height, step) = (self.shape.0, self.step);
        (0..height).step_by(step).map(move |first| first..height.min(first + step))
    }

    /// Writes as many entries for each task as `counts` says.
    fn write_counted(
        &self,
        ends: &mut [O],
        mut room: Room<'_, T, I>,
        counts: Vec<usize>,
    ) -> Result<(), Error> {
        let mut end = 0;
        let places = counts.into_iter().map(|count| {
            end += count;
            (end - count..end, room.take_front(count))
        });
        let tasks = self.tasks().zip(ends.chunks_mut(self.step)).zip(places);
        let outcomes = self.settings.pool.map(tasks, |(task, (slots, mut room))| {
            let len =
                write_rows(self.write, task, (slots.start, &mut room), Vectors::of(self.settings))?;
            Array::Values.check_length(slots.len(), len)
        });
        outcomes.into_iter().collect()
    }

    /// Writes all the entries without counting them first, and gives their number.
    fn write_in_turn(
        &self,
        ends: &mut [O],
        mut room: Room<'_, T, I>,
        allocator: &mut Allocator,
    ) -> Result<usize, Error> {
        let (pool, vectors) = (&self.settings.pool, Vectors::of(self.settings));
        let longest = self.tasks().filter_map(self.most).max().unwrap_or(0);
        let threads = allocator.threads_that_fit(
            workers(pool, self.tasks().len() / 2),
            Self::bytes(longest),
            0,
        );
        if threads == 1 {
            return write_rows(self.write, (0..self.shape.0, ends), (0, &mut room), vectors);
        }
        let mut scratches = Vec::new();
        for _ in 0..threads {
            scratches.push((allocator.with_capacity(longest)?, allocator.with_capacity(longest)?));
        }
        // The room that is left, and the number of entries so far or the first error.
        let (rest, next) = (Mutex::new((room, Ok(0))), AtomicUsize::new(0));
        let tasks = self.tasks().zip(ends.chunks_mut(self.step)).enumerate();
        for_each_with(pool, &mut scratches, tasks, |(cols, values), (number, (rows, ends))| {
            let (turn, mut scratch) = (Turn { number, next: &next }, Room::of(cols, values));
            let written = write_rows(self.write, (rows, ends), (0, &mut scratch), vectors);
            let placed = turn.take(|| {
                let (room, total) = &mut *lock(&rest);
                let slots = total.and_then(|first| Ok(first..first + written?));
                *total = slots.clone().map(|slots| slots.end);
                slots.map(|slots| (slots.start, room.take_front(slots.len())))
            });
            if let Ok((first, room)) = placed {
                room.copy_from(&scratch);
                ends.iter_mut().for_each(|end| *end = O::truncate(first + end.to_usize()));
            }
        });
        lock(&rest).1
    }
}

/// A task's place in a queue. Dropping it lets the next one go, even after a panic in a caller's code.
struct Turn<'a> {
    number: usize,
    next: &'a AtomicUsize,
}

impl Turn<'_> {
    fn take<R>(self, work: impl FnOnce() -> R) -> R {
        wait_until(|| self.next.load(Acquire) >= self.number);
        work()
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.next.fetch_max(self.number + 1, Release);
    }
}
