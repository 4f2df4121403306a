//! The matrix-vector product.

use super::listed::{Listed, list};
use super::padded::{Blocks, Padded, split_ell};
use super::pattern::{Csr, Indices, Sources, Target, Values};
use super::segmented::{Join, Segmented};
use super::tiled::Tiled;
use super::view::{Input, Product, View};
use crate::Error;
use crate::analysis::{group_bits, validated};
use crate::compile::{Program, Widths};
use crate::host::descriptor::{MatrixType, Operation, SpmvAlgorithm};
use crate::host::internal::Walk;
use crate::host::solvers::LinearOperator;
use crate::host::{Array, Matrix, Scalar, SparsePattern, SpmvOptions, Storage};
use crate::runtime::{Buffer, Device, Function, ScalarArgument};

/// `y = alpha op(A) x + beta y` for one pattern, with the values given at each run.
///
/// The plan holds its own copy of the pattern on the device, and for a transposed or a symmetric
/// product the transpose. Every algorithm gives the same bits on every run.
#[derive(Debug)]
pub struct SpmvPlan<T> {
    device: Device,
    options: SpmvOptions,
    shape: (usize, usize),
    slots: usize,
    widths: Widths,
    sources: Sources,
    method: Method<T>,
}

#[derive(Debug)]
enum Method<T> {
    Adaptive {
        kernel: Function,
        tiles: Box<Tiled<T>>,
    },
    Stream {
        kernel: Function,
        rows: Csr,
        group_bits: usize,
    },
    Segmented(Segmented<T>),
    /// ELL, and for HYB the entries that follow its slots.
    Ell {
        kernel: Function,
        cols: Indices,
        rest: Option<Box<Segmented<T>>>,
    },
    Blocked {
        kernel: Function,
        blocks: Blocks,
    },
}

impl<T: Scalar> SpmvPlan<T> {
    /// Analyses and uploads `pattern`, and compiles the kernels that are not yet in the cache.
    ///
    /// # Errors
    /// The options do not suit the pattern, memory runs out, or the compiler or the driver fails.
    pub fn new(
        pattern: &impl SparsePattern,
        options: impl Into<SpmvOptions>,
        device: &Device,
    ) -> Result<Self, Error> {
        let pattern = validated(pattern)?;
        let options = options.into().for_pattern(&pattern)?;
        Self::analyse(&pattern, Padded::of(&pattern), options, device)
    }

    fn analyse(
        pattern: &dyn Walk,
        padded: Option<Padded>,
        options: SpmvOptions,
        device: &Device,
    ) -> Result<Self, Error> {
        let (shape, slots) = (pattern.shape(), pattern.slots());
        let (widths, sources, method) =
            match Method::in_own_layout(pattern, padded, options, device)? {
                Some((widths, method)) => (widths, Sources::default(), method),
                None => {
                    let rows = list(pattern, options.operator(), device.settings())?;
                    let target = Target::new(device, T::DATA_TYPE, rows.widths());
                    let method = Method::by_rows(&target, &*rows, options.get_algorithm())?;
                    (target.widths, rows.sources(&target)?, method)
                }
            };
        Ok(Self { device: device.clone(), options, shape, slots, widths, sources, method })
    }

    /// Queues the product on the plan's stream. It neither allocates nor waits. With `beta` zero,
    /// `y` is not read.
    ///
    /// # Errors
    /// An array has the wrong length or is another device's, and `y` is untouched; or the driver
    /// fails.
    pub fn run(
        &mut self,
        alpha: T,
        values: &Buffer<T>,
        x: &Buffer<T>,
        beta: T,
        y: &mut Buffer<T>,
    ) -> Result<(), Error> {
        Array::Values.check_length(self.slots, values.len())?;
        let a = self.sources.of(values.input_on(&self.device)?, self.options.get_operation());
        // SAFETY: there is a value for each slot, and the sources name only slots.
        unsafe { self.multiply(alpha, a, x, beta, y) }
    }

