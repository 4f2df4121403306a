//! Sorting one lane.

use std::ops::Range;

use crate::internal::sort_pairs;
use crate::runtime::memory::reserve;
use crate::runtime::vector::Vectors;
use crate::{Index, OutOfMemory, Value};

/// Up to this length, comparing every pair of keys in vector registers is quicker than a sort.
const MOST_RANKED: usize = 128;

/// The radix by which long lanes are sorted.
const DIGITS: usize = 1 << 10;

/// A stable sort by index, and its scratch.
pub(crate) struct LaneSorter<T> {
    vectors: Vectors,
    keys: Vec<u64>,
    spare: Vec<u64>,
    values: Vec<T>,
}

impl<T: Value> LaneSorter<T> {
    pub(crate) fn new(vectors: Vectors) -> Self {
        Self { vectors, keys: Vec::new(), spare: Vec::new(), values: Vec::new() }
    }

    /// Sorts the first `len` entries, and leaves the others as they are.
    pub(crate) fn sort<I: Index>(
        &mut self,
        len: usize,
        indices: &mut [I],
        values: &mut [T],
    ) -> Result<(), OutOfMemory> {
        let is_sorted = match len {
            0..=1 => true,
            2..=16 => self.by_rank::<16, I>(len, indices, values).is_some(),
            17..=32 => self.by_rank::<32, I>(len, indices, values).is_some(),
            _ => false,
        };
        let (indices, values) = (&mut indices[..len], &mut values[..len]);
        if is_sorted || indices.is_sorted() {
            return Ok(());
        }
        // A key is an index above its place, so that keys are distinct and compare as integers.
        let place_bits = len.next_power_of_two().ilog2();
        let all_bits = indices.iter().fold(0, |all, index| all | index.to_usize()) as u64;
        if all_bits.leading_zeros() < place_bits {
            sort_pairs(indices, values);
            return Ok(());
        }
        self.keys.clear();
        self.values.clear();
        if self.keys.capacity().min(self.values.capacity()) < len {
            reserve(&mut self.keys, len)?;
            reserve(&mut self.values, len)?;
        }
        let keys =
            (0..).zip(&*indices).map(|(at, index)| (index.to_usize() as u64) << place_bits | at);
        self.keys.extend(keys);
        self.values.extend_from_slice(values);
        if len <= MOST_RANKED && all_bits << place_bits < i32::MAX as u64 >> 1 {
            sort_by_rank(&mut self.keys, self.vectors);
        } else if len >= DIGITS / 2 && all_bits <= u32::MAX.into() {
            let bits = place_bits..place_bits + (u64::BITS - all_bits.leading_zeros());
            sort_by_digits(&mut self.keys, &mut self.spare, bits)?;
        } else {
            self.keys.sort_unstable();
        }
        for ((index, value), key) in indices.iter_mut().zip(values).zip(&self.keys) {
            *index = I::truncate((key >> place_bits) as usize);
            *value = self.values[(key & ((1 << place_bits) - 1)) as usize];
        }
        Ok(())
    }

    /// Sorts small indices without a branch on them or on `len`: it moves `N` entries, and those
    /// past the lane rank last, in their own order.
    #[inline]
    fn by_rank<const N: usize, I: Index>(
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

/// Sorts at most [`MOST_RANKED`] distinct keys of 31 bits, by counting those that come before each.
#[inline(never)]
fn sort_by_rank(keys: &mut [u64], vectors: Vectors) {
    const LANES: usize = 16;
    vectors.run(
        #[inline(always)]
        || {
            let (mut narrow, len) = ([0; MOST_RANKED], keys.len());
            narrow.iter_mut().zip(&*keys).for_each(|(narrow, &key)| *narrow = key as i32);
            for (first, group) in (0..len).step_by(LANES).zip(narrow.as_chunks::<LANES>().0) {
                let mut ranks = [0_u32; LANES];
                for other in &narrow[..len] {
                    let other = std::hint::black_box(other);
                    ranks
                        .iter_mut()
                        .zip(group)
                        .for_each(|(rank, key)| *rank += u32::from(other < key));
                }
                (ranks.iter().zip(group).take(len - first))
                    .for_each(|(&rank, &key)| keys[rank as usize] = key as u64);
            }
        },
    );
}

/// A stable radix sort of `keys` by these of their `bits`.
fn sort_by_digits(
    keys: &mut Vec<u64>,
    spare: &mut Vec<u64>,
    bits: Range<u32>,
) -> Result<(), OutOfMemory> {
    reserve(spare, keys.len())?;
    spare.resize(keys.len(), 0);
    for shift in bits.step_by(DIGITS.ilog2() as usize) {
        let (digit, mut places) = (|key: u64| (key >> shift) as usize % DIGITS, [0; DIGITS]);
        keys.iter().for_each(|&key| places[digit(key)] += 1);
        places.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        for &key in &*keys {
            spare[places[digit(key)]] = key;
            places[digit(key)] += 1;
        }
        std::mem::swap(keys, spare);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::{LaneSorter, Vectors};

    #[test]
    fn agrees_with_the_standard_stable_sort_at_every_length_and_width() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut sorter = LaneSorter::new(Vectors::of(&crate::Settings::new()));
        for len in (0..140).chain([511, 512, 3000]) {
            for bits in [3, 11, 22, 23, 24, 32, 33, 58, 64].map(|bits: u32| bits.min(usize::BITS)) {
                let mut indices = Vec::from_iter((0..len).map(|_| rng.u64(..) >> (64 - bits)));
                let mut values = Vec::from_iter(0..len as u32);
                let mut expected = Vec::from_iter(indices.iter().copied().zip(0..));
                expected.sort_by_key(|&(index, _)| index);
                sorter.sort(len, &mut indices, &mut values).unwrap();
                assert_eq!(Vec::from_iter(indices.into_iter().zip(values)), expected);
            }
        }
    }
}
