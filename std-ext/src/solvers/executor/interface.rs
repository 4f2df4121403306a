//! The traits. They refer to each other, since a plan takes its executor's vectors.

#![allow(clippy::missing_errors_doc, reason = "`Executor` states them for every method")]

use std::marker::PhantomData;

use sparsely_core::solvers::{Jacobi, LinearOperator, Preconditioner, VectorSpace};

use crate::descriptor::{GpsvInterleavedAlgorithm, GtsvInterleavedAlgorithm, Operation};
use crate::{Batch, CsrPattern, Dense, DensePattern, DenseVec, Error, Index, Interleaved, Matrix};
use crate::{Scalar, SddmmOptions, SolveOptions, SparsePattern, Spgemm, SpmmOptions};
use crate::{SpmvOptions, Storage};

/// Keeps [`Executor`] to the sparsely crates, so that it can grow.
pub trait SealedExecutor: Clone {
    /// The threads and the memory budget of its work on the host.
    fn settings(&self) -> &crate::Settings;
}

/// A place to compute: [`Settings`](crate::Settings) for the CPU, or a `Device` of `sparsely-gpu`.
///
/// Patterns stay on the host. Values, vectors and dense matrices are uploaded, and stay with the
/// executor from one run to the next. A vector comes in a `Box`, so that `&x` suits every plan.
///
/// # Errors
/// Each method, here and of a plan, fails as the back end's own function does. The same faulty
/// operands give the same [`Error`] everywhere, converted to [`Self::Error`].
pub trait Executor: SealedExecutor + Sized {
    /// What can go wrong.
    type Error: std::error::Error + From<Error> + Send + Sync + 'static;
    /// A vector, or the values of a sparse matrix: a slice, or a buffer on a device.
    type Vector<T: Scalar>: ?Sized;
    /// A dense matrix.
    type Dense<T: Scalar>;
    /// A batch of dense matrices.
    type Batch<T: Scalar>;

    /// What [`vector_plan`](Self::vector_plan) makes.
    type VectorPlan<T: Scalar>: VectorSpace<Scalar = T, Vector = Self::Vector<T>, Error = Self::Error>;
    /// What [`diagonal_plan`](Self::diagonal_plan) makes.
    type DiagonalPlan<T: Scalar>: RunDiagonal<Self, T>;
    /// What [`spmv_plan`](Self::spmv_plan) makes.
    type SpmvPlan<T: Scalar>: RunSpmv<Self, T>;
    /// What [`packed_spmv_plan`](Self::packed_spmv_plan) makes.
    type PackedSpmvPlan<T: Scalar>: RunPackedSpmv<Self, T>;
    /// What [`spmm_plan`](Self::spmm_plan) makes.
    type SpmmPlan<T: Scalar>: RunSpmm<Self, T>;
    /// What [`solve_plan`](Self::solve_plan) makes.
    type SolvePlan<T: Scalar>: RunSolve<Self, T>;
    /// What [`packed_solve_plan`](Self::packed_solve_plan) makes.
    type PackedSolvePlan<T: Scalar>: RunPackedSolve<Self, T>;
    /// What [`spgemm_plan`](Self::spgemm_plan) makes.
    type SpgemmPlan<T: Scalar>: RunSpgemm<Self, T>;
    /// What [`sddmm_plan`](Self::sddmm_plan) makes.
    type SddmmPlan<T: Scalar>: RunSddmm<Self, T>;
    /// What [`gtsv_plan`](Self::gtsv_plan) makes.
    type GtsvPlan<T: Scalar>: RunBanded<Self, T, 3>;
    /// What [`gpsv_plan`](Self::gpsv_plan) makes.
    type GpsvPlan<T: Scalar>: RunBanded<Self, T, 5>;

    /// A vector of `len` zeros.
    fn zero_vector<T: Scalar>(&self, len: usize) -> Result<Box<Self::Vector<T>>, Self::Error>;

    /// A vector with a copy of `items`.
    fn upload<T: Scalar>(&self, items: &[T]) -> Result<Box<Self::Vector<T>>, Self::Error>;

