//! Incomplete factorisations as preconditioners of any executor.

use std::fmt;

#[cfg(doc)]
use sparsely_core::solvers::{Ic0, Ilu0};
use sparsely_core::solvers::{Preconditioner, VectorSpace};

use super::interface::{Executor, RunPackedSolve};
use crate::descriptor::{DiagType, FillMode, Operation};
use crate::solvers::system::{Survey, System};
use crate::{Matrix, Scalar, SolveOptions, SparsePattern, Storage};

/// A [`Preconditioner`] that solves with a lower triangle and then an upper one, on any executor.
///
/// The host computes the factors. For a shift or a boost of your own, make the [`Ic0`] or the
/// [`Ilu0`] yourself, and pass its values to [`cholesky`](Self::cholesky) or [`lu`](Self::lu).
///
/// ```
/// use sparsely_std::executor::*;
/// use sparsely_std::solvers::{Stopping, cg};
/// use sparsely_std::{Settings, SparseMatrix};
///
/// let a = SparseMatrix::from_triplets((2, 2), [(0, 0, 4.0), (0, 1, 1.0), (1, 0, 1.0), (1, 1, 3.0)])?;
/// let on = Settings::new();
/// let (mut space, ic0) = (on.vector_plan()?, TriangularFactors::ic0(&a, &on)?);
/// let (b, mut x, mut work) = ([6.0, 7.0], [0.0; 2], [[0.0; 2]; 3]);
/// assert_eq!(cg(&mut space, &a, ic0, &b, &mut x, &mut work, Stopping::new())?.iterations, 1);
/// # Ok::<(), sparsely_std::Error>(())
/// ```
pub struct TriangularFactors<E: Executor, T: Scalar> {
    lower: E::PackedSolvePlan<T>,
    upper: E::PackedSolvePlan<T>,
    /// The solution of the first system, which is the right-hand side of the second.
    between: Box<E::Vector<T>>,
}

impl<E: Executor, T: Scalar> TriangularFactors<E, T> {
    /// The [`Ic0`] of `a`, which may have any format. Only its lower triangle is read.
    ///
    /// # Errors
    /// As [`Ic0::new`] and [`Executor::packed_solve_plan`].
    pub fn ic0(
        a: &Matrix<impl SparsePattern, impl Storage<Item = T>>,
        on: &E,
    ) -> Result<Self, E::Error> {
        let mut system = System::square(&a.pattern().as_any(), a.values(), on.settings())?;
        if !Survey::of(&system, on.settings())?.is_mirrored {
            system.mirror_pattern(on.settings())?;
        }
        Self::ic0_of(&system, on)
    }

    /// The [`Ilu0`] of `a`, which may have any format.
    ///
    /// # Errors
    /// As [`Ilu0::new`] and [`Executor::packed_solve_plan`].
    pub fn ilu0(
        a: &Matrix<impl SparsePattern, impl Storage<Item = T>>,
        on: &E,
    ) -> Result<Self, E::Error> {
        Self::ilu0_of(&System::square(&a.pattern().as_any(), a.values(), on.settings())?, on)
    }

    pub(crate) fn ic0_of(system: &System<T>, on: &E) -> Result<Self, E::Error> {
        let values = system.ic0(on.settings())?;
        let factors = Matrix::new(*system.a.as_any().pattern(), &values[..])?;
        Self::new(&factors, [FillMode::Lower.into(), FillMode::Upper.into()], on)
    }

    pub(crate) fn ilu0_of(system: &System<T>, on: &E) -> Result<Self, E::Error> {
        let values = system.ilu0(on.settings())?;
        Self::lu(&Matrix::new(*system.a.as_any().pattern(), &values[..])?, on)
    }

    /// `L Lᴴ`, where `L` is the lower triangle of `factor`.
    ///
    /// # Errors
    /// As [`Executor::packed_solve_plan`].
    pub fn cholesky(
        factor: &Matrix<impl SparsePattern, impl Storage<Item = T>>,
        on: &E,
    ) -> Result<Self, E::Error> {
        let lower = SolveOptions::from(FillMode::Lower);
        Self::new(factor, [lower, lower.operation(Operation::ConjugateTranspose)], on)
    }

    /// `L U`, where `factors` holds both, and `L` has a diagonal of ones that is not stored.
    ///
    /// # Errors
    /// As [`Executor::packed_solve_plan`].
    pub fn lu(
        factors: &Matrix<impl SparsePattern, impl Storage<Item = T>>,
        on: &E,
    ) -> Result<Self, E::Error> {
        let lower = SolveOptions::from(FillMode::Lower).diag_type(DiagType::Unit);
        Self::new(factors, [lower, FillMode::Upper.into()], on)
    }

    fn new(
        factors: &Matrix<impl SparsePattern, impl Storage<Item = T>>,
        [lower, upper]: [SolveOptions; 2],
        on: &E,
    ) -> Result<Self, E::Error> {
        Ok(Self {
            lower: on.packed_solve_plan(factors, lower)?,
            upper: on.packed_solve_plan(factors, upper)?,
            between: on.zero_vector(factors.shape().0)?,
        })
    }
}

impl<E: Executor, T: Scalar, S> Preconditioner<S> for TriangularFactors<E, T>
where
    S: VectorSpace<Vector = E::Vector<T>, Error = E::Error>,
{
    fn precondition(
        &mut self,
        _: &mut S,
        r: &S::Vector,
        z: &mut S::Vector,
    ) -> Result<(), S::Error> {
        self.lower.spsv(T::ONE, r, &mut self.between)?;
        self.upper.spsv(T::ONE, &self.between, z)
    }
}

impl<E: Executor, T: Scalar> fmt::Debug for TriangularFactors<E, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TriangularFactors").finish_non_exhaustive()
    }
}
