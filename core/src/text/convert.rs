//! From a spelt number to each real type, and back.

use super::decimal::Binary;
use super::numeral::{Decimal, Magnitude};
use super::{Line, Numeral};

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

/// A real type that can be read from text and written to it.
pub trait Textual: Sized {
    /// The nearest value for a float, and the exact one for an integer.
    ///
    /// # Errors
    /// The type has no such value.
    fn from_numeral(numeral: &Numeral<'_>) -> Result<Self, NumberFault>;

    /// As [`from_numeral`](Self::from_numeral), in a file of real numbers.
    ///
    /// # Errors
    /// The type has no such value.
    #[inline]
    fn from_real_numeral(numeral: &Numeral<'_>) -> Result<Self, NumberFault> {
        Self::from_numeral(numeral)
    }

    /// What [`from_numeral`](Self::from_numeral) gives for the digits of `natural`.
    fn from_natural(natural: u32) -> Option<Self>;

    /// What [`from_numeral`](Self::from_numeral) gives for every number that rounds to the finite
    /// `nearest`, if they all give the same.
    #[inline]
    fn from_nearest(_nearest: f64) -> Option<Self> {
        None
    }

    /// Whether it is negative and its magnitude, if it is an integer that `u64` holds.
    fn to_integer(self) -> Option<(bool, u64)>;

    /// Appends the shortest digits that read back as this value.
    fn print(self, line: &mut Line<'_>);
}

/// Reads a value, or one part of a complex value.
///
/// # Errors
/// `word` is no number, or none that `P` has.
#[inline]
pub fn read_part<P: Textual>(word: &[u8]) -> Result<P, NumberFault> {
    P::from_numeral(&Numeral::parse(word).ok_or(NumberFault::Malformed)?)
}

/// As [`read_part`], in a file that may be one of real numbers.
#[inline]
pub(crate) fn read_value<P: Textual>(word: &[u8], is_real: bool) -> Result<P, NumberFault> {
    let numeral = Numeral::parse(word).ok_or(NumberFault::Malformed)?;
    if is_real { P::from_real_numeral(&numeral) } else { P::from_numeral(&numeral) }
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
    let numeral = Numeral::parse(word).ok_or(NumberFault::Malformed)?;
    match numeral.magnitude {
        _ if numeral.negative => Err(NumberFault::Negative),
        Magnitude::Finite(decimal) if decimal.last_place() > 0 => Err(NumberFault::Rounded),
        _ => numeral.integer_magnitude(),
    }
}

impl Numeral<'_> {
    pub(crate) fn integer_magnitude(&self) -> Result<u64, NumberFault> {
        match &self.magnitude {
            Magnitude::Finite(decimal) => exact_integer(decimal),
            Magnitude::Infinite => Err(NumberFault::OutOfRange),
            Magnitude::NotANumber => Err(NumberFault::Fractional),
        }
    }
}

fn exact_integer(decimal: &Decimal<'_>) -> Result<u64, NumberFault> {
    let mut digits = decimal.whole.iter().chain(decimal.fraction).map(|digit| digit & 0xF);
    let mut value = 0u64;
    for _ in 0..(decimal.whole.len() as i64).wrapping_add(decimal.exponent.into()) {
        let digit = match digits.next() {
            None if value == 0 => break,
            digit => digit.unwrap_or(0),
        };
        let pushed = value.checked_mul(10).and_then(|value| value.checked_add(digit.into()));
        value = pushed.ok_or(NumberFault::OutOfRange)?;
    }
    if digits.all(|digit| digit == 0) { Ok(value) } else { Err(NumberFault::Fractional) }
}

macro_rules! integers {
    ($($integer:ty),+) => {$(
        impl Textual for $integer {
            fn from_numeral(numeral: &Numeral<'_>) -> Result<Self, NumberFault> {
                let magnitude = i128::from(numeral.integer_magnitude()?);
                let value = if numeral.negative { -magnitude } else { magnitude };
                Self::try_from(value).map_err(|_| NumberFault::OutOfRange)
            }

            #[inline]
            fn from_natural(natural: u32) -> Option<Self> {
                Self::try_from(i128::from(natural)).ok()
            }

            #[inline]
            fn to_integer(self) -> Option<(bool, u64)> {
                let wide = i128::from(self);
                Some((wide < 0, wide.unsigned_abs() as u64))
            }

            #[inline]
            fn print(self, line: &mut Line<'_>) {
                line.integer(self.to_integer().unwrap_or_default());
            }
        }
    )+};
}

integers!(i8, i16, i32, i64, u8, u16, u32, u64);

macro_rules! floats {
    ($($float:ty: $binary:expr, $from_nearest:expr;)+) => {$(
        impl Textual for $float {
            fn from_numeral(numeral: &Numeral<'_>) -> Result<Self, NumberFault> {
                #[cfg(feature = "fast-float")]
                if let Ok(value) = fast_float2::parse::<Self, _>(numeral.word)
                    && value.is_finite()
                {
                    return Ok(value);
                }
                let magnitude = match &numeral.magnitude {
                    Magnitude::Finite(decimal) => {
                        Self::from_bits($binary.nearest(decimal).ok_or(NumberFault::OutOfRange)? as _)
                    }
                    Magnitude::Infinite => Self::INFINITY,
                    Magnitude::NotANumber => Self::NAN,
                };
                Ok(magnitude.copysign(if numeral.negative { -1.0 } else { 1.0 }))
            }

            #[inline]
            fn from_natural(natural: u32) -> Option<Self> {
                Some(f64::from(natural) as Self)
            }

            #[inline]
            fn from_nearest(nearest: f64) -> Option<Self> {
                $from_nearest(nearest)
            }

            #[inline]
            fn to_integer(self) -> Option<(bool, u64)> {
                // Processors convert signed integers far sooner.
                if self.abs() < 1e9 {
                    let magnitude = self.abs() as i32;
                    let exact = f64::from(magnitude) as Self == self.abs();
                    return exact.then_some((self.is_sign_negative(), magnitude as u64));
                }
                let magnitude = self.abs() as u64;
                let exact = magnitude as Self == self.abs() && magnitude < u64::MAX;
                exact.then_some((self.is_sign_negative(), magnitude))
            }

            #[inline]
            fn print(self, line: &mut Line<'_>) {
                if self.is_finite() {
                    let mut buffer = zmij::Buffer::new();
                    let digits = buffer.format_finite(self).as_bytes();
                    return line.text(digits.strip_suffix(b".0").unwrap_or(digits));
                }
                if self.is_sign_negative() {
                    line.byte(b'-');
                }
                line.text(if self.is_nan() { b"nan" } else { b"inf" });
            }
        }
    )+};
}

floats! {
    f32: Binary::SINGLE, round_again;
    f64: Binary::DOUBLE, Some;
}

/// Rounding twice is safe unless the first rounding lands halfway between two singles.
#[inline]
fn round_again(nearest: f64) -> Option<f32> {
    const DROPPED_BITS: u32 = f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS;
    let halfway = nearest.to_bits() % (1 << DROPPED_BITS) == 1 << (DROPPED_BITS - 1);
    let normal = (f64::from(f32::MIN_POSITIVE)..=f64::from(f32::MAX)).contains(&nearest.abs());
    (!halfway & (normal | (nearest == 0.0))).then_some(nearest as f32)
}
