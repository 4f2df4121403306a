//! Writes files that any reader takes, and that read back exactly.

use core::fmt;

use super::{Field, Header, Layout, Positions};
use crate::scalar::part::Part;
use crate::text::{LINE_BYTES, Line};
use crate::{Entry, Symmetry, Value};

/// Writes a file piece by piece to a sink, and refuses what its header does not allow.
///
/// ```
/// use sparsely_core::mtx::{Field, Header, Writer};
/// use sparsely_core::{Entry, Symmetry};
///
/// let header = Header::coordinate(Field::Real, Symmetry::General, (2, 2), 1)?;
/// let mut text = Vec::new();
/// let mut writer = Writer::new(header, |bytes| std::io::Write::write_all(&mut text, bytes))?;
/// writer.entry(Entry { row: 1, col: 0, value: 0.1f32 })?;
/// writer.finish()?;
/// assert_eq!(text, b"%%MatrixMarket matrix coordinate real general\n2 2 1\n2 1 0.1\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[must_use = "a file is whole only after `finish`"]
pub struct Writer<S> {
    sink: S,
    header: Header,
    positions: Positions,
    written: u64,
    stage: Stage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    BetweenComments,
    InComment,
    Entries,
}

/// Why a file could not be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WriteError<E> {
    /// The sink failed.
    Sink(E),
    /// An `embedded-io` sink took no bytes, and gave no error.
    Stalled,
    /// The data does not fit the header.
    Mismatch {
        /// The number of entries before the fault.
        entry: u64,
        /// What does not fit.
        mismatch: Mismatch,
    },
}

/// How data fails to fit a header.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Mismatch {
    /// There are more or fewer entries than declared.
    Count,
    /// An entry lies outside the matrix, or is not the next one of an array.
    Position,
    /// The field cannot hold a value exactly.
    Field,
    /// The symmetry forbids a value: on a skew diagonal, or with a mirror image out of range.
    Symmetry,
    /// A comment follows an entry.
    LateComment,
}

impl<E, S: FnMut(&[u8]) -> Result<(), E>> Writer<S> {
    /// Starts a file with the banner of `header`. A vector is written as a matrix of one column.
    ///
    /// # Errors
    /// The sink fails.
    pub fn new(header: Header, sink: S) -> Result<Self, WriteError<E>> {
        let positions = header.positions();
        let mut writer =
            Self { sink, header, positions, written: 0, stage: Stage::BetweenComments };
        let (layout, field) = (header.layout(), header.field());
        let symmetry = match header.symmetry() {
            // The standard has no Hermitian reals.
            Symmetry::Hermitian if field != Field::Complex => Symmetry::Symmetric,
            symmetry => symmetry,
        };
        let words = [layout.as_str(), " ", field.as_str(), " ", symmetry.as_str(), "\n"];
        writer.put(b"%%MatrixMarket matrix ")?;
        words.iter().try_for_each(|word| writer.put(word.as_bytes()))?;
        Ok(writer)
    }

    /// Writes comments, whole or in pieces. Each line of `text` gets its `%`.
    ///
    /// # Errors
    /// The sink fails, or an entry has been written.
    pub fn comment(&mut self, text: &[u8]) -> Result<(), WriteError<E>> {
        if self.stage == Stage::Entries {
            return Err(self.mismatch(Mismatch::LateComment));
        }
        let (mut rest, mut after_return) = (text, false);
        // `split_inclusive` keeps a panic path when it is optimised for speed.
        while !rest.is_empty() {
            let len = rest.iter().take_while(|byte| !matches!(byte, b'\n' | b'\r')).count();
            let piece = rest.split_off(..len + 1).unwrap_or_else(|| core::mem::take(&mut rest));
            if core::mem::replace(&mut after_return, piece.ends_with(b"\r")) && piece == b"\n" {
                continue;
            }
            if core::mem::replace(&mut self.stage, Stage::InComment) == Stage::BetweenComments {
                self.put(b"%")?;
            }
            match piece {
                [text @ .., b'\n' | b'\r'] => self.put(text).and_then(|()| self.end_comment())?,
                text => self.put(text)?,
            }
        }
        Ok(())
    }

