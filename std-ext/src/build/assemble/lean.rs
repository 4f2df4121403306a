//! Assembly from two readings of the entries, in no more memory than the result.

use std::marker::PhantomData;

use super::{Compressed, Job, compressed};
use crate::build::triplets::Triplets;
use crate::runtime::memory::{bytes_of, zeros};
use crate::{Axis, Error, Index, Settings, Value};

const LONGEST_COPIED: usize = 1 << 14;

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
    pub(crate) fn new(shape: (usize, usize), settings: &Settings) -> Result<Self, Error> {
        let len = A::orient(shape).0.saturating_add(1);
        settings.check_memory(bytes_of::<O>(len as u64))?;
        Ok(Self { shape, offsets: zeros(len)?, total: 0, digest: 0, axis: PhantomData })
    }

    pub(crate) fn add<T: Value>(&mut self, entries: &Triplets<T, u64>) -> Result<(), Error> {
        self.total += entries.len() as u64;
        if self.total > O::LIMIT as u64 {
            return Err(Error::IndexOverflow);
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
    ) -> Result<Places<A, O, I, T>, Error> {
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
    ) -> Result<Compressed<A, O, I, T>, Error> {
        let Self { counts: Counts { shape, offsets, .. }, indices, values } = self;
        let job = Job {
            longest_copied: LONGEST_COPIED,
            ..Job::along::<A>(shape, refuse_duplicates, settings)
        };
        compressed(shape, job.settle_placed((offsets, indices, values))?)
    }
}
