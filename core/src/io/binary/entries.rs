//! Walks a record's values in order, and works out and checks the position of each.

use core::{iter::FusedIterator, marker::PhantomData};

use super::record::{Compressed, Layout, Part};
use super::{Cause, Error, Medium, Record};
use crate::descriptor::Direction;
use crate::{Complex, Entry, Value};

/// The entries of a [`Record`]. It ends after the first error: a bad offset or index, a value
/// that `T` cannot hold, or a failure of the medium.
#[derive(Clone, Debug)]
#[must_use = "a record is only read as its entries are taken"]
pub struct Entries<T, M> {
    medium: M,
    shape: (u64, u64),
    part: Option<Part>,
    overflow: Option<Part>,
    slot: u64,
    /// How many offsets have been read, and the last of them counted from zero.
    offsets_read: u64,
    lane_end: u64,
    value: PhantomData<T>,
}

/// Turns (row, column) into (lane, index within it), and back.
pub(super) fn orient<T>(direction: Direction, (a, b): (T, T)) -> (T, T) {
    if direction == Direction::Row { (a, b) } else { (b, a) }
}

/// Splits a slot into its lane and its index. Lanes of no width have no slots.
pub(super) fn split(slot: u64, width: u64) -> (u64, u64) {
    (slot.checked_div(width).unwrap_or(0), slot.checked_rem(width).unwrap_or(0))
}

impl<T: Value, M: Medium> Entries<T, M> {
    pub(super) const fn new(record: &Record, medium: M) -> Self {
        let (shape, part, overflow) = (record.shape, Some(record.main), record.overflow);
        let value = PhantomData;
        Self { medium, shape, part, overflow, slot: 0, offsets_read: 0, lane_end: 0, value }
    }

    #[inline]
    fn advance(&mut self) -> Result<Option<Entry<T, u64>>, Error> {
        while let Some(part) = self.part {
            let slot = self.slot;
            if slot == part.values.len {
                if let Layout::Compressed(lanes) = part.layout {
                    self.find_lane(&lanes, part.base as u64, u64::MAX)?;
                }
                (self.part, self.slot) = (self.overflow.take(), 0);
                continue;
            }
            self.slot += 1;
            let Some((row, col)) = self.position(&part, slot)? else { continue };
            let filled = matches!(
                part.layout,
                Layout::Diagonals { .. } | Layout::Compressed(Compressed { block: Some(_), .. })
            );
            if filled && part.values.value::<Complex<f64>>(&mut self.medium, slot)? == Value::ZERO {
                continue;
            }
            let value = part.values.value(&mut self.medium, slot)?;
            return Ok(Some(Entry { row, col, value }));
        }
        Ok(None)
    }

    /// The row and column of a slot, unless it is padding.
    #[inline]
    fn position(&mut self, part: &Part, slot: u64) -> Result<Option<(u64, u64)>, Error> {
        let (base, (height, width), medium) = (part.base as u64, self.shape, &mut self.medium);
        Ok(match part.layout {
            Layout::Dense(order) => Some(orient(order, split(slot, orient(order, self.shape).1))),
            Layout::Compressed(lanes) => Some(self.compressed(&lanes, base, slot)?),
            Layout::Coo { rows, cols } => Some((
                rows.index(medium, slot, (base, height))?,
                cols.index(medium, slot, (base, width))?,
            )),
            Layout::Diagonals { offsets } => {
                let (diagonal, row) = split(slot, height);
                let col = row.checked_add_signed(offsets.integer(medium, diagonal)?);
                col.filter(|&col| col < width).map(|col| (row, col))
            }
            Layout::Ell { cols } if cols.integer(medium, slot)? == -1 => None,
            Layout::Ell { cols } => {
                Some((split(slot, height).1, cols.index(medium, slot, (base, width))?))
            }
        })
    }

    #[inline]
    fn compressed(
        &mut self,
        lanes: &Compressed,
        base: u64,
        slot: u64,
    ) -> Result<(u64, u64), Error> {
        if slot < lanes.diagonal {
            return Ok((slot, slot));
        }
        let (entry, (down, across), (height, width)) = match lanes.block {
            None => (slot, (0, 0), self.shape),
            Some(block) => {
                let inner = split(slot % block.area, orient(block.direction, block.shape).1.get());
                let blocks = (self.shape.0 / block.shape.0, self.shape.1 / block.shape.1);
                (slot / block.area, orient(block.direction, inner), blocks)
            }
        };
        let lane = self.find_lane(lanes, base, entry)?;
        let limit = orient(lanes.direction, (height, width)).1;
        let index = lanes.indices.index(&mut self.medium, entry, (base, limit))?;
        let (row, col) = orient(lanes.direction, (lane, index));
        Ok(lanes.block.map_or((row, col), |block| {
            (row * block.shape.0.get() + down, col * block.shape.1.get() + across)
        }))
    }

    /// Checks offsets until one lies past `entry`, and returns the lane that it ends.
    #[inline]
    fn find_lane(&mut self, lanes: &Compressed, base: u64, entry: u64) -> Result<u64, Error> {
        while self.lane_end <= entry && self.offsets_read < lanes.offsets.len {
            let position = self.offsets_read;
            let least = if position + 1 == lanes.offsets.len { lanes.indices.len } else { 0 };
            let least = least.max(self.lane_end).max(lanes.diagonal);
            let most = if position == 0 { lanes.diagonal } else { lanes.indices.len };
            let value = lanes.offsets.integer(&mut self.medium, position)?;
            let offset = u64::try_from(value).ok().and_then(|offset| offset.checked_sub(base));
            let bad = Cause::BadOffset { value }.at(lanes.offsets.offset(position));
            self.lane_end = offset.filter(|offset| (least..=most).contains(offset)).ok_or(bad)?;
            self.offsets_read += 1;
        }
        Ok(self.offsets_read.saturating_sub(2))
    }
}

impl<T: Value, M: Medium> Iterator for Entries<T, M> {
    type Item = Result<Entry<T, u64>, Error>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.advance().inspect_err(|_| self.part = None).transpose()
    }
}

impl<T: Value, M: Medium> FusedIterator for Entries<T, M> {}
