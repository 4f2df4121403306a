//! The product of a sparse and a dense matrix, on a borrowed pattern.

use std::array::from_fn;
use std::ops::Range;

use super::allot::Allot;
use super::rows::{Access, Rows, Visit};
use super::shared::Shared;
use super::tasks::{SHARE, cut};
use crate::internal::{DenseOperand, Operator, blend, conjugated, oriented};
use crate::vector::{Vectors, prefetch, stream};
use crate::{AnyPattern, Array, Batch, Dense, DensePattern, Error, Index, Matrix, Pattern, Scalar};
use crate::{Settings, SparsePattern, SpmmOptions, Storage, StorageMut, spmm};

/// How many entries ahead of its use a scattered row of `B` is asked for.
const AHEAD: usize = 16;

/// `C = alpha op(A) op(B) + beta C` for one pattern of `A`, with values that may change at each
/// run. It is fastest where the rows of `op(B)` and of `C` are contiguous.
///
/// Where the format does not store the rows of `op(A)`, the plan lists them, at 8 bytes an entry.
#[derive(Debug)]
pub struct SpmmPlan<'a, I = u32, O = I> {
    pattern: AnyPattern<&'a [O], &'a [I]>,
    options: SpmmOptions,
    settings: Settings,
    access: Option<Access<'a, O, I>>,
    tasks: Vec<Range<usize>>,
    scattered: bool,
}

impl<'a, I: Index, O: Index> SpmmPlan<'a, I, O> {
    /// Analyses `pattern`, which may have any format.
    ///
    /// # Errors
    /// The algorithm is one for another format, or the analysis passes the memory budget.
    pub fn new(
        pattern: &'a impl SparsePattern<Offset = O, Index = I>,
        options: impl Into<SpmmOptions>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let (pattern, options) = (pattern.as_any(), options.into());
        options.check_format(pattern.format())?;
        let op = options.get_operation_a();
        let access = Access::new(Operator::general(op), pattern, true, &mut Allot::new(settings))?;
        let (rows, _) = oriented(op, pattern.shape());
        let shares =
            |access: &Access<'_, O, I>| cut(rows, SHARE / 4, |row| access.start(row) + row);
        let tasks = access.as_ref().map(shares).unwrap_or_default();
        let scattered = access.as_ref().is_some_and(|access| access.is_scattered(0));
        Ok(Self { pattern, options, settings: settings.clone(), access, tasks, scattered })
    }

    /// Computes the product, where `A` has these `values`. With `beta` zero, `C` is not read.
    ///
    /// # Errors
    /// `values` has the wrong length, or the shapes do not agree. `C` is then untouched.
    pub fn run<T: Scalar>(
        &mut self,
        alpha: T,
        values: &[T],
        b: &Dense<impl Storage<Item = T>>,
        beta: T,
        c: &mut Dense<impl StorageMut<Item = T>>,
    ) -> Result<(), Error> {
        let a = Matrix::new(self.pattern, values)?;
        let Some(access) = &self.access else {
            return spmm(self.options, alpha, &a, &b.view(), beta, &mut c.view_mut());
        };
        self.options.check_operands(a.shape(), b.pattern(), c.pattern())?;
        let b = DenseOperand::new(self.options.get_operation_b(), b);
        let (layout, c) = c.view_mut().into_parts();
        let (vectors, scattered) = (Vectors::of(&self.settings), self.scattered);
        let kernel = Kernel { alpha, b, beta, layout, c: Shared::new(c), vectors, scattered };
        access.with_values(values, (kernel, &self.tasks[..], &self.settings));
        Ok(())
    }

