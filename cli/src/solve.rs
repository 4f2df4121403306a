//! `sparsely solve`.

use std::path::PathBuf;

use clap::Args;
use sparsely_std::descriptor::{DiagType, FillMode, Operation, Order, SpsmAlgorithm};
use sparsely_std::heap;
use sparsely_std::{DenseVec, Error, Index, PackedSolvePlan, Scalar, SolveOptions, SparseFormat};

use crate::context::{Context, Operand};
use crate::failure::Failure;
use crate::flags::{ComputeFlags, parse_diag_type, parse_fill_mode};
use crate::gpu_offload::Offload;
use crate::operation::{OperationFlags, zeros};
use crate::storage::StorageFlags;
use crate::types::{Computation, Widths};

/// With fewer columns than this, analysis takes longer than it saves.
const COLUMNS_TO_ANALYSE: usize = 32;
/// A plan refuses this many rows or slots, which the plain solve takes.
const TOO_LARGE_TO_ANALYSE: usize = i32::MAX as usize;

/// Solves a triangular system for each column of B: op(A) X = B
#[derive(Args)]
#[command(after_help = "Example, with both factors in one file:\n  \
    sparsely solve LU.mtx b.mtx --diag U | sparsely solve LU.mtx - --uplo U")]
pub struct Solve {
    /// The square matrix
    a: PathBuf,
    /// The right-hand sides
    b: PathBuf,
    #[command(flatten)]
    flags: OperationFlags,
    #[command(flatten)]
    triangle: TriangleFlags,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Solving")]
pub struct TriangleFlags {
    /// Read the lower or the upper triangle of A, and ignore the other
    #[arg(long, value_name = "L|U", default_value = "L", value_parser = parse_fill_mode)]
    uplo: FillMode,
    /// Use the stored diagonal (N), or take it as all ones (U)
    #[arg(long, value_name = "N|U", default_value = "N", value_parser = parse_diag_type)]
    diag: DiagType,
}

impl TriangleFlags {
    pub fn options(
        &self,
        compute: &ComputeFlags,
        storage: &StorageFlags,
    ) -> Result<(SolveOptions, SparseFormat), Failure> {
        let (_, format) = storage.choose(SpsmAlgorithm::ALL, |_, _| Ok(()))?;
        Ok((
            SolveOptions::from(self.uplo).diag_type(self.diag).operation(compute.operation),
            format,
        ))
    }
}

/// Names the row of a zero pivot as a Matrix Market file does.
pub fn explain(error: Error) -> Failure {
    match error {
        Error::ZeroPivot { row } => Failure::Operation(format!(
            "zero pivot in row {}, counted from one\nhelp: --diag U takes the diagonal as all ones",
            row + 1
        )),
        _ => error.into(),
    }
}

impl Solve {
    pub fn run(self) -> Result<(), Failure> {
        let (context, [a, b]) = self.flags.open(&self.a, &self.b)?;
        let precision = self.flags.compute.precision(a.is_complex() || b.is_complex());
        let widths = Widths::of(&a.header());
        System { command: &self, context: &context, a, b }.run_as(precision, widths)
    }
}

struct System<'a> {
    command: &'a Solve,
    context: &'a Context,
    a: Operand<'a>,
    b: Operand<'a>,
}

impl Computation for System<'_> {
    fn compute<T: Scalar, I: Index, O: Index>(self) -> Result<(), Failure> {
        let Self { command: Solve { triangle, flags, .. }, context, a, b } = self;
        let OperationFlags { compute, storage, .. } = flags;
        let ((options, format), settings) =
            (triangle.options(compute, storage)?, &context.settings);
        let device = compute.backend.open(0, settings)?;
        let a = storage.store::<T, I, O>(a.load()?, format, settings)?;
        let b: DenseVec<T> = b.load()?;
        let mut x = zeros(b.shape(), Order::Column, settings)?;
        if let Some(device) = &device {
            Offload::once(device).solve(options, &a, &b, &mut x)?;
        } else if b.shape().1 < COLUMNS_TO_ANALYSE
            || a.values().len().max(a.shape().0) >= TOO_LARGE_TO_ANALYSE
        {
            heap::spsm(options, T::ONE, &a, Operation::None, &b, &mut x).map_err(explain)?;
        } else {
            let mut plan = PackedSolvePlan::new(&a, options, settings).map_err(explain)?;
            plan.spsm(T::ONE, Operation::None, &b, &mut x).map_err(explain)?;
        }
        flags.save(context, &x)
    }
}
