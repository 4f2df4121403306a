//! One row of a sparse product: its columns, and its values.

use std::array::from_fn;
use std::ops::Range;

use super::columns::ColumnSet;
use crate::analysis::{Rows, names_scattered_rows};
use crate::internal::scaled;
use crate::runtime::vector::prefetch;
use crate::{Index, Scalar, SpgemmValues};

/// How many entries of `A` ahead of its use a row of `B` is asked for.
const AHEAD: usize = 8;

/// The most rows with the same columns that are summed together, in a vector.
pub(super) const BLOCK: usize = 4;

/// The patterns of `A`, `B` and `D`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Factors<'a, N> {
    pub(super) a: Rows<'a, N>,
    pub(super) b: Rows<'a, N>,
    pub(super) d: Option<Rows<'a, N>>,
    /// Whether the rows of `B` are needed in no order that the processor foresees.
    pub(super) scattered: bool,
}

impl<'a, N: Index> Factors<'a, N> {
    pub(super) fn new(a: Rows<'a, N>, b: Rows<'a, N>, d: Option<Rows<'a, N>>) -> Self {
        Self { a, b, d, scattered: names_scattered_rows(a.cols) }
    }

    /// The number of terms in one row of `C`.
    #[inline(always)]
    pub(super) fn terms(&self, row: usize) -> usize {
        let lengths = cols(self.a, row).map(|inner| self.b.span(inner).len());
        lengths.fold(self.d.map_or(0, |d| d.span(row).len()), usize::saturating_add)
    }

    /// How far the columns of the row before `row` of `C` must move to be its own, if the operands
    /// show that: not at all among the rows of a block, and by one along a line of a grid.
    /// `shifts` has the [`shift`] of each row of `B`.
    #[inline(always)]
    pub(super) fn shift(&self, row: usize, shifts: &[Option<u8>]) -> Option<usize> {
        let shift = shift(self.a, row)?;
        let holds = (shift == 0 || cols(self.a, row).all(|inner| shifts[inner] == Some(1)))
            && self.d.is_none_or(|d| {
                d.span(row - 1).len() + d.span(row).len() == 0 || self::shift(d, row) == Some(shift)
            });
        holds.then_some(shift)
    }

    /// Adds the columns of one row of `C` to `set`.
    #[inline(always)]
    pub(super) fn mark(&self, row: usize, set: &mut ColumnSet<N>) {
        let rows = cols(self.a, row).map(|inner| (self.b, inner));
        for (matrix, row) in rows.chain(self.d.map(|d| (d, row))) {
            set.extend(cols(matrix, row).map(|col| (col, ())), |_, ()| ());
        }
    }

    /// Adds the values of one row of `C` to `sums`, by column, and its columns to any `set`.
    ///
    /// Short rows need the registers that a function of its own has, and gain from knowing the base
    /// and the offsets' width.
    #[inline(never)]
    pub(super) fn add<T: Scalar>(
        &self,
        row: usize,
        values: &SpgemmValues<'_, T>,
        set: Option<&mut ColumnSet<N>>,
        sums: &mut [T],
    ) {
        let usual = self.a.if_usual().zip(self.b.if_usual()).map(|(a, b)| Self { a, b, ..*self });
        match (usual, set) {
            (Some(usual), Some(set)) => {
                let sums = &mut sums[..set.width()];
                usual.add_terms(row, values, Some(set), sums);
            }
            (Some(usual), None) => usual.add_terms(row, values, None, sums),
            (None, set) => self.add_terms(row, values, set, sums),
        }
    }

    #[inline(always)]
    fn add_terms<T: Scalar>(
        &self,
        row: usize,
        values: &SpgemmValues<'_, T>,
        mut set: Option<&mut ColumnSet<N>>,
        sums: &mut [T],
    ) {
        let ((alpha, a, b), (beta, d)) = (values.product(), values.addend());
        for (at, inner) in self.a.span(row).zip(cols(self.a, row)) {
            self.ask_ahead(at, b);
            let (factor, terms) = (scaled(alpha, a[at]), entries(self.b, inner, b));
            let mut add = |col: usize, value| sums[col] += factor * value;
            match &mut set {
                Some(set) => set.extend(terms, add),
                None => terms.for_each(|(col, value)| add(col, value)),
            }
        }
        if let Some(addend) = self.d {
            if let Some(set) = set {
                set.extend(cols(addend, row).map(|col| (col, ())), |_, ()| ());
            }
            if beta != T::ZERO {
                entries(addend, row, d).for_each(|(col, value)| sums[col] += scaled(beta, value));
            }
        }
    }

    /// How many of `rows`, from the first on, have the same columns in `A`: at most a block's.
    #[inline(always)]
    pub(super) fn block_height(&self, rows: Range<usize>) -> usize {
        let most = rows.len().min(BLOCK);
        (1..most).find(|more| shift(self.a, rows.start + more) != Some(0)).unwrap_or(most)
    }

