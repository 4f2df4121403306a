//! Sorting one lane.

use crate::memory::reserve;
use crate::{Index, OutOfMemory, Value};

/// A stable sort by index, and its scratch.
#[derive(Default)]
pub(super) struct LaneSorter<I, T> {
    order: Vec<(I, usize)>,
    values: Vec<T>,
}

impl<I: Index, T: Value> LaneSorter<I, T> {
    pub(super) fn sort(&mut self, indices: &mut [I], values: &mut [T]) -> Result<(), OutOfMemory> {
        if by_rank::<16, I, T>(indices, values)
            || by_rank::<32, I, T>(indices, values)
            || indices.is_sorted()
        {
            return Ok(());
        }
        self.order.clear();
        self.values.clear();
        reserve(&mut self.order, indices.len())?;
        reserve(&mut self.values, indices.len())?;
        self.order.extend(indices.iter().copied().zip(0..));
        self.values.extend_from_slice(values);
        self.order.sort_unstable();
        for ((index, value), &(sorted, from)) in indices.iter_mut().zip(values).zip(&self.order) {
            (*index, *value) = (sorted, self.values[from]);
        }
        Ok(())
    }
}

/// Sorts up to `N` small indices by counting, for each, those that come before it.
///
/// All `N` counts advance at once in vector registers, where comparing would mispredict.
#[inline]
fn by_rank<const N: usize, I: Index, T: Value>(indices: &mut [I], values: &mut [T]) -> bool {
    if indices.len() > N {
        return false;
    }
    let (mut keys, mut unsorted, mut all_bits) = ([0; N], [T::ZERO; N], 0);
    for (at, (index, &value)) in indices.iter().zip(&*values).enumerate() {
        all_bits |= index.to_usize();
        (keys[at], unsorted[at]) =
            (index.to_usize().wrapping_mul(N).wrapping_add(at) as i32, value);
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
    for at in 0..indices.len() {
        let rank = ranks[at] as usize;
        (indices[rank], values[rank]) = (I::truncate(keys[at] as usize / N), unsorted[at]);
    }
    true
}
