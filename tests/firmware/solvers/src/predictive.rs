//! A predictive controller, whose costs change on every tick. Its analysis is in flash.

use sparsely_core::Pattern;
use sparsely_core::solvers::Stopping;

use crate::generated::{
    FIXED_LDLT, KKT, KKT_ANALYSIS, KKT_FACTOR_LEN, KKT_REFINED_RAM_BYTES, KKT_ROWS, KKT_SLOTS,
};
use crate::{Report, measurement};

/// All the RAM of a tick. As a `static`, it is counted when the image is linked.
pub struct Memory {
    values: [f32; KKT_SLOTS],
    factor: [f32; KKT_FACTOR_LEN],
    work: [[f32; KKT_ROWS]; 2],
    b: [f32; KKT_ROWS],
    x: [f32; KKT_ROWS],
}

const _: () = assert!(size_of::<Memory>() == KKT_REFINED_RAM_BYTES);

impl Memory {
    pub const EMPTY: Self = Self {
        values: [0.0; KKT_SLOTS],
        factor: [0.0; KKT_FACTOR_LEN],
        work: [[0.0; KKT_ROWS]; 2],
        b: [0.0; KKT_ROWS],
        x: [0.0; KKT_ROWS],
    };
}

/// Gives nothing if a solve fails, and a controller would then keep its last plan.
pub fn run(memory: &mut Memory, report: Report) -> Option<()> {
    memory.b.iter_mut().enumerate().for_each(|(row, b)| *b = measurement(row));
    for (name, weight) in [("tick 1", 1.0), ("tick 2", 1.5), ("tick 3", 2.0)] {
        tick(memory, weight)?;
        report(name, &memory.x);
    }

    // While the matrix stays as it is, the factor can be in flash too.
    memory.x.iter_mut().zip(&memory.b).for_each(|(x, &b)| *x = b);
    FIXED_LDLT.solve_in_place(&mut memory.x).ok()?;
    report("from flash", &memory.x);
    Some(())
}

fn tick(Memory { values, factor, work, b, x }: &mut Memory, weight: f32) -> Option<()> {
    for ((value, &nominal), at) in
        values.iter_mut().zip(KKT.values()).zip(KKT.pattern().positions())
    {
        let is_cost = at.row == at.col && nominal > 0.0;
        *value = if is_cost { weight * nominal } else { nominal };
    }
    let ldlt = KKT_ANALYSIS.factor(values, None, factor, &mut work[0]).ok()?;
    // The limit bounds the time of a tick.
    let stopping = Stopping::new().rtol(1e-5).max_iterations(3);
    ldlt.solve_refined(values, b, x, work, stopping).ok()?.converged().then_some(())
}
