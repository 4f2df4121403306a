//! Sorting one lane.

use crate::runtime::memory::reserve;
use crate::runtime::vector::Vectors;
use crate::{Index, OutOfMemory, Value};

/// A stable sort by index, and its scratch.
pub(super) struct LaneSorter<I, T> {
    vectors: Vectors,
    order: Vec<(I, usize)>,
    values: Vec<T>,
}

impl<I: Index, T: Value> LaneSorter<I, T> {
    pub(super) fn new(vectors: Vectors) -> Self {
        Self { vectors, order: Vec::new(), values: Vec::new() }
    }

    /// Sorts the first `len` entries, and leaves the others as they are.
    pub(super) fn sort(
        &mut self,
        len: usize,
        indices: &mut [I],
        values: &mut [T],
    ) -> Result<(), OutOfMemory> {
        let is_sorted = match len {
            0..=1 => true,
            2..=16 => self.by_rank::<16>(len, indices, values).is_some(),
            17..=32 => self.by_rank::<32>(len, indices, values).is_some(),
            _ => false,
        };
        let (indices, values) = (&mut indices[..len], &mut values[..len]);
        if is_sorted || indices.is_sorted() {
            return Ok(());
        }
        self.order.clear();
        self.values.clear();
        reserve(&mut self.order, len)?;
        reserve(&mut self.values, len)?;
        self.order.extend(indices.iter().copied().zip(0..));
        self.values.extend_from_slice(values);
        self.order.sort_unstable();
        for ((index, value), &(sorted, from)) in indices.iter_mut().zip(values).zip(&self.order) {
            (*index, *value) = (sorted, self.values[from]);
        }
        Ok(())
    }

    /// Sorts small indices without a branch on them or on `len`: it moves `N` entries, and those
    /// past the lane rank last, in their own order.
    #[inline]
    fn by_rank<const N: usize>(
        &self,
        len: usize,
        indices: &mut [I],
        values: &mut [T],
    ) -> Option<()> {
        let (indices, values) = (indices.first_chunk_mut::<N>()?, values.first_chunk_mut::<N>()?);
        let (old_indices, old_values) = (*indices, *values);
        let all_bits = old_indices.iter().fold(0, |all, index| all | index.to_usize());
        (all_bits <= i32::MAX as usize / N).then_some(())?;
        let ranks = ranks(&old_indices.map(|index| index.to_usize() as i32), len, self.vectors);
        for (at, rank) in ranks.into_iter().enumerate() {
            (indices[rank as usize % N], values[rank as usize % N]) =
                (old_indices[at], old_values[at]);
        }
        Some(())
    }
}

/// For each of the first `len` indices, how many come before it. All counts advance at once.
#[inline(never)]
fn ranks<const N: usize>(indices: &[i32; N], len: usize, vectors: Vectors) -> [u32; N] {
    vectors.run(
        #[inline(always)]
        || {
            let (mut keys, mut ranks) = (*indices, [0; N]);
            for (at, key) in (0..).zip(&mut keys) {
                *key = if at < len as i32 { *key } else { i32::MAX / N as i32 } * N as i32 + at;
            }
            for key in std::hint::black_box(&keys) {
                for (rank, other) in ranks.iter_mut().zip(&keys) {
                    *rank += u32::from(key < other);
                }
            }
            ranks
        },
    )
}
