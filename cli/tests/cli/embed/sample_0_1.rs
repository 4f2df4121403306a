// Written by `sparsely embed` from small.mtx.
// / doc */ fn main() {} \u{5c}
// ! ?\u{3f}/
// René \u{202e} \xff \u{1b}

/// The rows of [`CSR`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const CSR_ROWS: usize = 3;

/// The columns of [`CSR`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const CSR_COLS: usize = 3;

/// The length of the value array of [`CSR`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const CSR_SLOTS: usize = 7;

/// A matrix of 3 x 3, as `csr`.
#[allow(dead_code, clippy::all, clippy::pedantic)]
#[allow(long_running_const_eval)]
#[rustfmt::skip]
pub static CSR: sparsely_core::CsrRef<'static, f64, u16, u16> = {
    static OFFSETS: [u16; 4] = [
        0, 3, 5, 7,
    ];
    static COL_INDICES: [u16; 7] = [
        0, 1, 2, 0, 1, 0, 2,
    ];
    static VALUES: [f64; 7] = [
        2.0, 1.0, 0.5, 1.0, 4.0, 0.5, -8.0,
    ];
    let base = sparsely_core::descriptor::IndexBase::Zero;
    let Ok(pattern) = sparsely_core::CsrPattern::<&[u16], &[u16]>::new_const(
        (3, 3), base, &OFFSETS, &COL_INDICES,
    ) else { panic!("the pattern is not valid") };
    let Ok(matrix) = pattern.with_values(&VALUES) else { panic!("the matrix is not valid") };
    matrix
};

/// For `TriangularSolver::with_analysis`. It is empty for CSR and CSC.
#[allow(dead_code, clippy::all, clippy::pedantic)]
#[rustfmt::skip]
pub static CSR_ANALYSIS: &[usize] = &[
];

// Written by `sparsely embed` from plain.mtx.

/// The rows of [`CSC`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const CSC_ROWS: usize = 3;

/// The columns of [`CSC`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const CSC_COLS: usize = 3;

/// The length of the value array of [`CSC`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const CSC_SLOTS: usize = 7;

/// A matrix of 3 x 3, as `csc`.
#[allow(dead_code, clippy::all, clippy::pedantic)]
#[allow(long_running_const_eval)]
#[rustfmt::skip]
pub static CSC: sparsely_core::CscRef<'static, f64, u16, u16> = {
    static OFFSETS: [u16; 4] = [
        0, 3, 5, 7,
    ];
    static ROW_INDICES: [u16; 7] = [
        0, 1, 2, 0, 1, 0, 2,
    ];
    static VALUES: [f64; 7] = [
        2.0, 1.0, 0.5, 1.0, 4.0, 0.5, -8.0,
    ];
    let base = sparsely_core::descriptor::IndexBase::Zero;
    let Ok(pattern) = sparsely_core::CscPattern::<&[u16], &[u16]>::new_const(
        (3, 3), base, &OFFSETS, &ROW_INDICES,
    ) else { panic!("the pattern is not valid") };
    let Ok(matrix) = pattern.with_values(&VALUES) else { panic!("the matrix is not valid") };
    matrix
};

// Written by `sparsely embed` from plain.mtx.

/// The rows of [`COO`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const COO_ROWS: usize = 3;

/// The columns of [`COO`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const COO_COLS: usize = 3;

/// The length of the value array of [`COO`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const COO_SLOTS: usize = 7;

/// A matrix of 3 x 3, as `coo`.
#[allow(dead_code, clippy::all, clippy::pedantic)]
#[allow(long_running_const_eval)]
#[rustfmt::skip]
pub static COO: sparsely_core::CooRef<'static, f64, u16> = {
    static ROW_INDICES: [u16; 7] = [
        0, 0, 0, 1, 1, 2, 2,
    ];
    static COL_INDICES: [u16; 7] = [
        0, 1, 2, 0, 1, 0, 2,
    ];
    static VALUES: [f64; 7] = [
        2.0, 1.0, 0.5, 1.0, 4.0, 0.5, -8.0,
    ];
    let base = sparsely_core::descriptor::IndexBase::Zero;
    let Ok(pattern) = sparsely_core::CooPattern::<&[u16]>::new_const(
        (3, 3), base, &ROW_INDICES, &COL_INDICES,
    ) else { panic!("the pattern is not valid") };
    let Ok(matrix) = pattern.with_values(&VALUES) else { panic!("the matrix is not valid") };
    matrix
};

/// For `TriangularSolver::with_analysis`. It is empty for CSR and CSC.
#[allow(dead_code, clippy::all, clippy::pedantic)]
#[rustfmt::skip]
pub static COO_ANALYSIS: &[usize] = &[
    0, 3, 5, 7, 0, 1, 2, 0, 1, 0, 2, 0, 1, 2, 3, 4, 5, 6,
];

