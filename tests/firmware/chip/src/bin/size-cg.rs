//! Solves by CG with Jacobi, with a matrix and vectors that the optimiser cannot see.

#![no_std]
#![no_main]

use core::hint::black_box;

use sparsely_core::descriptor::IndexBase;
use sparsely_core::solvers::{Jacobi, Outcome, Slices, Stopping, cg};
use sparsely_core::{CsrPattern, CsrRef, Error};

static MATRIX: CsrRef<'_, f32, u16> = {
    let pattern = CsrPattern::<&[u16], &[u16]>::new_const((1, 1), IndexBase::Zero, &[0, 1], &[0]);
    let Ok(pattern) = pattern else { panic!() };
    let Ok(matrix) = pattern.with_values(&[2.0]) else { panic!() };
    matrix
};

fn solve(
    a: &CsrRef<'_, f32, u16>,
    b: &[f32],
    [inverse, x, r, p, q]: [&mut [f32]; 5],
) -> Result<Outcome<f32>, Error> {
    cg(&mut Slices::new(), a, Jacobi::new(a, inverse)?, b, x, &mut [r, p, q], Stopping::new())
}

#[cortex_m_rt::entry]
fn main() -> ! {
    let [inverse, x, r, p, q] = &mut [[0.0]; 5];
    let solve: fn(_, _, _) -> _ = solve;
    chip::exit(
        black_box(solve)(&MATRIX, &[1.0], [inverse, x, r, p, q]).is_ok_and(|end| end.converged()),
    )
}
