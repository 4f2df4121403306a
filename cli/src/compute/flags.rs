//! The flags of every operation, and the parsers of descriptors.

use clap::Args;
use sparsely_std::Complex;
use sparsely_std::descriptor::{DiagType, FillMode, Operation};

use super::backend::BackendFlag;
use super::precision::Precision;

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
    pub backend: BackendFlag,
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
