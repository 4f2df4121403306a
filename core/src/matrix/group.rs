//! Entries of any format, listed lane by lane in a workspace.

use crate::matrix::pairs::pairs;
use crate::matrix::sort::sort_pairs;
use crate::{Array, Error};

/// Calls its argument with the lane, the index and the slot of each entry.
pub(crate) type Walk<'a> = &'a dyn Fn(&mut dyn FnMut(usize, usize, usize));

/// The index and the slot of each entry, sorted by lane.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Groups<'a> {
    offsets: &'a [usize],
    indices: &'a [usize],
    slots: &'a [usize],
}

impl<'a> Groups<'a> {
    /// The length of the workspace.
    pub(crate) const fn workspace(lanes: usize, entries: usize) -> usize {
        lanes.saturating_add(1).saturating_add(entries.saturating_mul(2))
    }

    /// A counting sort by lane, then perhaps a sort of each lane. Both are stable.
    pub(crate) fn build(
        lanes: usize,
        entries: usize,
        walk: Walk<'_>,
        sort: bool,
        workspace: &'a mut [usize],
    ) -> Result<Self, Error> {
        let short = too_short(Self::workspace(lanes, entries), workspace.len());
        let (offsets, rest) =
            workspace.split_at_mut_checked(lanes.saturating_add(1)).ok_or(short)?;
        let (indices, rest) = rest.split_at_mut_checked(entries).ok_or(short)?;
        let slots = rest.get_mut(..entries).ok_or(short)?;

        offsets.fill(0);
        walk(&mut |lane, _, _| {
            advance(offsets, lane);
        });
        // Each count becomes its lane's start, and placing the entries moves that to its end.
        let mut start = 0;
        for offset in offsets.iter_mut() {
            start += core::mem::replace(offset, start);
        }
        walk(&mut |lane, index, slot| {
            let at = advance(offsets, lane);
            if let (Some(to_index), Some(to_slot)) = (indices.get_mut(at), slots.get_mut(at)) {
                (*to_index, *to_slot) = (index, slot);
            }
        });
        for [&from, &to] in pairs(offsets).filter(|_| sort) {
            if let (Some(indices), Some(slots)) =
                (indices.get_mut(from..to), slots.get_mut(from..to))
            {
                sort_pairs(indices, slots);
            }
        }
        Ok(Self { offsets, indices, slots })
    }

    /// Reads what [`build`](Self::build) left in a workspace.
    pub(crate) fn adopt(lanes: usize, entries: usize, built: &'a [usize]) -> Result<Self, Error> {
        let short = too_short(Self::workspace(lanes, entries), built.len());
        let (offsets, rest) = built.split_at_checked(lanes.saturating_add(1)).ok_or(short)?;
        let (indices, rest) = rest.split_at_checked(entries).ok_or(short)?;
        Ok(Self { offsets, indices, slots: rest.get(..entries).ok_or(short)? })
    }

    /// Whether the lanes lie side by side, and together hold every entry.
    pub(crate) fn is_partition(&self) -> bool {
        // `is_sorted` keeps a panic path.
        let ascend = pairs(self.offsets).all(|[a, b]| a <= b);
        ascend && self.offsets.last() == Some(&self.slots.len())
    }

    /// Whether a sorted lane holds `slot` at `index`.
    pub(crate) fn contains(&self, lane: usize, index: usize, slot: usize) -> bool {
        let (slots, indices) = self.arrays(lane);
        let from = indices.partition_point(|&other| other < index);
        let to = indices.partition_point(|&other| other <= index);
        let at = slots.get(from..to).and_then(|equal| equal.binary_search(&slot).ok());
        at.is_some_and(|at| indices.get(from + at) == Some(&index))
    }

    /// The slot and the index of each entry of one lane.
    pub(crate) fn lane(&self, lane: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
        let (slots, indices) = self.arrays(lane);
        slots.iter().copied().zip(indices.iter().copied())
    }

    /// Calls `visit` with the lane, the index and the slot of each entry, in order.
    pub(crate) fn walk(&self, mut visit: impl FnMut(usize, usize, usize)) {
        for lane in 0..self.offsets.len().saturating_sub(1) {
            self.lane(lane).for_each(|(slot, index)| visit(lane, index, slot));
        }
    }

    fn arrays(&self, lane: usize) -> (&'a [usize], &'a [usize]) {
        let ends = self.offsets.get(lane..).and_then(<[_]>::first_chunk);
        let &[from, to] = ends.unwrap_or(&[0, 0]);
        let part = |array: &'a [usize]| array.get(from..to).unwrap_or_default();
        (part(self.slots), part(self.indices))
    }
}

const fn too_short(expected: usize, found: usize) -> Error {
    Error::Length { array: Array::Workspace, expected, found }
}

/// Adds one to the offset that ends `lane`, and returns what it was.
fn advance(offsets: &mut [usize], lane: usize) -> usize {
    let offset = offsets.get_mut(lane.wrapping_add(1));
    offset.map_or(usize::MAX, |offset| core::mem::replace(offset, *offset + 1))
}
