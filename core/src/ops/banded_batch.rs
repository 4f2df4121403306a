//! Solves batches of tridiagonal and pentadiagonal systems.

use super::banded::{Method, solve_system};
use crate::descriptor::{GpsvInterleavedAlgorithm, GtsvInterleavedAlgorithm};
use crate::{Array, Error, Interleaved, Scalar};

/// Solves a batch of tridiagonal systems. `x` holds the right-hand sides, and gets the solutions.
///
/// `diagonals` are the lower, the main and the upper one, each indexed by row. Their elements
/// outside the matrix are not read. The default algorithm is QR.
///
/// ```
/// use sparsely_core::descriptor::GtsvInterleavedAlgorithm::Lu;
/// use sparsely_core::{Interleaved, gtsv_interleaved};
///
/// let (lower, main, upper) = ([0.0f32, 1.0], [0.0, 1.0], [2.0, 0.0]);
/// let (mut x, mut workspace) = ([4.0, 3.0], [0.0; 8]);
/// gtsv_interleaved(Lu, Interleaved::new(2, 1), [&lower, &main, &upper], &mut x, &mut workspace)?;
/// assert_eq!(x, [1.0, 2.0]);
/// # Ok::<(), sparsely_core::Error>(())
/// ```
///
/// # Errors
/// - An array is too short. `x` is then untouched.
/// - [`Error::Singular`] names the first system with a zero pivot. Such systems keep their
///   right-hand sides, and all the others are solved.
pub fn gtsv_interleaved<T: Scalar>(
    algorithm: GtsvInterleavedAlgorithm,
    layout: Interleaved,
    diagonals: [&[T]; 3],
    x: &mut [T],
    workspace: &mut [T],
) -> Result<(), Error> {
    solve_batch::<T, 1, 4>(algorithm.into(), layout, &diagonals, x, workspace)
}

/// Solves a batch of pentadiagonal systems by QR, as [`gtsv_interleaved`] does tridiagonal ones.
///
/// `diagonals` go from the lowest to the highest, each indexed by row.
///
/// # Errors
/// As [`gtsv_interleaved`].
pub fn gpsv_interleaved<T: Scalar>(
    algorithm: GpsvInterleavedAlgorithm,
    layout: Interleaved,
    diagonals: [&[T]; 5],
    x: &mut [T],
    workspace: &mut [T],
) -> Result<(), Error> {
    solve_batch::<T, 2, 6>(algorithm.into(), layout, &diagonals, x, workspace)
}

fn solve_batch<T: Scalar, const HALF: usize, const WIDTH: usize>(
    method: Method,
    layout: Interleaved,
    diagonals: &[&[T]],
    x: &mut [T],
    workspace: &mut [T],
) -> Result<(), Error> {
    diagonals.iter().try_for_each(|diagonal| layout.check_arrays(&[diagonal.len()], usize::MAX))?;
    layout.check_arrays(&[], x.len())?;
    Array::Workspace.check_room(layout.rows().saturating_mul(WIDTH), workspace.len())?;
    let rows = workspace.as_chunks_mut::<WIDTH>().0.get_mut(..layout.rows()).unwrap_or_default();

    let mut outcome = Ok(());
    for system in 0..layout.count().min(layout.slots()) {
        let known = |slot| x.get(slot).copied().unwrap_or(T::ZERO);
        match solve_system::<T, HALF, WIDTH>(method, layout, system, diagonals, &known, rows) {
            Err(row) => outcome = outcome.and(Err(Error::Singular { system, row })),
            Ok(()) => {
                for (row, equation) in rows.iter().enumerate() {
                    if let Some(x) = x.get_mut(layout.slot(row, system)) {
                        *x = equation[WIDTH - 1];
                    }
                }
            }
        }
    }
    outcome
}