    /// A copy of `vector` on the host, once the work that writes it is done.
    fn download<T: Scalar>(&self, vector: &Self::Vector<T>) -> Result<Vec<T>, Self::Error>;

    /// [`upload`](Self::upload) for a dense matrix, which keeps its layout.
    fn upload_dense<T: Scalar>(
        &self,
        matrix: &Dense<impl Storage<Item = T>>,
    ) -> Result<Self::Dense<T>, Self::Error>;

    /// [`download`](Self::download) for a dense matrix.
    fn download_dense<T: Scalar>(
        &self,
        matrix: &Self::Dense<T>,
    ) -> Result<DenseVec<T>, Self::Error>;

    /// [`upload`](Self::upload) for a batch of dense matrices, which keeps its layout.
    fn upload_batch<T: Scalar>(
        &self,
        batch: &Batch<DensePattern, impl Storage<Item = T>>,
    ) -> Result<Self::Batch<T>, Self::Error>;

    /// [`download`](Self::download) for a batch of dense matrices.
    fn download_batch<T: Scalar>(
        &self,
        batch: &Self::Batch<T>,
    ) -> Result<Batch<DensePattern, Vec<T>>, Self::Error>;

    /// Sums, dot products and norms.
    fn vector_plan<T: Scalar>(&self) -> Result<Self::VectorPlan<T>, Self::Error>;

    /// `y = alpha D x + beta y`, where the diagonal `D` has a copy of `factors`.
    fn diagonal_plan<T: Scalar>(&self, factors: &[T])
    -> Result<Self::DiagonalPlan<T>, Self::Error>;

    /// The [`Jacobi`] preconditioner of `a`: the plan for the inverse of its diagonal.
    fn jacobi<T: Scalar>(
        &self,
        a: &Matrix<impl SparsePattern, impl Storage<Item = T>>,
    ) -> Result<Self::DiagonalPlan<T>, Self::Error> {
        self.diagonal_plan(Jacobi::new(a, Vec::new())?.inverse())
    }

    /// `y = alpha op(A) x + beta y` for one pattern.
    fn spmv_plan<T: Scalar>(
        &self,
        pattern: &impl SparsePattern,
        options: impl Into<SpmvOptions>,
    ) -> Result<Self::SpmvPlan<T>, Self::Error>;

    /// `y = alpha op(A) x + beta y` for a copy of one matrix.
    fn packed_spmv_plan<T: Scalar>(
        &self,
        a: &Matrix<impl SparsePattern, impl Storage<Item = T>>,
        options: impl Into<SpmvOptions>,
    ) -> Result<Self::PackedSpmvPlan<T>, Self::Error>;

    /// `C = alpha op(A) op(B) + beta C` for one pattern of `A`.
    fn spmm_plan<T: Scalar>(
        &self,
        pattern: &impl SparsePattern,
        options: impl Into<SpmmOptions>,
    ) -> Result<Self::SpmmPlan<T>, Self::Error>;

    /// Solves with a triangle of one pattern.
    fn solve_plan<T: Scalar>(
        &self,
        pattern: &impl SparsePattern,
        options: impl Into<SolveOptions>,
    ) -> Result<Self::SolvePlan<T>, Self::Error>;

    /// Solves with a copy of a triangle of one matrix.
    fn packed_solve_plan<T: Scalar>(
        &self,
        a: &Matrix<impl SparsePattern, impl Storage<Item = T>>,
        options: impl Into<SolveOptions>,
    ) -> Result<Self::PackedSolvePlan<T>, Self::Error>;

    /// `C = alpha A B + beta D` for sparse matrices of fixed patterns.
    fn spgemm_plan<T: Scalar, I: Index, O: Index>(
        &self,
        product: Spgemm<'_, I, O>,
    ) -> Result<Self::SpgemmPlan<T>, Self::Error>;

