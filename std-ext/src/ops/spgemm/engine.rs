//! The passes over the rows of a sparse product.
//!
//! One pass finds both columns and values. A task fills a buffer that stays in the cache, learns
//! from the task before it where its rows start, and copies them there. The result has room for
//! every term, whose pages cost nothing unless they are written. Only where that would strain the
//! budget does a first pass count the entries.

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::columns::ColumnSet;
use super::factors::{BLOCK, Factors, shift};
use crate::analysis::RowList;
use crate::runtime::allocator::Allocator;
use crate::runtime::memory::{bytes_of, fault_ahead};
use crate::runtime::shared::Shared;
use crate::runtime::tasks::{TASK_SIZE, Turns, cut, for_each_with, take_front, workers};
use crate::runtime::vector::Vectors;
use crate::{Error, Index, Scalar, Settings, SpgemmValues};

/// The zero-based pattern of `C`.
#[derive(Debug)]
pub(super) struct Product<N> {
    pub(super) shape: (usize, usize),
    pub(super) offsets: Vec<u64>,
    pub(super) cols: Vec<N>,
    tasks: Vec<Range<usize>>,
}

/// How the rows are shared out, and the most entries that they can have.
struct Division {
    tasks: Vec<Range<usize>>,
    in_row: usize,
    in_task: usize,
    in_all: usize,
    /// See [`Factors::shift`].
    shifts: Vec<Option<u8>>,
}

impl Division {
    /// Uses `offsets` as its scratch.
    fn new<N: Index>(
        factors: Factors<'_, N>,
        offsets: &mut [u64],
        allocator: &mut Allocator,
    ) -> Result<Self, Error> {
        const ROWS: usize = TASK_SIZE / 8;
        let (pool, (inner, width)) = (allocator.settings().pool.clone(), factors.b.shape);
        pool.for_each(offsets[1..].chunks_mut(ROWS).enumerate(), |(number, terms)| {
            (number * ROWS..)
                .zip(terms)
                .for_each(|(row, terms)| *terms = factors.terms(row) as u64);
        });
        let mut shifts = allocator.filled(inner, None)?;
        pool.for_each(shifts.chunks_mut(ROWS).enumerate(), |(number, shifts)| {
            for (row, shifts) in (number * ROWS..).zip(shifts) {
                *shifts =
                    (row > 0).then(|| shift(factors.b, row)).flatten().map(|shift| shift as u8);
            }
        });
        let (mut in_row, mut before) = (0, 0_usize);
        for offset in &mut offsets[1..] {
            let most = width.min(*offset as usize);
            (in_row, before) = (in_row.max(most), before.saturating_add(most));
            *offset = before as u64;
        }
        let tasks = cut(offsets.len() - 1, 2 * TASK_SIZE, |row| {
            (offsets[row] as usize).saturating_add(row)
        });
        let in_task =
            tasks.iter().map(|rows| (offsets[rows.end] - offsets[rows.start]) as usize).max();
        Ok(Self { in_row, in_task: in_task.unwrap_or(0), in_all: before, tasks, shifts })
    }

    /// The entries of `C`, counted.
    fn count<N: Index>(
        &self,
        factors: Factors<'_, N>,
        allocator: &mut Allocator,
    ) -> Result<usize, Error> {
        let (pool, width) = (allocator.settings().pool.clone(), factors.b.shape.1);
        let each = ColumnSet::<N>::bytes(width, self.in_row);
        let threads = allocator.threads_that_fit(workers(&pool, self.tasks.len()), each, 0);
        let counter = |_| Ok((ColumnSet::new(width, self.in_row, allocator)?, 0));
        let mut counters = (0..threads).map(counter).collect::<Result<Vec<_>, Error>>()?;
        for_each_with(&pool, &mut counters, self.tasks.iter(), |(set, total), rows| {
            for row in rows.clone() {
                factors.mark(row, set);
                *total += set.take_count();
            }
        });
        allocator.release(each * threads as u64);
        Ok(counters.iter().map(|(_, total)| total).sum())
    }
}

/// What one thread needs.
struct Scratch<T, N> {
    set: ColumnSet<N>,
    /// One for each column, or a block's, and zero between rows.
    sums: Vec<T>,
    cols: Vec<N>,
    values: Vec<T>,
}

