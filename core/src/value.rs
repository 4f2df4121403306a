//! The types that a matrix can hold.

use core::fmt::Debug;
use core::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

use crate::cast::Cast;
use crate::descriptor::DataType;
use crate::text::Textual;
use crate::{Complex, sealed::Sealed};

/// A type that a matrix can store, read and write: a [`Scalar`], an integer of 8 to 64 bits, or a
/// [`Number`](crate::Number).
pub trait Value: Copy + Debug + Default + PartialEq + Send + Sync + 'static + Element {
    /// Zero.
    const ZERO: Self;
    /// One.
    const ONE: Self;
}

/// A type that the operations compute in: `f32`, `f64` or their [`Complex`] forms.
pub trait Scalar:
    Value
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + AddAssign
    + SubAssign
    + crate::magnitude::Magnitude
{
    /// The descriptor of this type.
    const DATA_TYPE: DataType;

    /// The complex conjugate; a real value itself.
    #[must_use]
    fn conj(self) -> Self;

    /// Whether no part is infinite or NaN.
    fn is_finite(self) -> bool;
}

/// A type whose zero is all zero bytes. Unsafe code relies on that.
pub trait Zeroable: Copy + Sealed {}

/// How a [`Value`] is made of one or two real numbers.
pub trait Element: Zeroable {
    /// The type of the real part, and of the imaginary one.
    type Part: Part;
    /// The type's name in messages.
    const NAME: &'static str;
    /// Whether there is an imaginary part.
    const COMPLEX: bool;

    /// A real type ignores `im`.
    fn from_parts(re: Self::Part, im: Self::Part) -> Self;

    /// A real type has zero for the second.
    fn parts(self) -> (Self::Part, Self::Part);

    /// The sum, unless it is too large for the type.
    #[inline]
    fn checked_sum(self, other: Self) -> Option<Self> {
        let ((a, b), (c, d)) = (self.parts(), other.parts());
        Some(Self::from_parts(a.plus(c)?, if Self::COMPLEX { b.plus(d)? } else { b }))
    }
}

/// A real number type.
pub trait Part: Value + Cast + Textual {
    /// The sum, unless it is too large for the type.
    fn plus(self, other: Self) -> Option<Self>;

    /// The negative, unless the type lacks it.
    fn negated(self) -> Option<Self>;
}

macro_rules! reals {
    ($($real:ty),+) => {$(
        impl Sealed for $real {}
        impl Zeroable for $real {}

        impl Value for $real {
            const ZERO: Self = 0 as Self;
            const ONE: Self = 1 as Self;
        }

        impl Element for $real {
            type Part = Self;
            const NAME: &'static str = stringify!($real);
            const COMPLEX: bool = false;

            #[inline]
            fn from_parts(re: Self, _: Self) -> Self {
                re
            }

            #[inline]
            fn parts(self) -> (Self, Self) {
                (self, Self::ZERO)
            }
        }
    )+};
}

macro_rules! integers {
    ($($integer:ty),+) => {$(
        reals!($integer);

        impl Part for $integer {
            #[inline]
            fn plus(self, other: Self) -> Option<Self> {
                self.checked_add(other)
            }

            #[inline]
            fn negated(self) -> Option<Self> {
                self.checked_neg()
            }
        }
    )+};
}

macro_rules! floats {
    ($($float:ty: $real:ident, $complex:ident;)+) => {$(
        reals!($float);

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
        }

        impl Scalar for $float {
            const DATA_TYPE: DataType = DataType::$real;

            #[inline]
            fn conj(self) -> Self {
                self
            }

            #[inline]
            fn is_finite(self) -> bool {
                self.is_finite()
            }
        }

        impl Sealed for Complex<$float> {}
        impl Zeroable for Complex<$float> {}

        impl Value for Complex<$float> {
            const ZERO: Self = Self::new(0.0, 0.0);
            const ONE: Self = Self::new(1.0, 0.0);
        }

        impl Element for Complex<$float> {
            type Part = $float;
            const NAME: &'static str = concat!("complex ", stringify!($float));
            const COMPLEX: bool = true;

            #[inline]
            fn from_parts(re: $float, im: $float) -> Self {
                Self::new(re, im)
            }

            #[inline]
            fn parts(self) -> ($float, $float) {
                (self.re, self.im)
            }
        }

        impl Scalar for Complex<$float> {
            const DATA_TYPE: DataType = DataType::$complex;

            #[inline]
            fn conj(self) -> Self {
                Self::new(self.re, -self.im)
            }

            #[inline]
            fn is_finite(self) -> bool {
                self.re.is_finite() & self.im.is_finite()
            }
        }
    )+};
}

integers!(i8, i16, i32, i64, u8, u16, u32, u64);

floats! {
    f32: F32, ComplexF32;
    f64: F64, ComplexF64;
}
