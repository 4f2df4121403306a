//! Refuses roundings that would lose data in a program that copies values.

use super::Cause;
use crate::Value;
use crate::scalar::cast::Cast;
use crate::text::{read_value, read_whole};

/// Which roundings of a value to a float are allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Rounding {
    /// Every value is rounded to the nearest float.
    Any,
    /// An integer that `f64` cannot hold exactly is an error.
    KeepIntegers,
    /// A value that is not zero but rounds to zero is an error.
    KeepNonzero,
}

/// Reads one part of a value. In a file that `is_real`, only a whole number is an integer.
///
/// # Errors
/// `word` is no number, or `T` holds it only with a rounding that is not allowed.
pub fn read_rounded<T: Value>(
    rounding: Rounding,
    word: &[u8],
    is_real: bool,
) -> Result<T::Part, Cause> {
    let part: T::Part = read_value(word, is_real).map_err(Cause::of_value::<T>)?;
    let mut digits = word.iter().skip(1).take_while(|byte| matches!(byte, b'0'..=b'9' | b'.'));
    let is_nonzero = |byte: &u8| matches!(byte, b'1'..=b'9');
    let is_too_long = |whole: u64| {
        whole.leading_zeros() + whole.trailing_zeros() + f64::MANTISSA_DIGITS < u64::BITS
    };
    match rounding {
        Rounding::KeepIntegers if T::Part::FLOAT && read_whole(word).is_some_and(is_too_long) => {
            Err(Cause::RoundedInteger { target: T::NAME })
        }
        Rounding::KeepNonzero
            if part == Value::ZERO
                && (word.first().is_some_and(is_nonzero) || digits.any(is_nonzero)) =>
        {
            Err(Cause::Underflow { target: T::NAME })
        }
        _ => Ok(part),
    }
}

/// Whether `rounding` may refuse a number whose nearest `f64` is `nearest`.
#[inline]
pub fn may_refuse(rounding: Rounding, nearest: f64) -> bool {
    let is_safe = match rounding {
        Rounding::Any => true,
        Rounding::KeepIntegers => nearest.abs() < (1u64 << f64::MANTISSA_DIGITS) as f64,
        Rounding::KeepNonzero => nearest.abs() >= f32::MIN_POSITIVE.into(),
    };
    !is_safe
}
