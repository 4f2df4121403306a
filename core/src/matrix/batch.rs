//! Several matrices with one pattern, whose values stand a fixed distance apart.

use super::{Matrix, Pattern};
use crate::{Array, Error, Storage, StorageMut, Value};

/// `count` matrices that share a pattern. The values of number `i` start at `i * stride`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Batch<P, V> {
    pattern: P,
    values: V,
    count: usize,
    stride: usize,
}

impl<P: Pattern, V: Storage<Item: Value>> Batch<P, V> {
    /// Attaches the values of `count` matrices to `pattern`. The array may go on past the last.
    ///
    /// # Errors
    /// `stride` makes the matrices overlap, or `values` is too short.
    pub fn new(pattern: P, values: V, count: usize, stride: usize) -> Result<Self, Error> {
        let slots = pattern.slots();
        if count > 1 && stride < slots {
            return Err(Error::Stride { least: slots, found: stride });
        }
        let last = count.checked_sub(1);
        let needed = last.map_or(0, |last| last.saturating_mul(stride).saturating_add(slots));
        Array::Values.check_room(needed, values.as_slice().len())?;
        Ok(Self { pattern, values, count, stride })
    }

    /// The pattern.
    pub fn pattern(&self) -> &P {
        &self.pattern
    }

    /// The values of all the matrices.
    pub fn values(&self) -> &[V::Item] {
        self.values.as_slice()
    }

    /// The values of all the matrices, to be written.
    pub fn values_mut(&mut self) -> &mut [V::Item]
    where
        V: StorageMut,
    {
        self.values.as_mut_slice()
    }

    /// The number of matrices.
    pub fn count(&self) -> usize {
        self.count
    }

    /// How far apart their values start.
    pub fn stride(&self) -> usize {
        self.stride
    }

    /// One of the matrices, if there are that many.
    pub fn get(&self, number: usize) -> Option<Matrix<P::View<'_>, &[V::Item]>> {
        let values = self.values().get(self.start(number)?..)?.get(..self.pattern.slots())?;
        Some(Matrix { pattern: self.pattern.view(), values })
    }

    /// One of the matrices, if there are that many, with values that can be written.
    pub fn get_mut(&mut self, number: usize) -> Option<Matrix<P::View<'_>, &mut [V::Item]>>
    where
        V: StorageMut,
    {
        let (start, slots) = (self.start(number)?, self.pattern.slots());
        let values = self.values.as_mut_slice().get_mut(start..)?.get_mut(..slots)?;
        Some(Matrix { pattern: self.pattern.view(), values })
    }

    /// Gives back the pattern and the values.
    pub fn into_parts(self) -> (P, V) {
        (self.pattern, self.values)
    }

    /// The matrix for product `number`. If the batch holds one matrix, every product uses it.
    pub fn operand(&self, number: usize) -> Option<Matrix<P::View<'_>, &[V::Item]>> {
        self.get(if self.count == 1 { 0 } else { number })
    }

    /// Fails unless this batch has an [`operand`](Self::operand) for each of `products`.
    ///
    /// # Errors
    /// [`Error::BatchCount`], which names this batch as `array`.
    pub fn check_serves(&self, array: Array, products: usize) -> Result<(), Error> {
        match self.count {
            found if found == 1 || found == products => Ok(()),
            found => Err(Error::BatchCount { array, expected: products, found }),
        }
    }

    fn start(&self, number: usize) -> Option<usize> {
        (number < self.count).then(|| number * self.stride)
    }
}

impl<P, V> From<Matrix<P, V>> for Batch<P, V> {
    fn from(Matrix { pattern, values }: Matrix<P, V>) -> Self {
        Self { pattern, values, count: 1, stride: 0 }
    }
}
