//! New arrays, which the caller frees.

use std::ffi::c_void;
use std::ptr::NonNull;

use sparsely_capi_common::error::Fault;
use sparsely_capi_common::matrix::{Indices, base};
use sparsely_capi_common::memory::slice_mut;
use sparsely_capi_common::with_index;
use sparsely_std::{Error, Index};

unsafe extern "C" {
    safe fn calloc(len: usize, size: usize) -> *mut c_void;
    fn free(start: *mut c_void);
}

/// The arrays of one matrix, which are freed unless the caller gets them.
#[derive(Default)]
pub struct Arrays(Vec<NonNull<c_void>>);

impl Arrays {
    /// An array of zeros. Even an empty one has an address, so NULL never means success.
    pub fn values<T>(&mut self, len: usize) -> Result<*mut c_void, Fault> {
        let start = NonNull::new(calloc(len.max(1), size_of::<T>()));
        let start = start.ok_or(Error::Capacity { needed: len })?;
        self.0.push(start);
        Ok(start.as_ptr())
    }

    pub fn indices(&mut self, index_type: i32, len: usize) -> Result<*mut c_void, Fault> {
        with_index!(index_type, I => self.values::<I>(len))
    }

    pub fn copy_values<T: Copy>(&mut self, values: &[T]) -> Result<*mut c_void, Fault> {
        let start = self.values::<T>(values.len())?;
        // SAFETY: the array is new, and has this type and length.
        unsafe { slice_mut(start, values.len())?.copy_from_slice(values) };
        Ok(start)
    }

    /// A copy in this type and base of `indices`, which count from zero and lie below `bound`.
    pub fn copy_indices(
        &mut self,
        indices: &[impl Index],
        bound: usize,
        (index_type, first): (i32, i32),
    ) -> Result<*mut c_void, Fault> {
        let (start, len) = (self.indices(index_type, indices.len())?, indices.len());
        let copy = Indices { start, len, index_type, base: base(first)? };
        copy.check_names(bound as u64)?;
        // SAFETY: the array is new, and has this type and length.
        unsafe { copy.store(0, indices) }.map(|()| start)
    }

    pub fn hand_over(mut self) {
        self.0.clear();
    }
}

impl Drop for Arrays {
    fn drop(&mut self) {
        // SAFETY: `calloc` made each, and the caller has not seen it.
        self.0.iter().for_each(|start| unsafe { free(start.as_ptr()) });
    }
}
