//! The counting sort that puts entries straight into their lanes, each thread some of the entries.

use std::ops::Range;

use super::{Arrays, Job, Payload};
use crate::analysis::is_scattered;
use crate::build::triplets::Triplets;
use crate::runtime::memory::{bytes_of, reserve, zeros};
use crate::runtime::shared::Shared;
use crate::runtime::tasks::workers;
use crate::runtime::vector::{Vectors, prefetch_at};
use crate::{Error, Index, Symmetry, Value};

/// A result of so few entries stays in a last-level cache, in whatever order it is written.
const CACHED_ENTRIES: usize = if cfg!(any(test, fuzzing)) { 64 } else { 1 << 21 };
/// Fewer entries are not worth a thread.
const SMALLEST_PART: usize = if cfg!(any(test, fuzzing)) { 4 } else { 1 << 16 };

/// Consecutive entries, and the lanes that they go to.
struct Part<O> {
    entries: Range<usize>,
    first: usize,
    /// For each lane from `first` on its count, and then where its next entry goes.
    places: Vec<O>,
}

impl Job<'_> {
    /// Whether the places that are written to will mostly be in the cache.
    pub(super) fn suits_scatter<I: Index>(&self, lanes: &[I], indices: &[I]) -> bool {
        let mirrors = self.symmetry != Symmetry::General;
        lanes.len() <= CACHED_ENTRIES >> usize::from(mirrors)
            || !(cfg!(any(test, fuzzing))
                || is_scattered(lanes, 0)
                || (mirrors && is_scattered(indices, 0)))
    }

    /// Fills zeroed `offsets`, and gives them back with the indices and values. If `are_ones`, so
    /// are all values and their mirror images, and none need move.
    pub(super) fn scatter<O: Index, I: Index, T: Value>(
        &self,
        Triplets { rows, cols, mut values }: Triplets<T, I>,
        are_ones: bool,
        mut offsets: Vec<O>,
    ) -> Result<Arrays<O, I, T>, Error> {
        let mut parts = self.count_parts::<O, I, T>(&rows, &cols)?;
        let total = find_places(&mut parts, &mut offsets).ok_or(Error::IndexOverflow)?;
        self.check_memory::<O, I, T>(rows.len(), total)?;
        let mut indices = zeros(total)?;
        if are_ones {
            let (none, nowhere) = (&vec![(); rows.len()], &mut vec![(); total]);
            self.place_parts(&mut parts, (&rows, &cols, none), |()| (), &mut indices, nowhere);
            reserve(&mut values, total)?;
            values.resize(total, T::ONE);
        } else {
            let (mirror, mut placed) =
                (|value| self.symmetry.mirror(value).unwrap_or(value), zeros(total)?);
            self.place_parts(
                &mut parts,
                (&rows, &cols, &values),
                mirror,
                &mut indices,
                &mut placed,
            );
            values = placed;
        }
        drop((parts, rows, cols));
        self.within_budget::<O, I, T>(0, total).settle_placed((offsets, indices, values))
    }

    fn count_parts<O: Index, I: Index, T: Value>(
        &self,
        lanes: &[I],
        indices: &[I],
    ) -> Result<Vec<Part<O>>, Error> {
        let (len, pool) = (lanes.len(), &self.settings.pool);
        O::from_usize(len).ok_or(Error::IndexOverflow)?;
        let (each, result) =
            (bytes_of::<O>(self.lanes as u64), self.bytes::<O, I, T>(len, 2 * len));
        self.settings.check_memory(self.bytes::<O, I, T>(len, 0).saturating_add(each))?;
        let parts =
            self.settings.buffers_that_fit(workers(pool, len / SMALLEST_PART), each, result);
        let mirrors = self.symmetry != Symmetry::General;
        let count = |number: usize| {
            let entries = len / parts * number..if number + 1 == parts {
                len
            } else {
                len / parts * (number + 1)
            };
            let (lanes, indices) = (&lanes[entries.clone()], &indices[entries.clone()]);
            let reach = match parts {
                1 => 0..self.lanes,
                _ => reach(lanes, if mirrors { indices } else { &[] }, Vectors::of(self.settings)),
            };
            let (first, mut places) = (reach.start, zeros::<O>(reach.len())?);
            if mirrors {
                for (lane, index) in lanes.iter().zip(indices) {
                    advance(&mut places[lane.to_usize() - first], true);
                    advance(&mut places[index.to_usize() - first], lane != index);
                }
            } else {
                lanes
                    .iter()
                    .for_each(|lane| _ = advance(&mut places[lane.to_usize() - first], true));
            }
            Ok(Part { entries, first, places })
        };
        pool.map(0..parts, count).into_iter().collect()
    }

    fn place_parts<O: Index, I: Index, V: Payload>(
        &self,
        parts: &mut [Part<O>],
        (lanes, indices, values): (&[I], &[I], &[V]),
        mirror: impl Fn(V) -> V + Sync,
        to_indices: &mut [I],
        to_values: &mut [V],
    ) {
        let (to_indices, to_values) = (Shared::new(to_indices), Shared::new(to_values));
        let mirrors = self.symmetry != Symmetry::General;
        self.settings.pool.for_each(parts.iter_mut(), |Part { entries, first, places }| {
            // Copies, since what is captured would be loaded again after each store.
            let (first, places, mirrors) = (*first, &mut places[..], mirrors);
            let (to_indices, to_values) = (to_indices, to_values);
            let mut put = |lane: I, index: I, value: V, stays: bool| {
                let at = advance(&mut places[lane.to_usize() - first], stays);
                // SAFETY: this part counted the same entries, and so was given this place alone.
                let (to_index, to_value) =
                    unsafe { (to_indices.element(at), to_values.element(at)) };
                prefetch_next_line(to_value);
                prefetch_next_line(to_index);
                (*to_index, *to_value) = (index, value);
            };
            let positions = lanes[entries.clone()].iter().zip(&indices[entries.clone()]);
            for ((&lane, &index), &value) in positions.zip(&values[entries.clone()]) {
                if mirrors {
                    // To spare a branch, an entry on the diagonal is mirrored too, and overwritten.
                    put(index, lane, mirror(value), lane != index);
                }
                put(lane, index, value, true);
            }
        });
    }
}

