//! The minimal residual method of Paige and Saunders.

use core::borrow::BorrowMut;
use core::mem::swap;

use super::coefficient::{Coefficient, RealCoefficient};
use super::cycle::Solve;
use super::operator::{LinearOperator, Preconditioner};
use super::outcome::{Outcome, Reason};
use super::space::{End, RealOf, Recurrence, VectorSpace};
use super::stopping::Stopping;
use crate::Value;

/// Solves `A x = b` by MINRES, where `A` is symmetric or Hermitian and may be indefinite. The
/// preconditioner must be positive definite.
///
/// `x` is treated as by [`cg`](super::cg()). `work` is seven vectors as long as `x`, with any
/// contents. Each iteration applies `A` and the preconditioner once. It ends with
/// [`Reason::Breakdown`] on finding `A` singular to the precision of the type.
///
/// # Errors
/// As [`cg`](super::cg()).
pub fn minres<S: VectorSpace>(
    space: &mut S,
    a: impl LinearOperator<Vector = S::Vector, Error = S::Error>,
    preconditioner: impl Preconditioner<S>,
    b: &S::Vector,
    x: &mut S::Vector,
    work: &mut [impl BorrowMut<S::Vector>; 7],
    stopping: Stopping<'_, RealOf<S>>,
) -> Result<Outcome<RealOf<S>>, S::Error> {
    let recurrence = &space.recurrence()?;
    let (zero, one) = (recurrence.known(Value::ZERO), recurrence.known(Value::ONE));
    let [r, w, z, mut u, mut old_u, mut d, mut old_d] = work.each_mut().map(BorrowMut::borrow_mut);
    let mut a_norm = zero;
    Solve::new(space, recurrence, a, preconditioner, b, x, stopping)?.run_square(w, |solve, w| {
        // The Lanczos vector is `u / mu`. `u` has Euclidean norm one and `mu` is its norm under
        // M⁻¹, so that no dot product squares the scale of `A`.
        solve.divide(w, solve.known(solve.scale), r)?;
        solve.space.copy(r, u)?;
        solve.precondition(u, z)?;
        let form = solve.dot(u, z)?.re();
        let mut mu = solve.positive(form, Reason::IndefinitePreconditioner)?.sqrt();
        for unused in [&mut *old_u, &mut *d, &mut *old_d] {
            solve.combine(zero, r, zero, unused)?;
        }

        // The QR factorisation of the tridiagonal matrix: the last rotation, what the one before
        // left in the next column, the last two pivots, and the rest of the right-hand side.
        let (mut cos, mut sin, mut delta_bar, mut epsilon) = (-one, zero, zero, zero);
        let (mut gamma, mut old_gamma, mut phi_bar) = (one, one, mu);
        let (mut coupling, mut inverse) = (zero, InverseColumns([zero; 3]));
        loop {
            let alpha = solve.apply_and_dot(z, w)? / mu / mu;
            solve.combine(-alpha, u, one, w)?;
            solve.combine(-coupling, old_u, one, w)?;

            // A direction is kept times its pivot, which is not known until `z` is overwritten.
            let (delta, gamma_bar) = (cos * delta_bar + sin * alpha, sin * delta_bar - cos * alpha);
            solve.combine(one / mu, z, -epsilon / old_gamma, old_d)?;
            solve.combine(-delta / gamma, d, one, old_d)?;
            swap(&mut d, &mut old_d);

            swap(&mut u, &mut old_u);
            let w_norm = solve.normalise(w, u)?;
            solve.precondition(u, z)?;
            let form = solve.dot(u, z)?.re();
            let unless_zero = Coefficient::select(w_norm.exceeds(zero), form, one);
            solve.positive(unless_zero, Reason::IndefinitePreconditioner)?;
            let next_mu = form.sqrt();
            let beta = w_norm * (next_mu / mu);

            (old_gamma, gamma) = (gamma, gamma_bar.hypot(beta));
            a_norm = alpha.hypot(beta).larger(a_norm);
            let least = inverse.push([epsilon, delta, gamma], one);
            solve.end_if(solve.is_negligible(least, a_norm), End::Stop(Reason::Breakdown))?;
            (epsilon, delta_bar) = (sin * beta, -cos * beta);
            (cos, sin) = (gamma_bar / gamma, beta / gamma);
            let length = cos * phi_bar / gamma;
            solve.advance(length, d)?;

            // `phi_bar` is the residual's norm under M⁻¹, but the tolerance is Euclidean.
            solve.combine(-length / mu, w, sin * sin, r)?;
            let estimate = solve.norm(r)?;
            solve.step(estimate)?;
            (phi_bar, coupling, mu) = (sin * phi_bar, beta * (next_mu / mu), next_mu);
        }
    })
}

/// The last two columns of the inverse of the triangular factor, as `(p, 0)` and `(q, s)` in an
/// orthonormal basis. On a singular matrix they grow without bound, though no pivot need be small.
struct InverseColumns<R>([R; 3]);

impl<R: RealCoefficient> InverseColumns<R> {
    /// Adds a column of the factor, and gives an upper bound on its least singular value.
    fn push(&mut self, [epsilon, delta, gamma]: [R; 3], one: R) -> R {
        let [p, q, s] = self.0;
        let (along, across) = (-delta * p - epsilon * q, one.hypot(epsilon * s));
        let length = along.hypot(across);
        self.0 = [length / gamma, p * (along / length), p * (across / length)];
        gamma / length
    }
}
