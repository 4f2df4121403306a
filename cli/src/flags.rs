//! Flags that several commands share.

use clap::{Args, ValueEnum};
use sparsely_std::Complex;
use sparsely_std::descriptor::{DiagType, FillMode, Operation};

/// How an operation computes.
#[derive(Args, Clone)]
#[command(next_help_heading = "Computing")]
pub struct ComputeFlags {
    /// Use A, its transpose, or its conjugate transpose
    #[arg(long = "transposeA", value_name = "N|T|C", default_value = "N", value_parser = parse_operation)]
    pub operation: Operation,
    /// The type to compute in [default: d, or z if an operand is complex]
    #[arg(short = 'r', long, value_enum)]
    pub precision: Option<Precision>,
    #[command(flatten)]
    pub backend: crate::backend::BackendFlag,
}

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

impl ComputeFlags {
    /// The precision that was asked for, or else the one that suits the operands.
    pub fn precision(&self, any_complex: bool) -> Precision {
        self.precision.unwrap_or(if any_complex { Precision::Z } else { Precision::D })
    }
}

pub fn parse_operation(text: &str) -> Result<Operation, &'static str> {
    match text.to_ascii_uppercase().as_str() {
        "N" | "NT" => Ok(Operation::None),
        "T" => Ok(Operation::Transpose),
        "C" | "CT" => Ok(Operation::ConjugateTranspose),
        _ => Err("it must be N, T or C"),
    }
}

pub fn parse_fill_mode(text: &str) -> Result<FillMode, &'static str> {
    text.to_ascii_uppercase().parse().map_err(|_| "it must be L or U")
}

pub fn parse_diag_type(text: &str) -> Result<DiagType, &'static str> {
    match text.to_ascii_uppercase().as_str() {
        "N" | "ND" => Ok(DiagType::NonUnit),
        "U" | "UD" => Ok(DiagType::Unit),
        _ => Err("it must be N or U"),
    }
}

pub fn parse_scalar(text: &str) -> Result<Complex<f64>, &'static str> {
    text.parse().map_err(|_| "it must be a number, such as 2, -0.5 or 1+2i")
}

/// Bytes, or with K, M, G or T, powers of 1024.
pub fn parse_size(text: &str) -> Result<u64, &'static str> {
    let text = text.to_ascii_uppercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let prefix = unit.strip_suffix("IB").or(unit.strip_suffix('B')).unwrap_or(unit);
    let power = ["", "K", "M", "G", "T"].iter().position(|&known| known == prefix);
    let number = number.trim().parse::<f64>().ok().filter(|&number| number >= 0.0);
    let bytes = number.zip(power).map(|(number, power)| number * (1u64 << (10 * power)) as f64);
    bytes.map(|bytes| bytes as u64).ok_or("it must be a size, such as 4096, 512M or 1.5GiB")
}

#[cfg(test)]
mod tests {
    use super::parse_size;

    #[test]
    fn sizes() {
        let sizes = ["7", "7b", "2k", "512MB", "1.5 GiB", "1T"].map(parse_size);
        assert_eq!(sizes, [7, 7, 2 << 10, 512 << 20, 3 << 29, 1 << 40].map(Ok));
        assert!(["", "-1", "M", "5X", "1e3"].map(parse_size).iter().all(Result::is_err));
    }
}
