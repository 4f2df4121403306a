//! The arithmetic of a recurrence, on numbers that the host may not have seen yet.

use core::ops::{Add, BitAnd, Div, Mul, Neg, Not, Sub};

use crate::scalar::magnitude::Magnitude;
use crate::{Real, Scalar};

/// A [`Scalar`], or what stands for one that a device will compute. Each method does what the
/// scalar's own does. A method cannot branch on a comparison, only [`select`](Self::select) by it.
#[allow(missing_docs, reason = "they are those of `Scalar`")]
pub trait Coefficient: Copy + Mul<Output = Self> + Neg<Output = Self> {
    type Real: RealCoefficient<Test = Self::Test>;
    /// The result of a comparison.
    type Test: Copy + BitAnd<Output = Self::Test> + Not<Output = Self::Test>;

    fn from_real(re: Self::Real) -> Self;
    fn re(self) -> Self::Real;
    fn abs(self) -> Self::Real;
    fn over(self, divisor: Self) -> Self;
    fn over_real(self, divisor: Self::Real) -> Self;
    fn select(test: Self::Test, then: Self, otherwise: Self) -> Self;
}

/// The same for a [`Real`].
#[allow(missing_docs, reason = "they are those of `Real`")]
#[allow(clippy::wrong_self_convention, reason = "a coefficient is `Copy`")]
pub trait RealCoefficient:
    Coefficient<Real = Self> + Add<Output = Self> + Sub<Output = Self> + Div<Output = Self>
{
    fn sqrt(self) -> Self;
    fn hypot(self, other: Self) -> Self;
    fn is_finite(self) -> Self::Test;
    /// `self <= other`.
    fn at_most(self, other: Self) -> Self::Test;
    /// `self > other`.
    fn exceeds(self, other: Self) -> Self::Test;

    /// The larger of the two, or `other` if either is NaN.
    #[inline]
    fn larger(self, other: Self) -> Self {
        Self::select(self.exceeds(other), self, other)
    }
}

impl<T: Scalar> Coefficient for T {
    type Real = <T as Scalar>::Real;
    type Test = bool;

    #[inline(always)]
    fn from_real(re: <T as Scalar>::Real) -> T {
        Scalar::from_real(re)
    }

    #[inline(always)]
    fn re(self) -> <T as Scalar>::Real {
        Scalar::re(self)
    }

    #[inline(always)]
    fn abs(self) -> <T as Scalar>::Real {
        Scalar::abs(self)
    }

    #[inline(always)]
    fn over(self, divisor: T) -> T {
        Magnitude::over(self, divisor)
    }

    #[inline(always)]
    fn over_real(self, divisor: <T as Scalar>::Real) -> T {
        Magnitude::over_real(self, divisor)
    }

    #[inline(always)]
    fn select(test: bool, then: T, otherwise: T) -> T {
        if test { then } else { otherwise }
    }
}

impl<R: Real> RealCoefficient for R {
    #[inline(always)]
    fn sqrt(self) -> R {
        Real::sqrt(self)
    }

    #[inline(always)]
    fn hypot(self, other: R) -> R {
        self.length_with(other)
    }

    #[inline(always)]
    fn is_finite(self) -> bool {
        Scalar::is_finite(self)
    }

    #[inline(always)]
    fn at_most(self, other: R) -> bool {
        self <= other
    }

    #[inline(always)]
    fn exceeds(self, other: R) -> bool {
        self > other
    }
}
