//! The product of a sparse and a dense matrix.

use super::dense::{BatchBuffer, BatchLayout, DenseBuffer};
use super::listed::{Listed, list};
use super::padded::{Blocks, Padded};
use super::pattern::{Coo, Csr, Sources, Target, Values};
use super::segmented::{Join, Segmented};
use super::tiled::Tiled;
use super::view::{Input, Product, Scale};
use crate::Error;
use crate::analysis::{group_bits, validated};
use crate::compile::{BLOCK_COLUMNS, Program, SPLIT_COLUMNS, STEPS, THREADS};
use crate::host::descriptor::{Operation, SpmmAlgorithm};
use crate::host::internal::{Operator, Walk};
use crate::host::{self, Array, Scalar, SparsePattern, SpmmOptions};
use crate::runtime::{Buffer, Device, Function, ScalarArgument};

/// `C = alpha op(A) op(B) + beta C` for one pattern of `A`, with any number of columns.
///
/// Only the algorithms with `atomic` in their names may round differently from run to run.
#[derive(Debug)]
pub struct SpmmPlan<T> {
    device: Device,
    options: SpmmOptions,
    shape: (usize, usize),
    slots: usize,
    sources: Sources,
    method: Method<T>,
}

#[derive(Debug)]
enum Method<T> {
    Adaptive { by_rows: Function, by_columns: Function, tiles: Box<Tiled<T>> },
    SharedRow { kernel: Function, rows: Csr },
    SplitRow { kernel: Function, rows: Csr, group_bits: usize },
    Segmented(Segmented<T>),
    Atomic { kernel: Function, scale: Scale, entries: Coo },
    Blocked { kernel: Function, blocks: Blocks },
}

impl<T: Scalar> SpmmPlan<T> {
    /// Analyses and uploads `pattern`, and compiles the kernels that are not yet in the cache.
    ///
    /// # Errors
    /// The algorithm is one for another format, memory runs out, or the compiler or the driver
    /// fails.
    pub fn new(
        pattern: &impl SparsePattern,
        options: impl Into<SpmmOptions>,
        device: &Device,
    ) -> Result<Self, Error> {
        let options = options.into();
        options.check_format(pattern.format())?;
        let pattern = validated(pattern)?;
        Self::analyse(&pattern, Padded::of(&pattern), options, device)
    }

    fn analyse(
        pattern: &dyn Walk,
        padded: Option<Padded>,
        options: SpmmOptions,
        device: &Device,
    ) -> Result<Self, Error> {
        let (shape, slots) = (pattern.shape(), pattern.slots());
        let (sources, method) = match (padded, options.get_algorithm(), options.get_operation_a()) {
            (
                Some(Padded::Blocked { block, blocks }),
                SpmmAlgorithm::BlockedEll,
                Operation::None,
            ) => {
                let target = Target::indexing(device, T::DATA_TYPE, shape);
                let kernel = target.function(Program::SpmmBlocked, c"spmm_blocked")?;
                let blocks = Blocks::new(&target, pattern, block, blocks)?;
                (Sources::default(), Method::Blocked { kernel, blocks })
            }
            (_, algorithm, op) => {
                let rows = list(pattern, Operator::general(op), device.settings())?;
                let target = Target::new(device, T::DATA_TYPE, rows.widths());
                (rows.sources(&target)?, Method::by_rows(&target, &*rows, algorithm)?)
            }
        };
        Ok(Self { device: device.clone(), options, shape, slots, sources, method })
    }

    /// Queues the product on the plan's stream. It neither allocates nor waits. With `beta` zero,
    /// `C` is not read.
    ///
    /// # Errors
    /// The shapes do not agree or an operand is another device's, and `C` is untouched; or the
    /// driver fails.
    pub fn run(
        &mut self,
        alpha: T,
        values: &Buffer<T>,
        b: &DenseBuffer<T>,
        beta: T,
        c: &mut DenseBuffer<T>,
    ) -> Result<(), Error> {
        Array::Values.check_length(self.slots, values.len())?;
        let Self { device, options, .. } = &*self;
        options.check_operands(self.shape, b.pattern(), c.pattern())?;
        let a = self.sources.of(values.input_on(device)?, options.get_operation_a());
        let (b, c) = (b.input(options.get_operation_b(), device)?, c.output(device)?);
        // SAFETY: the length of the values and the shapes were checked above.
        unsafe { self.method.run(a, Product { alpha, b, beta, c }, device.warp()) }
    }

