//! What a solver has settled on.

use std::fmt;

use super::options::{Method, PreconditionerKind};

/// A method with its preconditioner. It prints as `cg with ic0`, or as `lu`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Recipe {
    /// The method, which is never `Auto`.
    pub method: Method,
    /// The preconditioner, which is never `Auto`.
    pub preconditioner: PreconditionerKind,
}

impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.preconditioner {
            PreconditionerKind::None => self.method.fmt(f),
            preconditioner => write!(f, "{} with {preconditioner}", self.method),
        }
    }
}

/// How a [`Solver`](super::Solver) solves, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// What it uses now.
    pub recipe: Recipe,
    /// What led to its first choice, as a clause. The wording may change.
    pub reason: String,
    /// What it has tried and given up, each with the cause.
    pub abandoned: Vec<(Recipe, String)>,
    /// A column that LU has found to depend on the others, so that the matrix is singular.
    pub dependent_column: Option<usize>,
}
