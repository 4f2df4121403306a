//! The matrix-vector product on a borrowed pattern.

use std::ops::Range;

use super::allot::Allot;
use super::rows::{Access, Rows, Visit};
use super::tasks::{SHARE, cut, take_front};
use crate::descriptor::SpmvAlgorithm;
use crate::internal::blend;
use crate::pool::Pool;
use crate::{AnyPattern, Error, Index, Matrix, Pattern, Scalar, Settings, SparsePattern};
use crate::{SpmvOptions, spmv};

/// Listing the rows of `op(A)` takes about as long as this many products.
pub(super) const RUNS_TO_LIST: u32 = 16;

/// `y = alpha op(A) x + beta y` for one pattern, with values that may change at each run.
///
/// Threads get equal numbers of entries, and a very long row is shared between them. Where the
/// format does not store the rows of `op(A)`, the plan lists them, at 8 bytes an entry. With
/// `csrstream`, or few [`expected_runs`](SpmvOptions::expected_runs), such a product runs on one
/// thread instead.
///
/// ```
/// use sparsely_std::descriptor::{IndexBase, Operation};
/// use sparsely_std::{CsrPattern, Settings, SpmvPlan};
///
/// let pattern = CsrPattern::new((2, 2), IndexBase::Zero, [0u32, 2, 3], [0u32, 1, 1])?;
/// let mut plan = SpmvPlan::new(&pattern, Operation::Transpose, &Settings::new())?;
/// let mut y = [0.0; 2];
/// plan.run(1.0, &[1.0, 2.0, 3.0], &[1.0, 10.0], 0.0, &mut y)?;
/// assert_eq!(y, [1.0, 32.0]);
/// # Ok::<(), sparsely_std::Error>(())
/// ```
#[derive(Debug)]
pub struct SpmvPlan<'a, T, I = u32, O = I> {
    pattern: AnyPattern<&'a [O], &'a [I]>,
    options: SpmvOptions,
    access: Option<Access<'a, O, I>>,
    schedule: Schedule<T>,
}

impl<'a, T: Scalar, I: Index, O: Index> SpmvPlan<'a, T, I, O> {
    /// Analyses `pattern`, which may have any format.
    ///
    /// # Errors
    /// The options do not suit the pattern, or the analysis passes the memory budget.
    pub fn new(
        pattern: &'a impl SparsePattern<Offset = O, Index = I>,
        options: impl Into<SpmvOptions>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let pattern = pattern.as_any();
        let options = options.into().for_pattern(&pattern)?;
        let analyses = options.get_algorithm() != SpmvAlgorithm::CsrStream;
        let may_list =
            analyses && options.get_expected_runs().is_none_or(|runs| runs >= RUNS_TO_LIST);
        let access = Access::new(options.operator(), pattern, may_list, &mut Allot::new(settings))?;
        let schedule = match &access {
            Some(access) => {
                let (_, rows) = options.vector_lengths(pattern.shape());
                Schedule::new(rows, |row| access.start(row), analyses, settings)
            }
            None => Schedule::new(0, |_| 0, false, settings),
        };
        Ok(Self { pattern, options, access, schedule })
    }

    /// Computes the product, where `A` has these `values`. With `beta` zero, `y` is not read.
    ///
    /// # Errors
    /// An array has the wrong length. `y` is then untouched.
    pub fn run(
        &mut self,
        alpha: T,
        values: &[T],
        x: &[T],
        beta: T,
        y: &mut [T],
    ) -> Result<(), Error> {
        let a = Matrix::new(self.pattern, values)?;
        let Some(access) = &self.access else { return spmv(self.options, alpha, &a, x, beta, y) };
        self.options.check_vectors(a.shape(), x.len(), y.len())?;
        access.with_values(values, Product { schedule: &mut self.schedule, alpha, x, beta, y });
        Ok(())
    }
}

/// The shares of a product by rows.
#[derive(Debug)]
pub(super) struct Schedule<T> {
    tasks: Vec<Task>,
    /// The sum of each piece.
    partial: Vec<T>,
    pool: Pool,
}

#[derive(Debug)]
enum Task {
    Rows(Range<usize>),
    /// Some entries of a long row. Its last piece says so.
    Piece {
        row: usize,
        entries: Range<usize>,
        last: bool,
    },
}

impl<T: Scalar> Schedule<T> {
    /// `start(row)` is the number of entries before `row`.
    pub(super) fn new(
        rows: usize,
        start: impl Fn(usize) -> usize,
        splits_rows: bool,
        settings: &Settings,
    ) -> Self {
        let (mut tasks, mut partial) = (Vec::new(), Vec::new());
        for rows in cut(rows, SHARE, |row| start(row) + row) {
            let (from, to) = (start(rows.start), start(rows.end));
            if splits_rows && to - from > 2 * SHARE {
                for from in (from..to).step_by(SHARE) {
                    let entries = from..to.min(from + SHARE);
                    tasks.push(Task::Piece { row: rows.start, last: entries.end == to, entries });
                    partial.push(T::ZERO);
                }
            } else {
                tasks.push(Task::Rows(rows));
            }
        }
        Self { tasks, partial, pool: settings.pool.clone() }
    }
}

/// One run of a [`Schedule`].
pub(super) struct Product<'a, T> {
    pub(super) schedule: &'a mut Schedule<T>,
    pub(super) alpha: T,
    pub(super) x: &'a [T],
    pub(super) beta: T,
    pub(super) y: &'a mut [T],
}

impl<T: Scalar> Visit<T> for Product<'_, T> {
    fn visit<O: Index, I: Index, S: Copy + Sync>(
        self,
        a: Rows<'_, O, I, S, impl Fn(S) -> T + Sync>,
    ) {
        let Self { schedule: Schedule { tasks, partial, pool }, alpha, x, beta, y } = self;
        let (mut y_rest, mut partial_rest) = (&mut *y, &mut partial[..]);
        let shares = tasks.iter().map(|task| match task {
            Task::Rows(rows) => (task, take_front(&mut y_rest, rows.len())),
            &Task::Piece { last, .. } => {
                take_front(&mut y_rest, last.into());
                (task, take_front(&mut partial_rest, 1))
            }
        });
        pool.for_each(shares, |(task, out)| match task {
            Task::Rows(rows) => multiply_rows(&a, rows.clone(), alpha, x, beta, out),
            Task::Piece { entries, .. } => out.fill(a.dot(entries.clone(), x)),
        });

        let (mut partial, mut sum) = (partial.iter(), T::ZERO);
        for task in tasks.iter() {
            if let &Task::Piece { row, last, .. } = task {
                sum += partial.next().copied().unwrap_or(T::ZERO);
                if last {
                    y[row] = blend(alpha, std::mem::take(&mut sum), beta, y[row]);
                }
            }
        }
    }
}

#[inline(never)]
fn multiply_rows<T: Scalar, O: Index, I: Index, S: Copy>(
    a: &Rows<'_, O, I, S, impl Fn(S) -> T>,
    rows: Range<usize>,
    alpha: T,
    x: &[T],
    beta: T,
    y: &mut [T],
) {
    for (span, y) in a.spans(rows).zip(y) {
        *y = blend(alpha, a.dot(span, x), beta, *y);
    }
}
