//! A value that keeps integers exact beside fractions.

use core::fmt;

use crate::Value;
use crate::scalar::cast::{Cast, Wide};
use crate::scalar::notation::{NumberSink, NumberSource};
use crate::scalar::part::Part;
use crate::scalar::value::{Element, Zeroable};
use crate::sealed::Sealed;

/// An integer of either sign up to `u64::MAX`, or else an `f64`.
///
/// Files marked `integer` hold both in practice. As `Number`s they load without rounding. In other
/// files a number with an exponent, such as `1.1e19`, is taken for the nearest `f64`.
///
/// ```
/// use sparsely_core::Number;
///
/// assert_eq!(Number::from(u64::MAX).to_i128(), Some(u64::MAX.into()));
/// assert_eq!(Number::from(0.5).to_i128(), None);
/// assert_eq!(Number::from(-7i64).to_string(), "-7");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Number(Kind);

/// The layout makes all zero bytes the integer zero.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
enum Kind {
    Integer { negative: bool, magnitude: u64 },
    Real(f64),
}

impl Number {
    /// The value, if it is an integer within the exact range.
    pub fn to_i128(self) -> Option<i128> {
        let (negative, magnitude) = self.to_integer()?;
        Some(if negative { -i128::from(magnitude) } else { magnitude.into() })
    }

    /// The nearest `f64`.
    pub fn to_f64(self) -> f64 {
        match self.0 {
            Kind::Integer { negative: true, magnitude } => -(magnitude as f64),
            Kind::Integer { magnitude, .. } => magnitude as f64,
            Kind::Real(real) => real,
        }
    }

    const fn integer(negative: bool, magnitude: u64) -> Self {
        Self(Kind::Integer { negative: negative && magnitude > 0, magnitude })
    }
}

impl From<u64> for Number {
    fn from(integer: u64) -> Self {
        Self::integer(false, integer)
    }
}

impl From<i64> for Number {
    fn from(integer: i64) -> Self {
        Self::integer(integer < 0, integer.unsigned_abs())
    }
}

impl From<f64> for Number {
    fn from(real: f64) -> Self {
        Self(Kind::Real(real))
    }
}

impl Default for Number {
    fn default() -> Self {
        Self::ZERO
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.to_i128() == other.to_i128() && self.to_f64() == other.to_f64()
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.widen() {
            Wide::Integer(integer) => integer.fmt(f),
            Wide::Float(real) => real.fmt(f),
        }
    }
}

impl Sealed for Number {}
impl Zeroable for Number {}

impl Value for Number {
    const ZERO: Self = Self::integer(false, 0);
    const ONE: Self = Self::integer(false, 1);
    const NAME: &'static str = "a 64-bit number";
}

impl Element for Number {
    type Part = Self;
    const COMPLEX: bool = false;

    fn from_parts(re: Self, _: Self) -> Self {
        re
    }

    fn parts(self) -> (Self, Self) {
        (self, Self::ZERO)
    }
}

impl Part for Number {
    fn plus(self, other: Self) -> Option<Self> {
        let are_real = matches!((self.0, other.0), (Kind::Real(_), Kind::Real(_)));
        match self.to_i128().zip(other.to_i128()).filter(|_| !are_real) {
            Some((a, b)) => Self::narrow(Wide::Integer(a + b)),
            None => self.to_f64().plus(other.to_f64()).map(Self::from),
        }
    }

    fn negated(self) -> Option<Self> {
        Some(match self.0 {
            Kind::Integer { negative, magnitude } => Self::integer(!negative, magnitude),
            Kind::Real(real) => Self::from(-real),
        })
    }

    fn read<S: NumberSource>(source: &S) -> Result<Self, S::Error> {
        Ok(match source.to_wide()? {
            Wide::Integer(integer) => Self::integer(integer < 0, integer.unsigned_abs() as u64),
            Wide::Float(real) => real.into(),
        })
    }

    #[inline]
    fn from_nearest(nearest: f64) -> Option<Self> {
        (nearest.abs() < 1e15 && nearest.to_integer().is_none()).then(|| nearest.into())
    }

    #[inline]
    fn from_natural(natural: u32) -> Option<Self> {
        Some(u64::from(natural).into())
    }

    #[inline]
    fn to_integer(self) -> Option<(bool, u64)> {
        match self.0 {
            Kind::Integer { negative, magnitude } => Some((negative, magnitude)),
            Kind::Real(real) => real.to_integer(),
        }
    }

    fn print(self, sink: &mut impl NumberSink) {
        match (self.0, self.to_integer()) {
            (Kind::Integer { negative, magnitude }, _) => sink.write_integer((negative, magnitude)),
            // Its shortest digits would be read as another integer, exactly.
            (_, Some(integer)) if integer.1 > 1 << f64::MANTISSA_DIGITS => {
                sink.write_integer(integer);
            }
            (Kind::Real(real), _) => sink.write_f64(real),
        }
    }
}

impl Cast for Number {
    const FLOAT: bool = false;
    const SIGNED: bool = true;

    fn widen(self) -> Wide {
        match (self.0, self.to_i128()) {
            (Kind::Integer { .. }, Some(integer)) => Wide::Integer(integer),
            _ => Wide::Float(self.to_f64()),
        }
    }

    fn narrow(wide: Wide) -> Option<Self> {
        match wide {
            Wide::Integer(integer) => {
                Some(Self::integer(integer < 0, integer.unsigned_abs().try_into().ok()?))
            }
            Wide::Float(real) => Some(real.into()),
        }
    }
}
