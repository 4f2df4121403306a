//! From a stream of bytes to entries in fixed storage.

use core::fmt;

use crate::descriptor::IndexBase;
use crate::matrix::index::check_fits;
use crate::mtx::{self, Event, Header, Layout, ParseOptions, Parser};
use crate::{Coo, Growable, Index, Value};

/// Reads one file from a source, with room for `N` bytes of a number.
///
/// Comments and warnings are passed over; a [`Parser`] gives them.
#[derive(Debug)]
#[must_use]
pub struct Reader<'a, R, const N: usize = 64> {
    source: R,
    buffer: &'a mut [u8],
    options: ParseOptions,
    until_last_entry: bool,
}

/// Why a file could not be loaded. `E` is the source's own error.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReadError<E> {
    /// The source failed.
    Source(E),
    /// The text is at fault.
    Parse(mtx::Error),
    /// The file is right, but has more entries than the storage holds.
    Capacity {
        /// The entries that it takes, with any mirror images.
        needed: u64,
    },
    /// The shape does not fit the index type or `usize`.
    IndexOverflow {
        /// The rows and the columns.
        shape: (u64, u64),
    },
}

impl<'a, R> Reader<'a, R> {
    /// Reads `source` to its end through `buffer`, which may have any length.
    pub fn new(source: R, buffer: &'a mut [u8], options: ParseOptions) -> Self {
        Self { source, buffer, options, until_last_entry: false }
    }
}

impl<'a, R, const N: usize> Reader<'a, R, N> {
    /// Stops once the line of the last declared entry has ended, for a source that never ends.
    ///
    /// What the last read brought beyond that line is dropped; with a buffer of one byte there is
    /// no such thing. Surplus entries go unnoticed.
    pub fn until_last_entry(self, until_last_entry: bool) -> Self {
        Self { until_last_entry, ..self }
    }

    /// Makes room for `M` bytes of a number.
    pub fn longest_number<const M: usize>(self) -> Reader<'a, R, M> {
        let Self { source, buffer, options, until_last_entry } = self;
        Reader { source, buffer, options, until_last_entry }
    }

    /// Replaces `matrix` by the file's entries, in their order. The zeros of an `array` file are
    /// dropped.
    ///
    /// To save room here, turn [`expand`](ParseOptions::expand) off, and have
    /// [`Assembly`](crate::Assembly) apply the header's [symmetry](Header::symmetry).
    ///
    /// # Errors
    /// Any [`ReadError`]. `matrix` is then valid, but holds only some of the file or what it held.
    pub fn load<I: Growable<Item: Index>, V: Growable<Item: Value>>(
        mut self,
        matrix: &mut Coo<I, V>,
    ) -> Result<Header, ReadError<R::Error>>
    where
        R: embedded_io::Read,
    {
        let mut load = Load::<I, V, N>::new(matrix, self.options, self.until_last_entry);
        let buffer = if self.buffer.is_empty() { &mut [0] } else { self.buffer };
        loop {
            let len = self.source.read(buffer).map_err(ReadError::Source)?;
            if let Some(header) = load.take(buffer.get(..len).unwrap_or(buffer))? {
                return Ok(header);
            }
        }
    }

    /// [`load`](Self::load), from an async source.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    #[cfg(feature = "embedded-io-async-0_7")]
    pub async fn load_async<I: Growable<Item: Index>, V: Growable<Item: Value>>(
        mut self,
        matrix: &mut Coo<I, V>,
    ) -> Result<Header, ReadError<R::Error>>
    where
        R: embedded_io_async::Read,
    {
        let mut load = Load::<I, V, N>::new(matrix, self.options, self.until_last_entry);
        let buffer = if self.buffer.is_empty() { &mut [0] } else { self.buffer };
        loop {
            let len = self.source.read(buffer).await.map_err(ReadError::Source)?;
            if let Some(header) = load.take(buffer.get(..len).unwrap_or(buffer))? {
                return Ok(header);
            }
        }
    }
}

/// A load under way, apart from its source.
struct Load<'a, I, V: Growable<Item: Value>, const N: usize> {
    parser: Parser<V::Item, N>,
    matrix: &'a mut Coo<I, V>,
    /// Entries are counted even once the storage is full, so that the error gives the capacity that
    /// is needed.
    needed: u64,
    until_last_entry: bool,
}

impl<'a, I: Growable<Item: Index>, V: Growable<Item: Value>, const N: usize> Load<'a, I, V, N> {
    fn new(matrix: &'a mut Coo<I, V>, options: ParseOptions, until_last_entry: bool) -> Self {
        Self { parser: Parser::new(options), matrix, needed: 0, until_last_entry }
    }

    /// Takes a chunk, which is empty at the end. Gives the header once the load is done.
    fn take<E>(&mut self, mut chunk: &[u8]) -> Result<Option<Header>, ReadError<E>> {
        let is_last = chunk.is_empty();
        while !(self.until_last_entry && self.parser.has_given_all()) {
            match self.parser.next(&mut chunk, is_last) {
                None if is_last => break,
                None => return Ok(None),
                Some(Err(error)) => return Err(ReadError::Parse(error)),
                Some(Ok(Event::Header(header))) => {
                    let shape = header.shape();
                    self.start(shape).ok_or(ReadError::IndexOverflow { shape })?;
                }
                Some(Ok(Event::Entry(at))) if at.value != Value::ZERO || !self.is_array() => {
                    self.needed = self.needed.saturating_add(1);
                    // The position is known to be valid, and a full storage is detected later from
                    // the count.
                    let _ = self.matrix.push(at.row as usize, at.col as usize, at.value);
                }
                Some(Ok(_)) => {}
            }
        }
        if self.needed > self.matrix.values().len() as u64 {
            return Err(ReadError::Capacity { needed: self.needed });
        }
        Ok(self.parser.header())
    }

    fn start(&mut self, (rows, cols): (u64, u64)) -> Option<()> {
        let shape = (usize::try_from(rows).ok()?, usize::try_from(cols).ok()?);
        check_fits::<I::Item>(shape.0.max(shape.1).saturating_sub(1), IndexBase::Zero).ok()?;
        self.matrix.reset(shape).ok()
    }

    fn is_array(&self) -> bool {
        self.parser.header().is_some_and(|header| header.layout() == Layout::Array)
    }
}

impl<E: fmt::Display> fmt::Display for ReadError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Source(error) => error.fmt(f),
            Self::Parse(error) => error.fmt(f),
            Self::Capacity { needed } => write!(f, "the storage needs room for {needed} entries"),
            Self::IndexOverflow { shape: (rows, cols) } => {
                write!(f, "a matrix of {rows} x {cols} is too large for its index type")
            }
        }
    }
}

impl<E: fmt::Debug + fmt::Display> core::error::Error for ReadError<E> {}
