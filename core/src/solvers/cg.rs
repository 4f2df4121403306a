//! Preconditioned conjugate gradients.

use core::borrow::BorrowMut;

use super::operator::{LinearOperator, Preconditioner};
use super::outcome::{Outcome, Reason};
use super::space::{RealOf, VectorSpace};
use super::stopping::{Monitor, Stopping, larger};
use crate::{Error, Real, Scalar, Value};

/// Solves `A x = b` by conjugate gradients, where `A` and the preconditioner are symmetric or
/// Hermitian, and positive definite.
///
/// `x` holds the first guess, and gets the last iterate. A guess that meets the tolerance is left
/// as it is, and a `b` of zero gives zero. `work` is three vectors as long as `x`, with any contents.
///
/// When the recurrence says that the tolerance is met, `b − A x` is computed. If that is too large,
/// the method restarts from it. Each iteration applies `A` and the preconditioner once, and makes
/// two reductions.
///
/// # Errors
/// `A` is not square or a vector has the wrong length, and `x` is untouched; or the back end fails.
/// A failure to converge is no error: look at the [`Outcome`].
pub fn cg<S: VectorSpace>(
    space: &mut S,
    a: impl LinearOperator<Vector = S::Vector, Error = S::Error>,
    preconditioner: impl Preconditioner<S>,
    b: &S::Vector,
    x: &mut S::Vector,
    work: &mut [impl BorrowMut<S::Vector>; 3],
    stopping: Stopping<'_, RealOf<S>>,
) -> Result<Outcome<RealOf<S>>, S::Error> {
    let (rows, cols) = a.shape();
    if rows != cols {
        return Err(Error::NotSquare.into());
    }
    let b_norm = space.norm(b)?;
    let [r, p, q] = work;
    let (r, p, q) = (r.borrow_mut(), p.borrow_mut(), q.borrow_mut());
    let mut state = State { space, a, preconditioner, x, r, p, q };
    let mut residual = state.true_residual(b)?;
    if b_norm == Value::ZERO {
        state.space.copy(b, state.x)?;
        residual = Value::ZERO;
    }

    let (mut monitor, mut interrupted) = (Monitor::new(stopping, rows, b_norm), None);
    loop {
        if let Some(outcome) = monitor.judge(residual, interrupted) {
            return Ok(outcome);
        }
        interrupted = state.cycle(residual, &mut monitor)?;
        residual = state.true_residual(b)?;
    }
}

struct State<'a, S: VectorSpace, A, M> {
    space: &'a mut S,
    a: A,
    preconditioner: M,
    x: &'a mut S::Vector,
    /// The residual, over its norm at the start of the cycle.
    r: &'a mut S::Vector,
    /// The search direction, on the scale of `r`.
    p: &'a mut S::Vector,
    /// By turns `M⁻¹ r` and `A p`, which are never needed together. Between cycles, `b − A x`.
    q: &'a mut S::Vector,
}

impl<T: Scalar, S, A, M> State<'_, S, A, M>
where
    S: VectorSpace<Scalar = T>,
    A: LinearOperator<Vector = S::Vector, Error = S::Error>,
    M: Preconditioner<S>,
{
    /// Leaves `b − A x` in `q`, and gives its norm.
    fn true_residual(&mut self, b: &S::Vector) -> Result<T::Real, S::Error> {
        self.a.apply(self.x, self.q)?;
        self.space.axpby(T::ONE, b, -T::ONE, self.q)?;
        self.space.norm(self.q)
    }

    /// Iterates from the true residual, whose norm is `start`. It gives the reason if it ends
    /// before the recurrence has reached its target.
    fn cycle(
        &mut self,
        start: T::Real,
        monitor: &mut Monitor<'_, T::Real>,
    ) -> Result<Option<Reason>, S::Error> {
        // With a residual of norm one, no dot product depends on the scale of `b`.
        let (scale, target) = (larger(start, Real::MIN_POSITIVE), monitor.target(start));
        self.space.axpby(T::from_real(T::Real::ONE / scale), self.q, T::ZERO, self.r)?;
        let ([mut rho, _], mut beta) = (self.precondition()?, T::ZERO);
        loop {
            if let Some(reason) = unless_positive(rho, Reason::IndefinitePreconditioner) {
                return Ok(Some(reason));
            }
            self.space.axpby(T::ONE, self.q, beta, self.p)?;
            let curvature = self.a.apply_and_dot(self.space, self.p, self.q)?.re();
            if let Some(reason) = unless_positive(curvature, Reason::IndefiniteMatrix) {
                return Ok(Some(reason));
            }
            let alpha = rho / curvature;
            self.space.axpy_pair([
                (T::from_real(alpha * scale), self.p, self.x),
                (T::from_real(-alpha), self.q, self.r),
            ])?;

            let [next_rho, squares] = self.precondition()?;
            let estimate = squares.sqrt() * scale;
            let interrupted = monitor.step(estimate);
            if interrupted.is_some() || estimate / start <= target {
                return Ok(interrupted);
            }
            (rho, beta) = (next_rho, T::from_real(next_rho / rho));
        }
    }

    /// Leaves `z = M⁻¹ r` in `q`, and gives `rᴴz` and `rᴴr`.
    fn precondition(&mut self) -> Result<[T::Real; 2], S::Error> {
        self.preconditioner.precondition(self.space, self.r, self.q)?;
        let mut sums = [T::ZERO; 2];
        self.space.dots(&[[self.r, self.q], [self.r, self.r]], &mut sums)?;
        Ok([sums[0].re(), sums[1].re()])
    }
}

/// What is wrong with a quadratic form that must be positive.
fn unless_positive<R: Real>(form: R, indefinite: Reason) -> Option<Reason> {
    if form.is_finite() { (form <= R::ZERO).then_some(indefinite) } else { Some(Reason::NotFinite) }
}
