//! The small least-squares problem of GMRES.

use core::ops::Range;

use super::slices::norm;
use super::stopping::{is_negligible, larger};
use crate::{Array, Error, Scalar, Value};

/// The numbers of vectors and of scalars with which [`gmres`](super::gmres()) restarts after `restart` iterations.
/// Thirty is the usual choice.
pub const fn gmres_workspace(restart: usize) -> (usize, usize) {
    (restart.saturating_add(2), restart.saturating_mul(restart.saturating_add(9)) / 2)
}

/// The least-squares problem `H y ≈ e₁` for a Hessenberg `H`, factored as its columns arrive.
pub(super) struct Hessenberg<'a, T: Scalar> {
    /// The cosine and sine of each Givens rotation. The sine is real.
    rotations: &'a mut [[T; 2]],
    /// The rotated right-hand side, without its last element.
    rhs: &'a mut [T],
    /// That last element, whose size is the least residual.
    pub(super) residual: T::Real,
    /// The triangular factor, packed by columns.
    triangle: &'a mut [T],
    /// Room for one column of its inverse.
    inverse: &'a mut [T],
    pub(super) columns: usize,
    /// The largest pivot of any cycle, as a measure of the matrix.
    largest: T::Real,
}

impl<'a, T: Scalar> Hessenberg<'a, T> {
    pub(super) fn new(restart: usize, scalars: &'a mut [T]) -> Result<Self, Error> {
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

    pub(super) fn clear(&mut self) {
        (self.columns, self.residual) = (0, Value::ONE);
    }

    /// Where to write a column that is not yet factored, down to its diagonal.
    pub(super) fn column(&mut self, column: usize) -> &mut [T] {
        self.triangle.get_mut(packed(column)).unwrap_or_default()
    }

    /// Adds the next column, with this subdiagonal, and gives its pivot. A column that depends on
    /// the others is left out.
    pub(super) fn push(&mut self, subdiagonal: T::Real) -> Option<T::Real> {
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
    pub(super) fn solve(&mut self) -> &[T] {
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
