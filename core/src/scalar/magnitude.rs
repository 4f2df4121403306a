//! Sizes and quotients of scalars, for the solvers.

use crate::Complex;

/// What the solvers need of a [`Scalar`](crate::Scalar) beyond its arithmetic.
pub trait Magnitude: Copy {
    /// The type of a size, which is `Scalar::Real`.
    type Size;

    /// `|re| + |im|`, which is enough to choose a pivot.
    fn size(self) -> Self::Size;

    /// The length of the vector (`self`, `other`), without overflow on the way.
    fn length_with(self, other: Self) -> Self::Size;

    /// `self / divisor`.
    #[must_use]
    fn over_real(self, divisor: Self::Size) -> Self;

    /// `self / divisor`, without the overflow that squaring a complex divisor would bring.
    #[must_use]
    fn over(self, divisor: Self) -> Self;

    /// `self` if `mask` is all ones, and zero if it is zero. Compilers would branch on a `bool`.
    #[must_use]
    fn masked(self, mask: i64) -> Self;
}

macro_rules! magnitudes {
    ($($real:ty: $hypot:path),+) => {$(
        impl Magnitude for $real {
            type Size = Self;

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

            #[inline]
            fn masked(self, mask: i64) -> Self {
                Self::from_bits((u64::from(self.to_bits()) & mask as u64) as _)
            }
        }

        impl Magnitude for Complex<$real> {
            type Size = $real;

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

            #[inline]
            fn masked(self, mask: i64) -> Self {
                Self::new(self.re.masked(mask), self.im.masked(mask))
            }

            // Smith's method, with the operands kept clear of both ends of the range.
            #[inline]
            fn over(self, divisor: Self) -> Self {
                const BOOST: $real = 2.0 / (<$real>::EPSILON * <$real>::EPSILON);
                let scale = |Self { re, im }| match re.abs().max(im.abs()) {
                    size if size >= <$real>::MAX / 2.0 => 0.5,
                    size if size <= <$real>::MIN_POSITIVE * 2.0 / <$real>::EPSILON => BOOST,
                    _ => 1.0,
                };
                let (up, down) = (scale(self), scale(divisor));
                let (Self { re: a, im: b }, Self { re, im }) = (self * up, divisor * down);
                let quotient = if re.abs() >= im.abs() {
                    let ratio = im / re;
                    Self::new(a + b * ratio, b - a * ratio).over_real(re + im * ratio)
                } else {
                    let ratio = re / im;
                    Self::new(a * ratio + b, b * ratio - a).over_real(re * ratio + im)
                };
                quotient * (down / up)
            }
        }
    )+};
}

magnitudes!(f32: libm::hypotf, f64: libm::hypot);
