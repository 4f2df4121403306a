//! sprs, whose one matrix type is CSR or CSC at run time.

use std::ops::Deref;

use sprs::{CsMatBase, CsMatI, CsMatViewI, SpIndex};

use super::{Compressed, FromSparsely, IntoSparsely, Owned, Parts, adopt, parts, plain};
use crate::{AnyPattern, Axis, Error, Index, Matrix, Sparse, SparseFormat, SparseRef, SparseVec};
use crate::{Storage, Value};

impl<T: Value, I: Index + SpIndex, O: Index + SpIndex> IntoSparsely for CsMatI<T, I, O> {
    type Matrix = SparseVec<T, I, O>;

    fn into_sparsely(self) -> Result<Self::Matrix, Error> {
        let (by_row, shape) = (self.is_csr(), self.shape());
        let (mut offsets, indices, values) = self.into_raw_storage();
        // The copy of a slice keeps the offsets that it had in the whole.
        let first = offsets.first().copied().unwrap_or_default();
        offsets.iter_mut().for_each(|offset| *offset = *offset - first);
        adopt_either(by_row, (shape, offsets, indices, values))
    }
}

impl<'a, T: Value, I: Index + SpIndex, O: Index + SpIndex> IntoSparsely
    for CsMatViewI<'a, T, I, O>
{
    type Matrix = SparseRef<'a, T, I, O>;

    fn into_sparsely(self) -> Result<Self::Matrix, Error> {
        let (by_row, shape) = (self.is_csr(), self.shape());
        let (offsets, indices, values) = self.into_raw_storage();
        adopt_either(by_row, (shape, offsets, indices, values))
    }
}

impl<A: Axis, T: Value, I: Index + SpIndex, O: Index + SpIndex> FromSparsely<Owned<A, T, I, O>>
    for CsMatI<T, I, O>
{
    fn from_sparsely(matrix: Owned<A, T, I, O>) -> Result<Self, Error> {
        hand_over(plain(matrix)?)
    }
}

impl<'a, A: Axis, T: Value, I: Index + SpIndex, O: Index + SpIndex>
    FromSparsely<Compressed<A, &'a [O], &'a [I], &'a [T]>> for CsMatViewI<'a, T, I, O>
{
    fn from_sparsely(matrix: Compressed<A, &'a [O], &'a [I], &'a [T]>) -> Result<Self, Error> {
        hand_over(matrix)
    }
}

fn adopt_either<O, I, V>(by_row: bool, arrays: Parts<O, I, V>) -> Result<Sparse<O, I, V>, Error>
where
    O: Storage<Item: Index>,
    I: Storage<Item: Index>,
    V: Storage<Item: Value>,
{
    if by_row {
        let (pattern, values) = adopt(arrays)?.into_parts();
        Matrix::new(AnyPattern::Csr(pattern), values)
    } else {
        let (pattern, values) = adopt(arrays)?.into_parts();
        Matrix::new(AnyPattern::Csc(pattern), values)
    }
}

type Sprs<O, I, V> =
    CsMatBase<<V as Storage>::Item, <I as Storage>::Item, O, I, V, <O as Storage>::Item>;

fn hand_over<A: Axis, O, I, V>(matrix: Compressed<A, O, I, V>) -> Result<Sprs<O, I, V>, Error>
where
    O: Storage<Item: Index + SpIndex> + Deref<Target = [O::Item]>,
    I: Storage<Item: Index + SpIndex> + Deref<Target = [I::Item]>,
    V: Storage<Item: Value> + Deref<Target = [V::Item]>,
{
    let (shape, offsets, indices, values) = parts(matrix, "sprs")?;
    let new =
        if A::FORMAT == SparseFormat::Csr { CsMatBase::try_new } else { CsMatBase::try_new_csc };
    // All that is left for sprs to refuse is a shape beyond its index types.
    new(shape, offsets, indices, values).map_err(|_| Error::IndexOverflow)
}
