//! The jobs that time a solver.

use std::time::Duration;

use sparsely_std::descriptor::Order;
use sparsely_std::{DenseVec, Scalar};

use super::kernels::{Kernels, operand};
use super::timing::{Measurement, checksum, once, repeat};
use crate::compute::{AnySolver, SolverFlags, analyse, zeros};
use crate::failure::Failure;

/// With `refactors`, each run takes new values into one analysis. Otherwise it has all the set-up.
pub fn measure<T: Scalar>(
    Kernels { a, compute, settings, .. }: Kernels<'_, T>,
    flags: &SolverFlags,
    b: Option<DenseVec<T>>,
    refactors: bool,
) -> Result<Measurement, Failure> {
    let (rows, cols) = compute.operation.orient(a.shape());
    let b = b.map_or_else(|| operand((rows, 1), Order::Column, settings), Ok)?;
    let device = compute.backend.open(0, settings)?;
    let options = flags.options(compute.operation).expected_solves(b.ncols());
    let solve = |solver: &mut dyn AnySolver<T>| {
        let mut x = zeros((cols, b.ncols()), Order::Column, settings)?;
        match solver.solve(&b, &mut x, flags.stopping())?.last() {
            Some(last) if !last.converged() => Err(flags.explain(
                solver.choice(),
                last.reason,
                &format_args!("{} iterations", last.iterations),
            )),
            _ => Ok(x),
        }
    };
    let (setup, (times, x)) = if refactors {
        let (setup, mut solver) = once(|| analyse(&a, options, device.as_ref(), settings))?;
        (setup, repeat(&mut || solver.factor(a.values()).and_then(|()| solve(&mut *solver)))?)
    } else {
        (
            Duration::ZERO,
            repeat(&mut || solve(&mut *analyse(&a, options, device.as_ref(), settings)?))?,
        )
    };
    Ok(Measurement { times, setup, checksum: checksum(x.values()) })
}
