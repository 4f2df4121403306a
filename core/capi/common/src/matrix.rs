//! The matrices that C describes, as views of its arrays.

use core::ffi::c_void;

use sparsely_core::descriptor::{FillMode, IndexBase, MatrixType};
use sparsely_core::{
    CooPattern, CooRef, CsrPattern, CsrRef, Error, Index, Matrix, Pattern, Scalar, SpmvOptions,
    Value,
};

use crate::error::{Fault, check_room};
use crate::memory::{Span, check, slice_mut, span};
use crate::misuse::Misuse;
use crate::types::descriptor;
use crate::version::{Reserved, with_reserved};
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

with_reserved!(Coo, Csr);

pub fn base(number: i32) -> Result<IndexBase, Misuse> {
    descriptor(number, Misuse::Base)
}

impl Coo {
    /// The first `len` entries.
    #[inline]
    pub fn spans<T, I>(&self, len: usize) -> [Span; 3] {
        [
            span::<I>(self.row_indices, len),
            span::<I>(self.col_indices, len),
            span::<T>(self.values, len),
        ]
    }

    /// # Safety
    /// The arrays have passed [`check`], and hold `nnz` entries of these types.
    #[inline]
    pub unsafe fn view<T: Value, I: Index>(&self) -> Result<CooRef<'_, T, I>, Fault> {
        let [rows, cols, values] = self.spans::<T, I>(self.nnz);
        // SAFETY: the caller vouches for the arrays.
        let (rows, cols, values) = unsafe { (rows.slice(), cols.slice(), values.slice()) };
        let pattern = CooPattern::new((self.rows, self.cols), base(self.base)?, rows, cols)?;
        Ok(Matrix::new(pattern, values)?)
    }

    /// The three arrays to their full capacity.
    ///
    /// # Safety
    /// The arrays have room for `capacity` entries, with values of type `T`.
    pub unsafe fn room<'a, T>(&self) -> Result<OutputArrays<'a, T>, Fault> {
        let (base, len, index_type) = (base(self.base)?, self.capacity, self.index_type);
        let [rows, cols] = [self.row_indices, self.col_indices].map(|start| Indices {
            start,
            len,
            index_type,
            base,
        });
        let values = span::<T>(self.values, len);
        check(3, &[rows.span()?, cols.span()?, values])?;
        // SAFETY: the caller vouches for the array, and it overlaps no other.
        Ok(OutputArrays { major: rows, cols, values: unsafe { values.slice_mut() } })
    }
}

impl Csr {
    /// The offsets, and the entries held.
    #[inline]
    pub fn spans<T, O, I>(&self) -> [Span; 3] {
        let offsets = span::<O>(self.offsets, self.rows.saturating_add(1));
        [offsets, span::<I>(self.col_indices, self.nnz), span::<T>(self.values, self.nnz)]
    }

    /// # Safety
    /// The arrays have passed [`check`], and hold `rows + 1` offsets and `nnz` entries of these types.
    #[inline(always)]
    pub unsafe fn view<'a, T: Value, O: Index, I: Index>(
        &self,
    ) -> Result<CsrRef<'a, T, I, O>, Fault> {
        let (shape, base) = ((self.rows, self.cols), base(self.base)?);
        let [offsets, indices, values] = self.spans::<T, O, I>();
        // SAFETY: the caller vouches for the arrays.
        let (offsets, indices, values) =
            unsafe { (offsets.slice(), indices.slice(), values.slice()) };
        if self.trusted == 0 {
            CsrPattern::new(shape, base, offsets, indices)?;
        }
        Ok(Matrix::new(CsrPattern::assume_valid(shape, base, offsets, indices), values)?)
    }

    /// The descriptors of `op(A)`, as they are given.
    #[inline(always)]
    pub fn options(&self, op: i32) -> Result<SpmvOptions, Misuse> {
        Ok(SpmvOptions::new()
            .operation(descriptor(op, Misuse::Operation)?)
            .matrix_type(descriptor(self.matrix_type, Misuse::MatrixType)?)
            .fill_mode(descriptor(self.fill_mode, Misuse::FillMode)?)
            .diag_type(descriptor(self.diag_type, Misuse::DiagType)?))
    }

    /// Fails unless the arrays can take `rows` rows with `nnz` entries.
    #[inline]
    pub fn check_capacity(&self, rows: usize, nnz: usize) -> Result<(), Fault> {
        if self.offset_capacity <= rows {
            return Err(Fault::Capacity("offset_capacity", (rows as u64).saturating_add(1)));
        }
        check_room("capacity", self.capacity, nnz)
    }
}

/// Zero means both the lower triangle and a fill mode that was never set. If a symmetric or
/// Hermitian matrix stores only its upper triangle, zero is taken as not set.
#[inline(always)]
pub fn with_stored_triangle<T: Scalar>(
    options: SpmvOptions,
    a: &Matrix<impl Pattern, &[T]>,
) -> SpmvOptions {
    let mirrors =
        matches!(options.get_matrix_type(), MatrixType::Symmetric | MatrixType::Hermitian);
    let is_upper = options.get_fill_mode() == FillMode::Upper
        || (mirrors && !a.entries().any(|entry| entry.row > entry.col));
    options.fill_mode(if is_upper { FillMode::Upper } else { FillMode::Lower })
}

/// `count`, if `I` holds the indices of that many rows or columns.
#[inline]
pub fn check_names<I: Index>(count: u64, base: IndexBase) -> Result<usize, Error> {
    let fits = |count: &usize| count.saturating_sub(1) <= I::LIMIT - base as usize;
    usize::try_from(count).ok().filter(fits).ok_or(Error::IndexOverflow)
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
        with_index!(self.index_type, I => Ok(span::<I>(self.start, self.len)))
    }

    /// Fails unless the type holds the indices of `count` rows or columns. Gives that count.
    pub fn check_names(&self, count: u64) -> Result<usize, Fault> {
        with_index!(self.index_type, I => Ok(check_names::<I>(count, self.base)?))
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
