//! Solves A x = 1 by CG or GMRES, for a file that no rank reads or holds whole.
//!
//! ```sh
//! mpirun -n 3 sparsely-mpi-example cg matrix.mtx x.mtx
//! ```

mod load;
mod solve;

use std::error::Error;

use mpi::topology::SimpleCommunicator;
use mpi::traits::Communicator;
use sparsely_std::descriptor::Order;
use sparsely_std::{Dense, DensePattern};

fn main() {
    let universe = mpi::initialize().expect("MPI starts once");
    let world = universe.world();
    if let Err(error) = run(&world) {
        // The other ranks may be waiting for this one.
        eprintln!("rank {}: {error}", world.rank());
        world.abort(1);
    }
}

fn run(world: &SimpleCommunicator) -> Result<(), Box<dyn Error>> {
    const USAGE: &str = "usage: sparsely-mpi-example cg|gmres MATRIX SOLUTION";
    let [_, method, matrix, solution] = &std::env::args_os().collect::<Vec<_>>()[..] else {
        return Err(USAGE.into());
    };
    let method = match method.to_str() {
        Some("cg") => solve::Method::Cg,
        Some("gmres") => solve::Method::Gmres,
        _ => return Err(USAGE.into()),
    };
    let rows = load::own_rows(matrix.as_ref(), world)?;
    let (x, iterations) = solve::for_ones(method, &rows, world)?;
    if world.rank() == 0 {
        println!("{} ranks, {iterations} iterations", world.size());
        sparsely_std::save(
            solution,
            &Dense::new(DensePattern::new((x.len(), 1), Order::Column)?, x)?,
        )?;
    }
    Ok(())
}
