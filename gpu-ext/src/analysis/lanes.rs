//! How many lanes of a warp share one row.

/// The logarithm of the fewest lanes, within one warp, that have one for each of `items`.
pub(crate) fn group_bits(items: usize, warp: usize) -> usize {
    items.min(warp).next_power_of_two().ilog2() as usize
}
