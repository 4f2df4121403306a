//! The analysis of a triangular solve. `kernels/solve.cu` reads what is made here.

use super::{Rows, accumulate, filled, group_bits};
use crate::Error;
use crate::host::Settings;

/// The rows of a strict triangle by level: each needs only rows of earlier levels.
#[derive(Debug)]
pub struct Levels {
    /// The rows, by level and then by the number of lanes that they take.
    pub order: Vec<usize>,
    /// Their entries, in that order.
    pub entries: Rows,
    /// What each warp does: `first place << 16 | rows << 8 | group bits`. Its rows are of one
    /// level, so its lanes never wait for each other.
    pub tasks: Vec<u64>,
}

impl Levels {
    /// Orders a triangle that is the lower one if `forward`, for warps of `warp` lanes.
    ///
    /// # Errors
    /// The host's memory does not hold the analysis.
    pub fn new(
        strict: &Rows,
        forward: bool,
        warp: usize,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let size = strict.height();
        let mut levels = filled(0, size, settings)?;
        for step in 0..size {
            let row = if forward { step } else { size - 1 - step };
            let needed = strict.cols[strict.row(row)].iter().map(|&col| levels[col] + 1);
            levels[row] = needed.max().unwrap_or(0);
        }

        let mut starts = filled(0, size + 1, settings)?;
        levels.iter().for_each(|&level| starts[level] += 1);
        accumulate(&mut starts);
        let mut order = filled(0, size, settings)?;
        for (row, &level) in levels.iter().enumerate() {
            order[starts[level]] = row;
            starts[level] += 1;
        }

        // A lane takes two entries at a time.
        let bits = |&row: &usize| group_bits(strict.row(row).len().div_ceil(2), warp);
        let (mut tasks, mut place) = (Vec::new(), 0);
        for level in order.chunk_by_mut(|&a, &b| levels[a] == levels[b]) {
            level.sort_by_key(|row| std::cmp::Reverse(bits(row)));
            let mut rest = &level[..];
            while let Some(bits) = rest.first().map(bits) {
                let rows = rest.len().min(warp >> bits);
                tasks.push((place as u64) << 16 | (rows << 8 | bits) as u64);
                (place, rest) = (place + rows, &rest[rows..]);
            }
        }
        Ok(Self { entries: reordered(strict, &order, settings)?, order, tasks })
    }
}

fn reordered(rows: &Rows, order: &[usize], settings: &Settings) -> Result<Rows, Error> {
    let mut offsets = settings.room(order.len() + 1)?;
    let mut cols = settings.room(rows.cols.len())?;
    let mut sources = settings.room(rows.cols.len())?;
    offsets.push(0);
    for &row in order {
        cols.extend_from_slice(&rows.cols[rows.row(row)]);
        sources.extend(rows.row(row).map(|entry| rows.source(entry)));
        offsets.push(cols.len());
    }
    Ok(Rows { width: rows.width, offsets, cols, sources })
}
