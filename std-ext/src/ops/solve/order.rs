//! The order in which a triangular solve finds its unknowns, and how threads share it.
//!
//! Each row is summed in the same way wherever it stands, so the order shows in no result.

use std::ops::Range;

use super::triangle::Triangle;
use crate::Error;
use crate::analysis::next_level;
use crate::runtime::allocator::Allocator;
use crate::runtime::tasks::{TASK_SIZE, take_front};

/// The most rows in a step.
const TALLEST: usize = 4;

/// Neighbouring rows, each of which needs what the first needs and all the rows before it, as those
/// of one node of a mesh do.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Step {
    /// The row that is solved first.
    pub(super) first: u32,
    pub(super) height: u32,
    /// The number of columns that the rows share.
    pub(super) len: u32,
}

impl Step {
    /// The row that is solved after `before` others of the step.
    #[inline(always)]
    pub(super) fn row(first: usize, before: usize, forward: bool) -> usize {
        if forward { first + before } else { first - before }
    }

    /// The entries of `height` rows with `len` shared columns.
    #[inline(always)]
    pub(super) fn entries(height: usize, len: usize) -> usize {
        height * len + height * height.saturating_sub(1) / 2
    }

    fn work(self) -> usize {
        self.height as usize * (self.len as usize + 1)
    }
}

/// The steps of a strict triangle, each after those that it needs.
pub(super) struct Order {
    pub(super) steps: Vec<Step>,
    pub(super) tasks: Vec<Task>,
    /// Whether the tasks leave each other enough room for several threads.
    pub(super) parallel: bool,
    /// Whether no order would give runs of like steps. Each task then has its empty rows first, and
    /// the others as they come.
    pub(super) tangled: bool,
}

/// Consecutive steps, for one thread.
#[derive(Debug)]
pub(super) struct Task {
    pub(super) steps: Range<usize>,
    /// It needs nothing of any task but the first `needs`.
    pub(super) needs: usize,
    work: usize,
}

impl Order {
    pub(super) fn new(a: &Triangle<'_>, allocator: &mut Allocator) -> Result<Self, Error> {
        let (steps, work) = find_steps(a, allocator)?;
        // The same check with any number of threads: a second order, the places, and the waves.
        allocator.check(20 * a.size() as u64)?;
        let (mut places, tangled) = (allocator.zeros(a.size())?, is_tangled(a, &steps, work));
        if work > 4 * TASK_SIZE
            && allocator.settings().get_threads() > 1
            && let Some(mut order) = in_waves(a, &steps, work, &mut places)
        {
            order.tangled = tangled;
            order.interleave(a, &mut places, allocator);
            if leaves_room(&order.tasks) {
                return Ok(order);
            }
        }
        let tasks = cut_into_tasks(&steps, &[steps.len()], TASK_SIZE / 4, |_| false);
        let mut order = Self { steps, tasks, parallel: false, tangled };
        if tangled {
            let mut rest = &mut order.steps[..];
            order
                .tasks
                .iter()
                .for_each(|task| empty_first(take_front(&mut rest, task.steps.len())));
        } else {
            order.interleave(a, &mut places, allocator);
        }
        Ok(order)
    }

