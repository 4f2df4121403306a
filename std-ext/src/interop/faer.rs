//! faer, whose lanes may have room between them.

use faer::sparse::{SparseColMat, SparseColMatRef, SparseRowMat, SparseRowMatRef};
use faer::sparse::{SymbolicSparseColMat, SymbolicSparseColMatRef};

use super::{FromSparsely, IntoSparsely, adopt, parts, plain};
use crate::internal::pairs;
use crate::{CscRef, CscVec, CsrRef, CsrVec, Error, Index, Pattern, Value};

impl<T: Value, I: Index + faer::Index> IntoSparsely for SparseColMat<I, T> {
    type Matrix = CscVec<T, I>;

    fn into_sparsely(self) -> Result<Self::Matrix, Error> {
        let (symbolic, mut values) = self.into_parts();
        let (rows, cols, mut offsets, lengths, mut indices) = symbolic.into_parts();
        let mut end = 0;
        for col in 0..cols {
            let (start, next) = (offsets[col].to_usize(), offsets[col + 1].to_usize());
            let len = lengths.as_ref().map_or(next - start, |lengths| lengths[col].to_usize());
            if start != end {
                indices.copy_within(start..start + len, end);
                values.copy_within(start..start + len, end);
            }
            offsets[col] = <I as Index>::truncate(end);
            end += len;
        }
        offsets[cols] = <I as Index>::truncate(end);
        indices.truncate(end);
        values.truncate(end);
        adopt(((rows, cols), offsets, indices, values))
    }
}

impl<'a, T: Value, I: Index + faer::Index> IntoSparsely for SparseColMatRef<'a, I, T> {
    type Matrix = CscRef<'a, T, I>;

    fn into_sparsely(self) -> Result<Self::Matrix, Error> {
        let (symbolic, values) = self.parts();
        let (rows, cols, offsets, lengths, indices) = symbolic.parts();
        let has_gap =
            |([from, to], len): ([&I; 2], &I)| to.to_usize() - from.to_usize() != len.to_usize();
        match pairs(offsets).zip(lengths.unwrap_or_default()).position(has_gap) {
            Some(col) => Err(Error::BadOffset { position: col + 1 }),
            None => adopt(((rows, cols), offsets, indices, values)),
        }
    }
}

impl<T: Value, I: Index + faer::Index> FromSparsely<CscVec<T, I>> for SparseColMat<I, T> {
    fn from_sparsely(matrix: CscVec<T, I>) -> Result<Self, Error> {
        check_fits::<I>(matrix.pattern())?;
        let ((rows, cols), offsets, indices, values) = parts(plain(matrix)?, "faer")?;
        Ok(Self::new(SymbolicSparseColMat::new_checked(rows, cols, offsets, None, indices), values))
    }
}

impl<'a, T: Value, I: Index + faer::Index> FromSparsely<CscRef<'a, T, I>>
    for SparseColMatRef<'a, I, T>
{
    fn from_sparsely(matrix: CscRef<'a, T, I>) -> Result<Self, Error> {
        check_fits::<I>(matrix.pattern())?;
        let ((rows, cols), offsets, indices, values) = parts(matrix, "faer")?;
        Ok(Self::new(
            SymbolicSparseColMatRef::new_checked(rows, cols, offsets, None, indices),
            values,
        ))
    }
}

impl<T: Value, I: Index + faer::Index> IntoSparsely for SparseRowMat<I, T> {
    type Matrix = CsrVec<T, I>;

    fn into_sparsely(self) -> Result<Self::Matrix, Error> {
        Ok(self.into_transpose().into_sparsely()?.transposed())
    }
}

impl<'a, T: Value, I: Index + faer::Index> IntoSparsely for SparseRowMatRef<'a, I, T> {
    type Matrix = CsrRef<'a, T, I>;

    fn into_sparsely(self) -> Result<Self::Matrix, Error> {
        Ok(self.transpose().into_sparsely()?.transposed())
    }
}

impl<T: Value, I: Index + faer::Index> FromSparsely<CsrVec<T, I>> for SparseRowMat<I, T> {
    fn from_sparsely(matrix: CsrVec<T, I>) -> Result<Self, Error> {
        Ok(SparseColMat::from_sparsely(matrix.transposed())?.into_transpose())
    }
}

impl<'a, T: Value, I: Index + faer::Index> FromSparsely<CsrRef<'a, T, I>>
    for SparseRowMatRef<'a, I, T>
{
    fn from_sparsely(matrix: CsrRef<'a, T, I>) -> Result<Self, Error> {
        Ok(SparseColMatRef::from_sparsely(matrix.transposed())?.transpose())
    }
}

/// faer panics at a size that the signed form of its index type cannot hold.
fn check_fits<I: Index>(pattern: &impl Pattern) -> Result<(), Error> {
    let (rows, cols) = pattern.shape();
    if rows.max(cols).max(pattern.slots()) <= I::LIMIT / 2 {
        Ok(())
    } else {
        Err(Error::IndexOverflow)
    }
}