/// Turns each count into a place, and sets the offsets. `None` if they do not hold the total.
fn find_places<O: Index>(parts: &mut [Part<O>], offsets: &mut [O]) -> Option<usize> {
    let mut total = 0;
    for part in &mut *parts {
        for (place, before) in part.places.iter_mut().zip(&mut offsets[part.first + 1..]) {
            total += place.to_usize();
            (*place, *before) =
                (*before, O::truncate(before.to_usize().wrapping_add(place.to_usize())));
        }
    }
    O::from_usize(total)?;
    let mut end = 0;
    for offset in &mut *offsets {
        end += offset.to_usize();
        *offset = O::truncate(end);
    }
    for part in parts {
        let starts = part.places.iter_mut().zip(&offsets[part.first..]);
        starts.for_each(|(place, start)| *place = O::truncate(place.to_usize() + start.to_usize()));
    }
    Some(total)
}

/// From the least of two arrays' elements to the greatest.
fn reach<I: Index>(first: &[I], second: &[I], vectors: Vectors) -> Range<usize> {
    let widen = |(least, most): (I, I), &lane: &I| (least.min(lane), most.max(lane));
    let (least, most) = vectors.run(
        #[inline(always)]
        || second.iter().fold(first.iter().fold((first[0], first[0]), widen), widen),
    );
    least.to_usize()..most.to_usize() + 1
}

/// Gives a count, and adds one to it if it `counts`.
#[inline(always)]
fn advance<O: Index>(count: &mut O, counts: bool) -> usize {
    std::mem::replace(count, O::truncate(count.to_usize().wrapping_add(counts.into()))).to_usize()
}

/// Too many lanes grow at once for the processor to follow them.
#[inline(always)]
pub(super) fn prefetch_next_line<E>(element: &E) {
    if size_of::<E>() > 0 {
        prefetch_at(std::ptr::from_ref(element).wrapping_byte_add(64));
    }
}
