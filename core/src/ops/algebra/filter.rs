//! Keeping some of the entries.

use core::ops::Range;

use super::expression::{Emit, Expression, Sink};
use super::rows::CsrRows;
use crate::{Entry, Index, Value};

/// The entries for which `keep` is true. It may be asked twice, and must give the same answers.
///
/// To drop the others in place, see [`Csr::retain`](crate::Csr::retain).
pub fn filter<'a, T: Value, I: Index, O: Index>(
    a: impl Into<CsrRows<'a, T, I, O>>,
    keep: impl Fn(Entry<T>) -> bool + Sync,
) -> impl Expression<T> {
    Filter { a: a.into(), keep }
}

/// The entries on and below a diagonal, which lies `offset` columns right of the main one.
pub fn tril<'a, T: Value, I: Index, O: Index>(
    a: impl Into<CsrRows<'a, T, I, O>>,
    offset: isize,
) -> impl Expression<T> {
    Filter { a: a.into(), keep: is_left_of(offset, 1, true) }
}

/// The entries on and above a diagonal, which lies `offset` columns right of the main one.
pub fn triu<'a, T: Value, I: Index, O: Index>(
    a: impl Into<CsrRows<'a, T, I, O>>,
    offset: isize,
) -> impl Expression<T> {
    Filter { a: a.into(), keep: is_left_of(offset, 0, false) }
}

/// Tests that an entry is, or is not, left of the diagonal at `offset + more`.
fn is_left_of<T>(offset: isize, more: usize, is: bool) -> impl Fn(Entry<T>) -> bool {
    move |at| (at.col < (at.row + more).saturating_add_signed(offset)) == is
}

struct Filter<'a, T, I, O, F> {
    a: CsrRows<'a, T, I, O>,
    keep: F,
}

impl<T: Value, I: Index, O: Index, F: Fn(Entry<T>) -> bool + Sync> Emit<T>
    for Filter<'_, T, I, O, F>
{
    fn size(&self) -> (usize, usize) {
        self.a.shape()
    }

    fn work(&self) -> usize {
        self.a.work()
    }

    fn most(&self, rows: Range<usize>) -> Option<usize> {
        Some(self.a.slice(rows).values().len())
    }

    #[inline(always)]
    fn emit(&self, rows: Range<usize>, out: &mut impl Sink<T>) {
        for (row, entries) in rows.clone().zip(self.a.slice(rows).iter()) {
            for (col, value) in entries.entries() {
                out.push_if((self.keep)(Entry { row, col, value }), col, value);
            }
            out.end_row();
        }
    }
}
