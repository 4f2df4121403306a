//! Conjugate gradients on slices, with the traps that other libraries have fallen into.

use std::ops::ControlFlow;

use sparsely_core::descriptor::IndexBase;
use sparsely_core::solvers::*;
use sparsely_core::{Array, Complex, Csr, CsrPattern, Error, Real, Scalar};

/// The tridiagonal matrix with this diagonal and one value beside it, without storing it.
#[derive(Clone, Copy)]
struct Chain<'a, T>(&'a [T], T);

impl<T: Scalar> LinearOperator for Chain<'_, T> {
    type Vector = [T];
    type Error = Error;

    fn shape(&self) -> (usize, usize) {
        (self.0.len(), self.0.len())
    }

    fn apply(&mut self, x: &[T], y: &mut [T]) -> Result<(), Error> {
        let at = |i: usize| x.get(i).copied().unwrap_or(T::ZERO);
        for (i, y) in y.iter_mut().enumerate() {
            *y = self.0[i] * x[i] + self.1 * (at(i.wrapping_sub(1)) + at(i + 1));
        }
        Ok(())
    }
}

/// Division by a diagonal.
struct Jacobi<'a>(&'a [f64]);

impl Preconditioner<Slices<f64>> for Jacobi<'_> {
    fn precondition(&mut self, _: &mut Slices<f64>, r: &[f64], z: &mut [f64]) -> Result<(), Error> {
        z.iter_mut().zip(r.iter().zip(self.0)).for_each(|(z, (r, d))| *z = r / d);
        Ok(())
    }
}

/// Solves with work vectors of NaN, and checks that the reported residual is the true one.
fn solve<T: Real>(
    mut a: Chain<'_, T>,
    preconditioner: impl Preconditioner<Slices<T>>,
    (b, x): (&[T], &mut [T]),
    stopping: Stopping<'_, T>,
) -> Outcome<T> {
    let work = &mut [(); 3].map(|()| vec![T::from_f64(f64::NAN); b.len()]);
    let outcome = cg(&mut Slices::new(), a, preconditioner, b, x, work, stopping).unwrap();
    let residual = &mut work[0];
    a.apply(x, residual).unwrap();
    residual.iter_mut().zip(b).for_each(|(r, &b)| *r = b - *r);
    assert!(norm(residual) == outcome.residual || outcome.reason == Reason::NotFinite);
    outcome
}

fn from_zero<T: Real>(a: Chain<'_, T>, b: &[T], stopping: Stopping<'_, T>) -> Outcome<T> {
    solve(a, Identity, (b, &mut vec![T::ZERO; b.len()]), stopping)
}

fn uneven<T: Real>(len: usize) -> Vec<T> {
    (0..len).map(|i| T::from_f64(1.0 + (i as f64).sin() / 3.0)).collect()
}

const LAPLACE: Chain<'_, f64> = Chain(&[2.0; 50], -1.0);

#[test]
fn the_suite_passes_in_every_type() {
    fn check<T: Scalar>() {
        sparsely_suite::cg::check::<T>(&|a, b, x| {
            let work = &mut [(); 3].map(|()| vec![T::ONE; b.len()]);
            cg(&mut Slices::new(), &a, Identity, b, x, work, Stopping::new()).unwrap()
        });
    }
    check::<f32>();
    check::<f64>();
    check::<Complex<f32>>();
    check::<Complex<f64>>();
}

#[test]
fn a_recurrence_that_passes_is_not_success() {
    let (b, mut claimed) = (uneven::<f32>(400), false);
    let mut watch = |progress: Progress<f32>| {
        claimed |= progress.residual <= progress.tolerance;
        ControlFlow::Continue(())
    };
    let stopping = Stopping::new().rtol(1e-6).max_iterations(100_000).callback(&mut watch);
    let outcome = from_zero(Chain(&[2.0; 400], -1.0), &b, stopping);
    assert!(claimed && outcome.residual > 1e-4 * norm(&b));
    assert_eq!(outcome.reason, Reason::Stagnated);
    let message = outcome.into_result().unwrap_err().to_string();
    assert!(message.starts_with("the residual has stopped falling (iterations: "), "{message}");
}

#[test]
fn a_restart_recovers_from_a_wild_guess() {
    let mut x: Vec<f64> = uneven::<f64>(50).iter().map(|x| x * 1e30).collect();
    assert!(solve(LAPLACE, Identity, (&uneven(50), &mut x), Stopping::new()).converged());
}

#[test]
fn a_tolerance_of_zero_does_not_end_in_underflow() {
    let outcome = from_zero(LAPLACE, &uneven(50), Stopping::new().rtol(0.0));
    assert!(outcome.reason == Reason::Stagnated && outcome.residual < 1e-11, "{outcome}");
}

#[test]
fn scaling_changes_nothing_with_or_without_a_preconditioner() {
    let iterations = |a_scale: f64, b_scale: f64| {
        let diagonal = Vec::from_iter((0..200).map(|i| a_scale * f64::from(3 + i % 7)));
        let b = Vec::from_iter(uneven::<f64>(200).iter().map(|b| b * b_scale));
        let a = Chain(&diagonal, -a_scale);
        let jacobi = solve(a, Jacobi(&diagonal), (&b, &mut [0.0; 200]), Stopping::new());
        [from_zero(a, &b, Stopping::new()), jacobi].map(|end| end.into_result().unwrap().iterations)
    };
    let expected @ [plain, jacobi] = iterations(1.0, 1.0);
    assert!(jacobi < plain);
    for scale in [1e200, 1e-200] {
        let found = [iterations(scale, 1.0), iterations(1.0, scale), iterations(scale, scale)];
        assert_eq!(found, [expected; 3]);
    }
}

