//! Refactors and solves, with an analysis and operands that the optimiser cannot see.

#![no_std]
#![no_main]

use core::hint::black_box;

use sparsely_core::Error;
use sparsely_core::descriptor::FillMode;
use sparsely_core::solvers::{LdltAnalysis, LdltSizes, Regularisation, Sign};

const SIZES: LdltSizes = LdltSizes { rows: 1, slots: 1, a_entries: 1, l_entries: 0 };
static INDICES: [u16; 11] = [0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0];
static ANALYSIS: LdltAnalysis<'_, u16> = {
    let Ok(analysis) = LdltAnalysis::from_raw(SIZES, FillMode::Lower, &INDICES) else { panic!() };
    analysis
};

fn solve(
    analysis: &LdltAnalysis<'_, u16>,
    values: &[f32],
    signs: &[Sign],
    [storage, work, x]: [&mut [f32]; 3],
) -> Result<(), Error> {
    analysis.factor(values, Some(Regularisation::new(signs)), storage, work)?.solve_in_place(x)
}

#[cortex_m_rt::entry]
fn main() -> ! {
    let [storage, work, x] = &mut [[1.0]; 3];
    let solve: fn(_, _, _, _) -> _ = solve;
    chip::exit(black_box(solve)(&ANALYSIS, &[2.0], &[Sign::Positive], [storage, work, x]).is_ok())
}
