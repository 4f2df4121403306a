//! The analysis of CSR-Adaptive: tiles of equal work. `kernels/tiles.cuh` reads what is made here.

use std::ops::Range;

use super::lanes::group_bits;
use super::rows::Rows;
use crate::Error;
use crate::compile::{THREADS, TILE};
use crate::host::Settings;

const WINDOW_BITS: u32 = 11;
const WINDOWS: usize = 32;

/// A matrix cut into tiles, each of whole rows or of one piece of a long row.
///
/// A tile is *narrow* if its columns lie in at most 32 windows of 2,048, as they do in stencils,
/// bands and most meshes. It then stores 16 bits for each, and a product moves a sixth less memory.
#[derive(Debug, Default)]
pub struct Tiles {
    /// Four words for each tile.
    pub tiles: Vec<u64>,
    /// Where each row ends within its tile.
    pub row_ends: Vec<u16>,
    /// The columns of the narrow tiles, in the order in which threads load them.
    pub narrow: Vec<u16>,
    /// The first column of each window of the narrow tiles.
    pub windows: Vec<u64>,
    /// The entries of the other tiles.
    pub wide: Vec<Range<usize>>,
    /// How many entries those are.
    pub wide_entries: usize,
    /// For each long row: the row, its first piece, and the piece after its last.
    pub long_rows: Vec<u64>,
    /// The number of pieces.
    pub pieces: usize,
}

impl Tiles {
    /// Cuts `rows` for warps of `warp` lanes. Without `narrowing`, all tiles are wide.
    ///
    /// # Errors
    /// The host's memory does not hold the tiles.
    pub fn new(
        rows: &Rows,
        warp: usize,
        narrowing: bool,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let narrow = settings.room(if narrowing { rows.cols.len() } else { 0 })?;
        let row_ends = settings.zeros(rows.shape.0)?;
        let mut tiles = Self { narrow, row_ends, ..Self::default() };
        let add = |tiles: &mut Self, entries, first_row, height| {
            tiles.add(rows, entries, first_row, height, warp, narrowing);
        };
        let mut row = 0;
        while row < rows.shape.0 {
            let start = rows.span(row).start;
            let ends =
                rows.offsets[row + 1..].iter().take(TILE / 2).map(|&end| end as usize - start);
            let mut height = 0;
            for end in ends.take_while(|&end| end <= TILE) {
                tiles.row_ends[row + height] = end as u16;
                height += 1;
            }
            if height > 0 {
                add(&mut tiles, start..rows.span(row + height - 1).end, row, height);
            } else {
                let (first_piece, end) = (tiles.pieces, rows.span(row).end);
                for from in (start..end).step_by(TILE) {
                    let piece = tiles.pieces;
                    add(&mut tiles, from..end.min(from + TILE), piece, 0);
                    tiles.pieces += 1;
                }
                tiles.long_rows.extend([row, first_piece, tiles.pieces].map(|word| word as u64));
            }
            row += height.max(1);
        }
        Ok(tiles)
    }

    fn add(
        &mut self,
        rows: &Rows,
        entries: Range<usize>,
        first_row: usize,
        height: usize,
        warp: usize,
        narrowing: bool,
    ) {
        // Narrow columns are padded to a whole tile, so a half-empty tile would save nothing.
        let worthwhile = narrowing && entries.len() > TILE / 2;
        let windows = if worthwhile { self.add_narrow(&rows.cols[entries.clone()]) } else { 0 };
        let columns = if windows > 0 {
            self.windows.len() / WINDOWS - 1
        } else {
            self.wide.push(entries.clone());
            self.wide_entries += entries.len();
            self.wide_entries - entries.len()
        };
        // As many lanes as there are to spare, but not more than the rows can keep busy.
        let spare = THREADS / height.next_power_of_two();
        let bits = group_bits(spare.min(entries.len() / height.max(1) / 2), warp);
        let sizes = [entries.len(), height, windows, bits];
        let sizes = sizes.iter().rev().fold(0, |word, &size| word << 16 | size as u64);
        self.tiles.extend([entries.start as u64, first_row as u64, columns as u64, sizes]);
    }

    /// Stores `cols` as a narrow tile and gives its number of windows, or 0 if it has too many.
    fn add_narrow(&mut self, cols: &[u64]) -> usize {
        let (start, items) = (self.narrow.len(), TILE / THREADS);
        self.narrow.resize(start + TILE, 0);
        let codes = &mut self.narrow[start..];
        let (mut windows, mut used) = ([u64::MAX; WINDOWS], 0);
        // A cache of each window's number, keyed by its low bits, avoids nearly every search.
        let mut guesses = [0u8; 256];
        for (item, cols) in cols.chunks(THREADS).enumerate() {
            for (thread, &col) in cols.iter().enumerate() {
                let window = col >> WINDOW_BITS << WINDOW_BITS;
                let guess = &mut guesses[(col >> WINDOW_BITS) as usize % 256];
                if windows[usize::from(*guess)] != window {
                    let number = windows[..used].iter().position(|&w| w == window).unwrap_or(used);
                    if number == WINDOWS {
                        self.narrow.truncate(start);
                        return 0;
                    }
                    (windows[number], used, *guess) = (window, used.max(number + 1), number as u8);
                }
                codes[thread * items + item] =
                    u16::from(*guess) << WINDOW_BITS | (col - window) as u16;
            }
        }
        self.windows.extend(windows);
        used
    }
}
