//! The types that a matrix can hold.

use core::fmt::Debug;
use core::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

use crate::descriptor::DataType;
use crate::scalar::cast::Cast;
use crate::scalar::magnitude::Magnitude;
use crate::scalar::part::Part;
use crate::{Complex, sealed::Sealed};

/// A type that a matrix can store, read and write: a [`Scalar`], an integer of 8 to 64 bits, or a
/// [`Number`](crate::Number).
pub trait Value: Copy + Debug + Default + PartialEq + Send + Sync + 'static + Element {
    /// Zero.
    const ZERO: Self;
    /// One.
    const ONE: Self;
    /// The name of the type in messages, such as `f64` or `complex f32`.
    const NAME: &'static str;

    /// The value as a `U`. It is rounded if `U` is a float, and must be exact if `U` is an integer.
    ///
    /// Gives `None` if it does not fit, and always from a complex type to a real one.
    ///
    /// ```
    /// use sparsely_core::{Complex, Value};
    ///
    /// assert_eq!(3u32.cast(), Some(Complex::new(3.0f64, 0.0)));
    /// assert_eq!(0.1f64.cast(), Some(0.1f32));
    /// assert_eq!(0.5f64.cast::<i32>(), None);
    /// assert_eq!(1e300f64.cast::<f32>(), None);
    /// ```
    #[inline]
    fn cast<U: Value>(self) -> Option<U> {
        if Self::COMPLEX && !U::COMPLEX {
            return None;
        }
        let (re, im) = self.parts();
        Some(U::from_parts(Cast::narrow(re.widen())?, Cast::narrow(im.widen())?))
    }

    /// As [`cast`](Self::cast), but gives `None` for an integer that would be rounded.
    ///
    /// ```
    /// use sparsely_core::Value;
    ///
    /// assert_eq!(16_777_216u32.cast_exactly(), Some(16_777_216f32));
    /// assert_eq!(16_777_217u32.cast_exactly::<f32>(), None);
    /// ```
    #[inline]
    fn cast_exactly<U: Value>(self) -> Option<U> {
        let result: U = self.cast()?;
        let is_same = || Cast::narrow(result.parts().0.widen()) == Some(self.parts().0);
        (<Self as Element>::Part::FLOAT || is_same()).then_some(result)
    }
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
    + Magnitude<Size = <Self as Scalar>::Real>
{
    /// The type of each part, and of a magnitude.
    type Real: Real;

    /// The descriptor of this type.
    const DATA_TYPE: DataType;

    /// The complex conjugate; a real value itself.
    #[must_use]
    fn conj(self) -> Self;

    /// Whether no part is infinite or NaN.
    fn is_finite(self) -> bool;

    /// The real part.
    fn re(self) -> Self::Real;

    /// The imaginary part; zero for a real type.
    fn im(self) -> Self::Real;

    /// The same number, with no imaginary part.
    fn from_real(re: Self::Real) -> Self;

    /// The magnitude, without overflow on the way.
    fn abs(self) -> Self::Real;
}

/// A [`Scalar`] without an imaginary part: `f32` or `f64`.
pub trait Real: Scalar<Real = Self> + PartialOrd {
    /// The distance from one to the next number.
    const EPSILON: Self;
    /// The least positive number that has full precision.
    const MIN_POSITIVE: Self;

    /// The nearest to `value`.
    fn from_f64(value: f64) -> Self;

    /// The same number.
    fn to_f64(self) -> f64;

    /// The square root.
    #[must_use]
    fn sqrt(self) -> Self;
}

/// A type whose zero is all zero bytes. Unsafe code relies on that.
pub trait Zeroable: Copy + Sealed {}

/// How a [`Value`] is made of one or two real numbers.
pub trait Element: Zeroable {
    /// The type of the real part, and of the imaginary one.
    type Part: Value + Part;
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

macro_rules! reals {
    ($($real:ty),+) => {$(
        impl Sealed for $real {}
        impl Zeroable for $real {}

        impl Value for $real {
            const ZERO: Self = 0 as Self;
            const ONE: Self = 1 as Self;
            const NAME: &'static str = stringify!($real);
        }

        impl Element for $real {
            type Part = Self;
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

macro_rules! floats {
    ($($float:ty: $real:ident, $complex:ident, $sqrt:path, $hypot:path;)+) => {$(
        reals!($float);

        impl Scalar for $float {
            type Real = Self;

            const DATA_TYPE: DataType = DataType::$real;

            #[inline]
            fn re(self) -> Self {
                self
            }

            #[inline]
            fn im(self) -> Self {
                0.0
            }

            #[inline]
            fn from_real(re: Self) -> Self {
                re
            }

            #[inline]
            fn abs(self) -> Self {
                self.abs()
            }

            #[inline]
            fn conj(self) -> Self {
                self
            }

            #[inline]
            fn is_finite(self) -> bool {
                self.is_finite()
            }
        }

        impl Real for $float {
            const EPSILON: Self = Self::EPSILON;
            const MIN_POSITIVE: Self = Self::MIN_POSITIVE;

            #[inline]
            fn from_f64(value: f64) -> Self {
                value as Self
            }

            #[inline]
            fn to_f64(self) -> f64 {
                self.into()
            }

            #[inline]
            fn sqrt(self) -> Self {
                $sqrt(self)
            }
        }

        impl Sealed for Complex<$float> {}
        impl Zeroable for Complex<$float> {}

        impl Value for Complex<$float> {
            const ZERO: Self = Self::new(0.0, 0.0);
            const ONE: Self = Self::new(1.0, 0.0);
            const NAME: &'static str = concat!("complex ", stringify!($float));
        }

        impl Element for Complex<$float> {
            type Part = $float;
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
            type Real = $float;

            const DATA_TYPE: DataType = DataType::$complex;

            #[inline]
            fn re(self) -> $float {
                self.re
            }

            #[inline]
            fn im(self) -> $float {
                self.im
            }

            #[inline]
            fn from_real(re: $float) -> Self {
                Self::new(re, 0.0)
            }

            #[inline]
            fn abs(self) -> $float {
                $hypot(self.re, self.im)
            }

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

reals!(i8, i16, i32, i64, u8, u16, u32, u64);

floats! {
    f32: F32, ComplexF32, super::root::sqrtf, libm::hypotf;
    f64: F64, ComplexF64, libm::sqrt, libm::hypot;
}
