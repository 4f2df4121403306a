//! The elimination of one front, with threshold pivoting.

use crate::runtime::pool::Pool;
use crate::runtime::vector::Vectors;
use crate::solvers::direct::dense::{Block, Product, scatter_add, zeros};
use crate::solvers::lanes::subtract_multiple;
use crate::{Error, Real, Scalar, Value};

/// A pivot is at least this fraction of the largest entry in its column.
const THRESHOLD: f64 = 0.01;

/// A square matrix by columns, with the number of each row and column in the order of the analysis.
#[derive(Debug, Default)]
pub(super) struct Square<T> {
    pub(super) rows: Vec<u32>,
    pub(super) cols: Vec<u32>,
    pub(super) values: Vec<T>,
}

/// What a front adds to `L` and `U`.
#[derive(Debug, Default)]
pub(super) struct Factors<T> {
    pivots: usize,
    /// The rows and the columns of the front, and the values of its pivot columns.
    left: Square<T>,
    /// The rest of the pivot rows.
    right: Vec<T>,
}

impl<T: Scalar> Square<T> {
    /// Eliminates what it can of the first `summed` rows and columns, to which no later front adds.
    /// The others of those are *delayed*: they come first in the update that is returned.
    pub(super) fn eliminate(
        mut self,
        summed: usize,
        vectors: Vectors,
        pool: &Pool,
    ) -> Result<(Factors<T>, Self), Error> {
        let len = self.rows.len();
        let width = if len > 512 { 48 } else { 16 };
        let (mut done, mut untried) = (0, summed);
        let upper = &mut zeros(width.min(summed) * len)?;
        while done < untried {
            let (start, end) = (done, untried.min(done + width));
            done = vectors.run(
                #[inline(always)]
                || self.factor_panel(start, end, summed, upper),
            );
            let (left, right) = self.values.split_at_mut(end * len);
            let (depth, inner) = (done - start, summed - end);
            let a = Block { values: &left[start * len + done..], step: len };
            // The block that is not summed waits for one deep product, below.
            for (first, shape) in [(0, (len - done, inner)), (inner, (summed - done, len - summed))]
            {
                let b = Block { values: &upper[first * depth..], step: depth };
                let c = right.get_mut(first * len + done..).unwrap_or_default();
                Product { shape, depth, a, b }.subtract_from(c, len, false, pool);
            }
            for failed in (done..end).rev() {
                untried -= 1;
                self.swap_cols(failed, untried);
            }
        }

        let (rest, later) = (len - done, len - summed);
        let (mut right, mut values) = (zeros(done * rest)?, zeros(rest * rest)?);
        for (at, column) in self.values.chunks_exact(len).skip(done).enumerate() {
            right[at * done..][..done].copy_from_slice(&column[..done]);
            values[at * rest..][..rest].copy_from_slice(&column[done..]);
        }
        let a = Block { values: &self.values[summed..], step: len };
        let b = Block { values: &right[(summed - done) * done..], step: done };
        let c = values.get_mut((summed - done) * (rest + 1)..).unwrap_or_default();
        Product { shape: (later, later), depth: done, a, b }.subtract_from(c, rest, false, pool);

        let update =
            Self { rows: self.rows[done..].to_vec(), cols: self.cols[done..].to_vec(), values };
        self.values.truncate(done * len);
        self.values.shrink_to_fit();
        Ok((Factors { pivots: done, left: self, right }, update))
    }

