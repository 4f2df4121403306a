//! What a solve says about itself: one line, and a report.

use std::fmt;
use std::path::Path;

use serde_json::json;
use sparsely_std::solvers::{Choice, Reason};
use sparsely_std::{FileError, write_file};

use crate::failure::Failure;

/// The outcome for one right-hand side.
#[derive(Clone, Copy)]
pub struct Column {
    pub iterations: usize,
    pub reason: Reason,
    pub residual: f64,
    /// The norm of the right-hand side.
    pub size: f64,
}

impl Column {
    fn relative(self) -> f64 {
        if self.residual == 0.0 { 0.0 } else { self.residual / self.size }
    }
}

pub struct Summary<'a> {
    pub choice: &'a Choice,
    /// They end at the first failure.
    pub columns: Vec<Column>,
}

impl Summary<'_> {
    fn has_converged(&self) -> bool {
        self.columns
            .iter()
            .all(|column| matches!(column.reason, Reason::Converged | Reason::LeastSquares))
    }

    /// The column that has failed, or else the one with the largest relative residual.
    fn worst(&self) -> Column {
        let first = if self.has_converged() { 0 } else { self.columns.len() - 1 };
        let worst =
            self.columns[first..].iter().max_by(|a, b| a.relative().total_cmp(&b.relative()));
        *worst.unwrap_or(&Column {
            iterations: 0,
            reason: Reason::Converged,
            residual: 0.0,
            size: 0.0,
        })
    }

    pub fn figures(&self) -> String {
        let (worst @ Column { iterations, residual, .. }, count) =
            (self.worst(), self.columns.len());
        let plural = if iterations == 1 { "" } else { "s" };
        let which = match count {
            0 | 1 => String::new(),
            _ if self.has_converged() => format!(", in the worst of {count} columns"),
            _ => format!(", in column {count}"),
        };
        format!(
            "{iterations} iteration{plural}, residual {residual:.1e}, relative {:.1e}{which}",
            worst.relative()
        )
    }

    pub fn save(&self, path: &Path) -> Result<(), Failure> {
        let Choice { recipe, reason, abandoned, .. } = self.choice;
        let figures = |column: Column| {
            json!({
                "iterations": column.iterations, "residual": column.residual,
                "relative_residual": column.relative(), "reason": column.reason.to_string(),
            })
        };
        let mut report = figures(self.worst());
        report["converged"] = self.has_converged().into();
        report["method"] = recipe.method.as_str().into();
        report["preconditioner"] = recipe.preconditioner.as_str().into();
        report["why"] = reason.as_str().into();
        let abandoned = abandoned.iter().map(|(recipe, cause)| {
            json!({ "method": recipe.method.as_str(), "preconditioner": recipe.preconditioner.as_str(), "cause": cause })
        });
        report["abandoned"] = abandoned.collect();
        report["columns"] = self.columns.iter().copied().map(figures).collect();
        let written = write_file(path, |file| writeln!(file, "{report}"));
        Ok(written.map_err(|error| FileError::from(error).in_file(path))?)
    }
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Choice { recipe, reason, abandoned, .. } = self.choice;
        let kind =
            if self.worst().reason == Reason::LeastSquares { "least squares by " } else { "" };
        write!(f, "sparsely: {kind}{recipe}: {} ({reason}", self.figures())?;
        abandoned
            .iter()
            .try_for_each(|(recipe, cause)| write!(f, "; {recipe} was given up, as {cause}"))?;
        f.write_str(")")
    }
}
