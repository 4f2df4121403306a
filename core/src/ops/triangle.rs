//! Which triangle a matrix stores, for callers that name no fill mode.

use crate::descriptor::{FillMode, MatrixType};
use crate::{Entry, Error, SparseFormat, SparsePattern, Value};

/// The triangle of a matrix of type `matrix_type` that leaves no entry out.
///
/// If `values` is given, stored zeros are ignored. A symmetric or Hermitian matrix may also be
/// stored in full, and then either triangle would do.
pub(super) fn stored_triangle<T: Value>(
    matrix_type: MatrixType,
    pattern: &impl SparsePattern,
    values: Option<&[T]>,
) -> Result<FillMode, Error> {
    let is_zero = |slot| values.is_some_and(|values| values.get(slot) == Some(&T::ZERO));
    // A sum of hashes compares the two sides without memory.
    let (mut below, mut above, mut imbalance) = (false, false, 0_u64);
    pattern.positions().for_each(|Entry { row, col, value: slot }| {
        if row > col && !is_zero(slot) {
            (below, imbalance) = (true, imbalance.wrapping_add(hash(row, col)));
        } else if row < col && !is_zero(slot) {
            (above, imbalance) = (true, imbalance.wrapping_sub(hash(col, row)));
        }
    });
    // The zeros that fill a block make one triangle look like both.
    let is_padded = values.is_none() && pattern.format() == SparseFormat::BlockedEll;
    let is_full = matrix_type != MatrixType::Triangular && imbalance == 0 && !is_padded;
    match (below, above) {
        (false, true) => Ok(FillMode::Upper),
        (true, true) if !is_full => Err(Error::BothTriangles),
        _ => Ok(FillMode::Lower),
    }
}

fn hash(row: usize, col: usize) -> u64 {
    let mix = |bits: u64| (bits ^ (bits >> 32)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    mix(mix(mix(row as u64) ^ col as u64))
}
