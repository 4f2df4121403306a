//! Loading a whole file into arrays that the caller frees.
//!
//! The file is read before any array is made, so a header's claim alone allocates nothing.

use std::ffi::c_char;
use std::ptr::null_mut;

use sparsely_capi_common::error::{Report, Status};
use sparsely_capi_common::header::Header;
use sparsely_capi_common::matrix::{Coo, Csr, Indices, base};
use sparsely_capi_common::version::checked_argument;
use sparsely_std::{CooVec, CsrVec, DenseVec, Value};

use super::arrays::Arrays;
use super::dense::Dense;
use super::failure::{Failure, guard};
use super::open::{Options, Reader, Source};
use super::{text, with_value};

impl Reader {
    fn load_coo<T: Value>(&mut self, given: Coo, arrays: &mut Arrays) -> Result<Coo, Failure> {
        let (index_type, base) = (given.index_type, base(given.base)?);
        let count =
            |claimed| Indices { start: null_mut(), len: 0, index_type, base }.check_names(claimed);
        let (rows, cols) = (count(self.header.rows)?, count(self.header.cols)?);

        let loaded = self.progress.resume(Source::load::<CooVec<T, u64>>)?;
        let (pattern, types) = (loaded.pattern(), (index_type, given.base));
        let row_indices = arrays.copy_indices(pattern.rows(), rows, types)?;
        let col_indices = arrays.copy_indices(pattern.cols(), cols, types)?;
        let (values, nnz) = (arrays.copy_values(loaded.values())?, loaded.values().len());
        Ok(Coo { rows, cols, nnz, capacity: nnz, row_indices, col_indices, values, ..given })
    }

    fn load_csr<T: Value>(&mut self, mut csr: Csr, arrays: &mut Arrays) -> Result<Csr, Failure> {
        let loaded = self.progress.resume(Source::load::<CsrVec<T, u64>>)?;
        (csr.offset_capacity, csr.capacity) = (loaded.shape().0 + 1, loaded.values().len());
        csr.offsets = arrays.indices(csr.offset_type, csr.offset_capacity)?;
        csr.col_indices = arrays.indices(csr.index_type, csr.capacity)?;
        csr.values = arrays.values::<T>(csr.capacity)?;
        // SAFETY: the arrays are new, and have these types and lengths.
        unsafe { self.fill_csr::<T>(&mut csr)? };
        Ok(csr)
    }

    fn load_dense<T: Value>(
        &mut self,
        mut dense: Dense,
        arrays: &mut Arrays,
    ) -> Result<Dense, Failure> {
        (dense.rows, dense.cols) = self.progress.resume(Source::load::<DenseVec<T>>)?.shape();
        (_, dense.capacity) = dense.layout()?;
        dense.values = arrays.values::<T>(dense.capacity)?;
        // SAFETY: the array is new, and has this type and length.
        unsafe { self.fill_dense::<T>(&mut dense)? };
        Ok(dense)
    }
}

macro_rules! export {
    ($($name:ident($matrix:ty) = $load:ident;)+) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(
            path: *const c_char,
            options: Option<&Options>,
            matrix: Option<&mut $matrix>,
            header: *mut Header,
            error: *mut Report,
        ) -> Status {
            // SAFETY: the caller's pointers are valid.
            unsafe {
                guard(error, || {
                    let (matrix, path) = (checked_argument(matrix)?, text::path(path)?);
                    let mut reader =
                        Reader::new(options, &|how, settings| Ok(Source::open(path, how, settings)?))?;
                    let mut arrays = Arrays::default();
                    *matrix =
                        with_value!(matrix.value_type, T => reader.$load::<T>(*matrix, &mut arrays))?;
                    arrays.hand_over();
                    if !header.is_null() {
                        header.write(reader.header);
                    }
                    Ok(())
                })
            }
        }
    )+};
}

export! {
    sparsely_load_coo(Coo) = load_coo;
    sparsely_load_csr(Csr) = load_csr;
    sparsely_load_dense(Dense) = load_dense;
}
