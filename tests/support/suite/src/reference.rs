//! Seeded matrices, and the dense arithmetic that the solvers are checked against.

#![allow(missing_docs, reason = "the names are those of linear algebra")]

use fastrand::Rng;
use sparsely_core::descriptor::IndexBase;
use sparsely_core::solvers::norm;
use sparsely_core::{Complex, Csr, CsrPattern, CsrRef, Real, Scalar, Value};

/// A matrix both as dense rows and as the one-based CSR of its nonzeros.
#[derive(Debug)]
pub struct Dense<T> {
    pub rows: Vec<Vec<T>>,
    offsets: Vec<u32>,
    cols: Vec<u32>,
    pub values: Vec<T>,
}

impl<T: Scalar> Dense<T> {
    pub fn from_fn((m, n): (usize, usize), mut at: impl FnMut(usize, usize) -> T) -> Self {
        let rows = Vec::from_iter((0..m).map(|i| Vec::from_iter((0..n).map(|j| at(i, j)))));
        let (mut offsets, mut cols, mut values) = (vec![1], Vec::new(), Vec::new());
        for row in &rows {
            for (col, &value) in (1..).zip(row).filter(|&(_, &value)| value != T::ZERO) {
                cols.push(col);
                values.push(value);
            }
            offsets.push(cols.len() as u32 + 1);
        }
        Self { rows, offsets, cols, values }
    }

    pub fn new<const M: usize, const N: usize>(rows: [[T; N]; M]) -> Self {
        Self::from_fn((M, N), |i, j| rows[i][j])
    }

    /// A fifth of the entries, and a diagonal large enough for full rank.
    pub fn general(shape: (usize, usize), rng: &mut Rng) -> Self {
        Self::from_fn(shape, |i, j| match i == j {
            true => real::<T>(3.0 + (i % 5) as f64) + draw(rng),
            false if rng.u8(..5) == 0 => draw(rng),
            false => T::ZERO,
        })
    }

    /// Hermitian and quasi-definite, with a negative diagonal in the last `negative` rows.
    pub fn hermitian(n: usize, negative: usize, rng: &mut Rng) -> Self {
        let half = Self::general((n, n), rng).rows;
        Self::from_fn((n, n), |i, j| {
            // Rows grow with the size, and so must the diagonal.
            let sum = half[i][j]
                + half[j][i].conj()
                + real(if i == j { (n / 50 * 5) as f64 } else { 0.0 });
            if i.min(j) + negative >= n { -sum } else { sum }
        })
    }

    /// The Laplacian of a square grid with no boundary condition, which is semidefinite.
    pub fn floating_grid(side: usize) -> Self {
        let n = side * side;
        let touch =
            |i: usize, j: usize| (i / side).abs_diff(j / side) + (i % side).abs_diff(j % side) == 1;
        let degree = |i| (0..n).filter(|&j| touch(i, j)).count() as f64;
        Self::from_fn((n, n), |i, j| real(if i == j { degree(i) } else { -f64::from(touch(i, j)) }))
    }

    pub fn shape(&self) -> (usize, usize) {
        (self.rows.len(), self.rows.first().map_or(0, Vec::len))
    }

    pub fn csr(&self) -> CsrRef<'_, T> {
        let pattern =
            CsrPattern::new(self.shape(), IndexBase::One, &self.offsets[..], &self.cols[..]);
        Csr::new(pattern.unwrap(), &self.values[..]).unwrap()
    }

    pub fn scaled(&self, scale: f64) -> Self {
        Self::from_fn(self.shape(), |i, j| self.rows[i][j] * real(scale))
    }

    pub fn adjoint(&self) -> Self {
        let (m, n) = self.shape();
        Self::from_fn((n, m), |i, j| self.rows[j][i].conj())
    }

    pub fn product(&self, other: &Self) -> Self {
        let shape = (self.shape().0, other.shape().1);
        Self::from_fn(shape, |i, j| dot(&self.rows[i], other.rows.iter().map(|row| row[j])))
    }

    pub fn times(&self, x: &[T]) -> Vec<T> {
        self.rows.iter().map(|row| dot(row, x.iter().copied())).collect()
    }

    /// Gauss-Jordan elimination with partial pivoting.
    pub fn solve(&self, b: &[T]) -> Vec<T> {
        let n = b.len();
        let mut rows =
            Vec::from_iter(self.rows.iter().zip(b).map(|(r, &b)| [r, &[b][..]].concat()));
        for k in 0..n {
            let best = (k..n).max_by_key(|&i| rows[i][k].abs().to_f64().to_bits()).unwrap();
            rows.swap(k, best);
            let pivot = Vec::from_iter(rows[k].iter().map(|&value| value / rows[k][k]));
            for row in &mut rows {
                let multiplier = row[k];
                row.iter_mut().zip(&pivot).for_each(|(value, &p)| *value -= multiplier * p);
            }
            rows[k] = pivot;
        }
        rows.iter().map(|row| row[n]).collect()
    }
}

fn dot<T: Scalar>(x: &[T], y: impl Iterator<Item = T>) -> T {
    x.iter().zip(y).fold(T::ZERO, |sum, (&x, y)| sum + x * y)
}

pub fn real<T: Scalar>(value: f64) -> T {
    T::from_real(Real::from_f64(value))
}

fn draw<T: Scalar>(rng: &mut Rng) -> T {
    let value = Complex::new(2.0 * rng.f64() - 1.0, 2.0 * rng.f64() - 1.0);
    value.cast().unwrap_or(real(value.re))
}

pub fn vector<T: Scalar>(len: usize, rng: &mut Rng) -> Vec<T> {
    (0..len).map(|_| draw(rng)).collect()
}

/// Scratch that spoils any result that reads it.
pub fn nans<T: Scalar>(len: usize) -> Vec<T> {
    vec![real(f64::NAN); len]
}

pub fn work<T: Scalar, const N: usize>(len: usize) -> [Vec<T>; N] {
    [(); N].map(|()| nans(len))
}

pub fn distance<T: Scalar>(x: &[T], y: &[T]) -> f64 {
    norm(&Vec::from_iter(x.iter().zip(y).map(|(&x, &y)| x - y))).to_f64()
}

/// The relative error is at most this many times the precision of the type.
#[track_caller]
pub fn assert_close<T: Scalar>(found: &[T], expected: &[T], epsilons: f64) {
    let bound = epsilons * T::Real::EPSILON.to_f64() * norm(expected).to_f64();
    assert!(distance(found, expected) <= bound, "{}: {found:?} is not {expected:?}", T::NAME);
}
