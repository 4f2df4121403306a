//! The operations that need a workspace, as single calls that allocate it.

use alloc::vec::Vec;

use crate::descriptor::{GpsvInterleavedAlgorithm, GtsvInterleavedAlgorithm, Operation};
use crate::{CsrVec, Dense, Error, Index, Interleaved, Matrix, Pattern, Scalar, SolveOptions};
use crate::{SparsePattern, Spgemm, SpgemmValues, Storage, StorageMut, solve_workspace};

fn allocate<T: Copy + Default>(len: usize) -> Result<Vec<T>, Error> {
    let mut array = Vec::new();
    array.try_resize(len, T::default())?;
    Ok(array)
}

/// [`spsv`](crate::spsv) with its own workspace.
///
/// # Errors
/// As that function, or memory has run out.
pub fn spsv<T: Scalar>(
    options: impl Into<SolveOptions>,
    alpha: T,
    a: &Matrix<impl SparsePattern, impl Storage<Item = T>>,
    x: &[T],
    y: &mut [T],
) -> Result<(), Error> {
    crate::spsv(options, alpha, a, x, y, &mut allocate(solve_workspace(a.pattern()))?)
}

/// [`spsm`](crate::spsm) with its own workspace.
///
/// # Errors
/// As that function, or memory has run out.
pub fn spsm<T: Scalar>(
    options: impl Into<SolveOptions>,
    alpha: T,
    a: &Matrix<impl SparsePattern, impl Storage<Item = T>>,
    operation_b: Operation,
    b: &Dense<impl Storage<Item = T>>,
    c: &mut Dense<impl StorageMut<Item = T>>,
) -> Result<(), Error> {
    let workspace = &mut allocate(solve_workspace(a.pattern()))?;
    crate::spsm(options, alpha, a, operation_b, b, c, workspace)
}

/// All the stages of a [`Spgemm`], into a new matrix.
///
/// # Errors
/// As those stages, or memory has run out.
pub fn spgemm<T: Scalar, I: Index, O: Index>(
    product: Spgemm<'_, I, O>,
    values: SpgemmValues<'_, T>,
) -> Result<CsrVec<T, I, O>, Error> {
    let workspace = &mut allocate(product.workspace())?;
    let symbolic = product.count(Vec::new(), workspace)?.symbolic(Vec::new(), workspace)?;
    let mut c = allocate(symbolic.pattern().slots())?;
    symbolic.numeric(values, &mut c, workspace)?;
    Matrix::new(symbolic.into_pattern(), c)
}

/// [`gtsv_interleaved`](crate::gtsv_interleaved) with its own workspace.
///
/// # Errors
/// As that function, or memory has run out.
pub fn gtsv_interleaved<T: Scalar>(
    algorithm: GtsvInterleavedAlgorithm,
    layout: Interleaved,
    diagonals: [&[T]; 3],
    x: &mut [T],
) -> Result<(), Error> {
    let workspace = &mut allocate(layout.gtsv_workspace())?;
    crate::gtsv_interleaved(algorithm, layout, diagonals, x, workspace)
}

/// [`gpsv_interleaved`](crate::gpsv_interleaved) with its own workspace.
///
/// # Errors
/// As that function, or memory has run out.
pub fn gpsv_interleaved<T: Scalar>(
    algorithm: GpsvInterleavedAlgorithm,
    layout: Interleaved,
    diagonals: [&[T]; 5],
    x: &mut [T],
) -> Result<(), Error> {
    let workspace = &mut allocate(layout.gpsv_workspace())?;
    crate::gpsv_interleaved(algorithm, layout, diagonals, x, workspace)
}
