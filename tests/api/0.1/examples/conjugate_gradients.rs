//! Solves `A x = b` by conjugate gradients, for a symmetric positive definite matrix in a file.
//! `b` is `A` times ones, so the solution is known. The loop allocates nothing.
//!
//! ```sh
//! cargo run --release -p sparsely-std --example conjugate_gradients examples/springs.mtx
//! ```

use std::error::Error;
use std::path::Path;

use sparsely_std::descriptor::Operation;
use sparsely_std::{CsrVec, PackedSpmvPlan, Settings};

/// The iteration ends when the residual has shrunk by this factor.
const TOLERANCE: f64 = 1e-10;

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Returns the solution and the number of iterations.
fn conjugate_gradients(
    a: &mut PackedSpmvPlan<f64>,
    b: &[f64],
) -> Result<(Vec<f64>, usize), Box<dyn Error>> {
    let (mut x, mut image) = (vec![0.0; b.len()], vec![0.0; b.len()]);
    let (mut residual, mut direction) = (b.to_vec(), b.to_vec());
    let mut energy = dot(b, b);
    let goal = TOLERANCE * TOLERANCE * energy;
    for iteration in 0..=10 * b.len() {
        if energy <= goal {
            return Ok((x, iteration));
        }
        a.run(1.0, &direction, 0.0, &mut image)?;
        let curvature = dot(&direction, &image);
        if curvature <= 0.0 {
            return Err("the matrix is not positive definite".into());
        }
        let step = energy / curvature;
        x.iter_mut().zip(&direction).for_each(|(x, d)| *x += step * d);
        residual.iter_mut().zip(&image).for_each(|(r, q)| *r -= step * q);
        let previous = std::mem::replace(&mut energy, dot(&residual, &residual));
        direction.iter_mut().zip(&residual).for_each(|(d, r)| *d = r + energy / previous * *d);
    }
    Err("the iteration does not converge".into())
}

/// Returns the largest error of the solution.
fn solve(path: &Path) -> Result<f64, Box<dyn Error>> {
    let a: CsrVec<f64> = sparsely_std::load(path)?;
    let (rows, cols) = a.shape();
    let mut plan = PackedSpmvPlan::new(&a, Operation::None, &Settings::new())?;
    let mut b = vec![0.0; rows];
    plan.run(1.0, &vec![1.0; cols], 0.0, &mut b)?;

    let (x, iterations) = conjugate_gradients(&mut plan, &b)?;
    let error = x.iter().map(|x| (x - 1.0).abs()).fold(0.0, f64::max);
    println!("{rows} unknowns, {iterations} iterations, largest error {error:.1e}");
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
