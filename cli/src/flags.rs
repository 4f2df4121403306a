//! Flags that several commands share.

use clap::{Args, ValueEnum};
use sparsely_std::descriptor::{DiagType, FillMode, IndexBase, Operation, Order};
use sparsely_std::mtx::Banner;
use sparsely_std::{Complex, ReadOptions};

/// How files are read. The flags that reinterpret a file apply to the first matrix alone.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Reading")]
pub struct ReadFlags {
    /// The index of the file's first row and column
    #[arg(long, value_name = "0|1", value_parser = clap::value_parser!(u8).range(0..=1))]
    index_base: Option<u8>,
    /// Skip fields that follow an entry's value
    #[arg(long)]
    ignore_extra_columns: bool,
    /// Disregard the banner's symmetry
    #[arg(long)]
    as_general: bool,
    /// Take it on trust that no pair is stored on both sides of the diagonal
    #[arg(long)]
    trust_symmetry: bool,
    /// Read the file as if it had this banner, such as 'matrix coordinate real general'
    #[arg(long, value_name = "TEXT")]
    header: Option<Banner>,
    /// Refuse a position that is stored twice, instead of summing its values
    #[arg(long)]
    no_duplicates: bool,
    /// Read this member of an archive [default: NAME/NAME.mtx, or the only matrix]
    #[arg(long, value_name = "PATH")]
    member: Option<String>,
    /// Read this record of a .bin file, by name or by number from 1 [default: the only matrix]
    #[arg(long, value_name = "NAME")]
    record: Option<String>,
    /// What is contiguous in a dense record, or in each block, whatever its label says
    #[arg(long, value_name = "row|col")]
    record_order: Option<Order>,
    /// Read text as a plain FROSTT tensor, whatever its name
    #[arg(long, conflicts_with = "header")]
    plain_tns: bool,
    /// Load by reading twice, in little more memory than the matrix takes
    #[arg(long)]
    lean: bool,
    /// Refuse work that needs more memory, such as 512M or 8G [default: what the process may have]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub max_memory: Option<u64>,
    /// The number of threads; 0 is one for each core [default: SPARSELY_THREADS, or 0]
    #[arg(long, value_name = "N")]
    #[allow(clippy::doc_markdown, reason = "this is help text")]
    pub threads: Option<usize>,
}

impl ReadFlags {
    pub fn with_threads(threads: Option<usize>) -> Self {
        Self { threads, ..Self::default() }
    }

    /// The options for the first matrix.
    pub fn options(&self) -> ReadOptions<'_> {
        let base = if self.index_base == Some(0) { IndexBase::Zero } else { IndexBase::One };
        let options = (self.operand_options().index_base(base))
            .ignore_extra_columns(self.ignore_extra_columns)
            .as_general(self.as_general)
            .plain_tensor(self.plain_tns);
        let options = self.member.as_deref().map_or(options, |path| options.member(path));
        let options = self.record.as_deref().map_or(options, |name| options.record(name));
        let options = self.record_order.map_or(options, |order| options.record_order(order));
        self.header.map_or(options, |banner| options.banner(banner))
    }

    /// The options for any further file.
    pub fn operand_options(&self) -> ReadOptions<'_> {
        ReadOptions::new()
            .lean(self.lean)
            .trust_symmetry(self.trust_symmetry)
            .refuse_duplicates(self.no_duplicates)
    }
}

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
fn parse_size(text: &str) -> Result<u64, &'static str> {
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
