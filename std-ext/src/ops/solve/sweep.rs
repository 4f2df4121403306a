//! Running a schedule.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::analysis::{Schedule, Task};
use crate::internal::{DenseOperand, scaled};
use crate::ops::rows::sum_terms;
use crate::ops::shared::Shared;
use crate::ops::vector::prefetch;
use crate::pool::Pool;
use crate::{DenseMut, Pattern, Scalar};

/// How many entries ahead of their use columns and values are asked for.
const AHEAD: usize = 256;

/// A [`Schedule`] with values: `decode` gives them from the `items` of its entries.
pub(super) struct Sweep<'a, T, S, F> {
    pub(super) schedule: &'a Schedule,
    pub(super) items: &'a [S],
    pub(super) decode: F,
    /// The diagonal by row, unless it is all ones.
    pub(super) pivots: Option<&'a [T]>,
    /// A flag for each task.
    pub(super) done: &'a mut [AtomicBool],
    pub(super) pool: &'a Pool,
}

impl<T: Scalar, S: Copy + Sync, F: Fn(S) -> T + Sync> Sweep<'_, T, S, F> {
    /// Solves for one vector.
    pub(super) fn vector(self, alpha: T, x: &[T], y: &mut [T]) {
        let y = Shared::new(y);
        // SAFETY: `for_each_task` keeps the promise of `solve`, and the rows are the elements.
        self.for_each_task(|task| unsafe {
            self.solve(task, |row| scaled(alpha, x[row]), y, |row| row);
        });
    }

    /// Solves for each column of `b`.
    pub(super) fn matrix(self, alpha: T, b: DenseOperand<'_, T>, c: DenseMut<'_, T>) {
        let (layout, c) = c.into_parts();
        let (c, (down, across)) = (Shared::new(c), layout.strides());
        self.for_each_task(|task| {
            for col in 0..layout.shape().1 {
                let known = |row| scaled(alpha, b.at(row, col));
                // SAFETY: `for_each_task` keeps the promise of `solve`, and a dense layout gives
                // each position an element of its own.
                unsafe { self.solve(task, known, c, |row| row * down + col * across) };
            }
        });
    }

    /// Calls `work` once on each task, after it has returned for every task which that one needs.
    fn for_each_task(&self, work: impl Fn(&Task) + Sync) {
        let tasks = &self.schedule.tasks;
        if !self.schedule.parallel {
            return tasks.iter().for_each(work);
        }
        self.done.iter().for_each(|done| done.store(false, Relaxed));
        // Tasks are taken in order, so the earliest unfinished one is always running and never waits.
        let next = AtomicUsize::new(0);
        let drain = || {
            let mut seen_done = 0;
            loop {
                let number = next.fetch_add(1, Relaxed);
                let Some(task) = tasks.get(number) else { break };
                self.done.get(seen_done..task.needs).unwrap_or_default().iter().for_each(wait_for);
                seen_done = seen_done.max(task.needs);
                work(task);
                self.done[number].store(true, Release);
            }
        };
        self.pool.beside(tasks.len(), &drain, drain);
    }

    /// Finds the unknowns of one task, where that of `row` stands at `place(row)` in `y`.
    ///
    /// # Safety
    /// The tasks that this one needs are finished, no other thread runs this one, and `place`
    /// gives no two rows the same element.
    #[inline(always)]
    unsafe fn solve(
        &self,
        task: &Task,
        known: impl Fn(usize) -> T,
        y: Shared<'_, T>,
        place: impl Fn(usize) -> usize,
    ) {
        let (mut cols, mut items) =
            (&self.schedule.cols[task.first_entry..], &self.items[task.first_entry..]);
        for &[row, len] in &self.schedule.steps[task.steps.clone()] {
            let (row, len) = (row as usize, len as usize);
            let (row_cols, row_items);
            ((row_cols, cols), (row_items, items)) = (cols.split_at(len), items.split_at(len));
            prefetch(cols, AHEAD);
            prefetch(items, AHEAD);
            // SAFETY: a column is the row of an earlier step of this task or of a task that it
            // needs, and each row is written once.
            let term =
                |col: u32, item| (self.decode)(item) * unsafe { y.read(place(col as usize)) };
            let rest = known(row) - sum_terms(row_cols, row_items, term);
            let unknown = self.pivots.map_or(rest, |pivots| rest.over(pivots[row]));
            // SAFETY: the row belongs to this task, and its readers wait for the task to finish.
            *unsafe { y.element(place(row)) } = unknown;
        }
    }
}

fn wait_for(done: &AtomicBool) {
    let mut spins = 0_u32;
    while !done.load(Acquire) {
        // The thread that is waited for may have lost its core.
        if spins < 1000 {
            std::hint::spin_loop();
        } else {
            std::thread::yield_now();
        }
        spins = spins.saturating_add(1);
    }
}
