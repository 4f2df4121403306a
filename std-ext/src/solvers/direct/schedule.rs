//! The order in which threads take the fronts of a factorisation, and the memory that it needs.

use crate::Error;
use crate::analysis::fronts::{Front, Fronts};
use crate::runtime::pool::Pool;

/// Calls `eliminate` for every front, after its children, with the threads that it may use.
///
/// Small subtrees run side by side, and the fronts above them one at a time on all threads. The
/// error is that of the first front that fails, whatever the number of threads.
pub(super) fn for_each_front(
    fronts: &Fronts,
    pool: &Pool,
    eliminate: &(dyn Fn(usize, &Pool) -> Result<(), Error> + Sync),
) -> Result<(), Error> {
    const LEAST_SHARE: f64 = 4e6;

    let (list, mut before) = (&fronts.list, vec![0.0]);
    for (number, front) in list.iter().enumerate() {
        let [width, height] = [front.pivots.len(), front.height()].map(|len| len as f64);
        before.push(before[number] + (30.0 + width) * height * height + 6000.0);
    }
    let total = before[list.len()];
    if total < 2.0 * LEAST_SHARE || pool.threads() == 1 {
        return (0..list.len()).try_for_each(|front| eliminate(front, &pool.at_most(1)));
    }

    // From the end, each range is as many whole subtrees as fit a share, or a single front.
    let share = (total / (8 * pool.threads()) as f64).max(LEAST_SHARE);
    let (mut forests, mut end) = (Vec::new(), list.len());
    while end > 0 {
        let mut start = end;
        while start > 0 && before[end] - before[list[start - 1].first] <= share {
            start = list[start - 1].first;
        }
        forests.extend((start < end).then_some(start..end));
        end = start.min(end - 1);
    }
    let alone = pool.at_most(1);
    let results = pool.map(forests.iter().rev().cloned(), |forest| {
        forest.into_iter().try_for_each(|front| eliminate(front, &alone))
    });
    let mut next = 0;
    for (forest, result) in forests.iter().rev().zip(results) {
        (next..forest.start).try_for_each(|front| eliminate(front, pool))?;
        next = result.map(|()| forest.end)?;
    }
    (next..list.len()).try_for_each(|front| eliminate(front, pool))
}

/// The most values that one thread holds beside the factor: the updates that wait for their
/// parents, and the `scratch` of the front at hand.
pub(super) fn peak(fronts: &Fronts, scratch: fn(&Front) -> usize) -> u64 {
    let update = |front: &Front| (front.rest() as u64).pow(2);
    let (mut held, mut peak) = (0, 0);
    for (number, front) in fronts.list.iter().enumerate() {
        held += update(front);
        peak = peak.max(held + scratch(front) as u64);
        held -= fronts.children(number).map(|child| update(&fronts.list[child])).sum::<u64>();
    }
    peak
}
