//! What a solver does to its vectors.

use core::slice;

use super::coefficient::Coefficient;
use super::outcome::Reason;
use crate::{Error, Real, Scalar, Value};

/// The type of a norm in the [`VectorSpace`] `S`.
pub type RealOf<S> = <<S as VectorSpace>::Scalar as Scalar>::Real;

/// Arithmetic on vectors, wherever they live: in slices, on a device, or spread over processes.
///
/// Three methods are required. Override the others to make fewer passes over memory.
///
/// # Errors
/// Every method fails if its vectors differ in length. A space that queues its work may report a
/// failure later, at the next method that returns a number.
#[allow(clippy::missing_errors_doc, reason = "the trait states them for all its methods")]
pub trait VectorSpace {
    /// The type of an element.
    type Scalar: Scalar;
    /// A vector, as it is borrowed.
    type Vector: ?Sized;
    /// What can go wrong.
    type Error: From<Error>;

    /// `y = alpha x + beta y`. With `beta` zero, `y` is not read.
    fn axpby(
        &mut self,
        alpha: Self::Scalar,
        x: &Self::Vector,
        beta: Self::Scalar,
        y: &mut Self::Vector,
    ) -> Result<(), Self::Error>;

    /// Writes the [`dot`](Self::dot) product of each pair to `sums`, which has one place for each.
    /// Taking them together allows one pass, or one reduction between processes.
    fn dots(
        &mut self,
        pairs: &[[&Self::Vector; 2]],
        sums: &mut [Self::Scalar],
    ) -> Result<(), Self::Error>;

    /// The sum of `|scale x[i]|²`, where each element is scaled before it is squared.
    fn sum_of_squares(
        &mut self,
        scale: RealOf<Self>,
        x: &Self::Vector,
    ) -> Result<RealOf<Self>, Self::Error>;

    /// `y = x`.
    fn copy(&mut self, x: &Self::Vector, y: &mut Self::Vector) -> Result<(), Self::Error> {
        self.axpby(Value::ONE, x, Value::ZERO, y)
    }

    /// The sum of `conj(x[i]) y[i]`.
    fn dot(&mut self, x: &Self::Vector, y: &Self::Vector) -> Result<Self::Scalar, Self::Error> {
        let mut sum = Value::ZERO;
        self.dots(&[[x, y]], slice::from_mut(&mut sum))?;
        Ok(sum)
    }

    /// The Euclidean norm, without overflow or underflow on the way. It takes a second pass only
    /// if the squares leave the range of the type.
    fn norm(&mut self, x: &Self::Vector) -> Result<RealOf<Self>, Self::Error> {
        norm_from_squares(|scale| self.sum_of_squares(scale, x))
    }

    /// `y += alpha x` for two triples `(alpha, x, y)`: how a Krylov method updates its solution
    /// and its residual.
    fn axpy_pair(
        &mut self,
        updates: [(Self::Scalar, &Self::Vector, &mut Self::Vector); 2],
    ) -> Result<(), Self::Error> {
        let [(alpha, x, y), (beta, u, v)] = updates;
        self.axpby(alpha, x, Value::ONE, y)?;
        self.axpby(beta, u, Value::ONE, v)
    }

    /// Where one solve computes its coefficients. Only a GPU's space overrides this.
    #[doc(hidden)]
    #[inline(always)]
    fn recurrence(&mut self) -> Result<impl for<'a> Recurrence<'a, Self> + use<Self>, Self::Error>
    where
        Self: Sized,
    {
        Ok(OnHost)
    }
}

/// Why a cycle of a method ends.
#[derive(Debug)]
pub enum End<E> {
    /// The method's own estimate has passed.
    Target,
    /// The method can go no further without a fresh residual.
    Restart,
    /// The first half of an iteration is done, and the second cannot be.
    HalfWay,
    /// The solve is over.
    Stop(Reason),
    /// The back end has failed.
    Failed(E),
}

impl<E> From<E> for End<E> {
    fn from(error: E) -> Self {
        Self::Failed(error)
    }
}

/// The result of a step that may end its cycle, so that `?` leaves the method's loop.
pub type Step<T, S> = Result<T, End<<S as VectorSpace>::Error>>;

