//! To and from the matrices of sprs, faer and nalgebra-sparse, each behind its feature.
//!
//! All three count from zero and keep their lanes sorted, without repeats. A matrix that does so
//! too is passed without a copy. Any other is converted on the way if it is owned, and refused
//! if it is borrowed.

#[cfg(feature = "faer-0_24")]
mod faer;
#[cfg(feature = "nalgebra-sparse-0_12")]
mod nalgebra;
#[cfg(feature = "sprs-0_11")]
mod sprs;

use crate::descriptor::{IndexBase, StorageMode};
use crate::{Axis, CompressedPattern, Conversion, Error, Index, Matrix, Storage, Value};

/// Another library's matrix, which becomes one of ours without a copy.
pub trait IntoSparsely {
    /// Our matrix over the same arrays.
    type Matrix;

    /// Validates and adopts the arrays.
    ///
    /// # Errors
    /// A borrowed matrix has gaps in its arrays, as a slice of a larger one has.
    fn into_sparsely(self) -> Result<Self::Matrix, Error>;
}

/// Another library's matrix, made from our matrix `M`.
pub trait FromSparsely<M>: Sized {
    /// Hands over the arrays.
    ///
    /// # Errors
    /// A borrowed matrix is unsorted or counts from one, or the library's indices are too narrow.
    fn from_sparsely(matrix: M) -> Result<Self, Error>;
}

type Compressed<A, O, I, V> = Matrix<CompressedPattern<A, O, I>, V>;
type Owned<A, T, I, O> = Compressed<A, Vec<O>, Vec<I>, Vec<T>>;
/// A shape, offsets, indices and values.
type Parts<O, I, V> = ((usize, usize), O, I, V);

fn adopt<A: Axis, O, I, V>(
    (shape, offsets, indices, values): Parts<O, I, V>,
) -> Result<Compressed<A, O, I, V>, Error>
where
    O: Storage<Item: Index>,
    I: Storage<Item: Index>,
    V: Storage<Item: Value>,
{
    Matrix::new(CompressedPattern::new(shape, IndexBase::Zero, offsets, indices)?, values)
}

/// The arrays of `matrix`, if `library` takes them as they are.
fn parts<A: Axis, O, I, V>(
    matrix: Compressed<A, O, I, V>,
    library: &'static str,
) -> Result<Parts<O, I, V>, Error>
where
    O: Storage<Item: Index>,
    I: Storage<Item: Index>,
    V: Storage<Item: Value>,
{
    if let Some(what) = incompatible_descriptor(matrix.pattern()) {
        return Err(Error::Unsupported { what, with: library });
    }
    let (shape, (pattern, values)) = (matrix.shape(), matrix.into_parts());
    let (offsets, indices) = pattern.into_arrays();
    Ok((shape, offsets, indices, values))
}

/// `matrix`, zero-based and sorted.
fn plain<A: Axis, T: Value, I: Index, O: Index>(
    matrix: Owned<A, T, I, O>,
) -> Result<Owned<A, T, I, O>, Error> {
    if incompatible_descriptor(matrix.pattern()).is_none() {
        Ok(matrix)
    } else {
        Conversion::new().convert(&matrix)
    }
}

/// The descriptor that keeps another library from taking `pattern` as it is.
fn incompatible_descriptor(
    pattern: &CompressedPattern<impl Axis, impl Storage<Item: Index>, impl Storage<Item: Index>>,
) -> Option<&'static str> {
    match (pattern.base(), pattern.storage_mode()) {
        (IndexBase::Zero, StorageMode::Sorted) => None,
        (IndexBase::Zero, mode) => Some(mode.as_str()),
        (base, _) => Some(base.as_str()),
    }
}
