//! The flags that say how a file is written.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::Path;

use clap::{Args, ValueEnum};
use sparsely_std::descriptor::{Direction, IndexBase, Order};
use sparsely_std::mtx::Field;
use sparsely_std::{Conversion, CsrVec, FileError, FileFormat, SparseFormat, Value, WriteOptions};

use crate::context::Context;
use crate::failure::Failure;

#[derive(Args)]
#[command(next_help_heading = "Writing")]
pub struct OutputFlags {
    /// Write this format, whatever the name
    #[arg(long, value_enum)]
    to: Option<Target>,
    /// The kind of record in a .bin file [default: csr, or dense for a dense matrix]
    #[arg(long = "format", value_enum)]
    pub kind: Option<Kind>,
    /// The name of that record [default: A]
    #[arg(long)]
    name: Option<String>,
    /// The index base of that record [default: 0]
    #[arg(long, value_name = "0|1", value_parser = clap::value_parser!(u8).range(0..=1))]
    record_base: Option<u8>,
    /// What is contiguous in a dense record, or in each block of gebsr
    #[arg(long, value_name = "row|col", default_value = "col", requires = "kind")]
    order: Order,
    /// The shape of the blocks of gebsr
    #[arg(long, value_name = "ROWSxCOLS", default_value = "2x2", value_parser = parse_block)]
    #[arg(requires = "kind")]
    block: (NonZeroUsize, NonZeroUsize),
    /// Use 64-bit sizes in a .csr file, or 64-bit indices in a .bin file, even if 32 would do
    #[arg(long)]
    wide: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Target {
    Mtx,
    Csr,
    Bin,
    Tns,
    PlainTns,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Kind {
    Csr,
    Csc,
    Coo,
    Ell,
    Hyb,
    Dense,
    Gebsr,
    Dia,
    Mcsr,
}

fn parse_block(text: &str) -> Result<(NonZeroUsize, NonZeroUsize), &'static str> {
    let (rows, cols) = text.split_once('x').unwrap_or((text, text));
    rows.parse().ok().zip(cols.parse().ok()).ok_or("it must be a shape, such as 2x3")
}

impl OutputFlags {
    /// The format that the flags or `path` name, if the other flags suit it.
    pub fn format(&self, path: &Path) -> Result<Option<FileFormat>, Failure> {
        let format = self.named_format().or(FileFormat::of_name(path));
        let is_for_records =
            self.kind.is_some() || self.name.is_some() || self.record_base.is_some();
        let refuse = |text: &str| Err(Failure::Usage(text.into()));
        match format {
            Some(FileFormat::Rocsparseio) => Ok(format),
            Some(FileFormat::Rocalution) if self.kind == Some(Kind::Csr) && self.name.is_none() => {
                Ok(format)
            }
            _ if is_for_records => refuse("--format, --name and --record-base are for .bin files"),
            Some(FileFormat::Rocalution) => Ok(format),
            _ if self.wide => refuse("--wide is for .csr and .bin files"),
            _ => Ok(format),
        }
    }

    fn named_format(&self) -> Option<FileFormat> {
        self.to.map(|target| match target {
            Target::Mtx => FileFormat::MatrixMarket,
            Target::Csr => FileFormat::Rocalution,
            Target::Bin => FileFormat::Rocsparseio,
            Target::Tns | Target::PlainTns => FileFormat::Tensor,
        })
    }

    pub fn options(&self) -> WriteOptions<'_> {
        let base = if self.record_base == Some(1) { IndexBase::One } else { IndexBase::Zero };
        let options = WriteOptions::new().record_base(base).wide(self.wide);
        let options = options.plain_tensor(self.to == Some(Target::PlainTns));
        let options = self.name.as_deref().map_or(options, |name| options.record(name));
        self.named_format().map_or(options, |format| options.format(format))
    }

    /// Saves `a` as the kind of record that was asked for.
    pub fn save_record<T: Value>(
        &self,
        context: &Context,
        path: &Path,
        a: CsrVec<T, u64>,
        field: Field,
    ) -> Result<(), Failure> {
        let options = self.options().field(field);
        let conversion = Conversion::new().max_memory(context.settings.get_max_memory());
        let format = match self.kind.unwrap_or(Kind::Csr) {
            Kind::Csr => return Ok(context.save(path, &a, options)?),
            Kind::Csc => SparseFormat::Csc,
            Kind::Coo => SparseFormat::Coo,
            Kind::Ell => SparseFormat::Ell,
            Kind::Hyb => SparseFormat::Hyb,
            Kind::Dense => {
                return Ok(context.save(
                    path,
                    &conversion.to_dense_vec(&a, self.order)?,
                    options,
                )?);
            }
            kind => return Ok(self.save_rearranged(kind, path, &a, field)?),
        };
        Ok(context.save(path, &conversion.convert_to::<T, u64, u64>(format, &a)?, options)?)
    }

    /// The kinds of record that have no matrix type are written straight from CSR.
    fn save_rearranged<T: Value>(
        &self,
        kind: Kind,
        path: &Path,
        a: &CsrVec<T, u64>,
        field: Field,
    ) -> Result<(), FileError> {
        let options = self.options();
        let field = a.values().iter().fold(field, |field, &value| field.widened_for(value));
        let direction = if self.order == Order::Row { Direction::Row } else { Direction::Column };
        let mut write = |output: &mut dyn Write| {
            options.write_record::<T>(output, field, |writer, name| match kind {
                Kind::Gebsr => writer.blocks(name, a, self.block, direction),
                Kind::Dia => writer.diagonals(name, a),
                _ => writer.diagonal_first(name, a),
            })
        };
        match path == "-" {
            true => write(&mut io::stdout().lock()).map_err(|error| error.in_file("<stdout>")),
            false => options.create(path, &mut write),
        }
    }
}