/// The steps of a method that take or give coefficients, as [`VectorSpace`] has them for scalars.
///
/// `OnHost` does each at once. A device queues them, so the host runs ahead of the numbers, and
/// past the step that ends the cycle. From that step until [`resume`](Self::resume) the device
/// leaves vectors as they are, and its sums are NaN. The host hears of it in [`collect`](Self::collect).
///
/// A device has room for the coefficients of a few iterations. One that must last longer is
/// collected, and made [`known`](Self::known) again.
#[allow(clippy::missing_errors_doc, missing_docs, reason = "they are those of `VectorSpace`")]
pub trait Recurrence<'a, S: VectorSpace> {
    /// Whether steps are queued.
    const QUEUED: bool;
    type Value: Coefficient;

    /// A number that the host has.
    fn known(&'a self, value: RealOf<S>) -> RealIn<'a, Self, S>;

    fn axpby(
        &self,
        space: &mut S,
        alpha: Self::Value,
        x: &S::Vector,
        beta: Self::Value,
        y: &mut S::Vector,
    ) -> Result<(), S::Error>;

    fn axpy_pair(
        &self,
        space: &mut S,
        updates: [(Self::Value, &S::Vector, &mut S::Vector); 2],
    ) -> Result<(), S::Error>;

    fn dot(&'a self, space: &mut S, x: &S::Vector, y: &S::Vector) -> Result<Self::Value, S::Error>;

    fn dot_pair(
        &'a self,
        space: &mut S,
        pairs: [[&S::Vector; 2]; 2],
    ) -> Result<[Self::Value; 2], S::Error>;

    fn norm(&'a self, space: &mut S, x: &S::Vector) -> Result<RealIn<'a, Self, S>, S::Error>;

    /// Ends the cycle if `test` holds.
    fn end_if(&self, test: <Self::Value as Coefficient>::Test, end: End<S::Error>) -> Step<(), S>;

    /// Sends `value` to the host. It is in `place` once [`collect`](Self::collect) has been called
    /// with that place, and with those of the values that were sent before.
    fn send(&self, value: Self::Value, place: &mut S::Scalar) -> Result<(), S::Error>;

    /// Waits for the next value, unless the cycle ended before it was sent.
    fn collect(&self, place: &mut S::Scalar) -> Step<(), S>;

    /// Forgets the end of the last cycle, and the values that were not collected.
    fn resume(&self);
}

/// The type of a real coefficient of the [`Recurrence`] `K`.
pub type RealIn<'a, K, S> = <<K as Recurrence<'a, S>>::Value as Coefficient>::Real;

/// The [`Recurrence`] of a space whose sums come straight to the host.
#[derive(Debug)]
pub struct OnHost;

impl<S: VectorSpace> Recurrence<'_, S> for OnHost {
    const QUEUED: bool = false;
    type Value = S::Scalar;

    #[inline(always)]
    fn known(&self, value: RealOf<S>) -> RealOf<S> {
        value
    }

    #[inline(always)]
    fn axpby(
        &self,
        space: &mut S,
        alpha: S::Scalar,
        x: &S::Vector,
        beta: S::Scalar,
        y: &mut S::Vector,
    ) -> Result<(), S::Error> {
        space.axpby(alpha, x, beta, y)
    }

    #[inline(always)]
    fn axpy_pair(
        &self,
        space: &mut S,
        updates: [(S::Scalar, &S::Vector, &mut S::Vector); 2],
    ) -> Result<(), S::Error> {
        space.axpy_pair(updates)
    }

    #[inline(always)]
    fn dot(&self, space: &mut S, x: &S::Vector, y: &S::Vector) -> Result<S::Scalar, S::Error> {
        space.dot(x, y)
    }

    #[inline(always)]
    fn dot_pair(
        &self,
        space: &mut S,
        pairs: [[&S::Vector; 2]; 2],
    ) -> Result<[S::Scalar; 2], S::Error> {
        let mut sums = [Value::ZERO; 2];
        space.dots(&pairs, &mut sums).map(|()| sums)
    }

    #[inline(always)]
    fn norm(&self, space: &mut S, x: &S::Vector) -> Result<RealOf<S>, S::Error> {
        space.norm(x)
    }

    #[inline(always)]
    fn end_if(&self, test: bool, end: End<S::Error>) -> Step<(), S> {
        if test { Err(end) } else { Ok(()) }
    }

    #[inline(always)]
    fn send(&self, value: S::Scalar, place: &mut S::Scalar) -> Result<(), S::Error> {
        *place = value;
        Ok(())
    }

    #[inline(always)]
    fn collect(&self, _: &mut S::Scalar) -> Step<(), S> {
        Ok(())
    }

    #[inline(always)]
    fn resume(&self) {}
}

/// A norm, given the sum of the squares of the elements after each is multiplied by a scale.
pub(super) fn norm_from_squares<R: Real, E>(
    mut sum_of_squares: impl FnMut(R) -> Result<R, E>,
) -> Result<R, E> {
    // A power of two, so scaling is exact. It lifts the square of the least subnormal number into
    // the normal range, and its inverse leaves room to sum the squares of the largest numbers.
    let down = R::MIN_POSITIVE.sqrt() * R::EPSILON;
    let sum = sum_of_squares(R::ONE)?;
    let scale = match sum {
        sum if !sum.is_finite() => down,
        sum if sum < R::MIN_POSITIVE / R::EPSILON => R::ONE / down,
        _ => R::ONE,
    };
    let sum = if scale == R::ONE { sum } else { sum_of_squares(scale)? };
    Ok(sum.sqrt() / scale)
}
