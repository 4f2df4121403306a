//! The product of some rows of CSR.

use std::ops::Range;

use crate::analysis::Rows;
use crate::internal::{blend, scaled};
use crate::runtime::vector::{Vectors, stream, total};
use crate::{Index, Scalar};

/// The entries that are multiplied before their rows are summed. They stay in the first-level cache.
const BATCH: usize = 512;
/// The products that are summed at once, without a branch on how many belong to the row.
const WIDTH: usize = 8;
/// A window of it keeps any number of leading lanes.
static MASKS: [i64; 2 * WIDTH] = [-1, -1, -1, -1, -1, -1, -1, -1, 0, 0, 0, 0, 0, 0, 0, 0];

/// What a product takes beside the matrix and `y`.
#[derive(Clone, Copy)]
pub(in crate::ops) struct Operands<'a, T> {
    pub(in crate::ops) alpha: T,
    pub(in crate::ops) x: &'a [T],
    pub(in crate::ops) beta: T,
}

#[derive(Debug)]
pub(super) enum Task {
    Rows(Range<usize>),
    /// Some entries of a long row. Its last piece says so.
    Piece {
        row: usize,
        entries: Range<usize>,
        last: bool,
    },
}

/// Does one task, where each entry has an item from which `decode` gives its value.
#[inline(never)]
pub(super) fn multiply<T: Scalar, N: Index, S: Copy>(
    a: Rows<'_, N>,
    items: &[S],
    decode: impl Fn(S) -> T,
    Operands { alpha, x, beta }: Operands<'_, T>,
    vectors: Vectors,
    task: &Task,
    out: &mut [T],
) {
    let items = &items[..a.cols.len()];
    vectors.run(
        #[inline(always)]
        move || match (task, a.if_usual().filter(|_| beta == T::ZERO)) {
            (Task::Rows(rows), _) if are_short_and_uneven(a, rows.clone()) => {
                let products = &mut [T::ZERO; BATCH + WIDTH];
                let mut row = rows.start;
                while row < rows.end {
                    let (start, out) = (a.start(row), &mut out[row - rows.start..]);
                    let span = start..a.start(rows.end).min(start + BATCH);
                    if a.start(row + 1) > span.end {
                        out[0] = blend(alpha, dot(a, a.span(row), items, &decode, x), beta, out[0]);
                        row += 1;
                        continue;
                    }
                    match a.if_usual() {
                        Some(a) => multiply_entries(a, span, items, &decode, x, products),
                        None => multiply_entries(a, span, items, &decode, x, products),
                    }
                    row += sum_rows(a, row, products, (alpha, beta), out, vectors);
                }
            }
            // Knowing the base, the offsets' width and beta takes a fifth off short rows.
            (Task::Rows(rows), Some(a)) => {
                for (span, y) in a.spans(rows.clone()).zip(out) {
                    *y = scaled(alpha, dot(a, span, items, &decode, x));
                }
            }
            (Task::Rows(rows), None) => {
                for (span, y) in a.spans(rows.clone()).zip(out) {
                    *y = blend(alpha, dot(a, span, items, &decode, x), beta, *y);
                }
            }
            (Task::Piece { entries, .. }, _) => {
                out.fill(dot(a, entries.clone(), items, &decode, x));
            }
        },
    );
}

/// The sum of the terms of one row. Two lanes hide the latency of adding, and cost a short row
/// less than four would.
#[inline(always)]
fn dot<T: Scalar, N: Index, S: Copy>(
    a: Rows<'_, N>,
    span: Range<usize>,
    items: &[S],
    decode: impl Fn(S) -> T,
    x: &[T],
) -> T {
    let (items, cols) = (&items[span.clone()], &a.cols[span]);
    let term = |item, col| decode(item) * x[a.col(col)];
    stream(cols.as_ptr());
    stream(items.as_ptr());
    let ((items, last_items), (cols, last_cols)) = (items.as_chunks::<4>(), cols.as_chunks::<4>());
    let mut sums = [T::ZERO; 2];
    for (items, cols) in items.iter().zip(cols) {
        stream(items);
        for lane in 0..2 {
            sums[lane] += term(items[lane], cols[lane]) + term(items[lane + 2], cols[lane + 2]);
        }
    }
    let mut sum = sums[0] + sums[1];
    for (&item, &col) in last_items.iter().zip(last_cols) {
        sum += term(item, col);
    }
    sum
}

