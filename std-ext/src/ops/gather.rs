//! Putting the values of `A` into the order of a plan.

use crate::Scalar;
use crate::analysis::Source;
use crate::runtime::pool::Pool;
use crate::runtime::tasks::TASK_SIZE;

/// Fills `ordered` from its `sources` and gives it, or gives `values` if there are no sources.
pub(super) fn gather<'a, T: Scalar, N: Source>(
    values: &'a [T],
    sources: &[N],
    ordered: &'a mut [T],
    pool: &Pool,
) -> &'a [T] {
    if sources.is_empty() {
        return values;
    }
    pool.for_each(ordered.chunks_mut(TASK_SIZE).zip(sources.chunks(TASK_SIZE)), |(to, sources)| {
        to.iter_mut().zip(sources).for_each(|(to, source)| *to = source.value(values));
    });
    ordered
}
