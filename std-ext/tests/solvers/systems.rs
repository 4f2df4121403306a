//! Systems to solve, and the check of a solution.

use sparsely_std::solvers::{Choice, Solver, SolverOptions, Stopping, norm};
use sparsely_std::{Real, Scalar, Settings, SparseMatrix};
use sparsely_suite::reference::{Dense, distance, real};

pub fn sparse<T: Scalar>(a: &Dense<T>) -> SparseMatrix<T> {
    let csr = a.csr();
    SparseMatrix::from_triplets(a.shape(), csr.entries().map(|at| (at.row, at.col, at.value)))
        .unwrap()
}

/// Diffusion on a grid, less `shift` on its diagonal, with this `wind` along its first axis.
pub fn grid<T: Scalar>(sides: &[usize], shift: f64, wind: f64) -> SparseMatrix<T> {
    let (len, mut entries) = (sides.iter().product(), Vec::new());
    for at in 0..len {
        entries.push((at, at, real(2.0 * sides.len() as f64 - shift)));
        let mut step = 1;
        for &side in sides {
            let wind = if step == 1 { wind } else { 0.0 };
            if at / step % side > 0 {
                entries.extend([
                    (at, at - step, real::<T>(-1.0 - wind)),
                    (at - step, at, real(wind - 1.0)),
                ]);
            }
            step *= side;
        }
    }
    SparseMatrix::from_triplets((len, len), entries).unwrap()
}

pub fn ramp<T: Scalar>(len: usize) -> Vec<T> {
    (0..len).map(|at| real(1.0 + (at % 7) as f64 / 8.0)).collect()
}

/// `‖b − A x‖ / ‖b‖`.
pub fn residual<T: Scalar>(a: &SparseMatrix<T>, x: &[T], b: &[T]) -> f64 {
    distance(&(a * x).unwrap(), b) / norm(b).to_f64()
}

pub struct Solved<T> {
    pub x: Vec<T>,
    pub iterations: usize,
    pub choice: Choice,
}

/// Solves for a [`ramp`] on the right, which must succeed.
#[track_caller]
pub fn solved<T: Scalar>(
    a: &SparseMatrix<T>,
    options: impl Into<SolverOptions>,
    settings: &Settings,
) -> Solved<T> {
    let mut solver = Solver::new(a, options, settings).unwrap();
    solved_by(&mut solver, a)
}

#[track_caller]
pub fn solved_by<T: Scalar>(solver: &mut Solver<T>, a: &SparseMatrix<T>) -> Solved<T> {
    let (b, mut x) = (ramp(a.nrows()), vec![T::ZERO; a.ncols()]);
    let outcome = solver.solve(&b, &mut x, Stopping::new()).unwrap();
    assert!(outcome.converged(), "{outcome}: {solver:?}");
    let tolerance = if size_of::<T::Real>() == 4 { 1.1e-4 } else { 1.1e-8 };
    assert!(residual(a, &x, &b) <= tolerance, "{solver:?}");
    Solved { x, iterations: outcome.iterations, choice: solver.choice().clone() }
}
