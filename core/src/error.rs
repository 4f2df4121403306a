//! What can go wrong with a matrix in memory.

use core::fmt;

use crate::solvers::Reason;

/// Why a matrix could not be built or used.
///
/// Its fields count rows and columns from zero, as code does. Its message counts them from one, as
/// files do, and is what both `Display` and `Debug` print.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
// After a tag of one byte, the rest would be copied by a call to `memcpy` at every `?`.
#[cfg_attr(target_os = "none", repr(u32))]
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
    /// A range of rows or columns runs backwards, or past the last one.
    BadRange {
        /// Its start.
        start: usize,
        /// Its end.
        end: usize,
        /// The number of rows or columns.
        len: usize,
    },
    /// A block does not fit beside the others, or inside their matrix.
    BadBlock {
        /// Its position in the list of blocks.
        position: usize,
    },
    /// A leading dimension is shorter than the rows or columns that it separates.
    LeadingDimension {
        /// The least that would do.
        least: usize,
        /// The one given.
        found: usize,
    },
    /// A matrix does not have the shape that the other operands ask for.
    Shape {
        /// The matrix.
        array: Array,
        /// The rows and columns that it should have, as it is stored.
        expected: (usize, usize),
        /// The rows and columns that it has.
        found: (usize, usize),
    },
    /// A stride makes the members of a batch overlap.
    Stride {
        /// The least that would do.
        least: usize,
        /// The one given.
        found: usize,
    },
    /// A batch holds neither one matrix nor one for each result.
    BatchCount {
        /// The batch.
        array: Array,
        /// The number of results.
        expected: usize,
        /// The number of matrices in the batch.
        found: usize,
    },
    /// A block has no rows.
    EmptyBlock,
    /// The diagonal of a triangular matrix is zero or not stored.
    ZeroPivot {
        /// The first such row.
        row: usize,
    },
    /// An entry on the diagonal must be stored, and is not.
    MissingDiagonal {
        /// Its row and column.
        row: usize,
    },
    /// Dirichlet conditions give an unknown two values.
    FixedTwice {
        /// Its row.
        row: usize,
    },
    /// A pivot of a Cholesky factorisation is not positive.
    NotPositive {
        /// Its row.
        row: usize,
    },
    /// The columns of a row must ascend, without repeats.
    Unsorted {
        /// The first row in which they do not.
        row: usize,
    },
    /// An element of a permutation is out of range, or repeats an earlier one.
    NotPermutation {
        /// The first such element.
        position: usize,
    },
    /// No fill mode is named, and reading either triangle would leave entries out.
    BothTriangles,
    /// A stored analysis is not that of the pattern.
    ForeignAnalysis,
    /// A banded system is singular, or has a zero pivot that its algorithm cannot avoid.
    Singular {
        /// The first such system of the batch.
        system: usize,
        /// The row at which its elimination stopped.
        row: usize,
    },
    /// Work would take more memory than the budget allows.
    Budget {
        /// The bytes that it would take so far, with what is held already.
        needed: u64,
        /// The bytes allowed.
        budget: u64,
    },
    /// The matrix must be symmetric, or Hermitian if it is complex.
    NotHermitian {
        /// The row of an entry that differs from its mirror image.
        row: usize,
        /// Its column.
        col: usize,
    },
    /// A solver has not reached its tolerance.
    NotConverged(Reason),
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
    /// A skew-symmetric matrix has a diagonal entry that is not zero.
    SkewDiagonal {
        /// Its row and column.
        row: usize,
    },
    /// A sum of duplicates or a mirrored value does not fit the value type.
    ValueOverflow {
        /// Its row.
        row: usize,
        /// Its column.
        col: usize,
    },
    /// Finite operands gave infinity or NaN.
    NotFinite {
        /// The first such row of the result.
        row: usize,
    },
    /// Two descriptors cannot be used together.
    Unsupported {
        /// The string of the descriptor that was asked for.
        what: &'static str,
        /// The string of the one that rules it out.
        with: &'static str,
    },
    /// A file could not be read or written.
    #[cfg(feature = "file-errors")]
    File(Message),
}

/// The text of an error from outside this crate, without a heap. A long one ends in `…`.
#[cfg(feature = "file-errors")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Message {
    len: u8,
    bytes: [u8; Self::CAPACITY],
}

#[cfg(feature = "file-errors")]
impl Message {
    /// The most bytes that it keeps. With more, Clippy would find every `Result` too large.
    pub const CAPACITY: usize = 118;

    /// Keeps as much of `text` as fits.
    pub fn new(text: &str) -> Self {
        let mark = if text.len() <= Self::CAPACITY { "" } else { "…" };
        let kept = (0..=Self::CAPACITY - mark.len()).rev().find_map(|end| text.get(..end));
        let (mut bytes, mut len) = ([0; Self::CAPACITY], 0);
        for (to, byte) in bytes.iter_mut().zip(kept.unwrap_or_default().bytes().chain(mark.bytes()))
        {
            (*to, len) = (byte, len + 1);
        }
        Self { len, bytes }
    }

    /// The text.
    pub fn as_str(&self) -> &str {
        let bytes = self.bytes.get(..self.len.into()).unwrap_or_default();
        core::str::from_utf8(bytes).unwrap_or_default()
    }
}