#[test]
fn the_tolerance_is_relative_to_b_and_a_passing_guess_is_kept() {
    let (b, mut x) = (uneven(50), [0.0; 50]);
    assert!(solve(LAPLACE, Identity, (&b, &mut x), Stopping::new()).converged());
    let solution = x;
    let again = solve(LAPLACE, Identity, (&b, &mut x), Stopping::new());
    assert_eq!((again.reason, again.iterations, x), (Reason::Converged, 0, solution));
    assert_eq!(from_zero(LAPLACE, &b, Stopping::new().atol(norm(&b))).iterations, 0);
}

#[test]
fn zero_gives_zero_and_the_identity_takes_one_step() {
    let mut x = [f64::NAN; 50];
    let outcome = solve(LAPLACE, Identity, (&[0.0; 50], &mut x), Stopping::new());
    assert_eq!((outcome.reason, outcome.iterations, x), (Reason::Converged, 0, [0.0; 50]));
    let outcome = from_zero(Chain(&[1.0; 9], 0.0), &uneven::<f64>(9), Stopping::new());
    assert_eq!((outcome.reason, outcome.iterations), (Reason::Converged, 1));
}

#[test]
fn the_limit_and_the_callback_stop_it() {
    let b = uneven(50);
    for limit in [0, 7] {
        let outcome = from_zero(LAPLACE, &b, Stopping::new().max_iterations(limit));
        assert_eq!((outcome.reason, outcome.iterations), (Reason::IterationLimit, limit));
    }
    let needed = from_zero(LAPLACE, &b, Stopping::new()).iterations;
    assert!(from_zero(LAPLACE, &b, Stopping::new().max_iterations(needed)).converged());

    let mut seen = Vec::new();
    let mut third = |progress: Progress<f64>| {
        seen.push(progress.iterations);
        if seen.len() < 3 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let outcome = from_zero(LAPLACE, &b, Stopping::new().callback(&mut third));
    assert_eq!((outcome.reason, outcome.iterations, seen), (Reason::Cancelled, 3, vec![1, 2, 3]));
}

#[test]
fn each_breakdown_has_its_reason() {
    let reason = |diagonal: [f64; 2], inverse: [f64; 2], b: [f64; 2]| {
        solve(Chain(&diagonal, 0.0), Jacobi(&inverse), (&b, &mut [0.0; 2]), Stopping::new()).reason
    };
    let ones = [1.0; 2];
    assert_eq!(reason([1.0, -2.0], ones, ones), Reason::IndefiniteMatrix);
    assert_eq!(reason([1.0, 0.0], ones, [0.0, 1.0]), Reason::IndefiniteMatrix);
    assert_eq!(reason(ones, [1.0, -1.0], ones), Reason::IndefinitePreconditioner);
    assert_eq!(reason([1.0, f64::NAN], ones, ones), Reason::NotFinite);
    assert_eq!(reason(ones, [1.0, f64::NAN], ones), Reason::NotFinite);
    assert_eq!(reason(ones, ones, [1.0, f64::INFINITY]), Reason::NotFinite);
}

#[test]
fn wrong_shapes_are_errors_that_leave_x_alone() -> Result<(), Error> {
    let matrix =
        |cols| Csr::new(CsrPattern::new((1, cols), IndexBase::Zero, [0u16, 1], [0u16])?, [2.0]);
    let refusal = |cols, b: &[f64], lengths: [usize; 3]| {
        let (mut x, work) = ([5.0], &mut lengths.map(|len| vec![0.0; len]));
        let a = &matrix(cols).unwrap();
        let error = cg(&mut Slices::new(), a, Identity, b, &mut x, work, Stopping::new()).err();
        assert_eq!(x, [5.0]);
        error
    };
    assert_eq!(refusal(2, &[1.0], [1; 3]), Some(Error::NotSquare));
    assert!(matches!(refusal(1, &[0.0; 2], [1; 3]), Some(Error::Length { .. })));
    for lengths in [[2, 1, 1], [1, 2, 1], [1, 1, 2]] {
        let too_long = Error::Length { array: Array::Y, expected: 1, found: 2 };
        assert_eq!(refusal(1, &[1.0], lengths), Some(too_long));
    }

    let (mut wide, mut y) = (&matrix(2)?, [f64::NAN; 2]);
    wide.apply_adjoint(&[3.0], &mut y)?;
    assert_eq!(y, [6.0, 0.0]);
    let mut without_adjoint = LAPLACE;
    assert!(matches!(without_adjoint.apply_adjoint(&[], &mut []), Err(Error::Unsupported { .. })));
    Ok(())
}

#[test]
fn a_norm_spans_the_whole_range() {
    let (least, least_single) = (f64::from_bits(1), f32::from_bits(1));
    assert_eq!(norm(&[3.0 * least, 4.0 * least]), 5.0 * least);
    assert_eq!(norm(&[Complex::new(3.0 * least_single, -4.0 * least_single)]), 5.0 * least_single);
    assert_eq!((norm(&[f64::MAX, 1.0]), norm(&[-f32::MAX])), (f64::MAX, f32::MAX));
    assert_eq!((norm::<f64>(&[]), norm(&[f64::NEG_INFINITY])), (0.0, f64::INFINITY));
    assert!(norm(&[1.0, f64::NAN]).is_nan());
}
