//! Bytes that any thread can read anywhere, and more than once.

use std::fs::{File, Metadata};
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Arc;

use crate::io::source::file_stamp::FileStamp;
use crate::{Report, Settings};

/// A shorter file is read in one call, since each would cost more than parsing it.
const READ_AT_ONCE: u64 = 32 << 10;
/// A stream longer than this is copied to a temporary file, not to memory.
const SPOOLED_IN_MEMORY: u64 = 8 << 20;

/// A regular file and a position in it. It is read, not mapped: a mapped file that shrinks kills
/// the process. Once the file has been written to, every read fails.
#[derive(Clone, Debug)]
pub(crate) struct PlainFile {
    store: Arc<Store>,
    /// Where in the store these bytes start.
    start: u64,
    pub(crate) position: u64,
    /// The length as of when the file was opened.
    len: u64,
    /// Where reading stops, even if the file goes on.
    limit: u64,
}

#[derive(Debug)]
enum Store {
    /// A temporary file has no stamp, since nobody else can write to it.
    File(Shared, Option<Box<FileStamp>>),
    Memory(Vec<u8>),
}

#[cfg(unix)]
type Shared = File;
#[cfg(not(unix))]
type Shared = std::sync::Mutex<File>;

impl PlainFile {
    /// The file at `path`, which had this `metadata` before anything was read from it.
    pub(crate) fn open(mut file: File, metadata: Metadata, path: &Path) -> Self {
        let (len, stamp) = (metadata.len(), FileStamp::new(metadata, path));
        if len < READ_AT_ONCE {
            let mut bytes = vec![0; len as usize + 1];
            if file.read(&mut bytes).is_ok_and(|read| read as u64 == len)
                && stamp.check(&file).is_ok()
            {
                bytes.pop();
                return Self::of(Store::Memory(bytes), len);
            }
        }
        stamp.settle();
        Self::of(Store::File(Shared::from(file), Some(Box::new(stamp))), len)
    }

    fn of(store: Store, len: u64) -> Self {
        Self { store: Arc::new(store), start: 0, position: 0, len, limit: u64::MAX }
    }

    pub(crate) fn in_memory(bytes: Vec<u8>) -> Self {
        let len = bytes.len() as u64;
        Self::of(Store::Memory(bytes), len)
    }

    /// As much of `range` as there is, as a file of its own.
    #[cfg(any(feature = "tar", feature = "zip"))]
    pub(crate) fn slice(&self, range: std::ops::Range<u64>) -> Self {
        let start = range.start.min(self.len);
        let len = range.end.clamp(start, self.len) - start;
        Self { store: self.store.clone(), start: self.start + start, position: 0, len, limit: len }
    }

    /// Puts all of `stream` aside.
    pub(crate) fn spool(stream: impl Read) -> io::Result<Self> {
        Self::spool_past(stream, SPOOLED_IN_MEMORY)
    }

    /// As [`spool`](Self::spool), but with a small budget only a short stream stays in memory.
    pub(crate) fn spool_within(stream: impl Read, settings: &Settings) -> io::Result<Self> {
        match settings.check_memory(SPOOLED_IN_MEMORY * 3 / 2) {
            Ok(()) => Self::spool(stream),
            Err(_) => Self::spool_past(stream, READ_AT_ONCE),
        }
    }

    fn spool_past(mut stream: impl Read, in_memory: u64) -> io::Result<Self> {
        let mut start = Vec::new();
        let len = stream.by_ref().take(in_memory).read_to_end(&mut start)? as u64;
        if len < in_memory {
            return Ok(Self::of(Store::Memory(start), len));
        }
        let explain = |error: io::Error| {
            let folder = std::env::temp_dir();
            io::Error::new(
                error.kind(),
                format!("no temporary file in {}: {error}", folder.display()),
            )
        };
        let mut file =
            io::BufWriter::with_capacity(128 << 10, tempfile::tempfile().map_err(explain)?);
        file.write_all(&start).map_err(explain)?;
        let len = len + io::copy(&mut stream, &mut file)?;
        let file = file.into_inner().map_err(|error| explain(error.into_error()))?;
        Ok(Self::of(Store::File(Shared::from(file), None), len))
    }

    /// Fails if the file has been written to since it was opened.
    pub(crate) fn check_unchanged(&self) -> io::Result<()> {
        match &*self.store {
            #[cfg(unix)]
            Store::File(file, Some(stamp)) => stamp.check(file),
            #[cfg(not(unix))]
            Store::File(file, Some(stamp)) => stamp.check(&crate::runtime::pool::lock(file)),
            _ => Ok(()),
        }
    }

    pub(crate) fn len(&self) -> u64 {
        self.len
    }

    pub(crate) fn bytes_left(&self) -> u64 {
        self.len.saturating_sub(self.position)
    }

    /// Reads as if the file ended at `len`.
    pub(crate) fn end_at(&mut self, len: u64) {
        (self.len, self.limit) = (len, len);
    }

    /// Reads from `distance` bytes past the position, without moving it.
    pub(crate) fn read_ahead(&self, buffer: &mut [u8], distance: usize) -> io::Result<usize> {
        let offset = self.position + distance as u64;
        let room = self.limit.saturating_sub(offset).min(buffer.len() as u64);
        let (buffer, offset) = (&mut buffer[..room as usize], self.start + offset);
        let len = match &*self.store {
            #[cfg(unix)]
            Store::File(file, _) => std::os::unix::fs::FileExt::read_at(file, buffer, offset),
            #[cfg(not(unix))]
            Store::File(file, _) => {
                let mut file = crate::runtime::pool::lock(file);
                io::Seek::seek(&mut *file, io::SeekFrom::Start(offset))?;
                file.read(buffer)
            }
            Store::Memory(bytes) => {
                (&bytes[offset.min(bytes.len() as u64) as usize..]).read(buffer)
            }
        }?;
        self.check_unchanged().map(|()| len)
    }

    /// Fills `buffer` from `offset` on.
    pub(crate) fn fill_from(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        Self { position: offset, ..self.clone() }.read_exact(buffer)
    }

    /// Moves the position on.
    pub(crate) fn pass(&mut self, bytes: usize, settings: &Settings) {
        self.position += bytes as u64;
        let (done, total) = (self.position.min(self.len), Some(self.len));
        settings.report(Report::Progress { done, total });
    }
}

impl Read for PlainFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.read_ahead(buffer, 0).inspect(|&len| self.position += len as u64)
    }
}
