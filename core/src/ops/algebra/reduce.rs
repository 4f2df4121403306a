//! Sums, counts and norms: of each row, of each column, and of the whole matrix.

use super::rows::CsrRows;
use crate::descriptor::Direction;
use crate::scalar::magnitude::Magnitude;
use crate::{Array, Error, Index, Real, Scalar, Value};

/// The norm of a row or a column. It is NaN if an element is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Norm {
    /// The sum of the magnitudes.
    One,
    /// The Euclidean length, without overflow or underflow on the way.
    Two,
    /// The largest magnitude.
    Infinity,
}

impl Norm {
    /// The norm of a vector whose two parts have the norms `a` and `b`.
    #[inline(always)]
    pub fn join<R: Real>(self, a: R, b: R) -> R {
        match self {
            Self::One => a + b,
            Self::Two => Magnitude::length_with(a, b),
            Self::Infinity if a >= b => a,
            Self::Infinity if a < b => b,
            Self::Infinity => a + b,
        }
    }
}

/// The norm of a matrix. It is NaN if an element is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum MatrixNorm {
    /// The largest sum of magnitudes in a column.
    One,
    /// The largest sum of magnitudes in a row.
    Infinity,
    /// The Euclidean length of all elements, without overflow or underflow on the way.
    Frobenius,
    /// The largest magnitude.
    Max,
}

/// The number of entries in each row, with stored zeros and repeats.
pub fn row_counts<'a, T: Value, I: Index, O: Index>(
    a: impl Into<CsrRows<'a, T, I, O>>,
) -> impl ExactSizeIterator<Item = O> {
    a.into().band.spans().map(|span| O::truncate(span.end.wrapping_sub(span.start)))
}

/// Writes the number of entries in each column to `out`, with stored zeros and repeats.
///
/// # Errors
/// `out` does not have an element for each column.
pub fn col_counts<'a, T: Value, I: Index, O: Index>(
    a: impl Into<CsrRows<'a, T, I, O>>,
    out: &mut [O],
) -> Result<(), Error> {
    scatter(a.into(), out, |count, _| O::truncate(count.to_usize() + 1))
}

/// Writes the sum of each row, or of each column, to `out`.
///
/// # Errors
/// `out` does not have an element for each.
#[inline(always)]
pub fn sums<'a, T: Scalar, I: Index, O: Index>(
    a: impl Into<CsrRows<'a, T, I, O>>,
    direction: Direction,
    out: &mut [T],
) -> Result<(), Error> {
    match direction {
        Direction::Row => gather(a.into(), out, |row| fold(row, |value| value, T::add)),
        _ => scatter(a.into(), out, T::add),
    }
}

/// Writes the norm of each row, or of each column, to `out`.
///
/// # Errors
/// `out` does not have an element for each, or a row is not sorted.
#[inline(always)]
pub fn norms<'a, T: Scalar, I: Index, O: Index>(
    a: impl Into<CsrRows<'a, T, I, O>>,
    direction: Direction,
    norm: Norm,
    out: &mut [T::Real],
) -> Result<(), Error> {
    let a = a.into().sorted()?;
    match (direction, norm) {
        (Direction::Row, _) => gather(a, out, |row| vector_norm(row, norm)),
        (_, Norm::Two) if a.values().iter().fold(true, |all, &at| all & can_square(at)) => {
            scatter(a, out, |sum, value| sum + square(value))?;
            out.iter_mut().for_each(|sum| *sum = sum.sqrt());
            Ok(())
        }
        (_, Norm::One) => scatter(a, out, |sum, value| sum + value.abs()),
        _ => scatter(a, out, |so_far, value| norm.join(so_far, value.abs())),
    }
}

