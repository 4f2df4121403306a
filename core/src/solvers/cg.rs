//! Preconditioned conjugate gradients.

use core::borrow::BorrowMut;

use super::coefficient::{Coefficient, RealCoefficient};
use super::cycle::Solve;
use super::operator::{LinearOperator, Preconditioner};
use super::outcome::{Outcome, Reason};
use super::space::{RealOf, VectorSpace};
use super::stopping::Stopping;
use crate::Value;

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
    let [r, p, q] = work;
    let (r, p, q) = (r.borrow_mut(), p.borrow_mut(), q.borrow_mut());
    let recurrence = &space.recurrence()?;
    Solve::new(space, recurrence, a, preconditioner, b, x, stopping)?.run_square(q, |solve, q| {
        // `q` holds by turns `M⁻¹ r` and `A p`, which are never needed together.
        solve.divide(q, solve.known(solve.scale), r)?;
        let ([mut rho, _], mut beta) =
            (solve.precondition_and_dots(r, q)?, solve.known(Value::ZERO));
        loop {
            solve.positive(rho, Reason::IndefinitePreconditioner)?;
            solve.combine(solve.known(Value::ONE), q, beta, p)?;
            let curvature = solve.apply_and_dot(p, q)?;
            let alpha = rho / solve.positive(curvature, Reason::IndefiniteMatrix)?;
            solve.advance_with_residual(Coefficient::from_real(alpha), [p, q], r)?;

            let [next_rho, squares] = solve.precondition_and_dots(r, q)?;
            solve.step(squares.sqrt())?;
            (rho, beta) = (next_rho, next_rho / rho);
        }
    })
}
