//! How a solve ended.

use core::fmt;

use crate::{Error, Real};

/// Why a solver stopped. Success is [`Converged`](Self::Converged), or from `lsqr` also
/// [`LeastSquares`](Self::LeastSquares).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Reason {
    /// The true residual is within the tolerance.
    Converged,
    /// The iterations have run out.
    IterationLimit,
    /// The true residual no longer falls, usually because the tolerance is too tight for the type.
    Stagnated,
    /// The method needs a positive definite matrix, and this is not one.
    IndefiniteMatrix,
    /// The method needs a positive definite preconditioner, and this is not one.
    IndefinitePreconditioner,
    /// An operand holds infinity or NaN, or the iteration has overflowed.
    NotFinite,
    /// The callback asked to stop.
    Cancelled,
    /// The method would have to divide by zero. The matrix may be singular.
    Breakdown,
    /// The true residual `r` is above the tolerance, but minimal: `‖Aᴴr‖₂ ≤ rtol ‖A‖₂ ‖r‖₂`.
    LeastSquares,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Converged => "converged",
            Self::IterationLimit => "the iteration limit was reached",
            Self::Stagnated => "the residual has stopped falling",
            Self::IndefiniteMatrix => "the matrix is not positive definite",
            Self::IndefinitePreconditioner => "the preconditioner is not positive definite",
            Self::NotFinite => "the iteration met infinity or NaN",
            Self::Cancelled => "the solve was cancelled",
            Self::Breakdown => "the method broke down",
            Self::LeastSquares => "converged to a least-squares solution",
        })
    }
}

/// What a solver achieved, whether or not it converged.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[must_use = "the solver may not have converged"]
pub struct Outcome<R> {
    /// The number of iterations, over all restarts.
    pub iterations: usize,
    /// `‖b − A x‖₂`, computed from the `x` that is returned.
    pub residual: R,
    /// Why the solver stopped.
    pub reason: Reason,
}

impl<R> Outcome<R> {
    /// Whether the residual is within the tolerance, or `lsqr` has found it to be minimal.
    pub fn converged(&self) -> bool {
        matches!(self.reason, Reason::Converged | Reason::LeastSquares)
    }

    /// Makes a failure to converge an error, for `?`.
    ///
    /// # Errors
    /// The solver has not [`converged`](Self::converged).
    pub fn into_result(self) -> Result<Self, NotConverged<R>> {
        if self.converged() { Ok(self) } else { Err(NotConverged(self)) }
    }
}

impl<R: Real> fmt::Display for Outcome<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { iterations, residual, reason } = self;
        write!(f, "{reason} (iterations: {iterations}, residual: {:.1e})", residual.to_f64())
    }
}

/// An [`Outcome`] that is not success, as an error. Both `Display` and `Debug` print its message.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct NotConverged<R>(pub Outcome<R>);

impl<R: Real> fmt::Display for NotConverged<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl<R: Real> fmt::Debug for NotConverged<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl<R: Real> core::error::Error for NotConverged<R> {}

impl<R> From<NotConverged<R>> for Error {
    fn from(NotConverged(outcome): NotConverged<R>) -> Self {
        Self::NotConverged(outcome.reason)
    }
}
