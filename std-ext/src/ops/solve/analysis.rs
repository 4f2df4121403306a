//! A triangle, laid out in the order in which it is solved.

use super::order::{Order, Step, Task};
use super::triangle::{Triangle, ValueMap};
use crate::analysis::{Walk, is_scattered};
use crate::runtime::allocator::Allocator;
use crate::runtime::pool::Pool;
use crate::runtime::tasks::take_front;
use crate::{Error, SolveOptions};

/// The pattern of a strict triangle, as [`Step`]s.
#[derive(Debug)]
pub(super) struct Schedule {
    pub(super) size: usize,
    pub(super) forward: bool,
    /// The first row of each step.
    pub(super) steps: Vec<u32>,
    /// The columns of each step in turn, with the most recently solved last.
    pub(super) cols: Vec<u32>,
    pub(super) tasks: Vec<(Task, Runs)>,
    pub(super) parallel: bool,
    /// Whether the unknowns that a row needs will seldom be in the cache.
    pub(super) scattered: bool,
}

/// Where the columns and the values of a task are, and its steps as runs.
#[derive(Debug)]
pub(super) struct Runs {
    pub(super) first_col: usize,
    pub(super) first_item: usize,
    items: usize,
    pub(super) runs: Vec<Run>,
}

/// `count` steps that each solve `height` rows from `len` columns.
///
/// A *mixed* run has height zero, and single rows of `len` columns in all. [`LAST`] ends each row.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub(super) count: u32,
    pub(super) height: u32,
    pub(super) len: u32,
}

/// Marks a column. No row has this bit.
pub(super) const LAST: u32 = 1 << 31;

impl Run {
    /// The number of its columns, and of its values.
    #[inline(always)]
    pub(super) fn sizes(self) -> (usize, usize) {
        let [count, height, len] =
            [self.count, self.height, self.len].map(|number| number as usize);
        if height == 0 { (len, len) } else { (count * len, count * Step::entries(height, len)) }
    }
}

/// A [`Schedule`] and where its values come from. With a transpose it serves either operation.
#[derive(Debug)]
pub(super) struct Analysis {
    /// The length of the values of `A`.
    pub(super) slots: usize,
    /// The entries of the strict triangle.
    pub(super) entries: usize,
    pub(super) schedule: Schedule,
    pub(super) values: ValueMap,
}

impl Analysis {
    /// Only `with_diagonal` does it serve a diagonal that is stored.
    pub(super) fn new(
        pattern: &dyn Walk,
        options: SolveOptions,
        with_diagonal: bool,
        allocator: &mut Allocator,
    ) -> Result<Self, Error> {
        let a = Triangle::new(pattern, options, with_diagonal, allocator)?;
        let Order { steps, tasks, parallel, tangled } = Order::new(&a, allocator)?;
        let pool = allocator.settings().pool.clone();
        let all_runs = pool.map(tasks.iter(), |task| runs_of(&steps[task.steps.clone()], tangled));
        let (mut shared, mut entries) = (0, 0);
        let tasks = tasks.into_iter().zip(all_runs).map(|(task, runs)| {
            let (first_col, first_item) = (shared, entries);
            for (cols, items) in runs.iter().map(|run| run.sizes()) {
                (shared, entries) = (shared + cols, entries + items);
            }
            (task, Runs { first_col, first_item, items: entries - first_item, runs })
        });
        let tasks: Vec<_> = tasks.collect();

        let mut cols = allocator.zeros(shared)?;
        let mut rest = &mut cols[..];
        let parts = tasks.iter().rev().map(|(task, runs)| {
            (&steps[task.steps.clone()], rest.split_off_mut(runs.first_col..).unwrap_or_default())
        });
        pool.for_each(parts, |(steps, mut cols)| {
            for step in steps {
                let from = a.cols_of(step.first as usize);
                let to = take_front(&mut cols, from.len());
                match a.forward {
                    true => to.iter_mut().zip(from).for_each(|(to, &col)| *to = col),
                    false => to.iter_mut().zip(from.iter().rev()).for_each(|(to, &col)| *to = col),
                }
                if tangled && let Some(last) = to.last_mut() {
                    *last |= LAST;
                }
            }
        });
        let (size, forward, scattered) = (a.size(), a.forward, !tangled && is_scattered(&cols, 3));
        let steps = allocator.collect(steps.len(), steps.iter().map(|step| step.first))?;
        let schedule = Schedule { size, forward, steps, cols, tasks, parallel, scattered };
        Ok(Self { slots: pattern.slots(), entries, schedule, values: a.values })
    }

    /// Fills `items` in the order of solving, where `item` gives that of an entry of the triangle.
    ///
    /// A step has an item of each of its rows for each shared column, and then the rest of each row.
    pub(super) fn arrange<S: Send>(
        &self,
        mut items: &mut [S],
        item: impl Fn(usize) -> S + Sync,
        pool: &Pool,
    ) {
        let Schedule { forward, ref steps, ref tasks, .. } = self.schedule;
        let parts =
            tasks.iter().map(|(task, runs)| (task, runs, take_front(&mut items, runs.items)));
        pool.for_each(parts, |(task, Runs { runs, .. }, mut items)| {
            let mut firsts = &steps[task.steps.clone()];
            for &Run { count, height, len } in runs {
                let (height, len) = (height as usize, len as usize);
                for &first in firsts.split_off(..count as usize).unwrap_or_default() {
                    let entry = |before: usize| {
                        let span = self.values.span(Step::row(first as usize, before, forward));
                        move |at: usize| if forward { span.start + at } else { span.end - 1 - at }
                    };
                    if height <= 1 {
                        let (entry, len) = (entry(0), self.values.span(first as usize).len());
                        let own = take_front(&mut items, len).iter_mut();
                        own.enumerate().for_each(|(at, to)| *to = item(entry(at)));
                        continue;
                    }
                    let shared = take_front(&mut items, height * len);
                    for before in 0..height {
                        let entry = entry(before);
                        (0..len).for_each(|at| shared[at * height + before] = item(entry(at)));
                        let inner = take_front(&mut items, before).iter_mut();
                        (len..).zip(inner).for_each(|(at, to)| *to = item(entry(at)));
                    }
                }
            }
        });
    }
}

fn runs_of(steps: &[Step], tangled: bool) -> Vec<Run> {
    if tangled {
        let empty = steps.partition_point(|step| step.len == 0) as u32;
        let (count, len) = (steps.len() as u32 - empty, steps.iter().map(|step| step.len).sum());
        return vec![Run { count: empty, height: 1, len: 0 }, Run { count, height: 0, len }];
    }
    let alike = steps.chunk_by(|a, b| (a.height, a.len) == (b.height, b.len));
    alike
        .map(|run| Run { count: run.len() as u32, height: run[0].height, len: run[0].len })
        .collect()
}
