//! All that `LDLᵀ` knows before it sees a value, as one array of indices.
//!
//! Step `k` eliminates row `order[k]` of the matrix. The other arrays are listed step by step, but
//! name rows as the caller does, so no vector is ever permuted.

use core::ops::Range;

use crate::descriptor::FillMode;
use crate::solvers::checked::get;
use crate::{Array, Error, Index, Scalar};

/// The sizes of an `LDLᵀ` factorisation, from which the length of each of its arrays follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct LdltSizes {
    /// The number of rows, which is also the length of a work vector.
    pub rows: usize,
    /// The length of the matrix's value array.
    pub slots: usize,
    /// The number of its entries in the triangle that is read.
    pub a_entries: usize,
    /// The number of entries of `L` below the diagonal.
    pub l_entries: usize,
}

impl LdltSizes {
    /// The number of indices in the analysis.
    pub const fn analysis_len(self) -> usize {
        let by_row = self.rows.saturating_mul(6).saturating_add(3);
        let of_a = self.a_entries.saturating_mul(2);
        by_row.saturating_add(of_a).saturating_add(self.l_entries.saturating_mul(3))
    }

    /// The number of values in the factor.
    pub const fn factor_len(self) -> usize {
        self.rows.saturating_add(self.l_entries)
    }
}

/// Cuts the indices of an analysis into its seven arrays, by `split_at_checked` or its `mut` form.
macro_rules! cut {
    ($indices:expr, $sizes:expr, $split:ident => $($array:ident),+) => {
        let LdltSizes { rows, a_entries, l_entries, .. } = $sizes;
        let (expected, found) = ($sizes.analysis_len(), $indices.len());
        let wrong = Error::Length { array: Array::Workspace, expected, found };
        if found != expected {
            return Err(wrong);
        }
        let (rest, ends) = ($indices, rows + 1);
        let [$($array),+] = [rows, ends, 2 * a_entries, 2 * rows + ends, 2 * l_entries, ends, l_entries];
        $(let Some(($array, rest)) = rest.$split($array) else { return Err(wrong) };)+
        let _ = rest;
    };
}
pub(super) use cut;

/// The analysis of a symmetric pattern under a permutation, which serves any values.
///
/// [`EliminationTree::analyse`](super::EliminationTree::analyse) writes it. It only borrows its
/// indices, so firmware can keep them in flash: see [`from_raw`](Self::from_raw).
#[derive(Clone, Copy, Debug)]
pub struct LdltAnalysis<'a, I> {
    sizes: LdltSizes,
    triangle: FillMode,
    pub(super) order: &'a [I],
    /// The other row and the slot of each entry of the matrix, at the earlier of its two steps.
    a_entries: Lists<'a, I, [I; 2]>,
    /// The step and the slot of each entry in a row of `L`, in three lists: groups of four whose
    /// columns have the same pattern from that row down, such groups of two, and the rest.
    pub(super) l_rows: Lists<'a, I, [I; 2]>,
    /// The row of each entry in a column of `L`. The values of `L` lie in this order.
    pub(super) l_cols: Lists<'a, I, I>,
}

impl<'a, I: Index> LdltAnalysis<'a, I> {
    /// Adopts the `indices` that an analysis with these `sizes` wrote, perhaps on another machine.
    ///
    /// Only their number is checked. Wrong indices give wrong results, though never a panic.
    ///
    /// # Errors
    /// [`Error::Length`] unless there are [`LdltSizes::analysis_len`] indices.
    pub const fn from_raw(
        sizes: LdltSizes,
        triangle: FillMode,
        indices: &'a [I],
    ) -> Result<Self, Error> {
        cut!(indices, sizes, split_at_checked => order, a_ends, a, row_ends, rows, col_ends, cols);
        Ok(Self {
            sizes,
            triangle,
            order,
            a_entries: Lists { offsets: a_ends, items: a.as_chunks().0 },
            l_rows: Lists { offsets: row_ends, items: rows.as_chunks().0 },
            l_cols: Lists { offsets: col_ends, items: cols },
        })
    }

    /// The sizes of the matrix and of its factor.
    pub const fn sizes(&self) -> LdltSizes {
        self.sizes
    }

    /// Each step, with the row that it eliminates.
    pub(super) fn steps(&self) -> impl Iterator<Item = (usize, usize)> {
        self.order.iter().map(|row| row.to_usize()).enumerate()
    }

    /// The row and the value of each entry in column `col` of the matrix, which `step` eliminates,
    /// among the rows that are not eliminated earlier.
    #[inline]
    pub(super) fn a_col<T: Scalar>(
        &self,
        (step, col): (usize, usize),
        values: &[T],
    ) -> impl Iterator<Item = (usize, T)> {
        let lower = self.triangle == FillMode::Lower;
        self.a_entries.list(step).iter().map(move |&[row, slot]| {
            let (row, value) = (row.to_usize(), get(values, slot.to_usize()));
            let is_mirrored = (row < col) == lower;
            (row, if is_mirrored { value.conj() } else { value })
        })
    }

    /// The slot of each entry of the matrix that is read.
    pub(super) fn a_slots(&self) -> impl Iterator<Item = usize> {
        self.a_entries.items.iter().map(|[_, slot]| slot.to_usize())
    }
}

/// Lists that lie side by side.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lists<'a, I, T> {
    pub(super) offsets: &'a [I],
    pub(super) items: &'a [T],
}

impl<'a, I: Index, T> Lists<'a, I, T> {
    #[inline]
    pub(super) fn range(&self, list: usize) -> Option<Range<usize>> {
        Some(self.offsets.get(list)?.to_usize()..self.offsets.get(list + 1)?.to_usize())
    }

    #[inline]
    fn list(&self, list: usize) -> &'a [T] {
        self.range(list).and_then(|range| self.items.get(range)).unwrap_or_default()
    }
}
