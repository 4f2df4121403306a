//! The plain vector kernels: the definition of correct for every other vector space.

use core::convert::Infallible;
use core::marker::PhantomData;

use super::space::{VectorSpace, norm_from_squares};
use crate::ops::scale::blend;
use crate::{Array, BARE_METAL, Error, Scalar, Value};

/// The [`VectorSpace`] of slices, on the caller's thread.
#[derive(Clone, Copy, Debug, Default)]
pub struct Slices<T>(PhantomData<T>);

impl<T> Slices<T> {
    /// The space of slices of `T`, of any length.
    pub const fn new() -> Self {
        Self(PhantomData)
    }
}

impl<T: Scalar> VectorSpace for Slices<T> {
    type Scalar = T;
    type Vector = [T];
    type Error = Error;

    #[cfg_attr(target_os = "none", inline(never))]
    fn axpby(&mut self, alpha: T, x: &[T], beta: T, y: &mut [T]) -> Result<(), Error> {
        Array::Y.check_length(x.len(), y.len())?;
        y.iter_mut().zip(x).for_each(|(y, &x)| *y = blend(alpha, x, beta, *y));
        Ok(())
    }

    fn dots(&mut self, pairs: &[[&[T]; 2]], sums: &mut [T]) -> Result<(), Error> {
        Array::Values.check_length(pairs.len(), sums.len())?;
        for (&[x, y], sum) in pairs.iter().zip(sums) {
            Array::Y.check_length(x.len(), y.len())?;
            *sum = sum_pairs(x, y, |x, y| x.conj() * y);
        }
        Ok(())
    }

    fn sum_of_squares(&mut self, scale: T::Real, x: &[T]) -> Result<T::Real, Error> {
        Ok(sum_of_squares(scale, x))
    }
}

/// The Euclidean norm of `x`, without overflow or underflow on the way.
///
/// ```
/// use sparsely_core::solvers::norm;
///
/// let huge = 2f64.powi(1000);
/// assert_eq!(norm(&[3.0 * huge, 4.0 * huge]), 5.0 * huge);
/// ```
pub fn norm<T: Scalar>(x: &[T]) -> T::Real {
    let Ok(norm) = norm_from_squares(|scale| Ok::<_, Infallible>(sum_of_squares(scale, x)));
    norm
}

fn sum_of_squares<T: Scalar>(scale: T::Real, x: &[T]) -> T::Real {
    let square = |part: T::Real| (scale * part) * (scale * part);
    sum_pairs(
        x,
        x,
        |x, _| if T::COMPLEX { square(x.re()) + square(x.im()) } else { square(x.re()) },
    )
}

/// The sum of `term` over two slices of one length. Several running sums let the compiler use
/// vector instructions, and round less than one.
fn sum_pairs<T: Copy, S: Scalar>(x: &[T], y: &[T], term: impl Fn(T, T) -> S) -> S {
    const LANES: usize = if BARE_METAL { 1 } else { 8 };

    let ((x, x_rest), (y, y_rest)) = (x.as_chunks::<LANES>(), y.as_chunks::<LANES>());
    let mut sums = [S::ZERO; LANES];
    for (x, y) in x.iter().zip(y) {
        sums.iter_mut().zip(x.iter().zip(y)).for_each(|(sum, (&x, &y))| *sum += term(x, y));
    }
    let rest = x_rest.iter().zip(y_rest).map(|(&x, &y)| term(x, y));
    sums.iter().copied().chain(rest).fold(Value::ZERO, |sum, term| sum + term)
}
