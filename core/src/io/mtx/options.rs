//! The options of the parser.

use super::{Banner, Rounding};
use crate::Symmetry;
use crate::descriptor::IndexBase;

/// How to read a file. Each [`Remedy`](super::Remedy) names one of these options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct ParseOptions {
    pub(super) index_base: IndexBase,
    pub(super) ignore_extra_columns: bool,
    pub(super) as_general: bool,
    pub(super) trust_symmetry: bool,
    pub(super) trust_indices: bool,
    pub(super) expand: bool,
    pub(super) banner: Option<Banner>,
    pub(super) rounding: Rounding,
}

impl ParseOptions {
    /// Reads a file as it describes itself, and gives the whole matrix: a symmetry is expanded.
    pub const fn new() -> Self {
        Self {
            index_base: IndexBase::One,
            ignore_extra_columns: false,
            as_general: false,
            trust_symmetry: false,
            trust_indices: false,
            expand: true,
            banner: None,
            rounding: Rounding::Any,
        }
    }

    /// The index of the file's first row and column. Entries always count from zero.
    pub const fn index_base(self, index_base: IndexBase) -> Self {
        Self { index_base, ..self }
    }

    /// Skips what follows the value on the lines of a coordinate file.
    pub const fn ignore_extra_columns(self, ignore_extra_columns: bool) -> Self {
        Self { ignore_extra_columns, ..self }
    }

    /// Disregards the banner's symmetry.
    pub const fn as_general(self, as_general: bool) -> Self {
        Self { as_general, ..self }
    }

    /// Follows each entry off the diagonal of a file with a symmetry by its mirror image, which is
    /// the default. Otherwise only the stored entries are given.
    ///
    /// A parser keeps no entries, so it cannot see a pair that is stored on both sides. It stops
    /// at the first entry on a second side, unless told to [trust](Self::trust_symmetry) the file.
    pub const fn expand(self, expand: bool) -> Self {
        Self { expand, ..self }
    }

    /// Takes it on trust that a file with entries on both sides stores each pair once.
    pub const fn trust_symmetry(self, trust_symmetry: bool) -> Self {
        Self { trust_symmetry, ..self }
    }

    /// Takes it on trust that an index or a size such as `1e+05`, as R writes it, was not rounded.
    pub const fn trust_indices(self, trust_indices: bool) -> Self {
        Self { trust_indices, ..self }
    }

    /// Reads the file as if it had this banner. One that it does have is then a comment.
    pub const fn banner(self, banner: Banner) -> Self {
        Self { banner: Some(banner), ..self }
    }

    /// Refuses some roundings of values.
    pub const fn rounding(self, rounding: Rounding) -> Self {
        Self { rounding, ..self }
    }

    /// The banner that a file with this one is read by.
    pub(super) const fn apply(&self, banner: Banner) -> Banner {
        if self.as_general { Banner { symmetry: Symmetry::General, ..banner } } else { banner }
    }

    /// The roundings that are allowed.
    pub const fn get_rounding(&self) -> Rounding {
        self.rounding
    }

    /// The index of the file's first row and column.
    pub const fn get_index_base(&self) -> IndexBase {
        self.index_base
    }

    /// Whether entries are followed by their mirror images.
    pub const fn get_expand(&self) -> bool {
        self.expand
    }

    /// Whether entries on both sides of the diagonal are taken on trust.
    pub const fn get_trust_symmetry(&self) -> bool {
        self.trust_symmetry
    }

    /// Whether indices such as `1e+05` are taken on trust.
    pub const fn get_trust_indices(&self) -> bool {
        self.trust_indices
    }

    /// Whether what follows a value is skipped.
    pub const fn get_ignore_extra_columns(&self) -> bool {
        self.ignore_extra_columns
    }

    /// Whether the file's symmetry is disregarded.
    pub const fn get_as_general(&self) -> bool {
        self.as_general
    }
}

impl Default for ParseOptions {
    fn default() -> Self {
        Self::new()
    }
}
