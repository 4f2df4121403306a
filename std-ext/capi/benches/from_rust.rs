//! The calls of `tests/c/bench.c`, from Rust. `tests/c/bench` compares the two.

use std::hint::black_box;
use std::time::Instant;

use sparsely_std::descriptor::Operation;
use sparsely_std::solvers::{Method, Solver, Stopping};
use sparsely_std::{CsrVec, Error, PackedSpmvPlan, Settings};

/// The least time of at least three runs, and of as many more as fit into half a second.
fn best_ms(mut run: impl FnMut() -> Result<(), Error>) -> Result<f64, Error> {
    let (start, mut best, mut runs) = (Instant::now(), f64::MAX, 0);
    while runs < 3 || start.elapsed().as_secs_f64() < 0.5 {
        let before = Instant::now();
        run()?;
        (best, runs) = (best.min(before.elapsed().as_secs_f64() * 1e3), runs + 1);
    }
    Ok(best)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, file, threads, ..] = &Vec::from_iter(std::env::args())[..] else {
        return Err("usage: from_rust FILE THREADS".into());
    };
    let (a, settings): (CsrVec<f64, i32>, _) =
        (sparsely_std::load(file)?, Settings::new().threads(threads.parse()?));
    let (mut x, mut y) = (vec![1.0; a.ncols()], vec![0.0; a.nrows()]);
    let mut plan = PackedSpmvPlan::new(&a, Operation::None, &settings)?;
    println!("spmv {}", best_ms(|| plan.run(1.0, &x, 0.0, black_box(&mut y)))?);

    y.fill(1.0);
    let solve = || {
        x.fill(0.0);
        let outcome =
            Solver::new(&a, Method::Auto, &settings)?.solve(&y, &mut x, Stopping::new())?;
        Ok(outcome.into_result().map(drop)?)
    };
    println!("solve {}", best_ms(solve)?);
    Ok(())
}
