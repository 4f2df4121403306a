//! Dropping entries in place.

use super::{Axis, CompressedPattern, Coo, CooPattern, Entry, Matrix, Pattern};
use crate::{Error, Index, StorageMut, Value};

impl<A: Axis, O, I, V> Matrix<CompressedPattern<A, O, I>, V>
where
    O: StorageMut<Item: Index>,
    I: StorageMut<Item: Index>,
    V: StorageMut<Item: Value>,
{
    /// Keeps the entries for which `keep` is true, in the same arrays and the same order.
    ///
    /// # Errors
    /// The storage is an array, which cannot shrink.
    pub fn retain(self, mut keep: impl FnMut(Entry<V::Item>) -> bool) -> Result<Self, Error> {
        let Self { pattern, mut values } = self;
        let (shape, base) = (pattern.shape(), pattern.base());
        let (mut offsets, mut indices) = pattern.into_arrays();
        let (mut start, mut kept) = (0, 0);
        for (lane, offset) in offsets.as_mut_slice().iter_mut().skip(1).enumerate() {
            let end = offset.to_zero_based(base);
            for slot in core::mem::replace(&mut start, end)..end {
                let index = pull(&mut indices, slot, kept).to_zero_based(base);
                let (row, col) = A::orient((lane, index));
                kept += usize::from(keep(Entry { row, col, value: pull(&mut values, slot, kept) }));
            }
            *offset = Index::truncate(kept + base as usize);
        }
        indices.try_resize(kept, Default::default())?;
        values.try_resize(kept, Value::ZERO)?;
        Ok(Self { pattern: CompressedPattern::assume_valid(shape, base, offsets, indices), values })
    }
}

impl<I: StorageMut<Item: Index>, V: StorageMut<Item: Value>> Coo<I, V> {
    /// Keeps the entries for which `keep` is true, in the same arrays and the same order.
    ///
    /// # Errors
    /// The storage is an array, which cannot shrink.
    pub fn retain(self, mut keep: impl FnMut(Entry<V::Item>) -> bool) -> Result<Self, Error> {
        let Self { pattern, mut values } = self;
        let (shape, base) = (pattern.shape(), pattern.base());
        let (mut rows, mut cols) = pattern.into_arrays();
        let mut kept = 0;
        for slot in 0..values.as_slice().len() {
            let [row, col] =
                [&mut rows, &mut cols].map(|array| pull(array, slot, kept).to_zero_based(base));
            kept += usize::from(keep(Entry { row, col, value: pull(&mut values, slot, kept) }));
        }
        rows.try_resize(kept, Default::default())?;
        cols.try_resize(kept, Default::default())?;
        values.try_resize(kept, Value::ZERO)?;
        Ok(Self { pattern: CooPattern::assume_valid(shape, base, rows, cols), values })
    }
}

/// Copies an element forward, and gives it. One that is not kept is then written over.
#[inline]
fn pull<S: StorageMut<Item: Default>>(array: &mut S, from: usize, to: usize) -> S::Item {
    let element = array.as_slice().get(from).copied().unwrap_or_default();
    if let Some(place) = array.as_mut_slice().get_mut(to) {
        *place = element;
    }
    element
}
