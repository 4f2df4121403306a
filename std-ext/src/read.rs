//! From a path or any [`Read`] to a matrix.

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::descriptor::IndexBase;
use crate::input::Input;
use crate::mtx::{Banner, Header, ParseOptions};
use crate::text::Preamble;
use crate::{FileError, Load, Settings};

/// Loads the matrix at `path`, with its symmetry expanded.
///
/// ```no_run
/// let a: sparsely_std::CsrVec<f64> = sparsely_std::load("matrix.mtx.gz")?;
/// # Ok::<(), sparsely_std::FileError>(())
/// ```
///
/// # Errors
/// As [`Reader::open`] and [`Reader::load`].
pub fn load<M: Load>(path: impl AsRef<Path>) -> Result<M, FileError> {
    Reader::open(path, ReadOptions::new(), &Settings::new())?.load()
}

/// Loads the matrix that `source` holds, with its symmetry expanded.
///
/// ```
/// let text = "%%MatrixMarket matrix coordinate real symmetric\n2 2 1\n2 1 0.5\n";
/// let a: sparsely_std::CsrVec<f32> = sparsely_std::load_from(text.as_bytes())?;
/// assert_eq!(a.values(), [0.5, 0.5]);
/// # Ok::<(), sparsely_std::FileError>(())
/// ```
///
/// # Errors
/// As [`Reader::new`] and [`Reader::load`].
pub fn load_from<M: Load>(source: impl Read) -> Result<M, FileError> {
    Reader::new(source, ReadOptions::new(), &Settings::new())?.load()
}

/// How to read a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct ReadOptions {
    pub(crate) parse: ParseOptions,
    pub(crate) refuse_duplicates: bool,
    keep_comments: bool,
}

macro_rules! parse_options {
    ($($(#[$meta:meta])* $option:ident: $type:ty;)+) => {$(
        $(#[$meta])*
        pub const fn $option(self, $option: $type) -> Self {
            Self { parse: self.parse.$option($option), ..self }
        }
    )+};
}

impl ReadOptions {
    /// Reads a file as it describes itself, expands its symmetry, and drops its comments.
    pub const fn new() -> Self {
        Self {
            parse: ParseOptions::new().expand(true),
            refuse_duplicates: false,
            keep_comments: false,
        }
    }

    parse_options! {
        /// The index of the file's first row and column. A loaded matrix counts from zero.
        index_base: IndexBase;
        /// Skips what follows the value on the lines of a coordinate file.
        ignore_extra_columns: bool;
        /// Disregards the banner's symmetry.
        as_general: bool;
        /// Takes it on trust that a file with entries on both sides stores each pair once.
        /// Only reading that keeps no entries needs this; loading always checks.
        trust_symmetry: bool;
        /// Reads the file as if it had this banner.
        banner: Banner;
        /// Whether to add the mirror images that a symmetry stands for, or give what is stored.
        expand: bool;
    }

    /// Makes a position that is stored twice an error. Otherwise its values add up.
    pub const fn refuse_duplicates(self, refuse_duplicates: bool) -> Self {
        Self { refuse_duplicates, ..self }
    }

    /// Keeps the comments before the data, for [`Reader::comments`].
    pub const fn keep_comments(self, keep_comments: bool) -> Self {
        Self { keep_comments, ..self }
    }
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self::new()
    }
}

/// A file whose header has been read, so that the types of the matrix can be chosen to suit it.
///
/// gzip and UTF-16 are recognised by content.
#[derive(Debug)]
pub struct Reader<'a> {
    pub(crate) preamble: Preamble<'a>,
    pub(crate) options: ReadOptions,
    pub(crate) settings: Settings,
    path: Option<PathBuf>,
}

impl<'a> Reader<'a> {
    /// Reads the header of the file at `path`.
    ///
    /// # Errors
    /// The file cannot be read, or its header is refused.
    pub fn open(
        path: impl AsRef<Path>,
        options: ReadOptions,
        settings: &Settings,
    ) -> Result<Self, FileError> {
        let path = path.as_ref();
        let reader = Self::start(Input::open(path, settings), options, settings);
        Ok(Self { path: Some(path.into()), ..reader.map_err(|error| error.in_file(path))? })
    }

    /// Reads the header from `source`, which needs no buffer of its own.
    ///
    /// # Errors
    /// `source` fails, or the header is refused.
    pub fn new(
        source: impl Read + 'a,
        options: ReadOptions,
        settings: &Settings,
    ) -> Result<Self, FileError> {
        Self::start(Input::stream(source, None, settings), options, settings)
    }

    fn start(
        input: std::io::Result<Input<'a>>,
        options: ReadOptions,
        settings: &Settings,
    ) -> Result<Self, FileError> {
        let preamble = Preamble::read(input?, options.parse, options.keep_comments, settings)?;
        Ok(Self { preamble, options, settings: settings.clone(), path: None })
    }

    /// What the file says of itself.
    pub fn header(&self) -> Header {
        self.preamble.header
    }

    /// The [kept](ReadOptions::keep_comments) comments, each without its `%` and with a newline.
    pub fn comments(&self) -> &[u8] {
        &self.preamble.comments
    }

    /// Reads the rest of the file into a matrix.
    ///
    /// # Errors
    /// The file cannot be read or is refused, or the matrix does not fit its types or the memory.
    pub fn load<M: Load>(self) -> Result<M, FileError> {
        self.named(M::load)
    }

    /// Reads the rest of the file for its faults, as `f64` or complex `f64`.
    ///
    /// It keeps no entries, unless it must look for duplicates or for a pair on both sides. For
    /// the latter it reads a file a second time, and refuses a stream that it does not trust.
    ///
    /// # Errors
    /// The file cannot be read or is refused.
    pub fn check(self) -> Result<(), FileError> {
        let again = self.path.clone().filter(|path| path.is_file());
        self.named(|reader| crate::check::check(reader, again))
    }

    fn named<R>(mut self, work: impl FnOnce(Self) -> Result<R, FileError>) -> Result<R, FileError> {
        match self.path.take() {
            Some(path) => work(self).map_err(|error| error.in_file(path)),
            None => work(self),
        }
    }
}
