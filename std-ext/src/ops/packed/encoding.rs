//! Values in fewer bytes, where that loses nothing.

use crate::internal::Zeroable;
use crate::runtime::allocator::Allocator;
use crate::{Complex, Error, Scalar, Value};

/// The values of a packed matrix, in the order of its kernel.
#[derive(Debug)]
pub(super) enum Values<T> {
    Full(Vec<T>),
    /// One value for every entry, as in a graph.
    Same(T, Vec<()>),
    /// 16-bit integers, as for counts.
    Small(Vec<i16>),
}

/// How a value is stored.
pub(super) trait Encoding<T>: Copy + Sync {
    /// What is stored for each entry.
    type Item: Copy + Send + Sync;

    fn encode(self, value: T) -> Self::Item;

    fn decode(self, item: Self::Item) -> T;
}

/// Evaluates `$body` with the encoding and the items of `$values`.
macro_rules! with_encoding {
    ($values:expr, ($encoding:ident, $items:ident) => $body:expr) => {{
        use $crate::ops::packed::encoding::{Full, Same, Small, Values};
        match $values {
            Values::Full($items) => {
                let $encoding = Full;
                $body
            }
            // Complex values are always full, so no other kernels are compiled for them.
            _ if const { T::COMPLEX } => unreachable!(),
            Values::Same(value, $items) => {
                let $encoding = Same(*value);
                $body
            }
            Values::Small($items) => {
                let $encoding = Small;
                $body
            }
        }
    }};
}

pub(super) use with_encoding;

impl<T: Scalar> Values<T> {
    /// Makes room for `values` in the shortest encoding that holds them, which may be this one.
    pub(super) fn suit(&mut self, values: &[T], allocator: &mut Allocator) -> Result<(), Error> {
        let len = values.len();
        // Stretches without an early exit vectorise.
        let all = |holds: &dyn Fn(&[T]) -> bool| !T::COMPLEX && values.chunks(512).all(holds);
        let first = values.first().copied().unwrap_or(T::ZERO);
        if all(&|some| some.iter().fold(true, |all, &value| all & (bits(value) == bits(first)))) {
            *self = Self::Same(first, vec![(); len]);
        } else if all(&|some| some.iter().fold(true, |all, &value| all & Small::holds(value))) {
            if !matches!(self, Self::Small(_)) {
                *self = Self::Small(allocator.zeros(len)?);
            }
        } else if !matches!(self, Self::Full(items) if items.len() == len) {
            *self = Self::Full(allocator.zeros(len)?);
        }
        Ok(())
    }
}

/// Unlike the real values themselves, these are equal for NaN and differ for the two zeros.
#[inline(always)]
fn bits<T: Scalar>(value: T) -> u64 {
    real(value).to_bits()
}

#[inline(always)]
fn real<T: Scalar>(value: T) -> f64 {
    value.cast::<Complex<f64>>().unwrap_or_default().re
}

#[derive(Clone, Copy)]
pub(super) struct Full;

impl<T: Scalar + Zeroable> Encoding<T> for Full {
    type Item = T;

    #[inline(always)]
    fn encode(self, value: T) -> T {
        value
    }

    #[inline(always)]
    fn decode(self, value: T) -> T {
        value
    }
}

#[derive(Clone, Copy)]
pub(super) struct Same<T>(pub(super) T);

impl<T: Scalar> Encoding<T> for Same<T> {
    type Item = ();

    #[inline(always)]
    fn encode(self, _: T) {}

    #[inline(always)]
    fn decode(self, (): ()) -> T {
        self.0
    }
}

#[derive(Clone, Copy)]
pub(super) struct Small;

impl Small {
    #[inline(always)]
    fn holds<T: Scalar>(value: T) -> bool {
        f64::from(Self.encode(value)).to_bits() == bits(value)
    }
}

impl<T: Scalar> Encoding<T> for Small {
    type Item = i16;

    /// Adding this number leaves a small integer in the low bits, which a cast does more slowly.
    #[inline(always)]
    fn encode(self, value: T) -> i16 {
        (real(value) + (3_u64 << 51) as f64).to_bits() as i16
    }

    #[inline(always)]
    fn decode(self, integer: i16) -> T {
        integer.cast().unwrap_or(T::ZERO)
    }
}
