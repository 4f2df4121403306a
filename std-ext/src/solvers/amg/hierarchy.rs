//! The host's part of multigrid: the matrices of each level, from the finest down.

use super::coarsen::{Coarsening, NearNull};
use super::level::{Level, inverse, smoothed};
use super::nodes::block_size;
use crate::runtime::allocator::Allocator;
use crate::solvers::system::{adjoint, rows};
use crate::{Array, CsrRef, CsrVec, Error, Matrix, Scalar, Settings};

/// A level with no more unknowns is solved by its inverse.
const COARSEST: usize = 96;
/// On the finest level, a coupling is strong if it exceeds this.
const STRONG: f32 = 0.08;

/// What the cycle multiplies by on one level.
pub(super) struct Matrices<'a, T> {
    pub(super) smoother: CsrRef<'a, T>,
    /// The prolongator, and the adjoint of the restrictor. The last level has neither.
    pub(super) transfers: Option<[CsrRef<'a, T>; 2]>,
}

/// The aggregates of every level, which serve any values.
#[derive(Debug)]
pub(crate) struct Hierarchy<T> {
    steps: Vec<Coarsening<T>>,
    /// The vectors of the level after the last step, while that may still be aggregated.
    pending: Option<NearNull<T>>,
}

impl<T: Scalar> Hierarchy<T> {
    /// `near_null` holds whole vectors. Without any, each unknown of a node is constant in one.
    pub(crate) fn new(a: &CsrVec<T>, near_null: &[T], settings: &Settings) -> Result<Self, Error> {
        let (len, allocator) = (a.nrows(), &mut Allocator::new(settings));
        Array::X.check_length(
            near_null.len().checked_next_multiple_of(len).unwrap_or(0),
            near_null.len(),
        )?;
        let size = block_size(rows(a));
        let count = if near_null.is_empty() { size } else { near_null.len() / len };
        let element = |row: usize, vector: usize| match near_null.get(vector * len + row) {
            Some(&given) => given,
            None if row % size == vector => T::ONE,
            None => T::ZERO,
        };
        let values = (0..len).flat_map(|row| (0..count).map(move |vector| element(row, vector)));
        let values = allocator.collect(len * count, values)?;
        let starts = allocator.collect(len / size + 1, (0..=len as u32).step_by(size))?;
        Ok(Self { steps: Vec::new(), pending: Some(NearNull { starts, count, values }) })
    }

    /// Hands each level for the values of `a` to `take`, until that gives `false`.
    pub(super) fn build(
        &mut self,
        a: &CsrVec<T>,
        is_hermitian: bool,
        settings: &Settings,
        take: &mut dyn FnMut(Matrices<'_, T>) -> bool,
    ) -> Result<(), Error> {
        let (mut coarse, mut depth) = (None, 0);
        loop {
            let a = coarse.as_ref().unwrap_or(a);
            if a.nrows() <= COARSEST {
                take(Matrices { smoother: inverse(a)?.view(), transfers: None });
                return Ok(());
            }
            let level = Level::new(a, settings)?;
            let weights = level.weights()?;
            let values = level.smoother(&weights)?;
            let smoother = Matrix::new(*a.view().pattern(), &values[..])?;
            let Some(step) = self.step(depth, a, &level.strengths, settings)? else {
                take(Matrices { smoother, transfers: None });
                return Ok(());
            };

            let right = level.prolongator(step)?;
            // The restrictor of an unsymmetric matrix is made from the prolongator of its adjoint.
            let left = || Level::new(&adjoint(a, settings)?, settings)?.prolongator(step);
            let left = (!is_hermitian).then(left).transpose()?;
            let restrictor = adjoint(&left.as_ref().unwrap_or(&right)[0], settings)?;
            let next = settings.spgemm(&restrictor, &right[1])?;
            let p = smoothed(right, &weights);
            let conjugates: Vec<T> = weights.into_iter().map(Scalar::conj).collect();
            let q = left.map(|left| smoothed(left, &conjugates));
            let transfers = Some([p.view(), q.as_ref().unwrap_or(&p).view()]);
            if !take(Matrices { smoother, transfers }) {
                return Ok(());
            }
            (coarse, depth) = (Some(next), depth + 1);
        }
    }

    /// The step down from `a`, which is aggregated at first need, unless it would hardly shrink.
    fn step(
        &mut self,
        depth: usize,
        a: &CsrVec<T>,
        strengths: &[f32],
        settings: &Settings,
    ) -> Result<Option<&Coarsening<T>>, Error> {
        if let Some(near_null) = self.pending.take_if(|_| depth == self.steps.len()) {
            // Coarse levels have more entries in a row, and so weaker ones.
            let threshold = STRONG * 0.5f32.powi(depth as i32);
            let (step, next) = near_null.coarsen(rows(a), strengths, threshold, settings)?;
            if (1..a.nrows() - a.nrows() / 8).contains(&step.tentative.ncols()) {
                self.steps.push(step);
                self.pending = Some(next);
            }
        }
        Ok(self.steps.get(depth))
    }
}