    /// The rows and the columns of `op(A)`.
    pub(crate) fn operator_shape(&self) -> (usize, usize) {
        let (cols, rows) = self.options.vector_lengths(self.shape);
        (rows, cols)
    }

    /// # Safety
    /// `a` has a value for each of the plan's entries.
    unsafe fn multiply(
        &self,
        alpha: T,
        a: Values<'_, T>,
        x: &Buffer<T>,
        beta: T,
        y: &mut Buffer<T>,
    ) -> Result<(), Error> {
        self.options.check_vectors(self.shape, x.len(), y.len())?;
        let b = Input::vector(x.input_on(&self.device)?, x.len());
        let height = y.len();
        let c = View::vector(y.output_on(&self.device)?, height);
        // SAFETY: the lengths of the vectors were checked above.
        unsafe { self.method.run(a, Product { alpha, b, beta, c }) }
    }
}

impl<T: Scalar> Method<T> {
    /// The kernel of a padded format, if the stored rows are those of `op(A)`.
    fn in_own_layout(
        pattern: &dyn Walk,
        padded: Option<Padded>,
        options: SpmvOptions,
        device: &Device,
    ) -> Result<Option<(Widths, Self)>, Error> {
        let as_stored = (Operation::None, MatrixType::General);
        if (options.get_operation(), options.get_matrix_type()) != as_stored {
            return Ok(None);
        }
        let target = Target::indexing(device, T::DATA_TYPE, pattern.shape());
        let method = match padded {
            None => return Ok(None),
            Some(Padded::Ell { slots }) => {
                let Some((cols, rest)) = split_ell(&target, pattern, slots)? else {
                    return Ok(None);
                };
                let segmented = || Segmented::new(&target, rest, Join::SecondPass(1)).map(Box::new);
                let rest = (pattern.slots() > slots).then(segmented).transpose()?;
                Self::Ell { kernel: target.function(Program::SpmvEll, c"spmv_ell")?, cols, rest }
            }
            Some(Padded::Blocked { block, blocks }) => Self::Blocked {
                kernel: target.function(Program::SpmvBlocked, c"spmv_blocked")?,
                blocks: Blocks::new(&target, pattern, block, blocks)?,
            },
        };
        Ok(Some((target.widths, method)))
    }

    fn by_rows(
        target: &Target<'_>,
        rows: &dyn Listed,
        algorithm: SpmvAlgorithm,
    ) -> Result<Self, Error> {
        Ok(match algorithm {
            SpmvAlgorithm::Coo => {
                Self::Segmented(Segmented::new(target, rows.coo(target)?, Join::SecondPass(1))?)
            }
            SpmvAlgorithm::CsrStream => Self::Stream {
                kernel: target.function(Program::SpmvStream, c"spmv_stream")?,
                rows: rows.csr(target)?,
                group_bits: group_bits(rows.mean_length() / 2 + 1, target.device.warp()).max(1),
            },
            _ => {
                let (program, narrowing) =
                    (Program::SpmvAdaptive, algorithm == SpmvAlgorithm::Default);
                let kernel = target.function(program, c"spmv_adaptive")?;
                Self::Adaptive {
                    kernel,
                    tiles: Box::new(Tiled::new(target, rows, program, narrowing, 1)?),
                }
            }
        })
    }

    /// # Safety
    /// `a` has a value for each entry, and `product` fits the plan and is of two whole vectors.
    unsafe fn run(&self, a: Values<'_, T>, product: Product<'_, T>) -> Result<(), Error> {
        let (alpha, beta) = (&ScalarArgument(product.alpha), &ScalarArgument(product.beta));
        let (x, y, height) = (&product.b.view.array, &product.c.array, product.c.shape.0);
        // SAFETY: the caller vouches for the operands, and each kernel gets arrays that were made
        // for it from a validated pattern.
        unsafe {
            match self {
                Self::Adaptive { kernel, tiles } => tiles.run_vector(kernel, a, product),
                Self::Stream { kernel, rows: Csr { offsets, cols }, group_bits } => kernel.launch(
                    height << group_bits,
                    &[offsets, cols, &a, group_bits, x, alpha, beta, y],
                ),
                Self::Segmented(entries) => entries.run(a, product),
                Self::Ell { kernel, cols, rest } => {
                    kernel.launch(height, &[cols, &a.array, x, alpha, beta, y])?;
                    let adding = Product { beta: T::ONE, ..product };
                    rest.iter().try_for_each(|rest| rest.run(a.skip(cols.len()), adding))
                }
                Self::Blocked { kernel, blocks } => {
                    kernel.launch(height, &[blocks, &a.array, x, alpha, beta, y])
                }
            }
        }
    }
}