    /// [`run`](Self::run) for each matrix of the batch `c`. The values of `A` for product `i` start
    /// at `i * stride`, so a `stride` of zero shares them, as a batch `b` of one shares `B`.
    ///
    /// # Errors
    /// As [`run`](Self::run), or `values` or `b` do not serve every product.
    pub fn run_batched<T: Scalar>(
        &mut self,
        alpha: T,
        (values, stride): (&[T], usize),
        b: &Batch<DensePattern, impl Storage<Item = T>>,
        beta: T,
        c: &mut Batch<DensePattern, impl StorageMut<Item = T>>,
    ) -> Result<(), Error> {
        let a = Batch::new(self.pattern, values, if stride == 0 { 1 } else { c.count() }, stride)?;
        self.options.check_operands(self.pattern.shape(), b.pattern(), c.pattern())?;
        b.check_serves(Array::B, c.count())?;
        for number in 0..c.count() {
            if let (Some(a), Some(b), Some(mut c)) =
                (a.operand(number), b.operand(number), c.get_mut(number))
            {
                self.run(alpha, a.values(), &b, beta, &mut c)?;
            }
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
struct Kernel<'a, T> {
    alpha: T,
    b: DenseOperand<'a, T>,
    beta: T,
    layout: DensePattern,
    c: Shared<'a, T>,
    vectors: Vectors,
    scattered: bool,
}

impl<T: Scalar> Visit<T> for (Kernel<'_, T>, &[Range<usize>], &Settings) {
    fn visit<O: Index, I: Index, S: Copy + Sync>(
        self,
        a: Rows<'_, O, I, S, impl Fn(S) -> T + Sync>,
    ) {
        let (kernel, tasks, settings) = self;
        let width = kernel.layout.shape().1;
        let contiguous = (kernel.b.pattern.strides().1, kernel.layout.strides().1) == (1, 1);
        settings.pool.for_each(tasks.iter(), |rows| {
            let mut first = 0;
            while first < width {
                // SAFETY: the tasks' rows are disjoint, and each task is handed to one thread.
                first += unsafe {
                    match width - first {
                        16.. if contiguous => kernel.strip::<16, true, _, _, _>(&a, rows, first),
                        4.. if contiguous => kernel.strip::<4, true, _, _, _>(&a, rows, first),
                        4.. => kernel.strip::<4, false, _, _, _>(&a, rows, first),
                        _ => kernel.strip::<1, true, _, _, _>(&a, rows, first),
                    }
                };
            }
        });
    }
}

impl<T: Scalar> Kernel<'_, T> {
    /// Computes the `N` columns of `rows` that start at `first`, in registers, and returns `N`.
    ///
    /// # Safety
    /// No other thread may use these rows of `C`.
    #[inline(never)]
    unsafe fn strip<const N: usize, const CONTIGUOUS: bool, O: Index, I: Index, S: Copy>(
        self,
        a: &Rows<'_, O, I, S, impl Fn(S) -> T>,
        rows: &Range<usize>,
        first: usize,
    ) -> usize {
        let Self { alpha, b, beta, layout, c, vectors, scattered } = self;
        let ((b_down, b_across), (c_down, c_across)) = (b.pattern.strides(), layout.strides());
        let (b_values, base) = (b.values.get(first * b_across..).unwrap_or_default(), a.base);
        let start_of = move |col: I| col.to_usize().wrapping_sub(base) * b_down;
        // conj(B) enters as the conjugate of the product with conj(A).
        let value = move |item| conjugated(b.conjugate, (a.decode)(item));
        let ask = move |start: usize| {
            for_each_line::<T, N>(|offset| prefetch(b_values, start + offset));
            prefetch(b_values, start + N - 1);
        };
        vectors.run(
            #[inline(always)]
            move || {
                let b_row = |col| -> [T; N] {
                    if CONTIGUOUS {
                        let row = &b_values[start_of(col)..start_of(col).wrapping_add(N)];
                        from_fn(|j| row[j])
                    } else {
                        from_fn(|j| b_values[start_of(col) + j * b_across])
                    }
                };
                for (row, span) in rows.clone().zip(a.spans(rows.clone())) {
                    let (cols, items) = (&a.cols[span.clone()], &a.items[span.clone()]);
                    let later =
                        a.cols.get(span.start + AHEAD..).filter(|_| scattered).unwrap_or_default();
                    let start = row * c_down + first * c_across;
                    for_each_line::<T, N>(|offset| c.prefetch(start + AHEAD * c_down + offset));
                    // In a banded matrix, the last column is the one that no row has needed yet.
                    if let Some(&last) = cols.last().filter(|_| !scattered) {
                        ask(start_of(last) + AHEAD * b_down);
                    }

                    let mut sums = [T::ZERO; N];
                    let ((col_pairs, odd_col), (item_pairs, odd_item)) =
                        (cols.as_chunks(), items.as_chunks());
                    for (pair, (&[i, k], items @ &[p, q])) in
                        col_pairs.iter().zip(item_pairs).enumerate()
                    {
                        stream(items);
                        if let Some(later) = later.as_chunks::<2>().0.get(pair) {
                            later.iter().for_each(|&col| ask(start_of(col)));
                        }
                        let (p, q, b_i, b_k) = (value(p), value(q), b_row(i), b_row(k));
                        (0..N).for_each(|j| sums[j] += p * b_i[j] + q * b_k[j]);
                    }
                    if let (&[i], &[p]) = (odd_col, odd_item) {
                        if let Some(&col) = later.get(cols.len() - 1) {
                            ask(start_of(col));
                        }
                        let (p, b_i) = (value(p), b_row(i));
                        (0..N).for_each(|j| sums[j] += p * b_i[j]);
                    }

                    let store =
                        |c: &mut T, sum| *c = blend(alpha, conjugated(b.conjugate, sum), beta, *c);
                    if CONTIGUOUS {
                        // SAFETY: these elements lie in `row`, which the caller gave to this thread.
                        let c = unsafe { c.part(start..start + N) };
                        (0..N).for_each(|j| store(&mut c[j], sums[j]));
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

/// Calls `visit` with an offset in each cache line of `N` elements that start at a line's start.
#[inline(always)]
fn for_each_line<T, const N: usize>(visit: impl Fn(usize)) {
    let line = 64 / size_of::<T>();
    (0..N.div_ceil(line)).for_each(|number| visit(number * line));
}
