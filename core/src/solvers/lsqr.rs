//! Least squares by the bidiagonalisation of Golub and Kahan, after Paige and Saunders.

use core::borrow::BorrowMut;

use super::coefficient::{Coefficient, RealCoefficient};
use super::cycle::Solve;
use super::operator::{Identity, LinearOperator};
use super::outcome::{Outcome, Reason};
use super::space::{End, RealOf, Recurrence, Step, VectorSpace};
use super::stopping::{Stopping, larger};
use crate::Value;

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
    let (recurrence, rtol) = (&space.recurrence()?, stopping.rtol);
    let (zero, one) = (recurrence.known(Value::ZERO), recurrence.known(Value::ONE));
    let [u, product] = like_b.each_mut().map(BorrowMut::borrow_mut);
    let [v, adjoint_u, direction] = like_x.each_mut().map(BorrowMut::borrow_mut);
    let mut basis = Bidiagonal::<S, _> { u, v, adjoint_u, alpha: zero, a_norm: zero };
    let mut solve = Solve::new(space, recurrence, a, Identity, b, x, stopping)?;

    let clear = |solve: &mut Solve<'_, '_, S, _, _, _>| {
        LinearOperator::apply_adjoint(&mut solve.a, solve.b, solve.x)
    };
    let mut outcome = solve.run(product, clear, |solve, product| {
        // As for the residual, a cycle must gain enough to show through the rounding.
        let enough = basis.start(solve, product, rtol)? * crate::Real::from_f64(0.5);
        solve.space.copy(basis.v, direction)?;
        let (mut rho_bar, mut phi_bar) = (basis.alpha, one);
        loop {
            let beta = basis.extend(solve, product)?;
            let rho = rho_bar.hypot(beta);
            let (cos, sin) = (rho_bar / rho, beta / rho);
            solve.advance(cos * phi_bar / rho, direction)?;
            solve.combine(one, basis.v, -sin * basis.alpha / rho, direction)?;
            (rho_bar, phi_bar) = (-cos * basis.alpha, sin * phi_bar);
            solve.step(phi_bar)?;

            // The estimate of ‖Aᴴr‖ / ‖r‖.
            let gradient = rho_bar.abs();
            let flat = solve.known(larger(rtol, crate::Real::EPSILON)) * basis.a_norm;
            let minimal = gradient.at_most(solve.known(enough)) & gradient.at_most(flat);
            solve.end_if(minimal, End::Target)?;
            solve.a.apply(basis.v, product)?;
        }
    })?;

    // The last cycle may have reached the minimum, and no other has started to find that out.
    if matches!(outcome.reason, Reason::IterationLimit | Reason::Stagnated | Reason::Cancelled) {
        recurrence.resume();
        match basis.start(&mut solve, product, rtol) {
            Err(End::Failed(error)) => return Err(error),
            Err(End::Stop(reason)) => outcome.reason = reason,
            _ => {}
        }
    }
    Ok(outcome)
}

/// The latest left and right vectors of the bidiagonalisation, both of norm one.
struct Bidiagonal<'a, S: VectorSpace, R> {
    u: &'a mut S::Vector,
    v: &'a mut S::Vector,
    adjoint_u: &'a mut S::Vector,
    /// The latest element of the diagonal.
    alpha: R,
    /// The largest `‖A v‖` so far, which cannot exceed `‖A‖₂`.
    a_norm: R,
}

impl<S: VectorSpace, R: RealCoefficient> Bidiagonal<'_, S, R> {
    /// Starts from the true residual in `product`, and leaves `A v` there. It ends the solve if
    /// that residual is minimal, and otherwise gives `‖Aᴴr‖ / ‖r‖`.
    fn start<'a, A: LinearOperator<Vector = S::Vector, Error = S::Error>>(
        &mut self,
        solve: &mut Solve<
            'a,
            '_,
            S,
            impl Recurrence<'a, S, Value: Coefficient<Real = R, Test = R::Test>>,
            A,
            Identity,
        >,
        product: &mut S::Vector,
        rtol: RealOf<S>,
    ) -> Step<RealOf<S>, S> {
        solve.normalise(product, self.u)?;
        solve.a.apply_adjoint(self.u, self.adjoint_u)?;
        self.alpha = solve.normalise(self.adjoint_u, self.v)?;
        solve.a.apply(self.v, product)?;
        self.a_norm = solve.norm(product)?.larger(self.a_norm);
        let minimal = self.alpha.at_most(solve.known(rtol) * self.a_norm);
        solve.end_if(minimal, End::Stop(Reason::LeastSquares))?;
        solve.read(self.alpha)
    }

    /// Moves to the next two vectors, given `A v` in `product`. It gives the subdiagonal element.
    fn extend<'a, A: LinearOperator<Vector = S::Vector, Error = S::Error>>(
        &mut self,
        solve: &mut Solve<
            'a,
            '_,
            S,
            impl Recurrence<'a, S, Value: Coefficient<Real = R, Test = R::Test>>,
            A,
            Identity,
        >,
        product: &mut S::Vector,
    ) -> Step<R, S> {
        solve.combine(-self.alpha, self.u, solve.known(Value::ONE), product)?;
        let beta = solve.normalise(product, self.u)?;
        self.a_norm = self.alpha.hypot(beta).larger(self.a_norm);
        solve.a.apply_adjoint(self.u, self.adjoint_u)?;
        solve.combine(-beta, self.v, solve.known(Value::ONE), self.adjoint_u)?;
        self.alpha = solve.normalise(self.adjoint_u, self.v)?;
        Ok(beta)
    }
}
