//! Solves `A x = b` by conjugate gradients on the first GPU, for a symmetric positive definite
//! matrix in a file. `b` is `A` times ones, so the solution is known. The matrix is uploaded and
//! analysed once, and the host waits only after each batch of iterations.
//!
//! ```sh
//! cargo run --release -p sparsely-gpu --example gpu_conjugate_gradients examples/springs.mtx
//! ```

use std::error::Error;
use std::process::ExitCode;

use sparsely_gpu::host::descriptor::Operation;
use sparsely_gpu::host::solvers::{Stopping, cg};
use sparsely_gpu::host::{self, Executor, SparseMatrix};
use sparsely_gpu::{Buffer, Config, Device, PackedSpmvPlan, VectorPlan};

fn run() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: gpu_conjugate_gradients FILE")?;
    let a: SparseMatrix = host::load(path)?;
    let device = Device::open_first(&Config::from_env())?;
    let b = Buffer::from_slice(&(&a * &vec![1.0; a.ncols()])?, &device)?;
    let mut space = VectorPlan::new(&device)?;
    let plan = PackedSpmvPlan::new(&a, Operation::None, &device)?;

    let zeros = || Buffer::zeros(b.len(), &device);
    let (mut x, mut work) = (zeros()?, [zeros()?, zeros()?, zeros()?]);
    let (jacobi, stopping) = (device.jacobi(&a)?, Stopping::new().rtol(1e-10));
    let outcome = cg(&mut space, plan, jacobi, &b, &mut x, &mut work, stopping)?.into_result()?;

    let error = x.to_vec()?.iter().map(|x| (x - 1.0).abs()).fold(0.0, f64::max);
    println!("{} unknowns, {} iterations, largest error {error:.1e}", x.len(), outcome.iterations);
    Ok(())
}

fn main() -> ExitCode {
    run()
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