/// Finds the pattern of `C`, and with the operands' `values` its own.
pub(super) fn multiply<T: Scalar, N: Index>(
    factors: Factors<'_, N>,
    values: Option<&SpgemmValues<'_, T>>,
    allocator: &mut Allocator,
) -> Result<(Product<N>, Vec<T>), Error> {
    let (settings, shape) = (allocator.settings().clone(), (factors.a.shape.0, factors.b.shape.1));
    let mut offsets = allocator.zeros::<u64>(shape.0.saturating_add(1))?;
    let division = Division::new(factors, &mut offsets, allocator)?;
    let Division { in_row, in_task, .. } = division;

    let if_values = |len: usize| if values.is_some() { len } else { 0 };
    let bytes =
        |len: usize| bytes_of::<N>(len as u64).saturating_add(bytes_of::<T>(if_values(len) as u64));
    let lanes = if has_blocks(factors) { BLOCK } else { 1 };
    let sums_len = if_values(shape.1.saturating_mul(lanes));
    let sums = bytes_of::<T>(sums_len as u64);
    let each =
        ColumnSet::<N>::bytes(shape.1, in_row).saturating_add(sums).saturating_add(bytes(in_task));
    let threads = workers(&settings.pool, division.tasks.len());
    let ample = bytes(division.in_all).saturating_add(each.saturating_mul(threads as u64));
    let capacity = match allocator.check(ample.saturating_mul(2)) {
        Ok(()) => division.in_all,
        Err(_) => division.count(factors, allocator)?,
    };
    allocator.check(each.saturating_add(bytes(capacity)))?;
    let threads = allocator.threads_that_fit(threads, each, bytes(capacity));
    let scratch = |_| {
        let (set, sums) = (ColumnSet::new(shape.1, in_row, allocator)?, allocator.zeros(sums_len)?);
        Ok(Scratch {
            set,
            sums,
            cols: allocator.zeros(in_task)?,
            values: allocator.zeros(if_values(in_task))?,
        })
    };
    let mut scratches = (0..threads).map(scratch).collect::<Result<Vec<_>, Error>>()?;
    let (mut cols, mut c) = (allocator.zeros(capacity)?, allocator.zeros(if_values(capacity))?);

    let (turns, placed) = (Turns::default(), AtomicUsize::new(0));
    let (all_cols, all_values, mut rest) =
        (Shared::new(&mut cols), Shared::new(&mut c), &mut offsets[1..]);
    let tasks = division.tasks.iter().map(|rows| (rows.start, take_front(&mut rest, rows.len())));
    for_each_with(
        &settings.pool,
        &mut scratches,
        tasks.enumerate(),
        |scratch, (task, (first, ends))| {
            let (turn, vectors) = (turns.of(task), Vectors::of(&settings));
            let len = scratch.fill(factors, values, &division.shifts, (first, ends), vectors);
            turn.wait();
            let start = placed.fetch_add(len, Relaxed);
            drop(turn);
            ends.iter_mut().for_each(|end| *end += start as u64);
            // SAFETY: each task's entries start where those of the one before it end.
            unsafe {
                place(all_cols, start, &scratch.cols[..len], threads);
                place(all_values, if_values(start), &scratch.values[..if_values(len)], threads);
            }
        },
    );
    allocator.release(each * threads as u64 + bytes(capacity) - bytes(offsets[shape.0] as usize));
    cols.truncate(offsets[shape.0] as usize);
    cols.shrink_to_fit();
    c.truncate(cols.len());
    c.shrink_to_fit();
    Ok((Product { shape, offsets, cols, tasks: division.tasks }, c))
}

/// Copies a task's `items` into `array` at `start`.
///
/// # Safety
/// No other thread may use that part of `array`.
unsafe fn place<A: Copy>(array: Shared<'_, A>, start: usize, items: &[A], threads: usize) {
    // SAFETY: the caller's promise is passed on.
    let part = unsafe { array.part(start..start + items.len()) };
    part.copy_from_slice(items);
    if threads > 1 {
        fault_ahead(part, array.end());
    }
}

/// Wider columns are too rare to be worth the code for blocks.
const fn is_narrow<N>() -> bool {
    size_of::<N>() <= size_of::<u32>()
}

/// Whether, by a sample, a quarter of the rows of `A` have the columns of the row before them.
fn has_blocks<N: Index>(Factors { a, d, .. }: Factors<'_, N>) -> bool {
    let starts = (1..a.shape.0).step_by((a.shape.0 / 16).max(12));
    let sample = starts.flat_map(|start| start..a.shape.0.min(start + 12));
    let repeats = sample.clone().filter(|&row| a.span(row).len() > 1 && shift(a, row) == Some(0));
    is_narrow::<N>() && d.is_none() && 4 * repeats.count() > sample.count()
}

