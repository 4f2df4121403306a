//! What a library has to say but must not print.

use std::fmt;

use crate::mtx;

/// What [`Settings::report_to`](crate::Settings::report_to) hands to its sink.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Report<'a> {
    /// The input is odd, but has one meaning.
    Warning(Warning<'a>),
    /// A dump or a timing that was asked for.
    Diagnostic(&'a dyn fmt::Display),
    /// Part of a file has been read.
    #[non_exhaustive]
    Progress {
        /// The bytes so far.
        done: u64,
        /// The bytes in all, if that is known.
        total: Option<u64>,
    },
}

/// Something odd that does not stop the work. It prints as a sentence.
#[derive(Clone, Copy)]
pub struct Warning<'a> {
    message: &'a dyn fmt::Display,
    in_text: Option<mtx::Warning>,
}

impl<'a> Warning<'a> {
    #[doc(hidden)]
    pub fn new(message: &'a dyn fmt::Display) -> Self {
        Self { message, in_text: None }
    }

    /// What is odd and where, if the warning is about Matrix Market text.
    pub fn in_text(&self) -> Option<mtx::Warning> {
        self.in_text
    }
}

impl<'a> From<&'a mtx::Warning> for Warning<'a> {
    fn from(warning: &'a mtx::Warning) -> Self {
        Self { message: warning, in_text: Some(*warning) }
    }
}

impl fmt::Display for Warning<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message.fmt(f)
    }
}

impl fmt::Debug for Warning<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Warning({self})")
    }
}

impl fmt::Debug for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Warning(warning) => fmt::Debug::fmt(warning, f),
            Self::Diagnostic(text) => write!(f, "Diagnostic({text})"),
            Self::Progress { done, total } => write!(f, "Progress({done} of {total:?})"),
        }
    }
}
