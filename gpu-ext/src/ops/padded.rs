//! ELL, HYB and Blocked-ELL on the device, in their own layouts.

use super::pattern::{Coo, Indices, PADDING, Target};
use crate::Error;
use crate::analysis::filled;
use crate::host::descriptor::Direction;
use crate::host::internal::Walk;
use crate::host::{AnyPattern, Block, Index, Pattern};
use crate::runtime::{Argument, Arguments};

/// What a padded format adds to the positions that a [`Walk`] gives.
#[derive(Clone, Copy, Debug)]
pub(super) enum Padded {
    /// The first `slots` are ELL. In HYB, COO entries follow them.
    Ell { slots: usize },
    /// Blocked-ELL with so many `blocks`, padding included.
    Blocked { block: Block, blocks: usize },
}

impl Padded {
    pub(super) fn of<O: Index, I: Index>(pattern: &AnyPattern<&[O], &[I]>) -> Option<Self> {
        match pattern {
            AnyPattern::Ell(ell) => Some(Self::Ell { slots: ell.slots() }),
            AnyPattern::Hyb(hyb) => Some(Self::Ell { slots: hyb.ell().slots() }),
            AnyPattern::BlockedEll(ell) => {
                Some(Self::Blocked { block: ell.block(), blocks: ell.cols().len() })
            }
            _ => None,
        }
    }
}

/// The column of each of the first `slots`, and the entries that follow those. It is `None` if the
/// latter are not grouped by row.
pub(super) fn split_ell(
    target: &Target<'_>,
    pattern: &dyn Walk,
    slots: usize,
) -> Result<Option<(Indices, Coo)>, Error> {
    let settings = target.device.settings();
    let mut cols = filled(PADDING, pattern.slots(), settings)?;
    let mut rows = filled(PADDING, pattern.slots() - slots, settings)?;
    pattern.walk(0..pattern.slots(), &mut |entries| {
        for at in entries {
            cols[at.value] = at.col as u64;
            if let Some(entry) = at.value.checked_sub(slots) {
                rows[entry] = at.row as u64;
            }
        }
    });
    if !rows.is_sorted() {
        return Ok(None);
    }
    let rest = Coo { rows: target.indices(&rows)?, cols: target.indices(&cols[slots..])? };
    Ok(Some((target.indices(&cols[..slots])?, rest)))
}

/// A kernel's `Blocks`.
#[derive(Debug)]
pub(super) struct Blocks {
    block_cols: Indices,
    pub(super) shape: (usize, usize),
    pub(super) dim: usize,
    direction: Direction,
}

impl Blocks {
    pub(super) fn new(
        target: &Target<'_>,
        pattern: &dyn Walk,
        block: Block,
        blocks: usize,
    ) -> Result<Self, Error> {
        let (dim, mut cols) = (block.dim(), filled(PADDING, blocks, target.device.settings())?);
        pattern.walk(0..pattern.slots(), &mut |entries| {
            entries.iter().for_each(|at| cols[at.value / (dim * dim)] = (at.col / dim) as u64);
        });
        let block_cols = target.indices(&cols)?;
        Ok(Self { block_cols, shape: pattern.shape(), dim, direction: block.direction() })
    }
}

impl Argument for Blocks {
    fn write<'a>(&'a self, to: &mut Arguments<'a>) {
        let (row, col) =
            if self.direction == Direction::Row { (self.dim, 1) } else { (1, self.dim) };
        self.block_cols.write(to);
        [self.shape.0, self.shape.1, self.dim, row, col]
            .iter()
            .for_each(|&word| to.word(word as u64));
    }
}
