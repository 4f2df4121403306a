//! The choices of what to read, and how.

use std::ops::{Bound, RangeBounds};

use crate::TextForm;
use crate::descriptor::{IndexBase, Operation, Order};
use crate::io::mtx::Collector;
use crate::mtx::{Banner, ParseOptions, Rounding};

/// How to read a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct ReadOptions<'a> {
    pub(super) parse: ParseOptions,
    pub(super) has_banner: bool,
    pub(super) refuse_duplicates: bool,
    pub(super) keep_comments: bool,
    pub(super) member: Option<&'a str>,
    pub(super) record: Option<&'a str>,
    pub(super) record_order: Option<Order>,
    pub(super) plain_tensor: bool,
    pub(super) plain_vector: bool,
    pub(super) text: Option<TextForm>,
    pub(super) shape: Option<(u64, u64)>,
    pub(super) recount: bool,
    pub(super) operation: Operation,
    /// The start, and the end if there is one, of the rows and of the columns.
    pub(super) ranges: [(u64, Option<u64>); 2],
    pub(super) lean: bool,
}

macro_rules! parse_options {
    ($($(#[$meta:meta])* $option:ident: $type:ty;)+) => {$(
        $(#[$meta])*
        pub const fn $option(self, $option: $type) -> Self {
            Self { parse: self.parse.$option($option), ..self }
        }
    )+};
}

impl<'a> ReadOptions<'a> {
    /// Reads all of a file as it describes itself, expands its symmetry, and drops its comments.
    pub const fn new() -> Self {
        Self {
            parse: ParseOptions::new(),
            has_banner: false,
            refuse_duplicates: false,
            keep_comments: false,
            member: None,
            record: None,
            record_order: None,
            plain_tensor: false,
            plain_vector: false,
            text: None,
            shape: None,
            recount: false,
            operation: Operation::None,
            ranges: [(0, None); 2],
            lean: false,
        }
    }

    parse_options! {
        /// The index of a text file's first row and column. A loaded matrix counts from zero.
        index_base: IndexBase;
        /// Skips what follows the value on each line of a text file that lists positions.
        ignore_extra_columns: bool;
        /// Disregards the symmetry that the file declares.
        as_general: bool;
        /// Takes it on trust that a file with entries on both sides stores each pair once.
        /// Only reading that drops entries needs this; loading a whole matrix always checks.
        trust_symmetry: bool;
        /// Takes it on trust that an index such as `1e+05`, as R writes it, was not rounded.
        trust_indices: bool;
        /// Whether to add the mirror images that a symmetry stands for, or give what is stored.
        expand: bool;
        /// Refuses some roundings of values. For a binary file, the type is taken to be `f32`.
        rounding: Rounding;
    }

    /// Reads text as Matrix Market with this banner.
    pub const fn banner(self, banner: Banner) -> Self {
        Self { parse: self.parse.banner(banner), has_banner: true, ..self }
    }

    /// Reads text as a plain FROSTT tensor, which otherwise only a name with `.tns` reveals.
    pub const fn plain_tensor(self, plain_tensor: bool) -> Self {
        Self { plain_tensor, ..self }
    }

    /// Reads text without a banner in this form. Files that name their format are read as ever.
    ///
    /// ```
    /// use sparsely_std::{CsrVec, ReadOptions, Reader, Settings, TextForm};
    ///
    /// let options = ReadOptions::new().text(TextForm::Edges);
    /// let reader = Reader::new("# a path\n1 2\n2 3\n".as_bytes(), options, &Settings::new())?;
    /// let graph: CsrVec<f64> = reader.load()?;
    /// assert_eq!((graph.shape(), graph.nnz()), ((3, 3), 2));
    /// # Ok::<(), sparsely_std::FileError>(())
    /// ```
    pub const fn text(self, form: TextForm) -> Self {
        Self { text: Some(form), ..self }
    }

    /// The shape of such [`text`](Self::text). Otherwise it is the least that holds the entries.
    pub const fn shape(self, shape: (u64, u64)) -> Self {
        Self { shape: Some(shape), ..self }
    }

    /// Reads text with one number on each line as a column, as [`load`](super::load) does for a
    /// `Vec`.
    pub const fn plain_vector(self, plain_vector: bool) -> Self {
        Self { plain_vector, ..self }
    }

    /// Counts the entries of a Matrix Market coordinate file, and disregards its own count.
    ///
    /// The file is read twice, and a stream is first copied to a temporary file.
    pub const fn recount(self, recount: bool) -> Self {
        Self { recount, ..self }
    }

    /// Makes a position that is stored twice an error. Otherwise its values add up.
    pub const fn refuse_duplicates(self, refuse_duplicates: bool) -> Self {
        Self { refuse_duplicates, ..self }
    }

    /// Keeps the comments, for [`Reader::comments`](super::Reader::comments) and
    /// [`take_comments`](super::Reader::take_comments).
    ///
    /// An `%%AMGX` line loses the words that would be false in a copy of the matrix, such as
    /// `base0` and `rhs`, and `sorted` if it is transposed.
    pub const fn keep_comments(self, keep_comments: bool) -> Self {
        Self { keep_comments, ..self }
    }

    /// Reads the member of an archive whose path is, or ends in, `path`.
    ///
    /// Otherwise it is `NAME/NAME.mtx`, or else the only matrix. Outside an archive, this names a
    /// [`record`](Self::record).
    pub const fn member(self, path: &'a str) -> Self {
        Self { member: Some(path), ..self }
    }

    /// Reads the `rocSPARSEIO` record of this name, or else of this number, counted from 1.
    ///
    /// Otherwise it is the only record, or the only one that is no vector.
    pub const fn record(self, name: &'a str) -> Self {
        Self { record: Some(name), ..self }
    }

    /// Takes a dense record, or each block of one, to be stored in this order, whatever its label.
    pub const fn record_order(self, order: Order) -> Self {
        Self { record_order: Some(order), ..self }
    }

    /// Keeps only these rows of the file, counted from zero. The first of them becomes row 0.
    pub fn rows(self, rows: impl RangeBounds<u64>) -> Self {
        Self { ranges: [bounds(&rows), self.ranges[1]], ..self }
    }

    /// Keeps only these columns of the file, counted from zero. The first becomes column 0.
    pub fn cols(self, cols: impl RangeBounds<u64>) -> Self {
        Self { ranges: [self.ranges[0], bounds(&cols)], ..self }
    }

    /// Transposes what is kept.
    pub const fn operation(self, operation: Operation) -> Self {
        Self { operation, ..self }
    }

    /// Loads CSR or CSC by reading twice, in little more memory than the result takes.
    ///
    /// A stream is first copied to a temporary file.
    pub const fn lean(self, lean: bool) -> Self {
        Self { lean, ..self }
    }

    /// The collector for the comments that start with `mark`, if they are wanted.
    pub(super) fn collector(&self, mark: u8) -> Option<Collector> {
        const STALE: [&str; 5] = ["sorted", "base0", "diagonal", "rhs", "solution"];
        let stale = &STALE[usize::from(self.operation == Operation::None)..];
        self.keep_comments.then(|| Collector::new(mark, stale))
    }

    /// What is still needed once the file is open.
    pub(super) const fn without_names(self) -> ReadOptions<'static> {
        ReadOptions { member: None, record: None, ..self }
    }
}

fn bounds(range: &impl RangeBounds<u64>) -> (u64, Option<u64>) {
    let start = match range.start_bound() {
        Bound::Included(&start) => start,
        Bound::Excluded(&before) => before.saturating_add(1),
        Bound::Unbounded => 0,
    };
    match range.end_bound() {
        Bound::Included(&last) => (start, Some(last.saturating_add(1))),
        Bound::Excluded(&end) => (start, Some(end)),
        Bound::Unbounded => (start, None),
    }
}

impl Default for ReadOptions<'_> {
    fn default() -> Self {
        Self::new()
    }
}
