//! A copy of the transpose, by a counting sort that moves the values with their positions.
//!
//! A [`RowList`](crate::analysis::RowList) would take a second scattered pass to gather them.

use super::bands::{BAND_SIZE, bands};
use crate::algebra::{CsrRows, col_counts};
use crate::descriptor::IndexBase;
use crate::internal::pairs;
use crate::runtime::allocator::Allocator;
use crate::runtime::memory::bytes_of;
use crate::runtime::shared::Shared;
use crate::runtime::tasks::workers;
use crate::{Array, CsrPattern, CsrRef, CsrVec, Error, Index, Matrix, Settings, Value};

/// The transpose of `a`, with `map` applied to each value. Its rows are sorted, and keep any repeats.
pub(in crate::ops) fn transposed<T: Value, I: Index, O: Index>(
    a: CsrRef<'_, T, I, O>,
    map: impl Fn(T) -> T + Sync,
    settings: &Settings,
) -> Result<CsrVec<T, I, O>, Error> {
    let ((height, width), nnz, all) = (a.shape(), a.nnz(), CsrRows::from(&a));
    I::from_usize(height.saturating_sub(1)).ok_or(Error::IndexOverflow)?;
    let (pool, allocator) = (&settings.pool, &mut Allocator::new(settings));
    let mut offsets = allocator.zeros::<O>(width.saturating_add(1))?;
    let (mut cols, mut values) = (allocator.with_capacity(nnz)?, allocator.with_capacity(nnz)?);

    // A band needs a count for every column, so it pays only with more entries than that.
    let parts = workers(pool, nnz / (2 * width).max(BAND_SIZE / 2));
    let parts = allocator.threads_that_fit(parts, bytes_of::<[O; 2]>(width as u64), 0);
    let bands = bands(all, ((height + nnz) / parts).max(1));
    let mut places = allocator.zeros::<O>(bands.len() * width)?;
    let parts = bands.iter().cloned().zip(places.chunks_mut(width.max(1)));
    let counted = pool.map(parts, |(rows, counts)| col_counts(all.slice(rows), counts));
    counted.into_iter().collect::<Result<(), _>>()?;

    // Each count becomes the place of the band's first entry in that column.
    let mut len = 0;
    for (col, end) in offsets[1..].iter_mut().enumerate() {
        for band in 0..bands.len() {
            len += std::mem::replace(&mut places[band * width + col], O::truncate(len)).to_usize();
        }
        *end = O::truncate(len);
    }
    Array::Values.check_length(nnz, len)?;
    let (to_cols, to_values) =
        (Shared::new(cols.spare_capacity_mut()), Shared::new(values.spare_capacity_mut()));
    pool.for_each(bands.into_iter().zip(places.chunks_mut(width.max(1))), |(rows, places)| {
        // Copies, so that the stores cannot be taken to change them.
        let (a, to_cols, to_values) = (a, to_cols, to_values);
        let (pattern, base) = (a.pattern(), a.pattern().base());
        for (row, [from, to]) in rows.clone().zip(pairs(&pattern.offsets()[rows.start..])) {
            let slots = from.to_zero_based(base)..to.to_zero_based(base);
            for (col, &value) in pattern.indices()[slots.clone()].iter().zip(&a.values()[slots]) {
                let place = &mut places[col.to_zero_based(base)];
                let at = std::mem::replace(place, O::truncate(place.to_usize() + 1)).to_usize();
                // SAFETY: this band counted the same entries, and so was given these places alone.
                unsafe {
                    to_cols.element(at).write(I::truncate(row));
                    to_values.element(at).write(map(value));
                }
            }
        }
    });
    // SAFETY: each of the `len` places that were counted has been written.
    unsafe {
        cols.set_len(len);
        values.set_len(len);
    }
    Matrix::new(CsrPattern::assume_valid((width, height), IndexBase::Zero, offsets, cols), values)
}
