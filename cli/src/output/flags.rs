//! The flags that say how a matrix is written.

use std::num::NonZeroUsize;
use std::path::Path;

use clap::{Args, ValueEnum};
use sparsely_std::descriptor::{Direction, IndexBase, Order};
use sparsely_std::mtx::Field;
use sparsely_std::{CsrPattern, CsrVec, FileFormat, Pattern, Rearranged, Settings};
use sparsely_std::{SparseFormat, TextForm, Value, WriteOptions};

use crate::compute::filled;
use crate::failure::Failure;
use crate::input::Context;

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
    /// What is contiguous in a dense record, or in each block of gebsr [default: col]
    #[arg(long, value_name = "row|col")]
    order: Option<Order>,
    /// The shape of the blocks of gebsr [default: 2x2]
    #[arg(long, value_name = "ROWSxCOLS", value_parser = parse_block)]
    block: Option<(NonZeroUsize, NonZeroUsize)>,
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
    Npz,
    Npy,
    Csv,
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
        self.options().check_path(path)?;
        let format = self.named_format().or(FileFormat::of_name(path));
        let is_bin = format == Some(FileFormat::Rocsparseio);
        let is_csr = format == Some(FileFormat::Rocalution);
        let kind_suits = is_bin || self.kind.is_none_or(|kind| is_csr && kind == Kind::Csr);
        let fault = if !kind_suits
            || (!is_bin && (self.name.is_some() || self.record_base.is_some()))
        {
            "--format, --name and --record-base are for .bin files"
        } else if self.wide && !is_bin && !is_csr {
            "--wide is for .csr and .bin files"
        } else if self.order.is_some() && !matches!(self.kind, Some(Kind::Dense | Kind::Gebsr)) {
            "--order needs --format dense or --format gebsr"
        } else if self.block.is_some() && self.kind != Some(Kind::Gebsr) {
            "--block needs --format gebsr"
        } else if self.kind == Some(Kind::Dense) {
            return self.check_dense(format).map(|()| format);
        } else {
            return Ok(format);
        };
        Err(Failure::Usage(fault.into()))
    }

    /// Fails if a flag would be lost on a dense matrix that is written in `format`.
    pub fn check_dense(&self, format: Option<FileFormat>) -> Result<(), Failure> {
        if format == Some(FileFormat::Rocsparseio) && (self.wide || self.record_base.is_some()) {
            let fault =
                "a dense record has no indices for --wide or --record-base; --format csr has";
            return Err(Failure::Usage(fault.into()));
        }
        Ok(())
    }

    fn order(&self) -> Order {
        self.order.unwrap_or(Order::Column)
    }

    fn block(&self) -> (NonZeroUsize, NonZeroUsize) {
        const TWO: NonZeroUsize = NonZeroUsize::new(2).unwrap();
        self.block.unwrap_or((TWO, TWO))
    }

    fn named_format(&self) -> Option<FileFormat> {
        self.to.map(|target| match target {
            Target::Mtx => FileFormat::MatrixMarket,
            Target::Csr => FileFormat::Rocalution,
            Target::Bin => FileFormat::Rocsparseio,
            Target::Tns | Target::PlainTns => FileFormat::Tensor,
            Target::Npz => FileFormat::Npz,
            Target::Npy => FileFormat::Npy,
            Target::Csv => FileFormat::Text(TextForm::Table),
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
        let conversion = context.settings.conversion();
        let format = match self.kind.unwrap_or(Kind::Csr) {
            Kind::Csr => return Ok(context.save(path, &a, options)?),
            Kind::Csc => SparseFormat::Csc,
            Kind::Coo => SparseFormat::Coo,
            Kind::Ell => SparseFormat::Ell,
            Kind::Hyb => SparseFormat::Hyb,
            Kind::Dense => {
                return Ok(context.save(
                    path,
                    &conversion.to_dense_vec(&a, self.order())?,
                    options,
                )?);
            }
            kind => {
                self.check_padding(kind, a.pattern(), size_of::<T>(), &context.settings)?;
                let direction =
                    if self.order() == Order::Row { Direction::Row } else { Direction::Column };
                let record = match kind {
                    Kind::Gebsr => Rearranged::blocks(a.view(), self.block(), direction),
                    Kind::Dia => Rearranged::diagonals(a.view()),
                    _ => Rearranged::diagonal_first(a.view()),
                };
                return Ok(context.save(path, &record, options)?);
            }
        };
        Ok(context.save(path, &conversion.convert_to::<T, u64, u64>(format, &a)?, options)?)
    }

    /// Diagonals and blocks are filled with zeros as they are written, which no budget would stop.
    /// A record that only its zeros make too large for the memory of its reader is refused.
    fn check_padding(
        &self,
        kind: Kind,
        pattern: &CsrPattern<Vec<u64>, Vec<u64>>,
        value_bytes: usize,
        settings: &Settings,
    ) -> Result<(), Failure> {
        let (height, width) = self.block();
        let area = match kind {
            Kind::Dia => pattern.shape().0 as u128,
            Kind::Gebsr => height.get() as u128 * width.get() as u128,
            _ => return Ok(()),
        };
        // A number is written in 8 bytes, although it is held in more.
        let bytes =
            |blocks: usize| area.saturating_mul(blocks as u128 * value_bytes.min(8) as u128);
        let room = settings.get_max_memory().max(Settings::new().get_max_memory());
        if bytes(pattern.slots()) <= room.into() {
            return Ok(());
        }
        let mut blocks = filled(pattern.slots(), (0, 0), settings)?;
        for (block, at) in blocks.iter_mut().zip(pattern.positions()) {
            *block = match kind {
                Kind::Dia => (0, at.col.wrapping_sub(at.row)),
                _ => (at.row / height, at.col / width),
            };
        }
        blocks.sort_unstable();
        blocks.dedup();
        match bytes(blocks.len()) {
            needed if needed <= room.into() => Ok(()),
            needed => Err(Failure::Operation(format!(
                "filled with zeros, the record would take at least {needed} bytes, and the budget \
                 for loading it is {room}\nhelp: --format csr stores the entries alone"
            ))),
        }
    }
}
