//! `sparsely multiply`.

use std::path::PathBuf;

use clap::Args;
use sparsely_std::descriptor::{Operation, Order};
use sparsely_std::{DenseVec, Scalar, SparseFormat, mtx};

use crate::compute::{
    Computation, Offload, OperationFlags, Stored, Widths, any_width, spgemm, zeros,
};
use crate::failure::Failure;
use crate::input::{Context, Operand};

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
        Product { flags: &self.flags, context: &context, a, b, is_dense, widths }.run_as(precision)
    }
}

struct Product<'a> {
    flags: &'a OperationFlags,
    context: &'a Context,
    a: Operand<'a>,
    b: Operand<'a>,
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
            let mut a = Stored::<T>::load_csr(a, widths)?;
            if compute.operation != Operation::None {
                a = a.convert(
                    settings.conversion().operation(compute.operation),
                    SparseFormat::Csr,
                )?;
            }
            let b = Stored::load_csr(b, widths)?;
            let c = match &device {
                Some(device) => Offload::once(device).spgemm(&a, &b, settings.get_max_memory())?,
                None => spgemm(&a, &b, settings)?,
            };
            return flags.save_sparse(context, &c, &[a.values(), b.values()]);
        }
        let (options, format) = storage.spmm_options(compute.operation)?;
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
