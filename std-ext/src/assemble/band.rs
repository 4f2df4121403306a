//! The counting sort that puts entries into their lanes, a band to a thread.

use std::ops::Range;

use super::tiles::Bands;
use super::{Arrays, Job};
use crate::memory::zeros;
use crate::triplets::Triplets;
use crate::vector::prefetch;
use crate::{Error, FileError, Index, Symmetry, Value};

const WAITING: usize = 32;

/// Neighbouring lanes, and where their entries are found.
struct Band<'a, O> {
    first: usize,
    /// For each lane its count, then where its next entry goes, and so in the end where it ends.
    ends: &'a mut [O],
    stretches: &'a [Range<usize>],
}

impl Bands {
    fn band<'a, O>(&'a self, number: usize, ends: &'a mut [O]) -> Band<'a, O> {
        Band { first: number * self.width, ends, stretches: &self.stretches[number] }
    }
}

impl Job<'_> {
    /// Fills zeroed `offsets`, and gives them back with the indices and values.
    pub(super) fn place<O: Index, I: Index, T: Value>(
        &self,
        entries: &Triplets<T, I>,
        bands: &Bands,
        mut offsets: Vec<O>,
    ) -> Result<Arrays<O, I, T>, FileError> {
        let (pool, mirrors) = (&self.settings.pool, self.symmetry != Symmetry::General);
        let sizes = pool.map(offsets[1..].chunks_mut(bands.width).enumerate(), |(number, ends)| {
            bands.band(number, ends).count(&entries.rows, &entries.cols, mirrors)
        });
        let total = sizes.iter().sum();
        O::from_usize(total).ok_or(Error::IndexOverflow)?;
        self.check_memory::<O, I, T>(entries.len(), total)?;

        let arrays = (offsets, zeros(total)?, zeros(total)?);
        self.settle(arrays, bands.width, &sizes, &|number, ends, indices, values| {
            bands.band(number, ends).fill(entries, self.symmetry, indices, values);
        })
    }
}

impl<O: Index> Band<'_, O> {
    /// Adds one to the end of `lane`, and gives what it was, unless the lane is another band's.
    #[inline]
    fn advance<I: Index>(&mut self, lane: I) -> Option<usize> {
        let end = self.ends.get_mut(lane.to_usize().wrapping_sub(self.first))?;
        Some(std::mem::replace(end, O::truncate(end.to_usize().wrapping_add(1))).to_usize())
    }

    /// Turns each lane's zero into its start, and gives the number of entries.
    fn count<I: Index>(mut self, lanes: &[I], indices: &[I], mirrors: bool) -> usize {
        let mut total = 0;
        for (number, stretch) in self.stretches.iter().enumerate() {
            fetch(lanes, self.stretches.get(number + 2));
            for &lane in &lanes[stretch.clone()] {
                total += usize::from(self.advance(lane).is_some());
            }
            if mirrors {
                for (lane, &index) in lanes[stretch.clone()].iter().zip(&indices[stretch.clone()]) {
                    total += usize::from(*lane != index && self.advance(index).is_some());
                }
            }
        }
        let mut start = 0usize;
        for end in self.ends {
            start = start.wrapping_add(std::mem::replace(end, O::truncate(start)).to_usize());
        }
        total
    }

    fn fill<I: Index, T: Value>(
        mut self,
        entries: &Triplets<T, I>,
        symmetry: Symmetry,
        indices: &mut [I],
        values: &mut [T],
    ) {
        let values = &mut values[..indices.len()];
        // Too many lanes grow at once for the processor to follow them, so each entry waits its
        // turn while its place is fetched.
        let (mut waiting, mut turn) = ([(usize::MAX, I::default(), T::ZERO); WAITING], 0);
        let mut put = |at: usize, index: I, value: T| {
            prefetch(indices, at);
            prefetch(values, at);
            turn = (turn + 1) % WAITING;
            let (at, index, value) = std::mem::replace(&mut waiting[turn], (at, index, value));
            if at < indices.len() {
                (indices[at], values[at]) = (index, value);
            }
        };
        for (number, stretch) in self.stretches.iter().enumerate() {
            let next = self.stretches.get(number + 1);
            fetch(&entries.rows, next);
            fetch(&entries.cols, next);
            fetch(&entries.values, next);
            let positions =
                entries.rows[stretch.clone()].iter().zip(&entries.cols[stretch.clone()]);
            for ((&lane, &index), &value) in positions.zip(&entries.values[stretch.clone()]) {
                if let Some(at) = self.advance(lane) {
                    put(at, index, value);
                }
                if symmetry != Symmetry::General
                    && lane != index
                    && let Some(at) = self.advance(index)
                {
                    put(at, lane, symmetry.mirror(value).unwrap_or(value));
                }
            }
        }
        (0..WAITING).for_each(|_| put(usize::MAX, I::default(), T::ZERO));
    }
}

/// Asks for the start of a stretch, which is too short for the processor to notice in time.
#[inline]
fn fetch<E>(array: &[E], stretch: Option<&Range<usize>>) {
    let lines = stretch.cloned().unwrap_or_default().step_by((64 / size_of::<E>()).max(1));
    lines.take(16).for_each(|index| prefetch(array, index));
}