// Written by `sparsely embed` from plain.mtx.

/// The rows of [`AOS`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const AOS_ROWS: usize = 3;

/// The columns of [`AOS`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const AOS_COLS: usize = 3;

/// The length of the value array of [`AOS`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const AOS_SLOTS: usize = 7;

/// A matrix of 3 x 3, as `coo_aos`.
#[allow(dead_code, clippy::all, clippy::pedantic)]
#[allow(long_running_const_eval)]
#[rustfmt::skip]
pub static AOS: sparsely_core::CooAosRef<'static, f64, u16> = {
    static INDICES: [u16; 14] = [
        0, 0, 0, 1, 0, 2, 1, 0, 1, 1, 2, 0, 2, 2,
    ];
    static VALUES: [f64; 7] = [
        2.0, 1.0, 0.5, 1.0, 4.0, 0.5, -8.0,
    ];
    let base = sparsely_core::descriptor::IndexBase::Zero;
    let Ok(pattern) = sparsely_core::CooAosPattern::<&[u16]>::new_const(
        (3, 3), base, &INDICES,
    ) else { panic!("the pattern is not valid") };
    let Ok(matrix) = pattern.with_values(&VALUES) else { panic!("the matrix is not valid") };
    matrix
};

// Written by `sparsely embed` from plain.mtx.

/// The rows of [`ELL`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const ELL_ROWS: usize = 3;

/// The columns of [`ELL`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const ELL_COLS: usize = 3;

/// The length of the value array of [`ELL`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const ELL_SLOTS: usize = 9;

/// A matrix of 3 x 3, as `ell`.
#[allow(dead_code, clippy::all, clippy::pedantic)]
#[allow(long_running_const_eval)]
#[rustfmt::skip]
pub static ELL: sparsely_core::EllRef<'static, f64, u16> = {
    static COL_INDICES: [u16; 9] = [
        0, 0, 0, 1, 1, 2, 2, 65535, 65535,
    ];
    static VALUES: [f64; 9] = [
        2.0, 1.0, 0.5, 1.0, 4.0, -8.0, 0.5, 0.0, 0.0,
    ];
    let base = sparsely_core::descriptor::IndexBase::Zero;
    let Ok(pattern) = sparsely_core::EllPattern::<&[u16]>::new_const(
        (3, 3), base, 3, &COL_INDICES,
    ) else { panic!("the pattern is not valid") };
    let Ok(matrix) = pattern.with_values(&VALUES) else { panic!("the matrix is not valid") };
    matrix
};

/// For `TriangularSolver::with_analysis`. It is empty for CSR and CSC.
#[allow(dead_code, clippy::all, clippy::pedantic)]
#[rustfmt::skip]
pub static ELL_ANALYSIS: &[usize] = &[
    0, 3, 5, 7, 0, 1, 2, 0, 1, 0, 2, 0, 3, 6, 1, 4, 2, 5,
];

// Written by `sparsely embed` from plain.mtx.

/// The rows of [`BELL`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const BELL_ROWS: usize = 3;

/// The columns of [`BELL`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const BELL_COLS: usize = 3;

/// The length of the value array of [`BELL`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const BELL_SLOTS: usize = 16;

/// A matrix of 3 x 3, as `bell`.
#[allow(dead_code, clippy::all, clippy::pedantic)]
#[allow(long_running_const_eval)]
#[rustfmt::skip]
pub static BELL: sparsely_core::BlockedEllRef<'static, f64, u16> = {
    static COL_INDICES: [u16; 4] = [
        0, 0, 1, 1,
    ];
    static VALUES: [f64; 16] = [
        2.0, 1.0, 1.0, 4.0, 0.5, 0.0, 0.0, 0.0, 0.5, 0.0, 0.0, 0.0, -8.0, 0.0, 0.0, 0.0,
    ];
    let base = sparsely_core::descriptor::IndexBase::Zero;
    let direction = sparsely_core::descriptor::Direction::Row;
    let Ok(block) = sparsely_core::Block::new(2, direction) else { panic!("the block is not valid") };
    let Ok(pattern) = sparsely_core::BlockedEllPattern::<&[u16]>::new_const(
        (3, 3), base, block, 2, &COL_INDICES,
    ) else { panic!("the pattern is not valid") };
    let Ok(matrix) = pattern.with_values(&VALUES) else { panic!("the matrix is not valid") };
    matrix
};

// Written by `sparsely embed` from plain.mtx.

/// The rows of [`HYB`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const HYB_ROWS: usize = 3;

