//! `sparsely convert`.

use std::ops::Bound;
use std::path::PathBuf;

use clap::Args;
use sparsely_std::binary::NumberType;
use sparsely_std::descriptor::Operation;
use sparsely_std::mtx::{Field, Layout};
use sparsely_std::tns::Tensor;
use sparsely_std::{Complex, CooVec, CsrVec, DenseVec, FileFormat, Index, Number, Value};

use crate::context::{Context, Operand};
use crate::failure::Failure;
use crate::flags::{Precision, ReadFlags, parse_operation};
use crate::output::OutputFlags;
use crate::types::Transfer;

/// Rewrites a matrix in the format that the output's ending names
///
/// The field, the symmetry and the comments are kept where the format can hold them. An integer is
/// never rounded, and the field widens when a value needs it.
#[derive(Args)]
#[command(after_help = "Examples:\n  sparsely convert odd.mtx.gz plain.mtx --expand\n  \
    sparsely convert cage15.tar.gz cage15.bin\n  \
    sparsely convert counts.mtx.zst first.mtx --cols 0:1000 --transpose")]
pub struct Convert {
    /// The file to read
    input: PathBuf,
    /// The file to write: .mtx, .csr, .bin or .tns, then .gz, .zst or .bz2 if wanted
    output: PathBuf,
    /// Write `coordinate general`: sorted, with duplicates summed and an array's zeros dropped
    #[arg(long)]
    expand: bool,
    /// Keep the rows from FIRST up to but without END, counted from 0; either may be left out
    #[arg(long, value_name = "FIRST:END", value_parser = parse_range)]
    rows: Option<Range>,
    /// Keep these columns
    #[arg(long, value_name = "FIRST:END", value_parser = parse_range)]
    cols: Option<Range>,
    /// Transpose what is kept, and with =C conjugate it
    #[arg(long, value_name = "T|C", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "T", value_parser = parse_operation)]
    transpose: Option<Operation>,
    /// Round the values to this type
    #[arg(short = 'r', long, value_enum)]
    precision: Option<Precision>,
    #[command(flatten)]
    write: OutputFlags,
    #[command(flatten)]
    read: ReadFlags,
}

type Range = (Bound<u64>, Bound<u64>);

fn parse_range(text: &str) -> Result<Range, &'static str> {
    let bound = |text: &str, kind: fn(u64) -> Bound<u64>| match text {
        "" => Some(Bound::Unbounded),
        _ => text.parse().ok().map(kind),
    };
    let ends = text.split_once(':');
    ends.and_then(|(first, end)| bound(first, Bound::Included).zip(bound(end, Bound::Excluded)))
        .ok_or("it must be a range, such as 0:100 or 100:")
}

impl Convert {
    pub fn run(self) -> Result<(), Failure> {
        let context = Context::new(&self.read)?;
        let format = self.write.format(&self.output)?;
        let is_reshaped = self.rows.is_some() || self.cols.is_some() || self.transpose.is_some();
        let is_text = matches!(format, None | Some(FileFormat::MatrixMarket));
        let keeps_symmetry = is_text && !is_reshaped && !self.expand;

        let all = (Bound::Unbounded, Bound::Unbounded);
        let options = (self.read.options().keep_comments(true).expand(!keeps_symmetry))
            .rows(self.rows.unwrap_or(all))
            .cols(self.cols.unwrap_or(all))
            .operation(self.transpose.unwrap_or_default());
        let input = context.open(&self.input, options)?;
        let header = input.header();
        let stored = match input.reader.record().map(|(_, record)| record.value_type()) {
            Some(NumberType::F32) if !is_text => Some(Precision::S),
            Some(NumberType::ComplexF32) if !is_text => Some(Precision::C),
            _ => None,
        };
        let job = Conversion { command: &self, context: &context, input, format, keeps_symmetry };

        // The rarer conversions use the widest indices, which keeps the program small.
        match (self.precision.or(stored), header.field()) {
            (None, _) if !job.is_rare() => job.run_for(&header),
            (Some(Precision::S), _) => job.rare::<f32>(),
            (Some(Precision::C), _) => job.rare::<Complex<f32>>(),
            (Some(Precision::D), _) | (None, Field::Real) => job.rare::<f64>(),
            (Some(Precision::Z), _) | (None, Field::Complex) => job.rare::<Complex<f64>>(),
            (None, _) => job.rare::<Number>(),
        }
    }
}

struct Conversion<'a> {
    command: &'a Convert,
    context: &'a Context,
    input: Operand<'a>,
    format: Option<FileFormat>,
    keeps_symmetry: bool,
}

impl Conversion<'_> {
    /// Whether the input is a tensor that a matrix would not do justice to.
    fn stays_a_tensor(&self) -> bool {
        let rank = self.input.reader.tensor_shape().map_or(2, <[u64]>::len);
        match self.format {
            Some(FileFormat::Tensor) => rank != 2 && !self.command.expand,
            None => rank > 2 && !self.command.expand,
            _ => false,
        }
    }

    fn is_rare(&self) -> bool {
        self.stays_a_tensor() || self.command.write.kind.is_some()
    }

    fn field<T: Value>(&self) -> Field {
        self.command.precision.map_or(self.input.header().field(), |_| Field::of::<T>())
    }

    fn rare<T: Value>(self) -> Result<(), Failure> {
        if !self.is_rare() {
            return self.transfer::<T, u64>();
        }
        let (Convert { output, write, .. }, field) = (self.command, self.field::<T>());
        if write.kind.is_some() {
            return write.save_record::<T>(self.context, output, self.input.load()?, field);
        }
        let comments = self.input.reader.comments().to_vec();
        let options = write.options().comments(&comments);
        Ok(self.context.save(output, &self.input.load::<Tensor<T>>()?, options)?)
    }
}

impl Transfer for Conversion<'_> {
    fn transfer<T: Value, I: Index>(self) -> Result<(), Failure> {
        let (header, comments) = (self.input.header(), self.input.reader.comments().to_vec());
        let mut options = self.command.write.options().field(self.field::<T>()).comments(&comments);
        if self.keeps_symmetry {
            options = options.symmetry(header.symmetry());
        }
        let Self { command: Convert { output, expand, .. }, context, input, format, .. } = self;
        let is_binary = matches!(format, Some(FileFormat::Rocalution | FileFormat::Rocsparseio));
        Ok(match header.layout() {
            Layout::Array if !expand => {
                context.save(output, &input.load::<DenseVec<T>>()?, options)
            }
            _ if *expand || is_binary => {
                context.save(output, &input.load::<CsrVec<T, I, u64>>()?, options)
            }
            _ => context.save(output, &input.load::<CooVec<T, I>>()?, options),
        }?)
    }
}
