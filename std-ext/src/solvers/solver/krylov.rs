//! An iterative recipe, set up on an executor.

use sparsely_core::solvers::{LinearOperator, Outcome, Preconditioner, Stopping, VectorSpace};
use sparsely_core::solvers::{bicgstab, cg, gmres, gmres_workspace, lsqr, minres, refine};

use super::choice::Recipe;
use super::options::{Method, PreconditionerKind};
use crate::Scalar;
use crate::descriptor::{FillMode, Operation};
use crate::solvers::amg::{Cycle, Hierarchy};
use crate::solvers::executor::{Executor, RunPackedSolve, TriangularFactors};
use crate::solvers::system::{Survey, System};

pub(super) struct Krylov<T: Scalar, E: Executor> {
    method: Method,
    space: E::VectorPlan<T>,
    a: Products<T, E>,
    preconditioner: Inverse<T, E>,
    /// Vectors like `x`, and for LSQR two like `b` after them.
    work: Vec<Box<E::Vector<T>>>,
    scalars: Vec<T>,
}

struct Products<T: Scalar, E: Executor> {
    plan: E::PackedSpmvPlan<T>,
    adjoint: Option<E::PackedSpmvPlan<T>>,
}

enum Inverse<T: Scalar, E: Executor> {
    Identity,
    Diagonal(E::DiagonalPlan<T>),
    Triangle(E::PackedSolvePlan<T>),
    Factors(TriangularFactors<E, T>),
    Multigrid(Cycle<T, E>),
}

impl<T: Scalar, E: Executor> Krylov<T, E> {
    /// A `hierarchy` is given if the recipe has multigrid.
    pub(super) fn new(
        Recipe { method, preconditioner }: Recipe,
        (system, survey): (&System<T>, &Survey),
        hierarchy: Option<&mut Hierarchy<T>>,
        restart: usize,
        on: &E,
    ) -> Result<Self, E::Error> {
        let (a, any, (rows, cols)) = (&system.a, &system.a.as_any(), system.a.shape());
        let preconditioner = match (preconditioner, hierarchy) {
            _ if method == Method::Substitution => Inverse::Triangle(
                on.packed_solve_plan(any, survey.triangle.unwrap_or(FillMode::Lower))?,
            ),
            (_, Some(hierarchy)) => {
                Inverse::Multigrid(Cycle::new(hierarchy, a, survey.is_hermitian(), on)?)
            }
            (PreconditionerKind::Ic0, _) => {
                Inverse::Factors(TriangularFactors::ic0_of(system, on)?)
            }
            (PreconditionerKind::Ilu0, _) => {
                Inverse::Factors(TriangularFactors::ilu0_of(system, on)?)
            }
            (PreconditionerKind::Jacobi, _) => {
                let mut inverse = system.inverse_diagonal(on.settings())?;
                if method == Method::Minres {
                    inverse.iter_mut().for_each(|value| *value = T::from_real(value.abs()));
                }
                Inverse::Diagonal(on.diagonal_plan(&inverse)?)
            }
            _ => Inverse::Identity,
        };
        let adjoint = (method == Method::Lsqr)
            .then(|| on.packed_spmv_plan(any, Operation::ConjugateTranspose));
        let a = Products {
            plan: on.packed_spmv_plan(any, Operation::None)?,
            adjoint: adjoint.transpose()?,
        };
        let ((like_x, scalars), like_b) = match method {
            Method::Gmres => (gmres_workspace(restart.clamp(1, cols.max(1))), 0),
            Method::Lsqr => ((3, 0), 2),
            Method::Minres => ((7, 0), 0),
            Method::Bicgstab => ((6, 0), 0),
            _ => ((3, 0), 0),
        };
        let lens = std::iter::repeat_n(cols, like_x).chain(std::iter::repeat_n(rows, like_b));
        let work = lens.map(|len| on.zero_vector(len)).collect::<Result<_, _>>()?;
        let (space, scalars) = (on.vector_plan()?, on.settings().zeros(scalars)?);
        Ok(Self { method, space, a, preconditioner, work, scalars })
    }

    /// `has_guess` is false if `x` is zero.
    pub(super) fn solve(
        &mut self,
        b: &E::Vector<T>,
        x: &mut E::Vector<T>,
        has_guess: bool,
        stopping: Stopping<'_, T::Real>,
    ) -> Result<Outcome<T::Real>, E::Error> {
        let Self { method, space, a, preconditioner: m, work, scalars } = self;
        match method {
            Method::Cg => cg(space, a, m, b, x, first(work), stopping),
            Method::Minres => minres(space, a, m, b, x, first(work), stopping),
            Method::Bicgstab => bicgstab(space, a, m, b, x, first(work), stopping),
            Method::Gmres => gmres(space, a, m, b, x, work, scalars, stopping),
            Method::Lsqr => {
                let (like_x, like_b) = work.split_at_mut(3);
                lsqr(space, a, b, x, first(like_b), first(like_x), stopping)
            }
            _ if has_guess => refine(space, a, m, b, x, first(work), stopping),
            _ => {
                m.precondition(space, b, x)?;
                let mut outcome = refine(space, a, m, b, x, first(work), stopping)?;
                outcome.iterations += 1;
                Ok(outcome)
            }
        }
    }
}

fn first<V, const N: usize>(work: &mut [V]) -> &mut [V; N] {
    work.first_chunk_mut().expect("the vectors were made for this method")
}

impl<T: Scalar, E: Executor> LinearOperator for Products<T, E> {
    type Vector = E::Vector<T>;
    type Error = E::Error;

    fn shape(&self) -> (usize, usize) {
        self.plan.shape()
    }

    fn apply(&mut self, x: &Self::Vector, y: &mut Self::Vector) -> Result<(), E::Error> {
        self.plan.apply(x, y)
    }

    fn apply_adjoint(&mut self, x: &Self::Vector, y: &mut Self::Vector) -> Result<(), E::Error> {
        match &mut self.adjoint {
            Some(adjoint) => adjoint.apply(x, y),
            None => self.plan.apply_adjoint(x, y),
        }
    }

    fn apply_and_dot<S: VectorSpace<Vector = Self::Vector, Error = E::Error>>(
        &mut self,
        space: &mut S,
        x: &Self::Vector,
        y: &mut Self::Vector,
    ) -> Result<S::Scalar, E::Error> {
        self.plan.apply_and_dot(space, x, y)
    }
}

impl<T: Scalar, E: Executor> Preconditioner<E::VectorPlan<T>> for Inverse<T, E> {
    fn precondition(
        &mut self,
        space: &mut E::VectorPlan<T>,
        r: &E::Vector<T>,
        z: &mut E::Vector<T>,
    ) -> Result<(), E::Error> {
        match self {
            Self::Identity => space.copy(r, z),
            Self::Diagonal(plan) => plan.precondition(space, r, z),
            Self::Triangle(plan) => plan.spsv(T::ONE, r, z),
            Self::Factors(factors) => factors.precondition(space, r, z),
            Self::Multigrid(cycle) => cycle.run(r, z),
        }
    }

    fn precondition_and_dots(
        &mut self,
        space: &mut E::VectorPlan<T>,
        r: &E::Vector<T>,
        z: &mut E::Vector<T>,
    ) -> Result<[T; 2], E::Error> {
        if let Self::Diagonal(plan) = self {
            return plan.precondition_and_dots(space, r, z);
        }
        let mut sums = [T::ZERO; 2];
        self.precondition(space, r, z)?;
        space.dots(&[[r, z], [r, r]], &mut sums).map(|()| sums)
    }
}
