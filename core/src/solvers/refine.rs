//! Iterative refinement.

use core::borrow::BorrowMut;

use super::cycle::Solve;
use super::operator::{LinearOperator, Preconditioner};
use super::outcome::{Outcome, Reason};
use super::space::{End, OnHost, RealOf, VectorSpace};
use super::stopping::Stopping;
use crate::{Real, Value};

/// Solves `A x = b` by repeating `x += M⁻¹ (b − A x)`, where `M` factors a matrix close to `A`.
///
/// `x` is treated as by [`cg`](super::cg()). `work` is two vectors as long as `x`, with any
/// contents. A step that does not halve the true residual is the last, and gives
/// [`Reason::Stagnated`] unless it meets the tolerance. One that does not lower it is discarded.
///
/// # Errors
/// As [`cg`](super::cg()).
pub fn refine<S: VectorSpace>(
    space: &mut S,
    a: impl LinearOperator<Vector = S::Vector, Error = S::Error>,
    factors: impl Preconditioner<S>,
    b: &S::Vector,
    x: &mut S::Vector,
    work: &mut [impl BorrowMut<S::Vector>; 2],
    stopping: Stopping<'_, RealOf<S>>,
) -> Result<Outcome<RealOf<S>>, S::Error> {
    let one = RealOf::<S>::ONE;
    let [r, candidate] = work.each_mut().map(BorrowMut::borrow_mut);
    Solve::new(space, &OnHost, a, factors, b, x, stopping)?.run_square(r, |solve, r| {
        let mut before = one;
        loop {
            solve.precondition(r, candidate)?;
            solve.space.axpby(Value::ONE, solve.x, Value::ONE, candidate)?;
            solve.a.apply(candidate, r)?;
            solve.combine(one, b, -one, r)?;
            let after = solve.norm(r)? / solve.scale;
            if after < before {
                solve.space.copy(candidate, solve.x)?;
                solve.count(after)?;
            }
            if after > before * Real::from_f64(0.5) {
                return Err(End::Stop(Reason::Stagnated));
            }
            before = after;
        }
    })
}
