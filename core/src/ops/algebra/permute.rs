//! Renumbering rows and columns.

use core::ops::Range;

use super::expression::{Emit, Expression, Sink};
use super::rows::CsrRows;
use crate::{Array, Error, Index, Permutation, Storage, Value};

/// `P A Qᵀ`, in which `rows` is `P` and `cols` is `Q`. Pass one permutation twice to keep a symmetry.
///
/// # Errors
/// A permutation has the wrong length.
pub fn permute<'a, T: Value, I: Index, O: Index, N: Index>(
    a: impl Into<CsrRows<'a, T, I, O>>,
    rows: &'a Permutation<impl Storage<Item = N>>,
    cols: &'a Permutation<impl Storage<Item = N>>,
) -> Result<impl Expression<T> + 'a, Error> {
    let a = a.into();
    Array::Rows.check_length(a.shape().0, rows.len())?;
    Array::Cols.check_length(a.shape().1, cols.len())?;
    Ok(Permuted { a, old_rows: rows.order(), new_cols: cols.positions() })
}

struct Permuted<'a, T, I, O, N> {
    a: CsrRows<'a, T, I, O>,
    old_rows: &'a [N],
    new_cols: &'a [N],
}

impl<T: Value, I: Index, O: Index, N: Index> Emit<T> for Permuted<'_, T, I, O, N> {
    fn size(&self) -> (usize, usize) {
        self.a.shape()
    }

    fn work(&self) -> usize {
        self.a.work()
    }

    #[inline(always)]
    fn emit(&self, rows: Range<usize>, out: &mut impl Sink<T>) {
        let new_col = |old| self.new_cols.get(old).map_or(0, |new: &N| new.to_usize());
        for new in rows {
            let old = self.a.listed_row(self.old_rows, new, out);
            out.extend(old.entries().map(|(col, value)| (new_col(col), value)));
            out.sort_row();
            out.end_row();
        }
    }
}
