//! Conversions and the sparse product, whose results go into arrays that the caller frees.

use std::ffi::c_void;

use sparsely_capi_common::error::{Fault, Report, Status};
use sparsely_capi_common::matrix::{Coo, Csr};
use sparsely_capi_common::memory::slice_mut;
use sparsely_capi_common::misuse::Misuse;
use sparsely_capi_common::types::descriptor;
use sparsely_capi_common::version::checked_argument;
use sparsely_capi_common::{with_csr_types, with_scalar, with_widths};
use sparsely_std::descriptor::Operation;
use sparsely_std::{Conversion, CsrVec, Index, Scalar};

use super::matrix::{Csc, Matrix, Sparse};
use super::settings::Settings;
use crate::hosted::arrays::Arrays;
use crate::hosted::dense::Dense;
use crate::hosted::failure::guard;

/// `op(A)` with sorted rows, or its transpose, which is `op(A)` by columns.
///
/// # Safety
/// The arrays of `a` are as long as it says.
unsafe fn converted<T: Scalar>(
    (op, transposed): (i32, bool),
    a: Option<&Matrix<'_>>,
    settings: &sparsely_std::Settings,
) -> Result<CsrVec<T, u64>, Fault> {
    let op: Operation = descriptor(op, Misuse::Operation)?;
    let transposes = (op != Operation::None) != transposed;
    let direction = if transposes { Operation::Transpose } else { Operation::None };
    let conversion = settings.conversion().operation(direction);
    let mut result: CsrVec<T, u64> = if let Some(dense) = checked_argument(a)?.only_dense() {
        // SAFETY: the caller vouches for the array.
        conversion.convert(&unsafe { dense.view::<T>()? })?
    } else {
        let given = Sparse::of(a)?;
        if given.fields.value_type != T::DATA_TYPE as i32 {
            return Err(Fault::Argument("the operands differ in value type"));
        }
        with_widths!(given.fields, (O, I) => {
            // SAFETY: the caller vouches for the arrays, and these are their types.
            let a = unsafe { given.view::<T, O, I>()? };
            Ok::<_, Fault>(match given.expanded(&a, settings)? {
                Some(whole) => conversion.convert(&whole.a.as_any())?,
                None => conversion.convert(&a)?,
            })
        })?
    };
    if op == Operation::ConjugateTranspose {
        result.values_mut().iter_mut().for_each(|value| *value = value.conj());
    }
    Ok(result)
}

/// New arrays with the offsets, the indices and the values of `rows`, in these types and this base.
fn compressed<T: Scalar, I: Index, O: Index>(
    rows: &CsrVec<T, I, O>,
    [offset_type, index_type, base]: [i32; 3],
) -> Result<[*mut c_void; 3], Fault> {
    let (mut arrays, pattern, nnz) = (Arrays::default(), rows.pattern(), rows.nnz());
    let offsets = arrays.copy_indices(pattern.offsets(), nnz + 1, (offset_type, base))?;
    let indices = arrays.copy_indices(pattern.indices(), rows.ncols(), (index_type, base))?;
    let values = arrays.copy_values(rows.values())?;
    arrays.hand_over();
    Ok([offsets, indices, values])
}

fn into_csr<T: Scalar, I: Index, O: Index>(a: &CsrVec<T, I, O>, to: &mut Csr) -> Result<(), Fault> {
    [to.offsets, to.col_indices, to.values] =
        compressed(a, [to.offset_type, to.index_type, to.base])?;
    ((to.rows, to.cols), to.nnz) = (a.shape(), a.nnz());
    (to.capacity, to.offset_capacity) = (to.nnz, to.rows + 1);
    (to.matrix_type, to.fill_mode, to.diag_type) = (0, 0, 0);
    Ok(())
}

fn into_csc<T: Scalar>(transpose: &CsrVec<T, u64>, to: &mut Csc) -> Result<(), Fault> {
    let types = [to.offset_type, to.index_type, to.base];
    [to.offsets, to.row_indices, to.values] = compressed(transpose, types)?;
    ((to.cols, to.rows), to.nnz) = (transpose.shape(), transpose.nnz());
    (to.matrix_type, to.fill_mode, to.diag_type) = (0, 0, 0);
    Ok(())
}