/// The array that an [`Error`] speaks of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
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
    /// The (row, column) pairs of COO AoS.
    Indices,
    /// The COO part of HYB.
    CooPart,
    /// The matrix `A`, or its values.
    A,
    /// The matrix `B`, or its values.
    B,
    /// The matrix `C`, or its values.
    C,
    /// The matrix `D`, or its values.
    D,
    /// A diagonal of a banded system.
    Diagonal,
    /// The scratch memory.
    Workspace,
}

impl Array {
    /// Fails unless this array's length, `found`, is the `expected` one.
    ///
    /// # Errors
    /// [`Error::Length`].
    #[inline]
    pub const fn check_length(self, expected: usize, found: usize) -> Result<(), Error> {
        if expected == found { Ok(()) } else { Err(Error::Length { array: self, expected, found }) }
    }

    /// Fails unless this array's length, `found`, is at least the `needed` one.
    ///
    /// # Errors
    /// [`Error::Length`].
    #[inline]
    pub const fn check_room(self, needed: usize, found: usize) -> Result<(), Error> {
        if found >= needed { Ok(()) } else { self.check_length(needed, found) }
    }

    /// Fails unless this matrix's shape, `found`, is the `expected` one.
    ///
    /// # Errors
    /// [`Error::Shape`].
    #[inline]
    pub fn check_shape(self, expected: (usize, usize), found: (usize, usize)) -> Result<(), Error> {
        if expected == found { Ok(()) } else { Err(Error::Shape { array: self, expected, found }) }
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
            Self::Indices => "the index array",
            Self::CooPart => "the COO part",
            Self::A => "A",
            Self::B => "B",
            Self::C => "C",
            Self::D => "D",
            Self::Diagonal => "a diagonal",
            Self::Workspace => "the workspace",
        })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let nth = |index: usize| index.wrapping_add(1);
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
            Self::BadRange { start, end, len } => {
                write!(f, "the range {start}..{end} does not lie within 0..{len}")
            }
            Self::BadBlock { position } => {
                write!(f, "block {position} does not fit the other blocks, or the matrix")
            }
            Self::LeadingDimension { least, found } => {
                write!(f, "the leading dimension is {found}, but must be at least {least}")
            }
            Self::Shape { array, expected: (rows, cols), found } => {
                write!(f, "{array} is {} x {}, but must be {rows} x {cols}", found.0, found.1)
            }
            Self::Stride { least, found } => {
                write!(f, "the batch stride is {found}, but must be at least {least}")
            }
            Self::BatchCount { array, expected, found } => {
                write!(f, "{array} is a batch of {found}, but must be one of 1 or {expected}")
            }
            Self::EmptyBlock => f.write_str("a block must have at least one row"),
            Self::ZeroPivot { row } => {
                write!(f, "zero pivot in row {}, counted from one", nth(row))
            }
            Self::MissingDiagonal { row } => {
                write!(f, "row {}, counted from one, stores no diagonal entry", nth(row))
            }
            Self::FixedTwice { row } => {
                write!(f, "unknown {}, counted from one, is fixed to two values", nth(row))
            }
            Self::NotPositive { row } => {
                write!(f, "the pivot in row {}, counted from one, is not positive", nth(row))
            }
            Self::Unsorted { row } => {
                write!(f, "row {}, counted from one, is not sorted or repeats a column", nth(row))
            }
            Self::NotPermutation { position } => {
                write!(f, "element {position} of the permutation is out of range or repeated")
            }
            Self::BothTriangles => f.write_str(
                "the matrix has entries on both sides of its diagonal, and no fill mode is named",
            ),
            Self::ForeignAnalysis => f.write_str("the analysis is that of another pattern"),
            Self::Singular { system, row } => {
                let (system, row) = (nth(system), nth(row));
                write!(f, "system {system} has a zero pivot in row {row}, both counted from one")
            }
            Self::Budget { needed, budget } => {
                write!(
                    f,
                    "the work needs {needed} bytes or more, but the memory budget is {budget}"
                )
            }
            Self::NotHermitian { row, col } => {
                let (row, col) = (nth(row), nth(col));
                write!(
                    f,
                    "the matrix is not symmetric or Hermitian: ({row}, {col}) does not match ({col}, {row})"
                )
            }
            Self::NotConverged(reason) => write!(f, "the solver has not converged: {reason}"),
            Self::NotSquare => f.write_str("the matrix is not square"),
            Self::IndexOverflow => f.write_str("the matrix is too large for its index types"),
            Self::Capacity { needed } => write!(f, "the storage cannot hold {needed} elements"),
            Self::Duplicate { row, col } => {
                write!(f, "position ({}, {}) is stored twice", nth(row), nth(col))
            }
            Self::BothSides { row, col } => {
                let (row, col) = (nth(row), nth(col));
                write!(f, "both ({row}, {col}) and ({col}, {row}) are stored in a symmetric matrix")
            }
            Self::SkewDiagonal { row } => {
                write!(
                    f,
                    "the value at ({0}, {0}) of a skew-symmetric matrix must be zero",
                    nth(row)
                )
            }
            Self::ValueOverflow { row, col } => {
                write!(f, "the value at ({}, {}) is too large for its type", nth(row), nth(col))
            }
            Self::NotFinite { row } => write!(
                f,
                "row {} of the result, counted from one, overflows to infinity or NaN",
                nth(row)
            ),
            Self::Unsupported { what, with } => write!(f, "`{what}` cannot be used with `{with}`"),
            #[cfg(feature = "file-errors")]
            Self::File(message) => f.write_str(message.as_str()),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for Error {}