    /// The product of two dense matrices, at the positions of one pattern.
    fn sddmm_plan<T: Scalar>(
        &self,
        pattern: &impl SparsePattern,
        options: SddmmOptions,
    ) -> Result<Self::SddmmPlan<T>, Self::Error>;

    /// Solves batches of tridiagonal systems.
    fn gtsv_plan<T: Scalar>(
        &self,
        algorithm: GtsvInterleavedAlgorithm,
        layout: Interleaved,
    ) -> Result<Self::GtsvPlan<T>, Self::Error>;

    /// Solves batches of pentadiagonal systems.
    fn gpsv_plan<T: Scalar>(
        &self,
        algorithm: GpsvInterleavedAlgorithm,
        layout: Interleaved,
    ) -> Result<Self::GpsvPlan<T>, Self::Error>;
}

/// A [`DiagonalPlan`](crate::DiagonalPlan) of any executor.
pub trait RunDiagonal<E: Executor, T: Scalar>: Preconditioner<E::VectorPlan<T>> {
    /// `y = alpha D x + beta y`.
    fn run(
        &mut self,
        alpha: T,
        x: &E::Vector<T>,
        beta: T,
        y: &mut E::Vector<T>,
    ) -> Result<(), E::Error>;
}

/// An [`SpmvPlan`](crate::SpmvPlan) of any executor.
pub trait RunSpmv<E: Executor, T: Scalar> {
    /// The rows and the columns of `op(A)`.
    fn shape(&self) -> (usize, usize);

    /// `y = alpha op(A) x + beta y`, where `A` has these `values`.
    fn run(
        &mut self,
        alpha: T,
        values: &E::Vector<T>,
        x: &E::Vector<T>,
        beta: T,
        y: &mut E::Vector<T>,
    ) -> Result<(), E::Error>;

    /// `op(A)` for a solver, where `A` has these `values`.
    fn with_values<'a>(
        &'a mut self,
        values: &'a E::Vector<T>,
    ) -> impl LinearOperator<Vector = E::Vector<T>, Error = E::Error> {
        WithValues { plan: self, values, types: PhantomData::<(E, T)> }
    }
}

/// A [`PackedSpmvPlan`](crate::PackedSpmvPlan) of any executor.
pub trait RunPackedSpmv<E: Executor, T: Scalar>:
    LinearOperator<Vector = E::Vector<T>, Error = E::Error>
{
    /// Takes new values for the same pattern.
    fn set_values(&mut self, values: &E::Vector<T>) -> Result<(), E::Error>;

    /// `y = alpha op(A) x + beta y`.
    fn run(
        &mut self,
        alpha: T,
        x: &E::Vector<T>,
        beta: T,
        y: &mut E::Vector<T>,
    ) -> Result<(), E::Error>;
}

/// An [`SpmmPlan`](crate::SpmmPlan) of any executor.
pub trait RunSpmm<E: Executor, T: Scalar> {
    /// `C = alpha op(A) op(B) + beta C`, where `A` has these `values`.
    fn run(
        &mut self,
        alpha: T,
        values: &E::Vector<T>,
        b: &E::Dense<T>,
        beta: T,
        c: &mut E::Dense<T>,
    ) -> Result<(), E::Error>;

    /// [`run`](Self::run) for each matrix of `c`. The `values` come with their stride, and a stride
    /// of zero uses the same ones for every product.
    fn run_batched(
        &mut self,
        alpha: T,
        values: (&E::Vector<T>, usize),
        b: &E::Batch<T>,
        beta: T,
        c: &mut E::Batch<T>,
    ) -> Result<(), E::Error>;
}

/// A [`SolvePlan`](crate::SolvePlan) of any executor.
pub trait RunSolve<E: Executor, T: Scalar>: Sized {
    /// A plan for another system, which shares this one's analysis where it may.
    fn with_options(
        &self,
        pattern: &impl SparsePattern,
        options: impl Into<SolveOptions>,
    ) -> Result<Self, E::Error>;

