//! The order in which a triangular solve finds its unknowns, and how threads share it.
//!
//! Each row is summed in the same way wherever it stands, so the order shows in no result.

use std::ops::Range;

use crate::Error;
use crate::analysis::{RowList, assign_levels};
use crate::runtime::allocator::Allocator;
use crate::runtime::tasks::{TASK_SIZE, cut};

/// The rows of a strict triangle, each after those that it needs. A *step* is a place among them.
pub(super) struct Order {
    pub(super) rows: Vec<u32>,
    pub(super) tasks: Vec<Task>,
    /// Whether the tasks leave each other enough room for several threads.
    pub(super) parallel: bool,
}

/// Consecutive steps, for one thread.
#[derive(Debug)]
pub(super) struct Task {
    pub(super) steps: Range<usize>,
    /// It needs nothing of any task but the first `needs`.
    pub(super) needs: usize,
    /// The number of its entries and steps.
    work: usize,
}

impl Order {
    /// Orders the sorted rows of `a`, which can be solved from the top if `forward`.
    pub(super) fn new(
        a: &RowList,
        forward: bool,
        allocator: &mut Allocator,
    ) -> Result<Self, Error> {
        let size = a.shape.0 as u32;
        let natural = || (0..size).map(|step| if forward { step } else { size - 1 - step });
        let mut rows = allocator.collect(size as usize, natural())?;
        let mut marks = allocator.zeros::<u32>(size as usize)?;

        // Sorting and cutting take this much for a moment, with any number of threads.
        allocator.check(16 * u64::from(size))?;

        let mut shared = None;
        if a.cols.len() > 4 * TASK_SIZE && allocator.settings().get_threads() > 1 {
            let waves = sort_into_waves(a, &mut rows, &mut marks);
            let tasks = cut_into_tasks(a, &rows, &waves, TASK_SIZE / 8, &mut marks);
            shared = leaves_room(&tasks).then_some(tasks);
        }
        let parallel = shared.is_some();
        let tasks = shared.unwrap_or_else(|| {
            rows.iter_mut().zip(natural()).for_each(|(to, row)| *to = row);
            cut_into_tasks(a, &rows, &[rows.len()], TASK_SIZE / 4, &mut marks)
        });
        marks.fill(0);
        tasks.iter().for_each(|task| interleave(a, &mut rows[task.steps.clone()], &mut marks));
        Ok(Self { rows, tasks, parallel })
    }
}

/// Sorts `order` into waves whose *chains* do not need each other, and returns where each wave
/// ends. A chain is a run of rows that each need the one before, such as a line of a grid; keeping
/// it whole keeps its unknowns in the same cache lines.
fn sort_into_waves(a: &RowList, order: &mut [u32], waves: &mut [u32]) -> Vec<usize> {
    let chained = |&before: &u32, &row: &u32| {
        let cols = a.cols_of(row as usize);
        cols.first() == Some(&before) || cols.last() == Some(&before)
    };
    assign_levels(a, order.chunk_by(chained), waves);
    order.sort_by_key(|&row| waves[row as usize]);
    let lengths = order.chunk_by(|&a, &b| waves[a as usize] == waves[b as usize]).map(<[u32]>::len);
    lengths.scan(0, |end, len| Some(*end + len).inspect(|&next| *end = next)).collect()
}

/// Cuts each wave into tasks of about `share` work. Waves with far less are joined.
fn cut_into_tasks(
    a: &RowList,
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
                tasks.push(Task { steps: start..stop, work: work(stop) - work(start), needs });
                start = stop;
            }
        }
    }
    tasks
}

/// Whether unlimited threads would take under 60% of the time of one.
fn leaves_room(tasks: &[Task]) -> bool {
    // When the first so many tasks are all done.
    let mut done_at = vec![0];
    let (mut latest, mut total) = (0, 0);
    for task in tasks {
        (latest, total) = (latest.max(done_at[task.needs] + task.work), total + task.work);
        done_at.push(latest);
    }
    latest < total / 5 * 3
}

/// Sorts a task's rows by how deeply they depend on each other, and then by length: neighbours
/// then overlap in the processor, and their loops are predictable. `depths` is all zero.
fn interleave(a: &RowList, rows: &mut [u32], depths: &mut [u32]) {
    assign_levels(a, rows.chunks(1), depths);
    rows.sort_by_cached_key(|&row| (depths[row as usize], a.cols_of(row as usize).len() as u32));
    rows.iter().for_each(|&row| depths[row as usize] = 0);
}
