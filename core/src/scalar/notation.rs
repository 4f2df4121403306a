//! What a notation, such as decimal text, provides to read and write every number type.

use super::cast::Wide;

/// A number in some notation. Each type reads it through the one method that suits the type.
pub trait NumberSource {
    /// Why the number does not fit.
    type Error;

    /// The number, exactly.
    ///
    /// # Errors
    /// It is no integer, or `I` cannot hold it.
    fn to_integer<I: TryFrom<i128>>(&self) -> Result<I, Self::Error>;

    /// The nearest `f32`.
    ///
    /// # Errors
    /// It is finite, but too large.
    fn to_f32(&self) -> Result<f32, Self::Error>;

    /// The nearest `f64`.
    ///
    /// # Errors
    /// It is finite, but too large.
    fn to_f64(&self) -> Result<f64, Self::Error>;

    /// An integer whose magnitude fits `u64`, or else the nearest `f64`.
    ///
    /// # Errors
    /// It is too large.
    fn to_wide(&self) -> Result<Wide, Self::Error>;
}

/// Writes numbers in some notation, so that they read back exactly.
pub trait NumberSink {
    /// Writes an integer, given as whether it is negative and its magnitude.
    fn write_integer(&mut self, integer: (bool, u64));

    /// Writes an `f32`.
    fn write_f32(&mut self, value: f32);

    /// Writes an `f64`.
    fn write_f64(&mut self, value: f64);
}
