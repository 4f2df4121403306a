//! One row of a sparse product: its columns, and its values.

use std::ops::Range;

use super::columns::ColumnSet;
use crate::internal::scaled;
use crate::ops::allot::Allot;
use crate::vector::prefetch;
use crate::{CsrPattern, Error, Index, Scalar, Spgemm, SpgemmValues};

/// How many entries of `A` ahead of its use a row of `B` is asked for.
const AHEAD: usize = 8;

#[derive(Clone, Copy, Debug)]
struct Lanes<'a, O, I> {
    offsets: &'a [O],
    cols: &'a [I],
    base: usize,
}

impl<'a, O: Index, I: Index> Lanes<'a, O, I> {
    fn new(pattern: CsrPattern<&'a [O], &'a [I]>) -> Self {
        let (base, (offsets, cols)) = (pattern.base() as usize, pattern.into_arrays());
        Self { offsets, cols, base }
    }

    #[inline(always)]
    fn span(&self, row: usize) -> Range<usize> {
        self.offsets[row].to_usize() - self.base..self.offsets[row + 1].to_usize() - self.base
    }

    #[inline(always)]
    fn cols(&self, span: Range<usize>) -> impl Iterator<Item = usize> + use<'a, O, I> {
        let base = self.base;
        self.cols[span].iter().map(move |col| col.to_usize() - base)
    }

    /// Each column of a row, as its word and its bit in a [`ColumnSet`].
    #[inline(always)]
    fn masks(&self, row: usize) -> impl Iterator<Item = (usize, u64)> + use<'a, O, I> {
        self.cols(self.span(row)).map(|col| (col / 64, 1 << (col % 64)))
    }

    /// Whether `row` has the columns of the row before it, each `shift` further right.
    #[inline(always)]
    fn repeats(&self, row: usize, shift: usize) -> bool {
        let (before, cols) = (&self.cols[self.span(row - 1)], &self.cols[self.span(row)]);
        before.len() == cols.len()
            && before.iter().zip(cols).all(|(p, q)| p.to_usize() + shift == q.to_usize())
    }

    /// Adds the `term` of each value of one row to `sums`.
    #[inline(always)]
    fn add_row<T: Scalar>(&self, row: usize, term: impl Fn(T) -> T, values: &[T], sums: &mut [T]) {
        let span = self.span(row);
        self.cols(span.clone())
            .zip(&values[span])
            .for_each(|(col, &value)| sums[col] += term(value));
    }
}

/// The rows of `B`, with the columns that share a word of a [`ColumnSet`] joined.
#[derive(Debug)]
struct Joined {
    offsets: Vec<usize>,
    masks: Vec<(usize, u64)>,
}

/// The patterns of `A`, `B` and `D`.
#[derive(Debug)]
pub(super) struct Operands<'a, O, I> {
    a: Lanes<'a, O, I>,
    b: Lanes<'a, O, I>,
    d: Option<Lanes<'a, O, I>>,
    joined: Option<Joined>,
    /// For each row of `B`, whether it is the one before, moved one column to the right.
    slides: Vec<bool>,
    /// Whether the rows of `B` are needed in no order that the processor foresees.
    scattered: bool,
}

impl<'a, O: Index, I: Index> Operands<'a, O, I> {
    pub(super) fn new(product: &Spgemm<'a, O, I>, allot: &mut Allot<'_>) -> Result<Self, Error> {
        let [a, b] = product.factors().map(Lanes::new);
        let breaks = b.cols.array_windows().filter(|[p, q]| p.to_usize() / 64 != q.to_usize() / 64);
        let words = breaks.count() + b.offsets.len();
        let joined = (words < b.cols.len() / 2).then(|| join(&b, words, allot)).transpose()?;
        let scattered = crate::ops::locality::is_scattered(a.cols, 0);
        let rows = b.offsets.len() - 1;
        let slides = allot.collect(rows, (0..rows).map(|row| row > 0 && b.repeats(row, 1)))?;
        Ok(Self { a, b, d: product.addend().map(Lanes::new), joined, slides, scattered })
    }

