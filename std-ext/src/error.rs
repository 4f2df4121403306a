//! What can go wrong with a file.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use crate::mtx::{self, Banner, Place, Remedy, WriteError};
use crate::{Candidates, Error, Message, OutOfMemory, TextForm, binary};

/// The bytes of a line that an error shows.
pub(crate) const SHOWN: usize = 256;

/// Why a file could not be read or written. It prints as `FILE:LINE:COLUMN: cause`.
pub struct FileError(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: FileErrorKind,
    path: Option<PathBuf>,
    place: Option<Place>,
    line: Vec<u8>,
    banners: Vec<Banner>,
    forms: Vec<TextForm>,
    remedy: Option<Remedy>,
}

/// The cause of a [`FileError`].
#[derive(Debug)]
#[non_exhaustive]
pub enum FileErrorKind {
    /// The system, or a decoder, failed.
    Io(io::Error),
    /// The text was refused.
    Parse(mtx::Error),
    /// A file of another format than Matrix Market was refused, for this reason.
    Malformed(String),
    /// The file has a well-known format that is not read.
    #[non_exhaustive]
    Foreign {
        /// What the file is.
        format: &'static str,
        /// How to get its matrix into a format that is read.
        export: &'static str,
    },
    /// The entries do not make a matrix of the type asked for.
    Matrix(Error),
    /// The matrix is too large for the memory.
    Memory(OutOfMemory),
    /// The matrix cannot have the header that was asked for.
    Header(mtx::Cause),
    /// The matrix does not fit the header that was asked for.
    Mismatch(mtx::Mismatch),
    /// A binary file was refused.
    Binary(binary::Error),
    /// A binary format cannot hold the matrix.
    Encode(binary::WriteError<std::convert::Infallible>),
    /// Not exactly one of these members of an archive is the one to read.
    Member(Candidates),
    /// Not exactly one of these records is the one to read.
    Record(Candidates),
    /// The output's name has an ending that stands for another format than would be written.
    Ending {
        /// That ending, without its dot.
        found: String,
        /// The endings that would do.
        suitable: &'static [&'static str],
    },
    /// A tensor of this rank is no matrix.
    Rank(usize),
    /// A tensor stores this position twice, and duplicates are refused.
    TensorDuplicate(Vec<u64>),
    /// `f32` would round a value of a binary file to zero, and the options forbid that.
    Underflow {
        /// Its row, counted from zero.
        row: u64,
        /// Its column.
        col: u64,
    },
    /// The source or the format cannot do what was asked, for this reason.
    Unsuitable(&'static str),
}

impl FileError {
    /// The cause.
    pub fn kind(&self) -> &FileErrorKind {
        &self.0.kind
    }

    /// The file, if it was opened by its path.
    pub fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// The place in the text, if one place is at fault.
    pub fn place(&self) -> Option<Place> {
        self.0.place
    }

    /// The first bytes of the line at fault; empty if there is none to show.
    pub fn line(&self) -> &[u8] {
        &self.0.line
    }

    /// The option that would read the file, if there is one.
    pub fn remedy(&self) -> Option<Remedy> {
        match self.kind() {
            _ if self.0.remedy.is_some() => self.0.remedy,
            FileErrorKind::Parse(error) => error.remedy(),
            FileErrorKind::Matrix(Error::BothSides { .. }) => Some(Remedy::AsGeneral),
            _ => None,
        }
    }

    /// The [banners](crate::ReadOptions::banner) that the file may have been meant to have, judged
    /// by its start. If there are several, only its writer knows which is right.
    pub fn banners(&self) -> &[Banner] {
        &self.0.banners
    }

    /// The [forms](crate::ReadOptions::text) in which the start of a text without a banner reads,
    /// from the most to the least particular.
    pub fn text_forms(&self) -> &[TextForm] {
        &self.0.forms
    }

    /// Names the file, unless it has a name already.
    #[must_use]
    pub fn in_file(mut self, path: impl Into<PathBuf>) -> Self {
        self.0.path.get_or_insert_with(|| path.into());
        self
    }

    pub(crate) fn at(mut self, place: Place) -> Self {
        self.0.place = Some(place);
        self
    }

    pub(crate) fn suggesting(mut self, banners: impl IntoIterator<Item = Banner>) -> Self {
        self.0.banners.extend(banners);
        self
    }

    pub(crate) fn fitting(mut self, forms: Vec<TextForm>) -> Self {
        self.0.forms = forms;
        self
    }

    pub(crate) fn remedied_by(mut self, remedy: Remedy) -> Self {
        self.0.remedy = Some(remedy);
        self
    }

