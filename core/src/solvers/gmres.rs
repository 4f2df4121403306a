//! The restarted generalised minimal residual method of Saad and Schultz.

use core::borrow::BorrowMut;
use core::convert::Infallible;

use super::coefficient::Coefficient;
use super::cycle::Solve;
use super::hessenberg::Hessenberg;
use super::operator::{LinearOperator, Preconditioner};
use super::outcome::{Outcome, Reason};
use super::space::{End, RealOf, Recurrence, Step, VectorSpace};
use super::stopping::{Stopping, is_negligible};
use crate::{Array, Error, Scalar, Value};

/// Solves `A x = b` by restarted GMRES, for any square `A`, preconditioned on the right.
///
/// `x` is treated as by [`cg`](super::cg()). `vectors` are as long as `x`, and their number sets
/// the restart length: see [`gmres_workspace`](super::gmres_workspace). They and `scalars` may have any contents.
///
/// Each iteration applies `A` and the preconditioner once, and orthogonalises by modified
/// Gram-Schmidt. The limit and the callback count iterations, not restarts.
///
/// # Errors
/// `A` is not square, a vector has the wrong length, there are fewer than three vectors or too few
/// scalars, or the back end fails. A failure to converge is no error: look at the [`Outcome`].
#[allow(clippy::too_many_arguments, reason = "those of the other methods, and the scalars")]
pub fn gmres<S: VectorSpace>(
    space: &mut S,
    a: impl LinearOperator<Vector = S::Vector, Error = S::Error>,
    preconditioner: impl Preconditioner<S>,
    b: &S::Vector,
    x: &mut S::Vector,
    vectors: &mut [impl BorrowMut<S::Vector>],
    scalars: &mut [S::Scalar],
    stopping: Stopping<'_, RealOf<S>>,
) -> Result<Outcome<RealOf<S>>, S::Error> {
    let found = vectors.len();
    let Some(([w, z], basis @ [_, ..])) = vectors.split_first_chunk_mut() else {
        return Err(Error::Length { array: Array::Workspace, expected: 3, found }.into());
    };
    let (w, z) = (w.borrow_mut(), z.borrow_mut());
    let mut qr = Hessenberg::new(basis.len(), scalars)?;
    let recurrence = &space.recurrence()?;
    Solve::new(space, recurrence, a, preconditioner, b, x, stopping)?.run_square(w, |solve, w| {
        let Err(end) = arnoldi(solve, basis, &mut qr, w, z);
        if qr.columns > 0 && !matches!(end, End::Failed(_)) {
            let mut keep = Value::ZERO;
            for (&y, v) in qr.solve().iter().zip(&*basis) {
                solve.space.axpby(y, v.borrow(), keep, w)?;
                keep = Value::ONE;
            }
            solve.precondition(w, z)?;
            solve.advance(solve.known(Value::ONE), z)?;
        }
        Err(end)
    })
}

/// Builds an orthonormal basis from the residual in `w`, and factors the matrix's projection on it.
///
/// The basis does not depend on the factors, so a device can build a batch of vectors ahead of them.
fn arnoldi<'a, T: Scalar, S: VectorSpace<Scalar = T>, K: Recurrence<'a, S>>(
    solve: &mut Solve<
        'a,
        '_,
        S,
        K,
        impl LinearOperator<Vector = S::Vector, Error = S::Error>,
        impl Preconditioner<S>,
    >,
    basis: &mut [impl BorrowMut<S::Vector>],
    qr: &mut Hessenberg<'_, T>,
    w: &mut S::Vector,
    z: &mut S::Vector,
) -> Step<Infallible, S> {
    qr.clear();
    let (recurrence, mut subdiagonal) = (solve.recurrence, T::ZERO);
    let (one, mut w_norm, mut built) =
        (K::Value::from_real(solve.known(Value::ONE)), solve.known(solve.scale), 0);
    while qr.columns < basis.len() {
        let until = if built == qr.columns { built + solve.batch() } else { built };
        while built < until
            && let Some(v) = basis.get_mut(built)
        {
            let v = v.borrow_mut();
            solve.divide(w, w_norm, v)?;
            solve.precondition(v, z)?;
            solve.a.apply(z, w)?;
            for (place, v) in qr.column(built).iter_mut().zip(&*basis) {
                let h = solve.dot(v.borrow(), w)?;
                recurrence.send(h, place)?;
                solve.axpby(-h, v.borrow(), one, w)?;
            }
            w_norm = recurrence.norm(solve.space, w)?;
            recurrence.send(K::Value::from_real(w_norm), &mut subdiagonal)?;
            built += 1;
        }

        qr.column(qr.columns).iter_mut().try_for_each(|place| recurrence.collect(place))?;
        recurrence.collect(&mut subdiagonal)?;
        if !subdiagonal.is_finite() {
            return Err(End::Stop(Reason::NotFinite));
        }
        let Some(pivot) = qr.push(Scalar::re(subdiagonal)) else { break };
        solve.count(Scalar::abs(qr.residual))?;
        // What is left of `w` is rounding, and would not be orthogonal to the basis.
        if is_negligible(Scalar::re(subdiagonal), pivot) {
            break;
        }
    }
    Err(if qr.columns == 0 { End::Stop(Reason::Breakdown) } else { End::Restart })
}
