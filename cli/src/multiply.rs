//! `sparsely multiply`.

use std::path::PathBuf;

use clap::Args;
use sparsely_std::descriptor::{Operation, Order, SpgemmAlgorithm, SpmmAlgorithm};
use sparsely_std::{Conversion, CsrVec, Dense, DensePattern, DenseVec, Error, Index, SparseFormat};
use sparsely_std::{Pattern, Scalar, Settings, Spgemm, SpgemmValues, SpmmOptions, SpmmPlan};
use sparsely_std::{WriteOptions, mtx, spgemm};

use crate::context::{Context, Operand, check_one_stdin};
use crate::failure::Failure;
use crate::flags::{ComputeFlags, ReadFlags};
use crate::gpu_offload::Offload;
use crate::storage::StorageFlags;
use crate::types::{Computation, Widths};

/// Multiplies two matrices: C = op(A) B, which is dense or sparse as B is
#[derive(Args)]
#[command(
    after_help = "Examples:\n  sparsely multiply A.mtx A.mtx --transposeA T -o normal.mtx\n  \
    sparsely multiply weights.mtx inputs.mtx --format bell --blockdim 4"
)]
pub struct Multiply {
    /// The sparse matrix
    a: PathBuf,
    /// The other matrix
    b: PathBuf,
    /// Where the result goes
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    compute: ComputeFlags,
    #[command(flatten)]
    storage: StorageFlags,
    #[command(flatten)]
    read: ReadFlags,
}

impl Multiply {
    pub fn run(self) -> Result<(), Failure> {
        check_one_stdin([&*self.a, &*self.b])?;
        let context = Context::new(&self.read)?;
        let a = context.open(&self.a, self.read.options())?;
        let b = context.open(&self.b, self.read.operand_options())?;
        let precision = self.compute.precision(a.is_complex() || b.is_complex());
        let is_dense = b.header().layout() == mtx::Layout::Array;
        // How many entries a sparse product has is not known beforehand.
        let least = if is_dense {
            Widths::Narrow
        } else {
            Widths::of(&b.header()).max(Widths::WideOffsets)
        };
        let widths = Widths::of(&a.header()).max(least);
        Product { command: &self, context: &context, a, b, is_dense }.run_as(precision, widths)
    }
}

struct Product<'a> {
    command: &'a Multiply,
    context: &'a Context,
    a: Operand<'a>,
    b: Operand<'a>,
    is_dense: bool,
}

impl Computation for Product<'_> {
    fn compute<T: Scalar, I: Index, O: Index>(self) -> Result<(), Failure> {
        let Self { command: Multiply { compute, storage, output, .. }, context, a, b, .. } = self;
        let settings = &context.settings;
        let device = compute.backend.open(0, settings)?;
        if !self.is_dense {
            check_spgemm_flags(storage)?;
            let a = applied::<T, I, O>(compute.operation, a.load()?, settings)?;
            let c = match &device {
                Some(device) => {
                    Offload::once(device).spgemm(&a, &b.load()?, settings.get_max_memory())?
                }
                None => sparse_product(&a, &b.load()?, settings)?,
            };
            return Ok(context.save(output, &c, WriteOptions::new())?);
        }
        let (options, format) = spmm_options(compute, storage)?;
        let a = storage.store::<T, I, O>(a.load()?, format, settings)?;
        let b: DenseVec<T> = b.load()?;
        let mut c = zeros(options.result_shape(a.shape(), b.shape()), Order::Column, settings)?;
        if let Some(device) = &device {
            Offload::once(device).spmm(options, &a, &b, &mut c)?;
        } else {
            let mut plan = SpmmPlan::new(a.pattern(), options, settings)?;
            plan.run(T::ONE, a.values(), &b, T::ZERO, &mut c)?;
        }
        Ok(context.save(output, &c, WriteOptions::new())?)
    }
}

pub fn spmm_options(
    compute: &ComputeFlags,
    storage: &StorageFlags,
) -> Result<(SpmmOptions, SparseFormat), Failure> {
    let options = |algorithm| SpmmOptions::from(compute.operation).algorithm(algorithm);
    let suits = |algorithm, format| options(algorithm).check_format(format);
    let (algorithm, format) = storage.choose(SpmmAlgorithm::ALL, suits)?;
    Ok((options(algorithm), format))
}

pub fn check_spgemm_flags(storage: &StorageFlags) -> Result<(), Failure> {
    let suits = |_, format: SparseFormat| match format {
        SparseFormat::Csr => Ok(()),
        _ => Err(Error::Unsupported { what: format.as_str(), with: "spgemm" }),
    };
    storage.choose(SpgemmAlgorithm::ALL, suits).map(drop)
}

/// `op(a)`.
pub fn applied<T: Scalar, I: Index, O: Index>(
    op: Operation,
    a: CsrVec<T, I, O>,
    settings: &Settings,
) -> Result<CsrVec<T, I, O>, Error> {
    match op {
        Operation::None => Ok(a),
        _ => Conversion::new().operation(op).max_memory(settings.get_max_memory()).convert(&a),
    }
}

pub fn sparse_product<T: Scalar, I: Index, O: Index>(
    a: &CsrVec<T, I, O>,
    b: &CsrVec<T, I, O>,
    settings: &Settings,
) -> Result<CsrVec<T, I, O>, Error> {
    let values = SpgemmValues::new(T::ONE, a.values(), b.values());
    spgemm(Spgemm::new(a.pattern(), b.pattern())?, values, settings)
}

pub fn zeros<T: Scalar>(
    shape: (usize, usize),
    order: Order,
    settings: &Settings,
) -> Result<DenseVec<T>, Error> {
    let pattern = DensePattern::new(shape, order)?;
    Dense::new(pattern, settings.zeros(pattern.slots())?)
}
