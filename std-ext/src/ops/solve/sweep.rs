//! Running a schedule.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::analysis::{LAST, Run, Runs, Schedule};
use super::dot::sum_terms;
use super::order::Step;
use crate::internal::{DenseOperand, scaled};
use crate::runtime::pool::Pool;
use crate::runtime::shared::Shared;
use crate::runtime::tasks::wait_until;
use crate::runtime::vector::{prefetch, stream};
use crate::{DenseMut, Pattern, Scalar};

/// How many steps ahead of their use the elements of a row are asked for.
const AHEAD: usize = 96;

/// How many entries ahead of its use a scattered unknown is asked for.
const COLS_AHEAD: usize = 48;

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
        self.for_each_task(&|task| unsafe {
            let known = move |row| scaled(alpha, x[row]);
            self.solve(task, known, |row| prefetch(x, row), y, |row| row);
        });
    }

    /// Solves for each column of `b`.
    pub(super) fn matrix(self, alpha: T, b: DenseOperand<'_, T>, c: DenseMut<'_, T>) {
        let (layout, c) = c.into_parts();
        let (c, (down, across)) = (Shared::new(c), layout.strides());
        self.for_each_task(&|task| {
            for col in 0..layout.shape().1 {
                let known = |row| scaled(alpha, b.at(row, col));
                // SAFETY: `for_each_task` keeps the promise of `solve`, and a dense layout gives
                // each position an element of its own.
                unsafe { self.solve(task, known, |_| (), c, |row| row * down + col * across) };
            }
        });
    }

    /// Calls `work` once with the number of each task, after it has returned for every task which that one needs.
    fn for_each_task(&self, work: &(dyn Fn(usize) + Sync)) {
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
                let Some((task, _)) = tasks.get(number) else { break };
                for done in self.done.get(seen_done..task.needs).unwrap_or_default() {
                    wait_until(|| done.load(Acquire));
                }
                seen_done = seen_done.max(task.needs);
                work(number);
                self.done[number].store(true, Release);
            }
        };
        self.pool.run_on(tasks.len(), &drain);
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
        let (task, Runs { first_col, first_item, runs, .. }) = &schedule.tasks[number];
        let (mut later, mut all_cols, mut all_items) = (
            &schedule.steps[task.steps.start..],
            &schedule.cols[*first_col..],
            &self.items[*first_item..],
        );
        for &run @ Run { count, height, len } in runs {
            let [count, height, len] = [count, height, len].map(|number| number as usize);
            let (rows, cols, items);
            (rows, later) = later.split_at(count);
            (cols, all_cols) = all_cols.split_at(run.sizes().0);
            (items, all_items) = all_items.split_at(run.sizes().1);
            if height != 1 {
                let run = (rows, cols, items);
                // SAFETY: the caller's promise covers the steps of its task.
                unsafe {
                    match height {
                        0 => self.solve_mixed(run, &known, y, &place),
                        2 => self.solve_groups::<2>(len, run, &known, y, &place),
                        3 => self.solve_groups::<3>(len, run, &known, y, &place),
                        _ => self.solve_groups::<4>(len, run, &known, y, &place),
                    }
                }
                continue;
            }
            let ahead = schedule
                .steps
                .get(schedule.steps.len() - later.len() - count + AHEAD..)
                .unwrap_or_default();
            let first = schedule.cols.len() - all_cols.len() - cols.len();
            let cols_ahead = schedule.cols.get(first + COLS_AHEAD..).unwrap_or_default();
            for_each_step(
                (len, schedule.scattered),
                (rows, cols, items),
                #[inline(always)]
                |at, row, cols, items, is_scattered| {
                    if let Some(&later) = ahead.get(at) {
                        expect(later as usize);
                        y.prefetch(place(later as usize));
                    }
                    stream(items.as_ptr());
                    // SAFETY: a column is the row of an earlier step of this task or of a task that
                    // it needs, and each row is written once.
                    let term =
                        |col: u32, item| decode(item) * unsafe { y.read(place(col as usize)) };
                    let cols_ahead = cols_ahead.get(at * len..).filter(|_| is_scattered);
                    let cols_ahead = cols_ahead.unwrap_or_default();
                    let ask = |&col: &u32| y.prefetch(place(col as usize));
                    let ask_four = |number: usize| {
                        cols_ahead
                            .as_chunks::<4>()
                            .0
                            .get(number)
                            .into_iter()
                            .flatten()
                            .for_each(ask);
                    };
                    ask_four(len / 4);
                    // The last unknown may only just have been found, so little must wait for it.
                    let rest = match (cols.split_last(), items.split_last()) {
                        (Some((&col, cols)), Some((&item, items))) => {
                            known(row) - sum_terms(cols, items, term, ask_four) - term(col, item)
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

    /// Finds the unknowns of a mixed run, an entry at a time and with no branch on where a row ends.
    ///
    /// # Safety
    /// As [`solve`](Self::solve), for the task of this run.
    #[inline(never)]
    unsafe fn solve_mixed(
        &self,
        (rows, cols, items): (&[u32], &[u32], &[S]),
        known: impl Fn(usize) -> T,
        y: Shared<'_, T>,
        place: impl Fn(usize) -> usize,
    ) {
        let (Self { decode, pivots, .. }, mut at, mut is_new) = (self, 0, true);
        // What is left of the current row, and what a new row starts from.
        let mut sources = [T::ZERO; 2];
        for (&col, &item) in cols.iter().zip(items) {
            let row = rows[at] as usize;
            sources[1] = known(row);
            // SAFETY: a column is a row of an earlier step of this task or of a task that it needs.
            let unknown = unsafe { y.read(place((col & !LAST) as usize)) };
            let rest = sources[usize::from(is_new)] - decode(item) * unknown;
            (sources[0], is_new) = (rest, col >= LAST);
            at += usize::from(is_new);
            // Only a complex division takes longer than a mispredicted branch.
            if is_new || !T::COMPLEX {
                // SAFETY: the row belongs to this task, and its readers wait for it to finish.
                *unsafe { y.element(place(row)) } =
                    pivots.map_or(rest, |pivots| rest.over(pivots[row]));
            }
        }
    }

    /// Finds the unknowns of a run of groups of `H` rows, which share `len` columns.
    ///
    /// # Safety
    /// As [`solve`](Self::solve), for the task of this run.
    #[inline(never)]
    unsafe fn solve_groups<const H: usize>(
        &self,
        len: usize,
        (firsts, cols, items): (&[u32], &[u32], &[S]),
        known: impl Fn(usize) -> T,
        y: Shared<'_, T>,
        place: impl Fn(usize) -> usize,
    ) {
        let decode = &self.decode;
        let groups = firsts.iter().zip(items.chunks_exact(Step::entries(H, len)));
        for (number, (&first, items)) in groups.enumerate() {
            let (shared, inner) = items.split_at(H * len);
            let terms = |col: u32, items: &[S; H]| {
                // SAFETY: a column is a row of an earlier step of this task or of a task that it needs.
                let unknown = unsafe { y.read(place(col as usize)) };
                items.map(|item| decode(item) * unknown)
            };
            let (cols, last_col) = cols[number * len..][..len].as_chunks();
            let (items, last_items) = shared.as_chunks::<H>().0.as_chunks();
            let mut sums = [T::ZERO; H];
            for (cols @ &[i, j], items @ [a, b]) in cols.iter().zip(items) {
                stream(cols);
                stream(items);
                let (a, b) = (terms(i, a), terms(j, b));
                for row in 0..H {
                    sums[row] += a[row] + b[row];
                }
            }
            if let ([col], [items]) = (last_col, last_items) {
                sums.iter_mut().zip(terms(*col, items)).for_each(|(sum, term)| *sum += term);
            }

            let mut found = [T::ZERO; H];
            for before in 0..H {
                let row = Step::row(first as usize, before, self.schedule.forward);
                let inner = inner[Step::entries(before, 0)..][..before].iter().zip(found);
                let rest = inner.fold(known(row) - sums[before], |rest, (&item, found)| {
                    rest - decode(item) * found
                });
                found[before] = self.pivots.map_or(rest, |pivots| rest.over(pivots[row]));
                // SAFETY: the row belongs to this task, and its readers wait for it to finish.
                *unsafe { y.element(place(row)) } = found[before];
            }
        }
    }
}

/// Calls `step` with the number, the row and the `len` entries of each step of a run, and whether
/// their columns are scattered. If not, short rows get loops of their own, without an inner one.
#[inline(always)]
fn for_each_step<S>(
    (len, is_scattered): (usize, bool),
    (rows, cols, items): (&[u32], &[u32], &[S]),
    step: impl Fn(usize, usize, &[u32], &[S], bool),
) {
    macro_rules! each {
        ($len:expr, $is_scattered:literal) => {{
            let (mut cols, mut items) = (cols, items);
            for (at, &row) in rows.iter().enumerate() {
                let (these_cols, these_items);
                ((these_cols, cols), (these_items, items)) =
                    (cols.split_at($len), items.split_at($len));
                step(at, row as usize, these_cols, these_items, $is_scattered);
            }
        }};
    }
    match len {
        _ if is_scattered => each!(len, true),
        1 => each!(1, false),
        2 => each!(2, false),
        3 => each!(3, false),
        4 => each!(4, false),
        _ => each!(len, false),
    }
}