    /// [`run`](Self::run) for each matrix of the batch `c`. The values of `A` for product `i` start
    /// at `i * stride`, so a `stride` of zero shares them, as a batch `b` of one shares `B`.
    ///
    /// # Errors
    /// As [`run`](Self::run), or `values` or `b` do not hold a matrix for every product.
    pub fn run_batched(
        &mut self,
        alpha: T,
        (values, stride): (&Buffer<T>, usize),
        b: &BatchBuffer<T>,
        beta: T,
        c: &mut BatchBuffer<T>,
    ) -> Result<(), Error> {
        let (Self { device, options, .. }, count) = (&*self, c.count());
        let of_a = BatchLayout::new(
            if stride == 0 { 1 } else { count },
            stride,
            self.slots,
            values.len(),
        )?;
        options.check_operands(self.shape, b.pattern(), c.pattern())?;
        if ![1, count].contains(&b.count()) {
            let found = b.count();
            return Err(host::Error::BatchCount { array: Array::B, expected: count, found }.into());
        }

        let a = self.sources.of(values.input_on(device)?, options.get_operation_a());
        let first_b =
            Input::new(b.values().input_on(device)?, b.pattern(), options.get_operation_b());
        let (of_c, first_c) = (c.spacing, c.output(device)?);
        (0..if first_c.elements() == 0 { 0 } else { count }).try_for_each(|number| {
            let b = first_b.map(|first| first.skip(b.spacing.start(number)));
            let (a, c) = (a.skip(of_a.start(number)), first_c.skip(of_c.start(number)));
            // SAFETY: the shapes were checked above, and each spacing against its array.
            unsafe { self.method.run(a, Product { alpha, b, beta, c }, device.warp()) }
        })
    }
}

impl<T: Scalar> Method<T> {
    fn by_rows(
        target: &Target<'_>,
        rows: &dyn Listed,
        algorithm: SpmmAlgorithm,
    ) -> Result<Self, Error> {
        let band = Product::<T>::BAND;
        Ok(match algorithm {
            SpmmAlgorithm::Csr => Self::SharedRow {
                kernel: target.function(Program::SpmmRows, c"spmm_shared_row")?,
                rows: rows.csr(target)?,
            },
            SpmmAlgorithm::CsrRowSplit => Self::SplitRow {
                kernel: target.function(Program::SpmmRows, c"spmm_split_row")?,
                rows: rows.csr(target)?,
                group_bits: group_bits(rows.mean_length() / 4, target.device.warp()),
            },
            // The merge algorithm is the segmented one, once offsets are expanded into rows.
            SpmmAlgorithm::CsrMerge | SpmmAlgorithm::CooSegmented => {
                Self::Segmented(Segmented::new(target, rows.coo(target)?, Join::SecondPass(band))?)
            }
            SpmmAlgorithm::CooSegmentedAtomic => {
                Self::Segmented(Segmented::new(target, rows.coo(target)?, Join::Atomic)?)
            }
            SpmmAlgorithm::CooAtomic => Self::Atomic {
                kernel: target.function(Program::SpmmAtomic, c"spmm_atomic")?,
                scale: Scale::new(target)?,
                entries: rows.coo(target)?,
            },
            _ => Self::Adaptive {
                by_rows: target.function(Program::SpmmAdaptive, c"spmm_by_rows")?,
                by_columns: target.function(Program::SpmmAdaptive, c"spmm_by_columns")?,
                tiles: Box::new(Tiled::new(target, rows, Program::SpmmAdaptive, true, band)?),
            },
        })
    }

    /// # Safety
    /// `a` has a value for each entry, `product` fits the plan, and `warp` is the device's.
    unsafe fn run(
        &self,
        a: Values<'_, T>,
        product: Product<'_, T>,
        warp: usize,
    ) -> Result<(), Error> {
        if product.c.elements() == 0 {
            return Ok(());
        }
        let (alpha, beta) = (&ScalarArgument(product.alpha), &ScalarArgument(product.beta));
        let (Product { b, c, .. }, (height, width)) = (&product, product.c.shape);
        let by_groups = |kernel: &Function, Csr { offsets, cols }: &Csr, bits, columns| {
            let threads = (height * width.div_ceil(columns)) << bits;
            // SAFETY: as below.
            unsafe {
                kernel.launch(threads, &[offsets, cols, &a, &bits, b, &width, alpha, beta, c])
            }
        };
        // SAFETY: the caller vouches for the operands, each kernel gets arrays that were made for
        // it from a validated pattern, and all scratch was sized for a band.
        unsafe {
            match self {
                Self::Adaptive { by_rows, by_columns, tiles } => {
                    let kernel = if b.view.has_contiguous_rows() { by_rows } else { by_columns };
                    product.bands().try_for_each(|band| tiles.run_band(kernel, a, band))
                }
                Self::SharedRow { kernel, rows } => {
                    let bits = group_bits(width, warp);
                    by_groups(kernel, rows, bits, 1 << bits)
                }
                Self::SplitRow { kernel, rows, group_bits } => {
                    by_groups(kernel, rows, *group_bits, SPLIT_COLUMNS)
                }
                Self::Segmented(entries) => {
                    product.bands().try_for_each(|band| entries.run(a, band))
                }
                Self::Atomic { kernel, scale, entries: Coo { rows, cols } } => {
                    scale.run(product.beta, product.c)?;
                    let threads = rows.len().div_ceil(STEPS) * width;
                    kernel.launch(threads, &[rows, cols, &a, b, &width, alpha, c])
                }
                Self::Blocked { kernel, blocks } => {
                    let down = blocks.dim.min(height).div_ceil(THREADS / BLOCK_COLUMNS);
                    let patches =
                        height.div_ceil(blocks.dim) * down * width.div_ceil(BLOCK_COLUMNS);
                    kernel.launch(patches * THREADS, &[blocks, &a.array, b, &width, alpha, beta, c])
                }
            }
        }
    }
}
