//! Sizes and quotients of scalars, for the solvers.

use crate::{Complex, Scalar};

/// What the solvers need of a [`Scalar`] beyond its arithmetic.
pub trait Magnitude: Copy {
    /// The type of a size.
    type Real: Scalar + PartialOrd;
    /// The distance from one to the next number.
    const EPSILON: Self::Real;

    /// `|re| + |im|`, which is enough to choose a pivot.
    fn size(self) -> Self::Real;

    /// The length of the vector (`self`, `other`), without overflow on the way.
    fn length_with(self, other: Self) -> Self::Real;

    /// `self / divisor`.
    #[must_use]
    fn over_real(self, divisor: Self::Real) -> Self;

    /// `self / divisor`, without the overflow that squaring a complex divisor would bring.
    #[must_use]
    fn over(self, divisor: Self) -> Self;
}

macro_rules! magnitudes {
    ($($real:ty: $hypot:path),+) => {$(
        impl Magnitude for $real {
            type Real = Self;
            const EPSILON: Self = Self::EPSILON;

            #[inline]
            fn size(self) -> Self {
                self.abs()
            }

            #[inline]
            fn length_with(self, other: Self) -> Self {
                $hypot(self, other)
            }

            #[inline]
            fn over_real(self, divisor: Self) -> Self {
                self / divisor
            }

            #[inline]
            fn over(self, divisor: Self) -> Self {
                self / divisor
            }
        }

        impl Magnitude for Complex<$real> {
            type Real = $real;
            const EPSILON: $real = <$real>::EPSILON;

            #[inline]
            fn size(self) -> $real {
                self.re.abs() + self.im.abs()
            }

            #[inline]
            fn length_with(self, other: Self) -> $real {
                $hypot($hypot(self.re, self.im), $hypot(other.re, other.im))
            }

            #[inline]
            fn over_real(self, divisor: $real) -> Self {
                Self::new(self.re / divisor, self.im / divisor)
            }

            // Smith's method.
            #[inline]
            fn over(self, Self { re, im }: Self) -> Self {
                if re.abs() >= im.abs() {
                    let ratio = im / re;
                    Self::new(self.re + self.im * ratio, self.im - self.re * ratio)
                        .over_real(re + im * ratio)
                } else {
                    let ratio = re / im;
                    Self::new(self.re * ratio + self.im, self.im * ratio - self.re)
                        .over_real(re * ratio + im)
                }
            }
        }
    )+};
}

magnitudes!(f32: libm::hypotf, f64: libm::hypot);
