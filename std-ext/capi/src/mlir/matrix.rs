//! The six symbols of 2020, which share one open file.

use std::ffi::c_char;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use sparsely_std::mtx::{Cause, Field, Layout};
use sparsely_std::{Batches, CooVec, FileError, FileErrorKind, FileFormat, Symmetry};

use super::{OrExit, or_exit, variable};
use crate::hosted::text;

const NOT_REAL: &str = "Cannot find a general sparse matrix with type real in";
const NO_ITEM: &str = "Cannot find next data item in";

static OPEN: Mutex<Option<Items>> = Mutex::new(None);

fn lock() -> MutexGuard<'static, Option<Items>> {
    OPEN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The items of the open file.
struct Items {
    path: PathBuf,
    shape: (u64, u64),
    nnz: u64,
    delivered: u64,
    batch: CooVec<f64, u64>,
    /// The position of the next item in the batch.
    next: usize,
    later: Option<Batches<'static, f64, u64>>,
}

// SAFETY: batches are not `Send` because a caller's own stream might not be. These come from a path,
// through decoders that belong to no thread.
unsafe impl Send for Items {}

impl Items {
    fn open(path: &Path) -> OrExit<Self> {
        let reader = super::open(path, header_error_message)?;
        let header = reader.header();
        if header.field() == Field::Complex {
            return Err(format!("{NOT_REAL} {}: its values are complex", path.display()));
        }
        // Any other file must be read to its end to learn how many items it gives.
        let streams = (reader.format(), header.layout(), header.symmetry())
            == (Some(FileFormat::MatrixMarket), Layout::Coordinate, Symmetry::General);
        let (batch, later) = match streams {
            true => (CooVec::empty((0, 0)), Some(reader.batches().map_err(no_item)?)),
            false => (reader.load().map_err(no_item)?, None),
        };
        let nnz = if streams { header.entries() } else { batch.values().len() as u64 };
        let (path, shape) = (path.into(), header.shape());
        let mut items = Self { path, shape, nnz, delivered: 0, batch, next: 0, later };
        items.check_end()?;
        Ok(items)
    }

    #[inline]
    fn next(&mut self) -> OrExit<(u64, u64, f64)> {
        while self.next == self.batch.values().len() {
            self.refill()?;
        }
        let (pattern, at) = (self.batch.pattern(), self.next);
        let item = (pattern.rows()[at], pattern.cols()[at], self.batch.values()[at]);
        self.next += 1;
        self.delivered += 1;
        self.check_end()?;
        Ok(item)
    }

    #[cold]
    fn refill(&mut self) -> OrExit<()> {
        let Some(batch) = self.later.as_mut().and_then(Iterator::next) else {
            return Err(format!("{NO_ITEM} {}: all {} are read", self.path.display(), self.nnz));
        };
        (self.batch, self.next) = (batch.map_err(no_item)?, 0);
        Ok(())
    }

    /// A caller stops at the last item, so that must show whether the file holds more.
    #[inline]
    fn check_end(&mut self) -> OrExit<()> {
        if self.delivered < self.nnz {
            return Ok(());
        }
        self.later
            .take()
            .into_iter()
            .flatten()
            .try_for_each(|batch| batch.map(drop).map_err(no_item))
    }
}

fn no_item(error: FileError) -> String {
    format!("{NO_ITEM} {error}")
}

/// MLIR's own message for this error in a header.
fn header_error_message(error: &FileError) -> &'static str {
    let words = error.line().split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).count();
    match error.kind() {
        FileErrorKind::Io(_) => "Cannot find",
        FileErrorKind::Parse(parse) => match parse.cause() {
            Cause::NoBanner(_) | Cause::UnknownWord(_) if words < 5 => "Corrupt header in",
            Cause::MissingWord(_) => "Corrupt header in",
            Cause::NoBanner(_) | Cause::UnknownWord(_) => NOT_REAL,
            Cause::ArrayPattern | Cause::SkewPattern => NOT_REAL,
            Cause::NoSize => "Cannot find data in",
            _ => "Cannot find size in",
        },
        _ => "Corrupt header in",
    }
}

fn open(path: &Path) -> OrExit<[u64; 3]> {
    let mut open = lock();
    if let Some(old) = &*open {
        return Err(format!("Other file still open {} vs. {}", old.path.display(), path.display()));
    }
    let items = open.insert(Items::open(path)?);
    Ok([items.shape.0, items.shape.1, items.nnz])
}

#[inline]
fn read() -> OrExit<(u64, u64, f64)> {
    lock().as_mut().ok_or("Cannot read item from unopened matrix")?.next()
}

/// # Safety
/// `result` is null or valid.
#[inline]
unsafe fn deliver<T>(result: *mut T, value: T) {
    if result.is_null() {
        super::exit("Cannot store a result through a null pointer");
    }
    // SAFETY: the caller's pointer is valid.
    unsafe { result.write(value) };
}

/// The element of a memref of rank 0.
fn element<T>(data: *mut T, offset: i64) -> *mut T {
    if data.is_null() { data } else { data.wrapping_offset(offset as isize) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn openMatrixC(path: *const c_char, m: *mut u64, n: *mut u64, nnz: *mut u64) {
    // SAFETY: the caller vouches for the string.
    let path = unsafe { text::path(path) }.map_err(|why| format!("Cannot find (null): {why}"));
    for (result, value) in [m, n, nnz].into_iter().zip(or_exit(path.and_then(open))) {
        // SAFETY: the caller's pointers are valid.
        unsafe { deliver(result, value) };
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn openMatrix(
    path: *const c_char,
    _m_base: *mut u64,
    m: *mut u64,
    m_offset: i64,
    _n_base: *mut u64,
    n: *mut u64,
    n_offset: i64,
    _nnz_base: *mut u64,
    nnz: *mut u64,
    nnz_offset: i64,
) {
    // SAFETY: the caller's memrefs are valid.
    unsafe {
        openMatrixC(path, element(m, m_offset), element(n, n_offset), element(nnz, nnz_offset));
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn readMatrixItemC(i: *mut u64, j: *mut u64, value: *mut f64) {
    let item = or_exit(read());
    // SAFETY: the caller's pointers are valid.
    unsafe {
        deliver(i, item.0);
        deliver(j, item.1);
        deliver(value, item.2);
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn readMatrixItem(
    _i_base: *mut u64,
    i: *mut u64,
    i_offset: i64,
    _j_base: *mut u64,
    j: *mut u64,
    j_offset: i64,
    _value_base: *mut f64,
    value: *mut f64,
    value_offset: i64,
) {
    // SAFETY: the caller's memrefs are valid.
    unsafe {
        readMatrixItemC(element(i, i_offset), element(j, j_offset), element(value, value_offset));
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn closeMatrix() {
    let closed = lock().take();
    or_exit(closed.ok_or_else(|| "Cannot close unopened matrix".into()));
}

#[unsafe(no_mangle)]
pub extern "C" fn getMatrix(id: u64) -> *mut c_char {
    variable("MATRIX", id)
}
