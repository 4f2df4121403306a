//! The values of an embedded matrix, in the type that was asked for.

use std::ops::RangeInclusive;

use clap::ValueEnum;
use sparsely_std::{Complex, CsrPattern, CsrVec, Number, Settings, Value};

use crate::compute::filled;
use crate::failure::Failure;
use crate::input::Operand;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum ValueType {
    #[value(alias = "s")]
    F32,
    #[value(alias = "d")]
    F64,
    #[value(alias = "c")]
    C32,
    #[value(alias = "z")]
    C64,
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
}

impl ValueType {
    /// The name of the type, or of each part of a complex one, in Rust and in C.
    pub const fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::F32 | Self::C32 => ("f32", "float"),
            Self::F64 | Self::C64 => ("f64", "double"),
            Self::I8 => ("i8", "int8_t"),
            Self::I16 => ("i16", "int16_t"),
            Self::I32 => ("i32", "int32_t"),
            Self::I64 => ("i64", "int64_t"),
            Self::U8 => ("u8", "uint8_t"),
            Self::U16 => ("u16", "uint16_t"),
            Self::U32 => ("u32", "uint32_t"),
            Self::U64 => ("u64", "uint64_t"),
        }
    }

    /// What an integer type holds.
    pub const fn integers(self) -> Option<RangeInclusive<i128>> {
        Some(match self {
            Self::F32 | Self::F64 | Self::C32 | Self::C64 => return None,
            Self::I8 => i8::MIN as _..=i8::MAX as _,
            Self::I16 => i16::MIN as _..=i16::MAX as _,
            Self::I32 => i32::MIN as _..=i32::MAX as _,
            Self::I64 => i64::MIN as _..=i64::MAX as _,
            Self::U8 => 0..=u8::MAX as _,
            Self::U16 => 0..=u16::MAX as _,
            Self::U32 => 0..=u32::MAX as _,
            Self::U64 => 0..=u64::MAX as _,
        })
    }

    /// What the largest value becomes, in a type that the quantised kernels take.
    pub fn quantised_limit(self) -> Option<f64> {
        let range = self.integers().filter(|_| matches!(self, Self::I8 | Self::I16))?;
        Some(*range.end() as f64)
    }

    pub const fn is_complex(self) -> bool {
        matches!(self, Self::C32 | Self::C64)
    }

    pub const fn is_single(self) -> bool {
        matches!(self, Self::F32 | Self::C32)
    }

    /// The size of a value of a floating-point type.
    pub const fn float_bytes(self) -> usize {
        (if self.is_single() { 4 } else { 8 }) << self.is_complex() as u32
    }

    /// The shortest digits that give a finite `part` in this type, in either language.
    pub fn digits(self, part: Number) -> String {
        match part.to_i128() {
            Some(integer) if self.integers().is_some() => integer.to_string(),
            _ if self.is_single() => format!("{:?}", part.to_f64() as f32),
            _ => format!("{:?}", part.to_f64()),
        }
    }
}

/// Real and imaginary parts that `kind` holds exactly.
pub struct Values {
    pub kind: ValueType,
    pub items: Vec<[Number; 2]>,
    pub scale: Option<Scale>,
}

/// How quantised values stand for those of the file.
#[derive(Clone, Copy)]
pub struct Scale {
    /// What a stored one is worth.
    pub unit: f32,
    pub largest_error: f64,
}

pub type Rows = CsrPattern<Vec<u64>, Vec<u64>>;

