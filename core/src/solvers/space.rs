//! What a solver does to its vectors.

use core::slice;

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
}

/// A norm, given the sum of the squares of the elements after each is multiplied by a scale.
pub(super) fn norm_from_squares<R: Real, E>(
    mut sum_of_squares: impl FnMut(R) -> Result<R, E>,
) -> Result<R, E> {
    // A power of two, so scaling is exact. It lifts the square of the least subnormal number into
    // the normal range, and its inverse leaves room to sum the squares of the largest numbers.
    let down = R::MIN_POSITIVE.sqrt() * R::EPSILON;
    let scale = match sum_of_squares(R::ONE)? {
        sum if !sum.is_finite() => down,
        sum if sum < R::MIN_POSITIVE / R::EPSILON => R::ONE / down,
        sum => return Ok(sum.sqrt()),
    };
    Ok(sum_of_squares(scale)?.sqrt() / scale)
}
