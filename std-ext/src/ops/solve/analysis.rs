//! The order in which a triangular solve finds its unknowns.
//!
//! Each row is summed in the same way wherever it stands, so the order shows in no result.

use std::ops::Range;

use crate::descriptor::{DiagType, Operation};
use crate::internal::Term;
use crate::ops::allot::Allot;
use crate::ops::listing::{Listing, Slot};
use crate::ops::tasks::{SHARE, cut};
use crate::{Error, Pattern, SolveOptions};

/// The rows of a strict triangle, each after those whose unknowns it needs. A *step* is a place
/// in that order.
#[derive(Debug)]
pub(super) struct Schedule {
    /// The row of each step.
    pub(super) steps: Vec<u32>,
    /// For each task, its steps as runs of equal length: that length, and the number of steps.
    pub(super) runs: Vec<Vec<[u32; 2]>>,
    /// The columns of each step in turn, the most recently solved last.
    pub(super) cols: Vec<u32>,
    pub(super) tasks: Vec<Task>,
    /// Whether the tasks leave each other enough room for several threads.
    pub(super) parallel: bool,
}

/// Consecutive steps, for one thread.
#[derive(Debug)]
pub(super) struct Task {
    pub(super) steps: Range<usize>,
    pub(super) first_entry: usize,
    /// It needs nothing of any task but the first `needs`.
    pub(super) needs: usize,
}

/// A [`Schedule`] and where its values come from. It serves either diagonal type, and with a
/// transpose either operation.
#[derive(Debug)]
pub(super) struct Analysis {
    pub(super) schedule: Schedule,
    pub(super) slots: Vec<Slot>,
    /// The row and the slot of each entry on the diagonal.
    pub(super) diagonal: Vec<(u32, Slot)>,
}

impl Analysis {
    pub(super) fn new(
        pattern: &impl Pattern,
        options: SolveOptions,
        allot: &mut Allot<'_>,
    ) -> Result<Self, Error> {
        let operator = options.diag_type(DiagType::NonUnit).operator();
        operator.check(pattern.shape())?;
        if !Slot::covers(pattern) {
            return Err(Error::IndexOverflow);
        }
        let strict = |term: Term| (term.row != term.col).then(|| Slot::new(term.slot, false));
        let strict = Listing::new(operator, pattern, Slot::ONE, strict, allot)?;
        let mut diagonal = allot.room(strict.shape.0)?;
        pattern.positions().filter(|at| at.row == at.col).for_each(|at| {
            diagonal.push((at.row as u32, Slot::new(at.value, false)));
        });
        let (schedule, slots) = arrange(strict, options.is_forward(), allot)?;
        Ok(Self { schedule, slots, diagonal })
    }

    /// Whether the analysis for `old` is also the one for `new`.
    pub(super) fn carries_over(old: SolveOptions, new: SolveOptions) -> bool {
        let key = |of: SolveOptions| (of.get_fill_mode(), of.get_operation() == Operation::None);
        key(old) == key(new)
    }
}

fn arrange(
    mut a: Listing<Slot>,
    forward: bool,
    allot: &mut Allot<'_>,
) -> Result<(Schedule, Vec<Slot>), Error> {
    a.sort_rows();
    let size = a.shape.0 as u32;
    let natural = || (0..size).map(|step| if forward { step } else { size - 1 - step });
    let mut order = allot.collect(size as usize, natural())?;
    let mut marks = allot.zeros::<u32>(size as usize)?;

    let mut parallel = None;
    if a.cols.len() > 4 * SHARE && allot.settings.get_threads() > 1 {
        let waves = sort_into_waves(&a, &mut order, &mut marks);
        let tasks = cut_into_tasks(&a, &order, &waves, SHARE / 8, &mut marks);
        parallel = leaves_room(&tasks, a.cols.len()).then_some(tasks);
    }
    let is_parallel = parallel.is_some();
    let tasks = parallel.unwrap_or_else(|| {
        order.iter_mut().zip(natural()).for_each(|(to, row)| *to = row);
        cut_into_tasks(&a, &order, &[order.len()], SHARE / 4, &mut marks)
    });
    marks.fill(0);
    tasks.iter().for_each(|task| interleave(&a, &mut order[task.steps.clone()], &mut marks));

    let (mut cols, mut slots) = (allot.room(a.cols.len())?, allot.room(a.cols.len())?);
    for &row in &order {
        let (span, start) = (a.span(row as usize..row as usize + 1), cols.len());
        cols.extend_from_slice(&a.cols[span.clone()]);
        slots.extend_from_slice(&a.items[span]);
        if !forward {
            cols[start..].reverse();
            slots[start..].reverse();
        }
    }
    let len = |row: &u32| a.cols_of(*row as usize).len() as u32;
    let runs = tasks.iter().map(|task| {
        let runs = order[task.steps.clone()].chunk_by(|a, b| len(a) == len(b));
        runs.map(|rows| [len(&rows[0]), rows.len() as u32]).collect()
    });
    let runs = runs.collect();
    Ok((Schedule { steps: order, runs, cols, tasks, parallel: is_parallel }, slots))
}