impl Values {
    /// Floats are read straight into their type, so that they are rounded only once.
    pub fn load(
        input: Operand<'_>,
        kind: ValueType,
        quantise: bool,
        settings: &Settings,
    ) -> Result<(Rows, Self), Failure> {
        let real = |value: f64| [value.into(), Number::ZERO];
        let complex = |value: Complex<f64>| [value.re.into(), value.im.into()];
        let (rows, items) = match kind {
            ValueType::F32 => load_as(input, settings, |value: f32| real(value.into())),
            ValueType::F64 => load_as(input, settings, real),
            ValueType::C32 => load_as(input, settings, |value: Complex<f32>| {
                complex(value.cast().unwrap_or_default())
            }),
            ValueType::C64 => load_as(input, settings, complex),
            _ => load_as(input, settings, |value: Number| [value, Number::ZERO]),
        }?;
        let mut values = Self { kind, items, scale: None };
        if let Some(limit) = kind.quantised_limit().filter(|_| quantise) {
            values.check(&rows, "is not finite", |value| value.to_f64().is_finite())?;
            values.quantise(limit)?;
        } else if let Some(range) = kind.integers() {
            let help = kind.quantised_limit().map_or("", |_| "\nhelp: --quantise scales it");
            let fault = format!("is no {}{help}", kind.names().0);
            values.check(&rows, &fault, |value| {
                value.to_i128().is_some_and(|n| range.contains(&n))
            })?;
        }
        Ok((rows, values))
    }

    /// Nobody asked for `f64`, so it may round no integer.
    pub fn load_integers_as_f64(
        input: Operand<'_>,
        settings: &Settings,
    ) -> Result<(Rows, Self), Failure> {
        let (rows, items) = load_as(input, settings, |value: Number| [value, Number::ZERO])?;
        let values = Self { kind: ValueType::F64, items, scale: None };
        let fault = "is no f64\nhelp: --type i64 or --type u64 keeps it, and --type f64 rounds it";
        values
            .check(&rows, fault, |value| value.to_i128().is_none_or(|n| n as f64 as i128 == n))?;
        Ok((rows, values))
    }

    /// The values that `numbers` name, counted from one. Zero is padding.
    pub fn rearranged(self, numbers: &[u64], settings: &Settings) -> Result<Self, Failure> {
        let mut items = filled(numbers.len(), [Number::ZERO; 2], settings)?;
        for (item, &number) in items.iter_mut().zip(numbers).filter(|&(_, &number)| number > 0) {
            *item = self.items[number as usize - 1];
        }
        Ok(Self { items, ..self })
    }

    fn check(
        &self,
        rows: &Rows,
        fault: &str,
        fits: impl Fn(Number) -> bool,
    ) -> Result<(), Failure> {
        let mut entries = sparsely_std::Pattern::positions(rows).zip(&self.items);
        entries.find(|(_, [value, _])| !fits(*value)).map_or(Ok(()), |(at, [value, _])| {
            let (row, col, value) = (at.row + 1, at.col + 1, ValueType::I64.digits(*value));
            Err(Failure::Operation(format!("{value}, in row {row} and column {col}, {fault}")))
        })
    }

    /// One scale for the whole matrix, under which zero stays zero.
    fn quantise(&mut self, limit: f64) -> Result<(), Failure> {
        let largest = self.items.iter().map(|[value, _]| value.to_f64().abs()).fold(0.0, f64::max);
        let unit = if largest == 0.0 { 1.0 } else { (largest / limit) as f32 };
        if !unit.is_normal() {
            let fault = format!("the largest value, {largest:e}, needs a scale that f32 lacks");
            return Err(Failure::Operation(fault));
        }
        let mut largest_error = 0.0;
        for [value, _] in &mut self.items {
            let steps = (value.to_f64() / f64::from(unit)).round();
            largest_error = (value.to_f64() - steps * f64::from(unit)).abs().max(largest_error);
            *value = Number::from(steps as i64);
        }
        self.scale = Some(Scale { unit, largest_error });
        Ok(())
    }
}

fn load_as<T: Value>(
    input: Operand<'_>,
    settings: &Settings,
    parts: impl Fn(T) -> [Number; 2],
) -> Result<(Rows, Vec<[Number; 2]>), Failure> {
    let (rows, values) = input.load::<CsrVec<T, u64>>()?.into_parts();
    let mut items = filled(values.len(), [Number::ZERO; 2], settings)?;
    items.iter_mut().zip(values).for_each(|(item, value)| *item = parts(value));
    Ok((rows, items))
}
