//! Finds out which format an input has, and opens it as that.

use std::path::Path;

use super::binary::BinaryFile;
use super::tensor::{self, TensorFile};
use super::text::{self, SAMPLE};
use super::{Body, Listed, ReadOptions};
use crate::io::import::Imported;
use crate::io::source::input::Input;
use crate::io::source::lines::Lines;
use crate::io::table::{self, Request};
use crate::io::{foreign, harwell_boeing, numpy, smtx};
use crate::mtx::Rounding;
use crate::{FileError, FileErrorKind, FileFormat, Settings, TextForm};

/// An input without its containers, and all that may tell its format.
pub(super) struct Opener<'a, 'o> {
    pub(super) input: Input<'a>,
    /// Its first bytes.
    pub(super) start: Vec<u8>,
    pub(super) name: Option<&'o Path>,
    pub(super) options: ReadOptions<'o>,
    pub(super) settings: &'o Settings,
}

impl<'a> Opener<'a, '_> {
    /// Gives the right-hand side too, if the file has one.
    pub(super) fn open(mut self) -> Result<(Body<'a>, Option<Imported>), FileError> {
        let format = self.recognise()?;
        let Self { input, start, options, settings, .. } = self;
        let is_binary = matches!(format, FileFormat::Rocalution | FileFormat::Rocsparseio);
        if options.record.is_some() && !is_binary {
            return Err(FileErrorKind::Unsuitable("the file has no members or records").into());
        } else if format == FileFormat::MatrixMarket {
            let opened = text::open(input, &start, &options, settings);
            let (preamble, right_hand_side) =
                opened.map_err(|error| text::explain(error, &start, &options, settings))?;
            return Ok((Body::Text(Box::new(preamble)), right_hand_side));
        }

        let (file, rounding) = (input.into_file(settings)?, options.parse.get_rounding());
        let import = |mut imported: Imported| {
            if !options.keep_comments {
                imported.comments = Default::default();
            }
            Listed::Imported(imported.with_rounding(rounding))
        };
        let listed = match format {
            FileFormat::Tensor => Listed::Tensor(TensorFile::scan(file, &options, settings)?),
            FileFormat::HarwellBoeing => {
                import(harwell_boeing::open(Lines::new(file, settings), &options.parse)?)
            }
            FileFormat::Smtx => import(smtx::open(Lines::new(file, settings))?),
            FileFormat::Npy => import(numpy::open_dense(file, settings)?),
            #[cfg(feature = "zip")]
            FileFormat::Npz => import(numpy::open_sparse(file, settings)?),
            FileFormat::Text(form) => {
                let ReadOptions { shape, parse: options, keep_comments: keeps_comments, .. } =
                    options;
                import(table::open(
                    Lines::new(file, settings),
                    Request { form, shape, options, keeps_comments },
                )?)
            }
            _ => Listed::Binary(Box::new(BinaryFile::open(
                file,
                options.record,
                options.record_order,
                settings,
            )?)),
        };
        if is_binary && rounding == Rounding::KeepNonzero {
            listed.refuse_f32_underflow(settings)?;
        }
        Ok((Body::Listed(listed), None))
    }

    fn recognise(&mut self) -> Result<FileFormat, FileError> {
        let (start, options) = (&self.start[..], self.options);
        // rocALUTION's first line could be a tensor's comment, but its version has zero bytes.
        let has_rocalutions_line = start.starts_with(b"#rocALUTION");
        let format = match start {
            _ if has_rocalutions_line && start.contains(&0) => FileFormat::Rocalution,
            _ if start.starts_with(b"ROCSPARSEIO") => FileFormat::Rocsparseio,
            _ if start.starts_with(numpy::MAGIC) => FileFormat::Npy,
            // Any other zip archive has been unpacked.
            [b'P', b'K', 3, 4, ..] => FileFormat::Npz,
            _ if options.plain_tensor => FileFormat::Tensor,
            _ if options.has_banner || text::has_banner(start) => FileFormat::MatrixMarket,
            _ => self.recognise_without_banner()?,
        };
        let is_cut = has_rocalutions_line && format == FileFormat::MatrixMarket;
        Ok(if is_cut { FileFormat::Rocalution } else { format })
    }

    /// What fits no format is left to the parser of Matrix Market, whose banner may yet come.
    fn recognise_without_banner(&mut self) -> Result<FileFormat, FileError> {
        // Octave's text holds a table or triplets after its comments.
        let is_overruled = self.options.text.is_some() && self.start.starts_with(b"#");
        if let Some(error) = foreign::by_signature(&self.start).filter(|_| !is_overruled) {
            return Err(error);
        }
        self.start = self.input.peek(SAMPLE)?;
        let (start, named) = (&self.start[..], self.name.and_then(FileFormat::of_name));
        let lines = Lines::of(start, self.settings);
        let text = start.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(start).trim_ascii_start();
        // A plain tensor looks like Matrix Market without a banner, which must be refused, so it
        // needs a name or an option.
        let is_tensor = |input: &mut Input<'_>| {
            let is_marked = named == Some(FileFormat::Tensor) || text.starts_with(b"sptensor");
            Ok::<_, FileError>(
                !text.starts_with(b"%")
                    && (is_marked || tensor::looks_extended(input, self.settings)?),
            )
        };
        Ok(if text::has_banner(start) {
            FileFormat::MatrixMarket
        } else if harwell_boeing::recognise(lines.clone())? {
            FileFormat::HarwellBoeing
        } else if let Some(form) = self.options.text {
            FileFormat::Text(form)
        } else if named == Some(FileFormat::Smtx)
            || smtx::recognise(lines.clone(), start.len() < SAMPLE)?
        {
            FileFormat::Smtx
        } else if is_tensor(&mut self.input)? {
            FileFormat::Tensor
        } else if self.options.plain_vector && table::starts_as_vector(lines) {
            FileFormat::Text(TextForm::Table)
        } else {
            FileFormat::MatrixMarket
        })
    }
}
