//! Arrays that are allocated within the memory budget.

use sparsely_std::descriptor::Order;
use sparsely_std::{Dense, DensePattern, DenseVec, Error, Pattern, Scalar, Settings, StorageMut};

use crate::failure::Failure;

/// An array of `len` times `fill`, if the budget and the allocator allow.
pub fn filled<T: Copy>(len: usize, fill: T, settings: &Settings) -> Result<Vec<T>, Failure> {
    let bytes = (len as u64).saturating_mul(size_of::<T>() as u64);
    settings.check_memory(bytes)?;
    let refused =
        |_| Failure::Operation(format!("{bytes} more bytes of memory cannot be allocated"));
    let mut array = Vec::new();
    array.try_resize(len, fill).map_err(refused)?;
    Ok(array)
}

pub fn zeros<T: Scalar>(
    shape: (usize, usize),
    order: Order,
    settings: &Settings,
) -> Result<DenseVec<T>, Error> {
    let pattern = DensePattern::new(shape, order)?;
    Dense::new(pattern, settings.zeros(pattern.slots())?)
}

pub fn are_finite<T: Scalar>(values: &[T]) -> bool {
    values.iter().fold(true, |all, &value| all & value.is_finite())
}
