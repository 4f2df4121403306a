//! `sparsely multiply`.

use std::path::PathBuf;

use clap::Args;
use sparsely_std::descriptor::{Operation, Order};
use sparsely_std::{DenseVec, Scalar, SparseFormat, mtx};

use crate::compute::{
    Computation, Offload, OperationFlags, Stored, Widths, any_width, parse_operation, spgemm, zeros,
};
use crate::failure::Failure;
use crate::input::{Context, Operand};

/// Multiplies two matrices: C = op(A) op(B), which is dense or sparse as B is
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
    /// Use B, its transpose, or its conjugate transpose
    #[arg(long = "transposeB", value_name = "N|T|C", default_value = "N", value_parser = parse_operation)]
    operation_b: Operation,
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
        let Self { flags, operation_b, .. } = &self;
        Product { flags, context: &context, a, b, operation_b: *operation_b, is_dense, widths }
            .run_as(precision)
    }
}

struct Product<'a> {
    flags: &'a OperationFlags,
    context: &'a Context,
    a: Operand<'a>,
    b: Operand<'a>,
    operation_b: Operation,
    is_dense: bool,
    widths: Widths,
}

impl Computation for Product<'_> {
    fn compute<T: Scalar>(self) -> Result<(), Failure> {
        let Self {
            flags: flags @ OperationFlags { compute, storage, .. },
            context,
            a,
            b,
            widths,
            ..
        } = self;
        let settings = &context.settings;
        let device = compute.backend.open(0, settings)?;
        if !self.is_dense {
            storage.check_spgemm()?;
            let load = |operand, operation| {
                let stored = Stored::<T>::load_csr(operand, widths)?;
                Ok::<_, Failure>(match operation {
                    Operation::None => stored,
                    _ => stored
                        .convert(settings.conversion().operation(operation), SparseFormat::Csr)?,
                })
            };
            let (a, b) = (load(a, compute.operation)?, load(b, self.operation_b)?);
            let c = match &device {
                Some(device) => Offload::once(device).spgemm(&a, &b, settings.get_max_memory())?,
                None => spgemm(&a, &b, settings)?,
            };
            return flags.save_sparse(context, &c, &[a.values(), b.values()]);
        }
        let (options, format) = storage.spmm_options(compute.operation)?;
        let options = options.operation_b(self.operation_b);
        let a = storage.store(Stored::load_csr(a, widths)?, format, settings)?;
        let b: DenseVec<T> = b.load()?;
        let mut c = zeros(options.result_shape(a.shape(), b.shape()), Order::Column, settings)?;
        if let Some(device) = &device {
            Offload::once(device).spmm(options, &a, &b, &mut c)?;
        } else {
            any_width!(&a, a => settings.spmm(options, T::ONE, a, &b, T::ZERO, &mut c))?;
        }
        flags.save_dense(context, &c, &[a.values(), b.values()])
    }
}
