//! Multifrontal LU with pivoting.
//!
//! A matching first moves large entries to the diagonal. The analysis then treats the pattern as
//! symmetric. A front pivots among the rows that it may eliminate, and leaves a column without a
//! good pivot to its parent, so new values can never be stuck with old pivots.

mod front;
mod matching;
mod scaling;

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::dense::{scatter_add, zeros};
use super::schedule::{for_each_front, peak};
use crate::analysis::Rows;
use crate::analysis::fronts::Fronts;
use crate::runtime::allocator::Allocator;
use crate::runtime::memory::bytes_of;
use crate::runtime::pool::lock;
use crate::runtime::vector::Vectors;
use crate::{Error, PermutationVec, Scalar, Settings};
use front::{Factors, Square};
use scaling::{Scaling, cost};

/// The row with which each column is eliminated, or `None` if the diagonal is good as it is.
pub(crate) fn matching<T: Scalar>(
    a: Rows<'_>,
    values: &[T],
    diagonal: &[u32],
    is_hermitian: bool,
    allocator: &mut Allocator,
) -> Result<Option<Vec<u32>>, Error> {
    let (_, scaled) = Scaling::of(a, values, allocator)?;
    if diagonal.iter().all(|&slot| cost(scaled[slot as usize]) <= cost(0.05)) {
        return Ok(None);
    }
    let costs = allocator.collect(scaled.len(), scaled.into_iter().map(cost))?;
    let mut rows = matching::rows_of_cols(a, &costs, allocator)?;
    if is_hermitian {
        matching::split_into_swaps(&mut rows);
    }
    Ok(Some(rows))
}

#[derive(Debug)]
pub(crate) struct Lu<T> {
    fronts: Fronts,
    /// The columns in the order of the analysis.
    cols: PermutationVec,
    scaling: Scaling<T>,
    factors: Vec<Factors<T>>,
    /// A column that had no pivot, since it depends on the others. Its unknown is taken as zero.
    pub(crate) dependent: Option<usize>,
}

impl<T: Scalar> Lu<T> {
    /// Each column of the matrix is eliminated with its element of `rows`.
    pub(crate) fn new(fronts: Fronts, mut rows: Vec<u32>) -> Result<Self, Error> {
        rows.iter_mut().for_each(|row| *row = fronts.order.positions()[*row as usize]);
        let cols = PermutationVec::try_from(rows)?.inverse();
        Ok(Self { fronts, cols, scaling: Scaling::default(), factors: Vec::new(), dependent: None })
    }

    /// The bytes of the factors and of one thread's scratch, if no pivot is delayed.
    pub(crate) fn memory(&self) -> (u64, u64) {
        let (mut values, mut indices) = (0, 0);
        for front in &self.fronts.list {
            values += front.pivots.len() as u64 * (front.height() + front.rest()) as u64;
            indices += 2 * front.height() as u64 + 64;
        }
        let scratch = peak(&self.fronts, |front| front.height().pow(2));
        (bytes_of::<T>(values).saturating_add(bytes_of::<u32>(indices)), bytes_of::<T>(scratch))
    }

