//! `sparsely embed`.
//!
//! What this writes must compile against every later release, as the samples in the tests do.

mod c;
mod rust;
mod tables;
mod text;
mod values;

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use sparsely_std::descriptor::FillMode;
use sparsely_std::{Block, Conversion, FileError, Matrix, SparseFormat, SparseVec, StorageMut};
use sparsely_std::{TriangularSolver, solve_workspace, write_file};

use crate::context::Context;
use crate::failure::{Failure, say};
use crate::flags::ReadFlags;
use crate::storage::{formats, parse_block};
use tables::Pattern;
use values::{ValueType, Values};

/// Writes Rust or C source that holds a matrix as constant data
///
/// The matrix is expanded and sorted, and gets the narrowest index types that fit.
#[derive(Args)]
#[command(after_help = "Examples:\n  sparsely embed stiffness.mtx --type f32 -o stiffness.rs\n  \
    sparsely embed layer.mtx --type i8 --quantise --name layer -o layer.h")]
pub struct Embed {
    /// The matrix
    file: PathBuf,
    /// Where the source goes
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    /// The language [default: c for a file that ends in .c or .h, and otherwise rust]
    #[arg(long, value_enum)]
    language: Option<Language>,
    /// The name of the matrix, which also starts the names of what comes with it
    #[arg(long, default_value = "matrix", value_parser = parse_name)]
    name: String,
    /// The format of the arrays
    #[arg(long, default_value = "csr", value_parser = formats())]
    format: SparseFormat,
    /// The rows and columns of a block of Blocked-ELL [default: 2]
    #[arg(long, value_name = "N", value_parser = parse_block)]
    blockdim: Option<Block>,
    /// The type of the values [default: f64, or c64 for a complex file]
    #[arg(short = 'r', long = "type", value_name = "TYPE", value_enum)]
    value_type: Option<ValueType>,
    /// Scale the values to the range of i8 or i16, and report the scale and the largest error
    #[arg(long, alias = "quantize")]
    quantise: bool,
    /// Add the analysis of a triangular solve
    #[arg(long)]
    solve: bool,
    #[command(flatten)]
    read: ReadFlags,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Language {
    Rust,
    C,
}

/// Everything that the source holds, in either language.
struct Embedding<'a> {
    name: &'a str,
    /// Where the matrix came from, and that file's comments. It is not yet safe to print.
    origin: Vec<u8>,
    pattern: Pattern,
    values: Values,
    analysis: Option<Vec<usize>>,
}

impl Embed {
    pub fn run(self) -> Result<(), Failure> {
        self.check_flags()?;
        let embedding = self.prepare()?;
        let ends_in = |ending: &str| self.output.extension().is_some_and(|found| found == ending);
        let implied = if ends_in("c") || ends_in("h") { Language::C } else { Language::Rust };
        let write = |out: &mut dyn Write| {
            let mut out = BufWriter::new(out);
            match self.language.unwrap_or(implied) {
                Language::Rust => rust::write(&mut out, &embedding),
                Language::C => c::write(&mut out, &embedding),
            }?;
            out.flush()
        };
        if self.output.as_os_str() == "-" {
            write(&mut io::stdout().lock())?;
        } else {
            write_file(&self.output, write)
                .map_err(|error| FileError::from(error).in_file(&self.output))?;
        }
        if let Some(scale) = embedding.values.scale {
            say(&format_args!("scale {:e}, largest error {:e}", scale.unit, scale.largest_error));
        }
        Ok(())
    }

    fn check_flags(&self) -> Result<(), Failure> {
        let fault = match self.value_type {
            kind if self.quantise && kind.and_then(ValueType::quantised_limit).is_none() => {
                "--quantise needs --type i8 or --type i16"
            }
            Some(kind) if self.solve && kind.integers().is_some() => {
                "--solve needs a floating-point type"
            }
            _ if self.blockdim.is_some() && self.format != SparseFormat::BlockedEll => {
                &format!("--blockdim needs --format {}", SparseFormat::BlockedEll)
            }
            _ => return Ok(()),
        };
        Err(Failure::Usage(fault.into()))
    }

    fn prepare(&self) -> Result<Embedding<'_>, Failure> {
        let context = Context::new(&self.read)?;
        let input = context.open(&self.file, self.read.options().keep_comments(true))?;
        let file_name = input.name.file_name().unwrap_or_default().as_encoded_bytes();
        let origin =
            [b"Written by `sparsely embed` from ", file_name, b".\n", input.reader.comments()]
                .concat();
        let natural = if input.is_complex() { ValueType::C64 } else { ValueType::F64 };
        let (csr, values) = Values::load(input, self.value_type.unwrap_or(natural), self.quantise)?;

        // Converting each entry's number in place of its value serves every value type at once.
        let numbered = Matrix::new(csr, Vec::from_iter(1..=values.items.len() as u64))?;
        let conversion = Conversion::new().max_memory(context.settings.get_max_memory());
        let conversion = self.blockdim.map_or(conversion, |block| conversion.block(block));
        let converted: SparseVec<u64, u64> = conversion.convert_to(self.format, &numbered)?;
        let (pattern, numbers) = converted.into_parts();
        let values = values.rearranged(&numbers, &context.settings)?;
        let analysis = self.solve.then(|| analyse(&pattern)).transpose()?;
        Ok(Embedding { name: &self.name, origin, pattern, values, analysis })
    }
}

/// One analysis serves both triangles and every operation.
fn analyse(pattern: &Pattern) -> Result<Vec<usize>, Failure> {
    let mut analysis = Vec::new();
    analysis.try_resize(solve_workspace(pattern), 0)?;
    TriangularSolver::new(pattern, FillMode::Lower, &mut analysis[..])?;
    Ok(analysis)
}

fn parse_name(name: &str) -> Result<String, &'static str> {
    let is_plain = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    is_plain.then(|| name.into()).ok_or("it must be a letter, and then letters, digits or `_`")
}
