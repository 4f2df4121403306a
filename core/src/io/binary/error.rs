//! What can be wrong with a binary file, or keep one from being written.

use core::{convert::Infallible, fmt};

use super::NumberType;

/// A fault in a binary file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Error {
    offset: u64,
    cause: Cause,
}

impl Error {
    /// Where the fault lies, in bytes from the start of the file.
    pub const fn offset(&self) -> u64 {
        self.offset
    }

    /// What it is.
    pub const fn cause(&self) -> Cause {
        self.cause
    }
}

/// What an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Cause {
    /// The file does not start as rocALUTION's or `rocSPARSEIO`'s do.
    UnknownFormat,
    /// The medium failed.
    Unreadable,
    /// The file ends inside something that starts here.
    Truncated {
        /// The bytes that it takes.
        needed: u64,
        /// The bytes that are left.
        left: u64,
    },
    /// More follows the end of the data.
    Surplus {
        /// The number of bytes.
        bytes: u64,
    },
    /// A field of a header has a value that it cannot have.
    BadField {
        /// What the field is for.
        name: &'static str,
        /// Its value.
        value: i64,
    },
    /// An array's own element size or count is not what the header says.
    ArrayPrefix {
        /// What the header says.
        expected: u64,
        /// What the array says.
        found: u64,
    },
    /// Offsets do not rise from the first entry to the last.
    BadOffset {
        /// The offset at fault.
        value: i64,
    },
    /// An index lies outside the matrix.
    BadIndex {
        /// The index as stored.
        value: i64,
        /// The number of rows or columns.
        limit: u64,
    },
    /// A value is complex, too large or not whole, and the type asked for is not.
    Unrepresentable {
        /// The name of that type.
        target: &'static str,
    },
    /// Dense values or blocks are labelled as stored by rows, rocALUTION may have stored them by
    /// columns, and the two readings differ. [`Record::with_order`](super::Record::with_order)
    /// settles it.
    UnknownOrder,
    /// rocALUTION wrote a dense matrix with more rows than columns, and so left values out.
    Scrambled,
}

impl Cause {
    pub(super) const fn at(self, offset: u64) -> Error {
        Error { offset, cause: self }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::UnknownFormat => f.write_str("not a rocALUTION or version 1 rocSPARSEIO file"),
            Self::Unreadable => f.write_str("the file cannot be read"),
            Self::Truncated { needed, left } => {
                write!(f, "the file is cut short: {needed} bytes are needed, and {left} are left")
            }
            Self::Surplus { bytes } => write!(f, "{bytes} bytes follow the end of the data"),
            Self::BadField { name, value } => write!(f, "the {name} cannot be {value}"),
            Self::ArrayPrefix { expected, found } => {
                write!(f, "an array gives {found} for a size that the header gives as {expected}")
            }
            Self::BadOffset { value } => {
                write!(f, "offset {value} is wrong: offsets must rise to the entry count")
            }
            Self::BadIndex { value, limit } => {
                write!(f, "index {value} lies outside the {limit} rows or columns")
            }
            Self::Unrepresentable { target } => write!(f, "the value cannot be held in {target}"),
            Self::UnknownOrder => f.write_str(
                "the values are labelled as stored by rows, but rocALUTION may have written them, \
                 which stores them by columns",
            ),
            Self::Scrambled => f.write_str(
                "rocALUTION loses values when it writes a dense matrix that is not square; \
                 have it write CSR",
            ),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "byte {}: {}", self.offset, self.cause)
    }
}

impl core::error::Error for Error {}

/// Why a binary file could not be written. `E` is the sink's own error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WriteError<E> {
    /// The sink failed.
    Sink(E),
    /// The file's value type cannot hold a value, or would round an integer.
    Inexact(NumberType),
    /// A size does not fit the file's index type.
    TooLarge,
    /// A record's name is empty, longer than 511 bytes, or holds a zero byte.
    BadName,
    /// This kind of record cannot hold this matrix.
    Unsuitable {
        /// What it needs.
        needs: &'static str,
    },
}

impl<E> WriteError<E> {
    /// Takes out the sink's error.
    ///
    /// # Errors
    /// The cause is another, which is then given without the type of the sink.
    pub fn into_sink(self) -> Result<E, WriteError<Infallible>> {
        Err(match self {
            Self::Sink(error) => return Ok(error),
            Self::Inexact(number) => WriteError::Inexact(number),
            Self::TooLarge => WriteError::TooLarge,
            Self::BadName => WriteError::BadName,
            Self::Unsuitable { needs } => WriteError::Unsuitable { needs },
        })
    }
}

impl<E: fmt::Display> fmt::Display for WriteError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sink(error) => error.fmt(f),
            Self::Inexact(number) => write!(f, "a value cannot be stored exactly as {number}"),
            Self::TooLarge => f.write_str("the matrix is too large for this format's indices"),
            Self::BadName => {
                f.write_str("a record's name must be 1 to 511 bytes, none of them zero")
            }
            Self::Unsuitable { needs } => write!(f, "this kind of record needs {needs}"),
        }
    }
}

impl<E: fmt::Debug + fmt::Display> core::error::Error for WriteError<E> {}
