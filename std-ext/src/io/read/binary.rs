//! Chooses a record of a binary file, and reads it through a few buffers.

use super::listed::{Entries, Listed};
use super::{Body, ReadOptions, Reader};
use crate::binary::{Medium, Record, RecordKind, Span};
use crate::descriptor::Order;
use crate::io::source::plain_file::PlainFile;
use crate::io::source::stored_arrays::{StoredArray, StoredArrays};
use crate::mtx::{Field, Header};
use crate::{Candidates, FileError, FileErrorKind, Report, Settings, Symmetry, Value};

/// One for each array that an entry is made of.
const BUFFERS: usize = 3;
const BUFFER_BYTES: u64 = 64 << 10;

#[derive(Clone, Debug)]
pub(super) struct BinaryFile {
    pub(super) file: PlainFile,
    pub(super) record: Record,
    pub(super) name: String,
    pub(super) header: Header,
    choice: Choice,
}

/// Why a record is the one at hand.
#[derive(Clone, Debug, PartialEq)]
enum Choice {
    /// It was asked for, or there is no other.
    Settled,
    /// All the others are vectors.
    OnlyMatrix,
    /// It is the first of several, and none was chosen. Such a file can be checked, but not read.
    Open(Candidates),
}

impl BinaryFile {
    /// Walks over every record, so that a file that is cut anywhere is refused.
    pub(super) fn open(
        file: PlainFile,
        wanted: Option<&str>,
        order: Option<Order>,
        settings: &Settings,
    ) -> Result<Self, FileError> {
        let medium = &mut Buffered::new(&file, settings);
        let first = Record::first(medium)?;
        let (mut all, mut count) = (Candidates::default(), 0u64);
        let (mut fitting, mut fits, mut numbered) = (first, 0u64, None);
        let mut next = Some(first);
        while let Some(record) = next {
            let name = name_of(&record, medium)?;
            all.push(&name);
            count += 1;
            if wanted.map_or(record.kind() != RecordKind::Vector, |wanted| wanted == name) {
                (fitting, fits) = (record, fits + 1);
            }
            if wanted.and_then(|wanted| wanted.parse().ok()) == Some(count) {
                numbered = Some(record);
            }
            next = record.next(medium)?;
        }
        let (record, choice) = match (wanted, fits, numbered) {
            (Some(_), 1, _) => (fitting, Choice::Settled),
            (Some(_), 0, Some(record)) => (record, Choice::Settled),
            (Some(_), ..) => return Err(FileErrorKind::Record(all).into()),
            (None, ..) if count == 1 => (first, Choice::Settled),
            (None, 1, _) => (fitting, Choice::OnlyMatrix),
            (None, ..) => (first, Choice::Open(all)),
        };
        let ordered = order.map_or(Some(record), |order| record.with_order(order));
        let unordered = FileErrorKind::Unsuitable("only dense and block records have an order");
        Self::of(ordered.ok_or(unordered)?, choice, medium)
    }

    fn of(record: Record, choice: Choice, medium: &mut Buffered) -> Result<Self, FileError> {
        let field = match record.value_type() {
            number if number.is_complex() => Field::Complex,
            number if number.is_integer() => Field::Integer,
            _ => Field::Real,
        };
        let (general, shape) = (Symmetry::General, record.shape());
        let header = match record.kind() {
            RecordKind::Vector | RecordKind::Dense => Header::array(field, general, shape),
            _ => Header::coordinate(field, general, shape, record.count(medium)?),
        }?;
        let name = name_of(&record, medium)?;
        Ok(Self { file: medium.file.clone(), record, name, header, choice })
    }

    /// Fails if the file has several records, and nothing says which to read.
    pub(super) fn check_choice(&self) -> Result<(), FileError> {
        let Choice::Open(all) = &self.choice else { return Ok(()) };
        Err(FileErrorKind::Record(all.clone()).into())
    }

