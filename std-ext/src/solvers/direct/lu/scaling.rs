//! Scaling rows and columns so that the largest entry of each is about one.

use super::matching::NEVER;
use crate::analysis::Rows;
use crate::runtime::allocator::Allocator;
use crate::{Error, Real, Scalar, Value};

/// The factors of each row and column. They are powers of two, so scaling rounds nothing.
#[derive(Debug, Default)]
pub(super) struct Scaling<T> {
    pub(super) rows: Vec<T>,
    pub(super) cols: Vec<T>,
}

impl<T: Scalar> Scaling<T> {
    /// The factors, and the scaled values.
    pub(super) fn of(
        a: Rows<'_>,
        values: &[T],
        allocator: &mut Allocator,
    ) -> Result<(Self, Vec<T>), Error> {
        let len = a.shape.0;
        let (mut rows, mut scaled) =
            (allocator.with_capacity(len)?, allocator.with_capacity(values.len())?);
        let mut largest = allocator.zeros::<f64>(len)?;
        for span in a.spans(0..len) {
            let factor =
                inverse(values[span.clone()].iter().map(|&value| size(value)).fold(0.0, f64::max));
            rows.push(factor);
            for (&value, &col) in values[span.clone()].iter().zip(&a.cols[span]) {
                scaled.push(value * factor);
                largest[col as usize] = largest[col as usize].max(size(value * factor));
            }
        }
        let cols: Vec<T> = allocator.collect(len, largest.into_iter().map(inverse))?;
        scaled
            .iter_mut()
            .zip(a.cols)
            .for_each(|(value, &col)| *value = *value * cols[col as usize]);
        Ok((Self { rows, cols }, scaled))
    }
}

fn size<T: Scalar>(value: T) -> f64 {
    value.size().to_f64()
}

/// The power of two that brings `size` to between one and two, as far as the type reaches.
fn inverse<T: Scalar>(size: f64) -> T {
    const EXPONENT: u64 = 0x7FF << 52;
    let least = T::Real::MIN_POSITIVE.to_f64();
    let power = f64::from_bits(size.clamp(least, 1.0 / least).to_bits() & EXPONENT);
    if size == 0.0 { Value::ONE } else { T::from_real(Real::from_f64(1.0 / power)) }
}

/// How far a scaled value is below the largest possible, on a logarithmic scale.
pub(super) fn cost<T: Scalar>(scaled: T) -> u32 {
    // The bits of a float rise as its logarithm does, to within a tenth.
    let log = |size: f64| (size.to_bits() >> 48) as u32;
    if scaled == T::ZERO { NEVER } else { log(8.0).saturating_sub(log(size(scaled))) }
}
