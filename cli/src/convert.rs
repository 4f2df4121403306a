//! `sparsely convert`.

use std::path::PathBuf;

use clap::Args;
use sparsely_std::mtx::Layout;
use sparsely_std::{CooVec, CsrVec, DenseVec, Index, Value, WriteOptions};

use crate::context::{Context, Operand};
use crate::failure::Failure;
use crate::flags::ReadFlags;
use crate::types::Transfer;

/// Rewrites a matrix in standard form, keeping its field, symmetry and comments
///
/// An integer is never rounded, and the field widens when a value needs it.
#[derive(Args)]
#[command(after_help = "Example:\n  sparsely convert odd.mtx.gz plain.mtx --expand")]
pub struct Convert {
    /// The file to read
    input: PathBuf,
    /// The file to write; the old one stays whole if that fails
    output: PathBuf,
    /// Write `coordinate general`: sorted, with duplicates summed and an array's zeros dropped
    #[arg(long)]
    expand: bool,
    #[command(flatten)]
    read: ReadFlags,
}

impl Convert {
    pub fn run(self) -> Result<(), Failure> {
        let context = Context::new(&self.read)?;
        let options = self.read.options().keep_comments(true).expand(self.expand);
        let input = context.open(&self.input, options)?;
        let header = input.header();
        Conversion { command: &self, context: &context, input }.run_for(&header)
    }
}

struct Conversion<'a> {
    command: &'a Convert,
    context: &'a Context,
    input: Operand<'a>,
}

impl Transfer for Conversion<'_> {
    fn transfer<T: Value, I: Index>(self) -> Result<(), Failure> {
        let Self { command: Convert { output, expand, .. }, context, input } = self;
        let (header, comments) = (input.header(), input.reader.comments().to_vec());
        let general = WriteOptions::new().field(header.field()).comments(&comments);
        let as_stored = general.symmetry(header.symmetry());
        Ok(match header.layout() {
            _ if *expand => context.save(output, &input.load::<CsrVec<T, I, u64>>()?, general),
            Layout::Array => context.save(output, &input.load::<DenseVec<T>>()?, as_stored),
            _ => context.save(output, &input.load::<CooVec<T, I>>()?, as_stored),
        }?)
    }
}
