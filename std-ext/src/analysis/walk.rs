//! A pattern without its types.

use std::ops::Range;

use super::AnyRows;
use crate::internal::Operator;
use crate::{AnyPattern, Entry, Index, Pattern};

/// The positions of a pattern in any format, with any index types.
pub trait Walk: Sync {
    /// The rows and the columns.
    fn shape(&self) -> (usize, usize);

    /// The length of the value array.
    fn slots(&self) -> usize;

    /// Whether [`walk`](Self::walk) can take a part of the slots.
    fn has_parts(&self) -> bool;

    /// Hands over the positions of `slots` in the order of the format, some at a time. Unless the
    /// pattern [has parts](Self::has_parts), they are all of them.
    fn walk(&self, slots: Range<usize>, visit: &mut dyn FnMut(&[Entry<usize>]));

    /// The rows of `op(A)`, if they are stored as such in types that the kernels have.
    fn stored_rows(&self, operator: Operator) -> Option<AnyRows<'_>>;

    /// A hash of the shape and of each slot's position, by which a plan knows its pattern again.
    fn fingerprint(&self) -> u64 {
        let mix = |a: u64, b: usize| {
            let product = u128::from(a ^ b as u64) * 0x9E37_79B9_7F4A_7C15;
            (product >> 64) as u64 ^ product as u64
        };
        let mut sum = mix(mix(mix(1, self.shape().0), self.shape().1), self.slots());
        self.walk(0..self.slots(), &mut |entries| {
            let hashes = entries.iter().map(|at| mix(mix(mix(2 << 60, at.value), at.row), at.col));
            sum = hashes.fold(sum, u64::wrapping_add);
        });
        sum
    }
}

impl<O: Index, I: Index> Walk for AnyPattern<&[O], &[I]> {
    fn shape(&self) -> (usize, usize) {
        Pattern::shape(self)
    }

    fn slots(&self) -> usize {
        Pattern::slots(self)
    }

    fn has_parts(&self) -> bool {
        matches!(self, Self::Csr(_) | Self::Csc(_) | Self::Coo(_))
    }

    fn walk(&self, slots: Range<usize>, visit: &mut dyn FnMut(&[Entry<usize>])) {
        const BATCH: usize = 128;
        let (mut batch, mut len) = ([Entry { row: 0, col: 0, value: 0 }; BATCH], 0);
        let mut push = |row, col, slot| {
            (batch[len % BATCH], len) = (Entry { row, col, value: slot }, (len + 1) % BATCH);
            if len == 0 {
                visit(&batch);
            }
        };
        let at = |indices: &[I], slot: usize| indices[slot].to_zero_based(self.base());
        let compressed = match *self {
            Self::Csr(csr) => Some((csr.into_arrays(), true)),
            Self::Csc(csc) => Some((csc.into_arrays(), false)),
            _ => None,
        };
        if let Some(((offsets, indices), by_row)) = compressed {
            let base = self.base();
            let first = offsets[1..].partition_point(|&end| end.to_zero_based(base) <= slots.start);
            let mut start = slots.start;
            for (lane, &end) in offsets[1..].iter().enumerate().skip(first) {
                let end = end.to_zero_based(base).min(slots.end);
                for (slot, &index) in (start..end).zip(&indices[start..]) {
                    let index = index.to_zero_based(base);
                    let (row, col) = if by_row { (lane, index) } else { (index, lane) };
                    push(row, col, slot);
                }
                start = end;
                if start == slots.end {
                    break;
                }
            }
        } else if let Self::Coo(coo) = self {
            slots.for_each(|slot| push(at(coo.rows(), slot), at(coo.cols(), slot), slot));
        } else {
            let push: &mut dyn FnMut(usize, usize, usize) = &mut push;
            self.positions().for_each(|at| push(at.row, at.col, at.value));
        }
        visit(&batch[..len]);
    }

    fn stored_rows(&self, operator: Operator) -> Option<AnyRows<'_>> {
        AnyRows::of(operator.rows(self)?)
    }
}
