//! The product of two sparse matrices.
//!
//! Each thread has a bit and a sum for every column of `C`, and nothing that grows with the
//! number of products. A row's values are summed in the order of `sparsely-core`.

mod columns;
mod operands;

use std::ops::Range;

use super::allot::Allot;
use super::tasks::{SHARE, cut, for_each_with, take_front, workers};
use crate::descriptor::IndexBase;
use crate::internal::shifted;
use crate::memory::bytes_of;
use crate::vector::{Vectors, prefetch};
use crate::{Array, CsrPattern, CsrVec, Error, Index, Matrix, Pattern, Scalar, Settings};
use crate::{Spgemm, SpgemmValues};
use columns::ColumnSet;
use operands::Operands;

/// Computes `C = alpha A B + beta D` in one call, with sorted rows.
///
/// ```
/// use sparsely_std::descriptor::IndexBase;
/// use sparsely_std::{CsrPattern, CsrVec, Settings, Spgemm, SpgemmValues, spgemm};
///
/// let a = CsrPattern::new((2, 2), IndexBase::Zero, [0u32, 2, 3], [0u32, 1, 1])?;
/// let values = [1.0, 2.0, 3.0];
/// let (product, values) = (Spgemm::new(&a, &a)?, SpgemmValues::new(1.0, &values, &values));
/// let square: CsrVec<f64> = spgemm(product, values, &Settings::new())?;
/// assert_eq!(square.values(), [1.0, 8.0, 9.0]);
/// # Ok::<(), sparsely_std::Error>(())
/// ```
///
/// # Errors
/// A value array has the wrong length, the offset type cannot hold the number of entries, or `C`
/// passes the memory budget.
pub fn spgemm<T: Scalar, I: Index, O: Index>(
    product: Spgemm<'_, O, I>,
    values: SpgemmValues<'_, T>,
    settings: &Settings,
) -> Result<CsrVec<T, I, O>, Error> {
    check_values(&product, &values)?;
    let allot = &mut Allot::new(settings);
    let mut engine = Engine::new(product, allot)?;
    let (offsets, len) = engine.count(allot)?;
    engine
        .prepare_sums(bytes_of::<I>(len as u64).saturating_add(bytes_of::<T>(len as u64)), allot)?;
    let (mut cols, mut c) = (allot.zeros(len)?, allot.zeros(len)?);
    engine.fill(&offsets, Cols::Found(&mut cols), Some((&values, &mut c)));
    Matrix::new(engine.pattern(offsets, cols), c)
}

/// `C = alpha A B + beta D` for fixed patterns, with values that may change at each run.
#[derive(Debug)]
pub struct SpgemmPlan<'a, T, I = u32, O = I> {
    engine: Engine<'a, T, I, O>,
    c: CsrPattern<Vec<O>, Vec<I>>,
}

impl<'a, T: Scalar, I: Index, O: Index> SpgemmPlan<'a, T, I, O> {
    /// Runs the count and the symbolic stage.
    ///
    /// # Errors
    /// The offset type cannot hold the number of entries, or `C` passes the memory budget.
    pub fn new(product: Spgemm<'a, O, I>, settings: &Settings) -> Result<Self, Error> {
        let allot = &mut Allot::new(settings);
        let mut engine = Engine::new(product, allot)?;
        let (offsets, len) = engine.count(allot)?;
        engine.prepare_sums(bytes_of::<I>(len as u64), allot)?;
        let mut cols = allot.zeros(len)?;
        engine.fill(&offsets, Cols::Found(&mut cols), None);
        Ok(Self { c: engine.pattern(offsets, cols), engine })
    }

    /// The pattern of `C`, with sorted rows.
    pub fn pattern(&self) -> &CsrPattern<Vec<O>, Vec<I>> {
        &self.c
    }

    /// Gives up the pattern of `C`.
    pub fn into_pattern(self) -> CsrPattern<Vec<O>, Vec<I>> {
        self.c
    }

