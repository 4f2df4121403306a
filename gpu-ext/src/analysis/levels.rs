//! The schedule of a triangular solve. `kernels/solve.cu` reads what is made here.

use std::cmp::Reverse;

use super::lanes::group_bits;
use super::rows::{Rows, counts_to_starts, select};
use crate::Error;
use crate::host::Settings;
use crate::host::internal::assign_levels;

/// The rows of a strict triangle by level: each needs only rows of earlier levels.
#[derive(Debug)]
pub struct Levels {
    /// The rows, by level and then by the number of lanes that they take.
    pub order: Vec<u64>,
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
        let size = strict.shape.0;
        let (mut order, mut levels) = (settings.room(size)?, settings.zeros(size)?);
        order.extend(
            (0..size as u64).map(|step| if forward { step } else { size as u64 - 1 - step }),
        );
        assign_levels(strict, order.chunks(1), &mut levels);
        sort_by_level(&mut order, &levels, settings)?;

        let level = |row: u64| levels[row as usize];
        // A lane takes two entries at a time.
        let bits = |row: u64| group_bits(strict.span(row as usize).len().div_ceil(2), warp);
        let (mut tasks, mut place) = (Vec::new(), 0);
        for rows in order.chunk_by_mut(|&a, &b| level(a) == level(b)) {
            rows.sort_by_key(|&row| Reverse(bits(row)));
            let mut rest = &rows[..];
            while let Some(bits) = rest.first().copied().map(bits) {
                let count = rest.len().min(warp >> bits);
                tasks.push((place as u64) << 16 | (count << 8 | bits) as u64);
                (place, rest) = (place + count, &rest[count..]);
            }
        }
        let entries = select(strict, order.iter().map(|&row| row as usize), |_, _| true, settings)?;
        Ok(Self { order, entries, tasks })
    }
}

/// Fills `order` with all the rows by a counting sort. Levels count from one.
fn sort_by_level(order: &mut [u64], levels: &[u64], settings: &Settings) -> Result<(), Error> {
    let mut starts = settings.zeros::<u64>(levels.len() + 1)?;
    levels.iter().for_each(|&level| starts[level as usize] += 1);
    counts_to_starts(&mut starts);
    for (row, &level) in levels.iter().enumerate() {
        order[starts[level as usize] as usize] = row as u64;
        starts[level as usize] += 1;
    }
    Ok(())
}
