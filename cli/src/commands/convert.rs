//! `sparsely convert`.

use std::ops::Bound;
use std::path::PathBuf;

use clap::Args;
use sparsely_std::binary::NumberType;
use sparsely_std::descriptor::Operation;
use sparsely_std::mtx::{Cause, Field, Layout, Rounding};
use sparsely_std::tns::Tensor;
use sparsely_std::{Comments, Complex, CooVec, CsrVec, DenseVec, FileError, FileErrorKind};
use sparsely_std::{Entry, Error};
use sparsely_std::{FileFormat, Index, Matrix, Number, Pattern, Reader, Save, Symmetry, Value};

use crate::compute::{Precision, Widths, parse_operation};
use crate::failure::Failure;
use crate::input::{Context, Operand, ReadFlags, is_stdio};
use crate::output::{Kind, OutputFlags};
use crate::terminal::{Printable, say};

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
    /// The file to write: .mtx, .csr, .bin, .tns, .npz, .npy or .csv, then .gz, .zst or .bz2 if wanted
    output: PathBuf,
    /// Write `coordinate general`: sorted, with duplicates summed and an array's zeros dropped
    #[arg(long)]
    expand: bool,
    /// Leave out the entries that are zero; with --expand, also duplicates that sum to zero
    #[arg(long)]
    drop_zeros: bool,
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
    /// Round the values to this type; one that would become zero or infinite is refused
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
        // Real text is read fastest as f64, so a file that can be read again is tried that way.
        let is_repeatable = !is_stdio(&self.input) && self.input.is_file();
        match self.convert(&context, is_repeatable) {
            Err(Failure::File(error, _)) if rounds_a_real_integer(&error) => {
                self.convert(&context, false)
            }
            outcome => outcome,
        }
    }

    fn convert(&self, context: &Context, tries_f64: bool) -> Result<(), Failure> {
        let format = self.write.format(&self.output)?;
        let is_reshaped = self.rows.is_some() || self.cols.is_some() || self.transpose.is_some();
        let is_text = matches!(format, None | Some(FileFormat::MatrixMarket));
        let keeps_symmetry = is_text && !is_reshaped && !self.expand;
        let keeps_comments = is_text || format == Some(FileFormat::Tensor);
        let rounding = match self.precision {
            None => Rounding::KeepIntegers,
            Some(Precision::S | Precision::C) => Rounding::KeepNonzero,
            Some(Precision::D | Precision::Z) => Rounding::Any,
        };

        let all = (Bound::Unbounded, Bound::Unbounded);
        let options = (self.read.options().keep_comments(keeps_comments).expand(!keeps_symmetry))
            .rounding(rounding)
            .rows(self.rows.unwrap_or(all))
            .cols(self.cols.unwrap_or(all))
            .operation(self.transpose.unwrap_or_default());
        let mut input = context.open(&self.input, options)?;
        let (header, rank) = (input.header(), input.reader.tensor_shape().map_or(2, <[u64]>::len));
        if rank > 2 && (is_reshaped || self.expand) {
            return Err(Failure::Usage(format!(
                "--rows, --cols, --transpose and --expand are for matrices, not tensors of rank {rank}"
            )));
        }
        if header.layout() == Layout::Array && !self.expand && self.write.kind.is_none() {
            self.write.check_dense(format)?;
        }
        if input.reader.right_hand_side().is_some() {
            let name = Printable::path(input.name);
            say(&format!(
                "{name}: only the matrix is converted, not the right-hand side (warning)"
            ));
        }
        let stored = match input.reader.record().map(|(_, record)| record.value_type()) {
            Some(NumberType::F32) if !is_text => Some(Precision::S),
            Some(NumberType::ComplexF32) if !is_text => Some(Precision::C),
            _ => None,
        };
        let may_hold_integers = match input.reader.format() {
            Some(FileFormat::MatrixMarket) => !tries_f64,
            format => matches!(format, Some(FileFormat::Tensor | FileFormat::Text(_))),
        };
        let stays_a_tensor = match format {
            Some(FileFormat::Tensor) => rank != 2 && !self.expand,
            _ => format.is_none() && rank > 2,
        };
        if stays_a_tensor && self.drop_zeros {
            return Err(Failure::Usage("--drop-zeros is for matrices, not tensors".into()));
        }
        let output = Output {
            command: self,
            context,
            comments: input.reader.take_comments(),
            field: header.field(),
            symmetry: if keeps_symmetry { header.symmetry() } else { Symmetry::General },
        };
        let job = Conversion { input, output, format, stays_a_tensor };

        // The rarer conversions use the widest indices, which keeps the program small.
        match (self.precision.or(stored), header.field()) {
            (None, Field::Real) if may_hold_integers => job.rare::<Number>(),
            (None, _) if !job.is_rare() => job.common(),
            (Some(Precision::S), _) => job.rare::<f32>(),
            (Some(Precision::C), _) => job.rare::<Complex<f32>>(),
            (Some(Precision::D), _) | (None, Field::Real) => job.rare::<f64>(),
            (Some(Precision::Z), _) | (None, Field::Complex) => job.rare::<Complex<f64>>(),
            (None, _) => job.rare::<Number>(),
        }
    }

    /// `a`, without its zeros if they are to be dropped.
    fn sift<M, T: Value>(
        &self,
        a: M,
        retain: impl FnOnce(M, fn(Entry<T>) -> bool) -> Result<M, Error>,
    ) -> Result<M, Error> {
        if self.drop_zeros { retain(a, |at| at.value != T::ZERO) } else { Ok(a) }
    }
}

