//! Panels of rows whose entries are sorted by column.
//!
//! For scattered columns this reads `x` in order, and keeps the panel's part of `y` in the cache.
//! Each row is still summed from left to right, so the cut into panels does not show in the result.

use std::ops::Range;

use super::encoding::Encoding;
use crate::analysis::Rows;
use crate::internal::scaled_by_beta;
use crate::ops::spmv::Operands;
use crate::runtime::allocator::Allocator;
use crate::runtime::tasks::{TASK_SIZE, cut, take_front};
use crate::runtime::vector::{Vectors, stream};
use crate::{Error, Scalar};

/// The bytes of `y` that one panel adds to.
const PANEL_BYTES: usize = 128 << 10;
/// An `x` of no more bytes than this stays in a second-level cache, in whatever order it is read.
const CACHED_BYTES: usize = 512 << 10;
/// A tile is the part of a panel in `1 << TILE_BITS` columns.
const TILE_BITS: u32 = u16::BITS;

#[derive(Debug)]
pub(super) struct Tiled {
    /// The number of columns, which no entry reaches.
    width: usize,
    panels: Vec<Panel>,
    /// The row of each entry in its panel, and its column in its tile.
    positions: Vec<[u16; 2]>,
}

#[derive(Debug)]
struct Panel {
    entries: Range<usize>,
    /// Where each row starts among those entries in CSR.
    row_starts: Vec<usize>,
    /// The first column and the entries of each tile that has any.
    tiles: Vec<(usize, Range<usize>)>,
}

impl Tiled {
    /// Whether `x` is large, and sorting by column keeps each row of `a` in its order.
    pub(super) fn suits(a: Rows<'_>, value_size: usize, vectors: Vectors) -> bool {
        a.shape.1 > CACHED_BYTES / value_size && a.are_sorted(vectors)
    }

    pub(super) fn new(
        a: Rows<'_>,
        value_size: usize,
        allocator: &mut Allocator,
    ) -> Result<Self, Error> {
        let (len, pool) = (a.cols.len(), allocator.settings().pool.clone());
        let (most, tall) = (TASK_SIZE.max(len / (4 * pool.threads())), PANEL_BYTES / value_size);
        let split = |rows: Range<usize>| {
            rows.clone().step_by(tall).map(move |row| row..rows.end.min(row + tall))
        };
        let rows: Vec<_> =
            cut(a.shape.0, most, |row| a.start(row)).into_iter().flat_map(split).collect();
        allocator.take(size_of::<usize>() as u64 * a.shape.0 as u64)?;
        let mut positions = allocator.filled(len, [0; 2])?;
        let mut rest = &mut positions[..];
        let parts = rows.into_iter().map(|rows| {
            let len = a.start(rows.end) - a.start(rows.start);
            (rows, take_front(&mut rest, len))
        });
        let panels = pool.map(parts, |(rows, positions)| Panel::sort(a, rows, positions));
        Ok(Self { width: a.shape.1, panels, positions })
    }

    pub(super) fn panels(&self) -> usize {
        self.panels.len()
    }

    pub(super) fn size(&self, panel: usize) -> (usize, usize) {
        (self.panels[panel].row_starts.len(), self.panels[panel].entries.len())
    }

    /// Puts the `values` of a panel, which come row by row, into the order of its tiles.
    pub(super) fn arrange<T: Scalar, E: Encoding<T>>(
        &self,
        panel: usize,
        encoding: E,
        values: &[T],
        items: &mut [E::Item],
    ) {
        let Panel { entries, row_starts, .. } = &self.panels[panel];
        let mut next = row_starts.clone();
        for (item, &[row, _]) in items.iter_mut().zip(&self.positions[entries.clone()]) {
            let entry = &mut next[usize::from(row)];
            (*item, *entry) = (encoding.encode(values[*entry]), *entry + 1);
        }
    }

    /// Computes the part `y` of the product that belongs to one panel, whose `values` are given.
    pub(super) fn multiply<T: Scalar, E: Encoding<T>>(
        &self,
        panel: usize,
        (encoding, items): (E, &[E::Item]),
        Operands { alpha, x, beta }: Operands<'_, T>,
        y: &mut [T],
    ) {
        let Panel { entries, row_starts, tiles } = &self.panels[panel];
        assert_eq!((x.len(), y.len()), (self.width, row_starts.len()));
        y.iter_mut().for_each(|y| *y = scaled_by_beta(beta, *y));
        for (first, tile) in tiles {
            let (positions, items) =
                (&self.positions[entries.clone()][tile.clone()], &items[tile.clone()]);
            let (x, value) = (&x[*first..], |item| encoding.decode(item));
            // SAFETY: `sort` gave the tile only rows of this panel, and columns below the width.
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

impl Panel {
    /// A counting sort, with as many buckets as there are entries to pay for them.
    fn sort(a: Rows<'_>, rows: Range<usize>, positions: &mut [[u16; 2]]) -> Self {
        let (entries, width) = (a.start(rows.start)..a.start(rows.end), a.shape.1);
        let shift = (width / (entries.len() + 1) + 1).next_power_of_two().ilog2().min(TILE_BITS);
        let (mut starts, mut next) = (vec![0; (width >> shift) + 2], 0);
        a.cols[entries.clone()].iter().for_each(|&col| starts[(a.col(col) >> shift) + 1] += 1);
        starts.iter_mut().for_each(|start| next += std::mem::replace(start, next));
        for (row, span) in a.spans(rows.clone()).enumerate() {
            for col in a.cols[span].iter().map(|&col| a.col(col)) {
                assert!(col < width, "the kernel relies on it");
                let at = &mut starts[(col >> shift) + 1];
                (positions[*at], *at) = ([row as u16, col as u16], *at + 1);
            }
        }
        let start = |col: usize| starts.get(col >> shift).copied().unwrap_or(entries.len());
        let firsts = (0..width).step_by(1 << TILE_BITS);
        let tiles = firsts.map(|col| (col, start(col)..start(col.saturating_add(1 << TILE_BITS))));
        let tiles = tiles.filter(|(_, entries)| !entries.is_empty()).collect();
        Self { row_starts: rows.map(|row| a.start(row) - entries.start).collect(), entries, tiles }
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
