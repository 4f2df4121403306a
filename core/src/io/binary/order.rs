//! Whether the values of a dense record, or of each block, run along rows or along columns.
//!
//! rocALUTION stores both by columns and labels them as stored by rows. Only the record's name
//! shows who wrote it: rocALUTION gives the path of the file, rocSPARSE gives none, and both leave
//! stray bytes after the name, where this crate writes zeros.

use super::record::{Compressed, Layout};
use super::{Cause, Error, Medium, Record, RecordKind};
use crate::descriptor::{Direction, IndexBase, Order};
use crate::{Complex, Value};

/// What this crate writes after a name that rocALUTION might have given.
pub(super) const SIGNATURE: &[u8] = b"\0sparsely";

/// How far the order that a record states can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Trust {
    Certain,
    /// The writer may be rocALUTION.
    Doubtful,
    /// rocALUTION steps through a dense matrix with the wrong stride unless it is square.
    Scrambled,
}

pub(super) fn is_path(name: &[u8]) -> bool {
    let endings: [&[u8]; 3] = [b".bin", b".rsio", b".dat"];
    name.contains(&b'/') || endings.iter().any(|ending| name.ends_with(ending))
}

impl Record {
    /// The same record with its dense matrix, or each of its blocks, taken to be stored in `order`,
    /// whatever the file says. `None` for the other kinds, which have no order.
    pub fn with_order(mut self, order: Order) -> Option<Self> {
        let direction = if order == Order::Row { Direction::Row } else { Direction::Column };
        match &mut self.main.layout {
            Layout::Dense(stored) if self.kind == RecordKind::Dense => *stored = direction,
            Layout::Compressed(Compressed { block: Some(block), .. }) => {
                block.direction = direction;
            }
            _ => return None,
        }
        Some(Self { trust: Trust::Certain, ..self })
    }

    /// The shape of what is labelled as stored by rows: the dense matrix, or each block.
    fn row_major_shape(&self) -> Option<(u64, u64)> {
        match self.main.layout {
            Layout::Dense(Direction::Row) => Some(self.shape),
            Layout::Compressed(Compressed {
                direction: Direction::Row,
                block: Some(block),
                ..
            }) if block.direction == Direction::Row => {
                Some((block.shape.0.get(), block.shape.1.get()))
            }
            _ => None,
        }
    }

    /// Corrects the order if rocALUTION wrote this record, and notes if that cannot be told.
    pub(super) fn judge_order(self, medium: &mut dyn Medium) -> Result<Self, Error> {
        let (Some((rows, cols)), Some(offset)) = (self.row_major_shape(), self.name) else {
            return Ok(self);
        };
        let is_dense = self.kind == RecordKind::Dense;
        // rocALUTION writes one record to a file, of floats, from zero, with square blocks.
        let is_alone = offset == self.file.magic().len() as u64 && self.end == medium.size();
        let is_usual = !self.value_type().is_integer() && self.main.base == IndexBase::Zero;
        if !is_alone || !is_usual || self.main.values.len == 0 || (!is_dense && rows != cols) {
            return Ok(self);
        }
        let mut field = [0; Self::NAME_BYTES];
        if !medium.read_at(offset, &mut field) {
            return Err(Cause::Unreadable.at(offset));
        }
        let len = field.iter().take_while(|&&byte| byte != 0).count();
        let (name, rest) = field.split_at_checked(len).unwrap_or_default();
        let is_cleared = rest.iter().all(|&byte| byte == 0);
        let trust = match (is_path(name), is_cleared) {
            _ if name == b"unknown" || rest.starts_with(SIGNATURE) => Trust::Certain,
            (false, true) => Trust::Certain,
            // rocALUTION's writer fails on more columns than rows.
            (false, false) if rows < cols => Trust::Certain,
            (true, false) if rows > cols => Trust::Scrambled,
            (true, false) if rows == cols => {
                return Ok(self.with_order(Order::Column).unwrap_or(self));
            }
            _ => Trust::Doubtful,
        };
        Ok(Self { trust, ..self })
    }

    /// Fails unless the order is known, or makes no difference.
    pub(super) fn check_order(&self, medium: &mut dyn Medium) -> Result<(), Error> {
        let cause = match (self.trust, self.row_major_shape()) {
            (Trust::Scrambled, _) => Cause::Scrambled,
            (Trust::Doubtful, Some(shape)) if self.orders_differ(medium, shape)? => {
                Cause::UnknownOrder
            }
            _ => return Ok(()),
        };
        Err(cause.at(self.main.values.start))
    }

    /// Compares a hash of each reading, which unlike the values themselves takes one forward pass.
    fn orders_differ(
        &self,
        mut medium: &mut dyn Medium,
        (rows, cols): (u64, u64),
    ) -> Result<bool, Error> {
        let mut difference = 0u64;
        for slot in 0..self.main.values.len {
            let value: Complex<f64> = self.main.values.value(&mut medium, slot)?;
            if value == Value::ZERO {
                continue;
            }
            let within = slot.checked_rem(rows.saturating_mul(cols)).unwrap_or(0);
            let (col, row) = super::entries::split(within, rows);
            let hash = |at| mix(mix(mix(value.re.to_bits()) ^ value.im.to_bits()) ^ at);
            let by_columns = slot - within + row * cols + col;
            difference = difference.wrapping_add(hash(slot)).wrapping_sub(hash(by_columns));
        }
        Ok(difference != 0)
    }
}

/// A bijection in which each bit of the input changes about half of the output.
fn mix(bits: u64) -> u64 {
    (0..3).fold(bits, |bits, _| (bits ^ bits >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15))
}
