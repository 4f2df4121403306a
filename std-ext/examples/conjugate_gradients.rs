//! Solves `A x = b` by conjugate gradients, for a symmetric positive definite matrix in a file.
//! `b` is `A` times ones, so the solution is known. The loop allocates nothing.
//!
//! ```sh
//! cargo run --release -p sparsely-std --example conjugate_gradients examples/springs.mtx
//! ```

use std::error::Error;
use std::path::Path;

use sparsely_std::descriptor::Operation;
use sparsely_std::solvers::{Identity, Stopping, cg};
use sparsely_std::{PackedSpmvPlan, Settings, SparseMatrix, VectorPlan};

/// Returns the largest error of the solution.
fn solve(path: &Path) -> Result<f64, Box<dyn Error>> {
    let a: SparseMatrix = sparsely_std::load(path)?;
    let b = (&a * &vec![1.0; a.ncols()])?;
    let settings = Settings::new();
    let mut space = VectorPlan::new(&settings)?;
    let plan = PackedSpmvPlan::new(&a, Operation::None, &settings)?;

    let zeros = || vec![0.0; b.len()];
    let (mut x, mut work) = (zeros(), [zeros(), zeros(), zeros()]);
    let stopping = Stopping::new().rtol(1e-10);
    let outcome = cg(&mut space, plan, Identity, &b, &mut x, &mut work, stopping)?.into_result()?;

    let error = x.iter().map(|x| (x - 1.0).abs()).fold(0.0, f64::max);
    println!("{} unknowns, {} iterations, largest error {error:.1e}", x.len(), outcome.iterations);
    Ok(error)
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: conjugate_gradients FILE")?;
    solve(path.as_ref()).map(drop)
}

#[test]
fn solves_the_springs() {
    let springs = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/springs.mtx");
    assert!(solve(springs.as_ref()).unwrap() < 1e-9);
}
