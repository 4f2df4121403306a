//! Assembly, the product and the triangular solve.

use core::ffi::c_void;

use sparsely_core::descriptor::{DiagType, FillMode, MatrixType};
use sparsely_core::{Assembly, CsrRef, Index, Scalar, SolveOptions, SpmvOptions};

use crate::error::{ArgumentError, Fault, Report, Status, report_outcome};
use crate::matrix::{Coo, Csr, base};
use crate::memory::{Span, check_apart, scalar, slice, slice_mut, span};
use crate::types::descriptor;
use crate::version::checked_argument;
use crate::with_csr_types;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparsely_coo_to_csr(
    coo: Option<&Coo>,
    csr: Option<&mut Csr>,
    error: *mut Report,
) -> Status {
    let outcome = checked_argument(coo).and_then(|coo| {
        let csr = checked_argument(csr)?;
        if (coo.value_type, coo.index_type) != (csr.value_type, csr.index_type) {
            return Err(Fault::Argument("the two matrices differ in value type or index type"));
        }
        csr.check_capacity(coo.rows, coo.nnz)?;
        // SAFETY: the caller vouches for the arrays, and these are their types.
        with_csr_types!(csr, (T, O, I) => unsafe { assemble::<T, O, I>(coo, csr) })
    });
    // SAFETY: the caller's pointer is valid.
    unsafe { report_outcome(outcome, error) }
}

unsafe fn assemble<T: Scalar, O: Index, I: Index>(coo: &Coo, csr: &mut Csr) -> Result<(), Fault> {
    let full = Csr { rows: coo.rows, cols: coo.cols, nnz: coo.nnz, ..*csr };
    check_apart(&full.spans::<T, O, I>()?, &coo.spans::<T, I>()?)?;
    // SAFETY: the arrays have this much room, and do not overlap.
    let (source, offsets, indices, values) = unsafe {
        (
            coo.view::<T, I>()?,
            slice_mut::<O>(full.offsets, full.rows.saturating_add(1))?,
            slice_mut::<I>(full.col_indices, full.nnz)?,
            slice_mut::<T>(full.values, full.nnz)?,
        )
    };
    let assembly = Assembly::new().base(base(csr.base)?);
    let result: sparsely_core::Csr<_, _, _> =
        assembly.assemble_in(&source, offsets, indices, values)?;
    *csr = Csr { nnz: result.values().len(), ..full };
    Ok(())
}

/// The descriptors of `op(A)`.
pub fn spmv_options(op: i32, a: &Csr) -> Result<SpmvOptions, ArgumentError> {
    Ok(SpmvOptions::new()
        .operation(descriptor(op, "the operation is not a sparsely_operation")?)
        .matrix_type(descriptor(a.matrix_type, "the matrix type is not a sparsely_matrix_type")?)
        .fill_mode(descriptor(a.fill_mode, "the fill mode is not a sparsely_fill_mode")?)
        .diag_type(descriptor(a.diag_type, "the diagonal type is not a sparsely_diag_type")?))
}

/// Zero means both the lower triangle and a fill mode that was never set. If a symmetric or
/// Hermitian matrix stores only its upper triangle, zero is taken as not set.
pub fn with_stored_triangle<T: Scalar, I: Index, O: Index>(
    options: SpmvOptions,
    a: &CsrRef<'_, T, I, O>,
) -> SpmvOptions {
    let mirrors =
        matches!(options.get_matrix_type(), MatrixType::Symmetric | MatrixType::Hermitian);
    let is_lower = options.get_fill_mode() == FillMode::Lower;
    if mirrors && is_lower && !a.entries().any(|entry| entry.row > entry.col) {
        return options.fill_mode(FillMode::Upper);
    }
    options
}

/// The dense operands of a kernel.
#[derive(Clone, Copy)]
pub struct Vectors {
    pub x: *const c_void,
    pub y: *mut c_void,
    pub lengths: (usize, usize),
}

impl Vectors {
    /// # Safety
    /// Both have their lengths in elements of type `T`.
    pub unsafe fn borrow<'a, T>(
        self,
        matrix: &[Span],
    ) -> Result<(&'a [T], &'a mut [T]), ArgumentError> {
        let Self { x, y, lengths } = self;
        let written = [span::<T>(y, lengths.1)?];
        check_apart(&written, matrix)?;
        check_apart(&written, &[span::<T>(x, lengths.0)?])?;
        // SAFETY: the caller vouches for the arrays, and `y` overlaps no other.
        unsafe { Ok((slice(x, lengths.0)?, slice_mut(y, lengths.1)?)) }
    }
}

type Operands<'a, T, O, I> = (CsrRef<'a, T, I, O>, &'a [T], &'a mut [T]);

unsafe fn operands<T: Scalar, O: Index, I: Index>(
    a: &Csr,
    vectors: Vectors,
) -> Result<Operands<'_, T, O, I>, Fault> {
    // SAFETY: the caller vouches for the arrays.
    let ((x, y), a) = unsafe { (vectors.borrow(&a.spans::<T, O, I>()?)?, a.view()?) };
    Ok((a, x, y))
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
    let outcome = checked_argument(a).and_then(|a| {
        let options = spmv_options(op, a)?;
        let vectors = Vectors { x, y, lengths: options.vector_lengths((a.rows, a.cols)) };
        with_csr_types!(a, (T, O, I) => {
            // SAFETY: the caller vouches for the operands, and these are their types.
            let (alpha, beta, (a, x, y)) =
                unsafe { (scalar(alpha)?, scalar(beta)?, operands::<T, O, I>(a, vectors)?) };
            let options = with_stored_triangle(options, &a);
            Ok(sparsely_core::spmv(options, alpha, &a, x, beta, y)?)
        })
    });
    // SAFETY: the caller's pointer is valid.
    unsafe { report_outcome(outcome, error) }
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
    let outcome = checked_argument(a).and_then(|a| {
        let given = spmv_options(op, a)?;
        if !matches!(given.get_matrix_type(), MatrixType::General | MatrixType::Triangular) {
            return Err(Fault::Unsupported("a solve needs a general or a triangular matrix"));
        }
        let (fill_mode, diag_type) = (given.get_fill_mode(), given.get_diag_type());
        let mut options = SolveOptions::new().operation(given.get_operation());
        // Descriptors that are all zero name no triangle.
        if (given.get_matrix_type(), fill_mode, diag_type)
            != (MatrixType::General, FillMode::Lower, DiagType::NonUnit)
        {
            options = options.fill_mode(fill_mode).diag_type(diag_type);
        }
        let vectors = Vectors { x, y, lengths: (a.rows, a.rows) };
        with_csr_types!(a, (T, O, I) => {
            // SAFETY: the caller vouches for the operands, and these are their types.
            let (alpha, (a, x, y)) = unsafe { (scalar(alpha)?, operands::<T, O, I>(a, vectors)?) };
            Ok(sparsely_core::spsv(options, alpha, &a, x, y, &mut [])?)
        })
    });
    // SAFETY: the caller's pointer is valid.
    unsafe { report_outcome(outcome, error) }
}
