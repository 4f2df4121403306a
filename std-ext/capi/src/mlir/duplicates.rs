//! Sums the entries at one position. Given two, MLIR's generated code shifts every later value, and
//! its runtime drops one.

use sparsely_std::Value;

use super::{OrExit, collected, counted_from_one};

/// Adds each entry to the first at its position, and removes it. The others keep their order.
pub fn sum<T: Value>(rank: usize, coordinates: &mut Vec<u64>, values: &mut Vec<T>) -> OrExit<()> {
    let positions = coordinates.chunks_exact(rank);
    let by_columns = |a: &&[u64], b: &&[u64]| a.iter().rev().lt(b.iter().rev());
    if positions.clone().is_sorted_by(|a, b| a < b) || positions.is_sorted_by(by_columns) {
        return Ok(());
    }
    let position = |entry: usize| &coordinates[entry * rank..][..rank];
    let mut order = collected(values.len(), 0..values.len())?;
    order.sort_unstable_by_key(|&entry| (position(entry), entry));
    let mut is_kept = collected(values.len(), std::iter::repeat_n(true, values.len()))?;
    for same in order.chunk_by(|&a, &b| position(a) == position(b)) {
        let first = same[0];
        for &entry in &same[1..] {
            values[first] = values[first].checked_sum(values[entry]).ok_or_else(|| {
                format!(
                    "the sum of the entries at {:?} is too large",
                    counted_from_one(position(first))
                )
            })?;
            is_kept[entry] = false;
        }
    }
    let mut len = 0;
    for entry in (0..values.len()).filter(|&entry| is_kept[entry]) {
        coordinates.copy_within(entry * rank..(entry + 1) * rank, len * rank);
        values[len] = values[entry];
        len += 1;
    }
    coordinates.truncate(len * rank);
    values.truncate(len);
    Ok(())
}
