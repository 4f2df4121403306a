//! The sum over one row.

use crate::Scalar;
use crate::runtime::vector::stream;

/// The sum of `term` over two arrays of one length, in an order that only that length decides.
/// `before_four` is called with the number of each four terms, and may prefetch.
#[inline(always)]
pub(crate) fn sum_terms<I: Copy, S: Copy, T: Scalar>(
    cols: &[I],
    items: &[S],
    term: impl Fn(I, S) -> T,
    before_four: impl Fn(usize),
) -> T {
    let ((cols, last_cols), (items, last_items)) = (cols.as_chunks::<4>(), items.as_chunks::<4>());
    let mut sum = T::ZERO;
    for (number, (cols @ &[i, j, k, l], items @ &[a, b, c, d])) in
        cols.iter().zip(items).enumerate()
    {
        before_four(number);
        stream(cols);
        stream(items);
        // Only one addition in four waits for the one before.
        sum += (term(i, a) + term(j, b)) + (term(k, c) + term(l, d));
    }
    for (&col, &item) in last_cols.iter().zip(last_items) {
        sum += term(col, item);
    }
    sum
}