    /// Adds the values of a block of `height` rows to `sums`, a row to a lane, and its columns to
    /// `set`. Rows of `B` that have the same columns are taken up to three at a time.
    #[inline(always)]
    pub(super) fn add_block<T: Scalar>(
        &self,
        (row, height): (usize, usize),
        values: &SpgemmValues<'_, T>,
        shifts: &[Option<u8>],
        set: &mut ColumnSet<N>,
        sums: &mut [[T; BLOCK]],
    ) {
        let ((alpha, a, b), span) = (values.product(), self.a.span(row));
        let (inners, a) = (&self.a.cols[span.clone()], &a[span.start..][..height * span.len()]);
        let mut at = 0;
        while at < inners.len() {
            let inner = self.a.col(inners[at]);
            let follows = |more: usize| {
                inners.get(at + more).is_some_and(|&next| {
                    self.a.col(next) == inner + more && shifts[inner + more] == Some(0)
                })
            };
            let a = (alpha, &a[at..], inners.len(), height);
            at += match (follows(1), follows(2)) {
                (true, true) => add_rows::<3, _, _>(self.b, inner, lanes(a), b, set, sums),
                (true, false) => add_rows::<2, _, _>(self.b, inner, lanes(a), b, set, sums),
                _ => add_rows::<1, _, _>(self.b, inner, lanes(a), b, set, sums),
            };
        }
    }

    /// Asks for the part of `B` that a later entry of `A` than `at` will need.
    #[inline(always)]
    fn ask_ahead<T>(&self, at: usize, values: &[T]) {
        if self.scattered
            && let Some(later) = self.a.cols.get(at + AHEAD..=at + 2 * AHEAD)
        {
            self.b.prefetch_start(later[AHEAD].to_usize());
            let span = self.b.span(self.a.col(later[0]));
            for index in [span.start, span.end] {
                prefetch(self.b.cols, index);
                prefetch(values, index);
            }
        }
    }
}

/// The first `K` columns of `height` rows of `len` values, times `alpha`, a row to a lane.
#[inline(always)]
fn lanes<const K: usize, T: Scalar>(
    (alpha, values, len, height): (T, &[T], usize, usize),
) -> [[T; BLOCK]; K] {
    let mut columns = [[T::ZERO; BLOCK]; K];
    for (col, lanes) in columns.iter_mut().enumerate() {
        for (lane, to) in lanes.iter_mut().enumerate() {
            // A spare lane repeats the last row, which meets no number that the others do not.
            *to = scaled(alpha, values[lane.min(height - 1) * len + col]);
        }
    }
    columns
}

/// Adds `K` rows of `B` from `first` on, which have the same columns, and returns `K`.
#[inline(always)]
fn add_rows<const K: usize, T: Scalar, N: Index>(
    b: Rows<'_, N>,
    first: usize,
    factors: [[T; BLOCK]; K],
    values: &[T],
    set: &mut ColumnSet<N>,
    sums: &mut [[T; BLOCK]],
) -> usize {
    let span = b.span(first);
    let values: [_; K] = from_fn(|row| &values[span.start + row * span.len()..][..span.len()]);
    set.extend(cols(b, first).zip(0..span.len()), |col, at| {
        let mut lanes = sums[col];
        for row in 0..K {
            for lane in 0..BLOCK {
                lanes[lane] += factors[row][lane] * values[row][at];
            }
        }
        sums[col] = lanes;
    });
    K
}

#[inline(always)]
fn cols<N: Index>(matrix: Rows<'_, N>, row: usize) -> impl Iterator<Item = usize> {
    matrix.cols[matrix.span(row)].iter().map(move |&col| matrix.col(col))
}

#[inline(always)]
fn entries<'a, N: Index, T: Copy>(
    matrix: Rows<'a, N>,
    row: usize,
    values: &'a [T],
) -> impl Iterator<Item = (usize, T)> {
    let span = matrix.span(row);
    matrix.cols[span.clone()]
        .iter()
        .zip(&values[span])
        .map(move |(&col, &value)| (matrix.col(col), value))
}

/// Zero or one, if `row` has the columns of the row before it, each that much further right.
#[inline(always)]
pub(super) fn shift<N: Index>(matrix: Rows<'_, N>, row: usize) -> Option<usize> {
    let (before, cols) = (&matrix.cols[matrix.span(row - 1)], &matrix.cols[matrix.span(row)]);
    let step = |(before, col): (&N, &N)| col.to_usize().wrapping_sub(before.to_usize());
    let (first, last) =
        (step(before.first().zip(cols.first())?), step(before.last().zip(cols.last())?));
    // Most rows of an irregular matrix fail this one test, which has no branch of its own.
    let is_likely = (before.len() == cols.len()) & (first == last) & (first <= 1);
    (is_likely && before.iter().zip(cols).all(|pair| step(pair) == first)).then_some(first)
}
