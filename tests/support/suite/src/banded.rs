//! Interleaved batches of tridiagonal and pentadiagonal systems.

use sparsely_core::descriptor::{GpsvInterleavedAlgorithm, GtsvInterleavedAlgorithm};
use sparsely_core::{Error, Interleaved, Scalar};

use crate::model::{NAN, ZERO, size};
use crate::spmv::pairs;
use crate::{Draw, Number, narrow, plain, widen};

/// What is tested: it takes the diagonals, from the lowest, and the right-hand sides.
pub type Solve<'f, T> = &'f dyn Fn(Solver, Interleaved, &[Vec<T>], &mut [T]) -> Result<(), Error>;

/// An algorithm for either number of diagonals.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Solver {
    /// Three.
    Tri(GtsvInterleavedAlgorithm),
    /// Five.
    Penta(GpsvInterleavedAlgorithm),
}

/// Runs one in `one_in` of the cases.
pub fn check<T: Scalar>(one_in: usize, solve: Solve<'_, T>) {
    let draw = &mut Draw::new::<T, (), ()>(one_in);
    let tri = GtsvInterleavedAlgorithm::ALL.iter().copied().map(Solver::Tri);
    let solvers: Vec<_> =
        tri.chain(GpsvInterleavedAlgorithm::ALL.iter().copied().map(Solver::Penta)).collect();
    for (&solver, &rows) in pairs(&solvers, &[0, 1, 2, 3, 4, 5, 6, 17, 64]) {
        for count in [0, 1, 3, 8, 37, 150] {
            if draw.takes(rows * count > 2000) {
                let layout = Interleaved::with_stride(rows, count, count + draw.pick(&[0, 0, 3]));
                check_batch(solve, solver, layout.unwrap(), draw);
            }
        }
    }

    for &solver in &solvers {
        for (diagonal, x) in [(5, 6), (6, 5)] {
            let (layout, mut x) = (Interleaved::new(3, 2), vec![T::ONE; x]);
            let diagonals = vec![vec![-T::ONE; diagonal]; 5];
            let error = plain::banded(solver, layout, &diagonals, &mut x).unwrap_err();
            assert_eq!(solve(solver, layout, &diagonals, &mut x), Err(error));
            assert!(x.iter().all(|&x| x == T::ONE), "{error} changed x");
        }
    }
}

/// Solves systems whose solutions are known, of which up to two are singular.
fn check_batch<T: Scalar>(
    solve: Solve<'_, T>,
    solver: Solver,
    layout: Interleaved,
    draw: &mut Draw,
) {
    let (rows, count) = (layout.rows(), layout.count());
    let half = if matches!(solver, Solver::Tri(_)) { 1 } else { 2 };
    let singular: Vec<_> = match layout.slots() > 0 && draw.rng.u8(..3) == 0 {
        true => (0..2).map(|_| (draw.rng.usize(..count), draw.rng.usize(..rows))).collect(),
        false => vec![],
    };
    let mut diagonals = vec![vec![NAN; layout.slots()]; 2 * half + 1];
    let (mut x, mut expected) = (vec![NAN; layout.slots()], vec![NAN; layout.slots()]);
    for system in 0..count {
        // With neighbouring rows exchanged, the diagonal is zero and pivoting is the only way.
        let exchanged = solver != Solver::Tri(GtsvInterleavedAlgorithm::Thomas) && draw.rng.bool();
        let solution = draw.numbers(rows);
        for row in 0..rows {
            let slot = row * layout.stride() + system;
            let heavy = if exchanged && (row ^ 1) < rows { row ^ 1 } else { row };
            let mut sum = ZERO;
            for col in row.saturating_sub(half)..rows.min(row + half + 1) {
                let value = match draw.number() {
                    _ if singular.contains(&(system, col)) => ZERO,
                    number if col == heavy => draw.rounded(number + 12.0),
                    _ if col == row => ZERO,
                    number => number,
                };
                diagonals[half + col - row][slot] = value;
                sum += value * solution[col];
            }
            x[slot] = draw.rounded(sum);
            let is_singular = singular.iter().any(|at| at.0 == system);
            expected[slot] = if is_singular { x[slot] } else { solution[row] };
        }
    }

    let diagonals: Vec<_> = diagonals.iter().map(|diagonal| narrow::<T>(diagonal)).collect();
    let mut found = narrow(&x);
    let outcome = solve(solver, layout, &diagonals, &mut found);
    let first = singular.iter().min().map(|&(system, row)| Error::Singular { system, row });
    assert_eq!(outcome.err(), first, "{solver:?} {layout:?}");
    let scale = |_| size(Number::new(2.0, 2.0));
    draw.assert_close(&widen(&found), &expected, (scale, rows), &(solver, layout));
}
