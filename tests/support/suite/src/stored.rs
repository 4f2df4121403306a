//! Samples laid out in each format, straight from rocSPARSE's rules and not by a conversion.

use sparsely_core::descriptor::{Direction, IndexBase};
use sparsely_core::{AnyPattern, Block, BlockedEllPattern, CooAosPattern, CooPattern, CscPattern};
use sparsely_core::{CsrPattern, EllPattern, HybPattern, Index, Matrix, Scalar};
use sparsely_core::{SparseFormat, SparseRef};

use crate::model::{NAN, ZERO};
use crate::{Draw, Number, Sample, narrow};

/// A [`Sample`] in one format. Offsets and indices count from zero, and `None` is padding.
#[derive(Clone, Debug)]
pub struct Stored {
    /// The format.
    pub format: SparseFormat,
    /// The number of rows and of columns.
    pub shape: (usize, usize),
    /// The base that [`arrays`](Self::arrays) adds.
    pub base: IndexBase,
    /// The blocks of Blocked-ELL.
    pub block: Block,
    /// The width of ELL, of Blocked-ELL and of HYB's ELL part.
    pub width: usize,
    /// The values, with NaN for padding.
    pub values: Vec<Number>,
    /// The position of each value.
    pub positions: Vec<Option<(usize, usize)>>,
    offsets: Vec<usize>,
    indices: Vec<Option<usize>>,
    coordinates: Vec<(usize, usize)>,
}

impl Stored {
    /// `sample` with a random base, block and HYB width. Its order is kept within each lane.
    pub fn new(sample: &Sample, format: SparseFormat, draw: &mut Draw) -> Self {
        let block = Block::new(draw.rng.usize(1..6), draw.pick(Direction::ALL)).unwrap();
        let mut stored = Self {
            format,
            shape: sample.shape,
            base: draw.pick(IndexBase::ALL),
            block,
            width: draw.rng.usize(..5),
            values: vec![],
            positions: vec![],
            offsets: vec![],
            indices: vec![],
            coordinates: vec![],
        };
        let (rows, cols) = sample.shape;
        let (mut by_row, mut by_col) = (vec![vec![]; rows], vec![vec![]; cols]);
        for &entry in &sample.entries {
            by_row[entry.0].push(entry);
            by_col[entry.1].push(entry);
        }
        match format {
            SparseFormat::Coo => stored.coo(&sample.entries),
            SparseFormat::CooAos => {
                stored.coo(&sample.entries);
                let pairs = stored.coordinates.drain(..);
                stored.indices = pairs.flat_map(|(row, col)| [Some(row), Some(col)]).collect();
            }
            SparseFormat::Csr => stored.compressed(&by_row, |entry| entry.1),
            SparseFormat::Csc => stored.compressed(&by_col, |entry| entry.0),
            SparseFormat::Ell => {
                stored.ell(&by_row, by_row.iter().map(Vec::len).max().unwrap_or(0));
            }
            SparseFormat::BlockedEll => stored.blocked_ell(&by_row),
            SparseFormat::Hyb => {
                let width = stored.width;
                stored.ell(&by_row, width);
                by_row.iter().for_each(|row| stored.coo(row.get(width..).unwrap_or_default()));
            }
            _ => unreachable!("the suite lacks {format}"),
        }
        stored
    }

    /// The arrays in the types under test.
    pub fn arrays<T: Scalar, I: Index, O: Index>(&self) -> Arrays<T, I, O> {
        let base = self.base as usize;
        let index = |index| I::from_usize(index + base).unwrap();
        Arrays {
            structure: (self.format, self.shape, self.base, self.block, self.width),
            offsets: self.offsets.iter().map(|at| O::from_usize(at + base).unwrap()).collect(),
            indices: self.indices.iter().map(|at| at.map_or(I::PADDING, index)).collect(),
            rows: self.coordinates.iter().map(|at| index(at.0)).collect(),
            cols: self.coordinates.iter().map(|at| index(at.1)).collect(),
            values: narrow(&self.values),
        }
    }

    fn push(&mut self, entry: Option<Triple>) {
        self.values.push(entry.map_or(NAN, |entry| entry.2));
        self.positions.push(entry.map(|entry| (entry.0, entry.1)));
    }

    fn coo(&mut self, entries: &[Triple]) {
        for &entry in entries {
            self.coordinates.push((entry.0, entry.1));
            self.push(Some(entry));
        }
    }

