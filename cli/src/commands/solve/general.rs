//! A solve with the whole matrix, whose residual is checked.

use std::ops::ControlFlow;

use sparsely_gpu::Device;
use sparsely_std::solvers::{Outcome, Progress, Reason, norm};
use sparsely_std::{Array, DenseVec, Real, Scalar};

use super::Solve;
use super::summary::{Column, Summary};
use crate::compute::{Stored, analyse, check_overflow};
use crate::failure::Failure;
use crate::input::Context;
use crate::terminal::progress::Convergence;
use crate::terminal::say;

pub fn solve<T: Scalar>(
    Solve { flags, solver: choices, report, .. }: &Solve,
    context: &Context,
    device: Option<&Device>,
    a: Stored<T>,
    b: &DenseVec<T>,
    mut x: DenseVec<T>,
) -> Result<(), Failure> {
    let (rows, cols) = flags.compute.operation.orient(a.shape());
    Array::B.check_shape((rows, b.ncols()), b.shape())?;
    Array::X.check_shape((cols, b.ncols()), x.shape())?;
    for (name, operand) in [("B", b), ("x0", &x)] {
        if let Some(at) = operand.entries().find(|at| !at.value.is_finite()) {
            return Err(Failure::Operation(format!(
                "row {} of {name} holds infinity or NaN",
                at.row + 1
            )));
        }
    }
    let options = choices.options(flags.compute.operation).expected_solves(b.ncols());
    let mut solver = analyse(&a, options, device, &context.settings)?;
    drop(a);

    let mut bar = Convergence::new();
    let mut show = |Progress { iterations, residual, tolerance, .. }: Progress<T::Real>| {
        bar.show(iterations, residual.to_f64(), tolerance.to_f64());
        ControlFlow::Continue(())
    };
    let outcomes = solver.solve(b, &mut x, choices.stopping().callback(&mut show))?;
    drop(bar);

    let column = |(col, outcome): (usize, &Outcome<T::Real>)| {
        let b: Vec<T> = (0..rows).filter_map(|row| b.get(row, col)).collect();
        let (residual, size) = (outcome.residual.to_f64(), norm(&b).to_f64());
        Column { iterations: outcome.iterations, reason: outcome.reason, residual, size }
    };
    let summary = Summary {
        choice: solver.choice(),
        columns: outcomes.iter().enumerate().map(column).collect(),
    };
    if let Some(path) = report {
        summary.save(path)?;
    }
    match outcomes.last().filter(|outcome| !outcome.converged()) {
        Some(failure) => {
            if failure.reason == Reason::NotFinite {
                check_overflow(&x, &[])?;
            }
            Err(choices.explain(summary.choice, failure.reason, &summary.figures()))
        }
        None => {
            say(&summary);
            flags.save_dense(context, &x, &[])
        }
    }
}
