//! Refactors and solves, and then multiplies, between marks that show in QEMU's trace.
//! `c/peers.c` does the same with QDLDL and a plain loop.

#![no_std]
#![no_main]

use core::hint::black_box;

use solvers::generated::{KKT, KKT_ANALYSIS, KKT_FACTOR_LEN, KKT_ROWS, WHOLE};
use sparsely_core::descriptor::Operation;
use sparsely_core::solvers::LdltAnalysis;
use sparsely_core::spmv;

#[unsafe(no_mangle)]
#[inline(never)]
fn mark() {
    black_box(());
}

#[inline(never)]
fn solve(
    analysis: &LdltAnalysis<'_, u16>,
    values: &[f32],
    [factor, work, x]: [&mut [f32]; 3],
) -> bool {
    analysis.factor(values, None, factor, work).and_then(|ldlt| ldlt.solve_in_place(x)).is_ok()
}

#[inline(never)]
fn multiply(x: &[f32], y: &mut [f32]) -> bool {
    spmv(Operation::None, 1.0, &WHOLE, x, 0.0, y).is_ok()
}

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut FACTOR: [f32; KKT_FACTOR_LEN] = [0.0; KKT_FACTOR_LEN];
    static mut X: [f32; KKT_ROWS] = [1.0; KKT_ROWS];
    static mut Y: [f32; KKT_ROWS] = [0.0; KKT_ROWS];

    mark();
    let solved =
        solve(black_box(&KKT_ANALYSIS), black_box(KKT.values()), black_box([FACTOR, Y, X]));
    mark();
    mark();
    let multiplied = multiply(black_box(X), black_box(Y));
    mark();
    chip::exit(solved && multiplied && Y.iter().all(|y| (y - 1.0).abs() < 0.01))
}
