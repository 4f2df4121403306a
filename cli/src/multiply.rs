//! `sparsely multiply`.

use std::path::PathBuf;

use clap::Args;
use sparsely_std::descriptor::{Operation, Order, SpgemmAlgorithm, SpmmAlgorithm};
use sparsely_std::mtx;
use sparsely_std::{CsrVec, DenseVec, Error, Index, SparseFormat};
use sparsely_std::{Scalar, Settings, SpmmOptions};

use crate::context::{Context, Operand};
use crate::failure::Failure;
use crate::flags::ComputeFlags;
use crate::gpu_offload::Offload;
use crate::operation::{OperationFlags, zeros};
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
    #[command(flatten)]
    flags: OperationFlags,
}

impl Multiply {
    pub fn run(self) -> Result<(), Failure> {
        let (context, [a, b]) = self.flags.open(&self.a, &self.b)?;
        let precision = self.flags.compute.precision(a.is_complex() || b.is_complex());
        let is_dense = b.header().layout() == mtx::Layout::Array;
        // How many entries a sparse product has is not known beforehand.
        let least = if is_dense {
            Widths::Narrow
        } else {
            Widths::of(&b.header()).max(Widths::WideOffsets)
        };
        let widths = Widths::of(&a.header()).max(least);
        Product { flags: &self.flags, context: &context, a, b, is_dense }.run_as(precision, widths)
    }
}

struct Product<'a> {
    flags: &'a OperationFlags,
    context: &'a Context,
    a: Operand<'a>,
    b: Operand<'a>,
    is_dense: bool,
}

impl Computation for Product<'_> {
    fn compute<T: Scalar, I: Index, O: Index>(self) -> Result<(), Failure> {
        let Self { flags: flags @ OperationFlags { compute, storage, .. }, context, a, b, .. } =
            self;
        let settings = &context.settings;
        let device = compute.backend.open(0, settings)?;
        if !self.is_dense {
            check_spgemm_flags(storage)?;
            let a = applied::<T, I, O>(compute.operation, a.load()?, settings)?;
            let b: CsrVec<T, I, O> = b.load()?;
            let c = match &device {
                Some(device) => Offload::once(device).spgemm(&a, &b, settings.get_max_memory())?,
                None => settings.spgemm(&a, &b)?,
            };
            return flags.save(context, &c, &[a.values(), b.values()]);
        }
        let (options, format) = spmm_options(compute, storage)?;
        let a = storage.store::<T, I, O>(a.load()?, format, settings)?;
        let b: DenseVec<T> = b.load()?;
        let mut c = zeros(options.result_shape(a.shape(), b.shape()), Order::Column, settings)?;
        if let Some(device) = &device {
            Offload::once(device).spmm(options, &a, &b, &mut c)?;
        } else {
            settings.spmm(options, T::ONE, &a, &b, T::ZERO, &mut c)?;
        }
        flags.save(context, &c, &[a.values(), b.values()])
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
        _ => settings.conversion().operation(op).convert(&a),
    }
}
