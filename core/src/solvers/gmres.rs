//! The restarted generalised minimal residual method of Saad and Schultz.

use core::borrow::BorrowMut;
use core::convert::Infallible;
use core::ops::Range;

use super::cycle::{End, Solve, Step};
use super::operator::{LinearOperator, Preconditioner};
use super::outcome::{Outcome, Reason};
use super::slices::norm;
use super::space::{RealOf, VectorSpace};
use super::stopping::{Stopping, is_negligible, larger};
use crate::{Array, Error, Scalar, Value};

/// The numbers of vectors and of scalars with which [`gmres`] restarts after `restart` iterations.
/// Thirty is the usual choice.
pub const fn gmres_workspace(restart: usize) -> (usize, usize) {
    (restart.saturating_add(2), restart.saturating_mul(restart.saturating_add(9)) / 2)
}

/// Solves `A x = b` by restarted GMRES, for any square `A`, preconditioned on the right.
///
/// `x` is treated as by [`cg`](super::cg()). `vectors` are as long as `x`, and their number sets
/// the restart length: see [`gmres_workspace`]. They and `scalars` may have any contents.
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
    Solve::new(space, a, preconditioner, b, x, stopping)?.run_square(w, |solve, w| {
        let Err(end) = arnoldi(solve, basis, &mut qr, w, z);
        if qr.columns > 0 && !matches!(end, End::Failed(_)) {
            let mut keep = Value::ZERO;
            for (&y, v) in qr.solve().iter().zip(&*basis) {
                solve.space.axpby(y, v.borrow(), keep, w)?;
                keep = Value::ONE;
            }
            solve.precondition(w, z)?;
            solve.advance(Value::ONE, z)?;
        }
        Err(end)
    })
}

/// Builds an orthonormal basis from the residual in `w`, and factors the matrix's projection on it.
fn arnoldi<T: Scalar, S: VectorSpace<Scalar = T>>(
    solve: &mut Solve<
        '_,
        '_,
        S,
        impl LinearOperator<Vector = S::Vector, Error = S::Error>,
        impl Preconditioner<S>,
    >,
    basis: &mut [impl BorrowMut<S::Vector>],
    qr: &mut Hessenberg<'_, T>,
    w: &mut S::Vector,
    z: &mut S::Vector,
) -> Step<Infallible, S> {
    qr.clear();
    let mut w_norm = solve.scale;
    while let Some(v) = basis.get_mut(qr.columns) {
        let v = v.borrow_mut();
        solve.divide(w, w_norm, v)?;
        solve.precondition(v, z)?;
        solve.a.apply(z, w)?;
        for (h, v) in qr.next_column().iter_mut().zip(&*basis) {
            *h = solve.space.dot(v.borrow(), w)?;
            solve.space.axpby(-*h, v.borrow(), T::ONE, w)?;
        }
        w_norm = solve.norm(w)?;
        let Some(pivot) = qr.push(w_norm) else { break };
        solve.step(qr.residual.abs())?;
        // What is left of `w` is rounding, and would not be orthogonal to the basis.
        if is_negligible(w_norm, pivot) {
            break;
        }
    }
    Err(if qr.columns == 0 { End::Stop(Reason::Breakdown) } else { End::Restart })
}

/// The least-squares problem `H y ≈ e₁` for a Hessenberg `H`, factored as its columns arrive.
struct Hessenberg<'a, T: Scalar> {
    /// The cosine and sine of each Givens rotation. The sine is real.
    rotations: &'a mut [[T; 2]],
    /// The rotated right-hand side, without its last element.
    rhs: &'a mut [T],
    /// That last element, whose size is the least residual.
    residual: T::Real,
    /// The triangular factor, packed by columns.
    triangle: &'a mut [T],
    /// Room for one column of its inverse.
    inverse: &'a mut [T],
    columns: usize,
    /// The largest pivot of any cycle, as a measure of the matrix.
    largest: T::Real,
}

impl<'a, T: Scalar> Hessenberg<'a, T> {
    fn new(restart: usize, scalars: &'a mut [T]) -> Result<Self, Error> {
        let (expected, found) = (gmres_workspace(restart).1, scalars.len());
        let short = Error::Length { array: Array::Workspace, expected, found };
        let scalars = scalars.get_mut(..expected).ok_or(short)?;
        let (rhs, rest) = scalars.split_at_mut_checked(restart).ok_or(short)?;
        let (inverse, rest) = rest.split_at_mut_checked(restart).ok_or(short)?;
        let (rotations, triangle) = rest.split_at_mut_checked(2 * restart).ok_or(short)?;
        let (rotations, _) = rotations.as_chunks_mut();
        Ok(Self {
            rotations,
            rhs,
            residual: Value::ONE,
            triangle,
            inverse,
            columns: 0,
            largest: Value::ZERO,
        })
    }

    fn clear(&mut self) {
        (self.columns, self.residual) = (0, Value::ONE);
    }

    /// Where to write the next column, down to its diagonal.
    fn next_column(&mut self) -> &mut [T] {
        self.triangle.get_mut(packed(self.columns)).unwrap_or_default()
    }

    /// Adds the next column, with this subdiagonal, and gives its pivot. A column that depends on
    /// the others is left out.
    fn push(&mut self, subdiagonal: T::Real) -> Option<T::Real> {
        let (mut upper, rest) = self.triangle.get_mut(packed(self.columns))?.split_first_mut()?;
        for (lower, &[cos, sin]) in rest.iter_mut().zip(&*self.rotations) {
            (*upper, *lower) = (cos.conj() * *upper + sin * *lower, cos * *lower - sin * *upper);
            upper = lower;
        }
        let pivot = upper.length_with(T::from_real(subdiagonal));
        self.largest = larger(pivot, self.largest);
        let (cos, sin) = (upper.over_real(pivot), subdiagonal / pivot);
        *upper = T::from_real(pivot);
        if !self.is_independent(pivot) {
            return None;
        }
        *self.rotations.get_mut(self.columns)? = [cos, T::from_real(sin)];
        *self.rhs.get_mut(self.columns)? = cos.conj() * T::from_real(self.residual);
        (self.columns, self.residual) = (self.columns + 1, -sin * self.residual);
        Some(pivot)
    }

    /// Whether the factor, with this last pivot, is still regular to the precision of the type. No
    /// pivot need be small if it is not, but the last column of its inverse is then long.
    fn is_independent(&mut self, pivot: T::Real) -> bool {
        let column = self.inverse.get_mut(..self.columns + 1).unwrap_or_default();
        let Some((last, above)) = column.split_last_mut() else { return false };
        above.fill(T::ZERO);
        *last = T::from_real(pivot);
        back_substitute(self.triangle, column);
        pivot > Value::ZERO && !is_negligible(pivot / norm(column), self.largest)
    }

    /// Overwrites the right-hand side with `y`.
    fn solve(&mut self) -> &[T] {
        let y = self.rhs.get_mut(..self.columns).unwrap_or_default();
        back_substitute(self.triangle, y);
        y
    }
}

/// Solves with as many columns of a packed upper triangle as `y` has elements. Its diagonal is real.
fn back_substitute<T: Scalar>(triangle: &[T], mut y: &mut [T]) {
    while let [above @ .., last] = y
        && let Some([column @ .., pivot]) = triangle.get(packed(above.len()))
    {
        *last = last.over_real(pivot.re());
        above.iter_mut().zip(column).for_each(|(y, &r)| *y -= r * *last);
        y = above;
    }
}

/// Where a column lies in a packed upper triangle.
fn packed(column: usize) -> Range<usize> {
    let start = column * (column + 1) / 2;
    start..start + column + 1
}
