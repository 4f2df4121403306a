//! The measurements that Python cannot make. Each prints one JSON object.
//!
//! ```text
//! rust-peers JOB FILE              the milliseconds of sprs and faer, on one thread
//! rust-peers small FILE...         our speed-up over sprs for reading and one product
//! rust-peers tridiagonal LAPACK    our speed-up over a loop of that library's dgtsv
//! ```

mod files;
mod kernels;
mod tridiagonal;

use std::hint::black_box;
use std::time::{Duration, Instant};

type Failure = Box<dyn std::error::Error>;
type Figures<'a> = Vec<(&'a str, f64)>;

fn milliseconds<R>(job: impl FnOnce() -> R) -> f64 {
    let start = Instant::now();
    let _result = black_box(job());
    start.elapsed().as_secs_f64() * 1e3
}

/// The least of the times that `run` gives, in at least `runs` runs and `millis` milliseconds.
fn least_of(runs: usize, millis: u64, mut run: impl FnMut() -> f64) -> f64 {
    let end = Instant::now() + Duration::from_millis(millis);
    let times = (0..).take_while(|&done| done < runs || Instant::now() < end).map(|_| run());
    times.fold(f64::INFINITY, f64::min)
}

/// These peers take seconds for some jobs, which then run only once.
fn best<R>(mut job: impl FnMut() -> R) -> f64 {
    least_of(1, 300, || milliseconds(&mut job))
}

fn operand(row: usize) -> f64 {
    1.0 + (row % 7) as f64 / 8.0
}

fn main() -> Result<(), Failure> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let figures = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["small", ref paths @ ..] => {
            paths.iter().filter_map(|&path| Some((path, files::small_speedup(path)?))).collect()
        }
        ["tridiagonal", lapack] => tridiagonal::speedups(lapack)?,
        [job @ ("read" | "load" | "write"), path] => files::time(job, path)?,
        [job @ ("spmv" | "spmm" | "spsv" | "spgemm"), path] => kernels::time(job, path)?,
        _ => {
            return Err("usage: rust-peers JOB FILE | small FILE... | tridiagonal LIB".into());
        }
    };
    let members = figures.iter().map(|(name, figure)| format!("{name:?}: {figure}"));
    println!("{{{}}}", Vec::from_iter(members).join(", "));
    Ok(())
}
