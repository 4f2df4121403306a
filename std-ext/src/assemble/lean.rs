//! Assembly from two readings of the entries, in no more memory than the result.

use std::marker::PhantomData;

use super::Compressed;
use super::lane::{LaneSorter, merge_duplicates};
use crate::descriptor::IndexBase;
use crate::internal::sort_pairs;
use crate::memory::{bytes_of, zeros};
use crate::triplets::Triplets;
use crate::{
    Axis, CompressedPattern, Error, FileError, Index, Matrix, OutOfMemory, Settings, Value,
};

/// A longer lane is sorted in place, which is slower but takes no scratch.
const LONGEST_COPIED: usize = 1 << 14;
const LANES_PER_TASK: usize = 1 << 12;

/// The first reading: the length of each lane.
pub(crate) struct Counts<A, O> {
    shape: (usize, usize),
    /// A zero, and then a number for each lane.
    offsets: Vec<O>,
    total: u64,
    /// Sums a hash of every entry's lane, which the second reading takes off again.
    digest: u64,
    axis: PhantomData<A>,
}

fn hash(lane: u64) -> u64 {
    let mixed = lane.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    mixed ^ (mixed >> 29)
}

#[inline]
fn advance<O: Index>(offset: &mut O) -> usize {
    std::mem::replace(offset, O::truncate(offset.to_usize().wrapping_add(1))).to_usize()
}

impl<A: Axis, O: Index> Counts<A, O> {
    pub(crate) fn new(shape: (usize, usize), settings: &Settings) -> Result<Self, FileError> {
        let len = A::orient(shape).0.saturating_add(1);
        settings.check_memory(bytes_of::<O>(len as u64))?;
        Ok(Self { shape, offsets: zeros(len)?, total: 0, digest: 0, axis: PhantomData })
    }

    pub(crate) fn add<T: Value>(&mut self, entries: &Triplets<T, u64>) -> Result<(), FileError> {
        self.total += entries.len() as u64;
        if self.total > O::LIMIT as u64 {
            return Err(Error::IndexOverflow.into());
        }
        for &lane in A::orient((&entries.rows, &entries.cols)).0 {
            advance(&mut self.offsets[lane as usize + 1]);
            self.digest = self.digest.wrapping_add(hash(lane));
        }
        Ok(())
    }

    pub(crate) fn into_places<I: Index, T: Value>(
        mut self,
        settings: &Settings,
    ) -> Result<Places<A, O, I, T>, FileError> {
        let entries = bytes_of::<I>(self.total).saturating_add(bytes_of::<T>(self.total));
        settings.check_memory(entries.saturating_add(bytes_of::<O>(self.offsets.len() as u64)))?;
        // Each count becomes its lane's start, and placing the entries moves that to its end.
        let mut start = 0;
        for offset in &mut self.offsets {
            start += std::mem::replace(offset, O::truncate(start)).to_usize();
        }
        Ok(Places { indices: zeros(start)?, values: zeros(start)?, counts: self })
    }
}

/// The second reading: each entry goes to its lane.
pub(crate) struct Places<A, O, I, T> {
    counts: Counts<A, O>,
    indices: Vec<I>,
    values: Vec<T>,
}

impl<A: Axis, O: Index, I: Index, T: Value> Places<A, O, I, T> {
    /// `None` if the entries are not those that were counted.
    pub(crate) fn fill(&mut self, entries: &Triplets<T, u64>) -> Option<()> {
        self.counts.total = self.counts.total.checked_sub(entries.len() as u64)?;
        for entry in entries.entries() {
            let (lane, index) = A::orient((entry.row, entry.col));
            let slot = advance(&mut self.counts.offsets[lane as usize + 1]);
            *self.indices.get_mut(slot)? = I::truncate(index as usize);
            self.values[slot] = entry.value;
            self.counts.digest = self.counts.digest.wrapping_sub(hash(lane));
        }
        Some(())
    }

    /// Whether each lane got as many entries as were counted for it.
    pub(crate) fn is_full(&self) -> bool {
        self.counts.total == 0 && self.counts.digest == 0 && self.counts.offsets.is_sorted()
    }

    pub(crate) fn finish(
        self,
        refuse_duplicates: bool,
        settings: &Settings,
    ) -> Result<Compressed<A, O, I, T>, FileError> {
        let Self { counts: Counts { shape, mut offsets, .. }, mut indices, mut values } = self;
        let (mut later_indices, mut later_values) = (&mut indices[..], &mut values[..]);
        let tasks = (0..offsets.len() - 1).step_by(LANES_PER_TASK).map(|first| {
            let bounds = &offsets[first..offsets.len().min(first + LANES_PER_TASK + 1)];
            let len = bounds[bounds.len() - 1].to_usize() - bounds[0].to_usize();
            let indices = later_indices.split_off_mut(..len).unwrap_or_default();
            (first, bounds, indices, later_values.split_off_mut(..len).unwrap_or_default())
        });
        let sorted = settings.pool.map(tasks, |(first, bounds, indices, values)| {
            let mut sorter = Sorter::default();
            for (lane, ends) in (first..).zip(bounds.array_windows::<2>()) {
                let [from, to] = ends.map(|end| end.to_usize() - bounds[0].to_usize());
                let (indices, values) = (&mut indices[from..to], &mut values[from..to]);
                if !indices.is_sorted_by(|a, b| a < b) {
                    sorter.sort(indices, values)?;
                    check_duplicates::<A, I, T>(lane, indices, values, refuse_duplicates)?;
                }
            }
            Ok::<_, FileError>(())
        });
        sorted.into_iter().collect::<Result<(), _>>()?;

        let len = merge_duplicates(&mut offsets[1..], &mut indices, &mut values).unwrap_or(0);
        indices.truncate(len);
        indices.shrink_to_fit();
        values.truncate(len);
        values.shrink_to_fit();
        Ok(Matrix::new(
            CompressedPattern::assume_valid(shape, IndexBase::Zero, offsets, indices),
            values,
        )?)
    }
}

#[derive(Default)]
struct Sorter<I, T> {
    lanes: LaneSorter<I>,
    indices: Vec<I>,
    values: Vec<T>,
}

impl<I: Index, T: Value> Sorter<I, T> {
    fn sort(&mut self, indices: &mut [I], values: &mut [T]) -> Result<(), OutOfMemory> {
        if indices.len() > LONGEST_COPIED {
            sort_pairs(indices, values);
            return Ok(());
        }
        indices.clone_into(&mut self.indices);
        values.clone_into(&mut self.values);
        self.lanes.sort(&self.indices, &self.values, indices, values)
    }
}

/// Fails unless the duplicates of a sorted lane may be summed, and can be.
fn check_duplicates<A: Axis, I: Index, T: Value>(
    lane: usize,
    indices: &[I],
    mut values: &[T],
    refuse: bool,
) -> Result<(), Error> {
    for same in indices.chunk_by(|a, b| a == b) {
        let (row, col) = A::orient((lane, same[0].to_usize()));
        let terms = values.split_off(..same.len()).unwrap_or_default();
        if refuse && same.len() > 1 {
            return Err(Error::Duplicate { row, col });
        }
        let sum = terms[1..].iter().try_fold(terms[0], |sum, &term| sum.checked_sum(term));
        sum.ok_or(Error::ValueOverflow { row, col })?;
    }
    Ok(())
}