    pub(crate) fn with_line(mut self, line: &[u8]) -> Self {
        self.0.line = line.to_vec();
        self
    }
}

impl From<FileErrorKind> for FileError {
    fn from(kind: FileErrorKind) -> Self {
        let place =
            if let FileErrorKind::Parse(error) = &kind { Some(error.place()) } else { None };
        let (path, line, banners, forms, remedy) = Default::default();
        Self(Box::new(Details { kind, path, place, line, banners, forms, remedy }))
    }
}

macro_rules! causes {
    ($($kind:ident($cause:ty)),+) => {$(
        impl From<$cause> for FileError {
            fn from(cause: $cause) -> Self {
                FileErrorKind::$kind(cause).into()
            }
        }
    )+};
}

causes!(Parse(mtx::Error), Memory(OutOfMemory), Header(mtx::Cause));
causes!(Binary(binary::Error));

impl From<Error> for FileError {
    fn from(error: Error) -> Self {
        match error {
            Error::Budget { needed, budget } => OutOfMemory::new(needed, Some(budget)).into(),
            _ => FileErrorKind::Matrix(error).into(),
        }
    }
}

/// For `?` in a function that returns [`Error`]. A file's own error has more detail.
impl From<FileError> for Error {
    fn from(error: FileError) -> Self {
        // The message is short, so a long path is replaced by the file's name.
        let (message, FileError(mut details)) = (error.to_string(), error);
        if message.len() <= Message::CAPACITY {
            return Self::File(Message::new(&message));
        }
        details.path = details.path.as_deref().and_then(Path::file_name).map(PathBuf::from);
        Self::File(Message::new(&FileError(details).to_string()))
    }
}

impl From<io::Error> for FileError {
    fn from(error: io::Error) -> Self {
        error.downcast().map_or_else(FileErrorKind::Io, FileErrorKind::Member).into()
    }
}

impl From<binary::WriteError<io::Error>> for FileError {
    fn from(error: binary::WriteError<io::Error>) -> Self {
        error.into_sink().map_or_else(|other| FileErrorKind::Encode(other).into(), Self::from)
    }
}

impl From<WriteError<io::Error>> for FileError {
    fn from(error: WriteError<io::Error>) -> Self {
        match error {
            WriteError::Sink(error) => error.into(),
            WriteError::Mismatch { mismatch, .. } => FileErrorKind::Mismatch(mismatch).into(),
            other => io::Error::other(other).into(),
        }
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = self.path() {
            write!(f, "{}:{}", path.display(), if self.place().is_none() { " " } else { "" })?;
        }
        match (self.kind(), self.place()) {
            (FileErrorKind::Parse(error), _) => {
                error.fmt(f)?;
                self.text_forms().iter().enumerate().try_for_each(|(number, form)| {
                    let joint = if number == 0 { "; it looks like" } else { " or" };
                    write!(f, "{joint} {}", form.description())
                })
            }
            (kind, Some(place)) => write!(f, "{place}: {kind}"),
            (kind, None) => kind.fmt(f),
        }
    }
}

impl fmt::Display for FileErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Io(error) => error.fmt(f),
            Self::Parse(error) => error.fmt(f),
            Self::Malformed(reason) => f.write_str(reason),
            Self::Foreign { format, export } => {
                write!(f, "this looks like {format}, which is not read: {export}")
            }
            Self::Matrix(error) => error.fmt(f),
            Self::Memory(error) => error.fmt(f),
            Self::Header(cause) => cause.fmt(f),
            Self::Mismatch(mismatch) => mismatch.fmt(f),
            Self::Binary(error) => error.fmt(f),
            Self::Encode(error) => error.fmt(f),
            Self::Member(all) => write!(f, "no single member is the one to read, among: {all}"),
            Self::Record(all) => write!(f, "no single record is the one to read, among: {all}"),
            Self::Ending { found, suitable } => {
                write!(f, "this output cannot be written as .{found}; ")?;
                write!(f, "its name may end in .{}", suitable.join(", ."))
            }
            Self::Rank(rank) => write!(f, "a tensor of rank {rank} is not a matrix"),
            Self::TensorDuplicate(position) => {
                let words: Vec<_> = position.iter().map(|index| (index + 1).to_string()).collect();
                write!(f, "position ({}) is stored twice", words.join(", "))
            }
            Self::Underflow { row, col } => {
                write!(f, "f32 would round the value at ({}, {}) to zero", row + 1, col + 1)
            }
            Self::Unsuitable(reason) => f.write_str(reason),
        }
    }
}

/// The message, which is what a `main` that returns this error prints.
impl fmt::Debug for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for FileError {}
