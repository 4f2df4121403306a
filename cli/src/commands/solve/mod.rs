//! `sparsely solve`.

mod general;
mod summary;
mod triangle;

use std::path::PathBuf;

use clap::Args;
use sparsely_std::descriptor::Order;
use sparsely_std::{DenseVec, Scalar};

use crate::compute::{
    Computation, OperationFlags, SolverFlags, Stored, TriangleFlags, Widths, zeros,
};
use crate::failure::Failure;
use crate::input::{Context, Operand};

/// Solves op(A) X = B, or for a rectangular A finds the X of least squares
///
/// The method is chosen from the matrix. One line on standard error gives it, with the iterations and
/// the true residual. Unless that residual meets the tolerance, the command fails and writes no result.
///
/// With --uplo or --diag it only substitutes with one triangle of A, and checks no residual.
#[derive(Args)]
#[command(after_help = "Examples:\n  sparsely solve A.mtx b.mtx -o x.mtx\n  \
    sparsely solve A.mtx b.mtx --method cg --preconditioner amg --rtol 1e-10 --report report.json\n  \
    sparsely solve LU.mtx b.mtx --diag U | sparsely solve LU.mtx - --uplo U")]
pub struct Solve {
    /// The matrix
    a: PathBuf,
    /// The right-hand sides, one in each column [default: the one in an AMGX system, or ones]
    b: Option<PathBuf>,
    /// The first guess [default: zeros]
    #[arg(long, value_name = "FILE")]
    x0: Option<PathBuf>,
    /// Write the method, the reasons for it and the residuals as JSON, even after a failure
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    #[command(flatten)]
    flags: OperationFlags,
    #[command(flatten)]
    solver: SolverFlags,
    #[command(flatten)]
    triangle: TriangleFlags,
}

impl Solve {
    pub fn run(self) -> Result<(), Failure> {
        if self.triangle.is_chosen()
            && (self.solver.is_chosen() || self.x0.is_some() || self.report.is_some())
        {
            let text = "--uplo and --diag only substitute, so they take no method, tolerance, guess or report";
            return Err(Failure::Usage(text.into()));
        }
        let paths = [("A", Some(&*self.a)), ("B", self.b.as_deref()), ("x0", self.x0.as_deref())];
        let (context, [a, b, x0]) = self.flags.open_given(paths)?;
        let any_complex = [&a, &b, &x0].into_iter().flatten().any(Operand::is_complex);
        let (a, precision) =
            (a.expect("A is always given"), self.flags.compute.precision(any_complex));
        let b = b.or_else(|| a.right_hand_side());
        System { command: &self, context: &context, a, b, x0 }.run_as(precision)
    }
}

struct System<'a> {
    command: &'a Solve,
    context: &'a Context,
    a: Operand<'a>,
    b: Option<Operand<'a>>,
    x0: Option<Operand<'a>>,
}

impl Computation for System<'_> {
    fn compute<T: Scalar>(self) -> Result<(), Failure> {
        let Self { command, context, a, b, x0 } = self;
        let (flags, settings) = (&command.flags, &context.settings);
        let (options, format) = command.triangle.options(&flags.compute, &flags.storage)?;
        let device = flags.compute.backend.open(0, settings)?;
        let widths = Widths::of(&a.header());
        let a = flags.storage.store(Stored::load_csr(a, widths)?, format, settings)?;
        let (rows, cols) = flags.compute.operation.orient(a.shape());
        let b: DenseVec<T> = match b {
            Some(b) => b.load()?,
            None => {
                let mut ones = zeros((rows, 1), Order::Column, settings)?;
                ones.values_mut().fill(T::ONE);
                ones
            }
        };
        let x = match x0 {
            Some(x0) => x0.load()?,
            None => zeros((cols, b.ncols()), Order::Column, settings)?,
        };
        match command.triangle.is_chosen() {
            true => triangle::solve(flags, context, options, device.as_ref(), &a, &b, x),
            false => general::solve(command, context, device.as_ref(), a, &b, x),
        }
    }
}