/// A norm of the whole matrix. Only [`MatrixNorm::One`] needs a workspace, of one for each column.
///
/// # Errors
/// A row is not sorted, or `workspace` is too short.
#[inline(always)]
pub fn norm<'a, T: Scalar, I: Index, O: Index>(
    a: impl Into<CsrRows<'a, T, I, O>>,
    norm: MatrixNorm,
    workspace: &mut [T::Real],
) -> Result<T::Real, Error> {
    let a = a.into().sorted()?;
    Ok(match norm {
        MatrixNorm::One => {
            Array::Workspace.check_room(a.shape().1, workspace.len())?;
            let sums = workspace.get_mut(..a.shape().1).unwrap_or_default();
            scatter(a, sums, |sum, value| sum + value.abs())?;
            vector_norm(sums, Norm::Infinity)
        }
        MatrixNorm::Infinity => (a.iter().map(|row| vector_norm(row.values(), Norm::One)))
            .fold(Value::ZERO, |most, sum| Norm::Infinity.join(most, sum)),
        MatrixNorm::Frobenius => {
            // In pieces, so that small terms are not lost beside the sum of millions.
            let pieces = a.values().chunks(1 << 14).map(|piece| vector_norm(piece, Norm::Two));
            Real::from_f64(pieces.fold(0.0, |so_far, piece| Norm::Two.join(so_far, piece.to_f64())))
        }
        MatrixNorm::Max => vector_norm(a.values(), Norm::Infinity),
    })
}

/// The norm of a dense vector.
#[inline(always)]
pub fn vector_norm<T: Scalar>(values: &[T], norm: Norm) -> T::Real {
    match norm {
        Norm::One => fold(values, T::abs, |a, b| a + b),
        Norm::Infinity => fold(values, T::abs, |a, b| Norm::Infinity.join(a, b)),
        Norm::Two => match fold(values, square, |a, b| a + b) {
            sum if sum.is_finite() && sum >= least_square() => sum.sqrt(),
            _ => values.iter().fold(Value::ZERO, |so_far, at| Norm::Two.join(so_far, at.abs())),
        },
    }
}

#[inline(always)]
fn square<T: Scalar>(value: T) -> T::Real {
    (value * value.conj()).re()
}

/// The least sum of squares in which those that underflow do not matter.
#[inline(always)]
fn least_square<R: Real>() -> R {
    R::MIN_POSITIVE / R::EPSILON
}

/// Whether the square keeps its precision, and 1 / ε such squares can be added.
#[inline(always)]
fn can_square<T: Scalar>(value: T) -> bool {
    let (square, least) = (square(value), least_square::<T::Real>());
    ((square >= least) & (square * least <= Value::ONE)) | (value == T::ZERO)
}

/// Joins the `term` of each value. Long runs keep several partial results, which vectorises.
#[inline(always)]
fn fold<T: Copy, S: Value>(values: &[T], term: impl Fn(T) -> S, join: impl Fn(S, S) -> S) -> S {
    const LANES: usize = 16;
    let (groups, rest) = values.as_chunks::<LANES>();
    let mut total = S::ZERO;
    if !groups.is_empty() {
        let mut lanes = [S::ZERO; LANES];
        for group in groups {
            lanes.iter_mut().zip(group).for_each(|(lane, &at)| *lane = join(*lane, term(at)));
        }
        let quarters = lanes.as_chunks::<4>().0.iter();
        let [a, b, c, d] = quarters.fold([S::ZERO; 4], |[a, b, c, d], &[e, f, g, h]| {
            [join(a, e), join(b, f), join(c, g), join(d, h)]
        });
        total = join(join(a, c), join(b, d));
    }
    rest.iter().fold(total, |total, &value| join(total, term(value)))
}

/// Sets each element of `out` to what `reduce` makes of a row.
#[inline(always)]
fn gather<T: Value, I: Index, O: Index, S>(
    a: CsrRows<'_, T, I, O>,
    out: &mut [S],
    reduce: impl Fn(&[T]) -> S,
) -> Result<(), Error> {
    Array::Y.check_length(a.shape().0, out.len())?;
    for (out, span) in out.iter_mut().zip(a.band.spans()) {
        *out = reduce(a.values().get(span).unwrap_or_default());
    }
    Ok(())
}

/// Folds the values of each column into its element of `out`, from zero.
#[inline(always)]
fn scatter<T: Value, I: Index, O: Index, S: Copy + Default>(
    a: CsrRows<'_, T, I, O>,
    out: &mut [S],
    step: impl Fn(S, T) -> S,
) -> Result<(), Error> {
    Array::Y.check_length(a.shape().1, out.len())?;
    out.fill(S::default());
    for (col, value) in a.joined().entries() {
        if let Some(so_far) = out.get_mut(col) {
            *so_far = step(*so_far, value);
        }
    }
    Ok(())
}
