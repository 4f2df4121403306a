//! gzip, zstd and bzip2: each reads to the end of its last member, and reports where a fault is.

#![cfg_attr(
    not(all(feature = "gzip", feature = "zstd", feature = "bzip2")),
    allow(unused, reason = "each decoder is a feature")
)]

use std::io::{self, BufRead, BufReader, Read, Write};

use super::Container;
use crate::io::source::input::Stream;
use crate::{FileError, Settings};

/// Compressed bytes, counted as the decoder takes them.
struct Counted<'a> {
    stream: BufReader<Stream<'a>>,
    taken: u64,
    /// Whether an error came from the source of the bytes, not from decoding them.
    has_failed: bool,
}

impl Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.fill_buf()?.read(buffer)?;
        self.consume(len);
        Ok(len)
    }
}

impl BufRead for Counted<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        let filled = self.stream.fill_buf();
        self.has_failed = filled.is_err();
        filled
    }

    fn consume(&mut self, len: usize) {
        self.taken += len as u64;
        self.stream.consume(len);
    }
}

/// A decoder whose errors name their place in the compressed bytes.
struct LocatedErrors<'a, D> {
    container: Container,
    decoder: D,
    input: for<'d> fn(&'d D) -> &'d Counted<'a>,
}

impl<D: Read> Read for LocatedErrors<'_, D> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.decoder.read(buffer).map_err(|error| {
            let input = (self.input)(&self.decoder);
            match error.kind() {
                _ if input.has_failed => error,
                io::ErrorKind::UnexpectedEof => self.container.cut_short(input.taken),
                _ => self.container.damaged(input.taken, &error),
            }
        })
    }
}

/// What `stream` holds.
pub(super) fn decode<'a>(
    container: Container,
    stream: Stream<'a>,
    settings: &Settings,
) -> io::Result<Stream<'a>> {
    let stream = BufReader::with_capacity(128 << 10, stream);
    let input = Counted { stream, taken: 0, has_failed: false };
    Ok(match container {
        #[cfg(feature = "gzip")]
        Container::Gzip => {
            let decoder = flate2::bufread::MultiGzDecoder::new(input);
            Box::new(LocatedErrors { container, decoder, input: |decoder| decoder.get_ref() })
        }
        #[cfg(feature = "zstd")]
        Container::Zstd => {
            let mut decoder = zstd::Decoder::with_buffer(input)?;
            // A frame declares its window size. One above zstd's usual limit must fit the memory
            // budget.
            let most = if usize::BITS < 64 { 30 } else { 31 };
            decoder.window_log_max(settings.get_max_memory().max(1).ilog2().clamp(27, most))?;
            Box::new(LocatedErrors { container, decoder, input: |decoder| decoder.get_ref() })
        }
        #[cfg(feature = "bzip2")]
        Container::Bzip2 => {
            let decoder = bzip2::bufread::MultiBzDecoder::new(input);
            Box::new(LocatedErrors { container, decoder, input: |decoder| decoder.get_ref() })
        }
        #[cfg(feature = "utf16")]
        Container::Utf16 => Box::new(encoding_rs_io::DecodeReaderBytes::new(input)),
        _ => return Err(container.unsupported("read")),
    })
}

/// Calls `write` to fill `output`, through a compressor if there is one.
pub(crate) fn encode(
    compression: Option<Container>,
    output: &mut dyn Write,
    write: &mut dyn FnMut(&mut dyn Write) -> Result<(), FileError>,
) -> Result<(), FileError> {
    let output = match compression {
        None => write(output).map(|()| output)?,
        #[cfg(feature = "gzip")]
        Some(Container::Gzip) => {
            let mut encoder = flate2::write::GzEncoder::new(output, Default::default());
            write(&mut encoder)?;
            encoder.finish()?
        }
        #[cfg(feature = "zstd")]
        Some(Container::Zstd) => {
            let mut encoder = zstd::Encoder::new(output, zstd::DEFAULT_COMPRESSION_LEVEL)?;
            encoder.include_checksum(true)?;
            write(&mut encoder)?;
            encoder.finish()?
        }
        #[cfg(feature = "bzip2")]
        Some(Container::Bzip2) => {
            let mut encoder = bzip2::write::BzEncoder::new(output, bzip2::Compression::best());
            write(&mut encoder)?;
            encoder.finish()?
        }
        Some(container) => return Err(container.unsupported("write").into()),
    };
    Ok(output.flush()?)
}
