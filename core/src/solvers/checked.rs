//! Checks and element access for the factorisations.
//!
//! Their indices come from a pattern that was validated, which the compiler cannot know. Passing
//! over an index that is out of range leaves it no path to a panic.

use crate::{Array, Error, Scalar};

/// The number of rows of a matrix that must be square.
pub(super) fn order((rows, cols): (usize, usize)) -> Result<usize, Error> {
    if rows == cols { Ok(rows) } else { Err(Error::NotSquare) }
}

/// `y = x`, where both must have this length.
pub(super) fn copy<T: Copy>(len: usize, x: &[T], y: &mut [T]) -> Result<(), Error> {
    Array::X.check_length(len, x.len())?;
    Array::Y.check_length(len, y.len())?;
    y.iter_mut().zip(x).for_each(|(y, &x)| *y = x);
    Ok(())
}

/// `array[at]`.
#[inline]
pub(super) fn get<T: Copy + Default>(array: &[T], at: usize) -> T {
    array.get(at).copied().unwrap_or_default()
}

/// `array[at] = value`, which gives what was there.
#[inline]
pub(super) fn replace<T: Default>(array: &mut [T], at: usize, value: T) -> T {
    array.get_mut(at).map(|old| core::mem::replace(old, value)).unwrap_or_default()
}

/// `array[at] += term`.
#[inline]
pub(super) fn add<T: Scalar>(array: &mut [T], at: usize, term: T) {
    if let Some(sum) = array.get_mut(at) {
        *sum += term;
    }
}
