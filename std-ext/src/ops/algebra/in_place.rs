//! What gives a pattern new values: scaling, Dirichlet conditions and the masked product.

use std::ops::Range;

use super::bands::{BAND_SIZE, bands};
use crate::algebra::CsrRows;
use crate::descriptor::Direction;
use crate::internal::{MaskedProduct, RowsMut};
use crate::runtime::allocator::Allocator;
use crate::runtime::memory::bytes_of;
use crate::runtime::tasks::{TASK_SIZE, for_each_with, take_front, workers};
use crate::runtime::vector::Vectors;
use crate::{Csr, Error, Index, Scalar, Settings, Storage, StorageMut, Value};

impl Settings {
    /// Replaces each of `values` by what `map` makes of it, on every thread.
    pub fn apply<T: Value>(&self, values: &mut [T], map: impl Fn(T) -> T + Sync) {
        let size = values.len().div_ceil((values.len() / (2 * BAND_SIZE)).max(1));
        self.pool.for_each(values.chunks_mut(size.max(1)), |values| {
            Vectors::of(self).run(
                #[inline(always)]
                || values.iter_mut().for_each(|value| *value = map(*value)),
            );
        });
    }

    /// [`algebra::scale`](crate::algebra::scale) on every thread.
    ///
    /// # Errors
    /// As that function.
    pub fn scale<T: Scalar>(
        &self,
        a: &mut Csr<
            impl Storage<Item: Index>,
            impl Storage<Item: Index>,
            impl StorageMut<Item = T>,
        >,
        direction: Direction,
        factors: &[T],
    ) -> Result<(), Error> {
        let (bands, mut rows) = (bands((&*a).into(), BAND_SIZE), RowsMut::of(a));
        // Even a matrix without rows has its factors checked.
        rows.take_front(0).scale(direction, factors)?;
        let outcomes = self.pool.map(split(rows, bands), |mut band| {
            Vectors::of(self).run(
                #[inline(always)]
                || band.scale(direction, factors),
            )
        });
        outcomes.into_iter().collect()
    }

    /// [`algebra::fix_unknowns`](crate::algebra::fix_unknowns) on every thread, for a list of
    /// (unknown, value). An unknown may be listed again, with the same value.
    ///
    /// # Errors
    /// As that function, or an unknown does not exist or is given two values.
    pub fn fix_unknowns<T: Scalar>(
        &self,
        a: &mut Csr<
            impl Storage<Item: Index>,
            impl Storage<Item: Index>,
            impl StorageMut<Item = T>,
        >,
        mut b: &mut [T],
        fixed: &[(usize, T)],
    ) -> Result<(), Error> {
        let (bands, rows) = (bands((&*a).into(), BAND_SIZE), RowsMut::of(a));
        rows.check_fixed(b, fixed.iter().map(|&(unknown, _)| unknown))?;
        let allocator = &mut Allocator::new(self);
        let (mut is_fixed, mut x) = (allocator.filled(b.len(), false)?, allocator.zeros(b.len())?);
        for &(unknown, value) in fixed {
            if is_fixed[unknown] && x[unknown] != value {
                return Err(Error::FixedTwice { row: unknown });
            }
            (is_fixed[unknown], x[unknown]) = (true, value);
        }
        let parts = split(rows, bands).map(|band| (take_front(&mut b, band.numbers().len()), band));
        self.pool.for_each(parts, |(b, mut band)| {
            band.fix_unknowns(b, |unknown| is_fixed[unknown].then(|| x[unknown]));
        });
        Ok(())
    }

    /// [`algebra::masked_product`](crate::algebra::masked_product) on every thread.
    ///
    /// # Errors
    /// As that function, or one thread's workspace passes the memory budget.
    pub fn masked_product<'a, T: Scalar, I: Index, O: Index>(
        &self,
        a: impl Into<CsrRows<'a, T, I, O>>,
        b: impl Into<CsrRows<'a, T, I, O>>,
        c: &mut Csr<impl Storage<Item = O>, impl Storage<Item = I>, impl StorageMut<Item = T>>,
    ) -> Result<(), Error> {
        let (a, width) = (a.into(), c.ncols());
        let product = MaskedProduct::new(a, b.into(), (&*c).into())?;
        // Each entry of `a` brings a whole row of `b`.
        let (bands, allocator) = (bands(a, TASK_SIZE / 8), &mut Allocator::new(self));
        let threads = workers(&self.pool, bands.len());
        let threads = allocator.threads_that_fit(threads, bytes_of::<T>(width as u64), 0);
        let workspaces = (0..threads).map(|_| allocator.zeros(width));
        let workspaces = &mut workspaces.collect::<Result<Vec<_>, _>>()?;
        for_each_with(&self.pool, workspaces, split(RowsMut::of(c), bands), |sums, band| {
            product.fill(band, sums);
        });
        Ok(())
    }
}

fn split<T: Value, I: Index, O: Index>(
    mut rows: RowsMut<'_, T, I, O>,
    bands: Vec<Range<usize>>,
) -> impl ExactSizeIterator<Item = RowsMut<'_, T, I, O>> {
    bands.into_iter().map(move |band| rows.take_front(band.len()))
}
