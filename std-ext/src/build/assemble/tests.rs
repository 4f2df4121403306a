//! Every path gives what `core`'s assembly gives.

use fastrand::Rng;

use super::assemble;
use crate::build::triplets::Triplets;
use crate::{Assembly, CooVec, CscVec, CsrVec, Settings, Symmetry};

/// Entries in a band of any width or with a few long rows, in any order, perhaps with repeats.
fn sample(rng: &mut Rng, side: u32, symmetry: Symmetry) -> CooVec<f32> {
    let (reach, skew) = (rng.choice([2, 20, side]).unwrap(), rng.choice([1, 1, 9]).unwrap());
    let mut positions = Vec::new();
    for _ in 0..rng.usize(..2000) {
        let row = rng.u32(..side) >> rng.u32(..skew);
        let col = (row + rng.u32(..reach)).min(side - 1);
        positions.push(if symmetry == Symmetry::General && rng.bool() {
            (row, col)
        } else {
            (col, row)
        });
    }
    match rng.u8(..3) {
        0 => positions.sort_unstable(),
        1 => positions.sort_unstable_by_key(|&(row, col)| (col, row)),
        _ => {}
    }
    if rng.bool() {
        positions.dedup();
    }
    let are_ones = rng.u8(..3) == 0;
    let mut coo = CooVec::empty((side as usize, side as usize));
    for (row, col) in positions {
        let value = if are_ones { 1.0 } else { rng.f32() * 1e3 };
        let must_be_zero = row == col && symmetry == Symmetry::SkewSymmetric;
        coo.push(row as usize, col as usize, if must_be_zero { 0.0 } else { value }).unwrap();
    }
    coo
}

#[test]
fn every_order_and_skew_assembles_as_core_does() {
    let mut rng = Rng::with_seed(10);
    let settings = [1, 3].map(|threads| Settings::new().threads(threads));
    for round in 0..240 {
        let symmetries = [Symmetry::General, Symmetry::Symmetric, Symmetry::SkewSymmetric];
        let symmetry = rng.choice(symmetries).unwrap();
        let coo = sample(&mut rng, [3, 90, 4000][round % 3], symmetry);
        let triplets = || Triplets {
            rows: coo.pattern().rows().to_vec(),
            cols: coo.pattern().cols().to_vec(),
            values: coo.values().to_vec(),
        };
        let (plain, settings) = (Assembly::new().symmetry(symmetry), &settings[round % 2]);
        let by_row: CsrVec<f32> = plain.assemble(&coo).unwrap();
        assert!(
            by_row == assemble(triplets(), coo.shape(), symmetry, false, settings).unwrap(),
            "{round}"
        );
        let by_col: CscVec<f32, u32, u64> = plain.assemble(&coo).unwrap();
        assert!(
            by_col == assemble(triplets(), coo.shape(), symmetry, false, settings).unwrap(),
            "{round}"
        );
    }
}
