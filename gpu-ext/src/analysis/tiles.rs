//! The analysis of CSR-Adaptive: tiles of equal work. `kernels/tiles.cuh` reads what is made here.

use std::borrow::Cow;
use std::ops::Range;

use super::lanes::group_bits;
use super::rows::Rows;
use crate::Error;
use crate::compile::{THREADS, TILE};
use crate::host::{Index, Settings};

const WINDOW_BITS: u32 = 11;
const WINDOWS: usize = 32;
/// The tiles that a thread narrows at a time.
const TASK: usize = 32;

/// A matrix cut into tiles, each of whole rows or of one piece of a long row.
///
/// A tile is *narrow* if its columns lie in at most 32 windows of 2,048, as they do in stencils,
/// bands and most meshes. It then stores 16 bits for each, and a product moves a sixth less memory.
#[derive(Debug)]
pub struct Tiles<'a, N: Index = u64> {
    /// Four words for each tile.
    pub tiles: Vec<u64>,
    /// Where each row ends within its tile.
    pub row_ends: Vec<u16>,
    /// The columns of the narrow tiles, in the order in which threads load them.
    pub narrow: Vec<u16>,
    /// The first column of each window of the narrow tiles.
    pub windows: Vec<N>,
    /// The columns of the other tiles.
    pub wide: Cow<'a, [N]>,
    /// For each long row: the row, its first piece, and the piece after its last.
    pub long_rows: Vec<u64>,
    /// The number of pieces.
    pub pieces: usize,
}

struct Tile {
    entries: Range<usize>,
    /// For a piece of a long row, its number among the pieces.
    first_row: usize,
    /// Zero for a piece.
    height: usize,
    /// Zero for a wide tile.
    windows: usize,
}

impl<'a, N: Index> Tiles<'a, N> {
    /// Cuts `rows` for warps of `warp` lanes. Without `narrowing`, all tiles are wide.
    ///
    /// # Errors
    /// The host's memory does not hold the tiles.
    pub fn new(
        rows: &'a Rows<N>,
        warp: usize,
        narrowing: bool,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let mut all = Self {
            tiles: Vec::new(),
            row_ends: settings.zeros(rows.shape.0)?,
            narrow: Vec::new(),
            windows: Vec::new(),
            wide: Cow::Borrowed(&rows.cols),
            long_rows: Vec::new(),
            pieces: 0,
        };
        let mut tiles = all.cut(rows);
        if narrowing {
            all.add_narrow(&mut tiles, &rows.cols, settings)?;
        }
        all.tiles = settings.room(4 * tiles.len())?;
        let (mut narrow_tiles, mut wide_entries) = (0, 0);
        for Tile { entries, first_row, height, windows } in tiles {
            let (next, step) = if windows > 0 {
                (&mut narrow_tiles, 1)
            } else {
                (&mut wide_entries, entries.len())
            };
            let columns = std::mem::replace(next, *next + step);
            // As many lanes as there are to spare, but not more than the rows can keep busy.
            let spare = THREADS / height.next_power_of_two();
            let bits = group_bits(spare.min(entries.len() / height.max(1) / 2), warp);
            let sizes = [entries.len(), height, windows, bits];
            let sizes = sizes.iter().rev().fold(0, |word, &size| word << 16 | size as u64);
            all.tiles.extend([entries.start as u64, first_row as u64, columns as u64, sizes]);
        }
        Ok(all)
    }

