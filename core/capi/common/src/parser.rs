//! The push parser, in the caller's memory, filling the caller's arrays.

use core::ffi::c_void;
use core::marker::PhantomData;
use core::ptr::{NonNull, null, null_mut};

use sparsely_core::descriptor::IndexBase;
use sparsely_core::internal::{Found, Framing, Stepwise};
use sparsely_core::mtx::{self, Cause, Layout};
use sparsely_core::{Entry, Error, Index, Value};

use crate::error::{Fault, Report, Status, report_outcome};
use crate::header::{self, Header};
use crate::matrix::{Coo, base, check_names};
use crate::memory::{Opaque, check, required, span};
use crate::misuse::Misuse;
use crate::version::checked_argument;
use crate::{with_index, with_scalar};

const LONGEST_NUMBER: usize = 64;
const WORDS: usize = 56;

type Reader<T> = mtx::Parser<T, LONGEST_NUMBER>;

/// `sparsely_parser`. All zero bytes are one that has not been initialised.
#[repr(C)]
pub struct Parser {
    value_type: i32,
    state: State,
    /// A [`Reader`] of `value_type`, unless that is zero.
    reader: Opaque<(), WORDS>,
}

/// What does not depend on the value type. It has the same size on every target.
#[repr(C, align(8))]
struct State {
    /// The entries of this file so far.
    entries: u64,
    /// Why the file was refused, if it `is_refused`.
    cause: Opaque<Cause, 5>,
    is_refused: bool,
    /// Whether the reader is at the end of the file, or on its way there.
    is_ending: bool,
    /// Whether it reads a link, where it may be passing over a bad file.
    is_receiving: bool,
    expand: bool,
    framing: Framing,
}

/// Why a call stops early.
enum Stop {
    Fault(Fault),
    /// The state has the cause.
    Refused,
}

impl<F: Into<Fault>> From<F> for Stop {
    fn from(fault: F) -> Self {
        Self::Fault(fault.into())
    }
}

/// One call, on arrays that have been checked.
struct Call<'a, T: Value, I> {
    reader: &'a mut Reader<T>,
    state: &'a mut State,
    coo: &'a mut Coo,
    base: IndexBase,
    index: PhantomData<I>,
}

impl<T: Value, I: Index> Call<'_, T, I> {
    /// Appends the entries of one file. An entry for which there is no room stays in the reader.
    fn append(&mut self, chunk: &mut &[u8], is_last: bool) -> Result<(), Stop> {
        if self.state.is_receiving {
            return Err(Misuse::Receiving.into());
        } else if self.state.is_refused {
            return Err(Stop::Refused);
        } else if core::mem::replace(&mut self.state.is_ending, is_last) && !is_last {
            self.state.is_ending = true;
            return Err(Misuse::Finished.into());
        }
        self.set_shape()?;
        loop {
            match self.reader.advance(chunk, is_last) {
                Ok(Found::Nothing) => return Ok(()),
                Ok(Found::Header) => self.set_shape()?,
                Ok(Found::Entry) if self.store() => self.reader.pass_entry(),
                Ok(Found::Entry) => {
                    let enough = |header| header::capacity(&header, self.state.expand);
                    return Err(Fault::Capacity(
                        "capacity",
                        self.reader.header().map_or(0, enough),
                    )
                    .into());
                }
                Ok(_) => {}
                Err(cause) => {
                    // Its entries would otherwise pass for those of the next file.
                    self.coo.nnz =
                        (self.coo.nnz as u64).saturating_sub(self.state.entries) as usize;
                    self.state.is_refused = true;
                    return Err(self.refuse(cause));
                }
            }
        }
    }

    /// Reads up to the end of the next file of a link.
    fn receive(&mut self, chunk: &mut &[u8]) -> Result<(), Stop> {
        self.state.is_receiving = true;
        let stop = loop {
            match self.state.framing.advance(self.reader, chunk, false) {
                Ok(Found::Nothing) if !self.state.framing.is_whole() => {
                    return Err(Fault::NeedMore.into());
                }
                Ok(Found::Nothing) if self.state.entries == self.coo.nnz as u64 => return Ok(()),
                Ok(Found::Nothing) => break Fault::Capacity("capacity", self.state.entries).into(),
                Ok(Found::Header) => {
                    (self.coo.nnz, self.state.entries) = (0, 0);
                    if let Err(overflow) = self.set_shape() {
                        self.reader.abandon();
                        break overflow.into();
                    }
                }
                Ok(Found::Entry) => {
                    self.state.entries += u64::from(!self.store());
                    self.reader.pass_entry();
                }
                Ok(_) => {}
                Err(cause) => break self.refuse(cause),
            }
        };
        self.coo.nnz = 0;
        Err(stop)
    }

    fn refuse(&mut self, cause: Cause) -> Stop {
        *self.state.cause.get_mut() = cause;
        Stop::Refused
    }

    #[inline]
    fn set_shape(&mut self) -> Result<(), Error> {
        if let Some((rows, cols)) = self.reader.header().map(|header| header.shape()) {
            check_names::<I>(rows.max(cols), self.base)?;
            (self.coo.rows, self.coo.cols) = (rows as usize, cols as usize);
        }
        Ok(())
    }

    /// Stores and counts the entry that was found, unless it is a zero of an array. Says whether
    /// there was room.
    fn store(&mut self) -> bool {
        let is_array = self.reader.header().is_some_and(|header| header.layout() == Layout::Array);
        let entry = self.reader.entry().filter(|entry| entry.value != T::ZERO || !is_array);
        let (Some(Entry { row, col, value }), at) = (entry, self.coo.nnz) else { return true };
        if at >= self.coo.capacity {
            return false;
        }
        let stored = |index: u64| I::truncate((index as usize).wrapping_add(self.base as usize));
        // SAFETY: the arrays have been checked, and have `capacity` elements of these types.
        unsafe {
            self.coo.row_indices.cast::<I>().add(at).write(stored(row));
            self.coo.col_indices.cast::<I>().add(at).write(stored(col));
            self.coo.values.cast::<T>().add(at).write(value);
        }
        (self.coo.nnz, self.state.entries) = (at + 1, self.state.entries + 1);
        true
    }
}