/// Whether, by a sample, a loop over each row would spend most of its time on mispredicted ends.
#[inline(never)]
fn are_short_and_uneven<N: Index>(a: Rows<'_, N>, rows: Range<usize>) -> bool {
    const SAMPLE: usize = 64;
    /// The processor learns lengths that repeat after so many rows.
    const PERIODS: Range<usize> = 1..17;

    let middle = rows.start + rows.len() / 2;
    if rows.len() < 4 * SAMPLE || a.start(rows.end) - a.start(rows.start) > 2 * WIDTH * rows.len() {
        return false;
    }
    let lens: [u8; SAMPLE + PERIODS.end] =
        std::array::from_fn(|at| a.span(middle + at).len() as u8);
    let changes =
        |period: usize| lens[..SAMPLE].iter().zip(&lens[period..]).filter(|(a, b)| a != b).count();
    PERIODS.map(changes).all(|changes| changes > SAMPLE / 2)
}

/// Multiplies some entries by their elements of `x`, whichever rows they are in.
#[inline(always)]
fn multiply_entries<T: Scalar, N: Index, S: Copy>(
    a: Rows<'_, N>,
    span: Range<usize>,
    items: &[S],
    decode: impl Fn(S) -> T,
    x: &[T],
    products: &mut [T],
) {
    let (products, last_products) = products[..span.len()].as_chunks_mut::<WIDTH>();
    let ((items, last_items), (cols, last_cols)) =
        (items[span.clone()].as_chunks::<WIDTH>(), a.cols[span].as_chunks::<WIDTH>());
    for ((items, cols), products) in items.iter().zip(cols).zip(products) {
        stream(items);
        stream(cols);
        let (items, mut terms) = (*items, [T::ZERO; WIDTH]);
        for lane in 0..WIDTH {
            terms[lane] = x[a.col(cols[lane])];
        }
        for lane in 0..WIDTH {
            products[lane] = decode(items[lane]) * terms[lane];
        }
    }
    for ((&item, &col), product) in last_items.iter().zip(last_cols).zip(last_products) {
        *product = decode(item) * x[a.col(col)];
    }
}

/// Finishes the rows from `first` on whose `products` are all there, and gives their number.
#[inline(never)]
fn sum_rows<T: Scalar, N: Index>(
    a: Rows<'_, N>,
    first: usize,
    products: &[T; BATCH + WIDTH],
    (alpha, beta): (T, T),
    out: &mut [T],
    vectors: Vectors,
) -> usize {
    let (start, rows) = (a.start(first), out.len());
    vectors.run(
        #[inline(always)]
        move || {
            let mut at = 0;
            for (row, y) in out.iter_mut().enumerate() {
                let end = a.start(first + row + 1).wrapping_sub(start);
                if end > BATCH {
                    return row;
                }
                let mut sums = [T::ZERO; WIDTH / 2];
                loop {
                    let next = &products[at.min(BATCH)..][..WIDTH];
                    let masks = &MASKS[WIDTH - end.wrapping_sub(at).min(WIDTH)..][..WIDTH];
                    let term = |lane: usize| next[lane].masked(masks[lane]);
                    for (lane, sum) in sums.iter_mut().enumerate() {
                        *sum += term(lane) + term(lane + WIDTH / 2);
                    }
                    at += WIDTH;
                    if at >= end {
                        break;
                    }
                }
                (*y, at) = (blend(alpha, total(sums), beta, *y), end);
            }
            rows
        },
    )
}
