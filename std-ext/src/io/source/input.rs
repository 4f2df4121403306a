//! Where bytes come from: a file that threads can read anywhere, or a stream.

use std::fmt;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use crate::io::source::plain_file::PlainFile;
use crate::{Report, Settings};

pub(crate) type Stream<'a> = Box<dyn Read + 'a>;

pub(crate) enum Input<'a> {
    File(PlainFile),
    Stream(Stream<'a>),
}

impl<'a> Input<'a> {
    pub(crate) fn open(path: &Path, settings: &Settings) -> io::Result<Self> {
        let file = File::open(path)?;
        match file.metadata()? {
            metadata if metadata.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
            // Files that the kernel generates, as in `/proc`, report a length of zero.
            metadata if metadata.is_file() && metadata.len() > 0 => {
                Ok(Self::File(PlainFile::open(file, metadata, path)))
            }
            _ => Ok(Self::Stream(metered(file, None, settings))),
        }
    }

    pub(crate) fn as_file(&self) -> Option<&PlainFile> {
        if let Self::File(file) = self { Some(file) } else { None }
    }

    /// The input as a file. A stream is first copied to memory or to a temporary file.
    pub(crate) fn into_file(self, settings: &Settings) -> io::Result<PlainFile> {
        match self {
            Self::File(file) => Ok(file),
            Self::Stream(stream) => PlainFile::spool_within(stream, settings),
        }
    }

    pub(crate) fn into_stream(self, settings: &Settings) -> Stream<'a> {
        match self {
            Self::File(file) => metered(file.clone(), Some(file.len()), settings),
            Self::Stream(stream) => stream,
        }
    }

    /// How many bytes are left, if that is known.
    pub(crate) fn bytes_left(&self) -> Option<u64> {
        self.as_file().map(PlainFile::bytes_left)
    }

    pub(crate) fn reader(&mut self) -> &mut dyn Read {
        match self {
            Self::File(file) => file,
            Self::Stream(stream) => stream,
        }
    }

    /// Reads at least one byte, unless the input has ended.
    pub(crate) fn read_some(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let read = self.reader().read(buffer);
            if !read.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::Interrupted) {
                return read;
            }
        }
    }

    /// The next `len` bytes, or all that are left, without consuming them.
    pub(crate) fn peek(&mut self, len: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(len);
        self.reader().take(len as u64).read_to_end(&mut bytes)?;
        self.unread(&bytes);
        Ok(bytes)
    }

    /// Puts back the last bytes that were read.
    pub(crate) fn unread(&mut self, bytes: &[u8]) {
        match self {
            _ if bytes.is_empty() => {}
            Self::File(file) => file.position -= bytes.len() as u64,
            Self::Stream(stream) => {
                let rest = std::mem::replace(stream, Box::new(io::empty()));
                *stream = Box::new(Cursor::new(bytes.to_vec()).chain(rest));
            }
        }
    }
}

impl fmt::Debug for Input<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input").field("bytes_left", &self.bytes_left()).finish()
    }
}

/// `source`, reporting the bytes that pass through it.
pub(crate) fn metered<'a>(
    source: impl Read + 'a,
    total: Option<u64>,
    settings: &Settings,
) -> Stream<'a> {
    Box::new(Metered { source, done: 0, total, settings: settings.clone() })
}

struct Metered<R> {
    source: R,
    done: u64,
    total: Option<u64>,
    settings: Settings,
}

impl<R: Read> Read for Metered<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.source.read(buffer)?;
        self.done += len as u64;
        self.settings.report(Report::Progress { done: self.done, total: self.total });
        Ok(len)
    }
}