fn rounds_a_real_integer(error: &FileError) -> bool {
    let rounded = Cause::RoundedInteger { target: "f64" };
    matches!(error.kind(), FileErrorKind::Parse(error) if error.cause() == rounded)
}

struct Conversion<'a> {
    input: Operand<'a>,
    output: Output<'a>,
    format: Option<FileFormat>,
    /// Whether the input is a tensor, and is written as one.
    stays_a_tensor: bool,
}

impl Conversion<'_> {
    /// Whether the output lists the entries row by row.
    fn is_by_rows(&self) -> bool {
        !matches!(self.format, None | Some(FileFormat::MatrixMarket | FileFormat::Tensor))
    }

    /// Whether entries are to be sorted, and CSR's offsets would outweigh them and are not written.
    fn sorts_without_offsets(&self) -> bool {
        let Convert { expand, write, .. } = self.output.command;
        (write.kind == Some(Kind::Coo) || (*expand && !self.is_by_rows()))
            && self.input.reader.shape().0 / 16 > self.input.header().entries()
    }

    fn is_rare(&self) -> bool {
        self.stays_a_tensor
            || self.output.command.write.kind.is_some()
            || self.sorts_without_offsets()
    }

    fn rare<T: Value>(mut self) -> Result<(), Failure> {
        if self.output.command.precision.is_some() {
            self.output.field = Field::of::<T>();
        }
        let Output {
            command: command @ Convert { output: path, write, .. }, context, field, ..
        } = self.output;
        if self.sorts_without_offsets() {
            let a = self.input.read(Reader::load_sorted::<T>)?;
            self.output.save(command.sift(a, CooVec::retain)?)
        } else if write.kind.is_some() {
            write.save_record::<T>(
                context,
                path,
                command.sift(self.input.load()?, CsrVec::retain)?,
                field,
            )
        } else if self.stays_a_tensor {
            self.output.save_tensor(self.input.load::<Tensor<T>>()?)
        } else {
            self.transfer::<T, u64>()
        }
    }

    fn common(self) -> Result<(), Failure> {
        let header = self.input.header();
        match (header.field(), Widths::of(&header) == Widths::Wide) {
            (Field::Complex, false) => self.transfer::<Complex<f64>, u32>(),
            (Field::Complex, true) => self.transfer::<Complex<f64>, u64>(),
            (Field::Real, false) => self.transfer::<f64, u32>(),
            (Field::Real, true) => self.transfer::<f64, u64>(),
            (_, false) => self.transfer::<Number, u32>(),
            (_, true) => self.transfer::<Number, u64>(),
        }
    }

    fn transfer<T: Value, I: Index>(self) -> Result<(), Failure> {
        let (expand, is_by_rows) = (self.output.command.expand, self.is_by_rows());
        let Self { input, output: output @ Output { command, .. }, .. } = self;
        match input.header().layout() {
            Layout::Array if !expand && !command.drop_zeros => {
                output.save(input.load::<DenseVec<T>>()?)
            }
            _ if expand || is_by_rows => {
                output.save(command.sift(input.load()?, CsrVec::<T, I, u64>::retain)?)
            }
            _ => output.save(command.sift(input.load()?, CooVec::<T, I>::retain)?),
        }
    }
}

/// Where the result goes, and what it keeps of the input.
struct Output<'a> {
    command: &'a Convert,
    context: &'a Context,
    comments: Comments,
    field: Field,
    symmetry: Symmetry,
}

impl Output<'_> {
    fn save<T: Value, P: Pattern>(self, matrix: Matrix<P, Vec<T>>) -> Result<(), Failure> {
        let (pattern, values) = matrix.into_parts();
        match self.as_f64(values) {
            Ok(values) => self.write(&Matrix::new(pattern, values)?),
            Err(values) => self.write(&Matrix::new(pattern, values)?),
        }
    }

    fn save_tensor<T: Value>(self, tensor: Tensor<T>) -> Result<(), Failure> {
        let (shape, coordinates, values) = tensor.into_parts();
        match self.as_f64(values) {
            Ok(values) => self.write(&Tensor::new(shape, coordinates, values)?),
            Err(values) => self.write(&Tensor::new(shape, coordinates, values)?),
        }
    }

    /// Makes floats of real values that were read as [`Number`]s, unless one would be rounded.
    fn as_f64<T: Value>(&self, values: Vec<T>) -> Result<Vec<f64>, Vec<T>> {
        let are_numbers = self.field == Field::Real && Field::of::<T>() == Field::Integer;
        if are_numbers && values.iter().all(|&value| value.cast_exactly::<f64>().is_some()) {
            Ok(values.into_iter().map(|value| value.cast_exactly().unwrap_or_default()).collect())
        } else {
            Err(values)
        }
    }

    fn write(self, result: &dyn Save) -> Result<(), Failure> {
        let Self { command: Convert { output, write, .. }, context, comments, field, symmetry } =
            self;
        let comments = comments.into_bytes();
        let options = write.options().field(field).symmetry(symmetry).comments(&comments);
        Ok(context.save(output, result, options)?)
    }
}