    fn cut(&mut self, rows: &Rows<N>) -> Vec<Tile> {
        let (mut tiles, mut row) = (Vec::new(), 0);
        while row < rows.shape.0 {
            let Range { start, end } = rows.span(row);
            let ends = &rows.offsets[row + 1..];
            let ends = &ends[..ends.len().min(TILE / 2)];
            let height = ends.partition_point(|end| end.to_usize() - start <= TILE);
            for (within, end) in self.row_ends[row..].iter_mut().zip(&ends[..height]) {
                *within = (end.to_usize() - start) as u16;
            }
            if height > 0 {
                let entries = start..ends[height - 1].to_usize();
                tiles.push(Tile { entries, first_row: row, height, windows: 0 });
            } else {
                let first_piece = self.pieces;
                for from in (start..end).step_by(TILE) {
                    let entries = from..end.min(from + TILE);
                    tiles.push(Tile { entries, first_row: self.pieces, height, windows: 0 });
                    self.pieces += 1;
                }
                self.long_rows.extend([row, first_piece, self.pieces].map(|word| word as u64));
            }
            row += height.max(1);
        }
        tiles
    }

    /// Tries each tile in a place of its own, on the settings' threads, and then closes the gaps.
    fn add_narrow(
        &mut self,
        tiles: &mut [Tile],
        cols: &[N],
        settings: &Settings,
    ) -> Result<(), Error> {
        // Narrow columns are padded to a whole tile, so a half-empty tile would save nothing.
        let mut tried =
            Vec::from_iter(tiles.iter_mut().filter(|tile| tile.entries.len() > TILE / 2));
        self.narrow = settings.zeros(tried.len() * TILE)?;
        self.windows = settings.zeros(tried.len() * WINDOWS)?;
        let (codes, windows) = (self.narrow.as_chunks_mut().0, self.windows.as_chunks_mut().0);
        let places = codes.chunks_mut(TASK).zip(windows.chunks_mut(TASK));
        settings.for_each(tried.chunks_mut(TASK).zip(places), |(tiles, (codes, windows))| {
            for (tile, (codes, windows)) in tiles.iter_mut().zip(codes.iter_mut().zip(windows)) {
                tile.windows = narrow(&cols[tile.entries.clone()], codes, windows);
            }
        });

        let mut kept = 0;
        for (place, _) in tried.iter().enumerate().filter(|(_, tile)| tile.windows > 0) {
            if kept < place {
                (codes[kept], windows[kept]) = (codes[place], windows[place]);
            }
            kept += 1;
        }
        self.narrow.truncate(kept * TILE);
        self.windows.truncate(kept * WINDOWS);
        if kept > 0 {
            let others = || tiles.iter().filter(|tile| tile.windows == 0).map(|tile| &tile.entries);
            let mut wide = settings.room(others().map(Range::len).sum())?;
            others().for_each(|entries| wide.extend_from_slice(&cols[entries.clone()]));
            self.wide = Cow::Owned(wide);
        }
        Ok(())
    }
}

/// Writes `cols` as a narrow tile and gives its number of windows, or 0 if it has too many. Its
/// places are then untouched, so that their pages need never be mapped.
fn narrow<N: Index>(cols: &[N], codes: &mut [u16; TILE], starts: &mut [N; WINDOWS]) -> usize {
    let (mut windows, mut used, mut found) = ([usize::MAX; WINDOWS], 0, [0; TILE]);
    // A cache of each window's number, keyed by its low bits, avoids nearly every search.
    let mut guesses = [0u8; 256];
    for (item, cols) in cols.chunks(THREADS).take(TILE / THREADS).enumerate() {
        for (of_thread, col) in found.as_chunks_mut::<{ TILE / THREADS }>().0.iter_mut().zip(cols) {
            let (window, within) =
                (col.to_usize() >> WINDOW_BITS, col.to_usize() % (1 << WINDOW_BITS));
            let guess = &mut guesses[window % 256];
            if windows[usize::from(*guess) % WINDOWS] != window {
                let number = windows[..used].iter().position(|&w| w == window).unwrap_or(used);
                if number == WINDOWS {
                    return 0;
                }
                (windows[number], used, *guess) = (window, used.max(number + 1), number as u8);
            }
            of_thread[item] = u16::from(*guess) << WINDOW_BITS | within as u16;
        }
    }
    (*codes, *starts) = (found, windows.map(|window| N::truncate(window << WINDOW_BITS)));
    used
}
