//! Elimination in one banded system.
//!
//! An *equation* holds the coefficients of one row, from the first column that is not yet
//! eliminated, and last its right-hand side. With `HALF` diagonals on each side of the main one,
//! that is `WIDTH = 2 * HALF + 2` numbers, which also hold the fill that pivoting brings.

use crate::descriptor::{GpsvInterleavedAlgorithm, GtsvInterleavedAlgorithm};
use crate::{Interleaved, Real, Scalar};

/// How a column is cleared below the diagonal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// By subtracting the pivot row as it stands.
    Plain,
    /// The same, after choosing the larger pivot.
    Pivoting,
    /// By Givens rotations.
    Rotating,
}

impl From<GtsvInterleavedAlgorithm> for Method {
    fn from(algorithm: GtsvInterleavedAlgorithm) -> Self {
        match algorithm {
            GtsvInterleavedAlgorithm::Thomas => Self::Plain,
            GtsvInterleavedAlgorithm::Lu => Self::Pivoting,
            GtsvInterleavedAlgorithm::Default | GtsvInterleavedAlgorithm::Qr => Self::Rotating,
        }
    }
}

impl From<GpsvInterleavedAlgorithm> for Method {
    fn from(algorithm: GpsvInterleavedAlgorithm) -> Self {
        match algorithm {
            GpsvInterleavedAlgorithm::Default | GpsvInterleavedAlgorithm::Qr => Self::Rotating,
        }
    }
}

/// Solves one system of a batch, where `known(slot)` is a right-hand side. Each unknown is left
/// last in its row's equation.
///
/// # Errors
/// The row of a zero pivot.
pub fn solve_system<T: Scalar, const HALF: usize, const WIDTH: usize>(
    method: Method,
    layout: Interleaved,
    system: usize,
    diagonals: &[&[T]],
    known: &impl Fn(usize) -> T,
    equations: &mut [[T; WIDTH]],
) -> Result<(), usize> {
    let rows = equations.len();
    for (row, equation) in equations.iter_mut().enumerate() {
        let slot = layout.slot(row, system);
        // The first rows start at column zero, so they have fewer diagonals to their left.
        let inside = diagonals.iter().take(rows - row + HALF).skip(HALF.saturating_sub(row));
        *equation = [T::ZERO; WIDTH];
        for (to, diagonal) in equation.iter_mut().zip(inside) {
            *to = diagonal.get(slot).copied().unwrap_or(T::ZERO);
        }
        equation[WIDTH - 1] = known(slot);
    }
    eliminate::<T, HALF, WIDTH>(method, equations)
}

fn eliminate<T: Scalar, const HALF: usize, const WIDTH: usize>(
    method: Method,
    equations: &mut [[T; WIDTH]],
) -> Result<(), usize> {
    for row in 0..equations.len() {
        let Some([pivot, below @ ..]) = equations.get_mut(row..) else { break };
        for other in below.iter_mut().take(HALF) {
            if method == Method::Pivoting && pivot[0].size() < other[0].size() {
                core::mem::swap(pivot, other);
            }
            if other[0] != T::ZERO {
                match method {
                    Method::Rotating => rotate(pivot, other),
                    Method::Plain | Method::Pivoting => subtract(pivot, other),
                }
            }
            for col in 2..WIDTH {
                other[col - 2] = other[col - 1];
            }
            other[WIDTH - 2] = T::ZERO;
        }
        if pivot[0] == T::ZERO {
            return Err(row);
        }
    }
    for row in (0..equations.len()).rev() {
        let Some([equation, below @ ..]) = equations.get_mut(row..) else { break };
        let known = equation.iter().take(WIDTH - 1).skip(1).zip(below);
        let rest =
            known.fold(equation[WIDTH - 1], |rest, (&a, solved)| rest - a * solved[WIDTH - 1]);
        equation[WIDTH - 1] = rest.over(equation[0]);
    }
    Ok(())
}

fn subtract<T: Scalar, const WIDTH: usize>(pivot: &[T; WIDTH], other: &mut [T; WIDTH]) {
    let factor = other[0].over(pivot[0]);
    other.iter_mut().zip(pivot).for_each(|(other, &pivot)| *other -= factor * pivot);
}

fn rotate<T: Scalar, const WIDTH: usize>(pivot: &mut [T; WIDTH], other: &mut [T; WIDTH]) {
    let length = pivot[0].length_with(other[0]);
    let (cos, sin) = (pivot[0].over_real(length), other[0].over_real(length));
    // A rotation rounds where elimination would cancel exactly. Without this, a singular system
    // would end in a pivot made of that rounding alone, and pass for a regular one.
    let noise = (0..3).fold(T::Real::EPSILON, |noise, _| noise + noise);
    for (col, (upper, lower)) in pivot.iter_mut().zip(other).enumerate() {
        let (kept, taken) = (cos * *lower, sin * *upper);
        *upper = cos.conj() * *upper + sin.conj() * *lower;
        *lower = kept - taken;
        if col < WIDTH - 1 && lower.size() < noise * kept.size() {
            *lower = T::ZERO;
        }
    }
}
