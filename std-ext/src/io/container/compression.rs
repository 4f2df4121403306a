//! gzip, zstd, bzip2 and xz: each reads to the end of its last member, and reports where a fault is.

#![cfg_attr(
    not(all(feature = "gzip", feature = "zstd", feature = "bzip2", feature = "xz")),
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

/// The decoder of one member.
trait Decoder<'a>: Read {
    fn input(&self) -> &Counted<'a>;

    fn into_input(self: Box<Self>) -> Counted<'a>;
}

macro_rules! decoders {
    ($($feature:literal, $decoder:ty, $input:ident, $into_input:ident;)+) => {$(
        #[cfg(feature = $feature)]
        impl<'a> Decoder<'a> for $decoder {
            fn input(&self) -> &Counted<'a> {
                self.$input()
            }

            fn into_input(self: Box<Self>) -> Counted<'a> {
                self.$into_input()
            }
        }
    )+};
}

decoders! {
    "gzip", flate2::bufread::GzDecoder<Counted<'a>>, get_ref, into_inner;
    "zstd", zstd::Decoder<'static, Counted<'a>>, get_ref, finish;
    "bzip2", bzip2::bufread::BzDecoder<Counted<'a>>, get_ref, into_inner;
    "xz", lzma_rust2::XzReader<Counted<'a>>, inner, into_inner;
}

/// What the members hold, one after another. Errors name their place in the compressed bytes.
struct Members<'a> {
    container: Container,
    /// `None` after the last member.
    decoder: Option<Box<dyn Decoder<'a> + 'a>>,
    /// The memory budget, if the members have a window.
    budget: u64,
}

impl<'a> Members<'a> {
    fn start_member(&mut self, input: Counted<'a>) -> io::Result<()> {
        self.decoder = Some(match self.container {
            #[cfg(feature = "gzip")]
            Container::Gzip => Box::new(flate2::bufread::GzDecoder::new(input)),
            #[cfg(feature = "zstd")]
            Container::Zstd => {
                let mut decoder = zstd::Decoder::with_buffer(input)?.single_frame();
                let most = if usize::BITS < 64 { 30 } else { 31 };
                decoder.window_log_max(self.largest_window().ilog2().min(most))?;
                Box::new(decoder)
            }
            #[cfg(feature = "bzip2")]
            Container::Bzip2 => Box::new(bzip2::bufread::BzDecoder::new(input)),
            #[cfg(feature = "xz")]
            Container::Xz => {
                let kibibytes = (self.largest_window() >> 10).try_into().unwrap_or(u32::MAX);
                Box::new(lzma_rust2::XzReader::new_mem_limit(input, true, kibibytes))
            }
            other => return Err(other.unsupported("read")),
        });
        Ok(())
    }

    /// A member declares the size of its window. One above zstd's usual limit must fit the budget.
    fn largest_window(&self) -> u64 {
        self.budget.max(128 << 20)
    }

    /// Goes on after a member. BSD's tar pads the last with zeros, to the size of its blocks.
    fn start_next_member(&mut self, mut input: Counted<'a>) -> io::Result<()> {
        if input.fill_buf()?.first().is_some_and(|&byte| byte != 0) {
            return self.start_member(input);
        }
        let end = input.taken;
        while let rest @ [_, ..] = input.fill_buf()? {
            if rest.iter().any(|&byte| byte != 0) {
                return Err(self.container.damaged(end, &"more follows the zeros after a member"));
            }
            let len = rest.len();
            input.consume(len);
        }
        Ok(())
    }
}

impl Read for Members<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(decoder) = &mut self.decoder {
            let len =
                decoder.read(buffer).map_err(|error| match (decoder.input(), error.kind()) {
                    (input, _) if input.has_failed => error,
                    (input, io::ErrorKind::UnexpectedEof) => self.container.cut_short(input.taken),
                    (input, _) => self.container.damaged(input.taken, &error),
                })?;
            if len > 0 || buffer.is_empty() {
                return Ok(len);
            } else if let Some(decoder) = self.decoder.take() {
                self.start_next_member(decoder.into_input())?;
            }
        }
        Ok(0)
    }
}

/// What `stream` holds.
pub(super) fn decode<'a>(
    container: Container,
    stream: Stream<'a>,
    settings: &Settings,
) -> io::Result<Stream<'a>> {
    let stream = BufReader::with_capacity(128 << 10, stream);
    #[cfg(feature = "utf16")]
    if container == Container::Utf16 {
        return Ok(Box::new(encoding_rs_io::DecodeReaderBytes::new(stream)));
    }
    let has_window = matches!(container, Container::Zstd | Container::Xz);
    let budget = if has_window { settings.get_max_memory() } else { 0 };
    let mut members = Members { container, decoder: None, budget };
    members.start_member(Counted { stream, taken: 0, has_failed: false })?;
    Ok(Box::new(members))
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