    fn compressed(&mut self, lanes: &[Vec<Triple>], index: fn(Triple) -> usize) {
        self.offsets.push(0);
        for lane in lanes {
            for &entry in lane {
                self.indices.push(Some(index(entry)));
                self.push(Some(entry));
            }
            self.offsets.push(self.indices.len());
        }
    }

    fn ell(&mut self, rows: &[Vec<Triple>], width: usize) {
        self.width = width;
        for entry in (0..width).flat_map(|step| rows.iter().map(move |row| row.get(step).copied()))
        {
            self.indices.push(entry.map(|entry| entry.1));
            self.push(entry);
        }
    }

    fn blocked_ell(&mut self, rows: &[Vec<Triple>]) {
        let (dim, shape) = (self.block.dim(), self.shape);
        let by_row = self.block.direction() == Direction::Row;
        let block_cols = |rows: &[Vec<Triple>]| {
            let mut cols: Vec<_> = rows.iter().flatten().map(|entry| entry.1 / dim).collect();
            cols.sort_unstable();
            cols.dedup();
            cols
        };
        let block_rows: Vec<_> = rows.chunks(dim).map(block_cols).collect();
        self.width = block_rows.iter().map(Vec::len).max().unwrap_or(0);
        for step in 0..self.width {
            for (block_row, cols) in block_rows.iter().enumerate() {
                self.indices.push(cols.get(step).copied());
                for at in 0..dim * dim {
                    let (i, j) = if by_row { (at / dim, at % dim) } else { (at % dim, at / dim) };
                    let entry =
                        cols.get(step).map(|col| (block_row * dim + i, col * dim + j, ZERO));
                    self.push(entry.filter(|entry| entry.0 < shape.0 && entry.1 < shape.1));
                }
            }
        }
        for &(row, col, value) in rows.iter().flatten() {
            let step = block_rows[row / dim].binary_search(&(col / dim)).unwrap();
            let (lane, index) =
                if by_row { (row % dim, col % dim) } else { (col % dim, row % dim) };
            self.values[((step * block_rows.len() + row / dim) * dim + lane) * dim + index] +=
                value;
        }
    }
}

type Triple = (usize, usize, Number);

/// The arrays of a [`Stored`] sample. Those that its format lacks are empty.
#[derive(Clone, Debug)]
pub struct Arrays<T, I, O> {
    structure: (SparseFormat, (usize, usize), IndexBase, Block, usize),
    /// The offsets of CSR and CSC.
    pub offsets: Vec<O>,
    /// The index array of every format but COO.
    pub indices: Vec<I>,
    /// The rows of COO and of HYB's COO part.
    pub rows: Vec<I>,
    /// Their columns.
    pub cols: Vec<I>,
    /// The values.
    pub values: Vec<T>,
}

impl<T: Scalar, I: Index, O: Index> Arrays<T, I, O> {
    /// The pattern, validated by the public constructors.
    pub fn pattern(&self) -> AnyPattern<&[O], &[I]> {
        let (format, shape, base, block, width) = self.structure;
        let (offsets, indices) = (&self.offsets[..], &self.indices[..]);
        let coo = || CooPattern::new(shape, base, &self.rows[..], &self.cols[..]).unwrap();
        let ell = || EllPattern::new(shape, base, width, indices).unwrap();
        match format {
            SparseFormat::Coo => Ok(AnyPattern::Coo(coo())),
            SparseFormat::CooAos => {
                CooAosPattern::new(shape, base, indices).map(AnyPattern::CooAos)
            }
            SparseFormat::Csr => {
                CsrPattern::new(shape, base, offsets, indices).map(AnyPattern::Csr)
            }
            SparseFormat::Csc => {
                CscPattern::new(shape, base, offsets, indices).map(AnyPattern::Csc)
            }
            SparseFormat::Ell => Ok(AnyPattern::Ell(ell())),
            SparseFormat::BlockedEll => BlockedEllPattern::new(shape, base, block, width, indices)
                .map(AnyPattern::BlockedEll),
            _ => HybPattern::new(ell(), coo()).map(AnyPattern::Hyb),
        }
        .unwrap()
    }

    /// The matrix.
    pub fn matrix(&self) -> SparseRef<'_, T, I, O> {
        Matrix::new(self.pattern(), &self.values[..]).unwrap()
    }
}
