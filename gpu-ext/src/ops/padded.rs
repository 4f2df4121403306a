//! ELL and Blocked-ELL on the device, in their own layouts.

use super::pattern::{Numbers, PADDING, Target};
use crate::Error;
use crate::host::descriptor::{Direction, IndexBase};
use crate::host::internal::shifted;
use crate::host::{BlockedEllPattern, EllPattern, Index, Pattern};
use crate::runtime::{Argument, Arguments};

/// The zero-based column of each slot of a validated ELL pattern.
pub(super) fn ell_cols<I: Index>(
    target: &Target<'_>,
    pattern: &EllPattern<&[I]>,
) -> Result<Numbers, Error> {
    let mut cols = crate::analysis::filled(PADDING, pattern.slots(), target.device.settings())?;
    pattern.positions().for_each(|at| cols[at.value] = at.col);
    target.indices(&cols)
}

/// A kernel's `Blocks`.
#[derive(Debug)]
pub(super) struct Blocks {
    block_cols: Numbers,
    pub(super) shape: (usize, usize),
    pub(super) dim: usize,
    direction: Direction,
}

impl Blocks {
    pub(super) fn new<I: Index>(
        target: &Target<'_>,
        pattern: &BlockedEllPattern<&[I]>,
    ) -> Result<Self, Error> {
        let (block, shape) = (pattern.block(), pattern.shape());
        let cols =
            pattern.cols().iter().map(|&col| inside(col, block.covering(shape.1), pattern.base()));
        let block_cols = target.indices_from(cols.len(), cols)?;
        Ok(Self { block_cols, shape, dim: block.dim(), direction: block.direction() })
    }
}

fn inside<I: Index>(index: I, len: usize, base: IndexBase) -> usize {
    Some(shifted(index, base))
        .filter(|&shifted| index != I::PADDING && shifted < len)
        .unwrap_or(PADDING)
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
