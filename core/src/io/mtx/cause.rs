//! Every reason to refuse a file, with its wording and its remedy.

use core::fmt;

use super::{BannerWord, Lookalike};
use crate::Value;
use crate::text::NumberFault;

/// Why a file was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
// The tag would otherwise be as wide as the counts, and take two registers on a 32-bit chip.
#[repr(u32)]
pub enum Cause {
    /// The file does not start with `%%MatrixMarket`.
    NoBanner(Lookalike),
    /// A word of the banner is not one that may stand there.
    UnknownWord(BannerWord),
    /// The banner ends before this word.
    MissingWord(BannerWord),
    /// A [`Banner`](super::Banner) that is given as a string goes on after its symmetry.
    ExtraBannerWords,
    /// A banner follows the size line, or contradicts the symmetry of the first.
    SecondBanner,
    /// An array cannot be a pattern.
    ArrayPattern,
    /// A pattern cannot be skew-symmetric.
    SkewPattern,
    /// The file ends before its size line.
    NoSize,
    /// The size line has the wrong count of numbers.
    SizeCount {
        /// The count that the banner asks for.
        expected: u64,
        /// The count on the line.
        found: u64,
    },
    /// A size is not a whole number from zero to `u64::MAX`.
    NotASize,
    /// An array has 2^64 values or more.
    TooManyValues,
    /// A matrix with a symmetry is not square.
    NotSquare {
        /// Its rows.
        rows: u64,
        /// Its columns.
        cols: u64,
    },
    /// A word is not a number.
    NotANumber,
    /// A word is longer than the parser has room for.
    TooLong {
        /// The room, in bytes.
        limit: usize,
    },
    /// An index or a size, such as `1e+01`, has no digit in the units place.
    Rounded,
    /// An index is not a whole number.
    FractionalIndex,
    /// An index is 0 in a file that counts from 1.
    ZeroIndex,
    /// An index lies outside the matrix.
    IndexOutside {
        /// Whether it names a column rather than a row.
        is_column: bool,
        /// How many of those the matrix has.
        limit: u64,
    },
    /// The line of an entry has the wrong count of fields.
    FieldCount {
        /// The count that the banner asks for.
        expected: u64,
        /// The count on the line.
        found: u64,
    },
    /// A line of a two-dimensional array has several values, whose order cannot be known.
    SeveralValues,
    /// The file ends early.
    TooFewEntries {
        /// The count in the header.
        declared: u64,
        /// The count in the file.
        found: u64,
    },
    /// The file goes on after its last entry.
    TooManyEntries {
        /// The count in the header.
        declared: u64,
        /// The count in the file.
        found: u64,
    },
    /// A NUL or Ctrl-Z stands before the end of the data.
    EarlyPadding,
    /// A value lies outside the range of the type that it is read into.
    OutOfRange {
        /// The name of the type.
        target: &'static str,
    },
    /// The mirror image of a value does.
    MirrorOutOfRange {
        /// The name of the type.
        target: &'static str,
    },
    /// An integer would be rounded, and the options forbid that.
    RoundedInteger {
        /// The name of the type.
        target: &'static str,
    },
    /// A value would be rounded to zero, and the options forbid that.
    Underflow {
        /// The name of the type.
        target: &'static str,
    },
    /// A value is no integer, but is read into an integer type.
    NotAnInteger {
        /// The name of the type.
        target: &'static str,
    },
    /// A complex file is read into a real type.
    ComplexForReal {
        /// The name of the type.
        target: &'static str,
    },
    /// A skew-symmetric file has a diagonal entry that is not zero.
    SkewDiagonal,
    /// A file that is being expanded has entries on both sides of the diagonal.
    SecondSide,
    /// A fault that only a `.tns` file can have.
    Tensor(super::tensor_cause::TensorCause),
}

/// The [option](super::ParseOptions) that reads a refused file, if it is what its writer meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Remedy {
    /// [`index_base`](super::ParseOptions::index_base), with zero.
    IndexBaseZero,
    /// [`ignore_extra_columns`](super::ParseOptions::ignore_extra_columns).
    IgnoreExtraColumns,
    /// [`as_general`](super::ParseOptions::as_general).
    AsGeneral,
    /// [`trust_symmetry`](super::ParseOptions::trust_symmetry).
    TrustSymmetry,
    /// [`banner`](super::ParseOptions::banner).
    Banner,
    /// [`trust_indices`](super::ParseOptions::trust_indices).
    TrustIndices,
    /// `ReadOptions::recount` of `sparsely-std`, which reads a file twice.
    Recount,
}

impl Cause {
    /// Why a word is no value of type `T`.
    pub(crate) const fn of_value<T: Value>(fault: NumberFault) -> Self {
        match fault {
            NumberFault::Malformed => Self::NotANumber,
            NumberFault::Fractional => Self::NotAnInteger { target: T::NAME },
            _ => Self::OutOfRange { target: T::NAME },
        }
    }