fn into_coo<T: Scalar>(a: &CsrVec<T, u64>, to: &mut Coo) -> Result<(), Fault> {
    let (mut arrays, (rows, cols), nnz) = (Arrays::default(), a.shape(), a.nnz());
    let mut row_of_each = Vec::new();
    row_of_each
        .try_reserve_exact(nnz)
        .map_err(|_| sparsely_std::Error::Capacity { needed: nnz })?;
    row_of_each.extend(a.entries().map(|entry| entry.row as u64));
    let row_indices = arrays.copy_indices(&row_of_each, rows, (to.index_type, to.base))?;
    let col_indices = arrays.copy_indices(a.pattern().indices(), cols, (to.index_type, to.base))?;
    let values = arrays.copy_values(a.values())?;
    arrays.hand_over();
    *to = Coo { rows, cols, nnz, capacity: nnz, row_indices, col_indices, values, ..*to };
    Ok(())
}

fn into_dense<T: Scalar>(
    a: &CsrVec<T, u64>,
    to: &mut Dense,
    settings: &sparsely_std::Settings,
) -> Result<(), Fault> {
    let (mut arrays, (rows, cols)) = (Arrays::default(), a.shape());
    let (layout, capacity) = Dense { rows, cols, ..*to }.layout()?;
    let bytes = (capacity as u64).saturating_mul(size_of::<T>() as u64);
    settings.check_memory(bytes).map_err(sparsely_std::Error::from)?;
    let values = arrays.values::<T>(capacity)?;
    // SAFETY: the array is new, and has this type and length.
    let mut dense = sparsely_std::Dense::new(layout, unsafe { slice_mut::<T>(values, capacity)? })?;
    Conversion::new().to_dense(a, &mut dense)?;
    arrays.hand_over();
    *to = Dense { rows, cols, capacity, values, ..*to };
    Ok(())
}

macro_rules! export {
    ($($name:ident($matrix:ty, by_columns: $by_columns:literal) = $into:expr;)+) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(
            op: i32,
            a: Option<&Matrix<'_>>,
            settings: Option<&Settings>,
            result: *mut $matrix,
            error: *mut Report,
        ) -> Status {
            // SAFETY: the caller's pointers are valid. The result may be the structure that `a`
            // points to, so it is written only once that has been read.
            unsafe {
                guard(error, || {
                    let (mut to, settings) = (*checked_argument(result.as_ref())?, Settings::of(settings));
                    with_scalar!(to.value_type, T => {
                        let rows = converted::<T>((op, $by_columns), a, &settings)?;
                        $into(&rows, &mut to, &settings)
                    })?;
                    result.write(to);
                    Ok(())
                })
            }
        }
    )+};
}

export! {
    sparsely_to_csr(Csr, by_columns: false) = |a, to, _| into_csr(a, to);
    sparsely_to_csc(Csc, by_columns: true) = |a, to, _| into_csc(a, to);
    sparsely_to_coo(Coo, by_columns: false) = |a, to, _| into_coo(a, to);
    sparsely_to_dense(Dense, by_columns: false) = into_dense;
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparsely_spgemm(
    a: Option<&Matrix<'_>>,
    b: Option<&Matrix<'_>>,
    settings: Option<&Settings>,
    c: *mut Csr,
    error: *mut Report,
) -> Status {
    // SAFETY: the caller's pointers are valid, and `T`, `O` and `I` are the types of both factors.
    // The result may be one of their structures, of which `Sparse` has copies.
    unsafe {
        guard(error, || {
            let (a, b, mut to) = (Sparse::of(a)?, Sparse::of(b)?, *checked_argument(c.as_ref())?);
            let types = |of: &Csr| [of.value_type, of.offset_type, of.index_type];
            if types(&a.fields) != types(&b.fields) || to.value_type != a.fields.value_type {
                return Err(
                    "the factors differ in their types, or from the result in value type".into()
                );
            }
            a.check_general().and(b.check_general())?;
            with_csr_types!(a.fields, (T, O, I) => {
                let (a, b) = (a.view::<T, O, I>()?, b.view::<T, O, I>()?);
                into_csr(&Settings::of(settings).spgemm(&a, &b)?, &mut to)
            })?;
            c.write(to);
            Ok(())
        })
    }
}