/// Sorts `order` into waves whose *chains* do not need each other, and returns where each wave
/// ends. A chain is a run of rows that each need the one before, such as a line of a grid; keeping
/// it whole keeps its unknowns in the same cache lines.
fn sort_into_waves(a: &Listing<Slot>, order: &mut [u32], waves: &mut [u32]) -> Vec<usize> {
    let chained = |&before: &u32, &row: &u32| {
        let cols = a.cols_of(row as usize);
        cols.first() == Some(&before) || cols.last() == Some(&before)
    };
    for chain in order.chunk_by(chained) {
        // The chain's own rows still have wave zero, and so do not count.
        let needed = chain.iter().flat_map(|&row| a.cols_of(row as usize));
        let wave = 1 + needed.map(|&col| waves[col as usize]).max().unwrap_or(0);
        chain.iter().for_each(|&row| waves[row as usize] = wave);
    }
    order.sort_by_key(|&row| waves[row as usize]);
    let lengths = order.chunk_by(|&a, &b| waves[a as usize] == waves[b as usize]).map(<[u32]>::len);
    lengths.scan(0, |end, len| Some(*end + len).inspect(|&next| *end = next)).collect()
}

/// Cuts each wave into tasks of about `share` work. Waves with far less are joined.
fn cut_into_tasks(
    a: &Listing<Slot>,
    order: &[u32],
    wave_ends: &[usize],
    share: usize,
    task_of: &mut [u32],
) -> Vec<Task> {
    let mut before = vec![0];
    before.extend(order.iter().scan(0, |sum, &row| {
        *sum += a.cols_of(row as usize).len();
        Some(*sum)
    }));
    let work = |step: usize| before[step] + step;
    // A cut inside a chain would make one task wait for its neighbour.
    let is_chained = |step: usize| {
        wave_ends.len() > 1
            && a.cols_of(order[step] as usize).binary_search(&order[step - 1]).is_ok()
    };
    let (mut tasks, mut start) = (Vec::new(), 0);
    for &end in wave_ends {
        if end < order.len() && work(end) - work(start) < share / 8 {
            continue;
        }
        let first = start;
        for part in cut(end - first, share, |step| work(first + step)) {
            let stop =
                (start.max(first + part.end)..end).find(|&step| !is_chained(step)).unwrap_or(end);
            if stop > start {
                let (rows, number) = (&order[start..stop], tasks.len() as u32);
                rows.iter().for_each(|&row| task_of[row as usize] = number);
                let needed = rows.iter().flat_map(|&row| a.cols_of(row as usize));
                let others =
                    needed.map(|&col| task_of[col as usize]).filter(|&task| task != number);
                let needs = others.max().map_or(0, |task| task as usize + 1);
                tasks.push(Task { steps: start..stop, first_entry: before[start], needs });
                start = stop;
            }
        }
    }
    tasks
}

/// Whether unlimited threads would take under 60% of the time of one.
fn leaves_room(tasks: &[Task], entries: usize) -> bool {
    // When the first so many tasks are all done, counted in entries and steps.
    let mut done_at = vec![0];
    let ends = tasks.iter().skip(1).map(|next| next.first_entry).chain([entries]);
    let (mut latest, mut total) = (0, 0);
    for (task, end) in tasks.iter().zip(ends) {
        let work = end - task.first_entry + task.steps.len();
        (latest, total) = (latest.max(done_at[task.needs] + work), total + work);
        done_at.push(latest);
    }
    latest < total / 5 * 3
}

/// Sorts a task's rows by how deeply they depend on each other, and then by length: neighbours
/// then overlap in the processor, and their loops are predictable. `depths` is all zero.
fn interleave(a: &Listing<Slot>, rows: &mut [u32], depths: &mut [u32]) {
    for &row in &*rows {
        let needed = a.cols_of(row as usize).iter().map(|&col| depths[col as usize]);
        depths[row as usize] = 1 + needed.max().unwrap_or(0);
    }
    rows.sort_by_cached_key(|&row| (depths[row as usize], a.cols_of(row as usize).len() as u32));
    rows.iter().for_each(|&row| depths[row as usize] = 0);
}
