//! What the solver chooses, how it falls back, and what it refuses.

use std::ops::ControlFlow;

use fastrand::Rng;
use sparsely_std::solvers::{
    Method, PreconditionerKind, Progress, Reason, Solver, SolverOptions, Stopping,
};
use sparsely_std::{Error, Settings, SparseMatrix};
use sparsely_suite::reference::{Dense, assert_close};

use crate::systems::{grid, ramp, solved, solved_by, sparse};

/// What was tried in turn.
fn story(a: &SparseMatrix) -> String {
    let choice = solved(a, Method::Auto, &Settings::new()).choice;
    let tried = choice.abandoned.iter().map(|abandoned| abandoned.0).chain([choice.recipe]);
    Vec::from_iter(tried.map(|recipe| recipe.to_string())).join(", ")
}

#[test]
fn the_matrix_decides() {
    let dense = |rows| sparse(&Dense::new(rows));
    let negated = grid::<f64>(&[9, 9], 0.0, 0.0).map(|value| -value).unwrap();
    for (a, expected) in [
        (dense([[2.0, 0.0], [1.0, 3.0]]), "substitution"),
        (dense([[2.0, 1.0], [1.0, 3.0]]), "cholesky"),
        (dense([[2.0, 1.0], [1.0, -3.0]]), "ldlt"),
        (dense([[1.0, 2.0], [2.0, 1.0]]), "cholesky, ldlt"),
        (dense([[0.0, 2.0], [2.0, 0.0]]), "ldlt, lu"),
        (dense([[2.0, 1.0], [4.0, 3.0]]), "lu"),
        (negated, "cholesky"),
        (grid(&[24, 24, 24], 0.0, 0.0), "cg with ic0"),
        (grid(&[24, 24, 24], 0.0, 0.2), "bicgstab with ilu0"),
        (grid(&[150, 150], 0.0, 0.0), "cg with amg"),
        (grid(&[150, 150], 0.5, 0.0), "cg with amg, cholesky, ldlt"),
        (grid(&[50_000], -1e-3, 0.0), "cholesky"),
    ] {
        assert_eq!(story(&a), expected);
    }
}

#[test]
fn every_method_agrees_with_dense_elimination_at_any_scale() {
    let (dense, settings) =
        (Dense::<f64>::hermitian(120, 0, &mut Rng::with_seed(1)), Settings::new());
    let expected = dense.solve(&ramp(120));
    for (&method, &kind) in
        Method::ALL.iter().flat_map(|m| PreconditionerKind::ALL.iter().map(move |k| (m, k)))
    {
        let options = SolverOptions::from(method).preconditioner(kind);
        let is_krylov = matches!(
            method,
            Method::Auto | Method::Cg | Method::Minres | Method::Bicgstab | Method::Gmres
        );
        if !is_krylov && !matches!(kind, PreconditionerKind::Auto | PreconditionerKind::None) {
            let refusal = Error::Unsupported { what: kind.as_str(), with: method.as_str() };
            assert_eq!(Solver::new(&dense.csr(), options, &settings).err(), Some(refusal));
        } else if method != Method::Substitution {
            let [one, large, small] = [1.0, 1e200, 1e-200].map(|scale| {
                let found = solved(&sparse(&dense.scaled(scale)), options, &settings);
                assert_close(&Vec::from_iter(found.x.iter().map(|x| x * scale)), &expected, 1e9);
                (found.iterations, found.choice.recipe)
            });
            assert!(one == large && one == small, "{one:?} {large:?} {small:?}");
        }
    }
}

#[test]
fn a_method_that_needs_symmetry_says_where_there_is_none() {
    let entries =
        [(0, 0, 4.0), (1, 1, 4.0), (2, 2, 4.0), (0, 1, 1.0), (1, 0, 1.0 + 1e-14), (0, 2, 1e-17)];
    let nearly = SparseMatrix::from_triplets((3, 3), entries).unwrap();
    let not =
        SparseMatrix::from_triplets((3, 3), entries.into_iter().chain([(2, 1, 1.0)])).unwrap();
    for method in [Method::Cg, Method::Minres, Method::Ldlt, Method::Cholesky] {
        let mut solver = Solver::new(&nearly, method, &Settings::new()).unwrap();
        solver.factor(nearly.values()).unwrap();
        solved_by(&mut solver, &nearly);
        let refusal = Solver::new(&not, method, &Settings::new()).err();
        assert_eq!(refusal, Some(Error::NotHermitian { row: 2, col: 1 }));
    }
}

