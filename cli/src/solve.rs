//! `sparsely solve`.

use std::path::PathBuf;

use clap::Args;
use sparsely_std::descriptor::{DiagType, FillMode, Operation, Order, SpsmAlgorithm};
use sparsely_std::{CsrVec, Entry, Settings, SparseVec, solve_workspace, spsm};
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

/// Solves a triangular system for each column of B: op(A) X = B
///
/// A is lower or upper triangular, unless --uplo or --diag picks one triangle of it.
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
    /// Read the lower or the upper triangle of A, and ignore the other [default: L, with --diag]
    #[arg(long, value_name = "L|U", value_parser = parse_fill_mode)]
    uplo: Option<FillMode>,
    /// Use the stored diagonal (N), or take it as all ones (U) [default: N]
    #[arg(long, value_name = "N|U", value_parser = parse_diag_type)]
    diag: Option<DiagType>,
}

impl TriangleFlags {
    /// Whether the user picked a triangle.
    pub fn is_chosen(&self) -> bool {
        self.uplo.is_some() || self.diag.is_some()
    }

    pub fn options(
        &self,
        compute: &ComputeFlags,
        storage: &StorageFlags,
    ) -> Result<(SolveOptions, SparseFormat), Failure> {
        let (_, format) = storage.choose(SpsmAlgorithm::ALL, |_, _| Ok(()))?;
        let options = SolveOptions::new().operation(compute.operation);
        let options = self.uplo.map_or(options, |uplo| options.fill_mode(uplo));
        Ok((self.diag.map_or(options, |diag| options.diag_type(diag)), format))
    }
}

/// Says which flags pick a triangle.
pub fn explain(error: Error) -> Failure {
    match error {
        Error::BothTriangles => Failure::Operation(
            "A is not triangular: it has entries above and below its diagonal\n\
             help: --uplo L or --uplo U solves with that triangle alone, and ignores the other"
                .into(),
        ),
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
        let a: CsrVec<T, I, O> = a.load()?;
        let options = options.for_matrix(&a).map_err(explain)?;
        let a = storage.store(a, format, settings)?;
        let b: DenseVec<T> = b.load()?;
        let mut x = zeros(b.shape(), Order::Column, settings)?;
        if let Some(device) = &device {
            Offload::once(device).solve(options, &a, &b, &mut x)?;
        } else if let Some(mut plan) = analysed(&a, b.shape().1, options, settings)? {
            plan.spsm(T::ONE, Operation::None, &b, &mut x).map_err(explain)?;
        } else {
            let workspace = &mut settings.zeros(solve_workspace(a.pattern()))?;
            spsm(options, T::ONE, &a, Operation::None, &b, &mut x, workspace).map_err(explain)?;
        }
        // The triangle that is ignored may hold anything.
        let is_read = |at: &Entry<T>| match at.row == at.col {
            true => options.get_diag_type() == DiagType::NonUnit,
            false => (at.row > at.col) == (options.get_fill_mode() == FillMode::Lower),
        };
        let not_finite = a.entries().find(|at| !at.value.is_finite() && is_read(at));
        flags.save(context, &x, &[not_finite.map(|at| at.value).as_slice(), b.values()])
    }
}

/// A plan, unless it would not pay for so few `columns`, or the matrix is too large for one.
fn analysed<T: Scalar, I: Index, O: Index>(
    a: &SparseVec<T, I, O>,
    columns: usize,
    options: SolveOptions,
    settings: &Settings,
) -> Result<Option<PackedSolvePlan<T>>, Failure> {
    match (columns >= COLUMNS_TO_ANALYSE).then(|| PackedSolvePlan::new(a, options, settings)) {
        None | Some(Err(Error::IndexOverflow | Error::Budget { .. })) => Ok(None),
        Some(plan) => plan.map(Some).map_err(explain),
    }
}
