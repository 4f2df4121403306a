//! The real number types, of which every value is made.

use super::cast::Cast;
use super::notation::{NumberSink, NumberSource};

/// What reading, summing and writing need of a real number type.
pub trait Part: Cast {
    /// The sum, unless it is too large for the type.
    fn plus(self, other: Self) -> Option<Self>;

    /// The negative, unless the type lacks it.
    fn negated(self) -> Option<Self>;

    /// The nearest value for a float, and the exact one for an integer.
    ///
    /// # Errors
    /// The type has no such value.
    fn read<S: NumberSource>(source: &S) -> Result<Self, S::Error>;

    /// What [`read`](Self::read) gives for `natural`.
    fn from_natural(natural: u32) -> Option<Self>;

    /// What [`read`](Self::read) gives for every number that rounds to the finite `nearest`, if
    /// they all give the same.
    #[inline]
    fn from_nearest(_nearest: f64) -> Option<Self> {
        None
    }

    /// Whether it is negative and its magnitude, if it is an integer that `u64` holds.
    fn to_integer(self) -> Option<(bool, u64)>;

    /// Writes the number to `sink`.
    fn print(self, sink: &mut impl NumberSink);
}

macro_rules! integers {
    ($($integer:ty),+) => {$(
        impl Part for $integer {
            #[inline]
            fn plus(self, other: Self) -> Option<Self> {
                self.checked_add(other)
            }

            #[inline]
            fn negated(self) -> Option<Self> {
                self.checked_neg()
            }

            #[inline]
            fn read<S: NumberSource>(source: &S) -> Result<Self, S::Error> {
                source.to_integer()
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
            fn print(self, sink: &mut impl NumberSink) {
                sink.write_integer(self.to_integer().unwrap_or_default());
            }
        }
    )+};
}

integers!(i8, i16, i32, i64, u8, u16, u32, u64);

macro_rules! floats {
    ($($float:ty: $read:ident, $write:ident, $from_nearest:expr;)+) => {$(
        impl Part for $float {
            #[inline]
            fn plus(self, other: Self) -> Option<Self> {
                let sum = self + other;
                (sum.is_finite() || !self.is_finite() || !other.is_finite()).then_some(sum)
            }

            #[inline]
            fn negated(self) -> Option<Self> {
                Some(-self)
            }

            #[inline]
            fn read<S: NumberSource>(source: &S) -> Result<Self, S::Error> {
                source.$read()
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
                // Processors convert to signed integers much faster than to unsigned ones.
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
            fn print(self, sink: &mut impl NumberSink) {
                sink.$write(self);
            }
        }
    )+};
}

floats! {
    f32: to_f32, write_f32, round_again;
    f64: to_f64, write_f64, Some;
}

/// Rounding twice is safe unless the first rounding lands halfway between two singles.
#[inline]
fn round_again(nearest: f64) -> Option<f32> {
    const DROPPED_BITS: u32 = f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS;
    let halfway = nearest.to_bits() % (1 << DROPPED_BITS) == 1 << (DROPPED_BITS - 1);
    let normal = (f64::from(f32::MIN_POSITIVE)..=f64::from(f32::MAX)).contains(&nearest.abs());
    (!halfway & (normal | (nearest == 0.0))).then_some(nearest as f32)
}