    /// Finds pivots in the columns `start..end`, and gives the end of those that had one. The
    /// pivots' rows of `U` to the right of the panel are finished, and copied to `upper`.
    #[inline(always)]
    fn factor_panel(&mut self, start: usize, end: usize, summed: usize, upper: &mut [T]) -> usize {
        let (len, mut done, mut untried) = (self.rows.len(), start, end);
        while done < untried {
            let Some(row) = pivot_row(&self.values[done * len..][done..len], summed - done) else {
                untried -= 1;
                self.swap_cols(done, untried);
                continue;
            };
            if row > 0 {
                self.rows.swap(done, done + row);
                self.values.chunks_exact_mut(len).for_each(|column| column.swap(done, done + row));
            }
            let (left, right) = self.values[..end * len].split_at_mut((done + 1) * len);
            let (pivot, l) = left[done * len + done..].split_at_mut(1);
            let inverse = T::ONE.over(pivot[0]);
            for value in l.iter_mut() {
                *value = *value * inverse;
            }
            for column in right.chunks_exact_mut(len) {
                subtract_multiple(column[done], l, &mut column[done + 1..]);
            }
            done += 1;
        }
        let (left, right) = self.values.split_at_mut(end * len);
        for (at, column) in right.chunks_exact_mut(len).enumerate() {
            for pivot in start..done {
                let l = &left[pivot * len..][pivot + 1..done];
                subtract_multiple(column[pivot], l, &mut column[pivot + 1..done]);
            }
            upper[at * (done - start)..][..done - start].copy_from_slice(&column[start..done]);
        }
        done
    }

    fn swap_cols(&mut self, first: usize, second: usize) {
        let len = self.rows.len();
        if first < second {
            self.cols.swap(first, second);
            let (left, right) = self.values.split_at_mut(second * len);
            left[first * len..][..len].swap_with_slice(&mut right[..len]);
        }
    }
}

/// The place of the largest of the first `summed` elements, if it will do as a pivot. In a scaled
/// matrix, one near the precision is only the rounding of a zero.
#[inline(always)]
fn pivot_row<T: Scalar>(column: &[T], summed: usize) -> Option<usize> {
    let (mut row, mut largest) = (0, T::Real::ZERO);
    for (at, value) in column[..summed].iter().enumerate() {
        if value.size() > largest {
            (row, largest) = (at, value.size());
        }
    }
    let (limit, mut is_stable) = (largest / Real::from_f64(THRESHOLD), true);
    for value in &column[summed..] {
        is_stable &= value.size() <= limit;
    }
    (is_stable && largest > T::Real::from_f64(4.0) * Real::EPSILON).then_some(row)
}

impl<T: Scalar> Factors<T> {
    pub(super) fn height(&self) -> usize {
        self.left.rows.len()
    }

    /// Solves with its columns of `L`, in `y`, which goes by rows.
    pub(super) fn forward(&self, y: &mut [T], local: &mut [T], vectors: Vectors) {
        let (local, (own, below)) =
            (&mut local[..self.height()], self.left.rows.split_at(self.pivots));
        local.fill(T::ZERO);
        vectors.run(
            #[inline(always)]
            || {
                for (at, (l, &row)) in
                    self.left.values.chunks_exact(local.len()).zip(own).enumerate()
                {
                    y[row as usize] += local[at];
                    subtract_multiple(y[row as usize], &l[at + 1..], &mut local[at + 1..]);
                }
            },
        );
        scatter_add(&local[self.pivots..], below, y);
    }

    /// Solves with its rows of `U`, from `y` into `x`, which goes by columns.
    pub(super) fn backward(&self, y: &[T], x: &mut [T], local: &mut [T], vectors: Vectors) {
        let (local, (own, later)) =
            (&mut local[..self.pivots], self.left.cols.split_at(self.pivots));
        local.iter_mut().zip(&self.left.rows).for_each(|(local, &row)| *local = y[row as usize]);
        vectors.run(
            #[inline(always)]
            || {
                for (u, &col) in self.right.chunks_exact(self.pivots.max(1)).zip(later) {
                    subtract_multiple(x[col as usize], u, local);
                }
                for (at, (u, &col)) in
                    self.left.values.chunks_exact(self.height()).zip(own).enumerate().rev()
                {
                    x[col as usize] = local[at].over(u[at]);
                    subtract_multiple(x[col as usize], &u[..at], local);
                }
            },
        );
    }
}
