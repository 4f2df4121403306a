//! Running a schedule.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::analysis::Schedule;
use crate::internal::{DenseOperand, scaled};
use crate::ops::rows::sum_terms;
use crate::ops::shared::Shared;
use crate::ops::vector::{prefetch, stream};
use crate::pool::Pool;
use crate::{DenseMut, Pattern, Scalar};

/// How many steps ahead of their use the elements of a row are asked for.
const AHEAD: usize = 96;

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
            let known = move |row| scaled(alpha, x[row]);
            self.solve(task, known, |row| prefetch(x, row), y, |row| row);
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
                unsafe { self.solve(task, known, |_| (), c, |row| row * down + col * across) };
            }
        });
    }

    /// Calls `work` once with the number of each task, after it has returned for every task which that one needs.
    fn for_each_task(&self, work: impl Fn(usize) + Sync) {
        let tasks = &self.schedule.tasks;
        if !self.schedule.parallel {
            return (0..tasks.len()).for_each(work);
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
                work(number);
                self.done[number].store(true, Release);
            }
        };
        self.pool.beside(tasks.len(), &drain, drain);
    }

    /// Finds the unknowns of one task, where that of `row` stands at `place(row)` in `y`.
    /// `expect(row)` says that `known(row)` will soon be called.
    ///
    /// # Safety
    /// The tasks that this one needs are finished, no other thread runs this one, and `place`
    /// gives no two rows the same element.
    #[inline(always)]
    unsafe fn solve(
        &self,
        number: usize,
        known: impl Fn(usize) -> T,
        expect: impl Fn(usize),
        y: Shared<'_, T>,
        place: impl Fn(usize) -> usize,
    ) {
        let Self { schedule, pivots, ref decode, .. } = *self;
        let task = &schedule.tasks[number];
        let (mut step, mut entry) = (task.steps.start, task.first_entry);
        for &[len, count] in &schedule.runs[number] {
            let (len, count) = (len as usize, count as usize);
            let (rows, later) = (&schedule.steps[step..][..count], &schedule.steps[step..]);
            let (cols, items) =
                (&schedule.cols[entry..][..len * count], &self.items[entry..][..len * count]);
            (step, entry) = (step + count, entry + len * count);
            for_each_step(
                len,
                (rows, cols, items),
                #[inline(always)]
                |at, row, cols, items| {
                    if let Some(&later) = later.get(at + AHEAD) {
                        expect(later as usize);
                        y.prefetch(place(later as usize));
                    }
                    stream(items.as_ptr());
                    // SAFETY: a column is the row of an earlier step of this task or of a task that
                    // it needs, and each row is written once.
                    let term =
                        |col: u32, item| decode(item) * unsafe { y.read(place(col as usize)) };
                    // The last unknown may only just have been found, so little must wait for it.
                    let rest = match (cols.split_last(), items.split_last()) {
                        (Some((&col, cols)), Some((&item, items))) => {
                            known(row) - sum_terms(cols, items, term) - term(col, item)
                        }
                        _ => known(row),
                    };
                    let unknown = pivots.map_or(rest, |pivots| rest.over(pivots[row]));
                    // SAFETY: the row belongs to this task, and its readers wait for it to finish.
                    *unsafe { y.element(place(row)) } = unknown;
                },
            );
        }
    }
}

/// Calls `step` with the number, the row and the `len` entries of each step of a run. Short rows
/// get loops of their own, without an inner one.
#[inline(always)]
fn for_each_step<S>(
    len: usize,
    (rows, cols, items): (&[u32], &[u32], &[S]),
    step: impl Fn(usize, usize, &[u32], &[S]),
) {
    macro_rules! each {
        ($cols:expr, $items:expr) => {
            for (at, ((&row, cols), items)) in rows.iter().zip($cols).zip($items).enumerate() {
                step(at, row as usize, cols, items);
            }
        };
    }
    match len {
        1 => each!(cols.as_chunks::<1>().0, items.as_chunks::<1>().0),
        2 => each!(cols.as_chunks::<2>().0, items.as_chunks::<2>().0),
        3 => each!(cols.as_chunks::<3>().0, items.as_chunks::<3>().0),
        _ => each!(
            (0..).map(|at| &cols[at * len..][..len]),
            (0..).map(|at| &items[at * len..][..len])
        ),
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