    /// Runs the numeric stage, which writes the values of `C` to `c`.
    ///
    /// # Errors
    /// An array has the wrong length. `c` is then untouched.
    pub fn run(&mut self, values: SpgemmValues<'_, T>, c: &mut [T]) -> Result<(), Error> {
        check_values(&self.engine.product, &values)?;
        Array::C.check_length(self.c.slots(), c.len())?;
        self.engine.fill(self.c.offsets(), Cols::Known(self.c.indices()), Some((&values, c)));
        Ok(())
    }
}

fn check_values<T: Scalar, I: Index, O: Index>(
    product: &Spgemm<'_, O, I>,
    values: &SpgemmValues<'_, T>,
) -> Result<(), Error> {
    let ((_, a, b), (_, d)) = (values.product(), values.addend());
    product.check_values(a.len(), b.len(), d.len())
}

#[derive(Debug)]
struct Engine<'a, T, I, O> {
    product: Spgemm<'a, O, I>,
    operands: Operands<'a, O, I>,
    tasks: Vec<Range<usize>>,
    /// For each thread, a set and the sums, which are empty and zero between rows.
    scratches: Vec<(ColumnSet, Vec<T>)>,
    settings: Settings,
}

/// The columns of `C`, or of some of its rows.
enum Cols<'a, I> {
    Found(&'a mut [I]),
    Known(&'a [I]),
}

impl<'a, T: Scalar, I: Index, O: Index> Engine<'a, T, I, O> {
    fn new(product: Spgemm<'a, O, I>, allot: &mut Allot<'_>) -> Result<Self, Error> {
        let ((rows, cols), settings) = (product.shape(), allot.settings.clone());
        I::from_usize(cols.saturating_sub(1) + product.get_base() as usize)
            .ok_or(Error::IndexOverflow)?;
        let operands = Operands::new(&product, allot)?;
        // Threads that write within one huge page would wait for each other to fault it in.
        let share = (operands.work_before(rows) / 64).max(SHARE);
        let tasks = cut(rows, share, |row| operands.work_before(row));
        let offsets = bytes_of::<O>(rows as u64 + 1);
        let threads = workers(&settings.pool, tasks.len());
        let threads = allot.threads_that_fit(threads, ColumnSet::bytes(cols), offsets);
        let scratch = |_| Ok((ColumnSet::new(cols, allot)?, Vec::new()));
        let scratches = (0..threads).map(scratch).collect::<Result<_, Error>>()?;
        Ok(Self { product, operands, tasks, scratches, settings })
    }

    /// The offsets of `C`, and its number of entries.
    fn count(&mut self, allot: &mut Allot<'_>) -> Result<(Vec<O>, usize), Error> {
        let Self { product, operands, tasks, scratches, settings } = self;
        let mut offsets = allot.zeros::<O>(product.shape().0 + 1)?;
        let mut rest = &mut offsets[1..];
        let shares = tasks.iter().map(|rows| (rows.clone(), take_front(&mut rest, rows.len())));
        for_each_with(&settings.pool, scratches, shares, |(set, _), (rows, counts)| {
            Vectors::of(settings).run(
                #[inline(always)]
                || {
                    let mut before = None;
                    for (row, count) in rows.zip(counts) {
                        *count = before.filter(|_| operands.shift(row).is_some()).unwrap_or_else(
                            #[inline(always)]
                            || {
                                operands.mark(row, set);
                                O::from_usize(set.take_count()).unwrap_or(O::PADDING)
                            },
                        );
                        before = Some(*count);
                    }
                },
            );
        });
        let base = product.get_base() as usize;
        let mut end = base;
        for offset in &mut offsets {
            // All ones stands for a count that did not fit.
            let count = Some(offset.to_usize()).filter(|_| *offset != O::PADDING);
            end = count.and_then(|count| end.checked_add(count)).ok_or(Error::IndexOverflow)?;
            *offset = O::from_usize(end).ok_or(Error::IndexOverflow)?;
        }
        Ok((offsets, end - base))
    }

    /// Gives sums to the threads that have room for them beside the `result` bytes still to come,
    /// and leaves the others out.
    fn prepare_sums(&mut self, result: u64, allot: &mut Allot<'_>) -> Result<(), Error> {
        let cols = self.product.shape().1;
        let set = ColumnSet::bytes(cols);
        let each = set.saturating_add(bytes_of::<T>(cols as u64));
        let threads = std::mem::take(&mut self.scratches).len();
        allot.release(set * threads as u64);
        allot.check(each.saturating_add(result))?;
        let threads = allot.threads_that_fit(threads, each, result);
        let scratch = |_| Ok((ColumnSet::new(cols, allot)?, allot.zeros(cols)?));
        self.scratches = (0..threads).map(scratch).collect::<Result<_, Error>>()?;
        Ok(())
    }

    /// Finds the columns of `C`, or its values, or both while each row is in the cache.
    fn fill(
        &mut self,
        offsets: &[O],
        mut cols: Cols<'_, I>,
        values: Option<(&SpgemmValues<'_, T>, &mut [T])>,
    ) {
        let Self { product, operands, tasks, scratches, settings } = self;
        let (base, (values, c)) = (product.get_base(), values.unzip());
        let len =
            |rows: Range<usize>| offsets[rows.end].to_usize() - offsets[rows.start].to_usize();
        let mut c = c.unwrap_or_default();
        let shares = tasks.iter().map(|rows| {
            (
                rows.clone(),
                cols.take_front(len(rows.clone())),
                take_front(&mut c, len(rows.clone())),
            )
        });
        for_each_with(&settings.pool, scratches, shares, |(set, sums), (rows, mut cols, mut c)| {
            Vectors::of(settings).run(
                #[inline(always)]
                || {
                    let mut before: Option<&[I]> = None;
                    for row in rows {
                        let len = len(row..row + 1);
                        let cols = match cols.take_front(len) {
                            Cols::Known(cols) => cols,
                            Cols::Found(cols) => {
                                find_cols(operands, (row, before), base, set, cols)
                            }
                        };
                        before = Some(cols);
                        let sums = &mut sums[..];
                        if let Some(values) = values {
                            if operands.is_scattered() {
                                cols.iter().for_each(|col| prefetch(sums, shifted(*col, base)));
                            }
                            operands.add(row, values, sums);
                        }
                        for (c, &col) in take_front(&mut c, len).iter_mut().zip(cols) {
                            *c = std::mem::take(&mut sums[shifted(col, base)]);
                        }
                    }
                },
            );
        });
    }

    fn pattern(&self, offsets: Vec<O>, cols: Vec<I>) -> CsrPattern<Vec<O>, Vec<I>> {
        CsrPattern::assume_valid(self.product.shape(), self.product.get_base(), offsets, cols)
    }
}

/// Writes the `cols` of a row of `C`, which may come with those of the row before it.
#[inline(always)]
fn find_cols<'c, I: Index>(
    operands: &Operands<'_, impl Index, I>,
    (row, before): (usize, Option<&[I]>),
    base: IndexBase,
    set: &mut ColumnSet,
    cols: &'c mut [I],
) -> &'c [I] {
    if let Some(before) = before
        && let Some(shift) = operands.shift(row)
    {
        cols.iter_mut()
            .zip(before)
            .for_each(|(col, old)| *col = I::truncate(old.to_usize() + shift));
    } else {
        operands.mark(row, set);
        let mut next = 0;
        set.take_sorted(|col| {
            cols[next] = I::truncate(col + base as usize);
            next += 1;
        });
    }
    cols
}

impl<I> Cols<'_, I> {
    #[inline(always)]
    fn take_front(&mut self, len: usize) -> Self {
        match self {
            Self::Found(cols) => Self::Found(take_front(cols, len)),
            Self::Known(cols) => Self::Known(cols.split_off(..len).unwrap_or_default()),
        }
    }
}
