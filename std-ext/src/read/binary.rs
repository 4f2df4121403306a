//! Chooses a record of a binary file, and reads it through a few buffers.

use std::fmt;

use super::listed::Entries;
use crate::binary::{Medium, Record, RecordKind};
use crate::mtx::{Field, Header};
use crate::plain_file::PlainFile;
use crate::{
    Candidates, Complex, FileError, FileErrorKind, Report, Settings, Symmetry, Value, Warning,
};

/// One for each array that an entry is made of.
const BUFFERS: usize = 3;
const BUFFER_BYTES: u64 = 64 << 10;

#[derive(Clone, Debug)]
pub(super) struct BinaryFile {
    pub(super) file: PlainFile,
    pub(super) record: Record,
    pub(super) name: String,
    pub(super) header: Header,
    /// Whether the record was asked for by its name.
    is_named: bool,
}

impl BinaryFile {
    /// Walks over every record, so that a file that is cut anywhere is refused.
    pub(super) fn open(
        file: PlainFile,
        wanted: Option<&str>,
        settings: &Settings,
    ) -> Result<Self, FileError> {
        let medium = &mut Buffered::new(&file, settings);
        let (mut all, mut chosen) = (Candidates::default(), None);
        let mut next = Some(Record::first(medium)?);
        while let Some(record) = next {
            let name = String::from_utf8_lossy(record.name(medium, &mut [0; _])?).into_owned();
            all.push(&name);
            if chosen.is_none() && wanted.is_none_or(|wanted| wanted == name) {
                chosen = Some((record, name));
            }
            next = record.next(medium)?;
        }
        let Some((record, name)) = chosen else { return Err(FileErrorKind::Record(all).into()) };
        if wanted.is_none() && all.names().len() > 1 {
            let text = fmt::from_fn(|f| write!(f, "the first of several records is read: {all}"));
            settings.report(Report::Warning(Warning::new(&text)));
        }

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
        Ok(Self { file, record, name, header, is_named: wanted.is_some() })
    }

    pub(super) fn entries<T: Value>(&self, settings: &Settings) -> Result<Entries<T>, FileError> {
        let entries = self.record.entries(Buffered::new(&self.file, settings))?;
        Ok(Box::new(entries.map(|entry| Ok(entry?))))
    }

    /// Reads the records that follow this one for their faults, unless it was asked for.
    pub(super) fn check_others(&self, settings: &Settings) -> Result<(), FileError> {
        let (medium, mut record) = (&mut Buffered::new(&self.file, settings), self.record);
        while let Some(next) = record.next(medium)?.filter(|_| !self.is_named) {
            next.entries::<Complex<f64>, _>(&mut *medium)?.try_for_each(|entry| entry.map(drop))?;
            record = next;
        }
        Ok(())
    }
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
