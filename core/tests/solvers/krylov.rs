//! MINRES, `BiCGStab`, GMRES and LSQR.

use std::ops::ControlFlow;

use fastrand::Rng;
use sparsely_core::solvers::*;
use sparsely_core::{Array, Error, Real, Scalar};

use sparsely_suite::reference::{Dense, assert_close, distance, nans, real, vector, work};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Method {
    Minres,
    Bicgstab,
    Gmres(usize),
    Lsqr,
}
use Method::*;

const ALL: [Method; 5] = [Minres, Bicgstab, Gmres(5), Gmres(30), Lsqr];

impl Method {
    fn try_solve<T: Scalar>(
        self,
        a: &Dense<T>,
        preconditioner: impl Preconditioner<Slices<T>>,
        (b, x): (&[T], &mut [T]),
        stopping: Stopping<'_, T::Real>,
    ) -> Result<Outcome<T::Real>, Error> {
        let (space, (m, n), a) = (&mut Slices::new(), a.shape(), &a.csr());
        match self {
            Minres => minres(space, a, preconditioner, b, x, &mut work(n), stopping),
            Bicgstab => bicgstab(space, a, preconditioner, b, x, &mut work(n), stopping),
            Gmres(restart) => {
                let (vectors, scalars) = gmres_workspace(restart);
                let (vectors, scalars) = (&mut vec![nans(n); vectors], &mut nans(scalars));
                gmres(space, a, preconditioner, b, x, vectors, scalars, stopping)
            }
            Lsqr => lsqr(space, a, b, x, &mut work(m), &mut work(n), stopping),
        }
    }

    /// Solves from zero, and checks that the reported residual is the true one.
    fn solve<T: Scalar>(
        self,
        a: &Dense<T>,
        preconditioner: impl Preconditioner<Slices<T>>,
        b: &[T],
        stopping: Stopping<'_, T::Real>,
    ) -> (Outcome<T::Real>, Vec<T>) {
        let (mut x, mut product) = (vec![T::ZERO; a.shape().1], nans(b.len()));
        let outcome = self.try_solve(a, preconditioner, (b, &mut x), stopping).unwrap();
        (&a.csr()).apply(&x, &mut product).unwrap();
        let is_true = outcome.residual.to_f64() == distance(b, &product);
        assert!(is_true || outcome.reason == Reason::NotFinite, "{self:?}: {outcome}");
        (outcome, x)
    }

    fn plain(self, a: &Dense<f64>, b: &[f64]) -> Outcome<f64> {
        self.solve(a, Identity, b, Stopping::new()).0
    }

    /// A seeded system of the most general kind that the method solves.
    fn system<T: Scalar>(self, n: usize, seed: u64) -> (Dense<T>, Vec<T>) {
        let rng = &mut Rng::with_seed(seed);
        let a = match self {
            Minres => Dense::hermitian(n, n / 3, rng),
            _ => Dense::general((n, n), rng),
        };
        (a, vector(n, rng))
    }
}

fn laplacian<T: Scalar>(n: usize) -> Dense<T> {
    Dense::from_fn((n, n), |i, j| real([2.0, -1.0, 0.0][i.abs_diff(j).min(2)]))
}

#[test]
fn each_method_agrees_with_dense_elimination() {
    fn check<T: Scalar>() {
        let tight = || Stopping::new().rtol(T::Real::EPSILON * Real::from_f64(100.0));
        for (method, n) in ALL.into_iter().flat_map(|m| [0, 1, 2, 7, 30].map(|n| (m, n))) {
            let (a, b) = method.system::<T>(n, n as u64);
            let mut storage = nans(Jacobi::workspace(a.csr().pattern()));
            let jacobi = Jacobi::new(&a.csr(), &mut storage[..]).unwrap().absolute();
            for (outcome, x) in
                [method.solve(&a, Identity, &b, tight()), method.solve(&a, jacobi, &b, tight())]
            {
                assert_eq!(outcome.reason, Reason::Converged, "{method:?} {n} {}", T::NAME);
                assert_close(&x, &a.solve(&b), 1e3);
            }
        }
    }
    for_every_type!(check);
}

