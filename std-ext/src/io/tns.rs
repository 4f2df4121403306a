//! FROSTT's `.tns` text: `core`'s parser and writer, and a tensor of any rank on the heap.

pub use sparsely_core::tns::*;

use crate::{Array, Error, Value};

/// A sparse tensor of any rank, as a list of entries. Every source [loads](crate::load) into one.
///
/// ```
/// let tensor: sparsely_std::tns::Tensor<f32> =
///     sparsely_std::load_from("3 1\n4 4 4\n1 2 3 0.5\n".as_bytes())?;
/// assert_eq!(tensor.entries().next(), Some((&[0, 1, 2][..], 0.5)));
/// # Ok::<(), sparsely_std::FileError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Tensor<T> {
    shape: Vec<u64>,
    coordinates: Vec<u64>,
    values: Vec<T>,
}

impl<T: Value> Tensor<T> {
    /// Adopts the coordinates of one entry after another, counted from zero, and their values.
    ///
    /// # Errors
    /// There is no dimension, the lengths disagree, or a coordinate lies outside `shape`.
    pub fn new(shape: Vec<u64>, coordinates: Vec<u64>, values: Vec<T>) -> Result<Self, Error> {
        Array::Indices.check_length(shape.len().max(1), shape.len())?;
        Array::Indices.check_length(values.len().saturating_mul(shape.len()), coordinates.len())?;
        match coordinates.iter().zip(shape.iter().cycle()).position(|(index, size)| index >= size) {
            Some(position) => Err(Error::BadIndex { array: Array::Indices, position }),
            None => Ok(Self { shape, coordinates, values }),
        }
    }

    /// The size of each dimension.
    pub fn shape(&self) -> &[u64] {
        &self.shape
    }

    /// The coordinates and the value of each entry.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = (&[u64], T)> + Clone {
        self.coordinates.chunks_exact(self.shape.len()).zip(self.values.iter().copied())
    }

    /// Gives back the shape, the coordinates and the values.
    pub fn into_parts(self) -> (Vec<u64>, Vec<u64>, Vec<T>) {
        (self.shape, self.coordinates, self.values)
    }
}
