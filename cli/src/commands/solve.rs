//! `sparsely solve`.

use std::path::PathBuf;

use clap::Args;
use sparsely_std::descriptor::{DiagType, FillMode, Operation, Order};
use sparsely_std::{DenseVec, Entry, Error, PackedSolvePlan, Scalar, Settings, SolveOptions};
use sparsely_std::{solve_workspace, spsm};

use crate::compute::{
    Computation, Offload, OperationFlags, Stored, TriangleFlags, Widths, any_width,
    explain_solve_error, zeros,
};
use crate::failure::Failure;
use crate::input::{Context, Operand};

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

impl Solve {
    pub fn run(self) -> Result<(), Failure> {
        let (context, [a, b]) = self.flags.open(&self.a, &self.b)?;
        let precision = self.flags.compute.precision(a.is_complex() || b.is_complex());
        System { command: &self, context: &context, a, b }.run_as(precision)
    }
}

struct System<'a> {
    command: &'a Solve,
    context: &'a Context,
    a: Operand<'a>,
    b: Operand<'a>,
}

impl Computation for System<'_> {
    fn compute<T: Scalar>(self) -> Result<(), Failure> {
        let Self { command: Solve { triangle, flags, .. }, context, a, b } = self;
        let OperationFlags { compute, storage, .. } = flags;
        let ((options, format), settings) =
            (triangle.options(compute, storage)?, &context.settings);
        let device = compute.backend.open(0, settings)?;
        let widths = Widths::of(&a.header());
        let a = Stored::load_csr(a, widths)?;
        let options = any_width!(&a, a => options.for_matrix(a)).map_err(explain_solve_error)?;
        let a = storage.store(a, format, settings)?;
        let b: DenseVec<T> = b.load()?;
        let mut x = zeros(b.shape(), Order::Column, settings)?;
        if let Some(device) = &device {
            Offload::once(device).solve(options, &a, &b, &mut x)?;
        } else if let Some(mut plan) = analysed(&a, b.shape().1, options, settings)? {
            plan.spsm(T::ONE, Operation::None, &b, &mut x).map_err(explain_solve_error)?;
        } else {
            let len = any_width!(&a, a => solve_workspace(a.pattern()));
            let (workspace, op) = (&mut settings.zeros(len)?, Operation::None);
            any_width!(&a, a => spsm(options, T::ONE, a, op, &b, &mut x, workspace))
                .map_err(explain_solve_error)?;
        }
        // The triangle that is ignored may hold anything.
        let is_read = |at: &Entry<T>| match at.row == at.col {
            true => options.get_diag_type() == DiagType::NonUnit,
            false => (at.row > at.col) == (options.get_fill_mode() == FillMode::Lower),
        };
        let mut not_finite = None;
        a.for_each_non_finite(&mut |at| {
            not_finite = not_finite.or(is_read(&at).then_some(at.value));
        });
        flags.save_dense(context, &x, &[not_finite.as_slice(), b.values()])
    }
}

/// A plan, unless it would not pay for so few `columns`, or the matrix is too large for one.
fn analysed<T: Scalar>(
    a: &Stored<T>,
    columns: usize,
    options: SolveOptions,
    settings: &Settings,
) -> Result<Option<PackedSolvePlan<T>>, Failure> {
    let analyse = || any_width!(a, a => PackedSolvePlan::new(a, options, settings));
    match (columns >= COLUMNS_TO_ANALYSE).then(analyse) {
        None | Some(Err(Error::IndexOverflow | Error::Budget { .. })) => Ok(None),
        Some(plan) => plan.map(Some).map_err(explain_solve_error),
    }
}
