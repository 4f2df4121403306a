//! Dropping values in place. Each thread closes the gaps in its band, and the bands then move up.

use super::bands::{BAND_SIZE, bands};
use crate::runtime::tasks::{take_front, workers};
use crate::runtime::vector::Vectors;
use crate::{CsrPattern, CsrVec, Error, Index, Matrix, Settings, Value};

/// Keeps the entries of `a` whose values pass `keep`.
pub(super) fn retain<T: Value, I: Index, O: Index>(
    a: &mut CsrVec<T, I, O>,
    keep: impl Fn(T) -> bool + Copy + Sync,
    settings: &Settings,
) -> Result<(), Error> {
    let (shape, base, nnz) = (a.shape(), a.pattern().base(), a.nnz());
    let parts = workers(&settings.pool, nnz / BAND_SIZE);
    let bands = bands((&*a).into(), ((shape.0 + nnz) / parts).max(1));
    let empty =
        CsrPattern::assume_valid((0, 0), base, vec![O::truncate(base as usize)], Vec::new());
    let (pattern, mut values) = std::mem::replace(a, Matrix::new(empty, Vec::new())?).into_parts();
    let (mut offsets, mut cols) = pattern.into_arrays();

    let (mut start, mut rest) =
        (base as usize, (&mut offsets[1..], &mut cols[..], &mut values[..]));
    let parts = bands.iter().map(|rows| {
        let ends = take_front(&mut rest.0, rows.len());
        let first = std::mem::replace(&mut start, ends[rows.len() - 1].to_usize());
        (
            first,
            ends,
            take_front(&mut rest.1, start - first),
            take_front(&mut rest.2, start - first),
        )
    });
    let kept = settings.pool.map(parts, |(first, ends, cols, values)| {
        let start = first - base as usize;
        let len = Vectors::of(settings).run(
            #[inline(always)]
            || close_gaps(first, ends, cols, values, keep),
        );
        start..start + len
    });

    let mut len = 0;
    for (rows, slots) in bands.into_iter().zip(kept) {
        if slots.start > len {
            cols.copy_within(slots.clone(), len);
            values.copy_within(slots.clone(), len);
        }
        offsets[1..][rows]
            .iter_mut()
            .for_each(|end| *end = O::truncate(end.to_usize() + len + base as usize));
        len += slots.len();
    }
    cols.truncate(len);
    values.truncate(len);
    *a = Matrix::new(CsrPattern::assume_valid(shape, base, offsets, cols), values)?;
    Ok(())
}

/// Moves the kept entries of a band to its front, and gives their number. The `ends` of its rows
/// count from `first` before, and from zero after.
///
/// A mask for each 64 entries spares a branch on each value, and one at the end of each row.
#[inline(always)]
fn close_gaps<T: Value, I: Index, O: Index>(
    first: usize,
    ends: &mut [O],
    cols: &mut [I],
    values: &mut [T],
    keep: impl Fn(T) -> bool,
) -> usize {
    const STRETCH: usize = 64 * 64;
    let (mut ends, mut kept) = (ends.iter_mut().peekable(), 0);
    let values = &mut values[..cols.len()];
    for stretch in (0..cols.len()).step_by(STRETCH) {
        let (end, mut masks) = (cols.len().min(stretch + STRETCH), [(0, 0); STRETCH / 64]);
        for (start, noted) in (stretch..end).step_by(64).zip(&mut masks) {
            let bits = values[start..end.min(start + 64)].iter().enumerate();
            let mut mask = bits.fold(0, |mask, (at, &value)| mask | u64::from(keep(value)) << at);
            *noted = (kept, mask);
            if mask == u64::MAX && kept == start {
                (kept, mask) = (kept + 64, 0);
            }
            while mask != 0 {
                let slot = start + mask.trailing_zeros() as usize;
                (cols[kept], values[kept]) = (cols[slot], values[slot]);
                (kept, mask) = (kept + 1, mask & (mask - 1));
            }
        }
        while let Some(row_end) = ends.next_if(|row_end| row_end.to_usize() - first < end) {
            let slot = (row_end.to_usize() - first) % STRETCH;
            let (before, mask) = masks[slot / 64];
            *row_end =
                O::truncate(before + (mask & !(u64::MAX << (slot % 64))).count_ones() as usize);
        }
    }
    ends.for_each(|end| *end = O::truncate(kept));
    kept
}
