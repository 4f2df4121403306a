//! Panels of rows whose entries are sorted by column.
//!
//! For scattered columns this reads `x` in order and keeps the panel's part of `y` in the cache,
//! and for short rows it has no ends of rows to mispredict. Each row is still summed from left to
//! right, so the cut into panels does not show in the result.

use std::ops::Range;

use super::coded::{Code, Pack};
use super::{Allot, Listing, Operands, Packed};
use crate::internal::faded;
use crate::ops::tasks::{SHARE, cut};
use crate::vector::stream;
use crate::{Error, Scalar};

/// The bytes of `y` that one panel adds to.
const PANEL_BYTES: usize = 128 << 10;
/// A tile is the part of a panel in `1 << TILE_BITS` columns.
const TILE_BITS: u32 = u16::BITS;

#[derive(Debug)]
struct Tiles<T, C: Code<T>> {
    /// The number of columns, which no entry reaches.
    width: usize,
    panels: Vec<Range<usize>>,
    /// For each panel, the first column and the entries of each tile that has any.
    tiles: Vec<Vec<(usize, Range<usize>)>>,
    /// The row of each entry in its panel, and its column in its tile.
    positions: Vec<[u16; 2]>,
    items: Vec<C::Item>,
    code: C,
}

pub(super) struct Packer;

impl Pack for Packer {
    fn pack<T: Scalar>(
        self,
        a: &Listing<T>,
        code: impl Code<T>,
        allot: &mut Allot<'_>,
    ) -> Result<Box<dyn Packed<T>>, Error> {
        let len = a.cols.len();
        let share =
            if len > SHARE { SHARE.max(len / (4 * allot.settings.get_threads())) } else { len };
        let tall = PANEL_BYTES / size_of::<T>();
        let split = |rows: Range<usize>| {
            rows.clone().step_by(tall).map(move |row| row..rows.end.min(row + tall))
        };
        let shares = cut(a.shape.0, share, |row| a.offsets[row] as usize);
        let panels: Vec<_> = shares.into_iter().flat_map(split).collect();

        let mut positions = allot.filled(len, [0; 2])?;
        let mut items = allot.filled(len, Default::default())?;
        let mut starts = Vec::new();
        let tiles = panels.iter().map(|rows| {
            // A counting sort, with as many buckets as there are entries to pay for them.
            let span = a.span(rows.clone());
            let shift =
                (a.shape.1 / (span.len() + 1) + 1).next_power_of_two().ilog2().min(TILE_BITS);
            starts.clear();
            starts.resize((a.shape.1 >> shift) + 2, 0);
            a.cols[span.clone()].iter().for_each(|&col| starts[(col as usize >> shift) + 1] += 1);
            let mut next = span.start;
            starts.iter_mut().for_each(|start| next += std::mem::replace(start, next));
            a.entries(rows.clone()).for_each(|(row, col, value)| {
                assert!(col < a.shape.1, "the kernel relies on it");
                let at = &mut starts[(col >> shift) + 1];
                positions[*at] = [(row - rows.start) as u16, col as u16];
                items[*at] = code.encode(value);
                *at += 1;
            });
            let start = |col: usize| starts.get(col >> shift).copied().unwrap_or(span.end);
            let firsts = (0..a.shape.1).step_by(1 << TILE_BITS);
            let tiles =
                firsts.map(|col| (col, start(col)..start(col.saturating_add(1 << TILE_BITS))));
            tiles.filter(|(_, entries)| !entries.is_empty()).collect()
        });
        let tiles = tiles.collect();
        Ok(Box::new(Tiles { width: a.shape.1, panels, tiles, positions, items, code }))
    }
}

impl<T: Scalar, C: Code<T>> Packed<T> for Tiles<T, C> {
    fn name(&self) -> &'static str {
        "tiles"
    }

    fn panels(&self) -> &[Range<usize>] {
        &self.panels
    }

    fn multiply(&self, panel: usize, operands: Operands<'_, T>, y: &mut [T]) {
        let Operands { alpha, x, beta, .. } = operands;
        assert_eq!((x.len(), y.len()), (self.width, self.panels[panel].len()));
        y.iter_mut().for_each(|y| *y = faded(beta, *y));
        for (first, entries) in &self.tiles[panel] {
            let (positions, items) =
                (&self.positions[entries.clone()], &self.items[entries.clone()]);
            let (x, value) = (&x[*first..], |item| self.code.decode(item));
            // SAFETY: `pack` gave the tile only rows of this panel, and columns below the width.
            unsafe {
                if alpha == T::ONE {
                    add_tile(positions, items, |item, x| value(item) * x, x, y);
                } else {
                    add_tile(positions, items, |item, x| alpha * (value(item) * x), x, y);
                }
            }
        }
    }
}

/// Adds the `term` of each entry to its element of `y`.
///
/// # Safety
/// Each position must be that of an element of `y` and of one of `x`.
#[inline(always)]
unsafe fn add_tile<T: Scalar, S: Copy>(
    positions: &[[u16; 2]],
    items: &[S],
    term: impl Fn(S, T) -> T,
    x: &[T],
    y: &mut [T],
) {
    let mut add = |[row, col]: [u16; 2], item| {
        // SAFETY: the caller promises that both exist.
        unsafe {
            *y.get_unchecked_mut(usize::from(row)) +=
                term(item, *x.get_unchecked(usize::from(col)));
        };
    };
    let ((positions, last_positions), (items, last_items)) =
        (positions.as_chunks::<8>(), items.as_chunks::<8>());
    for (positions, items) in positions.iter().zip(items) {
        stream(positions);
        stream(items);
        stream(x.as_ptr().wrapping_add(positions[0][1].into()));
        (0..8).for_each(|at| add(positions[at], items[at]));
    }
    last_positions.iter().zip(last_items).for_each(|(&position, &item)| add(position, item));
}
