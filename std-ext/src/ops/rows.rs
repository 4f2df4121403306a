//! `op(A)` as rows, whatever the format of `A`.

use std::convert::identity;
use std::ops::Range;

use super::allot::Allot;
use super::listing::{Listing, Slot};
use super::locality::is_scattered;
use crate::descriptor::Operation;
use crate::internal::{Operator, Term, conjugated};
use crate::vector::stream;
use crate::{AnyPattern, Error, Index, Scalar};

/// CSR arrays whose entries hold an `S`, which `decode` turns into the value.
pub(super) struct Rows<'a, O, I, S, F> {
    pub(super) offsets: &'a [O],
    pub(super) cols: &'a [I],
    pub(super) base: usize,
    pub(super) items: &'a [S],
    pub(super) decode: F,
}

impl<'a, O: Index, I: Index, S: Copy, F> Rows<'a, O, I, S, F> {
    /// The entries of each of `rows`, as a range.
    #[inline(always)]
    pub(super) fn spans(&self, rows: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let (offsets, base) = (&self.offsets[rows.start..=rows.end], self.base);
        offsets.array_windows().map(move |[from, to]| from.to_usize() - base..to.to_usize() - base)
    }

    /// The sum of the entries in `span`, each times its element of `x`.
    #[inline(always)]
    pub(super) fn dot<T: Scalar>(&self, span: Range<usize>, x: &[T]) -> T
    where
        F: Fn(S) -> T,
    {
        let term = |col: I, item| (self.decode)(item) * x[col.to_usize().wrapping_sub(self.base)];
        sum_terms(&self.cols[span.clone()], &self.items[span], term, |_| ())
    }
}

/// The sum of `term` over two arrays of one length, in an order that only that length decides.
/// `before_four` is called with the number of each four terms, and may prefetch.
#[inline(always)]
pub(super) fn sum_terms<I: Copy, S: Copy, T: Scalar>(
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

/// Work on [`Rows`] of any types.
pub(super) trait Visit<T> {
    fn visit<O: Index, I: Index, S: Copy + Sync>(
        self,
        rows: Rows<'_, O, I, S, impl Fn(S) -> T + Sync>,
    );
}

/// How a plan reaches the rows of `op(A)`.
#[derive(Debug)]
pub(super) enum Access<'a, O, I> {
    /// The format stores them.
    Stored { offsets: &'a [O], cols: &'a [I], base: usize, conjugate: bool },
    /// The plan has listed them. Values that already stand in their order need no slots.
    Listed { listing: Listing<Slot>, in_order: bool },
}

impl<'a, O: Index, I: Index> Access<'a, O, I> {
    /// `None` if the rows would have to be listed, but `may_list` or the size forbids that.
    pub(super) fn new(
        operator: Operator,
        pattern: AnyPattern<&'a [O], &'a [I]>,
        may_list: bool,
        allot: &mut Allot<'_>,
    ) -> Result<Option<Self>, Error> {
        let stored = match pattern {
            AnyPattern::Csr(csr) => Some(csr.into_arrays()),
            AnyPattern::Csc(csc) => Some(csc.into_arrays()),
            _ => None,
        };
        if let Some((offsets, cols)) = stored.filter(|_| operator.rows(&pattern).is_some()) {
            let conjugate = operator.operation == Operation::ConjugateTranspose;
            return Ok(Some(Self::Stored {
                offsets,
                cols,
                base: pattern.base() as usize,
                conjugate,
            }));
        }
        if !may_list || !Slot::covers(&pattern) {
            return Ok(None);
        }
        let slot = |term: Term| Some(Slot::new(term.slot, term.conjugate));
        let mut listing = Listing::new(operator, &pattern, Slot::ONE, slot, allot)?;
        let in_order =
            listing.items.iter().enumerate().all(|(at, &slot)| slot == Slot::new(at, false));
        if in_order {
            listing.items = Vec::new();
        }
        Ok(Some(Self::Listed { listing, in_order }))
    }

    /// The number of entries before `row`.
    pub(super) fn start(&self, row: usize) -> usize {
        match self {
            Self::Stored { offsets, base, .. } => offsets[row].to_usize() - base,
            Self::Listed { listing, .. } => listing.offsets[row] as usize,
        }
    }

    /// See [`is_scattered`].
    pub(super) fn is_scattered(&self, shift: u32) -> bool {
        match self {
            Self::Stored { cols, .. } => is_scattered(cols, shift),
            Self::Listed { listing, .. } => is_scattered(&listing.cols, shift),
        }
    }

    /// Hands `work` the rows of the matrix that has these `values`.
    pub(super) fn with_values<T: Scalar>(&self, values: &[T], work: impl Visit<T>) {
        match *self {
            Self::Stored { offsets, cols, base, conjugate } => {
                let decode = move |value| conjugated(conjugate, value);
                work.visit(Rows { offsets, cols, base, items: values, decode });
            }
            Self::Listed { ref listing, in_order } => listing.with_values(in_order, values, work),
        }
    }
}

impl Listing<Slot> {
    /// Kept apart so that the kernels are not compiled again for each of the caller's index types.
    fn with_values<T: Scalar>(&self, in_order: bool, values: &[T], work: impl Visit<T>) {
        let Self { offsets, cols, items, .. } = self;
        if in_order {
            work.visit(Rows { offsets, cols, base: 0, items: values, decode: identity });
        } else {
            work.visit(Rows { offsets, cols, base: 0, items, decode: slot_reader(values) });
        }
    }
}

fn slot_reader<T: Scalar>(values: &[T]) -> impl Fn(Slot) -> T + Sync {
    move |slot| slot.value(values)
}
