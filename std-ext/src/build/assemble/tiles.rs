//! Finds the entries of each band of lanes, by looking at the entries a tile at a time.

use std::ops::Range;
use std::sync::Mutex;

use super::{Job, Payload};
use crate::Index;
use crate::build::triplets::Triplets;
use crate::runtime::memory::bytes_of;
use crate::runtime::pool::lock;

/// A tile and its sorted copy stay in the cache. Tests need many tiles of few entries.
const TILE: usize = if cfg!(any(test, fuzzing)) { 16 } else { 64 << 10 };
/// With more bands, a tile would hold too little of each.
const MOST_BANDS: usize = 512;
/// So many lanes can grow at once within a second-level cache.
const CACHED_LANES: usize = 1024;
/// Stretches that are shorter than this, on average, cost more than sorting them together.
const SHORTEST_STRETCH: usize = if cfg!(any(test, fuzzing)) { 1 } else { 24 };

/// Bands of `width` neighbouring lanes.
pub(super) struct Bands {
    pub(super) width: usize,
    /// For each band, the stretches that hold its entries, in order.
    pub(super) stretches: Vec<Vec<Range<usize>>>,
}

impl Job<'_> {
    /// Sorts each tile by band, stably and in place, unless it consists of long sorted runs.
    pub(super) fn sort_tiles<V: Payload, I: Index>(&self, entries: &mut Triplets<V, I>) -> Bands {
        let shared = self.lanes / (4 * self.settings.get_threads());
        let width =
            self.lanes.div_ceil(MOST_BANDS).max(CACHED_LANES.min(shared)).next_power_of_two();
        let bands = self.lanes.div_ceil(width);
        let Triplets { rows, cols, values } = entries;
        let bytes = |len: usize| bytes_of::<(I, I, V)>(len as u64);
        let (threads, held) = (self.settings.get_threads(), bytes(rows.len()));
        let pool =
            self.settings.pool.at_most(self.settings.buffers_that_fit(threads, bytes(TILE), held));
        let tiles = rows.chunks_mut(TILE).zip(cols.chunks_mut(TILE)).zip(values.chunks_mut(TILE));
        let spare = Mutex::new(Vec::new());
        let ends = pool.map(tiles, |((lanes, indices), values)| {
            cut_runs(lanes, width, bands).unwrap_or_else(|| {
                let mut scratch =
                    lock(&spare).pop().unwrap_or_else(|| vec![Default::default(); TILE]);
                let ends = sort_tile(lanes, indices, values, width.ilog2(), &mut scratch);
                lock(&spare).push(scratch);
                ends[..bands].to_vec()
            })
        });
        let (mut stretches, mut start) = (vec![Vec::new(); bands], 0);
        for (tile, ends) in ends.into_iter().enumerate() {
            for (band, end) in (0..bands).cycle().zip(ends) {
                let end = tile * TILE + end as usize;
                stretches[band].extend((start < end).then_some(start..end));
                start = end;
            }
        }
        Bands { width, stretches }
    }
}

/// Where each band ends in each ascending run of a tile, if the runs are long. A file in column
/// order has a run for each column.
fn cut_runs<I: Index>(lanes: &[I], width: usize, bands: usize) -> Option<Vec<u32>> {
    let most = lanes.len() / SHORTEST_STRETCH;
    let (mut ends, mut start) = (Vec::new(), 0);
    for run in lanes.chunk_by(|a, b| a <= b) {
        (ends.len() + bands <= most).then_some(())?;
        let end = |band| start + run.partition_point(|lane| lane.to_usize() < band * width) as u32;
        ends.extend((1..=bands).map(end));
        start += run.len() as u32;
    }
    Some(ends)
}

/// Gives where each band ends.
fn sort_tile<V: Payload, I: Index>(
    lanes: &mut [I],
    indices: &mut [I],
    values: &mut [V],
    shift: u32,
    scratch: &mut [(I, I, V)],
) -> [u32; MOST_BANDS] {
    let band = |lane: I| (lane.to_usize() >> shift) % MOST_BANDS;
    let mut ends = [0; MOST_BANDS];
    lanes.iter().for_each(|&lane| ends[band(lane)] += 1);
    let mut start = 0;
    for end in &mut ends {
        start += std::mem::replace(end, start);
    }
    for ((&lane, &index), &value) in lanes.iter().zip(&*indices).zip(&*values) {
        let end = &mut ends[band(lane)];
        scratch[*end as usize] = (lane, index, value);
        *end += 1;
    }
    for (((lane, index), value), sorted) in lanes.iter_mut().zip(indices).zip(values).zip(scratch) {
        (*lane, *index, *value) = *sorted;
    }
    ends
}
