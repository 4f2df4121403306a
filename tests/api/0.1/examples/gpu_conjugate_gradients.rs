//! Solves `A x = b` by conjugate gradients on the first GPU, for a symmetric positive definite
//! matrix in a file. `b` is `A` times ones, so the solution is known. The matrix is uploaded and
//! analysed once, and the loop allocates nothing and downloads only two numbers in each round.
//!
//! ```sh
//! cargo run --release -p sparsely-gpu --example gpu_conjugate_gradients examples/springs.mtx
//! ```

use std::error::Error;
use std::process::ExitCode;

use sparsely_gpu::host::descriptor::Operation;
use sparsely_gpu::host::{self, CsrVec};
use sparsely_gpu::{Buffer, Config, Device, PackedSpmvPlan, VectorPlan};

/// The iteration ends when the residual has shrunk by this factor.
const TOLERANCE: f64 = 1e-10;

/// Returns the solution and the number of iterations. `b` becomes the residual.
fn conjugate_gradients(
    a: &mut PackedSpmvPlan<f64>,
    b: Buffer<f64>,
    device: &Device,
) -> Result<(Buffer<f64>, usize), Box<dyn Error>> {
    let (size, mut residual, mut vectors) = (b.len(), b, VectorPlan::new(device)?);
    let zeros = || Buffer::zeros(size, device);
    let (mut x, mut direction, mut image) = (zeros()?, zeros()?, zeros()?);
    direction.copy_from(&residual)?;
    let mut energy = vectors.dot(&residual, &residual)?;
    let goal = TOLERANCE * TOLERANCE * energy;
    for iteration in 0..=10 * size {
        if energy <= goal {
            return Ok((x, iteration));
        }
        a.run(1.0, &direction, 0.0, &mut image)?;
        let curvature = vectors.dot(&direction, &image)?;
        if curvature <= 0.0 {
            return Err("the matrix is not positive definite".into());
        }
        let step = energy / curvature;
        vectors.axpby(step, &direction, 1.0, &mut x)?;
        vectors.axpby(-step, &image, 1.0, &mut residual)?;
        let previous = std::mem::replace(&mut energy, vectors.dot(&residual, &residual)?);
        vectors.axpby(1.0, &residual, energy / previous, &mut direction)?;
    }
    Err("the iteration does not converge".into())
}

fn run() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: gpu_conjugate_gradients FILE")?;
    let a: CsrVec<f64> = host::load(path)?;
    let (rows, cols) = a.shape();
    let device = Device::open_first(&Config::from_env())?;
    let mut plan = PackedSpmvPlan::new(&a, Operation::None, &device)?;
    let mut b = Buffer::zeros(rows, &device)?;
    plan.run(1.0, &Buffer::from_slice(&vec![1.0; cols], &device)?, 0.0, &mut b)?;

    let (x, iterations) = conjugate_gradients(&mut plan, b, &device)?;
    let error = x.to_vec()?.iter().map(|x| (x - 1.0).abs()).fold(0.0, f64::max);
    println!("{rows} unknowns, {iterations} iterations, largest error {error:.1e}");
    Ok(())
}

fn main() -> ExitCode {
    run()
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
