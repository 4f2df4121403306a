//! Times whole solves, and an iteration of CG beside one of cuSPARSE and cuBLAS calls.
//!
//! These are times on the host's clock, since its waits are part of a solve.

use std::time::{Duration, Instant};

use sparsely_gpu::host::SparseMatrix;
use sparsely_gpu::host::solvers::{Jacobi, Reason, Stopping, norm};
use sparsely_gpu::{Buffer, Device, Error};

use super::clock::timed;
use super::cublas::Cublas;
use super::cusparse::Cusparse;
use crate::krylov::{Method, System, With};

const MOST_ITERATIONS: usize = 20_000;
/// The iterations of each timed run of CG, unless it converges sooner.
const RACED_ITERATIONS: usize = 200;

/// Prints a table, one row at a time. Each right-hand side is all ones.
pub fn solvers(
    device: &Device,
    systems: impl Iterator<Item = Result<(String, SparseMatrix), Error>>,
) -> Result<(), Error> {
    let rivals = Cusparse::load(device).zip(Cublas::load(device));
    if rivals.is_none() {
        println!("cuSPARSE or cuBLAS is not present, so there are no ratios.\n");
    }
    println!(
        "| System | Method | Set-up, ms | Solve, ms | Iterations | End | Iteration, µs | Ratio |"
    );
    println!("|---|---|--:|--:|--:|---|--:|--:|");
    for system in systems {
        let (name, a) = system?;
        let is_symmetric = a.entries().all(|at| a.get(at.col, at.row) == Some(at.value));
        let ways: &[_] = match (is_symmetric, a.diagonal().all(|value| value > 0.0)) {
            (true, true) => &[(Method::Cg, With::Jacobi), (Method::Cg, With::Ic0)],
            (true, false) => &[(Method::Minres, With::Nothing)],
            (false, _) => &[(Method::Bicgstab, With::Jacobi), (Method::Gmres(30), With::Ilu0)],
        };
        let b = Buffer::from_slice(&vec![1.0; a.nrows()], device)?;
        for &(method, with) in ways {
            print!("| {name} | {method:?}, {with:?} |");
            let (mut ours, setup) = match timed(|| System::new(&a, method, with, device)) {
                Err(Error::Matrix(refusal)) => {
                    println!(" | | | {refusal} | | |");
                    continue;
                }
                made => made?,
            };
            let mut solve = |iterations| {
                let (mut x, stopping) = (Buffer::zeros(b.len(), device)?, Stopping::new());
                let solved = timed(|| ours.solve(&b, &mut x, stopping.max_iterations(iterations)))?;
                Ok::<_, Error>((solved.0, solved.1, x))
            };
            // The first solve loads its kernels.
            let _ = solve(1)?;
            let (outcome, time, _) = solve(MOST_ITERATIONS)?;
            let [setup, ms] = [setup, time].map(|time| time.as_secs_f64() * 1e3);
            let (iterations, reason) = (outcome.iterations, outcome.reason);
            let each = ms * 1e3 / iterations.max(1) as f64;
            print!(" {setup:.0} | {ms:.1} | {iterations} | {reason} | {each:.1} |");

            let sound = matches!(reason, Reason::Converged | Reason::IterationLimit);
            match &rivals {
                Some(rivals) if sound && (method, with) == (Method::Cg, With::Jacobi) => {
                    let iterations = iterations.min(RACED_ITERATIONS);
                    let mut best = (Duration::MAX, Duration::MAX);
                    for _ in 0..3 {
                        let (_, time, x) = solve(iterations)?;
                        let theirs = rival(rivals, &a, (&b, &x), iterations, device)?;
                        best = (best.0.min(time), best.1.min(theirs));
                    }
                    println!(" {:.2} |", best.1.div_duration_f64(best.0));
                }
                _ => println!(" |"),
            }
        }
    }
    Ok(())
}

/// The rival's time with the faster of its formats, whose iterate must be close to ours.
fn rival(
    (cusparse, cublas): &(Cusparse, Cublas),
    a: &SparseMatrix,
    (b, ours): (&Buffer<f64>, &Buffer<f64>),
    iterations: usize,
    device: &Device,
) -> Result<Duration, Error> {
    let inverse = Buffer::from_slice(Jacobi::new(a, Vec::new())?.inverse(), device)?;
    let (ours, mut best) = (ours.to_vec()?, Duration::MAX);
    for (algorithm, operand) in [(2, cusparse.csr(a)), (5, cusparse.sliced_ell(a))] {
        let zeros = || Buffer::zeros(b.len(), device);
        let (x, mut r, p, q) = (zeros()?, zeros()?, zeros()?, zeros()?);
        let Some(mut product) = operand.and_then(|a| cusparse.spmv(a, algorithm, &p, &q)) else {
            continue;
        };
        r.copy_from(b).and_then(|()| device.stream().synchronize())?;
        let start = Instant::now();
        cublas.cg(&mut product, &inverse, [&x, &r, &p, &q], iterations).expect("cuBLAS failed");
        best = best.min(start.elapsed());
        let difference = Vec::from_iter(x.to_vec()?.iter().zip(&ours).map(|(x, y)| x - y));
        // Rounding moves an iterate of CG far more than it moves a product.
        assert!(norm(&difference) <= 0.05 * norm(&ours), "the two solvers disagree");
    }
    assert!(best < Duration::MAX, "cuSPARSE took neither format");
    Ok(best)
}
