//! Random sparse matrices, as lists of entries.

use std::collections::BTreeMap;

use sparsely_core::descriptor::{DiagType, FillMode};

use crate::model::{NAN, ONE, ZERO};
use crate::{Draw, Model, Number};

/// What is special about a [`Sample`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// No rows, no columns, or neither.
    EmptyShape,
    /// No entries.
    NoEntries,
    /// Sorted entries anywhere, a few of them zero, and some rows empty.
    Scattered,
    /// As scattered, but in any order and with repeats.
    Unsorted,
    /// A few diagonals.
    Banded,
    /// Dense blocks.
    Blocks,
    /// One row of thousands of entries among short ones. In a square matrix they repeat.
    HugeRow,
    /// Hundreds of rows whose lengths follow a power law.
    Skewed,
}

impl Kind {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::EmptyShape,
        Self::NoEntries,
        Self::Scattered,
        Self::Unsorted,
        Self::Banded,
        Self::Blocks,
        Self::HugeRow,
        Self::Skewed,
    ];
    /// The small kinds that have entries.
    pub const SMALL: &[Self] = &[Self::Scattered, Self::Unsorted, Self::Banded, Self::Blocks];

    /// Whether the dense calculation takes a while.
    pub fn is_large(self) -> bool {
        matches!(self, Self::HugeRow | Self::Skewed)
    }

    /// A shape that suits this kind.
    pub fn shape(self, square: bool, draw: &mut Draw) -> (usize, usize) {
        let (rows, cols) = match self {
            Self::EmptyShape if square => (0, 0),
            Self::EmptyShape => draw.pick(&[(0, 0), (0, 3), (3, 0)]),
            Self::HugeRow => (draw.rng.usize(3..7), draw.rng.usize(3200..4400)),
            Self::Skewed => (draw.rng.usize(130..270), draw.rng.usize(130..270)),
            _ => (draw.rng.usize(1..36), draw.rng.usize(1..36)),
        };
        (rows, if square { rows } else { cols })
    }
}

/// A sparse matrix in no format yet.
#[derive(Clone, Debug)]
pub struct Sample {
    /// The number of rows and of columns.
    pub shape: (usize, usize),
    /// The row, the column and the value of each entry.
    pub entries: Vec<(usize, usize, Number)>,
}

impl Sample {
    /// A matrix of this kind, with a shape of its choosing.
    pub fn new(kind: Kind, square: bool, draw: &mut Draw) -> Self {
        Self::with_shape(kind, kind.shape(square, draw), draw)
    }

    /// A matrix of this kind and shape.
    pub fn with_shape(kind: Kind, shape: (usize, usize), draw: &mut Draw) -> Self {
        let mut positions =
            if shape.0 * shape.1 == 0 { vec![] } else { positions(kind, shape, draw) };
        if kind == Kind::Unsorted {
            positions.extend_from_within(..positions.len() / 4);
            draw.rng.shuffle(&mut positions);
        } else {
            positions.sort_unstable();
            if kind != Kind::HugeRow || shape.0 != shape.1 {
                positions.dedup();
            }
        }
        // Values that are all alike, or small integers, are what a packed plan looks for.
        let style = draw.rng.u8(..6);
        let mut value = || match (style, draw.number()) {
            (0, _) => ONE,
            (1, number) => Number::new((9.0 * number.re).round(), (9.0 * number.im).round()),
            (_, number) if number.re.abs() < 0.05 => ZERO,
            (_, number) => number,
        };
        Self {
            shape,
            entries: positions.into_iter().map(|(row, col)| (row, col, value())).collect(),
        }
    }

    /// The same matrix, dense.
    pub fn model(&self) -> Model {
        let mut model = Model::zeros(self.shape);
        self.entries.iter().for_each(|&(row, col, value)| model.add(row, col, value));
        model
    }

    /// The same matrix, sorted by row, with repeats summed in the type under test.
    #[must_use]
    pub fn sorted(&self, draw: &Draw) -> Self {
        let mut sums = BTreeMap::new();
        for &(row, col, value) in &self.entries {
            sums.entry((row, col))
                .and_modify(|sum| *sum = draw.rounded(*sum + value))
                .or_insert(value);
        }
        let entries = sums.into_iter().map(|((row, col), value)| (row, col, value)).collect();
        Self { shape: self.shape, entries }
    }

    /// The most entries in a row and a column of the same number together.
    pub(crate) fn terms(&self) -> usize {
        let mut counts = vec![0; self.shape.0.max(self.shape.1)];
        self.entries.iter().flat_map(|entry| [entry.0, entry.1]).for_each(|lane| counts[lane] += 1);
        counts.into_iter().max().unwrap_or(0)
    }

    /// Returns one triangle, with ones for a unit diagonal, and puts NaN in all other entries.
    pub(crate) fn keep_triangle(&mut self, fill_mode: FillMode, diag_type: DiagType) -> Self {
        let unit = diag_type == DiagType::Unit;
        let mut entries: Vec<_> = (0..self.shape.0).filter(|_| unit).map(|i| (i, i, ONE)).collect();
        for (row, col, value) in &mut self.entries {
            if if row == col { !unit } else { (row > col) == (fill_mode == FillMode::Lower) } {
                entries.push((*row, *col, *value));
            } else {
                *value = NAN;
            }
        }
        Self { shape: self.shape, entries }
    }
}

fn positions(kind: Kind, (rows, cols): (usize, usize), draw: &mut Draw) -> Vec<(usize, usize)> {
    let rng = &mut draw.rng;
    let mut positions = Vec::new();
    match kind {
        Kind::EmptyShape | Kind::NoEntries => {}
        Kind::Scattered | Kind::Unsorted => {
            let count = rng.usize(1..=(rows * cols).min(6 * rows));
            positions.extend((0..count).map(|_| (rng.usize(..rows), rng.usize(..cols))));
            positions.retain(|&(row, _)| row % 5 != 3);
        }
        Kind::Banded => {
            for offset in [-rng.isize(2..9), -1, 0, 1, rng.isize(2..9)] {
                let diagonal = (0..rows).filter_map(|i| Some((i, i.checked_add_signed(offset)?)));
                positions.extend(diagonal);
            }
        }
        Kind::Blocks => {
            let dim = rng.usize(2..5);
            for _ in 0..rows {
                let (row, col) = (rng.usize(..rows) / dim * dim, rng.usize(..cols) / dim * dim);
                positions.extend((0..dim * dim).map(|at| (row + at / dim, col + at % dim)));
            }
        }
        Kind::HugeRow => {
            let huge = rng.usize(..rows);
            positions.extend((0..3200).map(|col| (huge, col % cols)));
            positions.extend((0..3 * rows).map(|_| (rng.usize(..rows), rng.usize(..cols))));
        }
        Kind::Skewed => {
            let skewed = |rng: &mut fastrand::Rng| (rows as f64 * rng.f64().powi(4)) as usize;
            positions.extend((0..12 * rows).map(|_| (skewed(rng) * 7 % rows, rng.usize(..cols))));
        }
    }
    positions.retain(|&(row, col)| row < rows && col < cols);
    positions
}
