//! From a stream of bytes to entries in fixed storage.

use core::fmt;

use crate::descriptor::IndexBase;
use crate::io::mtx::parser::Found;
use crate::matrix::index::check_fits;
use crate::mtx::{self, Header, Layout, ParseOptions, Parser};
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
    /// The source of a [`Link`](super::Link) has ended, and no file is left.
    End,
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
    /// Nothing beyond that line is read, so surplus entries go unnoticed. To go on after a bad
    /// file, use a [`Link`](super::Link).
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
            let len = self.source.read(load.room(buffer)).map_err(ReadError::Source)?;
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
            let len = self.source.read(load.room(buffer)).await.map_err(ReadError::Source)?;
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
    filling: Filling,
    until_last_entry: bool,
}

impl<'a, I: Growable<Item: Index>, V: Growable<Item: Value>, const N: usize> Load<'a, I, V, N> {
    #[inline]
    fn new(matrix: &'a mut Coo<I, V>, options: ParseOptions, until_last_entry: bool) -> Self {
        Self { parser: Parser::new(options), matrix, filling: Filling::new(), until_last_entry }
    }

    /// As much of `buffer` as can be filled without reading past the file.
    fn room<'b>(&self, buffer: &'b mut [u8]) -> &'b mut [u8] {
        // Each entry takes a byte at least.
        let sure =
            if self.until_last_entry { self.parser.missing_entries() } else { Some(u64::MAX) };
        let len = sure.unwrap_or(1).min(buffer.len() as u64);
        buffer.get_mut(..len as usize).unwrap_or_default()
    }

    /// Takes a chunk, which is empty at the end. Gives the header once the load is done.
    fn take<E>(&mut self, mut chunk: &[u8]) -> Result<Option<Header>, ReadError<E>> {
        let is_last = chunk.is_empty();
        while !(self.until_last_entry && self.parser.missing_entries() == Some(0)) {
            match self.parser.advance(&mut chunk, is_last) {
                Ok(Found::Nothing) if is_last => break,
                Ok(Found::Nothing) => return Ok(None),
                Ok(found) => self.filling.take(found, &mut self.parser, self.matrix)?,
                Err(cause) => return Err(ReadError::Parse(self.parser.locate(cause))),
            }
        }
        self.filling.check(self.matrix).map(|()| self.parser.header())
    }
}

/// Puts the events of a file into a matrix.
#[derive(Clone, Copy, Debug)]
pub(super) struct Filling {
    /// Entries are counted even once the storage is full, so that the error gives the capacity that
    /// is needed.
    needed: u64,
    drops_zeros: bool,
}

impl Filling {
    pub(super) const fn new() -> Self {
        Self { needed: 0, drops_zeros: false }
    }

    pub(super) fn take<E, I: Growable<Item: Index>, V: Growable<Item: Value>, const N: usize>(
        &mut self,
        found: Found<'_>,
        parser: &mut Parser<V::Item, N>,
        matrix: &mut Coo<I, V>,
    ) -> Result<(), ReadError<E>> {
        if let (Found::Header, Some(header)) = (found, parser.header()) {
            *self = Self { needed: 0, drops_zeros: header.layout() == Layout::Array };
            if start(matrix, header.shape()).is_none() {
                parser.abandon();
                return Err(ReadError::IndexOverflow { shape: header.shape() });
            }
        } else if let Found::Entry = found
            && let Some(at) = parser.take_entry()
            && (at.value != Value::ZERO || !self.drops_zeros)
        {
            self.needed = self.needed.wrapping_add(1);
            // The position is known to be valid, and a full storage shows in the count.
            let _ = matrix.push(at.row as usize, at.col as usize, at.value);
        }
        Ok(())
    }

    /// Fails unless `matrix` holds every entry.
    pub(super) fn check<E>(
        &self,
        matrix: &Coo<impl Growable<Item: Index>, impl Growable<Item: Value>>,
    ) -> Result<(), ReadError<E>> {
        let needed = self.needed;
        if needed == matrix.values().len() as u64 {
            Ok(())
        } else {
            Err(ReadError::Capacity { needed })
        }
    }
}

fn start<I: Growable<Item: Index>>(
    matrix: &mut Coo<I, impl Growable<Item: Value>>,
    (rows, cols): (u64, u64),
) -> Option<()> {
    let shape = (usize::try_from(rows).ok()?, usize::try_from(cols).ok()?);
    check_fits::<I::Item>(shape.0.max(shape.1).saturating_sub(1), IndexBase::Zero).ok()?;
    matrix.reset(shape);
    Some(())
}

impl<E: fmt::Display> fmt::Display for ReadError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Source(error) => error.fmt(f),
            Self::End => f.write_str("the source has ended"),
            Self::Parse(error) => error.fmt(f),
            Self::Capacity { needed } => write!(f, "the storage needs room for {needed} entries"),
            Self::IndexOverflow { shape: (rows, cols) } => {
                write!(f, "a matrix of {rows} x {cols} is too large for its index type")
            }
        }
    }
}

impl<E: fmt::Debug + fmt::Display> core::error::Error for ReadError<E> {}
