//! The flags that say how files are read.

use clap::Args;
use sparsely_std::ReadOptions;

use super::flag::{Flag, SourceKind};
use crate::failure::Failure;

/// How files are read.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Reading")]
pub struct ReadFlags {
    /// The index of the file's first row and column
    ///
    /// This flag and those up to --plain-tns apply to every operand that they can describe. To name
    /// one, write --index-base B=0 or --as-general=B. The operands are A, B, x and y.
    #[arg(long, value_name = "0|1", value_parser = Flag::index_base)]
    index_base: Vec<Flag>,
    /// Skip fields that follow an entry's value
    #[arg(long, value_name = "OPERAND", value_parser = Flag::ignore_extra_columns)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "")]
    ignore_extra_columns: Vec<Flag>,
    /// Disregard the symmetry that the file declares
    #[arg(long, value_name = "OPERAND", value_parser = Flag::as_general)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "")]
    as_general: Vec<Flag>,
    /// Take it on trust that no pair is stored on both sides of the diagonal
    #[arg(long, value_name = "OPERAND", value_parser = Flag::trust_symmetry)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "")]
    trust_symmetry: Vec<Flag>,
    /// Take it on trust that an index such as 1e+05, as R writes it, was not rounded
    #[arg(long, value_name = "OPERAND", value_parser = Flag::trust_indices)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "")]
    trust_indices: Vec<Flag>,
    /// Count the entries, and disregard the count in the size line
    #[arg(long, value_name = "OPERAND", value_parser = Flag::recount)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "")]
    recount: Vec<Flag>,
    /// Read text without a banner: a row, a column and a value on each line, two nodes, or a whole row
    #[arg(long, value_name = "triplets|edges|table", value_parser = Flag::text_form)]
    from: Vec<Flag>,
    /// The shape of such text [default: the least that holds its entries]
    #[arg(long, value_name = "ROWSxCOLS", value_parser = Flag::shape)]
    shape: Vec<Flag>,
    /// Read the file as if it had this banner, such as 'matrix coordinate real general'
    #[arg(long, value_name = "TEXT", value_parser = Flag::header)]
    header: Vec<Flag>,
    /// Refuse a position that is stored twice, instead of summing its values
    #[arg(long, value_name = "OPERAND", value_parser = Flag::no_duplicates)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "")]
    no_duplicates: Vec<Flag>,
    /// Read this member of an archive [default: NAME/NAME.mtx, or the only matrix]
    #[arg(long, value_name = "PATH", value_parser = Flag::member)]
    member: Vec<Flag>,
    /// Read this record of a .bin file, by name or by number from 1 [default: the only matrix]
    #[arg(long, value_name = "NAME", value_parser = Flag::record)]
    record: Vec<Flag>,
    /// What is contiguous in a dense record, or in each block, whatever its label says
    #[arg(long, value_name = "row|col", value_parser = Flag::record_order)]
    record_order: Vec<Flag>,
    /// Read text as a plain FROSTT tensor, whatever its name
    #[arg(long, value_name = "OPERAND", value_parser = Flag::plain_tns)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "")]
    plain_tns: Vec<Flag>,
    /// Load by reading twice, in little more memory than the matrix takes
    #[arg(long)]
    lean: bool,
    /// Hold no more memory than this, such as 512M or 8G [default: what the process may have]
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

    /// The options for a command's only operand.
    pub fn options(&self) -> ReadOptions<'_> {
        self.options_with(self.flags())
    }

    /// Fails unless the flags agree with each other, and name only these `operands`.
    pub fn check_names(&self, operands: &[&str]) -> Result<(), Failure> {
        for (number, flag) in self.flags().enumerate() {
            if let Some(name) = flag.operand.filter(|name| !operands.contains(name)) {
                return Err(Failure::Usage(format!("{flag}: there is no operand {name}")));
            }
            let shares_operand =
                |other: &&Flag| other.operand == flag.operand || operands.len() == 1;
            let mut earlier = self.flags().take(number).filter(shares_operand);
            if let Some(other) = earlier.find(|other| other.excludes(flag)) {
                return Err(Failure::Usage(format!("{other} cannot be used with {flag}")));
            }
        }
        Ok(())
    }

    /// Fails unless each flag describes one of these `sources`.
    pub fn check_effect(&self, sources: &[SourceKind]) -> Result<(), Failure> {
        self.flags().try_for_each(|flag| flag.check_effect(sources.iter().copied()))
    }

    pub(super) fn flags(&self) -> impl Iterator<Item = &Flag> + Clone {
        let Self { index_base, ignore_extra_columns, as_general, trust_symmetry, .. } = self;
        let Self { header, no_duplicates, member, record, record_order, plain_tns, .. } = self;
        let first = [index_base, ignore_extra_columns, as_general, trust_symmetry];
        first
            .into_iter()
            .chain([&self.trust_indices, &self.recount, &self.from, &self.shape])
            .chain([header, no_duplicates, member, record, record_order, plain_tns])
            .flatten()
    }

    pub(super) fn options_with<'a>(
        &self,
        flags: impl IntoIterator<Item = &'a Flag>,
    ) -> ReadOptions<'a> {
        let options = ReadOptions::new().lean(self.lean);
        flags.into_iter().fold(options, |options, flag| flag.apply(options))
    }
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
