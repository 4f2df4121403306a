//! Sums and dot products of vectors, on several threads.

use std::ops::Range;

use sparsely_core::solvers::{Slices, VectorSpace};

use super::lanes::{axpby, dot, multiply_and_dots};
use crate::runtime::pool::Pool;
use crate::runtime::tasks::{TASK_SIZE, take_front};
use crate::runtime::vector::Vectors;
use crate::{Array, Error, Scalar, Settings};

/// The elements of a task. Several dot products over them stay in the second-level cache.
const BLOCK: usize = TASK_SIZE / 2;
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
    vectors: Vectors,
}

impl<T: Scalar> VectorPlan<T> {
    /// Takes a little scratch.
    ///
    /// # Errors
    /// The scratch passes the memory budget.
    pub fn new(settings: &Settings) -> Result<Self, Error> {
        let mut partials = settings.room(MOST_BLOCKS)?;
        partials.resize(MOST_BLOCKS, [T::ZERO; DOTS_PER_PASS]);
        Ok(Self { partials, pool: settings.pool.clone(), vectors: Vectors::of(settings) })
    }

    /// `y = alpha x + beta y`. With `beta` zero, `y` is not read.
    ///
    /// # Errors
    /// The lengths differ. `y` is then untouched.
    pub fn axpby(&mut self, alpha: T, x: &[T], beta: T, y: &mut [T]) -> Result<(), Error> {
        Array::Y.check_length(x.len(), y.len())?;
        self.update([(alpha, x, beta, y), (alpha, &[], beta, &mut [])]);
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

    /// Two [`axpby`](Self::axpby) steps, for which the threads meet once.
    fn update(&self, steps: [(T, &[T], T, &mut [T]); 2]) {
        let [first, second] = steps.map(|(alpha, x, beta, y)| {
            x.chunks(BLOCK).zip(y.chunks_mut(BLOCK)).map(move |(x, y)| (alpha, x, beta, y))
        });
        // Short vectors are not worth another thread.
        let pool = self.pool.at_most((first.len() + second.len()) / 2);
        pool.for_each(first.chain(second), |(alpha, x, beta, y)| {
            self.vectors.run(
                #[inline(always)]
                || axpby(alpha, x, beta, y),
            );
        });
    }

    /// `z = D r`, and the dot products of `r` with `z` and with itself. The lengths agree.
    pub(super) fn multiply_and_dots(&mut self, d: &[T], r: &[T], z: &mut [T]) -> [T; 2] {
        let vectors = self.vectors;
        let [mixed, squares, ..] = self.reduce(r.len(), z, &|block, z| {
            let [mixed, squares] = vectors.run(
                #[inline(always)]
                || multiply_and_dots(&d[block.clone()], &r[block], z),
            );
            [mixed, squares, T::ZERO, T::ZERO]
        });
        [mixed, squares]
    }

    /// Adds up, in order, what `sums_of` gives for each block of `0..len` and its part of `output`.
    fn reduce(
        &mut self,
        len: usize,
        mut output: &mut [T],
        sums_of: &SumsOf<'_, T>,
    ) -> [T; DOTS_PER_PASS] {
        let block = len.div_ceil(MOST_BLOCKS).max(BLOCK);
        let partials = &mut self.partials[..len.div_ceil(block)];
        let pool = self.pool.at_most(partials.len() / 2);
        let blocks = (0..len)
            .step_by(block)
            .map(|start| (start..len.min(start + block), take_front(&mut output, block)));
        pool.for_each(blocks.zip(&mut *partials), |((block, output), sums)| {
            *sums = sums_of(block, output);
        });
        std::array::from_fn(|k| partials.iter().fold(T::ZERO, |sum, sums| sum + sums[k]))
    }
}

type SumsOf<'a, T> = dyn Fn(Range<usize>, &mut [T]) -> [T; DOTS_PER_PASS] + Sync + 'a;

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
            let vectors = self.vectors;
            let totals = self.reduce(len, &mut [], &|block, _| {
                let mut sums = [T::ZERO; DOTS_PER_PASS];
                for (sum, [x, y]) in sums.iter_mut().zip(pairs) {
                    *sum = vectors.run(
                        #[inline(always)]
                        || dot(&x[block.clone()], &y[block.clone()]),
                    );
                }
                sums
            });
            sums.copy_from_slice(&totals[..sums.len()]);
        }
        Ok(())
    }

    fn axpy_pair(&mut self, updates: [(T, &[T], &mut [T]); 2]) -> Result<(), Error> {
        updates.iter().try_for_each(|(_, x, y)| Array::Y.check_length(x.len(), y.len()))?;
        self.update(updates.map(|(alpha, x, y)| (alpha, x, T::ONE, y)));
        Ok(())
    }

    fn sum_of_squares(&mut self, scale: T::Real, x: &[T]) -> Result<T::Real, Error> {
        let [sum, ..] = self.reduce(x.len(), &mut [], &|block, _| {
            let sum = Slices::new().sum_of_squares(scale, &x[block]).unwrap_or_default();
            [T::from_real(sum); DOTS_PER_PASS]
        });
        Ok(sum.re())
    }
}
