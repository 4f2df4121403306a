//! Storing an expression on every thread.
//!
//! If entries are quick to count, each task counts its rows and then writes them in place. Otherwise
//! it writes them to a draft that stays in the cache, and is copied once the tasks before it have ended.

use std::ops::Range;
use std::sync::Mutex;

use super::writer::{Room, Write, Writer, write_rows};
use crate::algebra::Expression;
use crate::descriptor::IndexBase;
use crate::runtime::allocator::Allocator;
use crate::runtime::memory::bytes_of;
use crate::runtime::pool::lock;
use crate::runtime::tasks::{TASK_SIZE, workers};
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
            Some(most) => self.write_uncounted(ends, room, most, allocator)?,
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

    /// Writes all the entries, which are at `most` that many, and gives their number.
    fn write_uncounted(
        &self,
        ends: &mut [O],
        mut room: Room<'_, T, I>,
        most: usize,
        allocator: &Allocator,
    ) -> Result<usize, Error> {
        let (pool, vectors) = (&self.settings.pool, Vectors::of(self.settings));
        // If the first task is the last to end, the drafts of all the others are held at once.
        if workers(pool, self.tasks().len() / 2) == 1 || allocator.check(Self::bytes(most)).is_err()
        {
            return write_rows(self.write, (0..self.shape.0, ends), (0, &mut room), vectors);
        }
        let waiting = self.tasks().map(|_| None).collect();
        let queue = Mutex::new(Queue { waiting, next: 0, room, len: 0, spare: Vec::new() });
        let outcomes = pool.map(
            self.tasks().zip(ends.chunks_mut(self.step)).enumerate(),
            |(number, (rows, ends))| {
                let (mut cols, mut values) = lock(&queue).spare.pop().unwrap_or_default();
                let most = (self.most)(rows.clone()).unwrap_or(most);
                (cols.try_reserve_exact(most).and(values.try_reserve_exact(most)))
                    .map_err(|_| Error::Capacity { needed: most })?;
                let len = write_rows(
                    self.write,
                    (rows, ends),
                    (0, &mut Room::of(&mut cols, &mut values)),
                    vectors,
                )?;
                let placed = lock(&queue).hand_in(number, Draft { cols, values, len, ends });
                for (Draft { mut cols, mut values, ends, .. }, first, room) in placed {
                    room.copy_from(&Room::of(&mut cols, &mut values));
                    ends.iter_mut().for_each(|end| *end = O::truncate(first + end.to_usize()));
                    lock(&queue).spare.push((cols, values));
                }
                Ok(())
            },
        );
        outcomes.into_iter().collect::<Result<(), _>>().map(|()| lock(&queue).len)
    }
}

/// The rows of one task, before their place is known. The entries lie in the spare capacity.
struct Draft<'a, T, I, O> {
    cols: Vec<I>,
    values: Vec<T>,
    len: usize,
    ends: &'a mut [O],
}

/// A draft, the number of entries before it, and its part of the result.
type Placed<'a, T, I, O> = (Draft<'a, T, I, O>, usize, Room<'a, T, I>);

/// Gives drafts their places in the order of the tasks. No thread waits for another.
struct Queue<'a, T, I, O> {
    waiting: Vec<Option<Draft<'a, T, I, O>>>,
    /// The first task that has no place yet.
    next: usize,
    /// What is left of the result, after `len` entries.
    room: Room<'a, T, I>,
    len: usize,
    /// The arrays of drafts that have been copied, which are still in the cache.
    spare: Vec<(Vec<I>, Vec<T>)>,
}

impl<'a, T: Value, I: Index, O> Queue<'a, T, I, O> {
    /// Takes the draft of a task, and gives all those whose places are now known.
    fn hand_in(&mut self, task: usize, draft: Draft<'a, T, I, O>) -> Vec<Placed<'a, T, I, O>> {
        self.waiting[task] = Some(draft);
        let mut placed = Vec::new();
        while let Some(draft) = self.waiting.get_mut(self.next).and_then(Option::take) {
            let (first, room) = (self.len, self.room.take_front(draft.len));
            (self.next, self.len) = (self.next + 1, first + draft.len);
            placed.push((draft, first, room));
        }
        placed
    }
}
