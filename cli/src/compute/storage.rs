//! `--format`, `--alg` and `--blockdim`: how the sparse operand is stored, and what works on it.

use std::fmt::Display;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use sparsely_std::descriptor::{
    Direction, Operation, SpgemmAlgorithm, SpmmAlgorithm, SpmvAlgorithm,
};
use sparsely_std::{Block, Error, Scalar, Settings, SparseFormat, SpmmOptions, SpmvOptions};

use super::stored::Stored;
use crate::failure::Failure;

#[derive(Args, Clone)]
#[command(next_help_heading = "Computing")]
pub struct StorageFlags {
    /// The format that A is stored in [default: csr, or the one that --alg is for]
    #[arg(long, value_parser = formats())]
    format: Option<SparseFormat>,
    /// The algorithm, by its rocSPARSE string, such as csradaptive
    #[arg(long)]
    alg: Option<String>,
    /// The size of a block of bell; a shape that it does not divide is padded [default: 2]
    #[arg(long, value_name = "N", value_parser = parse_block)]
    blockdim: Option<Block>,
}

pub fn formats() -> impl TypedValueParser<Value = SparseFormat> {
    let names = SparseFormat::ALL.iter().map(|format| format.as_str());
    PossibleValuesParser::new(names).try_map(|name| name.parse::<SparseFormat>())
}

pub fn parse_block(text: &str) -> Result<Block, String> {
    let dim = text.parse::<usize>().map_err(|error| error.to_string())?;
    Block::new(dim, Direction::Row).map_err(|error| error.to_string())
}

impl StorageFlags {
    /// Whether the user chose a format or an algorithm.
    pub fn is_chosen(&self) -> bool {
        self.format.is_some() || self.alg.is_some() || self.blockdim.is_some()
    }

    /// The algorithm among `all`, the first of which is the default, and a format that `suits` it.
    pub fn choose<A: Copy + Display>(
        &self,
        all: &[A],
        suits: impl Fn(A, SparseFormat) -> Result<(), Error>,
    ) -> Result<(A, SparseFormat), Failure> {
        let names: Vec<_> = all.iter().map(A::to_string).collect();
        let position =
            self.alg.as_ref().map_or(Some(0), |alg| names.iter().position(|name| name == alg));
        let Some(&algorithm) = position.and_then(|position| all.get(position)) else {
            return Err(Failure::Usage(format!("--alg must be one of: {}", names.join(", "))));
        };
        let mut formats = [SparseFormat::Csr].iter().chain(SparseFormat::ALL).copied();
        let suited = || formats.find(|&format| suits(algorithm, format).is_ok());
        let format = self.format.or_else(suited).unwrap_or_default();
        suits(algorithm, format).map_err(|error| Failure::Usage(error.to_string()))?;
        if self.blockdim.is_some() && format != SparseFormat::BlockedEll {
            return Err(Failure::Usage("--blockdim is for --format bell".into()));
        }
        Ok((algorithm, format))
    }

    pub fn spmv_options(
        &self,
        operation: Operation,
    ) -> Result<(SpmvOptions, SparseFormat), Failure> {
        let options = |algorithm| SpmvOptions::from(operation).algorithm(algorithm);
        let suits = |algorithm, format| options(algorithm).check_format(format);
        let (algorithm, format) = self.choose(SpmvAlgorithm::ALL, suits)?;
        Ok((options(algorithm), format))
    }

    pub fn spmm_options(
        &self,
        operation: Operation,
    ) -> Result<(SpmmOptions, SparseFormat), Failure> {
        let options = |algorithm| SpmmOptions::from(operation).algorithm(algorithm);
        let suits = |algorithm, format| options(algorithm).check_format(format);
        let (algorithm, format) = self.choose(SpmmAlgorithm::ALL, suits)?;
        Ok((options(algorithm), format))
    }

    pub fn check_spgemm(&self) -> Result<(), Failure> {
        let suits = |_, format: SparseFormat| match format {
            SparseFormat::Csr => Ok(()),
            _ => Err(Error::Unsupported { what: format.as_str(), with: "spgemm" }),
        };
        self.choose(SpgemmAlgorithm::ALL, suits).map(drop)
    }

    /// `a`, which is CSR, in `format`.
    pub fn store<T: Scalar>(
        &self,
        a: Stored<T>,
        format: SparseFormat,
        settings: &Settings,
    ) -> Result<Stored<T>, Error> {
        if format == SparseFormat::Csr {
            return Ok(a);
        }
        let conversion = settings.conversion();
        a.convert(self.blockdim.map_or(conversion, |block| conversion.block(block)), format)
    }
}
