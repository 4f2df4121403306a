//! Where bytes come from: a file that threads can read anywhere, or a stream.

use std::fmt;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use crate::{Report, Settings};

pub(crate) enum Input<'a> {
    /// A regular file whose bytes need no decoding.
    File(PlainFile),
    Stream(Box<dyn Read + 'a>),
}

impl<'a> Input<'a> {
    /// Opens `path`, and decodes what its first bytes show it to be.
    pub(crate) fn open(path: &Path, settings: &Settings) -> io::Result<Self> {
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        if metadata.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        // Files that the kernel makes up as they are read claim to be empty.
        let total = Some(metadata.len()).filter(|&len| metadata.is_file() && len > 0);
        let Some(len) = total.filter(|_| cfg!(unix)) else {
            return Self::stream(file, total, settings);
        };
        let plain = PlainFile { file, position: 0, len };
        let mut magic = [0; 2];
        plain.read_ahead(&mut magic, 0)?;
        match Encoding::of(&magic) {
            None => Ok(Self::File(plain)),
            Some(_) => Self::stream(plain.file, total, settings),
        }
    }

    /// Decodes what the first bytes of `source` show it to be.
    pub(crate) fn stream(
        source: impl Read + 'a,
        total: Option<u64>,
        settings: &Settings,
    ) -> io::Result<Self> {
        let mut stream: Box<dyn Read> =
            Box::new(Metered { source, done: 0, total, settings: settings.clone() });
        for encoding in [Encoding::Gzip, Encoding::Utf16] {
            let mut magic = Vec::new();
            stream.by_ref().take(2).read_to_end(&mut magic)?;
            let found = Encoding::of(&magic);
            stream = Box::new(Cursor::new(magic).chain(stream));
            if found == Some(encoding) {
                stream = encoding.decode(stream);
            }
        }
        Ok(Self::Stream(stream))
    }

    /// How many bytes are left, if that is known.
    pub(crate) fn bytes_left(&self) -> Option<u64> {
        match self {
            Self::File(file) => Some(file.bytes_left()),
            Self::Stream(_) => None,
        }
    }

    /// Reads at least one byte, unless the input has ended.
    pub(crate) fn read_some(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let read = match self {
                Self::File(file) => {
                    file.read_ahead(buffer, 0).inspect(|&len| file.position += len as u64)
                }
                Self::Stream(stream) => stream.read(buffer),
            };
            if !read.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::Interrupted) {
                return read;
            }
        }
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

/// A regular file. It is read, not mapped: a mapped file that shrinks kills the process.
pub(crate) struct PlainFile {
    file: File,
    position: u64,
    len: u64,
}

impl PlainFile {
    /// The bytes after the position, as of when the file was opened.
    pub(crate) fn bytes_left(&self) -> u64 {
        self.len.saturating_sub(self.position)
    }

    /// Reads from `distance` bytes past the position, without moving it.
    #[cfg(unix)]
    pub(crate) fn read_ahead(&self, buffer: &mut [u8], distance: usize) -> io::Result<usize> {
        std::os::unix::fs::FileExt::read_at(&self.file, buffer, self.position + distance as u64)
    }

    /// Other systems read every file as a stream.
    #[cfg(not(unix))]
    pub(crate) fn read_ahead(&self, _: &mut [u8], _: usize) -> io::Result<usize> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Moves the position on.
    pub(crate) fn pass(&mut self, bytes: usize, settings: &Settings) {
        self.position += bytes as u64;
        settings
            .report(Report::Progress { done: self.position.min(self.len), total: Some(self.len) });
    }
}

/// Reports the bytes that pass through it.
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

#[derive(Clone, Copy, PartialEq, Eq)]
enum Encoding {
    Gzip,
    Utf16,
}

impl Encoding {
    fn of(magic: &[u8]) -> Option<Self> {
        match magic {
            [0x1F, 0x8B] => Some(Self::Gzip),
            [0xFF, 0xFE] | [0xFE, 0xFF] => Some(Self::Utf16),
            _ => None,
        }
    }

    /// Without its feature an encoding is left as it is, and the parser's error names it.
    fn decode<'a>(self, stream: Box<dyn Read + 'a>) -> Box<dyn Read + 'a> {
        match self {
            #[cfg(feature = "gzip")]
            Self::Gzip => Box::new(flate2::read::MultiGzDecoder::new(stream)),
            #[cfg(feature = "utf16")]
            Self::Utf16 => Box::new(encoding_rs_io::DecodeReaderBytes::new(stream)),
            #[cfg(not(all(feature = "gzip", feature = "utf16")))]
            _ => stream,
        }
    }
}