    /// Whether the columns of `A` follow no order that a cache would favour.
    pub(super) fn is_scattered(&self) -> bool {
        self.scattered
    }

    /// An estimate of the work in the rows before `row`.
    pub(super) fn work_before(&self, row: usize) -> usize {
        let per_entry = 1 + self.b.cols.len() / self.b.offsets.len();
        let entries = |lanes: &Lanes<'_, O, I>| lanes.offsets[row].to_usize();
        entries(&self.a)
            .saturating_mul(per_entry)
            .saturating_add(self.d.as_ref().map_or(0, entries) + row)
    }

    /// How far the columns of the row before `row` of `C` must move to be its own, if the operands
    /// show that: not at all among the rows of a block, and by one along a line of a grid.
    #[inline(always)]
    pub(super) fn shift(&self, row: usize) -> Option<usize> {
        let slides = || self.a.cols(self.a.span(row)).all(|inner| self.slides[inner]);
        let shift = match self.a.repeats(row, 0) {
            true => 0,
            false if self.a.repeats(row, 1) && slides() => 1,
            false => return None,
        };
        self.d.as_ref().is_none_or(|d| d.repeats(row, shift)).then_some(shift)
    }

    /// Adds the columns of one row of `C` to `set`.
    #[inline(always)]
    pub(super) fn mark(&self, row: usize, set: &mut ColumnSet) {
        let span = self.a.span(row);
        for (at, inner) in span.clone().zip(self.a.cols(span)) {
            if let Some(Joined { offsets, masks }) = &self.joined {
                set.extend(masks[offsets[inner]..offsets[inner + 1]].iter().copied());
            } else {
                self.ask_ahead(at, self.b.cols);
                set.extend(self.b.masks(inner));
            }
        }
        if let Some(d) = &self.d {
            set.extend(d.masks(row));
        }
    }

    /// Adds the values of one row of `C` to `sums`, by column.
    #[inline(always)]
    pub(super) fn add<T: Scalar>(&self, row: usize, values: &SpgemmValues<'_, T>, sums: &mut [T]) {
        let Self { a: a_rows, b: b_rows, .. } = *self;
        let ((alpha, a, b), (beta, d), span) =
            (values.product(), values.addend(), self.a.span(row));
        for (at, inner) in span.clone().zip(a_rows.cols(span)) {
            self.ask_ahead(at, b_rows.cols);
            self.ask_ahead(at, b);
            let factor = scaled(alpha, a[at]);
            b_rows.add_row(inner, |value| factor * value, b, sums);
        }
        if let Some(lanes) = self.d.as_ref().filter(|_| beta != T::ZERO) {
            lanes.add_row(row, |value| scaled(beta, value), d, sums);
        }
    }

    /// Asks for the part of one of `B`'s arrays that a later entry of `A` than `at` will need.
    #[inline(always)]
    fn ask_ahead<E>(&self, at: usize, array: &[E]) {
        if self.scattered
            && let Some(later) = self.a.cols.get(at + AHEAD..=at + 2 * AHEAD)
        {
            prefetch(self.b.offsets, later[AHEAD].to_usize());
            let span = self.b.span(later[0].to_usize() - self.a.base);
            for index in [span.start, span.start + span.len() / 2, span.end] {
                prefetch(array, index);
            }
        }
    }
}

fn join<O: Index, I: Index>(
    b: &Lanes<'_, O, I>,
    words: usize,
    allot: &mut Allot<'_>,
) -> Result<Joined, Error> {
    let (mut offsets, mut masks) = (allot.room(b.offsets.len())?, allot.room(words)?);
    offsets.push(0);
    for row in 0..b.offsets.len() - 1 {
        let first = masks.len();
        for (word, bit) in b.masks(row) {
            match masks[first..].last_mut() {
                Some((same, bits)) if *same == word => *bits |= bit,
                _ => masks.push((word, bit)),
            }
        }
        offsets.push(masks.len());
    }
    Ok(Joined { offsets, masks })
}
