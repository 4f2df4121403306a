//! Some rows of a sparse-dense product, with the sums in registers.

use std::array::from_fn;
use std::ops::Range;

use crate::analysis::{AnyRows, Rows};
use crate::internal::{DenseOperand, blend, conjugated};
use crate::runtime::shared::Shared;
use crate::runtime::vector::{Vectors, prefetch, stream};
use crate::{DensePattern, Index, Pattern, Scalar};

/// How many entries ahead of its use a scattered row of `B` is asked for.
const AHEAD: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Kernel<'a, T> {
    pub(super) alpha: T,
    /// Those of `op(A)`, row by row.
    pub(super) values: &'a [T],
    pub(super) b: DenseOperand<'a, T>,
    pub(super) beta: T,
    pub(super) layout: DensePattern,
    pub(super) c: Shared<'a, T>,
    pub(super) vectors: Vectors,
    pub(super) scattered: bool,
}

impl<T: Scalar> Kernel<'_, T> {
    /// Computes `rows` of `C`, a strip of columns at a time.
    ///
    /// # Safety
    /// No other thread may use these rows of `C`.
    pub(super) unsafe fn multiply(self, a: AnyRows<'_>, rows: &Range<usize>) {
        let (width, mut first) = (self.layout.shape().1, 0);
        let contiguous = (self.b.pattern.strides().1, self.layout.strides().1) == (1, 1);
        while first < width {
            // SAFETY: the caller's promise is passed on.
            first += unsafe {
                match (a, width - first) {
                    (AnyRows::Narrow(a), 16..) if contiguous => {
                        self.strip::<16, true, _>(a, rows, first)
                    }
                    (AnyRows::Narrow(a), 4..) if contiguous => {
                        self.strip::<4, true, _>(a, rows, first)
                    }
                    (AnyRows::Narrow(a), 4..) => self.strip::<4, false, _>(a, rows, first),
                    (AnyRows::Narrow(a), _) => self.strip::<1, true, _>(a, rows, first),
                    (AnyRows::Wide(a), _) => self.strip::<1, true, _>(a, rows, first),
                }
            };
        }
    }

    /// Computes the `N` columns of `rows` that start at `first`, in registers, and returns `N`.
    ///
    /// # Safety
    /// No other thread may use these rows of `C`.
    #[inline(never)]
    unsafe fn strip<const N: usize, const CONTIGUOUS: bool, C: Index>(
        self,
        a: Rows<'_, C>,
        rows: &Range<usize>,
        first: usize,
    ) -> usize {
        let Self { alpha, values, b, beta, layout, c, vectors, scattered } = self;
        let ((b_down, b_across), (c_down, c_across)) = (b.pattern.strides(), layout.strides());
        let (b_values, base) = (b.values.get(first * b_across..).unwrap_or_default(), a.base);
        let start_of = move |col: C| col.to_usize().wrapping_sub(base) * b_down;
        // conj(B) enters as the conjugate of the product with conj(A).
        let value = move |value| conjugated(b.conjugate, value);
        let ask = move |start: usize| {
            for_each_line::<T, N>(|offset| prefetch(b_values, start + offset));
            prefetch(b_values, start + N - 1);
        };
        let is_aligned = (b_values.as_ptr().addr() | b_down.wrapping_mul(size_of::<T>())) % 64 == 0;
        run_strip::<N>(
            vectors,
            is_aligned,
            #[inline(always)]
            move || {
                // With this, one comparison checks both ends of a row of `B`.
                let starts = b_values.len().saturating_sub((N - 1) * b_across);
                let b_row = |col| -> [T; N] {
                    let (start, step) = (start_of(col), if CONTIGUOUS { 1 } else { b_across });
                    assert!(start < starts, "a column lies outside the matrix");
                    // SAFETY: `start` is at least `(N - 1) * b_across` before the last element,
                    // and `step` is `b_across` unless `N` is one.
                    from_fn(|j| unsafe { *b_values.as_ptr().add(start).add(j * step) })
                };
                let (cols, values) = (a.cols, &values[..a.cols.len()]);
                let later = cols.get(AHEAD..).filter(|_| scattered).unwrap_or_default();
                let mut at = a.start(rows.start).min(cols.len());
                for row in rows.clone() {
                    let end = a.start(row + 1).min(cols.len());
                    let start = row * c_down + first * c_across;
                    for_each_line::<T, N>(|offset| c.prefetch(start + AHEAD * c_down + offset));
                    // In a banded matrix, the last column is the one that no row has needed yet.
                    if !scattered && let Some(&last) = cols.get(end.wrapping_sub(1)) {
                        ask(start_of(last) + AHEAD * b_down);
                    }

                    let mut sums = [T::ZERO; N];
                    while at + 1 < end {
                        stream(&values[at]);
                        if at + 1 < later.len() {
                            ask(start_of(later[at]));
                            ask(start_of(later[at + 1]));
                        }
                        let (p, q) = (value(values[at]), value(values[at + 1]));
                        let (b_i, b_k) = (b_row(cols[at]), b_row(cols[at + 1]));
                        for j in 0..N {
                            sums[j] += p * b_i[j] + q * b_k[j];
                        }
                        at += 2;
                    }
                    if at < end {
                        if let Some(&col) = later.get(at) {
                            ask(start_of(col));
                        }
                        let (p, b_i) = (value(values[at]), b_row(cols[at]));
                        for j in 0..N {
                            sums[j] += p * b_i[j];
                        }
                        at += 1;
                    }

                    let store =
                        |c: &mut T, sum| *c = blend(alpha, conjugated(b.conjugate, sum), beta, *c);
                    if CONTIGUOUS {
                        // SAFETY: these elements lie in `row`, which the caller gave to this thread.
                        let c = unsafe { c.part(start..start + N) };
                        for j in 0..N {
                            store(&mut c[j], sums[j]);
                        }
                    } else {
                        for (j, sum) in sums.into_iter().enumerate() {
                            // SAFETY: as above.
                            store(unsafe { c.element(start + j * c_across) }, sum);
                        }
                    }
                }
            },
        );
        N
    }
}

/// Only the widest strip fills vectors of 512 bits. Unless the rows of `B` start at cache lines, each
/// such load would span two, and be slower than narrow ones.
#[inline(always)]
fn run_strip<const N: usize>(vectors: Vectors, is_aligned: bool, kernel: impl FnOnce()) {
    if const { N >= 16 } && is_aligned { vectors.run_widest(kernel) } else { vectors.run(kernel) }
}

/// Calls `visit` with an offset in each cache line of `N` elements that start at a line's start.
#[inline(always)]
fn for_each_line<T, const N: usize>(visit: impl Fn(usize)) {
    let line = 64 / size_of::<T>();
    (0..N.div_ceil(line)).for_each(|number| visit(number * line));
}
