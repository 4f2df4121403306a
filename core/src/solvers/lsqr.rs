//! Least squares by the bidiagonalisation of Golub and Kahan, after Paige and Saunders.

use core::borrow::BorrowMut;

use super::cycle::{End, Solve, Step};
use super::operator::{Identity, LinearOperator};
use super::outcome::{Outcome, Reason};
use super::space::{RealOf, VectorSpace};
use super::stopping::{Stopping, larger};
use crate::scalar::magnitude::Magnitude;
use crate::{Real, Scalar, Value};

/// Minimises `‖b − A x‖₂` by LSQR, for an `A` of any shape and rank that has an
/// [adjoint](LinearOperator::apply_adjoint). From a guess of zero it tends to the shortest such `x`.
///
/// `x` is treated as by [`cg`](super::cg()). `like_b` is two vectors as long as `b`, and `like_x`
/// three as long as `x`, with any contents. Each iteration applies `A` and `Aᴴ` once.
///
/// If the residual `r` stays above the tolerance, the solve still succeeds, with
/// [`Reason::LeastSquares`], once `‖Aᴴr‖₂ ≤ rtol ‖A‖₂ ‖r‖₂`. That is tested on the true residual,
/// with an estimate of `‖A‖₂` from below.
///
/// # Errors
/// A vector has the wrong length, `A` has no adjoint, or the back end fails. A failure to converge
/// is no error: look at the [`Outcome`].
pub fn lsqr<S: VectorSpace>(
    space: &mut S,
    a: impl LinearOperator<Vector = S::Vector, Error = S::Error>,
    b: &S::Vector,
    x: &mut S::Vector,
    like_b: &mut [impl BorrowMut<S::Vector>; 2],
    like_x: &mut [impl BorrowMut<S::Vector>; 3],
    stopping: Stopping<'_, RealOf<S>>,
) -> Result<Outcome<RealOf<S>>, S::Error> {
    let (zero, one, rtol) = (RealOf::<S>::ZERO, RealOf::<S>::ONE, stopping.rtol);
    let [u, product] = like_b.each_mut().map(BorrowMut::borrow_mut);
    let [v, adjoint_u, direction] = like_x.each_mut().map(BorrowMut::borrow_mut);
    let mut basis = Bidiagonal::<S> { u, v, adjoint_u, alpha: zero, a_norm: zero };
    let mut solve = Solve::new(space, a, Identity, b, x, stopping)?;

    let clear = |solve: &mut Solve<'_, '_, S, _, _>| {
        LinearOperator::apply_adjoint(&mut solve.a, solve.b, solve.x)
    };
    let mut outcome = solve.run(product, clear, |solve, product| {
        basis.start(solve, product, rtol)?;
        solve.space.copy(basis.v, direction)?;
        let (mut rho_bar, mut phi_bar) = (basis.alpha, one);
        // As for the residual, a cycle must gain enough to show through the rounding.
        let enough = basis.alpha * Real::from_f64(0.5);
        loop {
            let beta = basis.extend(solve, product)?;
            let rho = rho_bar.length_with(beta);
            let (cos, sin) = (rho_bar / rho, beta / rho);
            solve.advance(cos * phi_bar / rho, direction)?;
            solve.combine(one, basis.v, -sin * basis.alpha / rho, direction)?;
            (rho_bar, phi_bar) = (-cos * basis.alpha, sin * phi_bar);
            solve.step(phi_bar)?;

            // The estimate of ‖Aᴴr‖ / ‖r‖.
            let gradient = rho_bar.abs();
            if gradient <= enough && gradient <= larger(rtol, Real::EPSILON) * basis.a_norm {
                return Err(End::Target);
            }
            solve.a.apply(basis.v, product)?;
        }
    })?;

    // The last cycle may have reached the minimum, and no other has started to find that out.
    if matches!(outcome.reason, Reason::IterationLimit | Reason::Stagnated | Reason::Cancelled) {
        match basis.start(&mut solve, product, rtol) {
            Err(End::Failed(error)) => return Err(error),
            Err(End::Stop(reason)) => outcome.reason = reason,
            _ => {}
        }
    }
    Ok(outcome)
}

/// The latest left and right vectors of the bidiagonalisation, both of norm one.
struct Bidiagonal<'a, S: VectorSpace> {
    u: &'a mut S::Vector,
    v: &'a mut S::Vector,
    adjoint_u: &'a mut S::Vector,
    /// The latest element of the diagonal.
    alpha: RealOf<S>,
    /// The largest `‖A v‖` so far, which cannot exceed `‖A‖₂`.
    a_norm: RealOf<S>,
}

impl<S: VectorSpace> Bidiagonal<'_, S> {
    /// Starts from the true residual in `product`, and leaves `A v` there. It ends the solve if
    /// that residual is minimal.
    fn start<A: LinearOperator<Vector = S::Vector, Error = S::Error>>(
        &mut self,
        solve: &mut Solve<'_, '_, S, A, Identity>,
        product: &mut S::Vector,
        rtol: RealOf<S>,
    ) -> Step<(), S> {
        solve.normalise(product, self.u)?;
        solve.a.apply_adjoint(self.u, self.adjoint_u)?;
        self.alpha = solve.normalise(self.adjoint_u, self.v)?;
        solve.a.apply(self.v, product)?;
        self.a_norm = larger(solve.norm(product)?, self.a_norm);
        if self.alpha <= rtol * self.a_norm { Err(End::Stop(Reason::LeastSquares)) } else { Ok(()) }
    }

    /// Moves to the next two vectors, given `A v` in `product`. It gives the subdiagonal element.
    fn extend<A: LinearOperator<Vector = S::Vector, Error = S::Error>>(
        &mut self,
        solve: &mut Solve<'_, '_, S, A, Identity>,
        product: &mut S::Vector,
    ) -> Step<RealOf<S>, S> {
        solve.combine(-self.alpha, self.u, Value::ONE, product)?;
        let beta = solve.normalise(product, self.u)?;
        self.a_norm = larger(self.alpha.length_with(beta), self.a_norm);
        solve.a.apply_adjoint(self.u, self.adjoint_u)?;
        solve.combine(-beta, self.v, Value::ONE, self.adjoint_u)?;
        self.alpha = solve.normalise(self.adjoint_u, self.v)?;
        Ok(beta)
    }
}
