//! Conjugate gradients, where each rank has some rows of the matrix and of every vector.

use std::error::Error;

use mpi::Count;
use mpi::collective::SystemOperation;
use mpi::datatype::PartitionMut;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives};
use sparsely_std::descriptor::Operation;
use sparsely_std::{CsrVec, Settings, SpmvPlan};

use crate::load::{share, starts};

/// How small the residual gets, relative to the right-hand side.
const TOLERANCE: f64 = 1e-12;

/// The whole solution for a right-hand side of ones, and the number of iterations.
pub fn conjugate_gradients(
    rows: &CsrVec<f64>,
    world: &SimpleCommunicator,
) -> Result<(Vec<f64>, usize), Box<dyn Error>> {
    let ((own, size), ranks) = (rows.shape(), world.size() as usize);
    let counts: Vec<_> = (0..ranks).map(|rank| share(size, rank, ranks).len() as Count).collect();
    let starts = starts(&counts);
    let gather = |own: &[f64], whole: &mut [f64]| {
        world
            .all_gather_varcount_into(own, &mut PartitionMut::new(whole, &counts[..], &starts[..]));
    };
    let dot = |a: &[f64], b: &[f64]| {
        let (own, mut sum) = (a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>(), 0.0);
        world.all_reduce_into(&own, &mut sum, SystemOperation::sum());
        sum
    };

    let mut plan = SpmvPlan::new(rows.pattern(), Operation::None, &Settings::new())?;
    let (mut x, mut residual, mut direction) = (vec![0.0; own], vec![1.0; own], vec![1.0; own]);
    let (mut whole, mut product) = (vec![0.0; size], vec![0.0; own]);
    let mut square = size as f64;
    for iteration in 0..=10 * size {
        if square <= TOLERANCE * TOLERANCE * size as f64 {
            gather(&x, &mut whole);
            return Ok((whole, iteration));
        }
        gather(&direction, &mut whole);
        plan.run(1.0, rows.values(), &whole, 0.0, &mut product)?;
        let step = square / dot(&direction, &product);
        if !(step > 0.0 && step.is_finite()) {
            break;
        }
        x.iter_mut().zip(&direction).for_each(|(x, d)| *x += step * d);
        residual.iter_mut().zip(&product).for_each(|(r, p)| *r -= step * p);
        let before = std::mem::replace(&mut square, dot(&residual, &residual));
        direction.iter_mut().zip(&residual).for_each(|(d, r)| *d = r + square / before * *d);
    }
    Err("the iteration does not converge: the matrix must be symmetric positive definite".into())
}
