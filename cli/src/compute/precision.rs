//! From `-r` to the type that generic code runs with.

use clap::ValueEnum;
use sparsely_std::{Complex, Scalar, Value};

use crate::failure::Failure;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Precision {
    /// f32
    S,
    /// f64
    D,
    /// complex f32
    C,
    /// complex f64
    Z,
}

/// Work that computes with values `T`.
pub trait Computation: Sized {
    fn compute<T: Scalar>(self) -> Result<(), Failure>;

    fn run_as(self, precision: Precision) -> Result<(), Failure> {
        match precision {
            Precision::S => self.compute::<f32>(),
            Precision::D => self.compute::<f64>(),
            Precision::C => self.compute::<Complex<f32>>(),
            Precision::Z => self.compute::<Complex<f64>>(),
        }
    }
}

/// The value of a flag, in the type of the computation.
pub fn scalar<T: Scalar>(flag: &str, value: Complex<f64>) -> Result<T, Failure> {
    let converted = if value.im == 0.0 { value.re.cast() } else { value.cast() };
    let is_lost = |&converted: &T| converted == T::ZERO && value != Complex::ZERO;
    converted
        .filter(|converted| !is_lost(converted))
        .ok_or_else(|| Failure::Usage(format!("{flag} does not fit {}", T::NAME)))
}
