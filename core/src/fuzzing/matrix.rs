//! From a model to each format.

use alloc::vec::Vec;

use arbitrary::{Arbitrary, Result, Unstructured};

use super::{Model, Structure, refused};
use crate::descriptor::Order;
use crate::{AnyPattern, Axis, Block, BlockedEllPattern, CompressedPattern, Conversion};
use crate::{CooAosPattern, CooPattern, CooVec, Dense, DensePattern, EllPattern, HybPattern};
use crate::{Index, Matrix, Pattern, Value};

/// A matrix that a fuzzer can make: any format, or a dense one, with its arrays in `Vec`s.
pub trait ArbitraryMatrix: Draw {
    /// The type of the values.
    type Value: Value;
}

mod sealed {
    use super::*;

    pub trait Draw: Sized {
        fn draw(structure: Structure, bytes: &mut Unstructured<'_>) -> Result<Self>;
    }

    /// A pattern that can take the entries of any matrix.
    pub trait Target: Pattern + Sized {
        fn store<T: Value>(
            entries: &CooVec<T>,
            bytes: &mut Unstructured<'_>,
        ) -> Result<Matrix<Self, Vec<T>>>;
    }
}

use sealed::{Draw, Target};

impl<P: Target, T: Value> ArbitraryMatrix for Matrix<P, Vec<T>> {
    type Value = T;
}

impl<P: Target, T: Value> Draw for Matrix<P, Vec<T>> {
    fn draw(structure: Structure, bytes: &mut Unstructured<'_>) -> Result<Self> {
        // Taken first, so that the choices of a format are not all zeros once the entries are drawn.
        let choices: [u8; 6] = bytes.arbitrary()?;
        let entries = Model::new::<T>(structure, bytes)?.into_coo(bytes)?;
        P::store(&entries, &mut Unstructured::new(&choices))
    }
}

impl<P, V> Arbitrary<'_> for Matrix<P, V>
where
    Self: ArbitraryMatrix,
{
    fn arbitrary(bytes: &mut Unstructured<'_>) -> Result<Self> {
        Self::draw(Structure::Any, bytes)
    }
}

fn conversion(bytes: &mut Unstructured<'_>) -> Result<Conversion> {
    let (base, storage_mode, size) =
        (bytes.arbitrary()?, bytes.arbitrary()?, bytes.choose_index(4)?);
    Ok(Conversion::new()
        .base(base)
        .storage_mode(storage_mode)
        .block(Block::new(size + 1, bytes.arbitrary()?).map_err(refused)?)
        .hyb_width(size)
        .hyb_partition(bytes.arbitrary()?))
}

macro_rules! converted {
    ($(<$($parameter:ident: $bound:ident),+> $pattern:ty;)+) => {$(
        impl<$($parameter: $bound),+> Target for $pattern {
            fn store<T: Value>(
                entries: &CooVec<T>,
                bytes: &mut Unstructured<'_>,
            ) -> Result<Matrix<Self, Vec<T>>> {
                conversion(bytes)?.convert(entries).map_err(refused)
            }
        }
    )+};
}

converted! {
    <I: Index> CooPattern<Vec<I>>;
    <I: Index> CooAosPattern<Vec<I>>;
    <A: Axis, O: Index, I: Index> CompressedPattern<A, Vec<O>, Vec<I>>;
    <I: Index> EllPattern<Vec<I>>;
    <I: Index> BlockedEllPattern<Vec<I>>;
    <I: Index> HybPattern<Vec<I>>;
}

impl<O: Index, I: Index> Target for AnyPattern<Vec<O>, Vec<I>> {
    fn store<T: Value>(
        entries: &CooVec<T>,
        bytes: &mut Unstructured<'_>,
    ) -> Result<Matrix<Self, Vec<T>>> {
        let format = bytes.arbitrary()?;
        conversion(bytes)?.convert_to(format, entries).map_err(refused)
    }
}

impl Target for DensePattern {
    fn store<T: Value>(entries: &CooVec<T>, bytes: &mut Unstructured<'_>) -> Result<Dense<Vec<T>>> {
        let (shape, order) = (entries.shape(), bytes.arbitrary()?);
        let least = if order == Order::Row { shape.1 } else { shape.0 };
        let pattern = Self::with_leading(shape, order, least + bytes.choose_index(3)?);
        let pattern = pattern.map_err(refused)?;
        // The gaps hold ones, so that code which wrongly reads them gets a wrong result.
        let mut dense =
            Dense::new(pattern, alloc::vec![T::ONE; pattern.slots()]).map_err(refused)?;
        Conversion::new().to_dense(entries, &mut dense).map_err(refused)?;
        Ok(dense)
    }
}