/// An [`SpmvPlan`] that owns a copy of the values, in the order in which its kernel reads them.
///
/// That speeds up the products that would gather their values at each run: the transposed, the
/// symmetric and the triangular ones, and those of CSC and of unsorted COO.
#[derive(Debug)]
pub struct PackedSpmvPlan<T> {
    plan: SpmvPlan<T>,
    pack: Function,
    values: Buffer<T>,
}

impl<T: Scalar> PackedSpmvPlan<T> {
    /// Analyses and uploads `matrix`.
    ///
    /// # Errors
    /// As [`SpmvPlan::new`].
    pub fn new(
        matrix: &Matrix<impl SparsePattern, impl Storage<Item = T>>,
        options: impl Into<SpmvOptions>,
        device: &Device,
    ) -> Result<Self, Error> {
        let pattern = validated(matrix.pattern())?;
        let options = options.into().for_matrix(matrix)?;
        Self::pack(
            SpmvPlan::analyse(&pattern, Padded::of(&pattern), options, device)?,
            matrix.values(),
            device,
        )
    }

    fn pack(plan: SpmvPlan<T>, values: &[T], device: &Device) -> Result<Self, Error> {
        let pack = Target::new(device, T::DATA_TYPE, plan.widths)
            .function(Program::Elementwise, c"pack")?;
        let len = if plan.sources.len() > 0 { plan.sources.len() } else { plan.slots };
        let mut packed = Self { plan, pack, values: Buffer::allocate(len, device)? };
        packed.set_values(&Buffer::from_slice(values, device)?)?;
        Ok(packed)
    }

    /// Queues the copying of new values. It needs no new analysis, and neither allocates nor waits.
    ///
    /// # Errors
    /// `values` has the wrong length or is another device's, or the driver fails.
    pub fn set_values(&mut self, values: &Buffer<T>) -> Result<(), Error> {
        let SpmvPlan { device, options, slots, sources, .. } = &self.plan;
        Array::Values.check_length(*slots, values.len())?;
        let a = sources.of(values.input_on(device)?, options.get_operation());
        // SAFETY: the copy is as long as the sources, or without any as the caller's values.
        unsafe { self.pack.launch(self.values.len(), &[&a, &self.values]) }
    }

    /// As [`SpmvPlan::run`], with the plan's own values.
    ///
    /// # Errors
    /// As [`SpmvPlan::run`].
    pub fn run(
        &mut self,
        alpha: T,
        x: &Buffer<T>,
        beta: T,
        y: &mut Buffer<T>,
    ) -> Result<(), Error> {
        let in_order = Sources::default();
        let a = in_order.of(self.values.input_on(&self.plan.device)?, Operation::None);
        // SAFETY: the copy has a value for each of the plan's entries, in their order.
        unsafe { self.plan.multiply(alpha, a, x, beta, y) }
    }
}

/// The `op(A)` that the plan was made for.
impl<T: Scalar> LinearOperator for PackedSpmvPlan<T> {
    type Vector = Buffer<T>;
    type Error = Error;

    fn shape(&self) -> (usize, usize) {
        self.plan.operator_shape()
    }

    fn apply(&mut self, x: &Buffer<T>, y: &mut Buffer<T>) -> Result<(), Error> {
        self.run(T::ONE, x, T::ZERO, y)
    }
}
