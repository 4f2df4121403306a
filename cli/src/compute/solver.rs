//! The flags of a general solve, and a solver on whichever back end they name.

use std::fmt::Display;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use sparsely_gpu::Device;
use sparsely_std::descriptor::Operation;
use sparsely_std::solvers::{Choice, Method, Outcome, PreconditionerKind, Reason};
use sparsely_std::solvers::{Solver, SolverOptions, Stopping};
use sparsely_std::{DenseVec, Error, Executor, Real, Scalar, Settings};

use super::stored::{Stored, any_width};
use crate::failure::Failure;

#[derive(Args, Clone)]
#[command(next_help_heading = "Solving")]
pub struct SolverFlags {
    /// The method [default: auto, which chooses from the matrix and falls back on a failure]
    #[arg(long, value_parser = one_of(Method::ALL, Method::as_str))]
    method: Option<Method>,
    /// The preconditioner of a Krylov method [default: auto]
    #[arg(long, value_parser = one_of(PreconditionerKind::ALL, PreconditionerKind::as_str))]
    preconditioner: Option<PreconditionerKind>,
    /// The residual to reach, relative to the right-hand side [default: 1e-8, or 1e-4 with -r s or c]
    #[arg(long, value_name = "X", value_parser = parse_tolerance)]
    rtol: Option<f64>,
    /// A residual that is enough in any case [default: 0]
    #[arg(long, value_name = "X", value_parser = parse_tolerance)]
    atol: Option<f64>,
    /// The most iterations of each method [default: ten for each unknown, and at least 1000]
    #[arg(long, value_name = "N")]
    max_iterations: Option<usize>,
}

fn one_of<V: Copy + Send + Sync>(
    all: &'static [V],
    name: fn(V) -> &'static str,
) -> impl TypedValueParser<Value = V> {
    let named = move |text: String| all.iter().copied().find(|&value| name(value) == text);
    PossibleValuesParser::new(all.iter().copied().map(name))
        .try_map(move |text| named(text).ok_or("unknown name"))
}

fn parse_tolerance(text: &str) -> Result<f64, &'static str> {
    let tolerance = text.parse().ok().filter(|tolerance| (0.0..f64::INFINITY).contains(tolerance));
    tolerance.ok_or("it must be a number that is not negative, such as 1e-10")
}

impl SolverFlags {
    pub fn is_chosen(&self) -> bool {
        let Self { method, preconditioner, rtol, atol, max_iterations } = self;
        method.is_some()
            || preconditioner.is_some()
            || rtol.or(*atol).is_some()
            || max_iterations.is_some()
    }

    pub fn options(&self, operation: Operation) -> SolverOptions {
        let options = SolverOptions::from(self.method.unwrap_or_default());
        options.preconditioner(self.preconditioner.unwrap_or_default()).operation(operation)
    }

    pub fn stopping<'a, R: Real>(&self) -> Stopping<'a, R> {
        let mut stopping = Stopping::new().atol(R::from_f64(self.atol.unwrap_or(0.0)));
        if let Some(rtol) = self.rtol {
            stopping = stopping.rtol(R::from_f64(rtol));
        }
        match self.max_iterations {
            Some(iterations) => stopping.max_iterations(iterations),
            None => stopping,
        }
    }

    /// Says that a solve has failed, and what to try. `figures` are its iterations and residual.
    pub fn explain(&self, choice: &Choice, reason: Reason, figures: &dyn Display) -> Failure {
        let is_free = self.method.unwrap_or_default() == Method::Auto
            && self.preconditioner.unwrap_or_default() == PreconditionerKind::Auto;
        let cause = match choice.dependent_column {
            Some(col) => format!(
                "A is singular (column {} depends on the others), and B is not in its range",
                col + 1
            ),
            None => reason.to_string(),
        };
        let help = match reason {
            _ if choice.dependent_column.is_some() => LEAST_SQUARES,
            Reason::IterationLimit if is_free => {
                "a higher --max-iterations or --rtol lets it finish"
            }
            Reason::IndefiniteMatrix => "--method minres, ldlt or lu takes an indefinite matrix",
            Reason::Stagnated if is_free || choice.recipe.method == Method::Lu => {
                "A is singular or too ill-conditioned for this precision: raise --rtol, or try --method lsqr"
            }
            _ if is_free => LEAST_SQUARES,
            Reason::IterationLimit => {
                "raise --max-iterations, or leave out --method and --preconditioner"
            }
            _ => AUTOMATIC,
        };
        Failure::Operation(format!("{} failed: {cause} ({figures})\nhelp: {help}", choice.recipe))
    }
}

const LEAST_SQUARES: &str = "--method lsqr finds the least-squares solution of a singular system";
const AUTOMATIC: &str = "without --method and --preconditioner, one that suits A is chosen";

/// A [`Solver`] without the type of its executor.
pub trait AnySolver<T: Scalar> {
    fn factor(&mut self, values: &[T]) -> Result<(), Failure>;

    fn solve(
        &mut self,
        b: &DenseVec<T>,
        x: &mut DenseVec<T>,
        stopping: Stopping<'_, T::Real>,
    ) -> Result<Vec<Outcome<T::Real>>, Failure>;

    fn choice(&self) -> &Choice;
}

impl<T: Scalar, E: Executor<Error: Into<sparsely_gpu::Error>>> AnySolver<T> for Solver<T, E> {
    fn factor(&mut self, values: &[T]) -> Result<(), Failure> {
        self.factor(values).map_err(|error| refusal(error.into()))
    }

    fn solve(
        &mut self,
        b: &DenseVec<T>,
        x: &mut DenseVec<T>,
        stopping: Stopping<'_, T::Real>,
    ) -> Result<Vec<Outcome<T::Real>>, Failure> {
        self.solve_columns(b, x, stopping).map_err(|error| refusal(error.into()))
    }

    fn choice(&self) -> &Choice {
        self.choice()
    }
}

pub fn analyse<T: Scalar>(
    a: &Stored<T>,
    options: SolverOptions,
    device: Option<&Device>,
    settings: &Settings,
) -> Result<Box<dyn AnySolver<T>>, Failure> {
    Ok(match device {
        Some(device) => {
            Box::new(any_width!(a, a => Solver::analyse(a, options, device)).map_err(refusal)?)
        }
        None => Box::new(
            any_width!(a, a => Solver::analyse(a, options, settings))
                .map_err(|error| refusal(error.into()))?,
        ),
    })
}

/// An error of a solver's set-up, with what to try.
fn refusal(error: sparsely_gpu::Error) -> Failure {
    let sparsely_gpu::Error::Matrix(error) = error else { return error.into() };
    let help = match error {
        Error::Unsupported { .. } => return Failure::Usage(error.to_string()),
        Error::NotFinite { row } => {
            return Failure::Operation(format!(
                "row {} of A, or of its factors, holds infinity or NaN",
                row + 1
            ));
        }
        Error::NotSquare => "--method lsqr takes any shape, without a preconditioner",
        Error::NotHermitian { .. } => "--method lu, gmres or bicgstab takes an unsymmetric matrix",
        Error::NotPositive { .. } => {
            "A is not positive definite; --method ldlt or lu takes such a matrix"
        }
        Error::ZeroPivot { .. } => "--method lu pivots, and --method lsqr takes a singular matrix",
        Error::BothTriangles => {
            "--uplo L or --uplo U solves with that triangle alone, and ignores the other"
        }
        Error::IndexOverflow => "only --uplo solves with 2³¹ entries or more",
        _ => return error.into(),
    };
    Failure::Operation(format!("{error}\nhelp: {help}"))
}