    /// Writes an entry. Those of an array come in the order of [`Header::positions`].
    ///
    /// With a symmetry, an entry above the diagonal is written as its mirror image.
    ///
    /// # Errors
    /// The sink fails, or the entry does not fit the header and nothing of it is written.
    pub fn entry<T: Value>(&mut self, entry: Entry<T, u64>) -> Result<(), WriteError<E>> {
        let mut positions = self.positions.clone();
        if self.written == self.header.entries() {
            return Err(self.mismatch(Mismatch::Count));
        } else if self.header.layout() == Layout::Array
            && positions.next() != Some((entry.row, entry.col))
        {
            return Err(self.mismatch(Mismatch::Position));
        }
        let mut buffer = [0; LINE_BYTES];
        let mut line = Line::new(&mut buffer);
        print_entry(&self.header, entry, &mut line).map_err(|mismatch| self.mismatch(mismatch))?;
        self.end_header()?;
        self.put(line.as_bytes())?;
        (self.positions, self.written) = (positions, self.written + 1);
        Ok(())
    }

    /// Ends the file.
    ///
    /// # Errors
    /// The sink fails, or entries are missing.
    pub fn finish(mut self) -> Result<(), WriteError<E>> {
        if self.written < self.header.entries() {
            return Err(self.mismatch(Mismatch::Count));
        }
        self.end_header()
    }

    /// Writes the size line, once.
    ///
    /// # Errors
    /// The sink fails.
    pub fn end_header(&mut self) -> Result<(), WriteError<E>> {
        match self.stage {
            Stage::Entries => return Ok(()),
            Stage::InComment => self.end_comment()?,
            Stage::BetweenComments => {}
        }
        let mut buffer = [0; LINE_BYTES];
        let mut line = Line::new(&mut buffer);
        line.natural(self.header.shape().0);
        line.byte(b' ');
        line.natural(self.header.shape().1);
        if self.header.layout() == Layout::Coordinate {
            line.byte(b' ');
            line.natural(self.header.entries());
        }
        line.byte(b'\n');
        self.stage = Stage::Entries;
        self.put(line.as_bytes())
    }

    fn end_comment(&mut self) -> Result<(), WriteError<E>> {
        self.stage = Stage::BetweenComments;
        self.put(b"\n")
    }

    fn put(&mut self, bytes: &[u8]) -> Result<(), WriteError<E>> {
        (self.sink)(bytes).map_err(WriteError::Sink)
    }

    fn mismatch(&self, mismatch: Mismatch) -> WriteError<E> {
        WriteError::Mismatch { entry: self.written, mismatch }
    }
}

/// Appends the line of one entry.
///
/// # Errors
/// The entry does not fit the header.
#[inline(always)]
pub fn print_entry<T: Value>(
    header: &Header,
    Entry { mut row, mut col, mut value }: Entry<T, u64>,
    line: &mut Line<'_>,
) -> Result<(), Mismatch> {
    let (field, symmetry) = (header.field(), header.symmetry());
    if row >= header.shape().0 || col >= header.shape().1 {
        return Err(Mismatch::Position);
    } else if row == col && !symmetry.allows_on_diagonal(value) {
        return Err(Mismatch::Symmetry);
    } else if symmetry != Symmetry::General && row < col {
        (row, col, value) = (col, row, symmetry.mirror(value).ok_or(Mismatch::Symmetry)?);
    }
    if field.widened_for(value) != field {
        return Err(Mismatch::Field);
    }

    if header.layout() == Layout::Coordinate {
        line.natural(row + 1);
        line.byte(b' ');
        line.natural(col + 1);
        if field != Field::Pattern {
            line.byte(b' ');
        }
    }
    let (re, im) = value.parts();
    match field {
        Field::Pattern => {}
        Field::Integer => line.integer(re.to_integer().unwrap_or_default()),
        Field::Real => re.print(line),
        Field::Complex => {
            re.print(line);
            line.byte(b' ');
            im.print(line);
        }
    }
    line.byte(b'\n');
    Ok(())
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Count => "the header declares another number of entries",
            Self::Position => "the header allows no entry at that position",
            Self::Field => "the header's field cannot hold the value exactly",
            Self::Symmetry => "the header's symmetry does not allow the value",
            Self::LateComment => "comments must come before the entries",
        })
    }
}

impl<E: fmt::Display> fmt::Display for WriteError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sink(error) => error.fmt(f),
            Self::Stalled => f.write_str("the sink takes no more bytes"),
            Self::Mismatch { entry, mismatch } => write!(f, "after {entry} entries: {mismatch}"),
        }
    }
}

impl<E: fmt::Debug + fmt::Display> core::error::Error for WriteError<E> {}
