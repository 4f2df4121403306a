//! Cholesky, `LDLᵀ` and LU, against dense elimination.

use fastrand::Rng;
use sparsely_std::descriptor::{Operation, Order};
use sparsely_std::solvers::{Method, Reason, Solver, SolverOptions, Stopping};
use sparsely_std::{
    Complex, DensePattern, Error, Matrix, Scalar, Settings, SparseFormat, SparseMatrix,
};
use sparsely_suite::reference::{Dense, assert_close, real, vector};

use crate::systems::{grid, ramp, residual, solved, solved_by, sparse};

fn agrees_with_dense_elimination<T: Scalar>() {
    let (rng, settings) = (&mut Rng::with_seed(1), Settings::new());
    // The large ones fill in enough for supernodes.
    for n in [1, 2, 7, 30, 110] {
        let general = Dense::<T>::general((n, n), rng);
        let mut rows: Vec<usize> = (0..n).collect();
        rng.shuffle(&mut rows);
        let shuffled = Dense::from_fn((n, n), |i, j| general.rows[rows[i]][j]);
        for (a, method) in [
            (Dense::hermitian(n, 0, rng), Method::Cholesky),
            (Dense::hermitian(n, n / 3, rng), Method::Ldlt),
            (general, Method::Lu),
            (shuffled, Method::Lu),
        ] {
            let found = solved(&sparse(&a), method, &settings);
            assert_eq!(found.iterations, 1, "{method} needs no refinement here");
            assert_close(&found.x, &a.solve(&ramp(n)), 300.0);
        }
    }
}

#[test]
fn factors_agree_with_dense_elimination_in_every_type() {
    agrees_with_dense_elimination::<f32>();
    agrees_with_dense_elimination::<f64>();
    agrees_with_dense_elimination::<Complex<f32>>();
    agrees_with_dense_elimination::<Complex<f64>>();
}

/// A cycle through all rows, and random entries of very different sizes.
fn awkward(n: usize, rng: &mut Rng) -> SparseMatrix {
    let mut entries = Vec::new();
    for row in 0..n {
        for col in [(row + 1) % n, rng.usize(..n), rng.usize(..n)] {
            entries.push((row, col, (rng.f64() - 0.5) * 10f64.powi(rng.i32(-1..=1))));
        }
    }
    SparseMatrix::from_triplets((n, n), entries).unwrap()
}

#[test]
fn lu_pivots_afresh_for_new_values() {
    let rng = &mut Rng::with_seed(2);
    for n in (5..200).step_by(13) {
        let mut a = awkward(n, rng);
        let mut solver = Solver::new(&a, Method::Lu, &Settings::new()).unwrap();
        for _ in 0..3 {
            let (b, mut x) = ((&a * &ramp(n)).unwrap(), vec![0.0; n]);
            let outcome = solver.solve(&b, &mut x, Stopping::new()).unwrap();
            assert!(outcome.iterations == 1 && residual(&a, &x, &b) < 1e-11, "{outcome}");
            // What the matching put on the diagonal may now be small, so pivots are delayed.
            a.values_mut().iter_mut().for_each(|value| *value = (rng.f64() - 0.5).powi(3));
            solver.factor(a.values()).unwrap();
        }
    }
}

#[test]
fn a_saddle_point_is_regularised_and_refined() {
    let (rng, n) = (&mut Rng::with_seed(3), 100);
    let (cost, constraints) = (Dense::<f64>::hermitian(n, 0, rng), Dense::general((30, n), rng));
    let a = Dense::from_fn((n + 30, n + 30), |i, j| match (i.min(j), i.max(j)) {
        (i, j) if j < n => cost.rows[i][j],
        (i, j) if i < n => constraints.rows[j - n][i],
        _ => 0.0,
    });
    let found = solved(&sparse(&a), Method::Ldlt, &Settings::new());
    assert_close(&found.x, &a.solve(&ramp(n + 30)), 1e9);
}

