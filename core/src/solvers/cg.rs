//! Preconditioned conjugate gradients.

use core::borrow::BorrowMut;

use super::cycle::{Solve, positive};
use super::operator::{LinearOperator, Preconditioner};
use super::outcome::{Outcome, Reason};
use super::space::{RealOf, VectorSpace};
use super::stopping::Stopping;
use crate::{Real, Scalar, Value};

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
    Solve::new(space, a, preconditioner, b, x, stopping)?.run_square(q, |solve, q| {
        // `q` holds by turns `M⁻¹ r` and `A p`, which are never needed together.
        solve.divide(q, solve.scale, r)?;
        solve.precondition(r, q)?;
        let ([mut rho, _], mut beta) = (products(solve.space, r, q)?, Value::ZERO);
        loop {
            positive::<S>(rho, Reason::IndefinitePreconditioner)?;
            solve.combine(Value::ONE, q, beta, p)?;
            let curvature = solve.a.apply_and_dot(solve.space, p, q)?.re();
            let alpha = rho / positive::<S>(curvature, Reason::IndefiniteMatrix)?;
            solve.space.axpy_pair([
                (Scalar::from_real(alpha * solve.scale), p, solve.x),
                (Scalar::from_real(-alpha), q, r),
            ])?;

            solve.precondition(r, q)?;
            let [next_rho, squares] = products(solve.space, r, q)?;
            solve.step(squares.sqrt())?;
            (rho, beta) = (next_rho, next_rho / rho);
        }
    })
}

/// `rᴴz` and `rᴴr`, in one reduction.
fn products<S: VectorSpace>(
    space: &mut S,
    r: &S::Vector,
    z: &S::Vector,
) -> Result<[RealOf<S>; 2], S::Error> {
    let mut sums = [S::Scalar::ZERO; 2];
    space.dots(&[[r, z], [r, r]], &mut sums)?;
    Ok([sums[0].re(), sums[1].re()])
}
