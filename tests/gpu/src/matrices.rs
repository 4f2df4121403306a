//! Generated square matrices, sorted, with a diagonal that outweighs the rest of its row.

use fastrand::Rng;
use sparsely_gpu::host::descriptor::IndexBase;
use sparsely_gpu::host::{Csr, CsrPattern, CsrVec};

/// A matrix with 32-bit offsets and indices.
pub type Matrix = CsrVec<f64>;

/// The matrix whose rows `columns_of` lists, in any order and with repeats.
pub fn from_rows(
    size: usize,
    mut columns_of: impl FnMut(usize, &mut Vec<u32>, &mut Rng),
) -> Matrix {
    let (mut offsets, mut cols, mut values) = (vec![0], Vec::new(), Vec::new());
    let (mut own, mut rng) = (Vec::new(), Rng::with_seed(size as u64));
    for row in 0..size {
        own.clear();
        own.push(row as u32);
        columns_of(row, &mut own, &mut rng);
        own.sort_unstable();
        own.dedup();
        let scale = 2.0 / own.len() as f64;
        let value = |&col: &u32| {
            if col as usize == row { 2.0 + rng.f64() } else { (rng.f64() - 0.5) * scale }
        };
        values.extend(own.iter().map(value));
        cols.extend_from_slice(&own);
        offsets.push(cols.len() as u32);
    }
    Csr::new(CsrPattern::new((size, size), IndexBase::Zero, offsets, cols).unwrap(), values)
        .unwrap()
}

/// A grid whose points have `unknowns` each, and reach the neighbours that differ in at most
/// `axes` coordinates: 1 gives the 5- and 7-point stencils, and 3 the 9- and 27-point ones.
pub fn stencil([nx, ny, nz]: [usize; 3], axes: usize, unknowns: usize) -> Matrix {
    let around = |at: usize, len: usize| at.saturating_sub(1)..len.min(at + 2);
    from_rows(nx * ny * nz * unknowns, |row, cols, _| {
        let point = row / unknowns;
        let (x, y, z) = (point % nx, point / nx % ny, point / nx / ny);
        for (k, j) in around(z, nz).flat_map(|k| around(y, ny).map(move |j| (k, j))) {
            for i in around(x, nx).filter(|i| i.abs_diff(x) + j.abs_diff(y) + k.abs_diff(z) <= axes)
            {
                let first = ((k * ny + j) * nx + i) * unknowns;
                cols.extend(first as u32..(first + unknowns) as u32);
            }
        }
    })
}

/// Dense blocks of `dim`: one on the diagonal, and `others` anywhere in each block row.
pub fn random_blocks(block_rows: usize, dim: usize, others: usize) -> Matrix {
    from_rows(block_rows * dim, |row, cols, _| {
        let mut rng = Rng::with_seed((row / dim) as u64);
        for block in (0..others).map(|_| rng.usize(..block_rows)).chain([row / dim]) {
            cols.extend((block * dim) as u32..((block + 1) * dim) as u32);
        }
    })
}

/// The R-MAT graph of the Graph500 benchmark, with `2^scale` vertices and 16 edges for each.
pub fn rmat(scale: u32) -> Matrix {
    from_rows(1 << scale, |row, cols, rng| {
        // The quadrants have the chances 0.57, 0.19, 0.19 and 0.05.
        let ones = row.count_ones() as i32;
        let expected =
            f64::from(16 << scale) * 0.24f64.powi(ones) * 0.76f64.powi(scale as i32 - ones);
        for _ in 0..(expected + rng.f64()) as usize {
            let chance = |bit: u32| if row >> bit & 1 == 1 { 0.05 / 0.24 } else { 0.25 };
            cols.push((0..scale).map(|bit| u32::from(rng.f32() < chance(bit)) << bit).sum());
        }
    })
}

/// Row lengths with a Pareto tail. A share `near` of the columns lies within 5,000 of the diagonal,
/// as links do within a web site, and the rest anywhere.
pub fn power_law(size: usize, near: f64) -> Matrix {
    from_rows(size, |row, cols, rng| {
        let len = (3.0 / (1.0 - rng.f64()).powf(1.0 / 1.4)) as usize;
        let close = row.saturating_sub(5000)..size.min(row + 5000);
        for _ in 0..len.min(size / 4) {
            let range = if rng.f64() < near { close.clone() } else { 0..size };
            cols.push(rng.usize(range) as u32);
        }
    })
}

/// The entries on and below the diagonal.
pub fn lower_triangle(matrix: &Matrix) -> Matrix {
    let pattern = matrix.pattern();
    let mut lanes = pattern.lanes();
    from_rows(matrix.shape().0, |row, cols, _| {
        let all = &pattern.indices()[lanes.next().unwrap()];
        cols.extend(all.iter().filter(|&&col| (col as usize) < row));
    })
}

/// `len` numbers between -1 and 1.
pub fn numbers(len: usize) -> Vec<f64> {
    let mut rng = Rng::with_seed(len as u64);
    (0..len).map(|_| 2.0 * rng.f64() - 1.0).collect()
}

/// Whether two results agree but for rounding. NaN agrees with nothing.
pub fn agree(found: &[f64], expected: &[f64]) -> bool {
    let close = |(a, b): (&f64, &f64)| (a - b).abs() <= 1e-11 * (1.0 + b.abs());
    found.len() == expected.len() && found.iter().zip(expected).all(close)
}
