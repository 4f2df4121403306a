//! The levels of a triangular solve: rows of one level do not need each other.

use super::RowList;
use crate::Index;

/// Gives each group of rows of a strict triangle the level after all those that it needs.
///
/// `groups` come in an order in which they can be solved. Levels count from one, and must be zero
/// beforehand for the rows of the groups. A row that stays at zero counts as solved already.
pub fn assign_levels<'g, N: Index>(
    strict: &RowList<N>,
    groups: impl Iterator<Item = &'g [N]>,
    levels: &mut [N],
) {
    for group in groups {
        let needed = group.iter().flat_map(|row| strict.cols_of(row.to_usize()));
        let level = next_level(needed.copied(), levels);
        group.iter().for_each(|row| levels[row.to_usize()] = level);
    }
}

/// The level after those of all the `needed` rows.
#[inline(always)]
pub(crate) fn next_level<N: Index>(needed: impl Iterator<Item = N>, levels: &[N]) -> N {
    let latest = needed.fold(N::default(), |latest, row| latest.max(levels[row.to_usize()]));
    N::truncate(latest.to_usize() + 1)
}
