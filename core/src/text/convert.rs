//! Reads a word as each real type.

use super::decimal::{DOUBLE, SINGLE};
use super::numeral::{Decimal, Magnitude, Numeral};
use crate::scalar::cast::Wide;
use crate::scalar::notation::NumberSource;
use crate::scalar::part::Part;

/// Why a word does not give the number that was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberFault {
    /// It is not spelt as a number.
    Malformed,
    /// The type holds integers, and this is none.
    Fractional,
    /// It lies outside the type's range.
    OutOfRange,
    /// A count or an index is below zero.
    Negative,
    /// A count or an index has no digit in the units place, so it may have been rounded.
    Rounded,
}

/// Reads a value, or one part of a complex value.
///
/// # Errors
/// `word` is no number, or none that `P` has.
#[inline]
pub fn read_part<P: Part>(word: &[u8]) -> Result<P, NumberFault> {
    read_value(word, false)
}

/// As [`read_part`], in a file that may be one of real numbers.
#[inline]
pub(crate) fn read_value<P: Part>(word: &[u8], is_real: bool) -> Result<P, NumberFault> {
    let numeral = Numeral::parse(word).ok_or(NumberFault::Malformed)?;
    P::read(&InFile { numeral: &numeral, is_real })
}

/// The magnitude of an integer that is written out, without an exponent, and that `u64` holds.
pub(crate) fn read_whole(word: &[u8]) -> Option<u64> {
    let ([b'+' | b'-', digits @ ..] | digits) = word;
    digits
        .iter()
        .all(|byte| matches!(byte, b'0'..=b'9' | b'.'))
        .then(|| read_natural(digits).ok())?
}

/// Reads a count or an index.
///
/// # Errors
/// `word` is no whole number from zero to `u64::MAX`, or may have been rounded.
pub fn read_natural(word: &[u8]) -> Result<u64, NumberFault> {
    read_index(word, false)
}

/// As [`read_natural`], but a word that `is_trusted` is taken not to have been rounded.
///
/// # Errors
/// As [`read_natural`].
pub fn read_index(word: &[u8], is_trusted: bool) -> Result<u64, NumberFault> {
    let numeral = Numeral::parse(word).ok_or(NumberFault::Malformed)?;
    match numeral.magnitude {
        _ if numeral.negative => Err(NumberFault::Negative),
        Magnitude::Finite(decimal) if !is_trusted && decimal.lacks_units() => {
            Err(NumberFault::Rounded)
        }
        _ => numeral.integer_magnitude(),
    }
}

impl Numeral<'_> {
    #[inline]
    fn signed(&self, magnitude: u64) -> i128 {
        if self.negative { -i128::from(magnitude) } else { magnitude.into() }
    }

    fn integer_magnitude(&self) -> Result<u64, NumberFault> {
        match &self.magnitude {
            Magnitude::Finite(decimal) => exact_integer(decimal),
            Magnitude::Infinite => Err(NumberFault::OutOfRange),
            Magnitude::NotANumber => Err(NumberFault::Fractional),
        }
    }
}

fn exact_integer(decimal: &Decimal<'_>) -> Result<u64, NumberFault> {
    let (mut value, point) = (0u64, decimal.point());
    for position in 0..isize::MAX {
        match (decimal.digit(position as usize), position < point) {
            (None, is_whole) if value == 0 || !is_whole => break,
            (Some(0), false) => {}
            (_, false) => return Err(NumberFault::Fractional),
            (digit, true) => {
                let digit = digit.unwrap_or(0).into();
                let pushed = value.checked_mul(10).and_then(|value| value.checked_add(digit));
                value = pushed.ok_or(NumberFault::OutOfRange)?;
            }
        }
    }
    Ok(value)
}

/// A numeral, and whether its file is declared to hold real numbers.
struct InFile<'a> {
    numeral: &'a Numeral<'a>,
    is_real: bool,
}

impl NumberSource for InFile<'_> {
    type Error = NumberFault;

    #[inline]
    fn to_integer<I: TryFrom<i128>>(&self) -> Result<I, NumberFault> {
        let integer = self.numeral.signed(self.numeral.integer_magnitude()?);
        integer.try_into().map_err(|_| NumberFault::OutOfRange)
    }

    #[inline]
    fn to_f32(&self) -> Result<f32, NumberFault> {
        nearest_f32(self.numeral)
    }

    #[inline]
    fn to_f64(&self) -> Result<f64, NumberFault> {
        nearest_f64(self.numeral)
    }

    fn to_wide(&self) -> Result<Wide, NumberFault> {
        let Self { numeral, is_real } = *self;
        let only_digits =
            || numeral.word.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'+' | b'-'));
        let magnitude = if is_real {
            // Only a float has a negative zero.
            read_whole(numeral.word).filter(|&whole| whole > 0 || !numeral.negative)
        } else {
            match numeral.integer_magnitude() {
                Err(too_large) if only_digits() => return Err(too_large),
                magnitude => magnitude.ok(),
            }
        };
        match magnitude {
            Some(magnitude) => Ok(Wide::Integer(numeral.signed(magnitude))),
            None => nearest_f64(numeral).map(Wide::Float),
        }
    }
}

macro_rules! nearest {
    ($($name:ident: $float:ident, $binary:expr;)+) => {$(
        fn $name(numeral: &Numeral<'_>) -> Result<$float, NumberFault> {
            #[cfg(feature = "fast-float")]
            if let Ok(value) = fast_float2::parse::<$float, _>(numeral.word)
                && value.is_finite()
            {
                return Ok(value);
            }
            let magnitude = match &numeral.magnitude {
                Magnitude::Finite(decimal) => {
                    $float::from_bits($binary.nearest(decimal).ok_or(NumberFault::OutOfRange)? as _)
                }
                Magnitude::Infinite => $float::INFINITY,
                Magnitude::NotANumber => $float::NAN,
            };
            Ok(magnitude.copysign(if numeral.negative { -1.0 } else { 1.0 }))
        }
    )+};
}

nearest! {
    nearest_f32: f32, SINGLE;
    nearest_f64: f64, DOUBLE;
}
