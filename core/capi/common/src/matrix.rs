//! The matrices that C describes, as views of its arrays.

use core::ffi::c_void;

use sparsely_core::descriptor::IndexBase;
use sparsely_core::{CooPattern, CooRef, CsrPattern, CsrRef, Error, Index, Matrix, Value};

use crate::error::{ArgumentError, Fault};
use crate::memory::{Span, check_apart, slice, slice_mut, span};
use crate::types::descriptor;
use crate::version::Reserved;
use crate::with_index;

/// `sparsely_coo`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Coo {
    pub value_type: i32,
    pub index_type: i32,
    pub base: i32,
    pub rows: usize,
    pub cols: usize,
    pub nnz: usize,
    pub capacity: usize,
    pub row_indices: *mut c_void,
    pub col_indices: *mut c_void,
    pub values: *mut c_void,
    pub reserved: Reserved,
}

/// `sparsely_csr`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Csr {
    pub value_type: i32,
    pub offset_type: i32,
    pub index_type: i32,
    pub base: i32,
    pub matrix_type: i32,
    pub fill_mode: i32,
    pub diag_type: i32,
    pub trusted: i32,
    pub rows: usize,
    pub cols: usize,
    pub nnz: usize,
    pub capacity: usize,
    pub offset_capacity: usize,
    pub offsets: *mut c_void,
    pub col_indices: *mut c_void,
    pub values: *mut c_void,
    pub reserved: Reserved,
}

impl AsRef<Reserved> for Coo {
    fn as_ref(&self) -> &Reserved {
        &self.reserved
    }
}

impl AsRef<Reserved> for Csr {
    fn as_ref(&self) -> &Reserved {
        &self.reserved
    }
}

pub fn base(number: i32) -> Result<IndexBase, ArgumentError> {
    descriptor(number, "the base is not 0 or 1")
}

impl Coo {
    /// The addresses of the entries held.
    pub fn spans<T, I>(&self) -> Result<[Span; 3], ArgumentError> {
        let indices = |start| span::<I>(start, self.nnz);
        Ok([
            indices(self.row_indices)?,
            indices(self.col_indices)?,
            span::<T>(self.values, self.nnz)?,
        ])
    }

    /// # Safety
    /// The arrays hold `nnz` entries of these types.
    pub unsafe fn view<T: Value, I: Index>(&self) -> Result<CooRef<'_, T, I>, Fault> {
        let Self { row_indices, col_indices, values, nnz, .. } = *self;
        // SAFETY: the caller vouches for the arrays.
        let (rows, cols, values) =
            unsafe { (slice(row_indices, nnz)?, slice(col_indices, nnz)?, slice(values, nnz)?) };
        let pattern = CooPattern::new((self.rows, self.cols), base(self.base)?, rows, cols)?;
        Ok(Matrix::new(pattern, values)?)
    }

    /// The three arrays to their full capacity, which must lie apart from `input`.
    ///
    /// # Safety
    /// The arrays have room for `capacity` entries, with values of type `T`.
    pub unsafe fn room<'a, T>(&self, input: Span) -> Result<OutputArrays<'a, T>, Fault> {
        let (base, capacity) = (base(self.base)?, self.capacity);
        let [rows, cols] = [self.row_indices, self.col_indices].map(|start| Indices {
            start,
            len: capacity,
            index_type: self.index_type,
            base,
        });
        check_apart(&[rows.span()?, cols.span()?, span::<T>(self.values, capacity)?], &[input])?;
        // SAFETY: the caller vouches for the array, and it overlaps no other.
        Ok(OutputArrays { major: rows, cols, values: unsafe { slice_mut(self.values, capacity)? } })
    }
}

impl Csr {
    /// The addresses of the offsets and of the entries held.
    pub fn spans<T, O, I>(&self) -> Result<[Span; 3], ArgumentError> {
        Ok([
            span::<O>(self.offsets, self.rows.saturating_add(1))?,
            span::<I>(self.col_indices, self.nnz)?,
            span::<T>(self.values, self.nnz)?,
        ])
    }

    /// # Safety
    /// The arrays hold `rows + 1` offsets and `nnz` entries of these types.
    pub unsafe fn view<T: Value, O: Index, I: Index>(&self) -> Result<CsrRef<'_, T, I, O>, Fault> {
        let (shape, base) = ((self.rows, self.cols), base(self.base)?);
        // SAFETY: the caller vouches for the arrays.
        let (offsets, indices, values) = unsafe {
            (
                slice(self.offsets, self.rows.saturating_add(1))?,
                slice(self.col_indices, self.nnz)?,
                slice(self.values, self.nnz)?,
            )
        };
        let pattern = match self.trusted {
            0 => CsrPattern::new(shape, base, offsets, indices)?,
            _ => CsrPattern::assume_valid(shape, base, offsets, indices),
        };
        Ok(Matrix::new(pattern, values)?)
    }

    /// Fails unless the arrays can take `rows` rows with `nnz` entries.
    pub fn check_capacity(&self, rows: usize, nnz: usize) -> Result<(), Fault> {
        if self.offset_capacity <= rows {
            Err(Fault::Capacity("offset_capacity", (rows as u64).saturating_add(1)))
        } else if self.capacity < nnz {
            Err(Fault::Capacity("capacity", nnz as u64))
        } else {
            Ok(())
        }
    }
}

/// The arrays of a matrix that is being filled.
pub struct OutputArrays<'a, T> {
    /// The row indices, or the offsets.
    pub major: Indices,
    pub cols: Indices,
    pub values: &'a mut [T],
}

/// An array to be filled with indices. Its type is a number, so that code is not repeated for it.
pub struct Indices {
    pub start: *mut c_void,
    pub len: usize,
    pub index_type: i32,
    pub base: IndexBase,
}

impl Indices {
    pub fn span(&self) -> Result<Span, Fault> {
        with_index!(self.index_type, I => Ok(span::<I>(self.start, self.len)?))
    }

    /// Fails unless the type holds the indices of `count` rows or columns. Gives that count.
    pub fn check_names(&self, count: u64) -> Result<usize, Fault> {
        let limit = with_index!(self.index_type, I => Ok::<_, Fault>(I::LIMIT))?;
        let fits = |count: &usize| count.saturating_sub(1) <= limit - self.base as usize;
        Ok(usize::try_from(count).ok().filter(fits).ok_or(Error::IndexOverflow)?)
    }

    /// Stores `indices`, which count from zero, from position `at` on.
    ///
    /// # Safety
    /// The array is valid, and nothing else uses it meanwhile.
    #[inline]
    pub unsafe fn store(&self, at: usize, indices: &[impl Index]) -> Result<(), Fault> {
        with_index!(self.index_type, I => {
            // SAFETY: the caller vouches for the array.
            let array = unsafe { slice_mut::<I>(self.start, self.len)? };
            for (to, index) in array.iter_mut().skip(at).zip(indices) {
                *to = I::truncate(index.to_usize().wrapping_add(self.base as usize));
            }
            Ok(())
        })
    }
}
