//! Sums and dot products of vectors, on several threads.

use std::ops::Range;

use sparsely_core::solvers::{Slices, VectorSpace};

use crate::runtime::pool::Pool;
use crate::runtime::tasks::TASK_SIZE;
use crate::{Array, Error, Scalar, Settings};

/// A longer vector gets longer blocks, so that the scratch has a fixed size.
const MOST_BLOCKS: usize = 512;
/// The dot products that share one pass over the blocks.
const DOTS_PER_PASS: usize = 4;

/// Sums, dot products and norms of vectors of any length: a solver's [`VectorSpace`] on threads.
///
/// A sum is taken over blocks that depend on the length alone, so its bits are the same on any
/// number of threads. No method allocates.
///
/// ```
/// use sparsely_std::{Settings, VectorPlan};
///
/// let mut vectors = VectorPlan::new(&Settings::new())?;
/// let (x, mut y) = ([1.0, 2.0], [1.0, 0.0]);
/// vectors.axpby(2.0, &x, 1.0, &mut y)?;
/// assert_eq!((vectors.dot(&x, &y)?, vectors.norm(&y)?), (11.0, 5.0));
/// # Ok::<(), sparsely_std::Error>(())
/// ```
#[derive(Debug)]
pub struct VectorPlan<T> {
    /// The sums of each block.
    partials: Vec<[T; DOTS_PER_PASS]>,
    pool: Pool,
}

impl<T: Scalar> VectorPlan<T> {
    /// Takes a little scratch.
    ///
    /// # Errors
    /// The scratch passes the memory budget.
    pub fn new(settings: &Settings) -> Result<Self, Error> {
        let mut partials = settings.room(MOST_BLOCKS)?;
        partials.resize(MOST_BLOCKS, [T::ZERO; DOTS_PER_PASS]);
        Ok(Self { partials, pool: settings.pool.clone() })
    }

    /// `y = alpha x + beta y`. With `beta` zero, `y` is not read.
    ///
    /// # Errors
    /// The lengths differ. `y` is then untouched.
    pub fn axpby(&mut self, alpha: T, x: &[T], beta: T, y: &mut [T]) -> Result<(), Error> {
        Array::Y.check_length(x.len(), y.len())?;
        let blocks = x.chunks(TASK_SIZE).zip(y.chunks_mut(TASK_SIZE));
        // Only unequal lengths could fail.
        self.pool.for_each(blocks, |(x, y)| _ = Slices::new().axpby(alpha, x, beta, y));
        Ok(())
    }

    /// The sum of `conj(x[i]) y[i]`.
    ///
    /// # Errors
    /// The lengths differ.
    pub fn dot(&mut self, x: &[T], y: &[T]) -> Result<T, Error> {
        VectorSpace::dot(self, x, y)
    }

    /// The Euclidean norm, without overflow or underflow on the way.
    ///
    /// # Errors
    /// None here. It has the signature of a GPU's, which can fail.
    pub fn norm(&mut self, x: &[T]) -> Result<T::Real, Error> {
        VectorSpace::norm(self, x)
    }

    /// Adds up, in order, what `sums_of` gives for each block of `0..len`.
    fn reduce(
        &mut self,
        len: usize,
        sums_of: &(dyn Fn(Range<usize>) -> [T; DOTS_PER_PASS] + Sync),
    ) -> [T; DOTS_PER_PASS] {
        let block = len.div_ceil(MOST_BLOCKS).max(TASK_SIZE);
        let partials = &mut self.partials[..len.div_ceil(block)];
        self.pool.for_each((0..len).step_by(block).zip(&mut *partials), |(start, sums)| {
            *sums = sums_of(start..len.min(start + block));
        });
        std::array::from_fn(|k| partials.iter().fold(T::ZERO, |sum, sums| sum + sums[k]))
    }
}

impl<T: Scalar> VectorSpace for VectorPlan<T> {
    type Scalar = T;
    type Vector = [T];
    type Error = Error;

    fn axpby(&mut self, alpha: T, x: &[T], beta: T, y: &mut [T]) -> Result<(), Error> {
        self.axpby(alpha, x, beta, y)
    }

    fn dots(&mut self, pairs: &[[&[T]; 2]], sums: &mut [T]) -> Result<(), Error> {
        Array::Values.check_length(pairs.len(), sums.len())?;
        let len = pairs.first().map_or(0, |[x, _]| x.len());
        pairs.as_flattened().iter().try_for_each(|y| Array::Y.check_length(len, y.len()))?;
        for (pairs, sums) in pairs.chunks(DOTS_PER_PASS).zip(sums.chunks_mut(DOTS_PER_PASS)) {
            let totals = self.reduce(len, &|block| {
                let dot = |[x, y]: &[&[T]; 2]| {
                    Slices::new().dot(&x[block.clone()], &y[block.clone()]).ok()
                };
                std::array::from_fn(|k| pairs.get(k).and_then(dot).unwrap_or_default())
            });
            sums.copy_from_slice(&totals[..sums.len()]);
        }
        Ok(())
    }

    fn sum_of_squares(&mut self, scale: T::Real, x: &[T]) -> Result<T::Real, Error> {
        let [sum, ..] = self.reduce(x.len(), &|block| {
            let sum = Slices::new().sum_of_squares(scale, &x[block]).unwrap_or_default();
            [T::from_real(sum); DOTS_PER_PASS]
        });
        Ok(sum.re())
    }
}
