// Written by `sparsely embed` from layer.mtx.
// A pruned layer with 12 inputs and 4 outputs.

/// The rows of [`LAYER`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const LAYER_ROWS: usize = 4;

/// The columns of [`LAYER`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const LAYER_COLS: usize = 12;

/// The length of the value array of [`LAYER`].
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const LAYER_SLOTS: usize = 20;

/// What a stored one is worth. The largest error is 3.1732409685850116e-3.
#[allow(dead_code, clippy::all, clippy::pedantic)]
pub const LAYER_SCALE: f32 = 0.0063511813;

/// A matrix of 4 x 12, as `csr`.
#[allow(dead_code, clippy::all, clippy::pedantic)]
#[allow(long_running_const_eval)]
#[rustfmt::skip]
pub static LAYER: sparsely_core::CsrRef<'static, i8, u16, u16> = {
    static OFFSETS: [u16; 5] = [
        0, 5, 11, 13, 20,
    ];
    static COL_INDICES: [u16; 20] = [
        1, 4, 6, 7, 10, 1, 3, 5, 6, 8, 9, 3, 10, 0, 2, 4, 6, 7, 8, 10,
    ];
    static VALUES: [i8; 20] = [
        27, -2, 20, -62, 31, 43, 15, -127, 84, 24, 96, 28, -63, 113, 74, -9, 54, -1, 75, 40,
    ];
    let base = sparsely_core::descriptor::IndexBase::Zero;
    let Ok(pattern) = sparsely_core::CsrPattern::<&[u16], &[u16]>::new_const(
        (4, 12), base, &OFFSETS, &COL_INDICES,
    ) else { panic!("the pattern is not valid") };
    let Ok(matrix) = pattern.with_values(&VALUES) else { panic!("the matrix is not valid") };
    matrix
};
