//! The first pass of assembly: entries go, in order, to the buckets of their lanes.

use super::Source;
use crate::{Index, Symmetry, Value};

/// Entries in three arrays. A lane counts from the first one of its bucket.
pub(super) struct Slots<'a, I, T> {
    pub(super) lanes: &'a mut [u16],
    pub(super) indices: &'a mut [I],
    pub(super) values: &'a mut [T],
}

impl<'a, I, T> Slots<'a, I, T> {
    pub(super) fn split_off(&mut self, len: usize) -> Self {
        fn front<'a, E>(array: &mut &'a mut [E], len: usize) -> &'a mut [E] {
            array.split_off_mut(..len).unwrap_or_default()
        }
        Self {
            lanes: front(&mut self.lanes, len),
            indices: front(&mut self.indices, len),
            values: front(&mut self.values, len),
        }
    }
}

impl<I: Index, T: Value> Source<'_, I, T> {
    /// Cuts the entries into at most `count` shares.
    pub(super) fn shares(self, count: usize) -> Vec<Self> {
        let len = self.lanes.len().div_ceil(count).max(1);
        let arrays =
            self.lanes.chunks(len).zip(self.indices.chunks(len)).zip(self.values.chunks(len));
        arrays.map(|((lanes, indices), values)| Self { lanes, indices, values, ..self }).collect()
    }

    /// The entries, mirror images included, that each bucket of `1 << shift` lanes gets.
    pub(super) fn count(self, shift: u32, buckets: usize) -> Vec<usize> {
        // Neighbours often share a bucket, and would each wait for the last one's count.
        const COUNTERS: usize = 4;
        let mut counts = vec![[0; COUNTERS]; buckets];
        let mut tally = |lanes: &[I]| {
            let (groups, rest) = lanes.as_chunks::<COUNTERS>();
            for group in groups {
                for (counter, lane) in group.iter().enumerate() {
                    counts[lane.to_usize() >> shift][counter] += 1;
                }
            }
            rest.iter().for_each(|lane| counts[lane.to_usize() >> shift][0] += 1);
        };
        tally(self.lanes);
        if self.symmetry != Symmetry::General {
            tally(self.indices);
            for (lane, _) in
                self.lanes.iter().zip(self.indices).filter(|(lane, index)| lane == index)
            {
                let first = &mut counts[lane.to_usize() >> shift][0];
                *first = usize::wrapping_sub(*first, 1);
            }
        }
        counts
            .into_iter()
            .map(|counters| counters.into_iter().fold(0, usize::wrapping_add))
            .collect()
    }

    /// Fills the slots that [`count`](Self::count) asked for. `None` if a mirror image is lacking.
    pub(super) fn deal(self, shift: u32, slots: Vec<Slots<'_, I, T>>) -> Option<()> {
        let mut buckets: Vec<_> = slots.into_iter().map(|slots| (0, slots)).collect();
        let mut put = |lane: I, index: I, value: T| {
            let (len, slots) = &mut buckets[lane.to_usize() >> shift];
            let at = std::mem::replace(len, *len + 1);
            slots.lanes[at] = (lane.to_usize() & ((1 << shift) - 1)) as u16;
            slots.indices[at] = index;
            slots.values[at] = value;
        };
        for ((&lane, &index), &value) in self.lanes.iter().zip(self.indices).zip(self.values) {
            put(lane, index, value);
            if self.symmetry != Symmetry::General && lane != index {
                put(index, lane, self.symmetry.mirror(value)?);
            }
        }
        Some(())
    }
}
