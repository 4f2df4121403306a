//! The host's clock.

use std::time::{Duration, Instant};

use sparsely_gpu::Error;

/// What `make` gives, and how long that takes.
pub fn timed<P>(make: impl FnOnce() -> Result<P, Error>) -> Result<(P, Duration), Error> {
    let start = Instant::now();
    make().map(|plan| (plan, start.elapsed()))
}