impl Parser {
    /// Receives or appends the `size` bytes at `chunk`, and counts those that it takes in `used`.
    unsafe fn run<const RECEIVES: bool>(
        parser: Option<&mut Self>,
        is_last: bool,
        (chunk, size): (*const c_void, usize),
        used: *mut usize,
        coo: Option<&mut Coo>,
        error: *mut Report,
    ) -> Status {
        let mut taken = 0;
        let run = || {
            let (parser, coo) = (required(parser)?, checked_argument(coo)?);
            if parser.value_type == 0 {
                return Err(Misuse::NoParser.into());
            } else if parser.value_type != coo.value_type {
                return Err(Misuse::ParserTypeDiffers.into());
            }
            with_scalar!(parser.value_type, T => with_index!(coo.index_type, I => {
                            let [rows, cols, values] = coo.spans::<T, I>(coo.capacity);
                            let (base, chunk) = (base(coo.base)?, span::<u8>(chunk, size));
                            check(3, &[rows, cols, values, chunk])?;
                            let reader = (&raw mut parser.reader).cast::<Opaque<Reader<T>, WORDS>>();
                            // SAFETY: `init` wrote a reader of this type, and the caller vouches for the chunk.
                            let (reader, mut rest) = unsafe { ((*reader).get_mut(), chunk.slice()) };
                            let mut call = Call::<T, I> { reader, state: &mut parser.state, coo, base, index: PhantomData };
            let outcome = if RECEIVES { call.receive(&mut rest) } else { call.append(&mut rest, is_last) };
                            taken = size - rest.len();
                            match outcome {
                                Ok(()) => Ok(Status::Ok),
                                Err(Stop::Fault(fault)) => Err(fault),
                                Err(Stop::Refused) => {
                                    let report = Report::from(call.reader.locate(*call.state.cause.get()));
                                    // SAFETY: the caller's pointer is valid.
                                    Ok(unsafe { report.deliver(error) })
                                }
                            }
                        }))
        };
        let outcome: Result<Status, Fault> = run();
        // SAFETY: the caller's pointers are valid.
        unsafe {
            if !used.is_null() {
                used.write(taken);
            }
            outcome.unwrap_or_else(|fault| report_outcome(Err(fault), error))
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
    let run = || {
        let parser = required(NonNull::new(parser))?;
        // SAFETY: the caller's pointer is valid, and zeros make it a `Parser`.
        let parser = unsafe {
            parser.write_bytes(0, 1);
            &mut *parser.as_ptr()
        };
        let options = header::parse_options(flags)?;
        with_scalar!(value_type, T => {
            let reader = (&raw mut parser.reader).cast::<Opaque<Reader<T>, WORDS>>();
            // SAFETY: `Opaque::new` proves that there is room.
            unsafe { reader.write(Opaque::new(Reader::<T>::new(options))) };
            parser.state.framing = Framing::new();
            (parser.value_type, parser.state.expand) = (value_type, options.get_expand());
            Ok(())
        })
    };
    // SAFETY: the caller's pointer is valid.
    unsafe { report_outcome(run(), error) }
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
    // SAFETY: the caller vouches for the chunk and the arrays, and its pointers are valid.
    unsafe { Parser::run::<false>(parser, false, (chunk, size), used, coo, error) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparsely_parser_finish(
    parser: Option<&mut Parser>,
    coo: Option<&mut Coo>,
    error: *mut Report,
) -> Status {
    // SAFETY: as above.
    unsafe { Parser::run::<false>(parser, true, (null(), 0), null_mut(), coo, error) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparsely_parser_receive(
    parser: Option<&mut Parser>,
    chunk: *const c_void,
    size: usize,
    used: *mut usize,
    coo: Option<&mut Coo>,
    error: *mut Report,
) -> Status {
    // SAFETY: as above.
    unsafe { Parser::run::<true>(parser, false, (chunk, size), used, coo, error) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparsely_parser_header(
    parser: Option<&Parser>,
    header: *mut Header,
) -> i32 {
    let Some(parser) = parser.filter(|_| !header.is_null()) else { return 0 };
    let known: Result<_, Misuse> = with_scalar!(parser.value_type, T => {
        let reader = (&raw const parser.reader).cast::<Opaque<Reader<T>, WORDS>>();
        // SAFETY: `init` wrote a reader of this type.
        Ok(unsafe { (*reader).get() }.header())
    });
    let Ok(Some(known)) = known else { return 0 };
    // SAFETY: the caller's pointer is valid.
    unsafe { header.write(Header::new(&known, parser.state.expand)) };
    1
}