/// The columns of [`HYB`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const HYB_COLS: usize = 3;

/// The length of the value array of [`HYB`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const HYB_SLOTS: usize = 9;

/// A matrix of 3 x 3, as `hyb`.
#[allow(dead_code, clippy::all, clippy::pedantic)]
#[allow(long_running_const_eval)]
#[rustfmt::skip]
pub static HYB: sparsely_core::HybRef<'static, f64, u16> = {
    static ELL_COL_INDICES: [u16; 9] = [
        0, 0, 0, 1, 1, 2, 2, 65535, 65535,
    ];
    static COO_ROW_INDICES: [u16; 0] = [
    ];
    static COO_COL_INDICES: [u16; 0] = [
    ];
    static VALUES: [f64; 9] = [
        2.0, 1.0, 0.5, 1.0, 4.0, -8.0, 0.5, 0.0, 0.0,
    ];
    let base = sparsely_core::descriptor::IndexBase::Zero;
    let Ok(pattern) = sparsely_core::HybPattern::<&[u16]>::new_const(
        (3, 3), base, 3, &ELL_COL_INDICES, &COO_ROW_INDICES, &COO_COL_INDICES,
    ) else { panic!("the pattern is not valid") };
    let Ok(matrix) = pattern.with_values(&VALUES) else { panic!("the matrix is not valid") };
    matrix
};

// Written by `sparsely embed` from plain.mtx.

/// The rows of [`LAYER`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const LAYER_ROWS: usize = 3;

/// The columns of [`LAYER`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const LAYER_COLS: usize = 3;

/// The length of the value array of [`LAYER`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const LAYER_SLOTS: usize = 7;

/// What a stored one is worth. The largest error is 3.149604797363281e-2.
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const LAYER_SCALE: f32 = 0.062992126;

/// A matrix of 3 x 3, as `csr`.
#[allow(dead_code, clippy::all, clippy::pedantic)]
#[allow(long_running_const_eval)]
#[rustfmt::skip]
pub static LAYER: sparsely_core::CsrRef<'static, i8, u16, u16> = {
    static OFFSETS: [u16; 4] = [
        0, 3, 5, 7,
    ];
    static COL_INDICES: [u16; 7] = [
        0, 1, 2, 0, 1, 0, 2,
    ];
    static VALUES: [i8; 7] = [
        32, 16, 8, 16, 64, 8, -127,
    ];
    let base = sparsely_core::descriptor::IndexBase::Zero;
    let Ok(pattern) = sparsely_core::CsrPattern::<&[u16], &[u16]>::new_const(
        (3, 3), base, &OFFSETS, &COL_INDICES,
    ) else { panic!("the pattern is not valid") };
    let Ok(matrix) = pattern.with_values(&VALUES) else { panic!("the matrix is not valid") };
    matrix
};

// Written by `sparsely embed` from odd.mtx.

/// The rows of [`ODD`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const ODD_ROWS: usize = 1;

/// The columns of [`ODD`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const ODD_COLS: usize = 4;

/// The length of the value array of [`ODD`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const ODD_SLOTS: usize = 4;

/// A matrix of 1 x 4, as `csr`.
#[allow(dead_code, clippy::all, clippy::pedantic)]
#[allow(long_running_const_eval)]
#[rustfmt::skip]
pub static ODD: sparsely_core::CsrRef<'static, f32, u16, u16> = {
    static OFFSETS: [u16; 2] = [
        0, 4,
    ];
    static COL_INDICES: [u16; 4] = [
        0, 1, 2, 3,
    ];
    static VALUES: [f32; 4] = [
        -f32::INFINITY, f32::NAN, -0.0, 1.0000001,
    ];
    let base = sparsely_core::descriptor::IndexBase::Zero;
    let Ok(pattern) = sparsely_core::CsrPattern::<&[u16], &[u16]>::new_const(
        (1, 4), base, &OFFSETS, &COL_INDICES,
    ) else { panic!("the pattern is not valid") };
    let Ok(matrix) = pattern.with_values(&VALUES) else { panic!("the matrix is not valid") };
    matrix
};

// Written by `sparsely embed` from complex.mtx.

/// The rows of [`COMPLEX`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const COMPLEX_ROWS: usize = 2;

/// The columns of [`COMPLEX`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const COMPLEX_COLS: usize = 2;

/// The length of the value array of [`COMPLEX`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const COMPLEX_SLOTS: usize = 2;

