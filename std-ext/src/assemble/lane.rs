//! Sorting one lane, and summing its duplicates.

use crate::memory::reserve;
use crate::{Index, OutOfMemory, Value};

/// A stable sort by index, and its scratch.
#[derive(Default)]
pub(super) struct LaneSorter<I> {
    order: Vec<(I, usize)>,
}

impl<I: Index> LaneSorter<I> {
    /// Copies a lane in sorted order.
    pub(super) fn sort<T: Value>(
        &mut self,
        indices: &[I],
        values: &[T],
        to_indices: &mut [I],
        to_values: &mut [T],
    ) -> Result<(), OutOfMemory> {
        let mut place = |from: usize, to: usize| {
            (to_indices[to], to_values[to]) = (indices[from], values[from]);
        };
        if by_rank::<16, I>(indices, &mut place) || by_rank::<32, I>(indices, &mut place) {
            return Ok(());
        }
        self.order.clear();
        reserve(&mut self.order, indices.len())?;
        self.order.extend(indices.iter().copied().zip(0..));
        self.order.sort_unstable();
        self.order.iter().enumerate().for_each(|(to, &(_, from))| place(from, to));
        Ok(())
    }
}

/// Sorts up to `N` small indices by counting, for each, those that come before it.
///
/// All `N` counts advance at once in vector registers, where comparing would mispredict.
#[inline]
fn by_rank<const N: usize, I: Index>(indices: &[I], place: &mut impl FnMut(usize, usize)) -> bool {
    if indices.len() > N {
        return false;
    }
    let (mut keys, mut all_bits) = ([0; N], 0);
    for (at, index) in indices.iter().enumerate() {
        all_bits |= index.to_usize();
        keys[at] = index.to_usize().wrapping_mul(N).wrapping_add(at) as i32;
    }
    if all_bits > i32::MAX as usize / N {
        return false;
    }
    let mut ranks = [0; N];
    for &key in &keys[..indices.len()] {
        for (rank, &other) in ranks.iter_mut().zip(&keys) {
            *rank += u32::from(key < other);
        }
    }
    ranks[..indices.len()].iter().enumerate().for_each(|(from, &to)| place(from, to as usize));
    true
}

/// Sums equal neighbours in each lane, closes the gaps, and says how many entries are left.
pub(super) fn merge_duplicates<O: Index, I: Index, T: Value>(
    ends: &mut [O],
    indices: &mut [I],
    values: &mut [T],
) -> Option<usize> {
    let (mut start, mut written) = (0, 0);
    for end in ends {
        for read in start..end.to_usize() {
            if read > start && indices[read] == indices[written - 1] {
                values[written - 1] = values[written - 1].checked_sum(values[read])?;
            } else {
                (indices[written], values[written]) = (indices[read], values[read]);
                written += 1;
            }
        }
        start = std::mem::replace(end, O::truncate(written)).to_usize();
    }
    Some(written)
}
