//! Substitution with one triangle of a matrix.

use sparsely_gpu::Device;
use sparsely_std::descriptor::{DiagType, FillMode, Operation};
use sparsely_std::{DenseVec, Entry, Error, PackedSolvePlan, Scalar, Settings, SolveOptions};
use sparsely_std::{solve_workspace, spsm};

use crate::compute::{Offload, OperationFlags, Stored, any_width};
use crate::failure::Failure;
use crate::input::Context;

/// With fewer columns than this, analysis takes longer than it saves.
const COLUMNS_TO_ANALYSE: usize = 32;

pub fn solve<T: Scalar>(
    flags: &OperationFlags,
    context: &Context,
    options: SolveOptions,
    device: Option<&Device>,
    a: &Stored<T>,
    b: &DenseVec<T>,
    mut x: DenseVec<T>,
) -> Result<(), Failure> {
    let settings = &context.settings;
    if let Some(device) = device {
        Offload::once(device).solve(options, a, b, &mut x)?;
    } else if let Some(mut plan) = analysed(a, b.shape().1, options, settings)? {
        plan.spsm(T::ONE, Operation::None, b, &mut x)?;
    } else {
        let len = any_width!(a, a => solve_workspace(a.pattern()));
        let (workspace, op) = (&mut settings.zeros(len)?, Operation::None);
        any_width!(a, a => spsm(options, T::ONE, a, op, b, &mut x, workspace))?;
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
        Some(plan) => Ok(Some(plan?)),
    }
}