#[test]
fn values_of_another_kind_get_another_method() {
    let mut solver = Solver::new(&grid(&[9, 9], 0.0, 0.0), Method::Auto, &Settings::new()).unwrap();
    for (a, method) in [
        (grid::<f64>(&[9, 9], -1.0, 0.0), Method::Cholesky),
        (grid(&[9, 9], 0.0, 0.0).map(|value: f64| -value).unwrap(), Method::Cholesky),
        (grid(&[9, 9], 0.0, 0.9), Method::Lu),
    ] {
        solver.factor(a.values()).unwrap();
        assert_eq!(solved_by(&mut solver, &a).choice.recipe.method, method);
    }
}

#[test]
fn a_scattered_mesh_is_solved_in_the_callers_order() {
    let (a, len) = (grid::<f64>(&[330, 330], -3.0, 0.0), 330 * 330);
    let mut names: Vec<usize> = (0..len).collect();
    Rng::with_seed(1).shuffle(&mut names);
    let entries = a.entries().map(|at| (names[at.row], names[at.col], at.value));
    let options = SolverOptions::from(Method::Cg).preconditioner(PreconditionerKind::Jacobi);
    solved(
        &SparseMatrix::<f64>::from_triplets((len, len), entries).unwrap(),
        options,
        &Settings::new(),
    );
}

#[test]
fn a_method_that_is_stuck_is_given_up_long_before_its_limit() {
    let (a, mut iterations) = (grid::<f64>(&[40, 40], 3.9, 30.0), 0);
    let options = SolverOptions::new().preconditioner(PreconditionerKind::None);
    let mut solver = Solver::new(&a, options, &Settings::new()).unwrap();
    let mut stop = |progress: Progress<f64>| {
        let is_second = progress.iterations < iterations;
        iterations = iterations.max(progress.iterations);
        if is_second { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    _ = solver.solve(&ramp(1600), &mut vec![0.0; 1600], Stopping::new().callback(&mut stop));
    assert!(iterations < 4000 && solver.choice().abandoned[0].1.contains("slow"), "{solver:?}");
}

#[test]
fn a_rectangle_gets_least_squares() {
    let a = Dense::<f64>::general((30, 8), &mut Rng::with_seed(2));
    let expected = a.adjoint().product(&a).solve(&a.adjoint().times(&ramp(30)));
    assert_close(&sparse(&a).solve(&ramp(30)).unwrap(), &expected, 1e9);
    assert_eq!(Solver::new(&a.csr(), Method::Lu, &Settings::new()).err(), Some(Error::NotSquare));
}

#[test]
fn empty_systems_zero_sides_and_good_guesses() {
    assert_eq!(SparseMatrix::<f64>::from_triplets((0, 0), []).unwrap().solve(&[]), Ok(vec![]));
    let a = grid::<f64>(&[9, 9], 0.0, 0.0);
    for method in [Method::Cholesky, Method::Lu, Method::Cg] {
        let mut solver = Solver::new(&a, method, &Settings::new()).unwrap();
        let solution = solved_by(&mut solver, &a).x;
        for (b, expected) in [(ramp(81), solution.clone()), (vec![0.0; 81], vec![0.0; 81])] {
            let mut x = solution.clone();
            assert_eq!(
                (solver.solve(&b, &mut x, Stopping::new()).unwrap().iterations, x),
                (0, expected)
            );
        }
    }
}

#[test]
fn the_callback_stops_the_solve_without_a_fallback() {
    let mut solver =
        Solver::new(&grid::<f64>(&[24, 24, 24], 0.0, 0.0), Method::Auto, &Settings::new()).unwrap();
    let mut stop = |_| ControlFlow::Break(());
    let outcome =
        solver.solve(&ramp(13_824), &mut vec![0.0; 13_824], Stopping::new().callback(&mut stop));
    assert_eq!(
        outcome.map(|outcome| (outcome.reason, outcome.iterations)),
        Ok((Reason::Cancelled, 1))
    );
    assert!(solver.choice().abandoned.is_empty());
}
