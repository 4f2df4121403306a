//! The push parser, in the caller's memory, appending to the caller's arrays.

use core::ffi::c_void;

use sparsely_core::mtx::{self, Event, Layout, ParseOptions};
use sparsely_core::{Entry, Value};

use crate::error::{Fault, Report, Status, report_outcome};
use crate::header::{self, Header};
use crate::matrix::Coo;
use crate::memory::{Opaque, required, slice, span};
use crate::version::checked_argument;
use crate::with_scalar;

const LONGEST_NUMBER: usize = 64;

/// `sparsely_parser`. All zero bytes are one that has not been initialised.
#[repr(C)]
pub struct Parser {
    value_type: i32,
    expand: bool,
    /// Whether `progress` is at the end of the file, or on its way there.
    is_ending: bool,
    /// A [`Progress`] with values of `value_type`, unless that is zero.
    progress: Opaque<(), 63>,
}

#[repr(C)]
struct Progress<T: Value> {
    /// First, so that it has one place for every `T`.
    header: Option<mtx::Header>,
    state: State<T>,
}

#[expect(clippy::large_enum_variant, reason = "the caller has set the room aside")]
enum State<T: Value> {
    Reading {
        parser: mtx::Parser<T, LONGEST_NUMBER>,
        /// An entry for which there was no room.
        held: Option<Entry<T, u64>>,
    },
    Refused(mtx::Error),
}

impl Parser {
    fn progress<T: Value>(&mut self) -> *mut Opaque<Progress<T>, 63> {
        (&raw mut self.progress).cast()
    }

    /// Reads `chunk`, leaving what was not taken in it, or with `None` ends the file.
    unsafe fn advance(&mut self, chunk: Option<&mut &[u8]>, coo: &mut Coo) -> Result<(), Fault> {
        if self.value_type == 0 {
            return Err(Fault::Argument("the parser has not been initialised"));
        } else if self.value_type != coo.value_type {
            return Err(Fault::Argument("the parser and the matrix differ in value type"));
        } else if self.is_ending && chunk.is_some() {
            return Err(Fault::Argument("the file has been finished"));
        }
        self.is_ending = chunk.is_none();
        let expand = self.expand;
        // SAFETY: `init` wrote a `Progress` of this type, and the caller vouches for the arrays.
        with_scalar!(self.value_type, T => unsafe {
            (*self.progress::<T>()).get_mut().advance(chunk, coo, expand)
        })
    }
}

impl<T: Value> Progress<T> {
    const fn new(options: ParseOptions) -> Self {
        Self {
            header: None,
            state: State::Reading { parser: mtx::Parser::new(options), held: None },
        }
    }

    unsafe fn advance(
        &mut self,
        mut chunk: Option<&mut &[u8]>,
        coo: &mut Coo,
        expand: bool,
    ) -> Result<(), Fault> {
        let bytes = chunk.as_deref().copied().unwrap_or_default();
        // SAFETY: the caller vouches for the arrays.
        let room = unsafe { coo.room::<T>(span::<u8>(bytes.as_ptr().cast(), bytes.len())?)? };
        loop {
            let (parser, held) = match &mut self.state {
                State::Reading { parser, held } => (parser, held),
                State::Refused(error) => return Err(Fault::Parse(error.clone())),
            };
            if let Some(header) = &self.header {
                let (rows, cols) = header.shape();
                (coo.rows, coo.cols) =
                    (room.major.check_names(rows)?, room.cols.check_names(cols)?);
                if let Some(Entry { row, col, value }) = *held
                    && (value != T::ZERO || header.layout() != Layout::Array)
                {
                    let full = || Fault::Capacity("capacity", header::capacity(header, expand));
                    *room.values.get_mut(coo.nnz).ok_or_else(full)? = value;
                    // SAFETY: `room` has found the arrays to be apart.
                    unsafe {
                        room.major.store(coo.nnz, &[row])?;
                        room.cols.store(coo.nnz, &[col])?;
                    }
                    coo.nnz += 1;
                }
                *held = None;
            }

            let mut events = match &chunk {
                Some(chunk) => parser.feed(chunk),
                None => parser.finish(),
            };
            let event = events.next();
            if let Some(chunk) = &mut chunk {
                **chunk = events.rest();
            }
            match event {
                Some(Ok(Event::Header(header))) => self.header = Some(header),
                Some(Ok(Event::Entry(entry))) => *held = Some(entry),
                Some(Ok(_)) => {}
                Some(Err(error)) => self.state = State::Refused(error),
                None => return Ok(()),
            }
        }
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparsely_parser_init(
    parser: *mut Parser,
    value_type: i32,
    flags: u32,
    error: *mut Report,
) -> Status {
    let outcome = required(core::ptr::NonNull::new(parser)).and_then(|parser| {
        // SAFETY: the caller's pointer is valid, and zeros make it a `Parser`.
        let parser = unsafe {
            parser.write_bytes(0, 1);
            &mut *parser.as_ptr()
        };
        let options = header::parse_options(flags)?;
        with_scalar!(value_type, T => {
            // SAFETY: `Opaque::new` proves that there is room.
            unsafe { parser.progress().write(Opaque::new(Progress::<T>::new(options))) };
            (parser.value_type, parser.expand) = (value_type, options.get_expand());
            Ok(())
        })
    });
    // SAFETY: the caller's pointer is valid.
    unsafe { report_outcome(outcome, error) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparsely_parser_feed(
    parser: Option<&mut Parser>,
    chunk: *const c_void,
    size: usize,
    used: *mut usize,
    coo: Option<&mut Coo>,
    error: *mut Report,
) -> Status {
    let mut taken = 0;
    // SAFETY: the caller vouches for the chunk and the arrays.
    let outcome = required(parser).and_then(|parser| unsafe {
        let mut rest = slice(chunk, size)?;
        let outcome = parser.advance(Some(&mut rest), checked_argument(coo)?);
        taken = size.saturating_sub(rest.len());
        outcome
    });
    // SAFETY: the caller's pointers are valid.
    unsafe {
        if !used.is_null() {
            used.write(taken);
        }
        report_outcome(outcome, error)
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparsely_parser_finish(
    parser: Option<&mut Parser>,
    coo: Option<&mut Coo>,
    error: *mut Report,
) -> Status {
    // SAFETY: the caller vouches for the arrays, and its pointer is valid.
    unsafe {
        report_outcome(
            required(parser).and_then(|parser| parser.advance(None, checked_argument(coo)?)),
            error,
        )
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparsely_parser_header(
    parser: Option<&Parser>,
    header: *mut Header,
) -> i32 {
    let Some(parser) = parser.filter(|parser| parser.value_type != 0 && !header.is_null()) else {
        return 0;
    };
    // SAFETY: `init` wrote a `Progress`, each of which starts with this.
    let known = unsafe { &*(&raw const parser.progress).cast::<Option<mtx::Header>>() };
    // SAFETY: the caller's pointer is valid.
    known.map(|known| unsafe { header.write(Header::new(&known, parser.expand)) }).is_some().into()
}
