//! The element-wise product of vectors, on several threads.

use sparsely_core::solvers::Preconditioner;

use crate::internal::blend;
use crate::runtime::pool::Pool;
use crate::runtime::tasks::TASK_SIZE;
use crate::{Array, Error, Scalar, Settings, VectorPlan};

/// `y = alpha D x + beta y` for a diagonal `D`. As a [`Preconditioner`] it multiplies by `D`.
///
/// ```
/// use sparsely_std::{DiagonalPlan, Settings};
///
/// let mut y = [1.0, 1.0];
/// DiagonalPlan::new(&[2.0, 3.0], &Settings::new())?.run(1.0, &[10.0, 100.0], 1.0, &mut y)?;
/// assert_eq!(y, [21.0, 301.0]);
/// # Ok::<(), sparsely_std::Error>(())
/// ```
#[derive(Debug)]
pub struct DiagonalPlan<T> {
    factors: Vec<T>,
    pool: Pool,
}

impl<T: Scalar> DiagonalPlan<T> {
    /// Copies the diagonal of `D`.
    ///
    /// # Errors
    /// The copy passes the memory budget.
    pub fn new(factors: &[T], settings: &Settings) -> Result<Self, Error> {
        let mut copy = settings.room(factors.len())?;
        copy.extend_from_slice(factors);
        Ok(Self { factors: copy, pool: settings.pool.clone() })
    }

    /// Computes the product. With `beta` zero, `y` is not read.
    ///
    /// # Errors
    /// `x` or `y` has the wrong length. `y` is then untouched.
    pub fn run(&mut self, alpha: T, x: &[T], beta: T, y: &mut [T]) -> Result<(), Error> {
        self.check(x, y)?;
        let inputs = self.factors.chunks(TASK_SIZE).zip(x.chunks(TASK_SIZE));
        self.pool.for_each(inputs.zip(y.chunks_mut(TASK_SIZE)), |((factors, x), y)| {
            for ((&factor, &x), y) in factors.iter().zip(x).zip(y) {
                *y = blend(alpha, factor * x, beta, *y);
            }
        });
        Ok(())
    }

    fn check(&self, x: &[T], y: &[T]) -> Result<(), Error> {
        Array::X.check_length(self.factors.len(), x.len())?;
        Array::Y.check_length(self.factors.len(), y.len())
    }
}

impl<T: Scalar> Preconditioner<VectorPlan<T>> for DiagonalPlan<T> {
    fn precondition(&mut self, _: &mut VectorPlan<T>, r: &[T], z: &mut [T]) -> Result<(), Error> {
        self.run(T::ONE, r, T::ZERO, z)
    }

    fn precondition_and_dots(
        &mut self,
        space: &mut VectorPlan<T>,
        r: &[T],
        z: &mut [T],
    ) -> Result<[T; 2], Error> {
        self.check(r, z).map(|()| space.multiply_and_dots(&self.factors, r, z))
    }
}