    /// Why a word is no index, where `outside` stands for a whole number that no `u64` holds.
    pub(crate) const fn of_index(fault: NumberFault, outside: Self) -> Self {
        match fault {
            NumberFault::Malformed => Self::NotANumber,
            NumberFault::Fractional => Self::FractionalIndex,
            NumberFault::Rounded => Self::Rounded,
            NumberFault::OutOfRange | NumberFault::Negative => outside,
        }
    }

    pub(super) const fn remedy(self) -> Option<Remedy> {
        Some(match self {
            Self::ZeroIndex => Remedy::IndexBaseZero,
            Self::FieldCount { expected, found } if found > expected => Remedy::IgnoreExtraColumns,
            Self::NotSquare { .. } | Self::SkewDiagonal | Self::SkewPattern => Remedy::AsGeneral,
            Self::SecondSide => Remedy::TrustSymmetry,
            Self::Rounded => Remedy::TrustIndices,
            Self::NoBanner(Lookalike::Text) | Self::UnknownWord(_) | Self::MissingWord(_) => {
                Remedy::Banner
            }
            _ => return None,
        })
    }

    /// Formats the message, with `word` standing for the word at fault.
    pub(super) fn explain(
        self,
        f: &mut fmt::Formatter<'_>,
        word: &dyn fmt::Display,
    ) -> fmt::Result {
        match self {
            Self::NoBanner(lookalike) => write!(f, "no banner: {}", lookalike.description()),
            Self::UnknownWord(role) => write!(f, "{word} is not a known {}", choices(role)),
            Self::MissingWord(role) => write!(f, "the banner ends before its {}", choices(role)),
            Self::ExtraBannerWords => write!(f, "{word} follows the banner's last word"),
            Self::SecondBanner => f.write_str("a second banner: two files may have run together"),
            Self::ArrayPattern => f.write_str("an array cannot be a pattern"),
            Self::SkewPattern => f.write_str("a pattern cannot be skew-symmetric"),
            Self::NoSize => f.write_str("the file ends before its size line"),
            Self::SizeCount { expected, found } => {
                write!(f, "the size line has {}, but needs {expected}", Count(found, "number"))
            }
            Self::NotASize => write!(f, "{word} is not a size: a whole number from 0 to 2^64 - 1"),
            Self::TooManyValues => f.write_str("the array has more values than can be counted"),
            Self::NotSquare { rows, cols } => {
                write!(f, "the matrix has a symmetry, but is not square: it is {rows} x {cols}")
            }
            Self::NotANumber => write!(f, "{word} is not a number"),
            Self::TooLong { limit } => write!(f, "{word} is longer than the limit of {limit} bytes"),
            Self::Rounded => {
                write!(f, "{word} has no digit in the units place, so it may have been rounded")
            }
            Self::FractionalIndex => write!(f, "the index {word} is not a whole number"),
            Self::ZeroIndex => f.write_str("index 0, but indices start at 1: the file may be zero-based"),
            Self::IndexOutside { is_column, limit } => {
                let lane = if is_column { "column" } else { "row" };
                write!(f, "{lane} {word} lies outside the matrix, which has {}", Count(limit, lane))
            }
            Self::FieldCount { expected, found } => {
                write!(f, "the entry has {}, but the banner asks for {expected}", Count(found, "field"))
            }
            Self::SeveralValues => f.write_str(
                "several values on one line of a two-dimensional array: their order cannot be known",
            ),
            Self::TooFewEntries { declared, found } => {
                write!(f, "the file ends after {found} of its {declared} entries")
            }
            Self::TooManyEntries { declared, found } => {
                write!(f, "too many entries: the file declares {declared}, but holds {found}")
            }
            Self::EarlyPadding => {
                f.write_str("a NUL or Ctrl-Z before the end of the data: the file may be damaged")
            }
            Self::OutOfRange { target } => write!(f, "{word} is outside the range of {target}"),
            Self::MirrorOutOfRange { target } => {
                write!(f, "the mirror image of this entry is outside the range of {target}")
            }
            Self::RoundedInteger { target } => write!(f, "{target} would round the integer {word}"),
            Self::Underflow { target } => write!(f, "{target} would round {word} to zero"),
            Self::NotAnInteger { target } => write!(f, "{word} is not an integer, as {target} needs"),
            Self::ComplexForReal { target } => write!(f, "a complex file cannot be read as {target}"),
            Self::SkewDiagonal => f.write_str("the diagonal of a skew-symmetric matrix must be zero"),
            Self::Tensor(cause) => fmt::Display::fmt(&cause, f),
            Self::SecondSide => f.write_str(
                "entries stand on both sides of the diagonal, so a pair may be stored twice",
            ),
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.explain(f, &"the word")
    }
}

impl core::error::Error for Cause {}

const fn choices(role: BannerWord) -> &'static str {
    match role {
        BannerWord::Object => "object (matrix or vector)",
        BannerWord::Layout => "layout (coordinate or array)",
        BannerWord::Field => "field (real, integer, complex or pattern)",
        BannerWord::Symmetry => "symmetry (general, symmetric, skew-symmetric or hermitian)",
    }
}

/// A number and its noun.
struct Count(u64, &'static str);

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}{}", self.0, self.1, if self.0 == 1 { "" } else { "s" })
    }
}
