//! Van der Vorst's stabilised biconjugate gradients.

use core::borrow::BorrowMut;

use super::cycle::{End, Solve};
use super::operator::{LinearOperator, Preconditioner};
use super::outcome::{Outcome, Reason};
use super::space::{RealOf, VectorSpace};
use super::stopping::{Stopping, is_negligible};
use crate::scalar::magnitude::Magnitude;
use crate::{Scalar, Value};

/// Solves `A x = b` by `BiCGStab`, for any square `A`, preconditioned on the right.
///
/// `x` is treated as by [`cg`](super::cg()). `work` is six vectors as long as `x`, with any
/// contents. Each iteration applies `A` and the preconditioner twice, and the last may end half way.
///
/// When a divisor vanishes, the method takes the current residual as a new shadow residual. It
/// reports [`Reason::Breakdown`] only if that does not help.
///
/// # Errors
/// As [`cg`](super::cg()).
pub fn bicgstab<S: VectorSpace>(
    space: &mut S,
    a: impl LinearOperator<Vector = S::Vector, Error = S::Error>,
    preconditioner: impl Preconditioner<S>,
    b: &S::Vector,
    x: &mut S::Vector,
    work: &mut [impl BorrowMut<S::Vector>; 6],
    stopping: Stopping<'_, RealOf<S>>,
) -> Result<Outcome<RealOf<S>>, S::Error> {
    let one = S::Scalar::ONE;
    let [r, shadow, p, v, z, t] = work.each_mut().map(BorrowMut::borrow_mut);
    Solve::new(space, a, preconditioner, b, x, stopping)?.run_square(t, |solve, t| {
        let scale = S::Scalar::from_real(solve.scale);
        solve.divide(t, solve.scale, r)?;
        let (mut rho, mut fresh) = (one, true);
        loop {
            if fresh {
                rho = Scalar::from_real(solve.normalise(r, shadow)?);
                solve.space.copy(r, p)?;
            }
            solve.precondition(p, z)?;
            solve.a.apply(z, v)?;
            let sigma = solve.space.dot(shadow, v)?;
            if is_negligible(sigma.abs(), solve.norm(v)?) {
                if fresh {
                    return Err(End::Stop(Reason::Breakdown));
                }
                fresh = true;
                continue;
            }
            let alpha = rho.over(sigma);
            solve.space.axpy_pair([(alpha * scale, z, solve.x), (-alpha, v, r)])?;

            // If the half step has solved the system, the other half would divide zero by zero.
            let half_way = solve.norm(r)?;
            if half_way <= solve.target {
                solve.step(half_way)?;
            }
            solve.precondition(r, z)?;
            solve.a.apply(z, t)?;
            let t_norm = solve.norm(t)?;
            if t_norm == Value::ZERO {
                solve.step(half_way)?;
                return Err(End::Stop(Reason::Breakdown));
            }
            // The best omega may be zero, which `beta` cannot be divided by. Any other is valid.
            let along = solve.space.dot(t, r)?.over_real(t_norm);
            let vanishes = is_negligible(along.abs(), half_way);
            let omega = if vanishes { Scalar::from_real(half_way) } else { along };
            let omega = omega.over_real(t_norm);
            solve.space.axpy_pair([(omega * scale, z, solve.x), (-omega, t, r)])?;

            let estimate = solve.norm(r)?;
            solve.step(estimate)?;
            let next_rho = solve.space.dot(shadow, r)?;
            fresh = is_negligible(next_rho.abs(), estimate);
            let beta = next_rho.over(rho) * alpha.over(omega);
            solve.space.axpby(-omega, v, one, p)?;
            solve.space.axpby(one, r, beta, p)?;
            rho = next_rho;
        }
    })
}
