//! A dense matrix that knows which elements are stored.

use fastrand::Rng;
use sparsely_std::descriptor::{IndexBase, StorageMode};
use sparsely_std::{Complex, CsrPattern, CsrVec, Index, Matrix, SparseMatrix};

/// Its parts are small integers, so that sums and products are exact.
pub type Number = Complex<f64>;

pub fn number(rng: &mut Rng) -> Number {
    Complex::new(rng.i8(-2..=2).into(), rng.i8(-1..=1).into())
}

pub fn numbers(rng: &mut Rng, len: usize) -> Vec<Number> {
    (0..len).map(|_| number(rng)).collect()
}

/// Runs `test` on many seeds.
pub fn for_seeds(test: impl Fn(&mut Rng)) {
    (0..300).for_each(|seed| test(&mut Rng::with_seed(seed)));
}

#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub shape: (usize, usize),
    cells: Vec<Option<Number>>,
}

impl Model {
    pub fn new(
        shape: (usize, usize),
        mut cell: impl FnMut(usize, usize) -> Option<Number>,
    ) -> Self {
        Self {
            shape,
            cells: (0..shape.0 * shape.1).map(|at| cell(at / shape.1, at % shape.1)).collect(),
        }
    }

    /// A size that may be zero, and is now and then long enough for the loops that work in groups.
    pub fn size(rng: &mut Rng) -> usize {
        if rng.usize(..8) == 0 { rng.usize(16..40) } else { rng.usize(..7) }
    }

    pub fn any(rng: &mut Rng) -> Self {
        let shape = (Self::size(rng), Self::size(rng));
        Self::random(rng, shape)
    }

    pub fn random(rng: &mut Rng, shape: (usize, usize)) -> Self {
        let density = [0.05, 0.3, 0.6, 1.0][rng.usize(..4)];
        Self::new(shape, |_, _| (rng.f64() < density).then(|| number(rng)))
    }

    /// What `a` holds, which must be a valid matrix.
    pub fn of<I: Index>(a: &CsrVec<Number, I>) -> Self {
        let pattern = a.pattern();
        CsrPattern::new(a.shape(), pattern.base(), pattern.offsets(), pattern.indices()).unwrap();
        Self::new(a.shape(), |row, col| a.get(row, col))
    }

    /// What `a` holds, which must also be sorted.
    pub fn of_sorted<I: Index>(a: &CsrVec<Number, I>) -> Self {
        assert_eq!(a.pattern().storage_mode(), StorageMode::Sorted);
        Self::of(a)
    }

    pub fn get(&self, row: usize, col: usize) -> Option<Number> {
        self.cells[row * self.shape.1 + col]
    }

    pub fn at(&self, row: usize, col: usize) -> Number {
        self.get(row, col).unwrap_or_default()
    }

    pub fn t(&self) -> Self {
        Self::new((self.shape.1, self.shape.0), |row, col| self.get(col, row))
    }

    /// The stored values of each row.
    pub fn rows(&self) -> impl Iterator<Item = Vec<Number>> {
        (0..self.shape.0)
            .map(|row| (0..self.shape.1).filter_map(|col| self.get(row, col)).collect())
    }

    /// The matrix with sorted rows, in either base.
    pub fn sorted(&self, rng: &mut Rng) -> SparseMatrix<Number, i32> {
        self.store(rng, false)
    }

    /// The matrix, perhaps with shuffled rows in which some entries are split in two.
    pub fn stored(&self, rng: &mut Rng) -> SparseMatrix<Number, i32> {
        let is_untidy = rng.bool();
        self.store(rng, is_untidy)
    }

    fn store(&self, rng: &mut Rng, is_untidy: bool) -> SparseMatrix<Number, i32> {
        let base = *rng.choice(IndexBase::ALL).unwrap();
        let (mut offsets, mut entries) = (vec![base as i32], Vec::new());
        for row in 0..self.shape.0 {
            let start = entries.len();
            for (col, value) in (0..self.shape.1).filter_map(|col| Some((col, self.get(row, col)?)))
            {
                let part = (is_untidy && rng.bool()).then(|| number(rng));
                let parts = part.into_iter().chain([value - part.unwrap_or_default()]);
                entries.extend(parts.map(|part| (col as i32 + base as i32, part)));
            }
            if is_untidy {
                rng.shuffle(&mut entries[start..]);
            }
            offsets.push(entries.len() as i32 + base as i32);
        }
        let (cols, values): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
        Matrix::new(CsrPattern::new(self.shape, base, offsets, cols).unwrap(), values)
            .unwrap()
            .into()
    }
}
