//! What can go wrong with a matrix in memory.

use core::fmt;

/// Why a matrix could not be built or used. Rows, columns and positions count from zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// An array does not have the length that the shapes ask for.
    Length {
        /// The array.
        array: Array,
        /// The length that it should have.
        expected: usize,
        /// The length that it has.
        found: usize,
    },
    /// Offsets do not start at the index base, descend, or do not end at the number of indices.
    BadOffset {
        /// The first offset at fault.
        position: usize,
    },
    /// An index lies outside the matrix.
    BadIndex {
        /// The array that holds it.
        array: Array,
        /// Its position there.
        position: usize,
    },
    /// A leading dimension is shorter than the rows or columns that it separates.
    LeadingDimension {
        /// The least that would do.
        least: usize,
        /// The one given.
        found: usize,
    },
    /// The matrix must be square.
    NotSquare,
    /// A size does not fit the offset type, the index type or `usize`.
    IndexOverflow,
    /// A storage cannot hold, or cannot allocate, an array.
    Capacity {
        /// The number of elements that the array needs.
        needed: usize,
    },
    /// A position is stored twice, and duplicates are refused.
    Duplicate {
        /// Its row.
        row: usize,
        /// Its column.
        col: usize,
    },
    /// A position and its mirror image are both stored, so symmetry would count them twice.
    BothSides {
        /// The row of the one below the diagonal.
        row: usize,
        /// Its column.
        col: usize,
    },
    /// A sum of duplicates or a mirrored value does not fit the value type.
    ValueOverflow {
        /// Its row.
        row: usize,
        /// Its column.
        col: usize,
    },
    /// Two descriptors cannot be used together.
    Unsupported {
        /// The string of the descriptor that was asked for.
        what: &'static str,
        /// The string of the one that rules it out.
        with: &'static str,
    },
}

/// The array that an [`Error`] speaks of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Array {
    /// The offsets of compressed rows or columns.
    Offsets,
    /// The row indices.
    Rows,
    /// The column indices.
    Cols,
    /// The values.
    Values,
    /// The vector `x`.
    X,
    /// The vector `y`.
    Y,
}

impl Array {
    /// Fails unless this array's length, `found`, is the `expected` one.
    #[doc(hidden)]
    #[inline]
    pub const fn check_length(self, expected: usize, found: usize) -> Result<(), Error> {
        if expected == found { Ok(()) } else { Err(Error::Length { array: self, expected, found }) }
    }
}

impl fmt::Display for Array {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Offsets => "the offset array",
            Self::Rows => "the row array",
            Self::Cols => "the column array",
            Self::Values => "the value array",
            Self::X => "x",
            Self::Y => "y",
        })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Length { array, expected, found } => {
                write!(f, "{array} has {found} elements, but needs {expected}")
            }
            Self::BadOffset { position } => write!(
                f,
                "offset {position} is wrong: offsets must rise from the index base to the entry count"
            ),
            Self::BadIndex { array, position } => {
                write!(f, "element {position} of {array} lies outside the matrix")
            }
            Self::LeadingDimension { least, found } => {
                write!(f, "the leading dimension is {found}, but must be at least {least}")
            }
            Self::NotSquare => f.write_str("the matrix is not square"),
            Self::IndexOverflow => f.write_str("the matrix is too large for its index types"),
            Self::Capacity { needed } => write!(f, "the storage cannot hold {needed} elements"),
            Self::Duplicate { row, col } => write!(f, "position ({row}, {col}) is stored twice"),
            Self::BothSides { row, col } => {
                write!(f, "both ({row}, {col}) and ({col}, {row}) are stored in a symmetric matrix")
            }
            Self::ValueOverflow { row, col } => {
                write!(f, "the value at ({row}, {col}) is too large for its type")
            }
            Self::Unsupported { what, with } => write!(f, "`{what}` cannot be used with `{with}`"),
        }
    }
}

impl core::error::Error for Error {}