    pub(super) fn entries<T: Value>(&self, settings: &Settings) -> Result<Entries<T>, FileError> {
        self.check_choice()?;
        let entries = self.record.entries(Buffered::new(&self.file, settings))?;
        Ok(Box::new(entries.map(|entry| Ok(entry?))))
    }

    pub(super) fn stored_arrays(&self) -> Option<StoredArrays> {
        let (base, spans) = self.record.compressed_arrays()?;
        let stored = |Span { start, len, number, .. }| StoredArray {
            file: self.file.clone(),
            start,
            len,
            number,
        };
        let (is_by_rows, shape) = (self.record.kind() == RecordKind::Csr, self.record.shape());
        Some(StoredArrays { is_by_rows, shape, base: base as i64, arrays: spans.map(stored) })
    }

    /// Whether there are other records, and this one was not asked for.
    pub(super) fn has_others(&self) -> bool {
        self.choice != Choice::Settled
    }

    /// Reads every record for its faults.
    pub(super) fn check_all(&self, reader: &Reader<'_>) -> Result<(), FileError> {
        let options = ReadOptions::new().refuse_duplicates(reader.options.refuse_duplicates);
        let medium = &mut Buffered::new(&self.file, &reader.settings);
        let mut next = Some(Record::first(medium)?);
        while let Some(record) = next {
            let file = Box::new(Self::of(record, Choice::Settled, medium)?);
            Reader::of(Body::Listed(Listed::Binary(file)), options, &reader.settings)?.check()?;
            next = record.next(medium)?;
        }
        Ok(())
    }
}

fn name_of(record: &Record, medium: &mut Buffered) -> Result<String, FileError> {
    let mut buffer = [0; Record::NAME_BYTES];
    Ok(String::from_utf8_lossy(record.name(medium, &mut buffer)?).into_owned())
}

/// A file, and the stretches of it that were used last.
struct Buffered {
    file: PlainFile,
    buffers: [Buffer; BUFFERS],
    clock: u64,
    fetched: u64,
    settings: Settings,
}

#[derive(Default)]
struct Buffer {
    start: u64,
    bytes: Vec<u8>,
    used_at: u64,
}

impl Buffer {
    #[inline]
    fn copy(&mut self, offset: u64, bytes: &mut [u8], now: u64) -> Option<()> {
        let at = usize::try_from(offset.checked_sub(self.start)?).ok()?;
        bytes.copy_from_slice(self.bytes.get(at..)?.get(..bytes.len())?);
        self.used_at = now;
        Some(())
    }
}

impl Buffered {
    fn new(file: &PlainFile, settings: &Settings) -> Self {
        let (file, settings) = (file.clone(), settings.clone());
        Self { file, buffers: Default::default(), clock: 0, fetched: 0, settings }
    }

    /// Refills the buffer that an array has just run out of, or else the one unused for longest.
    #[cold]
    fn fetch(&mut self, offset: u64, bytes: &mut [u8]) -> Option<()> {
        let (size, len) = (self.size(), self.size().checked_sub(offset)?.min(BUFFER_BYTES));
        let buffer = self.buffers.iter_mut().min_by_key(|buffer| {
            let end = buffer.start + buffer.bytes.len() as u64;
            (!(buffer.start..=end).contains(&offset), buffer.used_at)
        })?;
        buffer.start = offset;
        buffer.bytes.resize(len as usize, 0);
        self.file
            .fill_from(offset, &mut buffer.bytes)
            .inspect_err(|_| buffer.bytes.clear())
            .ok()?;
        self.fetched += len;
        self.settings.report(Report::Progress { done: self.fetched.min(size), total: Some(size) });
        buffer.copy(offset, bytes, self.clock)
    }
}

impl Medium for Buffered {
    fn size(&self) -> u64 {
        self.file.len()
    }

    #[inline]
    fn read_at(&mut self, offset: u64, bytes: &mut [u8]) -> bool {
        self.clock += 1;
        self.buffers.iter_mut().any(|buffer| buffer.copy(offset, bytes, self.clock).is_some())
            || self.fetch(offset, bytes).is_some()
    }
}
