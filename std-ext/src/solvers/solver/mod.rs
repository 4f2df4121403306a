//! One object that solves any system, and keeps what serves the next one.

mod choice;
mod costs;
mod host;
mod iterative;
mod krylov;
mod one_call;
mod options;
mod plan;
mod run;

use std::fmt;

pub use choice::{Choice, Recipe};
pub use options::{Method, PreconditionerKind, SolverOptions};
use sparsely_core::solvers::{Outcome, Stopping};

use super::executor::Executor;
use crate::descriptor::Order;
use crate::{
    Array, Dense, DensePattern, Matrix, Pattern, Scalar, Settings, SparsePattern, Storage,
    StorageMut,
};
use run::State;

/// Solves `A x = b` by the method that suits `A`, or by the one that you name.
///
/// It copies the matrix. New values for the same pattern keep the ordering, the symbolic factor or
/// the aggregates. With a GPU as its executor, the Krylov methods run there, and factorisations on
/// the host. The results have the same bits for any number of threads.
///
/// ```
/// use sparsely_std::solvers::{Method, Solver, Stopping};
/// use sparsely_std::{Settings, SparseMatrix};
///
/// let a = SparseMatrix::from_triplets((2, 2), [(0, 0, 4.0), (0, 1, 1.0), (1, 0, 1.0), (1, 1, 3.0)])?;
/// let mut solver = Solver::new(&a, Method::Auto, &Settings::new())?;
/// let mut x = [0.0; 2];
/// solver.solve(&[6.0, 7.0], &mut x, Stopping::new())?.into_result()?;
/// assert_eq!((x, solver.choice().recipe.method), ([1.0, 2.0], Method::Cholesky));
///
/// solver.factor(&[8.0, 2.0, 2.0, 6.0])?;
/// solver.solve(&[6.0, 7.0], &mut x, Stopping::new())?.into_result()?;
/// assert_eq!(x, [0.5, 1.0]);
/// # Ok::<(), sparsely_std::Error>(())
/// ```
pub struct Solver<T: Scalar, E: Executor = Settings>(State<T, E>);

impl<T: Scalar, E: Executor> Solver<T, E> {
    /// [`analyse`](Self::analyse), and then [`factor`](Self::factor) with the values of `a`.
    ///
    /// # Errors
    /// As those two.
    pub fn new(
        a: &Matrix<impl SparsePattern, impl Storage<Item = T>>,
        options: impl Into<SolverOptions>,
        on: &E,
    ) -> Result<Self, E::Error> {
        let mut solver = Self::analyse(a, options, on)?;
        solver.0.prepare().map(|()| solver)
    }

    /// Chooses a method for `a`, which may have any format, and analyses its pattern. The values
    /// guide the choice. Unless others are given to [`factor`](Self::factor), a solve uses them.
    ///
    /// # Errors
    /// The options contradict each other, or need a matrix that is square, triangular or
    /// [Hermitian](crate::Error::NotHermitian). `a` has 2³¹ entries, or one that is
    /// [not finite](crate::Error::NotFinite). The factors would pass the memory budget.
    pub fn analyse(
        a: &Matrix<impl SparsePattern, impl Storage<Item = T>>,
        options: impl Into<SolverOptions>,
        on: &E,
    ) -> Result<Self, E::Error> {
        State::new(&a.pattern().as_any(), a.values(), options.into(), on).map(Self)
    }

    /// Gives multigrid the vectors that [`Amg::new`](super::Amg::new) describes. Call it between
    /// [`analyse`](Self::analyse) and [`factor`](Self::factor), or the levels are built again.
    ///
    /// # Errors
    /// `vectors` ends within a vector, or passes the memory budget.
    pub fn set_near_null(&mut self, vectors: &[T]) -> Result<(), E::Error> {
        self.0.set_near_null(vectors)
    }

    /// Takes values for the analysed pattern, and computes their factors or their preconditioner.
    ///
    /// # Errors
    /// `values` has the wrong length or is not finite, the memory budget is passed, or the last
    /// method that may be tried meets a pivot that it cannot use. Solves then fail in the same way,
    /// until other values are given.
    pub fn factor(&mut self, values: &[T]) -> Result<(), E::Error> {
        self.0.set_values(values)?;
        self.0.prepare()
    }

    /// Solves from the guess in `x`. If the method fails and the options leave a choice, another
    /// starts from the same guess, and stays for later solves.
    ///
    /// # Errors
    /// A vector has the wrong length, or as [`factor`](Self::factor). A failure to converge is no
    /// error: look at the [`Outcome`], which is that of the last method.
    pub fn solve(
        &mut self,
        b: &[T],
        x: &mut [T],
        stopping: Stopping<'_, T::Real>,
    ) -> Result<Outcome<T::Real>, E::Error> {
        let (rows, cols) = self.shape();
        Array::B.check_length(rows, b.len())?;
        Array::X.check_length(cols, x.len())?;
        Ok(self.0.solve(b, x, 1, stopping)?[0])
    }

    /// [`solve`](Self::solve) for each column of `b`. It gives their outcomes, and stops after the
    /// first that is a failure.
    ///
    /// # Errors
    /// As [`solve`](Self::solve).
    pub fn solve_columns(
        &mut self,
        b: &Dense<impl Storage<Item = T>>,
        x: &mut Dense<impl StorageMut<Item = T>>,
        stopping: Stopping<'_, T::Real>,
    ) -> Result<Vec<Outcome<T::Real>>, E::Error> {
        let ((rows, cols), count) = (self.shape(), b.ncols());
        Array::B.check_shape((rows, count), b.shape())?;
        Array::X.check_shape((cols, count), x.shape())?;
        let (b, (layout, x)) = (self.columns(*b.pattern(), b.values())?, x.parts_mut());
        let mut columns = self.columns(*layout, x)?;
        let outcomes = self.0.solve(&b, &mut columns, count, stopping)?;
        layout.positions().for_each(|at| x[at.value] = columns[at.col * cols + at.row]);
        Ok(outcomes)
    }

    fn columns(&self, layout: DensePattern, values: &[T]) -> Result<Vec<T>, E::Error> {
        let packed = DensePattern::new(layout.shape(), Order::Column)?;
        let mut columns = self.0.host.settings.zeros(packed.slots())?;
        layout
            .positions()
            .for_each(|at| columns[at.col * packed.shape().0 + at.row] = values[at.value]);
        Ok(columns)
    }

    /// The rows and the columns of `op(A)`.
    pub fn shape(&self) -> (usize, usize) {
        self.0.host.survey.shape
    }

    /// The method in use, and how it came to be.
    pub fn choice(&self) -> &Choice {
        &self.0.plan.choice
    }
}

impl<T: Scalar, E: Executor> fmt::Debug for Solver<T, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").field("choice", self.choice()).finish_non_exhaustive()
    }
}
