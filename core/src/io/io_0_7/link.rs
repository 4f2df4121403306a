//! One file after another, from a source that goes on.

use core::ops::Range;

use super::read::{Filling, ReadError};
use crate::io::mtx::framing::Framing;
use crate::io::mtx::parser::Found;
use crate::mtx::{Header, ParseOptions, Parser};
use crate::{Coo, Growable, Index, Value};

/// Reads the files that follow each other on a link, such as a UART, into values of type `T`.
///
/// A file starts at `%%MatrixMarket`, wherever that stands, and ends with the line of its last
/// declared entry. A bad file gives one error, and is passed over up to the next banner. A file that
/// is cut short is bad, and does not harm the next. Text between two files counts as a bad one,
/// unless it is blank or a comment.
///
/// ```
/// use sparsely_core::io_0_7::{Link, ReadError};
/// use sparsely_core::{CooFixed, mtx::ParseOptions};
///
/// let uart = &b"%%MatrixMarket matrix array real general\n2 1\n1.\
///               %%MatrixMarket matrix array real general\n1 1\n2.5\n"[..];
/// let mut link = Link::<_, f32>::new(uart, ParseOptions::new());
/// let mut coo = CooFixed::<f32, u16, 8>::EMPTY;
/// assert!(matches!(link.load(&mut coo), Err(ReadError::Parse(_))));
/// assert!(link.load(&mut coo).is_ok() && coo.values() == [2.5]);
/// assert_eq!(link.load(&mut coo), Err(ReadError::End));
/// ```
///
/// It reads up to `BUFFER` bytes at once, and has room for `N` bytes of a number.
#[derive(Debug)]
pub struct Link<R, T: Value, const BUFFER: usize = 16, const N: usize = 64> {
    source: R,
    buffer: [u8; BUFFER],
    /// The part of the buffer that the parser has yet to get.
    unread: Range<usize>,
    parser: Parser<T, N>,
    framing: Framing,
    filling: Filling,
}

impl<R, T: Value, const BUFFER: usize, const N: usize> Link<R, T, BUFFER, N> {
    /// Reads every file of `source` with these `options`.
    #[inline]
    pub const fn new(source: R, options: ParseOptions) -> Self {
        const { assert!(BUFFER > 0, "the buffer needs room for a byte") };
        Self {
            source,
            buffer: [0; BUFFER],
            unread: 0..0,
            parser: Parser::new(options),
            framing: Framing::new(),
            filling: Filling::new(),
        }
    }

    /// The source, for instance to send an answer.
    pub fn source_mut(&mut self) -> &mut R {
        &mut self.source
    }

    /// Replaces `matrix` by the entries of the next file, as [`Reader::load`](super::Reader::load)
    /// does.
    ///
    /// # Errors
    /// Any [`ReadError`]. `matrix` is then valid, but holds only some of the file or what it held.
    /// After an error of the source, such as a timeout, a call with the same matrix goes on with the
    /// same file. After any other, it reads the next.
    pub fn load<I: Growable<Item: Index>, V: Growable<Item = T>>(
        &mut self,
        matrix: &mut Coo<I, V>,
    ) -> Result<Header, ReadError<R::Error>>
    where
        R: embedded_io::Read,
    {
        let mut has_ended = false;
        loop {
            if let Some(header) = self.take(matrix, has_ended)? {
                return Ok(header);
            }
            self.unread = 0..self.source.read(&mut self.buffer).map_err(ReadError::Source)?;
            has_ended = self.unread.is_empty();
        }
    }

    /// [`load`](Self::load), from an async source. If it is cancelled, a call with the same matrix
    /// goes on with the same file.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    #[cfg(feature = "embedded-io-async-0_7")]
    pub async fn load_async<I: Growable<Item: Index>, V: Growable<Item = T>>(
        &mut self,
        matrix: &mut Coo<I, V>,
    ) -> Result<Header, ReadError<R::Error>>
    where
        R: embedded_io_async::Read,
    {
        let mut has_ended = false;
        loop {
            if let Some(header) = self.take(matrix, has_ended)? {
                return Ok(header);
            }
            self.unread = 0..self.source.read(&mut self.buffer).await.map_err(ReadError::Source)?;
            has_ended = self.unread.is_empty();
        }
    }

    /// Parses what is unread, up to the end of a file, and then gives its header.
    fn take<E, I: Growable<Item: Index>, V: Growable<Item = T>>(
        &mut self,
        matrix: &mut Coo<I, V>,
        has_ended: bool,
    ) -> Result<Option<Header>, ReadError<E>> {
        let Self { buffer, unread, parser, framing, filling, .. } = self;
        loop {
            let mut chunk = buffer.get(unread.clone()).unwrap_or_default();
            let found = framing.advance(parser, &mut chunk, has_ended);
            unread.start = unread.end - chunk.len();
            match found {
                Ok(Found::Nothing) if framing.is_whole() => {
                    return filling.check(matrix).map(|()| parser.header());
                }
                Ok(Found::Nothing) if has_ended => return Err(ReadError::End),
                Ok(Found::Nothing) => return Ok(None),
                Ok(found) => filling.take(found, parser, matrix)?,
                Err(cause) => return Err(ReadError::Parse(parser.locate(cause))),
            }
        }
    }
}