impl<T: Scalar, N: Index> Scratch<T, N> {
    /// Puts the rows from `first` on into the buffers, sets their `ends` there, and gives the last.
    #[inline(never)]
    fn fill(
        &mut self,
        factors: Factors<'_, N>,
        values: Option<&SpgemmValues<'_, T>>,
        shifts: &[Option<u8>],
        (first, ends): (usize, &mut [u64]),
        vectors: Vectors,
    ) -> usize {
        let Self { set, sums, cols, values: c } = self;
        let (sums, cols, c) = (&mut sums[..], &mut cols[..], &mut c[..]);
        let in_blocks = sums.len() > factors.b.shape.1;
        vectors.run(
            #[inline(always)]
            move || {
                let (mut span, mut row, end) = (0..0, first, first + ends.len());
                while row < end {
                    let height = if is_narrow::<N>() && in_blocks {
                        factors.block_height(row..end)
                    } else {
                        1
                    };
                    if let Some(values) = values.filter(|_| height > 1) {
                        let sums = sums.as_chunks_mut().0;
                        factors.add_block((row, height), values, shifts, set, sums);
                        let (start, len) = (span.end, set.len());
                        set.take_ranked(
                            #[inline(always)]
                            |rank, col| {
                                cols[start + rank] = N::truncate(col);
                                let lanes = std::mem::take(&mut sums[col]);
                                for lane in 0..height {
                                    c[start + rank + lane * len] = lanes[lane];
                                }
                            },
                        );
                        for _ in 0..height {
                            span = span.end..span.end + len;
                            cols.copy_within(start..start + len, span.start);
                            (ends[row - first], row) = (span.end as u64, row + 1);
                        }
                        continue;
                    }
                    let (before, free) = cols[span.start..].split_at_mut(span.len());
                    let shift = (row > first).then(|| factors.shift(row, shifts)).flatten();
                    match (values, shift) {
                        (Some(values), Some(_)) => factors.add(row, values, None, sums),
                        (Some(values), None) => factors.add(row, values, Some(set), sums),
                        (None, Some(_)) => {}
                        (None, None) => factors.mark(row, set),
                    }
                    span = span.end..span.end + shift.map_or(set.len(), |_| before.len());
                    let (cols, c) =
                        (&mut free[..span.len()], c.get_mut(span.clone()).unwrap_or_default());
                    match shift {
                        Some(shift) => {
                            for (to, col) in cols.iter_mut().zip(&*before) {
                                *to = N::truncate(col.to_usize() + shift);
                            }
                            take_sums(cols, sums, c);
                        }
                        None => set.take_ranked(
                            #[inline(always)]
                            |rank, col| {
                                cols[rank] = N::truncate(col);
                                if let Some(c) = c.get_mut(rank) {
                                    *c = std::mem::take(&mut sums[col]);
                                }
                            },
                        ),
                    }
                    (ends[row - first], row) = (span.end as u64, row + 1);
                }
                span.end
            },
        )
    }
}

#[inline(always)]
fn take_sums<T: Scalar, N: Index>(cols: &[N], sums: &mut [T], c: &mut [T]) {
    for (c, col) in c.iter_mut().zip(cols) {
        *c = std::mem::take(&mut sums[col.to_usize()]);
    }
}

/// The patterns of the operands and of `C`, and sums for each thread.
#[derive(Debug)]
pub(super) struct Analysis<T, N> {
    operands: ([RowList<N>; 2], Option<RowList<N>>),
    scattered: bool,
    pub(super) product: Product<N>,
    sums: Vec<Vec<T>>,
}

impl<T: Scalar, N: Index> Analysis<T, N> {
    pub(super) fn new(
        [a, b]: [RowList<N>; 2],
        d: Option<RowList<N>>,
        allocator: &mut Allocator,
    ) -> Result<Self, Error> {
        let factors = Factors::new(a.rows(), b.rows(), d.as_ref().map(RowList::rows));
        let ((product, _), scattered) =
            (multiply::<T, N>(factors, None, allocator)?, factors.scattered);
        let (threads, width) =
            (workers(&allocator.settings().pool, product.tasks.len()), b.shape.1);
        let threads = allocator.threads_that_fit(threads, bytes_of::<T>(width as u64), 0);
        let sums = (0..threads).map(|_| allocator.zeros(width)).collect::<Result<_, _>>()?;
        Ok(Self { operands: ([a, b], d), scattered, product, sums })
    }

    /// Writes the values of `C`.
    pub(super) fn run(
        &mut self,
        values: &SpgemmValues<'_, T>,
        mut c: &mut [T],
        settings: &Settings,
    ) {
        let Self { operands: ([a, b], d), product: Product { offsets, cols, tasks, .. }, .. } =
            self;
        let (d, scattered) = (d.as_ref().map(RowList::rows), self.scattered);
        let factors = Factors { a: a.rows(), b: b.rows(), d, scattered };
        let span = |rows: Range<usize>| offsets[rows.start] as usize..offsets[rows.end] as usize;
        let tasks =
            tasks.iter().map(|rows| (rows.clone(), take_front(&mut c, span(rows.clone()).len())));
        for_each_with(&settings.pool, &mut self.sums, tasks, |sums, (rows, mut c)| {
            for row in rows {
                let cols = &cols[span(row..row + 1)];
                factors.add(row, values, None, sums);
                take_sums(cols, sums, take_front(&mut c, cols.len()));
            }
        });
    }
}
