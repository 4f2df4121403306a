// Written by `sparsely embed` from plate.mtx.
// Heat conduction in a plate of 4 x 3 cells. Entries are unsorted, and (6, 6) stands twice.

/// The rows of [`PLATE`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const PLATE_ROWS: usize = 12;

/// The columns of [`PLATE`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const PLATE_COLS: usize = 12;

/// The length of the value array of [`PLATE`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const PLATE_SLOTS: usize = 60;

/// A matrix of 12 x 12, as `ell`.
#[allow(dead_code, clippy::all, clippy::pedantic)]
#[allow(long_running_const_eval)]
#[rustfmt::skip]
pub static PLATE: sparsely_core::EllRef<'static, f32, u16> = {
    static COL_INDICES: [u16; 60] = [
        0, 0, 1, 2, 0, 1, 2, 3, 4, 5, 6, 7, 1, 1, 2, 3, 4, 4, 5, 6, 8, 8, 9, 10, 4, 2, 3, 7, 5, 5,
        6, 7, 9, 9, 10, 11, 65535, 5, 6, 65535, 8, 6, 7, 11, 65535, 10, 11, 65535, 65535, 65535,
        65535, 65535, 65535, 9, 10, 65535, 65535, 65535, 65535, 65535,
    ];
    static VALUES: [f32; 60] = [
        4.238, -0.8767, -0.7914, -0.9956, -0.9135, -0.8432, -0.787, -0.7107, -0.7529, -0.7473,
        -0.9897, -0.7604, -0.8767, 4.544, 4.604, 4.066, 4.837, -0.6681, -0.8412, -0.7884, 4.523,
        -0.9787, -0.8996, -0.8424, -0.9135, -0.7914, -0.9956, -0.7107, -0.6681, 4.359, 4.836, 4.151,
        -0.9787, 4.671, 4.591, 4.866, 0.0, -0.8432, -0.787, 0.0, -0.7529, -0.8412, -0.7884, -0.7604,
        0.0, -0.8996, -0.8424, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, -0.7473, -0.9897, 0.0, 0.0, 0.0, 0.0,
        0.0,
    ];
    let base = sparsely_core::descriptor::IndexBase::Zero;
    let Ok(pattern) = sparsely_core::EllPattern::<&[u16]>::new_const(
        (12, 12), base, 5, &COL_INDICES,
    ) else { panic!("the pattern is not valid") };
    let Ok(matrix) = pattern.with_values(&VALUES) else { panic!("the matrix is not valid") };
    matrix
};

/// For `TriangularSolver::with_analysis`. It is empty for CSR and CSC.
#[allow(dead_code, clippy::all, clippy::pedantic)]
#[rustfmt::skip]
pub static PLATE_ANALYSIS: &[usize] = &[
    0, 3, 7, 11, 14, 18, 23, 28, 32, 35, 39, 43, 46, 0, 1, 4, 0, 1, 2, 5, 1, 2, 3, 6, 2, 3, 7, 0, 4,
    5, 8, 1, 4, 5, 6, 9, 2, 5, 6, 7, 10, 3, 6, 7, 11, 4, 8, 9, 5, 8, 9, 10, 6, 9, 10, 11, 7, 10, 11,
    0, 12, 24, 1, 13, 25, 37, 2, 14, 26, 38, 3, 15, 27, 4, 16, 28, 40, 5, 17, 29, 41, 53, 6, 18, 30,
    42, 54, 7, 19, 31, 43, 8, 20, 32, 9, 21, 33, 45, 10, 22, 34, 46, 11, 23, 35,
];
