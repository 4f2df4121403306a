//! Errors of every kind as `sparsely_error`s.

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use sparsely_capi_common::error::{Detail, Fault, Report, Status, TEXT_BYTES};
use sparsely_capi_common::header::remedy_flag;
use sparsely_capi_common::misuse::Misuse;
use sparsely_std::mtx::Place;
use sparsely_std::{Error, FileError, FileErrorKind, FixedVec};

#[derive(Clone)]
pub struct Failure(Box<Report>);

impl Failure {
    /// Formats `cause` now, because the error outlives whatever `cause` borrows.
    pub fn with_text(status: Status, place: Option<Place>, cause: &dyn Display) -> Self {
        let mut message = place.map_or_else(|| cause.to_string(), |at| format!("{at}: {cause}"));
        if message.len() > TEXT_BYTES {
            let cut = (0..=TEXT_BYTES - 3).rfind(|&at| message.is_char_boundary(at));
            message.replace_range(cut.unwrap_or(0).., "...");
        }
        let text = FixedVec::try_from(message.as_bytes()).unwrap_or_default();
        Self(Box::new(Report::new(status, place, Detail::Text(text))))
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self(Box::new(fault.into()))
    }
}

impl From<Misuse> for Failure {
    fn from(misuse: Misuse) -> Self {
        Fault::from(misuse).into()
    }
}

impl From<&'static str> for Failure {
    fn from(message: &'static str) -> Self {
        Fault::from(message).into()
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Fault::from(error).into()
    }
}

impl From<FileError> for Failure {
    fn from(error: FileError) -> Self {
        let status = match error.kind() {
            FileErrorKind::Parse(error) => return Self(Box::new(error.clone().into())),
            FileErrorKind::Io(_) => Status::Io,
            FileErrorKind::Memory(_) => Status::OutOfMemory,
            FileErrorKind::Matrix(error) => Fault::from(*error).status(),
            FileErrorKind::Header(_) | FileErrorKind::Mismatch(_) => Status::BadMatrix,
            FileErrorKind::Encode(_) | FileErrorKind::Unsuitable(_) => Status::Unsupported,
            FileErrorKind::Ending { .. } => Status::Unsupported,
            _ => Status::BadFile,
        };
        let mut failure = Self::with_text(status, error.place(), error.kind());
        failure.0.remedy = remedy_flag(error.remedy());
        failure
    }
}

/// The status of `work`, whose failure goes to `error`. Not even a bug unwinds into C.
///
/// # Safety
/// `error` is null or valid.
pub unsafe fn guard(error: *mut Report, work: impl FnOnce() -> Result<(), Failure>) -> Status {
    let bug = |_| Err(Failure::with_text(Status::Internal, None, &"sparsely has a bug"));
    match catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(bug) {
        Ok(()) => Status::Ok,
        // SAFETY: the caller's pointer is valid.
        Err(Failure(report)) => unsafe { report.deliver(error) },
    }
}
