//! Reading into the caller's arrays.

use std::any::Any;

use sparsely_capi_common::error::{Fault, Report, Status};
use sparsely_capi_common::matrix::{Coo, Csr, Indices, base};
use sparsely_capi_common::memory::{check, required, slice_mut, span};
use sparsely_capi_common::version::checked_argument;
use sparsely_std::{Batches, CooVec, CsrVec, DenseVec, Error, FileError, Value};

use super::dense::Dense;
use super::failure::{Failure, guard};
use super::open::{Reader, Source};
use super::with_value;

/// How far a reader has come.
pub(super) enum Progress {
    Opened(Box<Source>),
    /// The matrix in the form that the first call asked for, kept until the caller has all of it.
    Started(Box<dyn Any>),
    Failed(Failure),
}

impl Progress {
    /// The result of `start` on the source. It runs on the first call only.
    pub(super) fn resume<S: Any>(
        &mut self,
        start: fn(Source) -> Result<S, FileError>,
    ) -> Result<&mut S, Failure> {
        *self = match std::mem::replace(self, Self::Started(Box::new(()))) {
            Self::Opened(source) => match start(*source) {
                Ok(started) => Self::Started(Box::new(started)),
                Err(error) => Self::Failed(error.into()),
            },
            later => later,
        };
        let started = match self {
            Self::Failed(failure) => return Err(failure.clone()),
            Self::Started(started) => started.downcast_mut(),
            Self::Opened(_) => None,
        };
        Ok(started.ok_or("the reader has been used for another format or value type")?)
    }
}

/// The entries of a file, as far as they have been taken.
struct Stream<T: Value> {
    batches: Batches<'static, T, u64>,
    batch: CooVec<T, u64>,
    taken: usize,
}

impl<T: Value> Stream<T> {
    fn new(source: Source) -> Result<Self, FileError> {
        Ok(Self { batches: source.batches()?, batch: CooVec::empty((0, 0)), taken: 0 })
    }

    /// Whether there are entries left, which the batch then has.
    fn refill(&mut self) -> Result<bool, FileError> {
        while self.taken == self.batch.values().len() {
            let Some(batch) = self.batches.next() else { return Ok(false) };
            (self.batch, self.taken) = (batch?, 0);
        }
        Ok(true)
    }
}

impl Reader {
    unsafe fn fill_coo<T: Value>(&mut self, coo: &mut Coo) -> Result<(), Failure> {
        // SAFETY: the caller vouches for the arrays.
        let room = unsafe { coo.room::<T>()? };
        (coo.rows, coo.cols) =
            (room.major.check_names(self.header.rows)?, room.cols.check_names(self.header.cols)?);
        let stream = self.progress.resume(Stream::<T>::new)?;
        let error = loop {
            match stream.refill() {
                Ok(true) => {}
                Ok(false) => return Ok(()),
                Err(error) => break Failure::from(error),
            }
            let free = room.values.get_mut(coo.nnz..).filter(|free| !free.is_empty());
            let free = free.ok_or(Fault::Capacity("capacity", self.header.capacity))?;
            let (pattern, values) = (stream.batch.pattern(), stream.batch.values());
            let part = stream.taken..values.len().min(stream.taken + free.len());
            free[..part.len()].copy_from_slice(&values[part.clone()]);
            // SAFETY: `room` has found the arrays to be apart.
            unsafe {
                room.major.store(coo.nnz, &pattern.rows()[part.clone()])?;
                room.cols.store(coo.nnz, &pattern.cols()[part.clone()])?;
            }
            (coo.nnz, stream.taken) = (coo.nnz + part.len(), part.end);
        };
        self.progress = Progress::Failed(error.clone());
        Err(error)
    }

    pub(super) unsafe fn fill_csr<T: Value>(&mut self, csr: &mut Csr) -> Result<(), Failure> {
        let base = base(csr.base)?;
        let indices = |start, len, index_type| Indices { start, len, index_type, base };
        let offsets = indices(csr.offsets, csr.offset_capacity, csr.offset_type);
        let cols = indices(csr.col_indices, csr.capacity, csr.index_type);
        check(3, &[offsets.span()?, cols.span()?, span::<T>(csr.values, csr.capacity)])?;
        let shape = (size(self.header.rows)?, cols.check_names(self.header.cols)?);
        csr.check_capacity(shape.0, 0)?;

        let loaded = self.progress.resume(Source::load::<CsrVec<T, u64>>)?;
        let nnz = loaded.values().len();
        offsets.check_names(nnz as u64 + 1)?;
        csr.check_capacity(shape.0, nnz)?;
        // SAFETY: the caller vouches for the arrays, and they do not overlap.
        unsafe {
            offsets.store(0, loaded.pattern().offsets())?;
            cols.store(0, loaded.pattern().indices())?;
            slice_mut(csr.values, nnz)?.copy_from_slice(loaded.values());
        }
        ((csr.rows, csr.cols), csr.nnz) = (shape, nnz);
        self.finish();
        Ok(())
    }

    pub(super) unsafe fn fill_dense<T: Value>(&mut self, dense: &mut Dense) -> Result<(), Failure> {
        let full = Dense { rows: size(self.header.rows)?, cols: size(self.header.cols)?, ..*dense };
        let (pattern, len) = full.layout()?;
        if dense.capacity < len {
            return Err(Fault::Capacity("capacity", len as u64).into());
        }
        // SAFETY: the caller vouches for the array.
        let values = unsafe { slice_mut::<T>(dense.values, len)? };
        let strides = pattern.strides();
        for entry in self.progress.resume(Source::load::<DenseVec<T>>)?.entries() {
            values[entry.row * strides.0 + entry.col * strides.1] = entry.value;
        }
        *dense = full;
        self.finish();
        Ok(())
    }

    /// Frees the library's copy of a matrix that the caller now has.
    fn finish(&mut self) {
        self.progress = Progress::Failed("the reader has given its matrix".into());
    }
}

fn size(count: u64) -> Result<usize, Error> {
    count.try_into().map_err(|_| Error::IndexOverflow)
}

macro_rules! export {
    ($($name:ident($matrix:ty) = $fill:ident;)+) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(
            reader: Option<&mut Reader>,
            matrix: Option<&mut $matrix>,
            error: *mut Report,
        ) -> Status {
            // SAFETY: the caller's pointers are valid, and `T` is the type of its values.
            unsafe {
                guard(error, || {
                    let (reader, matrix) = (required(reader)?, checked_argument(matrix)?);
                    with_value!(matrix.value_type, T => reader.$fill::<T>(matrix))
                })
            }
        }
    )+};
}

export! {
    sparsely_read_coo(Coo) = fill_coo;
    sparsely_read_csr(Csr) = fill_csr;
    sparsely_read_dense(Dense) = fill_dense;
}
