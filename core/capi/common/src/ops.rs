//! Assembly, the product and the triangular solve.

use core::ffi::c_void;

use sparsely_core::descriptor::{DiagType, FillMode, MatrixType};
use sparsely_core::{Assembly, CsrRef, Index, Scalar, SolveOptions};

use crate::error::{Fault, Report, Status, report_outcome};
use crate::matrix::{Coo, Csr, base, with_stored_triangle};
use crate::memory::{Span, check, scalar, span};
use crate::misuse::Misuse;
use crate::version::checked_argument;
use crate::with_csr_types;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparsely_coo_to_csr(
    coo: Option<&Coo>,
    csr: Option<&mut Csr>,
    error: *mut Report,
) -> Status {
    let run = || {
        let (coo, csr) = (checked_argument(coo)?, checked_argument(csr)?);
        if (coo.value_type, coo.index_type) != (csr.value_type, csr.index_type) {
            return Err(Misuse::MatrixTypesDiffer.into());
        }
        csr.check_capacity(coo.rows, coo.nnz)?;
        // SAFETY: the caller vouches for the arrays, and these are their types.
        with_csr_types!(csr, (T, O, I) => unsafe { assemble::<T, O, I>(coo, csr) })
    };
    // SAFETY: the caller's pointer is valid.
    unsafe { report_outcome(run(), error) }
}

unsafe fn assemble<T: Scalar, O: Index, I: Index>(coo: &Coo, csr: &mut Csr) -> Result<(), Fault> {
    let [offsets, indices, values] =
        Csr { rows: coo.rows, nnz: coo.nnz, ..*csr }.spans::<T, O, I>();
    let [rows, cols, entries] = coo.spans::<T, I>(coo.nnz);
    check(3, &[offsets, indices, values, rows, cols, entries])?;
    // SAFETY: the arrays have this much room, and do not overlap.
    let (source, offsets, indices, values) = unsafe {
        (
            coo.view::<T, I>()?,
            offsets.slice_mut::<O>(),
            indices.slice_mut::<I>(),
            values.slice_mut(),
        )
    };
    let assembly = Assembly::new().base(base(csr.base)?);
    let result: sparsely_core::Csr<_, _, _> =
        assembly.assemble_in(&source, offsets, indices, values)?;
    (csr.rows, csr.cols, csr.nnz) = (coo.rows, coo.cols, result.values().len());
    Ok(())
}

type Operands<'a, T, O, I> = (CsrRef<'a, T, I, O>, &'a [T], &'a mut [T]);

/// # Safety
/// The arrays are as long as is said, and have these types.
#[inline(always)]
unsafe fn operands<T: Scalar, O: Index, I: Index>(
    a: &Csr,
    x: Span,
    y: Span,
) -> Result<Operands<'_, T, O, I>, Fault> {
    let [offsets, indices, values] = a.spans::<T, O, I>();
    check(1, &[y, x, offsets, indices, values])?;
    // SAFETY: the caller vouches for the arrays, and `y` overlaps no other.
    unsafe { Ok((a.view()?, x.slice(), y.slice_mut())) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparsely_spmv(
    op: i32,
    alpha: *const c_void,
    a: Option<&Csr>,
    x: *const c_void,
    beta: *const c_void,
    y: *mut c_void,
    error: *mut Report,
) -> Status {
    let run = || {
        let a = checked_argument(a)?;
        let options = a.options(op)?;
        let lengths = options.vector_lengths((a.rows, a.cols));
        with_csr_types!(a, (T, O, I) => {
            let (x, y) = (span::<T>(x, lengths.0), span::<T>(y, lengths.1));
            // SAFETY: the caller vouches for the operands, and these are their types.
            let (alpha, beta, (a, x, y)) =
                unsafe { (scalar(alpha)?, scalar(beta)?, operands::<T, O, I>(a, x, y)?) };
            Ok(sparsely_core::spmv(with_stored_triangle(options, &a), alpha, &a, x, beta, y)?)
        })
    };
    // SAFETY: the caller's pointer is valid.
    unsafe { report_outcome(run(), error) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparsely_spsv(
    op: i32,
    alpha: *const c_void,
    a: Option<&Csr>,
    x: *const c_void,
    y: *mut c_void,
    error: *mut Report,
) -> Status {
    let run = || {
        let a = checked_argument(a)?;
        let options = solve_options(op, a)?;
        with_csr_types!(a, (T, O, I) => {
            let (x, y) = (span::<T>(x, a.rows), span::<T>(y, a.rows));
            // SAFETY: the caller vouches for the operands, and these are their types.
            let (alpha, (a, x, y)) = unsafe { (scalar(alpha)?, operands::<T, O, I>(a, x, y)?) };
            Ok(sparsely_core::spsv(options, alpha, &a, x, y, &mut [])?)
        })
    };
    // SAFETY: the caller's pointer is valid.
    unsafe { report_outcome(run(), error) }
}

/// The descriptors of `op(A)` for a triangular solve.
#[inline(always)]
pub fn solve_options(op: i32, a: &Csr) -> Result<SolveOptions, Misuse> {
    let given = a.options(op)?;
    if !matches!(given.get_matrix_type(), MatrixType::General | MatrixType::Triangular) {
        return Err(Misuse::NotTriangular);
    }
    let (fill_mode, diag_type) = (given.get_fill_mode(), given.get_diag_type());
    let mut options = SolveOptions::new().operation(given.get_operation());
    // Descriptors that are all zero name no triangle.
    if (given.get_matrix_type(), fill_mode, diag_type)
        != (MatrixType::General, FillMode::Lower, DiagType::NonUnit)
    {
        options = options.fill_mode(fill_mode).diag_type(diag_type);
    }
    Ok(options)
}
