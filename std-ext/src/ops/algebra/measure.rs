//! What reads a matrix and gives numbers: its diagonal, sums, counts, norms and symmetry.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::bands::{BAND_SIZE, bands};
use crate::algebra::{self, CsrRows, MatrixNorm, Norm, Tolerance};
use crate::descriptor::Direction;
use crate::internal::{Scan, Zeroable, are_mirror_images, diagonal_from, diagonal_rows};
use crate::internal::{mirrors_agree, vector_norm};
use crate::runtime::allocator::Allocator;
use crate::runtime::tasks::{TASK_SIZE, take_front, workers};
use crate::runtime::vector::Vectors;
use crate::{Error, Index, Scalar, Settings, Symmetry, Value};

/// Fills an element for each row, or for each column, of a band.
type Reduce<'a, T, I, O, S> =
    dyn Fn(CsrRows<'_, T, I, O>, &mut [S]) -> Result<(), Error> + Sync + 'a;

/// The functions of [`algebra`] with the same names, on every thread.
///
/// They fail as those do, or if their result passes the memory budget.
#[expect(clippy::missing_errors_doc, reason = "said once for all")]
impl Settings {
    /// The diagonal that lies `offset` columns right of the main one.
    pub fn diagonal<'a, T: Value, I: Index, O: Index>(
        &self,
        a: impl Into<CsrRows<'a, T, I, O>>,
        offset: isize,
    ) -> Result<Vec<T>, Error> {
        let a = a.into();
        let rows = diagonal_rows(a.shape(), offset);
        let (mut diagonal, step) = (self.zeros(rows.len())?, TASK_SIZE / 4);
        let parts = diagonal.chunks_mut(step).zip(rows.step_by(step));
        let outcomes = self.pool.map(parts, |(out, first)| diagonal_from(a, first, offset, out));
        outcomes.into_iter().collect::<Result<(), _>>().map(|()| diagonal)
    }

    /// The number of entries in each row, or in each column.
    pub fn counts<'a, T: Value, I: Index, O: Index>(
        &self,
        a: impl Into<CsrRows<'a, T, I, O>>,
        direction: Direction,
    ) -> Result<Vec<O>, Error> {
        let (a, add) = (a.into(), |a: O, b: O| O::truncate(a.to_usize() + b.to_usize()));
        match direction {
            Direction::Row => Vectors::of(self).run(
                #[inline(always)]
                || Allocator::new(self).collect(a.shape().0, algebra::row_counts(a)),
            ),
            _ => self.for_cols(a, &|band, out| algebra::col_counts(band, out), add),
        }
    }

    /// The sum of each row, or of each column.
    pub fn sums<'a, T: Scalar, I: Index, O: Index>(
        &self,
        a: impl Into<CsrRows<'a, T, I, O>>,
        direction: Direction,
    ) -> Result<Vec<T>, Error> {
        let reduce: &Reduce<'_, T, I, O, T> = &|band, out| {
            Vectors::of(self).run(
                #[inline(always)]
                || algebra::sums(band, direction, out),
            )
        };
        match direction {
            Direction::Row => self.for_rows(a.into(), reduce),
            _ => self.for_cols(a.into(), reduce, T::add),
        }
    }

    /// The norm of each row, or of each column.
    pub fn norms<'a, T: Scalar, I: Index, O: Index>(
        &self,
        a: impl Into<CsrRows<'a, T, I, O>>,
        direction: Direction,
        norm: Norm,
    ) -> Result<Vec<T::Real>, Error> {
        let a = a.into().sorted()?;
        let reduce: &Reduce<'_, T, I, O, T::Real> = &|band, out| {
            Vectors::of(self).run(
                #[inline(always)]
                || algebra::norms(band, direction, norm, out),
            )
        };
        match direction {
            Direction::Row => self.for_rows(a, reduce),
            _ => self.for_cols(a, reduce, |a, b| norm.join(a, b)),
        }
    }

    /// A norm of the whole matrix.
    pub fn norm<'a, T: Scalar, I: Index, O: Index>(
        &self,
        a: impl Into<CsrRows<'a, T, I, O>>,
        norm: MatrixNorm,
    ) -> Result<T::Real, Error> {
        let a = a.into().sorted()?;
        let of_band = |rows| {
            Vectors::of(self).run(
                #[inline(always)]
                || algebra::norm(a.slice(rows), norm, &mut []),
            )
        };
        let parts = match norm {
            MatrixNorm::One => self.norms(a, Direction::Column, Norm::One)?,
            _ => {
                let norms = self.pool.map(bands(a, 2 * BAND_SIZE).into_iter(), of_band);
                norms.into_iter().collect::<Result<_, _>>()?
            }
        };
        Ok(vector_norm(
            &parts,
            if norm == MatrixNorm::Frobenius { Norm::Two } else { Norm::Infinity },
        ))
    }

    /// Whether two matrices have one shape and close elements.
    pub fn is_close<'a, T: Scalar, I: Index, O: Index>(
        &self,
        a: impl Into<CsrRows<'a, T, I, O>>,
        b: impl Into<CsrRows<'a, T, I, O>>,
        tolerance: Tolerance,
    ) -> Result<bool, Error> {
        let (a, b) = (a.into().sorted()?, b.into().sorted()?);
        let all = AtomicBool::new(a.shape() == b.shape());
        let bands = bands(a, 2 * TASK_SIZE).into_iter().take_while(|_| all.load(Relaxed));
        self.pool.for_each(bands, |rows| {
            let outcome = Vectors::of(self).run(
                #[inline(always)]
                || algebra::is_close(a.slice(rows.clone()), b.slice(rows), tolerance),
            );
            all.fetch_and(outcome == Ok(true), Relaxed);
        });
        Ok(all.into_inner())
    }

    /// Whether each element is close to what `symmetry` makes of the one across the diagonal.
    pub fn has_symmetry<'a, T: Scalar, I: Index, O: Index>(
        &self,
        a: impl Into<CsrRows<'a, T, I, O>>,
        symmetry: Symmetry,
        tolerance: Tolerance,
    ) -> Result<bool, Error> {
        let (a, agree) = (a.into(), are_mirror_images(symmetry, tolerance));
        Ok(symmetry == Symmetry::General || mirrors_agree(a, &agree, &|scan| self.scan(a, scan))?)
    }

    /// Whether each stored position has its mirror image stored too.
    pub fn is_structurally_symmetric<'a, T: Value, I: Index, O: Index>(
        &self,
        a: impl Into<CsrRows<'a, T, I, O>>,
    ) -> Result<bool, Error> {
        let a = a.into();
        mirrors_agree(a, &|_, mirror| mirror.is_some(), &|scan| self.scan(a, scan))
    }

    /// The sum of `scan` over the rows of `a`. It runs best on long bands, so they are few.
    fn scan<T: Value, I: Index, O: Index>(
        &self,
        a: CsrRows<'_, T, I, O>,
        scan: &Scan<'_>,
    ) -> Option<isize> {
        let (height, nnz) = (a.shape().0, a.values().len());
        let parts = 2 * workers(&self.pool, nnz / (2 * TASK_SIZE)) - 1;
        let numbers =
            self.pool.map(bands(a, ((height + nnz) / parts).max(1)).into_iter(), |rows| {
                scan(rows, &mut vec![0; height.min(TASK_SIZE).next_power_of_two()])
            });
        numbers.into_iter().sum()
    }

    fn for_rows<T: Value, I: Index, O: Index, S: Zeroable + Send>(
        &self,
        a: CsrRows<'_, T, I, O>,
        reduce: &Reduce<'_, T, I, O, S>,
    ) -> Result<Vec<S>, Error> {
        let mut all = self.zeros(a.shape().0)?;
        let mut rest = &mut all[..];
        let parts = (bands(a, BAND_SIZE).into_iter())
            .map(|rows| (take_front(&mut rest, rows.len()), a.slice(rows)));
        let outcomes = self.pool.map(parts, |(out, band)| reduce(band, out));
        outcomes.into_iter().collect::<Result<(), _>>().map(|()| all)
    }

    /// Each band has its own element for every column, so there are few, and only for long columns.
    fn for_cols<T: Value, I: Index, O: Index, S: Zeroable + Send>(
        &self,
        a: CsrRows<'_, T, I, O>,
        reduce: &Reduce<'_, T, I, O, S>,
        join: impl Fn(S, S) -> S,
    ) -> Result<Vec<S>, Error> {
        let ((height, width), nnz) = (a.shape(), a.values().len());
        let parts = 1 << (nnz / width.saturating_mul(16).max(BAND_SIZE)).clamp(1, 16).ilog2();
        let (bands, allocator) =
            (bands(a, ((height + nnz) / parts).max(1)), &mut Allocator::new(self));
        let mut partial = Vec::new();
        for _ in 0..bands.len().max(1) {
            partial.push(allocator.zeros(width)?);
        }
        let parts = bands.into_iter().zip(&mut partial);
        let outcomes = self.pool.map(parts, |(rows, out)| reduce(a.slice(rows), out));
        outcomes.into_iter().collect::<Result<(), _>>()?;
        let mut all = partial.remove(0);
        for part in partial {
            all.iter_mut().zip(part).for_each(|(all, part)| *all = join(*all, part));
        }
        Ok(all)
    }
}