    /// Solves `op(A) y = alpha x`, where `A` has these `values`.
    fn spsv(
        &mut self,
        alpha: T,
        values: &E::Vector<T>,
        x: &E::Vector<T>,
        y: &mut E::Vector<T>,
    ) -> Result<(), E::Error>;

    /// Solves `op(A) C = alpha op(B)`, where `A` has these `values`.
    fn spsm(
        &mut self,
        alpha: T,
        values: &E::Vector<T>,
        operation_b: Operation,
        b: &E::Dense<T>,
        c: &mut E::Dense<T>,
    ) -> Result<(), E::Error>;

    /// Waits for the last run. A zero pivot is reported by that run or here, so call both.
    fn check(&self) -> Result<(), E::Error>;
}

/// A [`PackedSolvePlan`](crate::PackedSolvePlan) of any executor. Its runs need no `check`.
pub trait RunPackedSolve<E: Executor, T: Scalar> {
    /// Takes new values for the same pattern, unless they have a zero pivot.
    fn set_values(&mut self, values: &E::Vector<T>) -> Result<(), E::Error>;

    /// Solves `op(A) y = alpha x`.
    fn spsv(&mut self, alpha: T, x: &E::Vector<T>, y: &mut E::Vector<T>) -> Result<(), E::Error>;

    /// Solves `op(A) C = alpha op(B)`.
    fn spsm(
        &mut self,
        alpha: T,
        operation_b: Operation,
        b: &E::Dense<T>,
        c: &mut E::Dense<T>,
    ) -> Result<(), E::Error>;
}

/// An [`SpgemmPlan`](crate::SpgemmPlan) of any executor.
pub trait RunSpgemm<E: Executor, T: Scalar> {
    /// The number of entries of `C`.
    fn slots(&self) -> usize;

    /// The pattern of `C`, on the host.
    fn to_pattern<O: Index, I: Index>(&self) -> Result<CsrPattern<Vec<O>, Vec<I>>, E::Error>;

    /// Writes the values of `C`, given those of `A` and `B`, and any `beta` with those of `D`.
    fn run(
        &mut self,
        alpha: T,
        factors: [&E::Vector<T>; 2],
        addend: Option<(T, &E::Vector<T>)>,
        c: &mut E::Vector<T>,
    ) -> Result<(), E::Error>;
}

/// An [`SddmmPlan`](crate::SddmmPlan) of any executor.
pub trait RunSddmm<E: Executor, T: Scalar> {
    /// `C = alpha op(A) op(B) + beta C`, where `C` has these `values`.
    fn run(
        &mut self,
        alpha: T,
        a: &E::Dense<T>,
        b: &E::Dense<T>,
        beta: T,
        values: &mut E::Vector<T>,
    ) -> Result<(), E::Error>;
}

/// A [`GtsvPlan`](crate::GtsvPlan) or a [`GpsvPlan`](crate::GpsvPlan), with `N` diagonals, of any executor.
pub trait RunBanded<E: Executor, T: Scalar, const N: usize> {
    /// Solves every system. `x` holds the right-hand sides, and gets the solutions.
    fn run(&mut self, diagonals: [&E::Vector<T>; N], x: &mut E::Vector<T>) -> Result<(), E::Error>;

    /// Waits for the last run. A zero pivot is reported by that run or here, so call both.
    fn check(&self) -> Result<(), E::Error>;
}

struct WithValues<'a, P: ?Sized, E: Executor, T: Scalar> {
    plan: &'a mut P,
    values: &'a E::Vector<T>,
    types: PhantomData<(E, T)>,
}

impl<P: RunSpmv<E, T> + ?Sized, E: Executor, T: Scalar> LinearOperator for WithValues<'_, P, E, T> {
    type Vector = E::Vector<T>;
    type Error = E::Error;

    fn shape(&self) -> (usize, usize) {
        P::shape(self.plan)
    }

    fn apply(&mut self, x: &E::Vector<T>, y: &mut E::Vector<T>) -> Result<(), E::Error> {
        self.plan.run(T::ONE, self.values, x, T::ZERO, y)
    }
}
