//! Matrices that are made of others: block matrices and Kronecker products.

use core::ops::Range;

use super::expression::{Emit, Expression, Sink};
use super::rows::{CsrRows, Row};
use crate::{Error, Index, Scalar, Value};

/// A block of a larger matrix, after the row and the column of its top left corner.
pub type Placed<'a, T, I = u32, O = I> = ((usize, usize), CsrRows<'a, T, I, O>);

/// The matrix of `shape` that holds `blocks`, and is zero elsewhere.
///
/// Each block lies either right of the one before, in the same rows, or below it.
///
/// ```
/// use sparsely_core::algebra::{self, Expression};
/// use sparsely_core::CsrFixed;
///
/// type Small = CsrFixed<f32, u16, 5, 8>;
/// let a: Small = algebra::from_diagonals((2, 2), &[(0, &[1.0, 2.0])])?.evaluate()?;
/// let corners = [(0, 0), (0, 2), (2, 0)].map(|corner| (corner, (&a).into()));
/// let saddle: Small = algebra::blocks((4, 4), &corners)?.evaluate()?;
/// assert_eq!(saddle.values(), [1.0, 1.0, 2.0, 2.0, 1.0, 2.0]);
/// # Ok::<(), sparsely_core::Error>(())
/// ```
///
/// # Errors
/// [`Error::BadBlock`] names the first block that is out of place, or reaches outside `shape`.
pub fn blocks<'a, T: Value, I: Index, O: Index>(
    shape: (usize, usize),
    blocks: &'a [Placed<'a, T, I, O>],
) -> Result<impl Expression<T> + 'a, Error> {
    let (mut above, mut left) = (0..0, 0);
    for (position, block @ &((_, col), matrix)) in blocks.iter().enumerate() {
        let (rows, right) = (rows_of(block), col.saturating_add(matrix.shape().1));
        let follows = rows.start >= above.end || (rows == above && col >= left);
        let fits = rows.len() == matrix.shape().0 && right - col == matrix.shape().1;
        if !follows || !fits || rows.end > shape.0 || right > shape.1 {
            return Err(Error::BadBlock { position });
        }
        (above, left) = (rows, right);
    }
    Ok(Blocks { shape, blocks })
}

fn rows_of<T: Value, I: Index, O: Index>(((row, _), matrix): &Placed<'_, T, I, O>) -> Range<usize> {
    *row..row.saturating_add(matrix.shape().0)
}

struct Blocks<'a, T, I, O> {
    shape: (usize, usize),
    blocks: &'a [Placed<'a, T, I, O>],
}

impl<T: Value, I: Index, O: Index> Emit<T> for Blocks<'_, T, I, O> {
    fn size(&self) -> (usize, usize) {
        self.shape
    }

    fn work(&self) -> usize {
        self.blocks.iter().map(|(_, matrix)| matrix.work()).fold(0, usize::saturating_add)
    }

    #[inline(always)]
    fn emit(&self, mut rows: Range<usize>, out: &mut impl Sink<T>) {
        while !rows.is_empty() {
            let first = self.blocks.partition_point(|block| rows_of(block).end <= rows.start);
            let rest = self.blocks.get(first..).unwrap_or_default();
            let Range { start: top, end: bottom } =
                rest.first().map_or(rows.end..rows.end, rows_of);
            if rows.start < top {
                out.end_rows((rows.start..top.min(rows.end)).map(|_| 0));
                rows.start = top;
                continue;
            }
            let side_by_side = rest.partition_point(|&((row, _), _)| row == top);
            let inside = rows.start - top..bottom.min(rows.end) - top;
            match rest.get(..side_by_side).unwrap_or_default() {
                [((_, shift), alone)] => alone.slice(inside).copy_to(out, *shift),
                several => {
                    for row in inside {
                        for ((_, shift), block) in several {
                            out.extend(block.row(row).entries().map(|at| (at.0 + shift, at.1)));
                        }
                        out.end_row();
                    }
                }
            }
            rows.start = bottom;
        }
    }
}

/// The Kronecker product: a copy of `b` in the place of each entry of `a`, scaled by it.
///
/// # Errors
/// [`Error::IndexOverflow`] if its size does not fit `usize`.
pub fn kron<'a, T: Scalar, I: Index, O: Index>(
    a: impl Into<CsrRows<'a, T, I, O>>,
    b: impl Into<CsrRows<'a, T, I, O>>,
) -> Result<impl Expression<T> + 'a, Error> {
    let (a, b) = (a.into(), b.into());
    let times = |a: usize, b| a.checked_mul(b).ok_or(Error::IndexOverflow);
    times(a.values().len(), b.values().len())?;
    let shape = (times(a.shape().0, b.shape().0)?, times(a.shape().1, b.shape().1)?);
    Ok(Kron { a, b, shape })
}

struct Kron<'a, T, I, O> {
    a: CsrRows<'a, T, I, O>,
    b: CsrRows<'a, T, I, O>,
    shape: (usize, usize),
}

impl<'a, T: Scalar, I: Index, O: Index> Kron<'a, T, I, O> {
    /// The row of `a` and the row of `b` that make each of `rows`.
    #[inline(always)]
    fn factors(&self, rows: Range<usize>) -> impl Iterator<Item = [Row<'a, T, I>; 2]> {
        let height = self.b.shape().0.max(1);
        let (mut i, mut k) = (rows.start / height, rows.start % height);
        rows.map(move |_| {
            let factors = [self.a.row(i), self.b.row(k)];
            (i, k) = if k + 1 < height { (i, k + 1) } else { (i + 1, 0) };
            factors
        })
    }
}

impl<T: Scalar, I: Index, O: Index> Emit<T> for Kron<'_, T, I, O> {
    fn size(&self) -> (usize, usize) {
        self.shape
    }

    fn work(&self) -> usize {
        self.a.work().saturating_mul(self.b.work())
    }

    #[inline(always)]
    fn emit(&self, rows: Range<usize>, out: &mut impl Sink<T>) {
        let width = self.b.shape().1;
        for [a, b] in self.factors(rows) {
            for (block, factor) in a.entries() {
                out.extend(b.entries().map(|(col, value)| (block * width + col, factor * value)));
            }
            out.end_row();
        }
    }

    fn count(&self, rows: Range<usize>) -> usize {
        self.factors(rows).map(|[a, b]| a.len() * b.len()).sum()
    }
}
