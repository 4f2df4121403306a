//! Two programs that solve. Nothing here knows the chip, so the host can run them too.

#![no_std]

pub mod heat;
pub mod predictive;

/// What `sparsely embed` writes from the matrix of `controller.py`. The script `run` makes them.
pub mod generated {
    include!("../../generated/kkt.rs");
    include!("../../generated/fixed.rs");
    include!("../../generated/whole.rs");
}

/// Takes the name of a result, and its numbers.
pub type Report = fn(&str, &[f32]);

/// Stands in for a sensor.
pub fn measurement(row: usize) -> f32 {
    1.0 + (row % 7) as f32 / 8.0
}
