//! rocSPARSE's random matrix, drawn row by row.
//!
//! Upstream throws each entry at a random row, which takes an array of row lengths. Drawing each
//! row's share of the entries that are left gives the same distribution without one.

use core::ops::Range;

use super::{RandomOptions, RandomValues, rng::Rng};
use crate::Entry;
use crate::descriptor::MatrixInitKind;

/// A shape and options, with the counts that follow from them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Parameters {
    shape: (usize, usize),
    /// How many of the first rows are sure to get their diagonal entry.
    diagonal: usize,
    /// How many entries go to random places.
    scattered: u64,
    seed: u64,
    values: RandomValues,
}

impl Parameters {
    pub(super) fn new(shape: (usize, usize), options: RandomOptions) -> Self {
        let (rows, cols) = (shape.0 as u64, shape.1 as u64);
        let count = options.count.unwrap_or_else(|| upstream_count(rows, cols, options.kind));
        let diagonal = if options.full_rank { shape.0.min(shape.1) } else { 0 };
        let scattered = count.min(rows.saturating_mul(cols)).saturating_sub(diagonal as u64);
        Self { shape, diagonal, scattered, seed: options.seed, values: options.values }
    }

    pub(super) fn count(&self) -> u64 {
        self.scattered + self.diagonal as u64
    }
}

fn upstream_count(rows: u64, cols: u64, kind: MatrixInitKind) -> u64 {
    let longer = rows.max(cols);
    match kind {
        MatrixInitKind::TunedAverage => rows.saturating_mul(match cols {
            ..1024 => 64,
            1024..4096 => 32,
            4096..8192 => 16,
            8192..16384 => 8,
            16384.. => 4,
        }),
        MatrixInitKind::Default if longer < 32 => (rows * cols / 4).max(rows),
        MatrixInitKind::Default => {
            let density = if longer > 1000 { 2.0 / longer as f64 } else { 0.02 };
            (rows as f64 * density * cols as f64) as u64
        }
    }
}

/// Each row that has entries, with the number of its scattered ones.
#[derive(Clone, Debug)]
struct Rows {
    parameters: Parameters,
    next: usize,
    left: u64,
    rng: Rng,
}

impl Iterator for Rows {
    type Item = (usize, u64);

    fn next(&mut self) -> Option<(usize, u64)> {
        let Parameters { shape: (rows, cols), diagonal, .. } = self.parameters;
        while self.next < rows && (self.left > 0 || self.next < diagonal) {
            let row = self.next;
            self.next += 1;
            let room = cols as u64 - u64::from(row < diagonal);
            let room_below = ((rows - self.next) as u64).saturating_mul(cols as u64)
                - diagonal.saturating_sub(self.next) as u64;
            let share = self.rng.share(self.left, (rows - row) as u64);
            let len = share.max(self.left.saturating_sub(room_below)).min(room);
            self.left -= len;
            if len > 0 || row < diagonal {
                return Some((row, len));
            }
        }
        None
    }
}

/// The entries, with each row's columns chosen from a window around the diagonal.
#[derive(Clone, Debug)]
pub(super) struct Band {
    rows: Rows,
    reach: usize,
    row: usize,
    window: Range<usize>,
    wanted: u64,
    diagonal_due: bool,
    complex: bool,
    columns: Rng,
    values: Rng,
}

impl Band {
    pub(super) fn new(parameters: Parameters, complex: bool) -> Self {
        let mut rng = Rng::new(parameters.seed);
        let rows = Rows { parameters, next: 0, left: parameters.scattered, rng: rng.fork() };
        let lengths =
            rows.clone().map(|(row, len)| len as usize + usize::from(row < parameters.diagonal));
        let reach = lengths.max().unwrap_or(0).saturating_mul(2).min(parameters.shape.1);
        let (columns, values) = (rng.fork(), rng.fork());
        let (row, window, wanted, diagonal_due) = (0, 0..0, 0, false);
        Self { rows, reach, row, window, wanted, diagonal_due, complex, columns, values }
    }

    fn start_row(&mut self) -> Option<()> {
        (self.row, self.wanted) = self.rows.next()?;
        self.diagonal_due = self.row < self.rows.parameters.diagonal;
        let last = self.row.saturating_add(self.reach).min(self.rows.parameters.shape.1 - 1);
        self.window = last.saturating_sub(self.reach.saturating_mul(2))..last + 1;
        Some(())
    }

    fn value(&mut self, pivot: bool) -> [f64; 2] {
        let Parameters { values, diagonal, .. } = self.rows.parameters;
        let rng = &mut self.values;
        if values == RandomValues::Integers {
            let [re, im] = [(); 2].map(|()| (1 + rng.below(10)) as f64);
            return [re, if self.complex { im } else { 0.0 }];
        }
        let size = match diagonal {
            0 => 1.0,
            _ if pivot => (4.0 + 4.0 * rng.unit()) * (1.0 + rng.signed() / 100.0),
            _ => 0.5,
        };
        match (self.complex, pivot) {
            (true, _) => rng.phase().map(|part| part * size),
            (false, true) => [size, 0.0],
            (false, false) => [size * rng.signed(), 0.0],
        }
    }
}

impl Iterator for Band {
    type Item = Entry<[f64; 2]>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.wanted == 0 && !self.diagonal_due {
            self.start_row()?;
        }
        loop {
            // Taking each column with the chance wanted / candidates samples evenly, in order.
            let candidates = self.window.len() as u64 - u64::from(self.diagonal_due);
            let col = self.window.next()?;
            let pivot = self.diagonal_due && col == self.row;
            if pivot {
                self.diagonal_due = false;
            } else if self.columns.below(candidates) < self.wanted {
                self.wanted -= 1;
            } else {
                continue;
            }
            return Some(Entry { row: self.row, col, value: self.value(pivot) });
        }
    }
}
