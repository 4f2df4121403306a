//! The last step of assembly: lanes are sorted, duplicates summed, and the gaps closed.

use super::lane::LaneSorter;
use super::{Arrays, Job};
use crate::analysis::lanes_ascend;
use crate::internal::sort_pairs;
use crate::runtime::tasks::TASK_SIZE;
use crate::runtime::vector::Vectors;
use crate::{Error, Index, Settings, Value};

/// Puts the entries into a band, given by its number, and sets where its lanes end within it.
type Fill<'a, O, I, T> = dyn Fn(usize, &mut [O], &mut [I], &mut [T]) + Sync + 'a;

impl Job<'_> {
    /// Settles entries that are in their lanes already.
    pub(super) fn settle_placed<O: Index, I: Index, T: Value>(
        &self,
        (mut offsets, indices, values): Arrays<O, I, T>,
    ) -> Result<Arrays<O, I, T>, Error> {
        let (width, mut start) = ((self.lanes / 64).clamp(1, 1 << 12), 0);
        let sizes = offsets[1..].chunks_mut(width).map(|ends| {
            ends.iter_mut().for_each(|end| *end = O::truncate(end.to_usize() - start));
            let size = ends.last().map_or(0, |end| end.to_usize());
            start += size;
            size
        });
        let sizes: Vec<_> = sizes.collect();
        let threads = if indices.len() > TASK_SIZE { usize::MAX } else { 1 };
        let settings =
            &Settings { pool: self.settings.pool.at_most(threads), ..self.settings.clone() };
        Job { settings, ..*self }.settle(
            (offsets, indices, values),
            width,
            &sizes,
            &|_, _, _, _| {},
        )
    }

    /// Fills and settles bands of `width` lanes that hold `sizes` entries, each on one thread.
    pub(super) fn settle<O: Index, I: Index, T: Value>(
        &self,
        (mut offsets, mut indices, mut values): Arrays<O, I, T>,
        width: usize,
        sizes: &[usize],
        fill: &Fill<'_, O, I, T>,
    ) -> Result<Arrays<O, I, T>, Error> {
        let (mut free_indices, mut free_values) = (&mut indices[..], &mut values[..]);
        let room = sizes.iter().map(|&size| {
            let indices = free_indices.split_off_mut(..size).unwrap_or_default();
            (indices, free_values.split_off_mut(..size).unwrap_or_default())
        });
        let bands = offsets[1..].chunks_mut(width).zip(room).enumerate();
        let kept = self.settings.pool.map(bands, |(number, (ends, (indices, values)))| {
            fill(number, ends, indices, values);
            self.tidy(number * width, ends, indices, values)
        });

        let (mut read, mut written) = (0, 0);
        for ((size, kept), ends) in sizes.iter().zip(kept).zip(offsets[1..].chunks_mut(width)) {
            let kept = kept?;
            if written < read {
                indices.copy_within(read..read + kept, written);
                values.copy_within(read..read + kept, written);
            }
            ends.iter_mut().for_each(|end| *end = O::truncate(written + end.to_usize()));
            (read, written) = (read + size, written + kept);
        }
        indices.truncate(written);
        indices.shrink_to_fit();
        values.truncate(written);
        values.shrink_to_fit();
        Ok((offsets, indices, values))
    }

    /// Sorts each lane, sums equal neighbours, and says how many entries are left.
    fn tidy<O: Index, I: Index, T: Value>(
        &self,
        first: usize,
        ends: &mut [O],
        indices: &mut [I],
        values: &mut [T],
    ) -> Result<usize, Error> {
        let vectors = Vectors::of(self.settings);
        if lanes_ascend(indices, ends, vectors) {
            return Ok(indices.len());
        }
        let (mut sorter, mut start) = (LaneSorter::new(vectors), 0);
        for end in &*ends {
            let lane = std::mem::replace(&mut start, end.to_usize())..end.to_usize();
            if lane.len() > self.longest_copied {
                sort_pairs(&mut indices[lane.clone()], &mut values[lane]);
            } else {
                sorter.sort(lane.len(), &mut indices[lane.start..], &mut values[lane.start..])?;
            }
        }
        if lanes_ascend(indices, ends, vectors) {
            return Ok(indices.len());
        }

        let (mut start, mut written) = (0, 0);
        for (lane, end) in (first..).zip(ends) {
            for read in start..end.to_usize() {
                if read == start || indices[read] != indices[written - 1] {
                    (indices[written], values[written]) = (indices[read], values[read]);
                    written += 1;
                    continue;
                }
                let (row, col) = (self.orient)((lane, indices[read].to_usize()));
                if self.refuse_duplicates {
                    return Err(Error::Duplicate { row, col });
                }
                let sum = values[written - 1].checked_sum(values[read]);
                values[written - 1] = sum.ok_or(Error::ValueOverflow { row, col })?;
            }
            start = std::mem::replace(end, O::truncate(written)).to_usize();
        }
        Ok(written)
    }
}
