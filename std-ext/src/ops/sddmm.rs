//! The sampled product of two dense matrices, on a borrowed pattern.

use std::marker::PhantomData;

use crate::analysis::Walk;
use crate::internal::{DenseOperand, blend, conjugated};
use crate::runtime::allocator::Allocator;
use crate::runtime::tasks::TASK_SIZE;
use crate::runtime::vector::Vectors;
use crate::{Array, Dense, Error, Pattern, Scalar, SddmmOptions, Settings, SparsePattern, Storage};

/// The position of a slot that is padding.
const PADDING: [u32; 2] = [u32::MAX; 2];

/// `C = alpha op(A) op(B) + beta C` at the positions of one sparse pattern, which the plan lists.
/// It is fastest where the rows of `op(A)` and the columns of `op(B)` are contiguous.
#[derive(Debug)]
pub struct SddmmPlan<T> {
    values: PhantomData<fn(T)>,
    shape: (usize, usize),
    options: SddmmOptions,
    settings: Settings,
    /// The row and the column of each slot.
    positions: Vec<[u32; 2]>,
}

impl<T: Scalar> SddmmPlan<T> {
    /// Analyses the pattern of `C`, which may have any format.
    ///
    /// # Errors
    /// It has 2³² rows or columns, or the analysis passes the memory budget.
    pub fn new(
        pattern: &impl SparsePattern,
        options: SddmmOptions,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let shape = pattern.shape();
        u32::try_from(shape.0.max(shape.1)).map_err(|_| Error::IndexOverflow)?;
        let mut positions = Allocator::new(settings).filled(pattern.slots(), PADDING)?;
        pattern.as_any().walk(0..pattern.slots(), &mut |entries| {
            entries.iter().for_each(|at| positions[at.value] = [at.row as u32, at.col as u32]);
        });
        Ok(Self { values: PhantomData, shape, options, settings: settings.clone(), positions })
    }

    /// Computes the product into the `values` of `C`. With `beta` zero, they are not read.
    ///
    /// # Errors
    /// `values` has the wrong length, or the shapes do not agree. `values` is then untouched.
    pub fn run(
        &mut self,
        alpha: T,
        a: &Dense<impl Storage<Item = T>>,
        b: &Dense<impl Storage<Item = T>>,
        beta: T,
        values: &mut [T],
    ) -> Result<(), Error> {
        Array::Values.check_length(self.positions.len(), values.len())?;
        self.options.check_operands(a.pattern(), b.pattern(), self.shape)?;
        let a = DenseOperand::new(self.options.get_operation_a(), a);
        let b = DenseOperand::new(self.options.get_operation_b(), b);
        let (vectors, share) =
            (Vectors::of(&self.settings), TASK_SIZE.div_ceil(a.pattern.shape().1 + 1));
        let shares = self.positions.chunks(share).zip(values.chunks_mut(share));
        self.settings.pool.for_each(shares, |(positions, values)| {
            vectors.run(
                #[inline(always)]
                || {
                    for (&[row, col], c) in positions.iter().zip(values) {
                        if [row, col] != PADDING {
                            *c = blend(alpha, dot(&a, row as usize, &b, col as usize), beta, *c);
                        }
                    }
                },
            );
        });
        Ok(())
    }
}

#[inline(always)]
fn dot<T: Scalar>(a: &DenseOperand<'_, T>, row: usize, b: &DenseOperand<'_, T>, col: usize) -> T {
    const LANES: usize = 8;

    let (len, (a_down, a_across), (b_down, b_across)) =
        (a.pattern.shape().1, a.pattern.strides(), b.pattern.strides());
    if len < LANES || (a_across, b_down) != (1, 1) {
        return a.dot(row, b, col);
    }
    let (a_whole, a_last) = a.values[row * a_down..][..len].as_chunks::<LANES>();
    let (b_whole, b_last) = b.values[col * b_across..][..len].as_chunks::<LANES>();
    let term = |p: T, q: T| conjugated(a.conjugate, p) * conjugated(b.conjugate, q);
    let mut sums = [T::ZERO; LANES];
    for (p, q) in a_whole.iter().zip(b_whole) {
        for lane in 0..LANES {
            sums[lane] += term(p[lane], q[lane]);
        }
    }
    let last = a_last.iter().zip(b_last).map(|(&p, &q)| term(p, q));
    sums.into_iter().chain(last).fold(T::ZERO, |sum, term| sum + term)
}