/// A matrix of 2 x 2, as `csr`.
#[allow(dead_code, clippy::all, clippy::pedantic)]
#[allow(long_running_const_eval)]
#[rustfmt::skip]
pub static COMPLEX: sparsely_core::CsrRef<'static, sparsely_core::Complex<f32>, u16, u16> = {
    static OFFSETS: [u16; 3] = [
        0, 1, 2,
    ];
    static COL_INDICES: [u16; 2] = [
        1, 0,
    ];
    static VALUES: [sparsely_core::Complex<f32>; 2] = [
        sparsely_core::Complex::new(0.1, -1e-30), sparsely_core::Complex::new(0.1, 1e-30),
    ];
    let base = sparsely_core::descriptor::IndexBase::Zero;
    let Ok(pattern) = sparsely_core::CsrPattern::<&[u16], &[u16]>::new_const(
        (2, 2), base, &OFFSETS, &COL_INDICES,
    ) else { panic!("the pattern is not valid") };
    let Ok(matrix) = pattern.with_values(&VALUES) else { panic!("the matrix is not valid") };
    matrix
};

// Written by `sparsely embed` from signed.mtx.

/// The rows of [`SIGNED`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const SIGNED_ROWS: usize = 1;

/// The columns of [`SIGNED`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const SIGNED_COLS: usize = 65537;

/// The length of the value array of [`SIGNED`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const SIGNED_SLOTS: usize = 1;

/// A matrix of 1 x 65537, as `csr`.
#[allow(dead_code, clippy::all, clippy::pedantic)]
#[allow(long_running_const_eval)]
#[rustfmt::skip]
pub static SIGNED: sparsely_core::CsrRef<'static, i64, u32, u16> = {
    static OFFSETS: [u16; 2] = [
        0, 1,
    ];
    static COL_INDICES: [u32; 1] = [
        65536,
    ];
    static VALUES: [i64; 1] = [
        -9223372036854775808,
    ];
    let base = sparsely_core::descriptor::IndexBase::Zero;
    let Ok(pattern) = sparsely_core::CsrPattern::<&[u16], &[u32]>::new_const(
        (1, 65537), base, &OFFSETS, &COL_INDICES,
    ) else { panic!("the pattern is not valid") };
    let Ok(matrix) = pattern.with_values(&VALUES) else { panic!("the matrix is not valid") };
    matrix
};

// Written by `sparsely embed` from unsigned.mtx.

/// The rows of [`UNSIGNED`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const UNSIGNED_ROWS: usize = 1;

/// The columns of [`UNSIGNED`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const UNSIGNED_COLS: usize = 1;

/// The length of the value array of [`UNSIGNED`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const UNSIGNED_SLOTS: usize = 1;

/// A matrix of 1 x 1, as `csr`.
#[allow(dead_code, clippy::all, clippy::pedantic)]
#[allow(long_running_const_eval)]
#[rustfmt::skip]
pub static UNSIGNED: sparsely_core::CsrRef<'static, u64, u16, u16> = {
    static OFFSETS: [u16; 2] = [
        0, 1,
    ];
    static COL_INDICES: [u16; 1] = [
        0,
    ];
    static VALUES: [u64; 1] = [
        18446744073709551615,
    ];
    let base = sparsely_core::descriptor::IndexBase::Zero;
    let Ok(pattern) = sparsely_core::CsrPattern::<&[u16], &[u16]>::new_const(
        (1, 1), base, &OFFSETS, &COL_INDICES,
    ) else { panic!("the pattern is not valid") };
    let Ok(matrix) = pattern.with_values(&VALUES) else { panic!("the matrix is not valid") };
    matrix
};

// Written by `sparsely embed` from empty.mtx.

/// The rows of [`EMPTY`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const EMPTY_ROWS: usize = 0;

/// The columns of [`EMPTY`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const EMPTY_COLS: usize = 0;

/// The length of the value array of [`EMPTY`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const EMPTY_SLOTS: usize = 0;

/// A matrix of 0 x 0, as `csr`.
#[allow(dead_code, clippy::all, clippy::pedantic)]
#[allow(long_running_const_eval)]
#[rustfmt::skip]
pub static EMPTY: sparsely_core::CsrRef<'static, sparsely_core::Complex<f64>, u16, u16> = {
    static OFFSETS: [u16; 1] = [
        0,
    ];
    static COL_INDICES: [u16; 0] = [
    ];
    static VALUES: [sparsely_core::Complex<f64>; 0] = [
    ];
    let base = sparsely_core::descriptor::IndexBase::Zero;
    let Ok(pattern) = sparsely_core::CsrPattern::<&[u16], &[u16]>::new_const(
        (0, 0), base, &OFFSETS, &COL_INDICES,
    ) else { panic!("the pattern is not valid") };
    let Ok(matrix) = pattern.with_values(&VALUES) else { panic!("the matrix is not valid") };
    matrix
};
