//! The line of results, and the checks and rates that go into it.

use std::fmt::Display;

use sparsely_std::{Complex, Scalar};

use super::super::timing::Measurement;
use super::flags::Descriptors;
use crate::failure::Failure;

const LEAST_WIDTH: usize = 12;

/// What one case measured, as upstream's columns.
pub struct Row {
    pub columns: Vec<(&'static str, String)>,
    pub measurement: Measurement,
    pub msec: f64,
    pub gflops: f64,
    pub gbytes: f64,
}

impl Row {
    pub fn new(measurement: Measurement) -> Self {
        let msec = measurement.times.mean().as_secs_f64() * 1e3;
        Self { columns: Vec::new(), measurement, msec, gflops: 0.0, gbytes: 0.0 }
    }

    pub fn with(mut self, name: &'static str, value: impl Display) -> Self {
        self.columns.push((name, value.to_string()));
        self
    }

    pub fn sizes<const N: usize>(self, names: [&'static str; N], sizes: [usize; N]) -> Self {
        names.into_iter().zip(sizes).fold(self, |row, (name, size)| row.with(name, size))
    }

    pub fn real(self, name: &'static str, value: f64) -> Self {
        self.with(name, format_args!("{value:.2}"))
    }

    pub fn factors(self, chosen: &Descriptors) -> Self {
        self.real("alpha", chosen.alpha).real("beta", chosen.beta)
    }

    pub fn flops(self, count: f64) -> Self {
        let gflops = self.rate(count);
        Self { gflops, ..self }.real("GFlop/s", gflops)
    }

    pub fn bytes(self, count: f64) -> Self {
        let gbytes = self.rate(count);
        Self { gbytes, ..self }.real("GB/s", gbytes)
    }

    fn rate(&self, count: f64) -> f64 {
        count / 1e6 / self.msec.max(1e-6)
    }

    /// The names and the values, in left-aligned columns of one width.
    pub fn lines(&self) -> [String; 2] {
        let (names, values): (Vec<&str>, Vec<&str>) =
            self.columns.iter().map(|(name, value)| (*name, value.as_str())).unzip();
        let width =
            names.iter().chain(&values).map(|cell| cell.len() + 2).fold(LEAST_WIDTH, usize::max);
        [names, values].map(|cells| {
            let line: String = cells.iter().map(|cell| format!("{cell:width$}")).collect();
            line.trim_end().into()
        })
    }
}

/// Fails unless `found` is within rounding of `expected`, as judged by its largest element.
pub fn compare<T: Scalar>(found: &[T], expected: &[T]) -> Result<(), Failure> {
    let widen = |&value: &T| value.cast::<Complex<f64>>().unwrap_or_default();
    let sizes = expected.iter().map(|value| widen(value).l1_norm());
    let precision = if size_of::<T::Real>() == 4 { 1e-4 } else { 1e-11 };
    let tolerance = precision * sizes.filter(|size| size.is_finite()).fold(0.0, f64::max);
    let differs =
        |(found, expected): (Complex<f64>, Complex<f64>)| match (found - expected).l1_norm() {
            distance if distance.is_finite() => distance > tolerance,
            // Where one order of summing overflows, another gives NaN.
            _ => found.l1_norm().is_finite() || expected.l1_norm().is_finite(),
        };
    let wrong = found.iter().map(widen).zip(expected.iter().map(widen)).position(differs);
    let text = match wrong {
        _ if found.len() != expected.len() => {
            format!("{} elements, not {}", found.len(), expected.len())
        }
        Some(at) => format!("element {at} is {:?}, not {:?}", found[at], expected[at]),
        None => return Ok(()),
    };
    Err(Failure::Operation(format!("verification failed: {text}")))
}

#[cfg(test)]
mod tests {
    use super::compare;

    #[test]
    fn verification_allows_rounding_and_nothing_else() {
        assert!(compare(&[1.0, 1e-13, f64::NAN], &[1.0, 0.0, f64::INFINITY]).is_ok());
        for wrong in [&[1.0, 1e-9][..], &[1.0, f64::NAN], &[1.0]] {
            assert!(compare(wrong, &[1.0, 0.0]).is_err());
        }
    }
}
