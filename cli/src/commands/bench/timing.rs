//! Repeats a job, and reports its times.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use serde_json::json;
use sparsely_std::{Real, Scalar};

use crate::failure::Failure;

const LEAST_RUNS: usize = 3;
const LEAST_TIME: Duration = Duration::from_millis(500);

/// The time of each run, shortest first.
pub struct Times(Vec<Duration>);

impl Times {
    /// There is at least one time.
    pub fn new(mut times: Vec<Duration>) -> Self {
        times.sort_unstable();
        Self(times)
    }

    pub fn mean(&self) -> Duration {
        self.0.iter().sum::<Duration>().div_f64(self.0.len() as f64)
    }
}

/// Runs `job` at least three times and for half a second, and gives its last result.
///
/// A result is dropped before the next run starts, and outside its time.
pub fn repeat<R>(job: &mut dyn FnMut() -> Result<R, Failure>) -> Result<(Times, R), Failure> {
    let (mut times, begun) = (Vec::new(), Instant::now());
    loop {
        let (time, result) = once(&mut *job)?;
        times.push(time);
        if times.len() >= LEAST_RUNS && begun.elapsed() >= LEAST_TIME {
            return Ok((Times::new(times), result));
        }
    }
}

pub fn once<R>(job: impl FnOnce() -> Result<R, Failure>) -> Result<(Duration, R), Failure> {
    let start = Instant::now();
    let result = std::hint::black_box(job()?);
    Ok((start.elapsed(), result))
}

/// The sum of `|re| + |im|`.
pub fn checksum<T: Scalar>(values: &[T]) -> f64 {
    let parts = values.iter().flat_map(|value| [value.re(), value.im()]);
    parts.map(|part| part.to_f64().abs()).sum()
}

/// What a job measured.
pub struct Measurement {
    pub times: Times,
    /// The analysis that the runs share.
    pub setup: Duration,
    pub checksum: f64,
}

impl Measurement {
    /// The best time, the median and the set-up.
    fn milliseconds(&self) -> [f64; 3] {
        let Times(times) = &self.times;
        [times[0], times[times.len() / 2], self.setup].map(|time| time.as_secs_f64() * 1e3)
    }

    pub fn to_json(&self) -> serde_json::Value {
        let [best, median, setup] = self.milliseconds();
        json!({
            "runs": self.times.0.len(), "best_ms": best, "median_ms": median, "setup_ms": setup,
            "checksum": self.checksum,
        })
    }

    pub fn print(&self, job: &str, threads: usize, as_json: bool) -> io::Result<()> {
        let (runs, [best, median, setup], checksum) =
            (self.times.0.len(), self.milliseconds(), self.checksum);
        let mut out = io::stdout().lock();
        if as_json {
            let mut report = self.to_json();
            (report["job"], report["threads"]) = (job.into(), threads.into());
            return writeln!(out, "{report}");
        }
        writeln!(out, "job     threads    runs     best_ms   median_ms    setup_ms  checksum")?;
        writeln!(
            out,
            "{job:7} {threads:7} {runs:7} {best:11.4} {median:11.4} {setup:11.4}  {checksum:e}"
        )
    }
}
