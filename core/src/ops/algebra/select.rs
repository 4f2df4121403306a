//! Submatrices, by range and by list.

use core::ops::{Range, RangeFrom, RangeFull, RangeInclusive, RangeTo};

use super::expression::{Emit, Expression, Sink};
use super::rows::{CsrRows, Row};
use crate::matrix::pairs::pairs;
use crate::{Array, Error, Index, Value};

/// Which rows or columns to take. Ranges, and borrowed slices, arrays and vectors, convert to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Selection<'a> {
    /// From the first number up to but without the second, or else to the end.
    Range(usize, Option<usize>),
    /// These, in this order. They may repeat.
    List(&'a [usize]),
}

macro_rules! selections {
    ($($(#[$meta:meta])* $type:ty $(, const $len:ident)?: |$this:pat_param| $selection:expr;)+) => {$(
        $(#[$meta])*
        impl<'a $(, const $len: usize)?> From<$type> for Selection<'a> {
            fn from($this: $type) -> Self {
                $selection
            }
        }
    )+};
}

selections! {
    RangeFull: |_| Self::Range(0, None);
    RangeFrom<usize>: |range| Self::Range(range.start, None);
    RangeTo<usize>: |range| Self::Range(0, Some(range.end));
    Range<usize>: |range| Self::Range(range.start, Some(range.end));
    RangeInclusive<usize>: |range| Self::Range(*range.start(), Some(range.end().saturating_add(1)));
    &'a [usize]: |list| Self::List(list);
    &'a [usize; N], const N: |list| Self::List(list);
    #[cfg(feature = "alloc")]
    &'a alloc::vec::Vec<usize>: |list| Self::List(list);
}

impl Selection<'_> {
    /// How many of `len` rows or columns it takes.
    fn count(self, array: Array, len: usize) -> Result<usize, Error> {
        match self {
            Self::Range(start, end) => {
                let end = end.unwrap_or(len);
                let count = end.checked_sub(start).filter(|_| end <= len);
                count.ok_or(Error::BadRange { start, end, len })
            }
            Self::List(list) => match list.iter().position(|&index| index >= len) {
                Some(position) => Err(Error::BadIndex { array, position }),
                None => Ok(list.len()),
            },
        }
    }
}

/// The length of the workspace of [`submatrix`] for a matrix of `width` columns: none for a range.
pub fn submatrix_workspace<'a>(width: usize, cols: impl Into<Selection<'a>>) -> usize {
    match cols.into() {
        Selection::Range(..) => 0,
        Selection::List(list) => width.saturating_add(list.len()),
    }
}

/// The elements that lie in both `rows` and `cols`.
///
/// ```
/// use sparsely_core::algebra::{self, Expression};
/// use sparsely_core::CsrFixed;
///
/// type Small = CsrFixed<f32, u16, 4, 8>;
/// let a: Small = algebra::from_diagonals((3, 3), &[(0, &[1.0, 2.0, 3.0])])?.evaluate()?;
/// let b: Small = algebra::submatrix(&a, &[2, 0], 1.., &mut [])?.evaluate()?;
/// assert_eq!((b.shape(), b.get(0, 1), b.nnz()), ((2, 2), Some(3.0), 1));
/// # Ok::<(), sparsely_core::Error>(())
/// ```
///
/// # Errors
/// A selection reaches outside the matrix, a list of columns is too long for the index type, or
/// `workspace` is shorter than [`submatrix_workspace`].
pub fn submatrix<'a, T: Value, I: Index, O: Index>(
    a: impl Into<CsrRows<'a, T, I, O>>,
    rows: impl Into<Selection<'a>>,
    cols: impl Into<Selection<'a>>,
    workspace: &'a mut [I],
) -> Result<impl Expression<T> + 'a, Error> {
    Submatrix::new(a.into(), rows.into(), cols.into(), workspace)
}

struct Submatrix<'a, T, I, O> {
    a: CsrRows<'a, T, I, O>,
    shape: (usize, usize),
    rows: Selection<'a>,
    cols: Cols<'a, I>,
}

