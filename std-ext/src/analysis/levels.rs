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
        let latest = needed.map(|col| levels[col.to_usize()]).max().unwrap_or_default();
        let level = N::truncate(latest.to_usize() + 1);
        group.iter().for_each(|row| levels[row.to_usize()] = level);
    }
}