#[test]
fn a_bad_pivot_is_named_in_the_callers_numbering() {
    for sides in [&[40][..], &[7, 7, 7]] {
        let mut a = grid::<f64>(sides, 0.0, 0.0);
        let slot = a.pattern().lanes().nth(23).unwrap().find(|&slot| a.values()[slot] > 0.0);
        let (good, settings) = (a.values().to_vec(), Settings::new());
        let mut solver = Solver::new(&a, Method::Cholesky, &settings).unwrap();
        for (value, error) in
            [(-1.0, Error::NotPositive { row: 23 }), (f64::NAN, Error::NotFinite { row: 23 })]
        {
            a.values_mut()[slot.unwrap()] = value;
            assert_eq!(solver.factor(a.values()), Err(error));
            // The old factors must not answer for the new matrix.
            let (b, mut x) = (ramp(a.nrows()), ramp(a.nrows()));
            assert_eq!(solver.solve(&b, &mut x, Stopping::new()), Err(error));
        }
        a.values_mut().copy_from_slice(&good);
        solver.factor(&good).unwrap();
        solved_by(&mut solver, &a);
    }
}

#[test]
fn a_singular_system_is_solved_only_if_it_is_consistent() {
    let counting = Dense::new([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0], [7.0, 8.0, 9.0]]);
    let hollow = Dense::new([[1.0, 2.0, 0.0], [3.0, 1.0, 0.0], [1.0, 1.0, 0.0]]);
    for a in [counting, hollow, Dense::<f64>::floating_grid(9)].iter().map(sparse) {
        let consistent = (&a * &ramp(a.ncols())).unwrap();
        assert!(residual(&a, &a.solve(&consistent).unwrap(), &consistent) < 1e-8);
        let mut b = vec![0.0; a.nrows()];
        b[0] = 1.0;
        assert_eq!(a.solve(&b), Err(Error::NotConverged(Reason::Stagnated)));
    }
}

#[test]
fn a_factor_past_the_budget_is_refused_by_the_analysis() {
    let (a, settings) = (grid::<f64>(&[16, 16, 16], 0.0, 0.0), Settings::new().max_memory(1 << 20));
    for method in [Method::Cholesky, Method::Lu] {
        let refusal = Solver::analyse(&a, method, &settings);
        assert!(matches!(refusal, Err(Error::Budget { needed: 2_000_000.., .. })), "{refusal:?}");
    }
    assert_eq!(solved(&a, Method::Auto, &settings).choice.recipe.method, Method::Cg);
}

#[test]
fn many_right_hand_sides_in_any_layout() {
    let rng = &mut Rng::with_seed(4);
    for (wind, method) in [(0.0, Method::Cholesky), (0.3, Method::Lu), (0.0, Method::Cg)] {
        let a = grid::<f64>(&[7, 7, 7], 0.0, wind);
        let layout = |order| DensePattern::new((343, 11), order).unwrap();
        let b = Matrix::new(layout(Order::Row), vector(343 * 11, rng)).unwrap();
        let mut x = Matrix::new(layout(Order::Column), vec![0.0; 343 * 11]).unwrap();
        let mut solver = Solver::new(&a, method, &Settings::new()).unwrap();
        assert_eq!(solver.solve_columns(&b, &mut x, Stopping::new()).unwrap().len(), 11);
        for (col, x) in x.values().chunks(343).enumerate() {
            assert!(
                residual(&a, x, &Vec::from_iter((0..343).filter_map(|row| b.get(row, col)))) < 1e-8
            );
        }
    }
}

#[test]
fn any_format_and_operation() {
    let dense = Dense::<Complex<f64>>::general((12, 12), &mut Rng::with_seed(5));
    let (settings, adjoint) = (Settings::new(), sparse(&dense.adjoint()));
    for &format in SparseFormat::ALL {
        let a = settings.conversion().convert_to::<_, u32, u32>(format, &dense.csr()).unwrap();
        let options = SolverOptions::new().operation(Operation::ConjugateTranspose);
        let mut solver = Solver::new(&a, options, &settings).unwrap();
        let first = solved_by(&mut solver, &adjoint).x;
        solver.factor(&Vec::from_iter(a.values().iter().map(|&value| value * 2.0))).unwrap();
        let mut x = vec![real(0.0); 12];
        assert!(solver.solve(&ramp(12), &mut x, Stopping::new()).unwrap().converged());
        assert_close(&Vec::from_iter(x.iter().map(|x| x * 2.0)), &first, 100.0);
    }
}

#[test]
fn factors_have_the_same_bits_on_any_number_of_threads() {
    for (wind, method) in [(0.0, Method::Cholesky), (0.3, Method::Lu)] {
        let a = grid::<f64>(&[14, 14, 14], 0.0, wind);
        let [one, three] =
            [1, 3].map(|threads| solved(&a, method, &Settings::new().threads(threads)).x);
        assert_eq!(one, three);
    }
}
