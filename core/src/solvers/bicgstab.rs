//! Van der Vorst's stabilised biconjugate gradients.

use core::borrow::BorrowMut;
use core::convert::Infallible;

use super::coefficient::{Coefficient, RealCoefficient};
use super::cycle::Solve;
use super::operator::{LinearOperator, Preconditioner};
use super::outcome::{Outcome, Reason};
use super::space::{End, RealOf, Recurrence, Step, VectorSpace};
use super::stopping::Stopping;
use crate::Value;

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
    let [r, shadow, p, v, z, t] = work.each_mut().map(BorrowMut::borrow_mut);
    let recurrence = &space.recurrence()?;
    Solve::new(space, recurrence, a, preconditioner, b, x, stopping)?.run_square(t, |solve, t| {
        solve.divide(t, solve.known(solve.scale), r)?;
        loop {
            match iterate(solve, [r, shadow, p, v, z, t]) {
                Err(End::Restart) => recurrence.resume(),
                Err(End::HalfWay) => {
                    let estimate = solve.space.norm(r)?;
                    return solve.count(estimate).and(Err(End::Stop(Reason::Breakdown)));
                }
                end => return end,
            }
        }
    })
}

/// Iterates with `r` as the shadow residual, until it ends with [`End::Restart`] for a new one.
fn iterate<'a, S: VectorSpace, K: Recurrence<'a, S>>(
    solve: &mut Solve<
        'a,
        '_,
        S,
        K,
        impl LinearOperator<Vector = S::Vector, Error = S::Error>,
        impl Preconditioner<S>,
    >,
    [r, shadow, p, v, z, t]: [&mut S::Vector; 6],
) -> Step<Infallible, S> {
    let (mut rho, mut fresh) = (K::Value::from_real(solve.normalise(r, shadow)?), true);
    let one = K::Value::from_real(solve.known(Value::ONE));
    solve.space.copy(r, p)?;
    loop {
        solve.precondition(p, z)?;
        solve.a.apply(z, v)?;
        let (sigma, v_norm) = (solve.dot(shadow, v)?, solve.norm(v)?);
        let end = if fresh { End::Stop(Reason::Breakdown) } else { End::Restart };
        solve.end_if(solve.is_negligible(sigma.abs(), v_norm), end)?;
        let alpha = rho.over(sigma);
        solve.advance_with_residual(alpha, [z, v], r)?;

        // If the half step has solved the system, the other half would divide zero by zero.
        let half_way = solve.norm(r)?;
        solve.end_if(half_way.at_most(solve.known(solve.target)), End::HalfWay)?;
        solve.precondition(r, z)?;
        solve.a.apply(z, t)?;
        let t_norm = solve.norm(t)?;
        solve.end_if(t_norm.at_most(solve.known(Value::ZERO)), End::HalfWay)?;

        // The best omega may be zero, which `beta` cannot be divided by. Any other is valid.
        let along = solve.dot(t, r)?.over_real(t_norm);
        let vanishes = solve.is_negligible(along.abs(), half_way);
        let omega =
            K::Value::select(vanishes, K::Value::from_real(half_way), along).over_real(t_norm);
        solve.advance_with_residual(omega, [z, t], r)?;

        let estimate = solve.norm(r)?;
        solve.step(estimate)?;
        let next_rho = solve.dot(shadow, r)?;
        solve.end_if(solve.is_negligible(next_rho.abs(), estimate), End::Restart)?;
        solve.axpby(-omega, v, one, p)?;
        solve.axpby(one, r, next_rho.over(rho) * alpha.over(omega), p)?;
        (rho, fresh) = (next_rho, false);
    }
}
