//! Status codes, and errors whose message is formatted only on request.

use core::ffi::c_char;
use core::fmt::{self, Write};

use sparsely_core::mtx::{self, Place};
use sparsely_core::solvers::Reason;
use sparsely_core::{Error, FixedVec};

use crate::header::remedy_flag;
use crate::memory::{Opaque, slice_mut};
use crate::misuse::Misuse;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
pub enum Status {
    Ok,
    InvalidArgument,
    Unsupported,
    BadFile,
    BadMatrix,
    Capacity,
    Overflow,
    ZeroPivot,
    Io,
    OutOfMemory,
    Internal,
    NotConverged,
    NeedMore,
}

/// Why a call failed.
#[derive(Clone, Copy, Debug)]
pub enum Fault {
    Misuse(Misuse),
    /// What only the hosted library can find wrong with an argument.
    Argument(&'static str),
    Unsupported(&'static str),
    /// The array that this field measures is too short.
    Capacity(&'static str, u64),
    Matrix(Error),
    NotConverged(Reason),
    NeedMore,
}

impl From<Misuse> for Fault {
    fn from(misuse: Misuse) -> Self {
        Self::Misuse(misuse)
    }
}

impl From<&'static str> for Fault {
    fn from(message: &'static str) -> Self {
        Self::Argument(message)
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Matrix(error)
    }
}

impl Fault {
    #[inline]
    pub fn status(&self) -> Status {
        match self {
            Self::Misuse(misuse) if misuse.is_unsupported() => Status::Unsupported,
            Self::Misuse(_) | Self::Argument(_) => Status::InvalidArgument,
            Self::Unsupported(_) | Self::Matrix(Error::Unsupported { .. }) => Status::Unsupported,
            Self::Capacity(..) => Status::Capacity,
            Self::Matrix(Error::IndexOverflow | Error::ValueOverflow { .. }) => Status::Overflow,
            Self::Matrix(Error::ZeroPivot { .. }) => Status::ZeroPivot,
            Self::Matrix(Error::Capacity { .. } | Error::Budget { .. }) => Status::OutOfMemory,
            Self::Matrix(_) => Status::BadMatrix,
            Self::NotConverged(_) => Status::NotConverged,
            Self::NeedMore => Status::NeedMore,
        }
    }
}

/// Fails unless `field`, the length of an array, is at least `needed`.
pub fn check_room(field: &'static str, len: usize, needed: usize) -> Result<(), Fault> {
    if len < needed { Err(Fault::Capacity(field, needed as u64)) } else { Ok(()) }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Misuse(misuse) => f.write_str(misuse.message()),
            Self::Argument(text) | Self::Unsupported(text) => f.write_str(text),
            Self::Capacity(name, needed) => write!(f, "`{name}` is too small: {needed} is enough"),
            Self::Matrix(error) => error.fmt(f),
            Self::NotConverged(reason) => reason.fmt(f),
            Self::NeedMore => f.write_str("the file is not whole yet"),
        }
    }
}

/// The longest message that an error can hold as text.
pub const TEXT_BYTES: usize = 200;

/// What a message is made from. All zero bytes are `None`.
#[derive(Clone, Debug)]
#[repr(u32)]
pub enum Detail {
    None,
    Fault(Fault),
    Parse(mtx::Error),
    Text(FixedVec<u8, TEXT_BYTES>),
}

/// `sparsely_error`.
#[derive(Clone)]
#[repr(C)]
pub struct Report {
    pub status: Status,
    pub remedy: u32,
    pub line: u64,
    pub column: u64,
    pub needed: u64,
    pub row: u64,
    pub detail: Opaque<Detail, 27>,
}

impl Report {
    #[inline]
    pub fn new(status: Status, place: Option<Place>, detail: Detail) -> Self {
        let (line, column) = place.map_or((0, 0), |place| (place.line, place.column));
        Self { status, remedy: 0, line, column, needed: 0, row: 0, detail: Opaque::new(detail) }
    }

    /// Copies this to `error`, unless that is null, and gives the status.
    #[inline]
    pub unsafe fn deliver(self, error: *mut Self) -> Status {
        let status = self.status;
        if !error.is_null() {
            // SAFETY: the caller's pointer is valid.
            unsafe { error.write(self) };
        }
        status
    }
}

impl From<Fault> for Report {
    #[inline]
    fn from(fault: Fault) -> Self {
        let (needed, row) = match fault {
            Fault::Capacity(_, needed) => (needed, 0),
            Fault::Matrix(Error::ZeroPivot { row }) => (0, row as u64),
            _ => (0, 0),
        };
        let mut report = Self::new(fault.status(), None, Detail::Fault(fault));
        (report.needed, report.row) = (needed, row);
        report
    }
}

impl From<mtx::Error> for Report {
    #[inline]
    fn from(error: mtx::Error) -> Self {
        let (place, remedy) = (error.place(), remedy_flag(error.remedy()));
        let mut report = Self::new(Status::BadFile, Some(place), Detail::Parse(error));
        report.remedy = remedy;
        report
    }
}

/// The status of `outcome`, whose fault goes to `error`.
#[inline(never)]
pub unsafe fn report_outcome(outcome: Result<(), Fault>, error: *mut Report) -> Status {
    // SAFETY: the caller's pointer is valid.
    outcome.map_or_else(|fault| unsafe { Report::from(fault).deliver(error) }, |()| Status::Ok)
}

#[unsafe(no_mangle)]
pub extern "C" fn sparsely_status_string(status: i32) -> *const c_char {
    let words = [
        c"success",
        c"invalid argument",
        c"unsupported",
        c"bad file",
        c"bad matrix",
        c"array too short",
        c"overflow",
        c"zero pivot",
        c"input or output failed",
        c"out of memory",
        c"internal fault",
        c"not converged",
        c"more input needed",
    ];
    words.get(status as usize).unwrap_or(&c"unknown status").as_ptr()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparsely_error_message(
    error: *const Report,
    buffer: *mut c_char,
    size: usize,
) -> usize {
    // SAFETY: the caller's pointers are valid, and an error is zeroed or was filled by `deliver`.
    let (detail, buffer) =
        unsafe { (error.as_ref().map(|error| error.detail.get()), slice_mut(buffer.cast(), size)) };
    let mut message = Truncated { buffer: buffer.unwrap_or_default(), len: 0 };
    match detail {
        // `Truncated` never fails.
        Some(Detail::Fault(fault)) => write!(message, "{fault}").unwrap_or(()),
        Some(Detail::Parse(error)) => write!(message, "{error}").unwrap_or(()),
        Some(Detail::Text(text)) => message.push(text),
        Some(Detail::None) | None => {}
    }
    message.terminate()
}

/// Keeps the bytes that fit, and counts them all.
struct Truncated<'a> {
    buffer: &'a mut [u8],
    len: usize,
}

impl Truncated<'_> {
    fn push(&mut self, bytes: &[u8]) {
        self.buffer.iter_mut().skip(self.len).zip(bytes).for_each(|(to, &byte)| *to = byte);
        self.len = self.len.saturating_add(bytes.len());
    }

    fn terminate(self) -> usize {
        if let Some(end) = self.buffer.iter_mut().take(self.len.saturating_add(1)).next_back() {
            *end = 0;
        }
        self.len
    }
}

impl Write for Truncated<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push(text.as_bytes());
        Ok(())
    }
}
