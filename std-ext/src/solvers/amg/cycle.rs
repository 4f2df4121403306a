//! The V-cycle, on any executor.

use super::hierarchy::{Hierarchy, Matrices};
use crate::descriptor::Operation;
use crate::solvers::executor::{Executor, RunPackedSpmv};
use crate::{CsrVec, Scalar};

/// The levels from the finest down.
pub(crate) struct Cycle<T: Scalar, E: Executor> {
    steps: Vec<Step<T, E>>,
    /// The unknowns of each level, and the entries of its matrices.
    pub(crate) sizes: Vec<(usize, usize)>,
}

struct Step<T: Scalar, E: Executor> {
    smoother: E::PackedSpmvPlan<T>,
    correction: Option<Correction<T, E>>,
}

struct Correction<T: Scalar, E: Executor> {
    restrictor: E::PackedSpmvPlan<T>,
    prolongator: E::PackedSpmvPlan<T>,
    r: Box<E::Vector<T>>,
    z: Box<E::Vector<T>>,
}

impl<T: Scalar, E: Executor> Cycle<T, E> {
    pub(crate) fn new(
        hierarchy: &mut Hierarchy<T>,
        a: &CsrVec<T>,
        is_hermitian: bool,
        on: &E,
    ) -> Result<Self, E::Error> {
        let (mut steps, mut sizes) = (Vec::new(), Vec::new());
        hierarchy.build(a, is_hermitian, on.settings(), &mut |level| {
            let transfers = level.transfers.iter().flatten().map(|matrix| matrix.nnz());
            sizes.push((level.smoother.nrows(), level.smoother.nnz() + transfers.sum::<usize>()));
            steps.push(Step::new(level, on));
            steps.last().is_some_and(Result::is_ok)
        })?;
        Ok(Self { steps: steps.into_iter().collect::<Result<_, _>>()?, sizes })
    }

    pub(crate) fn run(&mut self, r: &E::Vector<T>, z: &mut E::Vector<T>) -> Result<(), E::Error> {
        descend(&mut self.steps, r, z)
    }
}

impl<T: Scalar, E: Executor> Step<T, E> {
    fn new(Matrices { smoother, transfers }: Matrices<'_, T>, on: &E) -> Result<Self, E::Error> {
        let correction = transfers.map(|[p, q]| -> Result<_, E::Error> {
            Ok(Correction {
                restrictor: on.packed_spmv_plan(&q, Operation::ConjugateTranspose)?,
                prolongator: on.packed_spmv_plan(&p, Operation::None)?,
                r: on.zero_vector(p.ncols())?,
                z: on.zero_vector(p.ncols())?,
            })
        });
        Ok(Self {
            smoother: on.packed_spmv_plan(&smoother, Operation::None)?,
            correction: correction.transpose()?,
        })
    }
}

fn descend<T: Scalar, E: Executor>(
    steps: &mut [Step<T, E>],
    r: &E::Vector<T>,
    z: &mut E::Vector<T>,
) -> Result<(), E::Error> {
    let [step, coarser @ ..] = steps else { return Ok(()) };
    step.smoother.run(T::ONE, r, T::ZERO, z)?;
    let Some(correction) = &mut step.correction else { return Ok(()) };
    correction.restrictor.run(T::ONE, r, T::ZERO, &mut correction.r)?;
    descend(coarser, &correction.r, &mut correction.z)?;
    correction.prolongator.run(T::ONE, &correction.z, T::ONE, z)
}
