//! The entries of a conversion's source, in the order that its target needs.

use super::Conversion;
use crate::descriptor::StorageMode;
use crate::matrix::group::{Groups, Walk};
use crate::{Block, Error, SparseFormat};

/// The shape and the entries that are to be converted, in their own order.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub(super) shape: (usize, usize),
    pub(super) walk: Walk<'a>,
}

/// One entry of a [`Stream`].
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) row: usize,
    pub(super) col: usize,
    /// Its place in the source's values.
    pub(super) slot: usize,
    /// Whether it adds to the entry before it.
    pub(super) repeat: bool,
}

/// A source, either as it stands or sorted into a workspace.
///
/// ELL and HYB get each row's entries together, and Blocked-ELL each block's. Sorted CSR and CSC
/// get them in ascending order along either axis, and the other sorted formats by row.
#[allow(missing_debug_implementations, reason = "nothing outside the crate can name it")]
pub struct Stream<'a> {
    pub(super) conversion: &'a Conversion,
    pub(super) format: SparseFormat,
    source: Source<'a>,
    groups: Option<Groups<'a>>,
}

impl<'a> Stream<'a> {
    pub(super) fn workspace(
        conversion: &Conversion,
        format: SparseFormat,
        source: Source<'_>,
    ) -> usize {
        let stream = Stream { conversion, format, source, groups: None };
        stream.entries_to_sort().map_or(0, |entries| Groups::workspace(stream.lanes(), entries))
    }

    pub(super) fn new(
        conversion: &'a Conversion,
        format: SparseFormat,
        source: Source<'a>,
        workspace: &'a mut [usize],
    ) -> Result<Self, Error> {
        let stream = Self { conversion, format, source, groups: None };
        let Some(entries) = stream.entries_to_sort() else { return Ok(stream) };
        let block = stream.block();
        if block.is_some_and(|block| source.shape.1.checked_mul(block.dim()).is_none()) {
            return Err(Error::IndexOverflow);
        }
        // Within a block row, entries sort by column and then by row, which keeps blocks together.
        let walk = |visit: &mut dyn FnMut(usize, usize, usize)| match block {
            None => (source.walk)(visit),
            Some(block) => (source.walk)(&mut |row, col, slot| {
                let (block_row, inner_row) = block.split(row);
                visit(block_row, col * block.dim() + inner_row, slot);
            }),
        };
        let groups = Groups::build(stream.lanes(), entries, &walk, stream.sorts(), workspace)?;
        Ok(Self { groups: Some(groups), ..stream })
    }

    pub(super) fn shape(&self) -> (usize, usize) {
        self.source.shape
    }

    /// Calls `visit` with each entry, in order.
    pub(super) fn for_each(&self, visit: &mut dyn FnMut(Step)) {
        let (sorts, mut previous) = (self.sorts(), None);
        let mut step = |row, col, slot| {
            let repeat = sorts && previous.replace((row, col)) == Some((row, col));
            visit(Step { row, col, slot, repeat });
        };
        match (self.groups, self.block()) {
            (None, _) => (self.source.walk)(&mut step),
            (Some(groups), None) => groups.walk(step),
            (Some(groups), Some(block)) => groups.walk(|block_row, key, slot| {
                let (col, inner_row) = block.split(key);
                step(block_row * block.dim() + inner_row, col, slot);
            }),
        }
    }

    /// Calls `visit` with each entry, and with its rank: the number of entries before it in its
    /// row, or for Blocked-ELL that of the blocks before its own in their block row.
    pub(super) fn for_each_ranked(&self, visit: &mut dyn FnMut(Step, usize)) {
        let (block, mut previous, mut rank) = (self.block(), None, 0);
        self.for_each(&mut |step| {
            let coarse = |index| block.map_or(index, |block| block.split(index).0);
            let (lane, index) = (coarse(step.row), coarse(step.col));
            rank = match previous.replace((lane, index)) {
                Some(same) if same == (lane, index) && self.sorts() => rank,
                Some((same, _)) if same == lane => rank + 1,
                _ => 0,
            };
            visit(step, rank);
        });
    }

    /// The number of rows, or of block rows.
    pub(super) fn lanes(&self) -> usize {
        self.block().map_or(self.shape().0, |block| block.covering(self.shape().0))
    }

    pub(super) fn block(&self) -> Option<Block> {
        (self.format == SparseFormat::BlockedEll).then_some(self.conversion.block)
    }

    fn sorts(&self) -> bool {
        self.conversion.storage_mode == StorageMode::Sorted || self.block().is_some()
    }

    /// The number of entries, unless their order already suits the target.
    fn entries_to_sort(&self) -> Option<usize> {
        let (mut entries, mut last) = (0, (0, 0));
        let (mut rows_together, mut by_row, mut by_col) = (true, true, true);
        (self.source.walk)(&mut |row, col, _| {
            rows_together &= last.0 <= row;
            by_row &= last <= (row, col);
            by_col &= (last.1, last.0) <= (col, row);
            (entries, last) = (entries + 1, (row, col));
        });
        let suits = match (self.format, self.sorts()) {
            (SparseFormat::BlockedEll, _) => entries == 0,
            (SparseFormat::Csr | SparseFormat::Csc, true) => by_row || by_col,
            (_, true) => by_row,
            (SparseFormat::Ell | SparseFormat::Hyb, false) => rows_together,
            (_, false) => true,
        };
        (!suits).then_some(entries)
    }
}
