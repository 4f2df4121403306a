//! From flags and headers to the types that generic code runs with.

use sparsely_std::internal::cast;
use sparsely_std::mtx::{Field, Header};
use sparsely_std::{Complex, Index, Number, Scalar, Symmetry, Value};

use crate::failure::Failure;
use crate::flags::Precision;

/// The narrowest offsets and indices that hold a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Widths {
    Narrow,
    WideOffsets,
    Wide,
}

impl Widths {
    pub fn of(header: &Header) -> Self {
        let (rows, cols) = header.shape();
        let mirrors = u64::from(header.symmetry() != Symmetry::General);
        if rows.max(cols) > u32::MAX.into() {
            Self::Wide
        } else if header.entries().saturating_mul(1 + mirrors) > u32::MAX.into() {
            Self::WideOffsets
        } else {
            Self::Narrow
        }
    }
}

/// Work that computes with values `T`, indices `I` and offsets `O`.
pub trait Computation: Sized {
    fn compute<T: Scalar, I: Index, O: Index>(self) -> Result<(), Failure>;

    fn run_as(self, precision: Precision, widths: Widths) -> Result<(), Failure> {
        match precision {
            Precision::S => self.run_with::<f32>(widths),
            Precision::D => self.run_with::<f64>(widths),
            Precision::C => self.run_with::<Complex<f32>>(widths),
            Precision::Z => self.run_with::<Complex<f64>>(widths),
        }
    }

    fn run_with<T: Scalar>(self, widths: Widths) -> Result<(), Failure> {
        match widths {
            Widths::Narrow => self.compute::<T, u32, u32>(),
            Widths::WideOffsets => self.compute::<T, u32, u64>(),
            Widths::Wide => self.compute::<T, u64, u64>(),
        }
    }
}

/// Work that carries a file's values over without rounding them.
pub trait Transfer: Sized {
    fn transfer<T: Value, I: Index>(self) -> Result<(), Failure>;

    fn run_for(self, header: &Header) -> Result<(), Failure> {
        match (header.field(), Widths::of(header) == Widths::Wide) {
            (Field::Complex, false) => self.transfer::<Complex<f64>, u32>(),
            (Field::Complex, true) => self.transfer::<Complex<f64>, u64>(),
            (Field::Real, false) => self.transfer::<f64, u32>(),
            (Field::Real, true) => self.transfer::<f64, u64>(),
            (_, false) => self.transfer::<Number, u32>(),
            (_, true) => self.transfer::<Number, u64>(),
        }
    }
}

/// The value of a flag, in the type of the computation.
pub fn scalar<T: Scalar>(flag: &str, value: Complex<f64>) -> Result<T, Failure> {
    let converted = if value.im == 0.0 { cast(value.re) } else { cast(value) };
    let is_lost = |&converted: &T| converted == T::ZERO && value != Complex::ZERO;
    converted
        .filter(|converted| !is_lost(converted))
        .ok_or_else(|| Failure::Usage(format!("{flag} does not fit {}", T::NAME)))
}
