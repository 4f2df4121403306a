// Written by `sparsely embed` from plain.mtx.

/// The rows of [`TICK`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const TICK_ROWS: usize = 3;

/// The columns of [`TICK`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const TICK_COLS: usize = 3;

/// The length of the value array of [`TICK`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const TICK_SLOTS: usize = 5;

/// The lower triangle of a matrix of 3 x 3, as `csr`.
#[allow(dead_code, clippy::all, clippy::pedantic)]
#[allow(long_running_const_eval)]
#[rustfmt::skip]
pub static TICK: sparsely_core::CsrRef<'static, f32, u16, u16> = {
    static OFFSETS: [u16; 4] = [
        0, 1, 3, 5,
    ];
    static COL_INDICES: [u16; 5] = [
        0, 0, 1, 0, 2,
    ];
    static VALUES: [f32; 5] = [
        2.0, 1.0, 4.0, 0.5, -8.0,
    ];
    let base = sparsely_core::descriptor::IndexBase::Zero;
    let Ok(pattern) = sparsely_core::CsrPattern::<&[u16], &[u16]>::new_const(
        (3, 3), base, &OFFSETS, &COL_INDICES,
    ) else { panic!("the pattern is not valid") };
    let Ok(matrix) = pattern.with_values(&VALUES) else { panic!("the matrix is not valid") };
    matrix
};

/// The number of values in the factor.
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const TICK_FACTOR_LEN: usize = 5;

/// The RAM to factor and solve: the values, the factor, a work vector and x.
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const TICK_RAM_BYTES: usize = 64;

/// The same with refinement, which takes b and two work vectors.
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const TICK_REFINED_RAM_BYTES: usize = 88;

/// The ordering and the analysis, to factor any values in the pattern of [`TICK`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
#[rustfmt::skip]
pub static TICK_ANALYSIS: sparsely_core::solvers::LdltAnalysis<'static, u16> = {
    static INDICES: [u16; 37] = [
        2, 1, 0, 0, 2, 4, 5, 2, 4, 0, 3, 1, 2, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 2, 0, 0, 1, 1,
        0, 1, 2, 2, 0, 0,
    ];
    let sizes = sparsely_core::solvers::LdltSizes {
        rows: 3, slots: 5, a_entries: 5, l_entries: 2,
    };
    let lower = sparsely_core::descriptor::FillMode::Lower;
    let Ok(analysis) = sparsely_core::solvers::LdltAnalysis::from_raw(sizes, lower, &INDICES) else { panic!("the analysis is not valid") };
    analysis
};

// Written by `sparsely embed` from plain.mtx.

/// The rows of [`FIXED`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const FIXED_ROWS: usize = 3;

/// The columns of [`FIXED`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const FIXED_COLS: usize = 3;

/// The length of the value array of [`FIXED`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const FIXED_SLOTS: usize = 5;

/// The lower triangle of a matrix of 3 x 3, as `csr`.
#[allow(dead_code, clippy::all, clippy::pedantic)]
#[allow(long_running_const_eval)]
#[rustfmt::skip]
pub static FIXED: sparsely_core::CsrRef<'static, f64, u16, u16> = {
    static OFFSETS: [u16; 4] = [
        0, 1, 3, 5,
    ];
    static COL_INDICES: [u16; 5] = [
        0, 0, 1, 0, 2,
    ];
    static VALUES: [f64; 5] = [
        2.0, 1.0, 4.0, 0.5, -8.0,
    ];
    let base = sparsely_core::descriptor::IndexBase::Zero;
    let Ok(pattern) = sparsely_core::CsrPattern::<&[u16], &[u16]>::new_const(
        (3, 3), base, &OFFSETS, &COL_INDICES,
    ) else { panic!("the pattern is not valid") };
    let Ok(matrix) = pattern.with_values(&VALUES) else { panic!("the matrix is not valid") };
    matrix
};

/// The number of values in the factor.
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const FIXED_FACTOR_LEN: usize = 5;

/// The RAM of a solve: x.
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const FIXED_RAM_BYTES: usize = 24;

/// The same with refinement, which takes b and two work vectors.
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const FIXED_REFINED_RAM_BYTES: usize = 96;

/// The ordering and the analysis, to factor any values in the pattern of [`FIXED`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
#[rustfmt::skip]
pub static FIXED_ANALYSIS: sparsely_core::solvers::LdltAnalysis<'static, u16> = {
    static INDICES: [u16; 37] = [
        2, 1, 0, 0, 2, 4, 5, 2, 4, 0, 3, 1, 2, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 2, 0, 0, 1, 1,
        0, 1, 2, 2, 0, 0,
    ];
    let sizes = sparsely_core::solvers::LdltSizes {
        rows: 3, slots: 5, a_entries: 5, l_entries: 2,
    };
    let lower = sparsely_core::descriptor::FillMode::Lower;
    let Ok(analysis) = sparsely_core::solvers::LdltAnalysis::from_raw(sizes, lower, &INDICES) else { panic!("the analysis is not valid") };
    analysis
};

/// The factors of [`FIXED`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
#[rustfmt::skip]
pub static FIXED_LDLT: sparsely_core::solvers::Ldlt<'static, f64, u16> = {
    static FACTOR: [f64; 5] = [
        -0.125, 0.25, 0.5614035087719298, -0.0625, 0.25,
    ];
    let Ok(factor) = sparsely_core::solvers::Ldlt::from_raw(FIXED_ANALYSIS, &FACTOR) else { panic!("the factor is not valid") };
    factor
};

// Written by `sparsely embed` from hermitian.mtx.

/// The rows of [`WAVE`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const WAVE_ROWS: usize = 2;

