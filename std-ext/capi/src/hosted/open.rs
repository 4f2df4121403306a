//! Opening a path, a buffer or a callback.

use std::ffi::{CString, c_char, c_void};
use std::io::{self, Read};

use sparsely_capi_common::error::{Report, Status};
use sparsely_capi_common::header::{self, Header};
use sparsely_capi_common::memory::{required, slice};
use sparsely_capi_common::version::Reserved;
use sparsely_std::descriptor::IndexBase;
use sparsely_std::{ReadOptions, Settings};

use super::failure::{Failure, guard};
use super::fill::Progress;
use super::text;

pub const NO_DUPLICATES: u32 = 1 << 16;
pub const KEEP_COMMENTS: u32 = 1 << 17;

pub type ReadCallback = unsafe extern "C" fn(*mut c_void, *mut c_void, usize) -> isize;
pub type WarnCallback = unsafe extern "C" fn(*mut c_void, *const c_char);

/// `sparsely_read_options`.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Options {
    pub flags: u32,
    pub threads: u32,
    pub max_memory: u64,
    pub banner: *const c_char,
    pub member: *const c_char,
    pub warn: Option<WarnCallback>,
    pub context: *mut c_void,
    pub reserved: Reserved,
}

impl Options {
    unsafe fn read_options(&self) -> Result<ReadOptions<'_>, Failure> {
        self.reserved.check()?;
        header::check_flags(self.flags & !(NO_DUPLICATES | KEEP_COMMENTS))?;
        let has = |flag| self.flags & flag != 0;
        let mut options = ReadOptions::new()
            .expand(!has(header::STORED_ONLY))
            .index_base(if has(header::ZERO_BASED) { IndexBase::Zero } else { IndexBase::One })
            .ignore_extra_columns(has(header::IGNORE_EXTRA_COLUMNS))
            .as_general(has(header::AS_GENERAL))
            .trust_symmetry(has(header::TRUST_SYMMETRY))
            .refuse_duplicates(has(NO_DUPLICATES))
            .keep_comments(has(KEEP_COMMENTS));
        // SAFETY: the caller vouches for the strings.
        let (banner, member) = unsafe { (text::text(self.banner)?, text::text(self.member)?) };
        if let Some(banner) = banner {
            options = options.banner(banner.parse().map_err(|_| "the options' banner is not one")?);
        }
        Ok(member.map_or(options, |member| options.member(member)))
    }

    unsafe fn settings(&self) -> Settings {
        let mut settings = Settings::new().threads(self.threads as usize);
        if self.max_memory != 0 {
            settings = settings.max_memory(self.max_memory);
        }
        let Some(warn) = self.warn else { return settings };
        // A sink must be `Send`, although warnings arise on the caller's thread only.
        let context = self.context.expose_provenance();
        settings.report_to(move |report| {
            if let sparsely_std::Report::Warning(warning) = report {
                let message = CString::new(warning.to_string()).unwrap_or_default();
                // SAFETY: the caller keeps the callback and its context for as long as the reader.
                unsafe { warn(std::ptr::with_exposed_provenance_mut(context), message.as_ptr()) };
            }
        })
    }
}

/// `sparsely_reader`.
pub struct Reader {
    pub(super) header: Header,
    /// With a NUL after them.
    comments: Vec<u8>,
    pub(super) progress: Progress,
}

/// It lives as long as the caller keeps its buffer or its context.
pub(super) type Source = sparsely_std::Reader<'static>;

struct Callback {
    read: ReadCallback,
    context: *mut c_void,
}

impl Read for Callback {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // SAFETY: the caller keeps the callback and its context for as long as the reader.
        let len = unsafe { (self.read)(self.context, buffer.as_mut_ptr().cast(), buffer.len()) };
        let len = usize::try_from(len).ok().filter(|&len| len <= buffer.len());
        len.ok_or_else(|| io::Error::other("the read callback failed"))
    }
}

/// Opens the source that the options and the settings are for.
type OpenSource<'a> = &'a dyn Fn(ReadOptions<'_>, &Settings) -> Result<Source, Failure>;

impl Reader {
    /// # Safety
    /// What the options point to is valid.
    pub(super) unsafe fn new(
        options: Option<&Options>,
        start: OpenSource<'_>,
    ) -> Result<Self, Failure> {
        let options = options.copied().unwrap_or_default();
        // SAFETY: the caller vouches for what the options point to.
        let source = unsafe { start(options.read_options()?, &options.settings())? };
        Ok(Self {
            header: Header::new(&source.header(), options.flags & header::STORED_ONLY == 0),
            comments: [source.comments(), b"\0"].concat(),
            progress: Progress::Opened(Box::new(source)),
        })
    }
}

unsafe fn open(
    options: Option<&Options>,
    reader: Option<&mut *mut Reader>,
    error: *mut Report,
    start: OpenSource<'_>,
) -> Status {
    // SAFETY: the caller's pointers are valid.
    unsafe {
        guard(error, || {
            let reader = required(reader)?;
            *reader = std::ptr::null_mut();
            *reader = Box::into_raw(Box::new(Reader::new(options, start)?));
            Ok(())
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparsely_open(
    path: *const c_char,
    options: Option<&Options>,
    reader: Option<&mut *mut Reader>,
    error: *mut Report,
) -> Status {
    // SAFETY: the caller's pointers are valid.
    unsafe {
        open(options, reader, error, &|how, settings| {
            Ok(Source::open(text::path(path)?, how, settings)?)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparsely_open_buffer(
    data: *const c_void,
    size: usize,
    options: Option<&Options>,
    reader: Option<&mut *mut Reader>,
    error: *mut Report,
) -> Status {
    // SAFETY: the caller's pointers are valid, and it keeps the data for as long as the reader.
    unsafe {
        open(options, reader, error, &|how, settings| {
            Ok(Source::new(slice::<u8>(data, size)?, how, settings)?)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparsely_open_callback(
    read: Option<ReadCallback>,
    context: *mut c_void,
    options: Option<&Options>,
    reader: Option<&mut *mut Reader>,
    error: *mut Report,
) -> Status {
    let callback = || required(read).map(|read| Callback { read, context });
    // SAFETY: the caller's pointers are valid.
    unsafe {
        open(options, reader, error, &|how, settings| Ok(Source::new(callback()?, how, settings)?))
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparsely_close(reader: *mut Reader) {
    if !reader.is_null() {
        // SAFETY: `open` made the box, and the caller closes it once.
        drop(unsafe { Box::from_raw(reader) });
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparsely_reader_header(
    reader: Option<&Reader>,
    header: Option<&mut Header>,
    error: *mut Report,
) -> Status {
    let copied = required(reader.zip(header)).map(|(reader, header)| *header = reader.header);
    // SAFETY: the caller's pointer is valid.
    unsafe { sparsely_capi_common::error::report_outcome(copied.map_err(Into::into), error) }
}

#[unsafe(no_mangle)]
pub extern "C" fn sparsely_reader_comments(
    reader: Option<&Reader>,
    size: Option<&mut usize>,
) -> *const c_char {
    let comments = reader.map_or(&b"\0"[..], |reader| &reader.comments);
    if let Some(size) = size {
        *size = comments.len() - 1;
    }
    comments.as_ptr().cast()
}
