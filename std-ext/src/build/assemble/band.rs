//! The counting sort that puts entries into their lanes, a band to a thread.

use std::ops::Range;

use super::scatter::prefetch_next_line;
use super::tiles::Bands;
use super::{Arrays, Job, Payload};
use crate::build::triplets::Triplets;
use crate::runtime::memory::{reserve, zeros};
use crate::runtime::vector::prefetch;
use crate::{Error, Index, Value};

/// The bytes of a cache line.
const LINE: usize = 64;

/// Neighbouring lanes, and where their entries are found.
struct Band<'a, O> {
    first: usize,
    /// For each lane its count, then where its next entry goes, and so in the end where it ends.
    ends: &'a mut [O],
    stretches: &'a [Range<usize>],
}

impl Job<'_> {
    /// Fills zeroed `offsets`, and gives them back with the indices and values.
    pub(super) fn place<O: Index, I: Index, T: Value>(
        &self,
        mut entries: Triplets<T, I>,
        mut offsets: Vec<O>,
    ) -> Result<Arrays<O, I, T>, Error> {
        let bands = self.sort_tiles(&mut entries);
        let sizes = self.count::<O, I, T>(&entries.rows, &bands, &mut offsets)?;
        let total = sizes.iter().sum();
        let arrays = (offsets, zeros(total)?, zeros(total)?);
        self.within_budget::<O, I, T>(entries.len(), total).settle(
            arrays,
            bands.width,
            &sizes,
            &|number, ends, indices, values| {
                self.band(&bands, number, ends).fill(&entries, indices, values);
            },
        )
    }

    /// As [`place`](Self::place), if all values are one: none need move.
    pub(super) fn place_ones<O: Index, I: Index, T: Value>(
        &self,
        Triplets { rows, cols, values: mut ones }: Triplets<T, I>,
        mut offsets: Vec<O>,
    ) -> Result<Arrays<O, I, T>, Error> {
        let mut positions = Triplets { rows, cols, values: vec![(); ones.len()] };
        let bands = self.sort_tiles(&mut positions);
        let sizes = self.count::<O, I, T>(&positions.rows, &bands, &mut offsets)?;
        let total = sizes.iter().sum();
        reserve(&mut ones, total)?;
        ones.resize(total, T::ONE);
        self.within_budget::<O, I, T>(positions.rows.len(), total).settle(
            (offsets, zeros(total)?, ones),
            bands.width,
            &sizes,
            &|number, ends, indices, _| {
                let nothing = &mut vec![(); indices.len()];
                self.band(&bands, number, ends).fill(&positions, indices, nothing);
            },
        )
    }

    /// Sets where each lane starts within its band, and gives the bands' sizes if they fit.
    fn count<O: Index, I: Index, T: Value>(
        &self,
        lanes: &[I],
        bands: &Bands,
        offsets: &mut [O],
    ) -> Result<Vec<usize>, Error> {
        let count = |(number, ends)| self.band(bands, number, ends).count(lanes);
        let sizes = self.settings.pool.map(offsets[1..].chunks_mut(bands.width).enumerate(), count);
        let total = sizes.iter().sum();
        O::from_usize(total).ok_or(Error::IndexOverflow)?;
        self.check_memory::<O, I, T>(lanes.len(), total)?;
        Ok(sizes)
    }

    fn band<'a, O>(&self, bands: &'a Bands, number: usize, ends: &'a mut [O]) -> Band<'a, O> {
        Band { first: number * bands.width, ends, stretches: &bands.stretches[number] }
    }
}

impl<O: Index> Band<'_, O> {
    /// Adds one to the end of `lane`, and gives what it was.
    #[inline]
    fn advance<I: Index>(&mut self, lane: I) -> usize {
        let end = &mut self.ends[lane.to_usize() - self.first];
        std::mem::replace(end, O::truncate(end.to_usize().wrapping_add(1))).to_usize()
    }

    /// Turns each lane's zero into its start, and gives the number of entries.
    fn count<I: Index>(mut self, lanes: &[I]) -> usize {
        let mut total = 0;
        for (number, stretch) in self.stretches.iter().enumerate() {
            fetch(lanes, self.stretches.get(number + 8));
            lanes[stretch.clone()].iter().for_each(|&lane| _ = self.advance(lane));
            total += stretch.len();
        }
        let mut start = 0usize;
        for end in self.ends {
            start = start.wrapping_add(std::mem::replace(end, O::truncate(start)).to_usize());
        }
        total
    }

    fn fill<I: Index, V: Payload>(
        mut self,
        entries: &Triplets<V, I>,
        indices: &mut [I],
        values: &mut [V],
    ) {
        let values = &mut values[..indices.len()];
        let mut put = |at: usize, index: I, value: V| {
            prefetch_next_line(&indices[at]);
            prefetch_next_line(&values[at]);
            (indices[at], values[at]) = (index, value);
        };
        for (number, stretch) in self.stretches.iter().enumerate() {
            let next = self.stretches.get(number + 3);
            fetch(&entries.rows, next);
            fetch(&entries.cols, next);
            fetch(&entries.values, next);
            let positions =
                entries.rows[stretch.clone()].iter().zip(&entries.cols[stretch.clone()]);
            for ((&lane, &index), &value) in positions.zip(&entries.values[stretch.clone()]) {
                put(self.advance(lane), index, value);
            }
        }
    }
}

/// Asks for the start of a stretch, which is too short for the processor to notice in time.
#[inline]
fn fetch<E>(array: &[E], stretch: Option<&Range<usize>>) {
    if let Some(step) = LINE.checked_div(size_of::<E>()) {
        let lines = stretch.cloned().unwrap_or_default().step_by(step.max(1));
        lines.take(16).for_each(|index| prefetch(array, index));
    }
}