/// The columns of [`WAVE`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const WAVE_COLS: usize = 2;

/// The length of the value array of [`WAVE`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const WAVE_SLOTS: usize = 3;

/// The lower triangle of a matrix of 2 x 2, as `csr`.
#[allow(dead_code, clippy::all, clippy::pedantic)]
#[allow(long_running_const_eval)]
#[rustfmt::skip]
pub static WAVE: sparsely_core::CsrRef<'static, sparsely_core::Complex<f32>, u16, u16> = {
    static OFFSETS: [u16; 3] = [
        0, 1, 3,
    ];
    static COL_INDICES: [u16; 3] = [
        0, 0, 1,
    ];
    static VALUES: [sparsely_core::Complex<f32>; 3] = [
        sparsely_core::Complex::new(2.0, 0.0), sparsely_core::Complex::new(0.0, 1.0),
        sparsely_core::Complex::new(-1.0, 0.0),
    ];
    let base = sparsely_core::descriptor::IndexBase::Zero;
    let Ok(pattern) = sparsely_core::CsrPattern::<&[u16], &[u16]>::new_const(
        (2, 2), base, &OFFSETS, &COL_INDICES,
    ) else { panic!("the pattern is not valid") };
    let Ok(matrix) = pattern.with_values(&VALUES) else { panic!("the matrix is not valid") };
    matrix
};

/// The number of values in the factor.
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const WAVE_FACTOR_LEN: usize = 3;

/// The RAM of a solve: x.
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const WAVE_RAM_BYTES: usize = 16;

/// The same with refinement, which takes b and two work vectors.
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const WAVE_REFINED_RAM_BYTES: usize = 64;

/// The ordering and the analysis, to factor any values in the pattern of [`WAVE`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
#[rustfmt::skip]
pub static WAVE_ANALYSIS: sparsely_core::solvers::LdltAnalysis<'static, u16> = {
    static INDICES: [u16; 24] = [
        0, 1, 0, 2, 3, 0, 0, 1, 1, 1, 2, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1,
    ];
    let sizes = sparsely_core::solvers::LdltSizes {
        rows: 2, slots: 3, a_entries: 3, l_entries: 1,
    };
    let lower = sparsely_core::descriptor::FillMode::Lower;
    let Ok(analysis) = sparsely_core::solvers::LdltAnalysis::from_raw(sizes, lower, &INDICES) else { panic!("the analysis is not valid") };
    analysis
};

/// The factors of [`WAVE`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
#[rustfmt::skip]
pub static WAVE_LDLT: sparsely_core::solvers::Ldlt<'static, sparsely_core::Complex<f32>, u16> = {
    static FACTOR: [sparsely_core::Complex<f32>; 3] = [
        sparsely_core::Complex::new(0.5, 0.0), sparsely_core::Complex::new(-0.6666667, 0.0),
        sparsely_core::Complex::new(0.0, 0.5),
    ];
    let Ok(factor) = sparsely_core::solvers::Ldlt::from_raw(WAVE_ANALYSIS, &FACTOR) else { panic!("the factor is not valid") };
    factor
};

// Written by `sparsely embed` from empty.mtx.

/// The rows of [`NOTHING`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const NOTHING_ROWS: usize = 0;

/// The columns of [`NOTHING`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const NOTHING_COLS: usize = 0;

/// The length of the value array of [`NOTHING`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const NOTHING_SLOTS: usize = 0;

/// The lower triangle of a matrix of 0 x 0, as `csr`.
#[allow(dead_code, clippy::all, clippy::pedantic)]
#[allow(long_running_const_eval)]
#[rustfmt::skip]
pub static NOTHING: sparsely_core::CsrRef<'static, f64, u16, u16> = {
    static OFFSETS: [u16; 1] = [
        0,
    ];
    static COL_INDICES: [u16; 0] = [
    ];
    static VALUES: [f64; 0] = [
    ];
    let base = sparsely_core::descriptor::IndexBase::Zero;
    let Ok(pattern) = sparsely_core::CsrPattern::<&[u16], &[u16]>::new_const(
        (0, 0), base, &OFFSETS, &COL_INDICES,
    ) else { panic!("the pattern is not valid") };
    let Ok(matrix) = pattern.with_values(&VALUES) else { panic!("the matrix is not valid") };
    matrix
};

/// The number of values in the factor.
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const NOTHING_FACTOR_LEN: usize = 0;

/// The RAM of a solve: x.
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const NOTHING_RAM_BYTES: usize = 0;

/// The same with refinement, which takes b and two work vectors.
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const NOTHING_REFINED_RAM_BYTES: usize = 0;

/// The ordering and the analysis, to factor any values in the pattern of [`NOTHING`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
#[rustfmt::skip]
pub static NOTHING_ANALYSIS: sparsely_core::solvers::LdltAnalysis<'static, u16> = {
    static INDICES: [u16; 3] = [
        0, 0, 0,
    ];
    let sizes = sparsely_core::solvers::LdltSizes {
        rows: 0, slots: 0, a_entries: 0, l_entries: 0,
    };
    let lower = sparsely_core::descriptor::FillMode::Lower;
    let Ok(analysis) = sparsely_core::solvers::LdltAnalysis::from_raw(sizes, lower, &INDICES) else { panic!("the analysis is not valid") };
    analysis
};

/// The factors of [`NOTHING`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
#[rustfmt::skip]
pub static NOTHING_LDLT: sparsely_core::solvers::Ldlt<'static, f64, u16> = {
    static FACTOR: [f64; 0] = [
    ];
    let Ok(factor) = sparsely_core::solvers::Ldlt::from_raw(NOTHING_ANALYSIS, &FACTOR) else { panic!("the factor is not valid") };
    factor
};
