//! FROSTT's `.tns` text for sparse tensors of any rank: a push-style [`Parser`] and a [`Writer`].
//!
//! Each line holds an entry's coordinates, counted from 1, and its value; `#` starts a comment.
//! The *extended* form opens with a line of the rank and the entry count, and a line of the sizes.
//! Only that form can hold a complex value, as two numbers. Numbers are as in [`mtx`](crate::mtx).
//! Tensor Toolbox's form of it opens with lines of `sptensor`, the rank, the sizes and the count.
//!
//! ```
//! use sparsely_core::FixedVec;
//! use sparsely_core::tns::{Event, ParseOptions, Parser};
//!
//! let mut text = &b"1 2 3 0.5\n4 1 1 -2\n"[..];
//! let mut parser = Parser::<f32, FixedVec<u64, 8>>::new(ParseOptions::new());
//! assert_eq!(parser.feed(&mut text)?, Some(Event::Entry(0.5)));
//! assert_eq!(parser.coordinates(), [0, 1, 2]);
//! while parser.feed(&mut text)?.is_some() || parser.finish()?.is_some() {}
//! assert_eq!(parser.shape(), [4, 2, 3]);
//! # Ok::<(), sparsely_core::mtx::Error>(())
//! ```

mod parser;
mod writer;

pub use super::mtx::tensor_cause::TensorCause as Cause;
pub use parser::{Event, Parser};
pub use writer::Writer;

use crate::descriptor::IndexBase;
use crate::mtx::Rounding;

/// Whether a file opens with its rank, entry count and sizes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Form {
    /// It does not. Each size is the largest coordinate in its place.
    Plain,
    /// It does, as MLIR needs.
    Extended,
}

/// How to read a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct ParseOptions {
    index_base: IndexBase,
    plain: bool,
    trust_indices: bool,
    rounding: Rounding,
}

impl ParseOptions {
    /// Coordinates count from 1, and a first line of two whole numbers opens the extended form.
    pub const fn new() -> Self {
        Self {
            index_base: IndexBase::One,
            plain: false,
            trust_indices: false,
            rounding: Rounding::Any,
        }
    }

    /// The file's first coordinate. Entries always count from zero.
    pub const fn index_base(self, index_base: IndexBase) -> Self {
        Self { index_base, ..self }
    }

    /// Takes the first line for an entry, as a plain file of rank 1 with whole values needs.
    pub const fn plain(self, plain: bool) -> Self {
        Self { plain, ..self }
    }

    /// Takes it on trust that a coordinate or a size such as `1e+05` was not rounded.
    pub const fn trust_indices(self, trust_indices: bool) -> Self {
        Self { trust_indices, ..self }
    }

    /// Refuses some roundings of values.
    pub const fn rounding(self, rounding: Rounding) -> Self {
        Self { rounding, ..self }
    }
}

impl Default for ParseOptions {
    fn default() -> Self {
        Self::new()
    }
}