/// Restarts would hide a wrong recurrence, so each estimate is held against the true residual.
#[test]
fn the_callback_sees_the_euclidean_residual_and_can_stop() {
    fn check<T: Scalar>() {
        for (method, last) in ALL.into_iter().flat_map(|m| [1, 2, 3, 4].map(|last| (m, last))) {
            let ((a, b), mut storage, mut seen) = (method.system::<T>(30, 1), nans(30), Vec::new());
            let mut watch = |progress: Progress<T::Real>| {
                seen.push(progress.residual.to_f64());
                if seen.len() < last { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            };
            let jacobi = Jacobi::new(&a.csr(), &mut storage[..]).unwrap().absolute();
            let stopping = Stopping::new().rtol(real(0.0)).callback(&mut watch);
            let (outcome, _) = method.solve(&a, jacobi, &b, stopping);
            assert_eq!((outcome.reason, outcome.iterations), (Reason::Cancelled, last));
            assert!((seen[last - 1] - outcome.residual.to_f64()).abs() < 1e-5, "{method:?}");
        }
    }
    for_every_type!(check);
}

#[test]
fn an_unrestarted_method_ends_within_the_order_of_the_matrix() {
    for method in [Minres, Bicgstab, Gmres(30), Lsqr] {
        let (a, b) = method.system::<sparsely_core::Complex<f64>>(6, 2);
        let (outcome, _) = method.solve(&a, Identity, &b, Stopping::new());
        assert!(outcome.converged() && outcome.iterations <= 6, "{method:?}: {outcome}");
    }
}

#[test]
fn scaling_changes_nothing_with_or_without_a_preconditioner() {
    for method in ALL {
        let (a, b) = method.system::<f64>(30, 3);
        let iterations = |a_scale: f64, b_scale: f64| {
            let (a, b) = (a.scaled(a_scale), Vec::from_iter(b.iter().map(|b| b * b_scale)));
            let jacobi = Jacobi::new(&a.csr(), [0.0; 30]).unwrap().absolute();
            [method.plain(&a, &b), method.solve(&a, jacobi, &b, Stopping::new()).0]
                .map(|outcome| outcome.into_result().unwrap().iterations)
        };
        for scale in [1e200, 1e-200] {
            let found = [iterations(scale, 1.0), iterations(1.0, scale), iterations(scale, scale)];
            assert_eq!(found, [iterations(1.0, 1.0); 3], "{method:?}");
        }
    }
}

/// Here `‖A‖ ‖x‖` is far above `‖b‖`, so a test against that would pass too.
#[test]
fn a_recurrence_that_passes_is_not_success() {
    let a = laplacian::<f32>(60);
    let b = Vec::from_iter((0..60u8).map(|i| 1.0 + f32::from(i).sin() / 3.0));
    for method in [Minres, Bicgstab, Gmres(70), Lsqr] {
        let mut claimed = false;
        let mut watch = |progress: Progress<f32>| {
            claimed |= progress.residual <= progress.tolerance;
            ControlFlow::Continue(())
        };
        let stopping = Stopping::new().rtol(1e-6).max_iterations(100_000).callback(&mut watch);
        let (outcome, _) = method.solve(&a, Identity, &b, stopping);
        assert!(claimed && outcome.reason == Reason::Stagnated, "{method:?}: {outcome}");
    }
}

#[test]
fn a_tolerance_of_zero_ends_in_stagnation() {
    for method in ALL {
        let (a, b) = method.system::<f64>(30, 4);
        let (outcome, _) = method.solve(&a, Identity, &b, Stopping::new().rtol(0.0));
        assert!(outcome.reason == Reason::Stagnated && outcome.residual < 1e-14, "{outcome}");
    }
}

#[test]
fn the_limit_need_not_be_a_multiple_of_the_restart() {
    let (a, b) = (laplacian(40), vector(40, &mut Rng::with_seed(5)));
    for method in ALL {
        for limit in [0, 5, 7] {
            let stopping = Stopping::new().max_iterations(limit);
            let (outcome, _) = method.solve::<f64>(&a, Identity, &b, stopping);
            assert_eq!((outcome.reason, outcome.iterations), (Reason::IterationLimit, limit));
        }
    }
}

#[test]
fn zero_the_identity_and_a_passing_guess_take_no_needless_step() {
    let (identity, b) = (Dense::new([[1.0, 0.0], [0.0, 1.0]]), [2.0, 0.0]);
    for method in ALL {
        let from = |mut x: [f64; 2], b: [f64; 2]| {
            let outcome = method.try_solve(&identity, Identity, (&b, &mut x), Stopping::new());
            (outcome.unwrap().into_result().unwrap().iterations, x)
        };
        assert_eq!(from([f64::NAN; 2], [0.0; 2]), (0, [0.0; 2]));
        assert_eq!(from([2.0, 1e-9], b), (0, [2.0, 1e-9]));
        assert_eq!(from([0.0; 2], b), (1, b));
        assert_eq!(from([0.0; 2], [0.3, 0.7]).0, 1);
    }
}

#[test]
fn a_singular_matrix_neither_overflows_nor_converges() {
    let a = Dense::<f64>::new([[1.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 0.0]]);
    for method in [Minres, Gmres(30)] {
        let (outcome, x) = method.solve(&a, Identity, &[1.0; 3], Stopping::new());
        assert!(matches!(outcome.reason, Reason::Breakdown | Reason::Stagnated), "{outcome}");
        assert!((outcome.residual - 1.0).abs() < 1e-9 && norm(&x) < 10.0, "{method:?}: {x:?}");
    }
    assert_eq!(Bicgstab.plain(&a, &[1.0; 3]).reason, Reason::Breakdown);
    for method in [Minres, Bicgstab, Gmres(30)] {
        assert_eq!(method.plain(&a, &[0.0, 0.0, 1.0]).reason, Reason::Breakdown);
        assert!(method.plain(&a, &[1.0, 1.0, 0.0]).converged());
    }
}

/// Rounding keeps every pivot of the projected matrix away from zero here.
#[test]
fn a_floating_grid_is_found_to_be_singular() {
    for side in [3, 5, 12] {
        let a = Dense::floating_grid(side);
        let b = Vec::from_iter((0..side * side).map(|i| 1.0 + (i as f64).sin()));
        assert_eq!(Minres.plain(&a, &b).reason, Reason::Breakdown);
        let (least, found) = (Lsqr.plain(&a, &b), Gmres(30).plain(&a, &b));
        assert!(!found.converged() && found.residual < 1.05 * least.residual, "{found}, {least}");
    }
}

#[test]
fn each_failure_has_its_reason() {
    let (rotation, b) = (Dense::new([[0.0, 1.0], [-1.0, 0.0]]), [1.0, 2.0]);
    assert_eq!(Bicgstab.plain(&rotation, &b).reason, Reason::Breakdown);
    assert_eq!(Gmres(1).plain(&rotation, &b).reason, Reason::Stagnated);
    assert_eq!(Gmres(2).plain(&rotation, &b).reason, Reason::Converged);

    let indefinite = Dense::new([[1.0, 1.0], [1.0, -1.0]]);
    for b in [[1.0, 2.0], [2.0, 1.0]] {
        let jacobi = Jacobi::new(&indefinite.csr(), [0.0; 2]).unwrap();
        let (outcome, _) = Minres.solve(&indefinite, jacobi, &b, Stopping::new());
        assert_eq!(outcome.reason, Reason::IndefinitePreconditioner);
    }
    for method in ALL {
        let spoilt = Dense::new([[1.0, 0.0], [0.0, f64::NAN]]);
        assert_eq!(method.plain(&spoilt, &b).reason, Reason::NotFinite);
        assert_eq!(method.plain(&indefinite, &[1.0, f64::INFINITY]).reason, Reason::NotFinite);
    }
}

#[test]
fn bicgstab_outlives_a_vanishing_rho_or_omega() {
    // From e₁, the second residual of a lower triangular matrix is orthogonal to the first.
    let lower = Dense::new([[1.0, 0.0, 0.0], [1.0, 2.0, 0.0], [0.0, 1.0, 3.0]]);
    assert!(Bicgstab.plain(&lower, &[1.0, 0.0, 0.0]).converged());
    // The half step leaves a residual along e₂, and the diagonal is zero there.
    assert!(Bicgstab.plain(&Dense::new([[1.0, 1.0], [1.0, 0.0]]), &[1.0, 0.0]).converged());
}

#[test]
fn lsqr_finds_the_least_residual_and_the_shortest_solution() {
    fn check<T: Scalar>() {
        let rng = &mut Rng::with_seed(6);
        let tight = || Stopping::new().rtol(T::Real::EPSILON * Real::from_f64(100.0));
        let (tall, b) = (Dense::<T>::general((30, 12), rng), vector(30, rng));
        let wide = tall.adjoint();
        let normal = wide.product(&tall);

        let (outcome, mut x) = Lsqr.solve(&tall, Identity, &b, tight());
        assert!(outcome.reason == Reason::LeastSquares && outcome.converged(), "{outcome}");
        assert_close(&x, &normal.solve(&wide.times(&b)), 2e3);
        let just_enough = tight().max_iterations(outcome.iterations);
        assert_eq!(Lsqr.solve(&tall, Identity, &b, just_enough).0, outcome);
        let again = Lsqr.try_solve(&tall, Identity, (&b, &mut x), Stopping::new()).unwrap();
        assert_eq!((again.reason, again.iterations), (Reason::LeastSquares, 0));

        let (outcome, mut x) = Lsqr.solve(&wide, Identity, &b[..12], tight());
        assert_eq!(outcome.reason, Reason::Converged);
        assert_close(&x, &tall.times(&normal.solve(&b[..12])), 2e3);
        let zero = Lsqr.try_solve(&wide, Identity, (&[T::ZERO; 12], &mut x), tight()).unwrap();
        assert!(zero.converged() && x == [T::ZERO; 30]);
    }
    for_every_type!(check);

    for scale in [1.0, 1e200, 1e-200] {
        let rank_one = Dense::new([[1.0, 1.0], [1.0, 1.0]]).scaled(scale);
        let (outcome, x) = Lsqr.solve(&rank_one, Identity, &[1.0, 3.0], Stopping::new());
        assert_eq!((outcome.reason, outcome.iterations), (Reason::LeastSquares, 1));
        assert_close(&x, &[1.0 / scale; 2], 10.0);
    }
}

#[test]
fn wrong_shapes_are_errors_that_leave_x_alone() {
    let refusal = |method: Method, a: &Dense<f64>, b: &[f64]| {
        let mut x = [5.0];
        let error = method.try_solve(a, Identity, (b, &mut x), Stopping::new()).unwrap_err();
        assert_eq!(x, [5.0]);
        error
    };
    let (square, tall) = (Dense::new([[2.0]]), Dense::new([[2.0], [1.0]]));
    for method in ALL {
        assert!(matches!(refusal(method, &square, &[0.0; 2]), Error::Length { .. }));
        assert!(method == Lsqr || refusal(method, &tall, &[1.0; 2]) == Error::NotSquare);
    }
    let short = |expected, found| Error::Length { array: Array::Workspace, expected, found };
    assert_eq!(refusal(Gmres(0), &square, &[1.0]), short(3, 2));
    let (space, a, vectors) = (&mut Slices::new(), &square.csr(), &mut [[0.0]; 4]);
    let result = gmres(space, a, Identity, &[1.0], &mut [0.0], vectors, &mut [], Stopping::new());
    assert_eq!(result, Err(short(11, 0)));
}