/// Where each column of the operand goes.
#[derive(Clone, Copy)]
enum Cols<'a, I> {
    All,
    /// These many, from this one on.
    Range {
        len: usize,
        start: usize,
    },
    /// To `first`, and from each new column on to its `next`, until that is padding.
    List {
        first: &'a [I],
        next: &'a [I],
        ascends: bool,
    },
}

impl<'a, T: Value, I: Index, O: Index> Submatrix<'a, T, I, O> {
    fn new(
        a: CsrRows<'a, T, I, O>,
        rows: Selection<'a>,
        cols: Selection<'a>,
        workspace: &'a mut [I],
    ) -> Result<Self, Error> {
        let (height, width) = a.shape();
        let shape = (rows.count(Array::Rows, height)?, cols.count(Array::Cols, width)?);
        Array::Workspace.check_room(submatrix_workspace(width, cols), workspace.len())?;
        let cols = match cols {
            Selection::Range(..) if shape.1 == width => Cols::All,
            Selection::Range(start, _) => Cols::Range { len: shape.1, start },
            Selection::List(list) => {
                I::from_usize(list.len()).ok_or(Error::IndexOverflow)?;
                let (first, next) = workspace.split_at_mut_checked(width).unwrap_or_default();
                first.fill(I::PADDING);
                let mut repeats = false;
                for (new, (&old, next)) in list.iter().zip(&mut *next).enumerate().rev() {
                    if let Some(first) = first.get_mut(old) {
                        *next = core::mem::replace(first, I::truncate(new));
                        repeats |= *next != I::PADDING;
                    }
                }
                Cols::List {
                    first,
                    next: if repeats { next } else { &[] },
                    ascends: pairs(list).all(|[a, b]| a <= b),
                }
            }
        };
        Ok(Self { a, shape, rows, cols })
    }
}

impl<T: Value, I: Index, O: Index> Emit<T> for Submatrix<'_, T, I, O> {
    fn size(&self) -> (usize, usize) {
        self.shape
    }

    fn work(&self) -> usize {
        match self.rows {
            Selection::Range(start, _) => self.a.slice(start..start + self.shape.0).work(),
            Selection::List(list) => {
                list.len().saturating_mul(self.a.work() / self.a.shape().0.max(1))
            }
        }
    }

    #[inline(always)]
    fn emit(&self, rows: Range<usize>, out: &mut impl Sink<T>) {
        if let (Selection::Range(start, _), Cols::All) = (self.rows, self.cols) {
            return self.a.slice(start + rows.start..start + rows.end).copy_to(out, 0);
        }
        for new in rows {
            let old = match self.rows {
                Selection::Range(start, _) => self.a.row(start + new),
                Selection::List(list) => self.a.listed_row(list, new, out),
            };
            self.cols.emit(old, out);
            out.end_row();
        }
    }

    fn most(&self, rows: Range<usize>) -> Option<usize> {
        match (self.rows, self.cols) {
            (Selection::Range(start, _), Cols::Range { .. } | Cols::List { next: [], .. }) => {
                Some(self.a.slice(start + rows.start..start + rows.end).values().len())
            }
            _ => None,
        }
    }
}

impl<I: Index> Cols<'_, I> {
    #[inline(always)]
    fn emit<T: Value>(self, row: Row<'_, T, I>, out: &mut impl Sink<T>) {
        match self {
            Self::All => out.extend(row.entries()),
            Self::Range { len, start } => {
                for (col, value) in row.entries() {
                    let new = col.wrapping_sub(start);
                    out.push_if(new < len, new, value);
                }
            }
            Self::List { first, next, ascends } => {
                for (col, value) in row.entries() {
                    let mut new = first.get(col).copied().unwrap_or(I::PADDING);
                    out.push_if(new != I::PADDING, new.to_usize(), value);
                    while let Some(&repeat) = next.get(new.to_usize())
                        && new != I::PADDING
                    {
                        out.push_if(repeat != I::PADDING, repeat.to_usize(), value);
                        new = repeat;
                    }
                }
                if !ascends {
                    out.sort_row();
                }
            }
        }
    }
}
