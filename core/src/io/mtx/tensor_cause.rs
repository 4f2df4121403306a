//! The causes that only the parser of `.tns` files gives. It shares the error type of this one.

use core::fmt;

/// The reasons to refuse a `.tns` file that do not apply to Matrix Market.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum TensorCause {
    /// The file has neither a header nor an entry.
    Empty,
    /// The line of sizes does not have one for each dimension.
    SizeCount {
        /// The rank in the first line.
        rank: u64,
        /// The count on the line.
        found: u64,
    },
    /// The line of the rank or of the count in Tensor Toolbox's header has more than one number.
    NotAlone,
    /// The line of an entry has the wrong count of fields.
    FieldCount {
        /// The count that the rank or the first entry asks for.
        expected: u64,
        /// The count on the line.
        found: u64,
    },
    /// A coordinate lies outside the tensor.
    Outside {
        /// The size of its dimension.
        limit: u64,
    },
    /// The parser's storage cannot hold the coordinates of one entry.
    RankTooHigh,
}

impl fmt::Display for TensorCause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Empty => f.write_str("the tensor has neither a header nor an entry"),
            Self::SizeCount { rank, found } => {
                write!(f, "the first line gives rank {rank}, but {found} sizes follow")
            }
            Self::NotAlone => f.write_str("this line of the header must hold nothing more"),
            Self::FieldCount { expected, found } => {
                write!(f, "an entry of this tensor has {expected} fields, not {found}")
            }
            Self::Outside { limit } => {
                write!(f, "the coordinate lies outside its dimension, whose size is {limit}")
            }
            Self::RankTooHigh => f.write_str("the rank is too high for the storage"),
        }
    }
}
