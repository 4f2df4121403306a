//! A stable sort by lane in two passes, of which the second stays within the cache.

use std::sync::Mutex;

use super::Source;
use super::deal::Slots;
use super::lane::{LaneSorter, merge_duplicates};
use crate::memory::{bytes_of, zeros};
use crate::pool::lock;
use crate::{Error, FileError, Index, OutOfMemory, Settings, Symmetry, Value};

/// A bucket of this many entries and its scratch copy fit a second-level cache.
const BUCKET_ENTRIES: usize = 12 << 10;
/// More places than this to write to at once would overflow the cache while dealing.
const MOST_BUCKETS: usize = 1 << 10;
/// Fewer entries than this are not worth another thread.
const LEAST_SHARE: usize = 1 << 15;

type Arrays<I, T> = (Vec<I>, Vec<T>);

/// Fills zeroed `offsets`, and gives the indices and values. `held` bytes are in use already.
///
/// `None` if a sum or a mirror image does not fit, or a duplicate is refused.
pub(super) fn sort<O: Index, I: Index, T: Value>(
    source: Source<'_, I, T>,
    offsets: &mut [O],
    refuse_duplicates: bool,
    held: u64,
    settings: &Settings,
) -> Result<Option<Arrays<I, T>>, FileError> {
    let (lanes, stored) = (offsets.len() - 1, source.lanes.len());
    let about = stored * if source.symmetry == Symmetry::General { 1 } else { 2 };
    let wanted = (about / BUCKET_ENTRIES).clamp(1, MOST_BUCKETS);
    let shift = (lanes / wanted).clamp(1, 1 << u16::BITS).next_power_of_two().ilog2();
    let buckets = lanes.div_ceil(1 << shift);

    let threads = if stored < 2 * LEAST_SHARE { 1 } else { settings.get_threads() };
    let shares = source.shares(threads.min(stored / LEAST_SHARE + 1));
    let counts = settings.pool.map(shares.iter(), |share| share.count(shift, buckets));
    let sizes: Vec<usize> =
        (0..buckets).map(|bucket| counts.iter().map(|counts| counts[bucket]).sum()).collect();
    let total = sizes.iter().sum();
    O::from_usize(total).ok_or(Error::IndexOverflow)?;
    let entry_bytes = |len: usize| bytes_of::<I>(len as u64) + bytes_of::<T>(len as u64);
    let scratch = total.min(threads * sizes.iter().max().unwrap_or(&0));
    settings.check_memory(held + entry_bytes(total + scratch) + bytes_of::<u16>(total as u64))?;

    let (mut local_lanes, mut indices, mut values) = (zeros(total)?, zeros(total)?, zeros(total)?);
    let mut all = Slots { lanes: &mut local_lanes, indices: &mut indices, values: &mut values };
    let mut slots: Vec<_> = shares.iter().map(|_| Vec::with_capacity(buckets)).collect();
    for bucket in 0..buckets {
        for (slots, counts) in slots.iter_mut().zip(&counts) {
            slots.push(all.split_off(counts[bucket]));
        }
    }
    if settings
        .pool
        .map(shares.iter().zip(slots), |(share, slots)| share.deal(shift, slots))
        .contains(&None)
    {
        return Ok(None);
    }

    let mut all = Slots { lanes: &mut local_lanes, indices: &mut indices, values: &mut values };
    let work =
        sizes.iter().map(|&size| all.split_off(size)).zip(offsets[1..].chunks_mut(1 << shift));
    let sorters = Mutex::new(Vec::new());
    let kept = settings.pool.map(work, |(slots, ends)| {
        let mut sorter: BucketSorter<I, T> = lock(&sorters).pop().unwrap_or_default();
        let kept = sorter.sort(slots, ends, refuse_duplicates);
        lock(&sorters).push(sorter);
        kept
    });

    let (mut read, mut written) = (0, 0);
    for ((size, kept), ends) in sizes.iter().zip(kept).zip(offsets[1..].chunks_mut(1 << shift)) {
        let Some(kept) = kept? else { return Ok(None) };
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
    Ok(Some((indices, values)))
}

/// The scratch of one thread.
#[derive(Default)]
struct BucketSorter<I, T> {
    indices: Vec<I>,
    values: Vec<T>,
    lanes: LaneSorter<I>,
}

impl<I: Index, T: Value> BucketSorter<I, T> {
    /// Sorts a bucket, sets where each lane `ends` in it, and says how many entries are left.
    fn sort<O: Index>(
        &mut self,
        slots: Slots<'_, I, T>,
        ends: &mut [O],
        refuse_duplicates: bool,
    ) -> Result<Option<usize>, OutOfMemory> {
        let len = slots.lanes.len();
        if len == 0 {
            return Ok(Some(0));
        } else if self.indices.len() < len {
            (self.indices, self.values) = Default::default();
            (self.indices, self.values) = (zeros(len + len / 8)?, zeros(len + len / 8)?);
        }
        let (indices, values) = (&mut self.indices[..len], &mut self.values[..len]);

        let advance =
            |end: &mut O| std::mem::replace(end, O::truncate(end.to_usize() + 1)).to_usize();
        for &lane in &*slots.lanes {
            advance(&mut ends[usize::from(lane)]);
        }
        // Each count becomes its lane's start, and placing the entries moves that to its end.
        let mut start = 0;
        for end in &mut *ends {
            start += std::mem::replace(end, O::truncate(start)).to_usize();
        }
        for ((&lane, &index), &value) in slots.lanes.iter().zip(&*slots.indices).zip(&*slots.values)
        {
            let at = advance(&mut ends[usize::from(lane)]);
            (indices[at], values[at]) = (index, value);
        }

        if lanes_ascend(indices, ends) {
            slots.indices.copy_from_slice(indices);
            slots.values.copy_from_slice(values);
            return Ok(Some(len));
        }
        let mut start = 0;
        for end in &*ends {
            let lane = std::mem::replace(&mut start, end.to_usize())..end.to_usize();
            let (to_indices, to_values) =
                (&mut slots.indices[lane.clone()], &mut slots.values[lane.clone()]);
            self.lanes.sort(&indices[lane.clone()], &values[lane], to_indices, to_values)?;
        }
        Ok(match lanes_ascend(slots.indices, ends) {
            true => Some(len),
            false if refuse_duplicates => None,
            false => merge_duplicates(ends, slots.indices, slots.values),
        })
    }
}

/// Whether indices fail to rise only where a lane ends. Counting both needs no branch.
pub(crate) fn lanes_ascend<O: Index, I: Index>(indices: &[I], ends: &[O]) -> bool {
    let falls = |[a, b]: &[I; 2]| usize::from(a >= b);
    let (mut at_ends, mut previous) = (0, 0);
    for end in ends.iter().map(|end| end.to_usize()) {
        let pair = indices.get(end.saturating_sub(1)..).and_then(<[I]>::first_chunk);
        at_ends += pair.map_or(0, falls) & usize::from(end != previous);
        previous = end;
    }
    indices.array_windows().map(falls).sum::<usize>() == at_ends
}
