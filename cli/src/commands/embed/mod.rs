//! `sparsely embed`.
//!
//! What this writes must compile against every later release, as the samples in the tests do.

mod c;
mod ldlt;
mod rust;
mod tables;
mod text;
mod values;

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use sparsely_std::descriptor::FillMode;
use sparsely_std::mtx::{Field, Rounding};
use sparsely_std::{Block, Conversion, FileError, Matrix, SparseFormat, SparseVec};
use sparsely_std::{Settings, TriangularSolver, solve_workspace, write_file};

use crate::compute::{filled, formats, parse_block};
use crate::failure::Failure;
use crate::input::{Context, ReadFlags, is_stdio};
use crate::output::check_derived;
use crate::terminal::say;
use ldlt::{Ldlt, Stage, lower_triangle};
use tables::Pattern;
use values::{Rows, ValueType, Values};

/// Writes Rust or C source that holds a matrix as constant data
///
/// The matrix is expanded and sorted, and gets the narrowest index types that fit. A value that
/// f32 would make zero or infinite is refused, and an integer is rounded only if --type asks.
#[derive(Args)]
#[command(after_help = "Examples:\n  sparsely embed stiffness.mtx --type f32 -o stiffness.rs\n  \
    sparsely embed layer.mtx --type i8 --quantise --name layer -o layer.h\n  \
    sparsely embed kkt.mtx --type f32 --ldlt analysis --name kkt -o kkt.rs")]
pub struct Embed {
    /// The matrix
    file: PathBuf,
    /// Where the source goes
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    /// The language [default: c for a file with an ending of C or C++, and otherwise rust]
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
    /// Keep the lower triangle of a symmetric matrix, order it, and add this much of its factors
    #[arg(long, value_enum, value_name = "STAGE", conflicts_with = "solve")]
    ldlt: Option<Stage>,
    #[command(flatten)]
    read: ReadFlags,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Language {
    Rust,
    C,
}

impl Language {
    /// The endings of the files that can hold it.
    const fn endings(self) -> &'static [&'static str] {
        match self {
            Self::Rust => &["rs", "txt"],
            Self::C => {
                &["h", "c", "hpp", "cpp", "hh", "cc", "hxx", "cxx", "cuh", "cu", "ino", "txt"]
            }
        }
    }
}

/// Everything that the source holds, in either language.
struct Embedding<'a> {
    name: &'a str,
    /// Where the matrix came from, and that file's comments. It is not yet safe to print.
    origin: Vec<u8>,
    pattern: Pattern,
    values: Values,
    analysis: Option<Vec<usize>>,
    ldlt: Option<Ldlt>,
}

impl Embed {
    pub fn run(self) -> Result<(), Failure> {
        self.check_flags()?;
        let language = self.language();
        check_derived(&self.output, language.endings(), &self.file)?;
        let embedding = self.prepare()?;
        let write = |out: &mut dyn Write| {
            let mut out = BufWriter::new(out);
            match language {
                Language::Rust => rust::write(&mut out, &embedding),
                Language::C => c::write(&mut out, &embedding),
            }?;
            out.flush()
        };
        if is_stdio(&self.output) {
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

    fn language(&self) -> Language {
        let ending = self.output.extension().unwrap_or_default();
        let suits = |language: &Language| {
            language.endings().iter().any(|known| ending.eq_ignore_ascii_case(known))
        };
        self.language
            .or([Language::Rust, Language::C].into_iter().find(suits))
            .unwrap_or(Language::Rust)
    }

    fn check_flags(&self) -> Result<(), Failure> {
        let fault = match self.value_type {
            kind if self.quantise && kind.and_then(ValueType::quantised_limit).is_none() => {
                "--quantise needs --type i8 or --type i16"
            }
            Some(kind) if self.solve && kind.integers().is_some() => {
                "--solve needs a floating-point type"
            }
            Some(kind) if self.ldlt.is_some() && kind.integers().is_some() => {
                "--ldlt needs a floating-point type"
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
        let (settings, options) = (&context.settings, self.read.options().keep_comments(true));
        let is_single = self.value_type.is_some_and(ValueType::is_single);
        let rounding = if is_single { Rounding::KeepNonzero } else { Rounding::Any };
        let input = context.open(&self.file, options.rounding(rounding))?;
        let file_name = input.name.file_name().unwrap_or_default().as_encoded_bytes();
        let parts =
            [b"Written by `sparsely embed` from ", file_name, b".\n", input.reader.comments()];
        let mut origin = filled(parts.iter().map(|part| part.len()).sum(), 0, settings)?;
        origin.iter_mut().zip(parts.into_iter().flatten()).for_each(|(to, &byte)| *to = byte);
        let (csr, values) = match (self.value_type, input.header().field()) {
            (Some(kind), _) => Values::load(input, kind, self.quantise, settings),
            (None, Field::Integer) => Values::load_integers_as_f64(input, settings),
            (None, Field::Complex) => Values::load(input, ValueType::C64, false, settings),
            (None, _) => Values::load(input, ValueType::F64, false, settings),
        }?;

        let (csr, values) =
            if self.ldlt.is_some() { lower_triangle(csr, values)? } else { (csr, values) };
        let (pattern, numbers) = self.arrange(csr, settings)?.into_parts();
        let values = values.rearranged(&numbers, settings)?;
        drop(numbers);
        let analysis = self.solve.then(|| analyse(&pattern, settings)).transpose()?;
        let ldlt =
            self.ldlt.map(|stage| Ldlt::new(&pattern, &values, stage, settings)).transpose()?;
        Ok(Embedding { name: &self.name, origin, pattern, values, analysis, ldlt })
    }

    /// Converting each entry's number in place of its value serves every value type at once.
    fn arrange(&self, rows: Rows, settings: &Settings) -> Result<SparseVec<u64, u64>, Failure> {
        let mut numbers = filled(rows.indices().len(), 0, settings)?;
        numbers.iter_mut().zip(1u64..).for_each(|(slot, number)| *slot = number);
        let numbered = Matrix::new(rows, numbers)?;
        let conversion = Conversion::new();
        let conversion = self.blockdim.map_or(conversion, |block| conversion.block(block));
        // Converting takes a workspace like this one, so it is held while the budget is asked.
        let mut workspace = filled(conversion.workspace(self.format, &numbered), 0, settings)?;
        let sizes = conversion.sizes(self.format, &numbered, &mut workspace)?;
        let lengths = [sizes.offsets(), sizes.indices(), 2 * sizes.coordinates(), sizes.values()];
        let words = lengths.into_iter().fold(0u64, |sum, len| sum.saturating_add(len as u64));
        settings.check_memory(words.saturating_mul(8))?;
        drop(workspace);
        Ok(conversion.convert_to(self.format, &numbered)?)
    }
}

/// One analysis serves both triangles and every operation.
fn analyse(pattern: &Pattern, settings: &Settings) -> Result<Vec<usize>, Failure> {
    let mut analysis = filled(solve_workspace(pattern), 0, settings)?;
    TriangularSolver::new(pattern, FillMode::Lower, &mut analysis[..])?;
    Ok(analysis)
}

fn parse_name(name: &str) -> Result<String, &'static str> {
    let is_plain = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    is_plain.then(|| name.into()).ok_or("it must be a letter, and then letters, digits or `_`")
}