    /// Finds what each task needs, and sorts its steps by how deeply they depend on each other and
    /// then by length: neighbours then overlap in the processor, and their loops are predictable.
    fn interleave(&mut self, a: &Triangle<'_>, places: &mut [u32], allocator: &Allocator) {
        for (place, step) in (0..).zip(&self.steps) {
            let rows = (0..step.height as usize)
                .map(|before| Step::row(step.first as usize, before, a.forward));
            rows.for_each(|row| places[row] = place);
        }
        let (ends, places) =
            (Vec::from_iter(self.tasks.iter().map(|task| task.steps.end)), &*places);
        let (mut rest, tangled) = (&mut self.steps[..], self.tangled);
        let tasks =
            self.tasks.iter_mut().map(|task| (take_front(&mut rest, task.steps.len()), task));
        allocator.settings().pool.for_each(tasks, |(steps, task)| {
            // Depth zero stands for all steps of earlier tasks.
            let (start, mut depths) = (task.steps.start as u32, vec![0; steps.len() + 1]);
            let mut earlier = 0;
            for (number, step) in steps.iter().enumerate() {
                let needed =
                    a.cols_of(step.first as usize).iter().map(|&col| places[col as usize] + 1);
                let needed = needed
                    .inspect(|&after| earlier = earlier.max(after * u32::from(after <= start)));
                depths[number + 1] =
                    next_level(needed.map(|after| after.saturating_sub(start)), &depths);
            }
            task.needs =
                ends.partition_point(|&end| end < earlier as usize) + usize::from(earlier > 0);
            if tangled {
                return empty_first(steps);
            }
            let shape =
                |step: &Step| (step.len.min(63) as usize) * TALLEST + step.height as usize - 1;
            let keyed = Vec::from_iter(steps.iter().copied().zip(depths[1..].iter().copied()));
            let (by_shape, _) = sorted_by(&keyed, 64 * TALLEST, |(step, _)| shape(step));
            let deepest = depths.iter().max().map_or(0, |&depth| depth as usize);
            let (sorted, _) = sorted_by(&by_shape, deepest + 1, |&(_, depth)| depth as usize);
            steps.iter_mut().zip(sorted).for_each(|(to, (step, _))| *to = step);
        });
    }
}

/// Whether the rows are short, and by a sample so dependent and uneven that few of one length can be
/// solved together. It looks at the pattern alone, since the answer decides the order of each sum.
fn is_tangled(a: &Triangle<'_>, steps: &[Step], work: usize) -> bool {
    const SAMPLES: usize = 4;
    const SAMPLED_ROWS: usize = 1024;

    if steps.len() < a.size().max(SAMPLED_ROWS) || work > 5 * steps.len() {
        return false;
    }
    let (mut rows, mut runs) = (0, 0);
    for part in steps.chunks(steps.len().div_ceil(SAMPLES)) {
        let sample = &part[..part.len().min(SAMPLED_ROWS)];
        let mut shapes = vec![(0, 0); sample.len()];
        for (number, step) in sample.iter().enumerate() {
            let distances =
                a.cols_of(step.first as usize).iter().map(|col| col.abs_diff(step.first) as usize);
            let needed = distances.filter_map(|distance| number.checked_sub(distance));
            shapes[number] =
                (1 + needed.map(|number| shapes[number].0).max().unwrap_or(0), step.len);
        }
        shapes.sort_unstable();
        shapes.dedup();
        (rows, runs) = (rows + sample.len(), runs + shapes.len());
    }
    rows < 4 * runs
}

fn empty_first(steps: &mut [Step]) {
    let (sorted, _) = sorted_by(steps, 2, |step| usize::from(step.len > 0));
    steps.copy_from_slice(&sorted);
}

