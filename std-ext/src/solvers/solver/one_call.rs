//! `a.solve(&b)`.

use sparsely_core::solvers::Stopping;

use super::{Method, Solver};
use crate::{Error, Index, Scalar, Settings, SparseMatrix};

impl<T: Scalar, I: Index, O: Index> SparseMatrix<T, I, O> {
    /// The `x` for which `A x = b`, or if `A` is not square the one that comes closest.
    ///
    /// The method is chosen from the matrix, and the residual is at most 1e-8 of `b`, or 1e-4 in
    /// single precision. A [`Solver`] takes other choices, and serves many solves.
    ///
    /// ```
    /// use sparsely_std::SparseMatrix;
    ///
    /// let a = SparseMatrix::from_triplets((2, 2), [(0, 1, 2.0), (1, 0, 4.0), (1, 1, 1.0)])?;
    /// assert_eq!(a.solve(&[4.0, 6.0])?, [1.0, 2.0]);
    /// # Ok::<(), sparsely_std::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::NotConverged`] if no method reaches that residual, or as [`Solver::new`].
    pub fn solve(&self, b: &[T]) -> Result<Vec<T>, Error> {
        let settings = Settings::new();
        let mut x = settings.zeros(self.ncols())?;
        let mut solver = Solver::new(&self.as_any(), Method::Auto, &settings)?;
        _ = solver.solve(b, &mut x, Stopping::new())?.into_result()?;
        Ok(x)
    }
}
