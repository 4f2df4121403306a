//! FROSTT files. Only its end shows a plain file's sizes, so each file is scanned when opened.

use std::io::{BufRead, BufReader, Read};

use super::ReadOptions;
use super::listed::Entries;
use super::open::changed;
use crate::file_error::SHOWN;
use crate::input::{Input, Stream};
use crate::memory::{bytes_of, reserve};
use crate::mtx::{self, Field};
use crate::plain_file::PlainFile;
use crate::tns::{Event, ParseOptions, Parser, Tensor};
use crate::{Complex, Entry, FileError, FileErrorKind, Settings, Value};

/// Whether text starts with a rank and a count, as many sizes, and an entry or its end.
pub(super) fn looks_extended(mut start: &[u8]) -> bool {
    let mut parser = Parser::<Complex<f64>, Vec<u64>>::new(ParseOptions::new());
    let mut has_header = false;
    loop {
        match parser.feed(&mut start) {
            Ok(Some(Event::Header(_))) => has_header = true,
            Ok(Some(Event::Entry(_)) | None) => return has_header,
            Ok(Some(_)) => {}
            // An edge list, or an array without its banner, may start alike.
            Err(_) => return false,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct TensorFile {
    file: PlainFile,
    options: ParseOptions,
    pub(super) shape: Vec<u64>,
    pub(super) entries: u64,
    pub(super) field: Field,
    pub(super) comments: Vec<u8>,
}

impl TensorFile {
    pub(super) fn scan(
        file: PlainFile,
        read: &ReadOptions<'_>,
        settings: &Settings,
    ) -> Result<Self, FileError> {
        let options = ParseOptions::new().index_base(read.parse.get_index_base());
        let options = options.plain(read.plain_tensor);
        let mut walk = Walk::<Complex<f64>>::new(&file, options, settings);
        let (mut entries, mut comments) = (0, Vec::new());
        let mut keep = |piece: &[u8]| comments.extend(piece.iter().filter(|_| read.keep_comments));
        while walk.next(&mut keep)?.is_some() {
            entries += 1;
        }
        let (shape, field) = (walk.parser.shape().to_vec(), walk.parser.field());
        // Without a value to go by, the commonest field stands in.
        let field = if entries == 0 { Field::Real } else { field };
        Ok(Self { file, options, shape, entries, field, comments })
    }

    /// Rank 1 reads as one column.
    pub(super) fn matrix_entries<T: Value>(
        &self,
        settings: &Settings,
    ) -> Result<Entries<T>, FileError> {
        if self.shape.len() > 2 {
            return Err(FileErrorKind::Rank(self.shape.len()).into());
        }
        let (mut walk, shape) = (Walk::new(&self.file, self.options, settings), self.shape.clone());
        Ok(Box::new(std::iter::from_fn(move || {
            Some(walk.next_within(&shape).transpose()?.map(|value| {
                let at = |dimension| walk.parser.coordinates().get(dimension).copied().unwrap_or(0);
                Entry { row: at(0), col: at(1), value }
            }))
        })))
    }

    pub(super) fn load<T: Value>(&self, settings: &Settings) -> Result<Tensor<T>, FileError> {
        let words = self.entries.saturating_mul(self.shape.len() as u64);
        settings
            .check_memory(bytes_of::<u64>(words).saturating_add(bytes_of::<T>(self.entries)))?;
        let (mut coordinates, mut values) = (Vec::new(), Vec::new());
        reserve(&mut coordinates, words.try_into().unwrap_or(usize::MAX))?;
        reserve(&mut values, self.entries.try_into().unwrap_or(usize::MAX))?;
        let mut walk = Walk::new(&self.file, self.options, settings);
        while let Some(value) = walk.next_within(&self.shape)? {
            coordinates.extend_from_slice(walk.parser.coordinates());
            values.push(value);
        }
        Ok(Tensor::new(self.shape.clone(), coordinates, values)?)
    }
}

/// One reading of a file.
struct Walk<T: Value> {
    file: PlainFile,
    text: BufReader<Stream<'static>>,
    parser: Parser<T, Vec<u64>>,
}

impl<T: Value> Walk<T> {
    fn new(file: &PlainFile, options: ParseOptions, settings: &Settings) -> Self {
        let text =
            BufReader::with_capacity(64 << 10, Input::File(file.clone()).into_stream(settings));
        Self { file: file.clone(), text, parser: Parser::new(options) }
    }

    /// The value of the next entry, whose coordinates the parser then has.
    fn next(&mut self, comment: &mut dyn FnMut(&[u8])) -> Result<Option<T>, FileError> {
        loop {
            let mut chunk = self.text.fill_buf()?;
            let len = chunk.len();
            let event = if len == 0 { self.parser.finish() } else { self.parser.feed(&mut chunk) };
            let value = match event.map_err(|error| explain(&self.file, error))? {
                Some(Event::Entry(value)) => Some(value),
                None if len == 0 => return Ok(None),
                Some(Event::Comment(piece)) => {
                    comment(piece);
                    None
                }
                _ => None,
            };
            let used = len - chunk.len();
            self.text.consume(used);
            if value.is_some() {
                return Ok(value);
            }
        }
    }

    /// As `next`, for a file that was scanned and had `shape`.
    fn next_within(&mut self, shape: &[u64]) -> Result<Option<T>, FileError> {
        let value = self.next(&mut |_| {})?;
        let (rank, mut sizes) = (self.parser.shape().len(), self.parser.shape().iter().zip(shape));
        if rank == shape.len() && sizes.all(|(now, then)| now <= then) {
            Ok(value)
        } else {
            Err(changed())
        }
    }
}

fn explain(file: &PlainFile, error: mtx::Error) -> FileError {
    let (mut text, mut line) = (BufReader::new(file.clone()), Vec::new());
    let is_found = (1..error.place().line).all(|_| text.skip_until(b'\n').is_ok_and(|len| len > 0))
        && text.take(SHOWN as u64).read_until(b'\n', &mut line).is_ok();
    let line = line.split(|byte| matches!(byte, b'\n' | b'\r')).next().filter(|_| is_found);
    FileError::from(error).showing(line.unwrap_or_default())
}
