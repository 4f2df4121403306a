//! Writing the caller's arrays to a path or a callback.

use std::ffi::{c_char, c_void};
use std::io::{self, Write};
use std::path::Path;

use sparsely_capi_common::error::{Fault, Report, Status};
use sparsely_capi_common::header::{FIELDS, SYMMETRIES};
use sparsely_capi_common::matrix::{Coo, Csr, base};
use sparsely_capi_common::memory::slice;
use sparsely_capi_common::version::{Reserved, checked_argument};
use sparsely_capi_common::with_index;
use sparsely_std::{
    CooPattern, CsrPattern, Error, Index, Matrix, Save, Settings, Value, WriteOptions,
};

use super::dense::Dense;
use super::failure::{Failure, guard};
use super::{text, with_value};

pub type WriteCallback = unsafe extern "C" fn(*mut c_void, *const c_void, usize) -> i32;

/// `sparsely_write_options`.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Options {
    pub field: i32,
    pub symmetry: i32,
    pub threads: u32,
    pub comments: *const c_char,
    pub write: Option<WriteCallback>,
    pub context: *mut c_void,
    pub reserved: Reserved,
}

#[derive(Clone, Copy)]
struct Callback {
    write: WriteCallback,
    context: *mut c_void,
}

impl Write for Callback {
    fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        // SAFETY: the caller keeps the callback and its context for the length of its call.
        match unsafe { (self.write)(self.context, data.as_ptr().cast(), data.len()) } {
            0 => Ok(data.len()),
            _ => Err(io::Error::other("the write callback failed")),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

enum Destination<'a> {
    Path(&'a Path),
    Callback(Callback),
}

/// Where a matrix goes, and how.
struct Output<'a> {
    destination: Destination<'a>,
    options: WriteOptions<'a>,
    settings: Settings,
}

impl Output<'_> {
    unsafe fn new(path: *const c_char, given: Options) -> Result<Self, Failure> {
        given.reserved.check()?;
        let destination = match given.write {
            // SAFETY: the caller vouches for the string.
            None => Destination::Path(unsafe { text::path(path)? }),
            Some(_) if !path.is_null() => Err("there is both a path and a write callback")?,
            Some(write) => Destination::Callback(Callback { write, context: given.context }),
        };
        let symmetry = SYMMETRIES.get(given.symmetry as usize);
        let mut options = WriteOptions::new()
            .symmetry(*symmetry.ok_or("the symmetry is not a sparsely_symmetry")?)
            // SAFETY: the caller vouches for the string.
            .comments(unsafe { text::bytes(given.comments) }.unwrap_or_default());
        if let Some(position) = (given.field as usize).checked_sub(1) {
            options =
                options.field(*FIELDS.get(position).ok_or("the field is not a sparsely_field")?);
        }
        Ok(Self { destination, options, settings: Settings::new().threads(given.threads as usize) })
    }

    fn save(&self, matrix: &impl Save) -> Result<(), Failure> {
        Ok(match self.destination {
            Destination::Path(path) => self.options.save(path, matrix, &self.settings),
            Destination::Callback(callback) => {
                self.options.save_to(callback, matrix, &self.settings)
            }
        }?)
    }

    unsafe fn coo<T: Value>(&self, coo: &Coo) -> Result<(), Failure> {
        // SAFETY: the caller vouches for the arrays.
        let (rows, cols, values) = unsafe {
            (
                widened(coo.row_indices, coo.nnz, coo.index_type)?,
                widened(coo.col_indices, coo.nnz, coo.index_type)?,
                slice::<T>(coo.values, coo.nnz)?,
            )
        };
        let pattern = CooPattern::new((coo.rows, coo.cols), base(coo.base)?, rows, cols)?;
        self.save(&Matrix::new(pattern, values)?)
    }

    unsafe fn csr<T: Value>(&self, csr: &Csr) -> Result<(), Failure> {
        if (csr.matrix_type, csr.diag_type) != (0, 0) {
            Err(Fault::Unsupported(
                "only a general matrix is written; the options say its symmetry",
            ))?;
        }
        // SAFETY: the caller vouches for the arrays.
        let (offsets, cols, values) = unsafe {
            (
                widened(csr.offsets, csr.rows.saturating_add(1), csr.offset_type)?,
                widened(csr.col_indices, csr.nnz, csr.index_type)?,
                slice::<T>(csr.values, csr.nnz)?,
            )
        };
        let pattern = CsrPattern::new((csr.rows, csr.cols), base(csr.base)?, offsets, cols)?;
        self.save(&Matrix::new(pattern, values)?)
    }

    unsafe fn dense<T: Value>(&self, dense: &Dense) -> Result<(), Failure> {
        let (pattern, len) = dense.layout()?;
        // SAFETY: the caller vouches for the array.
        self.save(&Matrix::new(pattern, unsafe { slice::<T>(dense.values, len)? })?)
    }
}

/// A copy of `len` indices. Negative ones stay so, for the pattern to refuse.
unsafe fn widened(start: *const c_void, len: usize, index_type: i32) -> Result<Vec<i64>, Fault> {
    with_index!(index_type, I => {
        // SAFETY: the caller vouches for the array.
        let indices = unsafe { slice::<I>(start, len)? };
        copy_of(indices)
    })
}

fn copy_of(indices: &[impl Index + Into<i64>]) -> Result<Vec<i64>, Fault> {
    let mut copy = Vec::new();
    copy.try_reserve_exact(indices.len()).map_err(|_| Error::Capacity { needed: indices.len() })?;
    copy.extend(indices.iter().map(|&index| index.into()));
    Ok(copy)
}

macro_rules! export {
    ($($name:ident($matrix:ty) = $write:ident;)+) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(
            path: *const c_char,
            matrix: Option<&$matrix>,
            options: Option<&Options>,
            error: *mut Report,
        ) -> Status {
            // SAFETY: the caller's pointers are valid, and `T` is the type of its values.
            unsafe {
                guard(error, || {
                    let matrix = checked_argument(matrix)?;
                    let output = Output::new(path, options.copied().unwrap_or_default())?;
                    with_value!(matrix.value_type, T => output.$write::<T>(matrix))
                })
            }
        }
    )+};
}

export! {
    sparsely_write_coo(Coo) = coo;
    sparsely_write_csr(Csr) = csr;
    sparsely_write_dense(Dense) = dense;
}
