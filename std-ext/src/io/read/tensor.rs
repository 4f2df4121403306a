//! FROSTT files. Only its end shows a plain file's sizes, so each file is scanned when opened.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::Arc;

use super::ReadOptions;
use super::listed::Entries;
use super::open::changed;
use crate::descriptor::IndexBase;
use crate::error::SHOWN;
use crate::io::mtx::Collector;
use crate::io::source::input::{Input, Stream};
use crate::io::source::plain_file::PlainFile;
use crate::mtx::{self, Field};
use crate::runtime::memory::{bytes_of, reserve};
use crate::tns::{Event, ParseOptions, Parser, Tensor};
use crate::{Complex, Entry, FileError, FileErrorKind, Settings, Value};

const CHUNK: usize = 64 << 10;

/// Whether text starts with a rank and a count, as many sizes, and an entry or its end.
///
/// Comments have no limit, so a stream whose kind is still unknown after one chunk is copied, to be
/// read again.
pub(super) fn looks_extended(
    input: &mut Input<'_>,
    settings: &Settings,
) -> Result<bool, FileError> {
    let start = input.peek(CHUNK)?;
    // Accept index 0 and `1e+05` here, so that the tensor's parser can later name the option that reads it.
    for base in [IndexBase::One, IndexBase::Zero] {
        let is_extended = match sniff(&mut &start[..], base, settings)? {
            Start::Undecided { .. } if start.len() == CHUNK => {
                let stream = std::mem::replace(input, Input::Stream(Box::new(io::empty())));
                let mut file = stream.into_file(settings)?;
                *input = Input::File(file.clone());
                sniff(&mut file, base, settings)?
            }
            verdict => verdict,
        };
        if matches!(is_extended, Start::Extended | Start::Undecided { has_header: true }) {
            return Ok(true);
        }
    }
    Ok(false)
}

enum Start {
    Extended,
    Other,
    /// The text ends before its first entry does.
    Undecided {
        has_header: bool,
    },
}

fn sniff(text: &mut dyn Read, base: IndexBase, settings: &Settings) -> Result<Start, FileError> {
    let mut parser = Parser::<Complex<f64>, Vec<u64>>::new(
        ParseOptions::new().index_base(base).trust_indices(true),
    );
    let (mut text, mut has_header) = (BufReader::with_capacity(CHUNK, text), false);
    loop {
        let mut chunk = text.fill_buf()?;
        let len = chunk.len();
        match parser.feed(&mut chunk) {
            Ok(Some(Event::Header(_))) => has_header = true,
            Ok(Some(Event::Entry(_))) if has_header => return Ok(Start::Extended),
            // An edge list, or an array without its banner, may start alike.
            Ok(Some(Event::Entry(_))) | Err(_) => return Ok(Start::Other),
            Ok(None) if len == 0 => return Ok(Start::Undecided { has_header }),
            Ok(_) => check_rank(parser.coordinates(), settings)?,
        }
        let used = len - chunk.len();
        text.consume(used);
    }
}

/// An endless line would make the coordinates and the sizes grow without limit.
fn check_rank(coordinates: &[u64], settings: &Settings) -> Result<(), FileError> {
    if coordinates.len() > CHUNK {
        settings.check_memory(bytes_of::<[u64; 4]>(coordinates.len() as u64))?;
    }
    Ok(())
}

#[derive(Clone, Debug)]
pub(super) struct TensorFile {
    file: PlainFile,
    options: ParseOptions,
    pub(super) shape: Vec<u64>,
    pub(super) entries: u64,
    pub(super) field: Field,
    /// Shared, because a second reading works on a clone.
    pub(super) comments: Arc<Vec<u8>>,
}

impl TensorFile {
    pub(super) fn scan(
        file: PlainFile,
        read: &ReadOptions<'_>,
        settings: &Settings,
    ) -> Result<Self, FileError> {
        let options = ParseOptions::new().index_base(read.parse.get_index_base());
        let options =
            options.plain(read.plain_tensor).trust_indices(read.parse.get_trust_indices());
        let mut walk = Walk::<Complex<f64>>::new(&file, options, settings);
        walk.comments = read.collector(b'#');
        let mut entries = 0;
        while walk.next()?.is_some() {
            entries += 1;
        }
        let comments = Arc::new(walk.comments.map(|kept| kept.text).unwrap_or_default());
        // What is rounded depends on the type, which is chosen after the scan.
        let options = options.rounding(read.parse.get_rounding());
        let (shape, field) = (walk.parser.shape().to_vec(), walk.parser.field());
        // A file without values gets the commonest field.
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
    comments: Option<Collector>,
    settings: Settings,
}

impl<T: Value> Walk<T> {
    fn new(file: &PlainFile, options: ParseOptions, settings: &Settings) -> Self {
        let text = BufReader::with_capacity(CHUNK, Input::File(file.clone()).into_stream(settings));
        let (file, settings) = (file.clone(), settings.clone());
        Self { file, text, parser: Parser::new(options), comments: None, settings }
    }

    /// The value of the next entry, whose coordinates the parser then has.
    fn next(&mut self) -> Result<Option<T>, FileError> {
        loop {
            let text = self.text.fill_buf()?;
            let (mut rest, is_last) = (text, text.is_empty());
            let event = if is_last { self.parser.finish() } else { self.parser.feed(&mut rest) };
            let used = text.len() - rest.len();
            match &mut self.comments {
                Some(comments) if is_last => comments.finish(&self.settings)?,
                Some(comments) => comments.feed(&text[..used], &self.settings)?,
                None => {}
            }
            check_rank(self.parser.coordinates(), &self.settings)?;
            let value = match event.map_err(|error| explain(&self.file, error))? {
                Some(Event::Entry(value)) => Some(value),
                None if is_last => return Ok(None),
                _ => None,
            };
            self.text.consume(used);
            if value.is_some() {
                return Ok(value);
            }
        }
    }

    /// As `next`, for a file that was scanned and had `shape`.
    fn next_within(&mut self, shape: &[u64]) -> Result<Option<T>, FileError> {
        let value = self.next()?;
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
    FileError::from(error).with_line(line.unwrap_or_default())
}