    pub(crate) fn factor(
        &mut self,
        a: Rows<'_>,
        values: &[T],
        settings: &Settings,
    ) -> Result<(), Error> {
        self.factors = Vec::new();
        let (allocator, (factor, scratch)) = (&mut Allocator::new(settings), self.memory());
        allocator.check(factor.saturating_add(scratch))?;
        let (scaling, values) = Scaling::of(a, values, allocator)?;
        let threads = allocator.threads_that_fit(settings.get_threads(), scratch, factor);
        let (fronts, needed) = (&self.fronts, AtomicU64::new(factor + scratch));
        let parts: Vec<Mutex<(Factors<T>, Square<T>)>> =
            fronts.list.iter().map(|_| Mutex::default()).collect();

        for_each_front(fronts, &settings.pool.at_most(threads), &|number, pool| {
            let front = &fronts.list[number];
            let take =
                |child: usize| (&fronts.list[child], std::mem::take(&mut lock(&parts[child]).1));
            let updates: Vec<_> = fronts.children(number).map(take).collect();
            let mut square = Square::default();
            for (child, update) in &updates {
                let delayed = update.rows.len() - child.rest();
                square.rows.extend_from_slice(&update.rows[..delayed]);
                square.cols.extend_from_slice(&update.cols[..delayed]);
            }
            let delayed = square.rows.len();
            let len = delayed + front.height();
            let growth = |len: usize| bytes_of::<T>((len.pow(2) - front.height().pow(2)) as u64);
            if delayed > 0 {
                allocator.check(needed.fetch_add(growth(len), Relaxed) + growth(len))?;
            }
            for numbers in [&mut square.rows, &mut square.cols] {
                numbers.extend(front.pivots.start as u32..front.pivots.end as u32);
                numbers.extend_from_slice(fronts.below(front));
            }
            square.values = zeros(len * len)?;
            for entry in fronts.entries(front) {
                let (row, col) = (delayed + entry.row as usize, delayed + entry.col as usize);
                square.values[col * len + row] = values[entry.value as usize];
            }
            let mut next = 0;
            for (child, update) in updates {
                let theirs = next..next + (update.rows.len() - child.rest()) as u32;
                let known = fronts.in_parent(child).iter().map(|place| place + delayed as u32);
                let places: Vec<u32> = theirs.clone().chain(known).collect();
                for (column, &col) in update.values.chunks_exact(places.len()).zip(&places) {
                    scatter_add(column, &places, &mut square.values[col as usize * len..]);
                }
                next = theirs.end;
            }
            let (factors, update) =
                square.eliminate(len - front.rest(), Vectors::of(settings), pool)?;
            if delayed > 0 {
                // What goes on to the parent is counted again there.
                let passed = (update.values.len() - front.rest().pow(2)) as u64;
                needed.fetch_sub(bytes_of::<T>(passed).min(growth(len)), Relaxed);
            }
            *lock(&parts[number]) = (factors, update);
            Ok(())
        })?;

        (self.scaling, self.dependent) = (scaling, None);
        for part in &parts {
            let (factors, left) = std::mem::take(&mut *lock(part));
            let col = left.cols.first().map(|&col| self.cols.order()[col as usize] as usize);
            self.dependent = self.dependent.or(col);
            self.factors.push(factors);
        }
        Ok(())
    }

    /// Overwrites each column of `x` with its solution.
    pub(crate) fn solve(&self, x: &mut [T], settings: &Settings) -> Result<(), Error> {
        let (len, vectors) = (self.cols.len(), Vectors::of(settings));
        let (mut y, mut ordered) = (settings.zeros(x.len())?, settings.zeros(x.len())?);
        for (b, y) in x.chunks(len).zip(y.chunks_mut(len)) {
            let rows = self.fronts.order.order().iter().map(|&row| row as usize);
            y.iter_mut().zip(rows).for_each(|(y, row)| *y = b[row] * self.scaling.rows[row]);
        }
        let local = &mut zeros(self.factors.iter().map(Factors::height).max().unwrap_or(0))?;
        for factors in &self.factors {
            y.chunks_mut(len).for_each(|y| factors.forward(y, local, vectors));
        }
        for factors in self.factors.iter().rev() {
            for (y, x) in y.chunks(len).zip(ordered.chunks_mut(len)) {
                factors.backward(y, x, local, vectors);
            }
        }
        for (ordered, x) in ordered.chunks(len).zip(x.chunks_mut(len)) {
            let cols = self.cols.positions().iter().zip(&self.scaling.cols);
            x.iter_mut()
                .zip(cols)
                .for_each(|(x, (&at, &factor))| *x = ordered[at as usize] * factor);
        }
        Ok(())
    }
}