/// The steps in their natural order, and their work. Rows stay alone unless sharing would spare a
/// quarter of the column indices, since steps of mixed heights are mispredicted.
fn find_steps(a: &Triangle<'_>, allocator: &mut Allocator) -> Result<(Vec<Step>, usize), Error> {
    const SAMPLES: usize = 16;
    const SAMPLED_ROWS: usize = 48;

    let step_at = |before: usize, tallest: usize| {
        let (first, limit) = (a.row(before), tallest.min(a.size() - before));
        let joins = |height: usize| {
            let [above, row] = [height - 1, height].map(|more| a.row(before + more));
            a.after_neighbour(row) == Some(a.cols_of(above))
        };
        let height = (1..limit).find(|&height| !joins(height)).unwrap_or(limit);
        Step { first: first as u32, height: height as u32, len: a.cols_of(first).len() as u32 }
    };
    let scan = |mut rows: Range<usize>, tallest| {
        std::iter::from_fn(move || {
            let step = step_at(rows.clone().next()?, tallest);
            rows.start += step.height as usize;
            Some(step)
        })
    };
    let starts = (0..a.size()).step_by(SAMPLED_ROWS.max(a.size() / SAMPLES));
    let sample = starts.flat_map(|start| scan(start..a.size().min(start + SAMPLED_ROWS), TALLEST));
    let (shared, all) = sample.fold((0, 0), |(shared, all), Step { height, len, .. }| {
        (shared + len as usize, all + Step::entries(height as usize, len as usize))
    });
    let steps = allocator
        .collect(a.size(), scan(0..a.size(), if shared < all / 4 * 3 { TALLEST } else { 1 }))?;
    let work = steps.iter().map(|step| step.work()).sum();
    Ok((steps, work))
}

/// The steps in waves whose *chains* do not need each other, unless the waves are too small for two
/// tasks. A chain is a run of steps that each need the one before, such as a line of a grid; keeping
/// it whole keeps its unknowns in the same cache lines. `waves` is all zero.
fn in_waves(a: &Triangle<'_>, steps: &[Step], work: usize, waves: &mut [u32]) -> Option<Order> {
    const SIZE: usize = TASK_SIZE / 8;

    let is_chained = |step: &Step| a.after_neighbour(step.first as usize).is_some();
    let mut works = vec![0];
    for chain in steps.chunk_by(|_, next| is_chained(next)) {
        // The chain's own rows still have wave zero, and so do not count.
        let needed = chain.iter().flat_map(|step| a.cols_of(step.first as usize));
        let wave = next_level(needed.copied(), waves);
        works.resize(works.len().max(wave as usize + 1), 0);
        for step in chain {
            works[wave as usize] += step.work();
            (0..step.height as usize)
                .for_each(|at| waves[Step::row(step.first as usize, at, a.forward)] = wave);
        }
    }
    if works.iter().map(|&work| work.min(SIZE)).sum::<usize>() >= work / 5 * 3 {
        return None;
    }
    let (steps, ends) = sorted_by(steps, works.len(), |step| waves[step.first as usize] as usize);
    let tasks = cut_into_tasks(&steps, &ends, SIZE, is_chained);
    Some(Order { steps, tasks, parallel: true, tangled: false })
}

/// Cuts each wave into tasks of about `size` work. Waves with far less are joined. A cut inside a
/// chain would make one task wait for its neighbour.
fn cut_into_tasks(
    steps: &[Step],
    wave_ends: &[usize],
    size: usize,
    is_chained: impl Fn(&Step) -> bool,
) -> Vec<Task> {
    let (mut tasks, mut start, mut work, mut next) = (Vec::new(), 0, 0, 0);
    for &wave_end in wave_ends {
        while next < wave_end {
            (work, next) = (work + steps[next].work(), next + 1);
            let is_done = match steps[..wave_end].get(next) {
                Some(step) => work >= size && !is_chained(step),
                None => work >= size / 8 || next == steps.len(),
            };
            if is_done {
                tasks.push(Task { steps: start..next, needs: 0, work });
                (start, work) = (next, 0);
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

/// A stable counting sort by a key below `keys`, and where the items of each key end.
fn sorted_by<S: Copy + Default>(
    items: &[S],
    keys: usize,
    key: impl Fn(&S) -> usize,
) -> (Vec<S>, Vec<usize>) {
    let (mut places, mut sorted, mut next) = (vec![0; keys], vec![S::default(); items.len()], 0);
    items.iter().for_each(|item| places[key(item)] += 1);
    places.iter_mut().for_each(|place| next += std::mem::replace(place, next));
    for item in items {
        let place = &mut places[key(item)];
        (sorted[*place], *place) = (*item, *place + 1);
    }
    (sorted, places)
}
