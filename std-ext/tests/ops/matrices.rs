//! Matrices large enough for the plans to share out and rearrange.

use fastrand::Rng;
use sparsely_std::{Assembly, CooVec, CsrVec};

fn assemble(
    size: usize,
    positions: impl Iterator<Item = (usize, usize)>,
    mut value: impl FnMut() -> f64,
) -> CsrVec<f64> {
    let mut coo = CooVec::<f64>::empty((size, size));
    for (row, col) in positions.filter(|&(row, col)| row.max(col) < size) {
        coo.push(row, col, value()).unwrap();
    }
    Assembly::new().assemble(&coo).unwrap()
}

fn fractions() -> impl FnMut() -> f64 {
    let mut rng = Rng::with_seed(1);
    move || (rng.f64() - 0.5) / 16.0
}

/// The 7-point stencil on a cube of `side` points.
pub fn stencil(side: usize) -> CsrVec<f64> {
    let positions = (0..side.pow(3)).flat_map(|i| {
        let steps = [1, side, side * side].into_iter().filter(move |step| i / step % side > 0);
        steps.flat_map(move |step| [(i, i - step), (i - step, i)]).chain([(i, i)])
    });
    assemble(side.pow(3), positions, fractions())
}

/// Dense blocks of `dim` rows near the diagonal. The last ones are cut short.
pub fn blocks(dim: usize) -> CsrVec<f64> {
    let mut rng = Rng::with_seed(2);
    let corners = (0..9000).map(move |at| (at / 6, (at / 6 + rng.usize(..60)).saturating_sub(30)));
    let cells = |(i, j)| (0..dim * dim).map(move |at| (i * dim + at / dim, j * dim + at % dim));
    assemble(1500 * dim - 1, corners.flat_map(cells), fractions())
}

/// Nodes of one to six unknowns, each coupled to itself and to others up to `reach` away.
pub fn mesh(nodes: usize, reach: usize) -> CsrVec<f64> {
    let mut rng = Rng::with_seed(7);
    let mut starts = vec![0];
    (0..nodes).for_each(|node| starts.push(starts[node] + rng.usize(1..=6)));
    let mut pairs = Vec::from_iter((0..nodes).map(|node| (node, node)));
    for node in (0..4 * nodes).map(|at| at / 4) {
        let other = node.saturating_sub(rng.usize(..reach));
        pairs.extend([(node, other), (other, node)]);
    }
    let rows = |node: usize| starts[node]..starts[node + 1];
    let cells = |(i, j)| rows(i).flat_map(move |row| rows(j).map(move |col| (row, col)));
    assemble(starts[nodes], pairs.into_iter().flat_map(cells), fractions())
}

/// `entries` anywhere in a matrix of `size` rows, with at most `distinct` different values.
pub fn scattered(size: usize, entries: usize, distinct: u32) -> CsrVec<f64> {
    let (mut rng, mut values) = (Rng::with_seed(3), Rng::with_seed(4));
    let positions: std::collections::BTreeSet<_> =
        (0..entries).map(|_| (rng.usize(..size), rng.usize(..size))).collect();
    assemble(size, positions.into_iter(), || {
        f64::from(values.u32(1..=distinct)) / f64::from(distinct) / 16.0
    })
}

/// `a` with whole numbers for its values, which are multiples of 2⁻¹⁴.
pub fn counts(mut a: CsrVec<f64>) -> CsrVec<f64> {
    a.values_mut().iter_mut().for_each(|value| *value *= 16384.0);
    a
}

/// Rows of six entries near the diagonal, and one that is full.
pub fn with_full_row() -> CsrVec<f64> {
    let (size, mut rng) = (100_000, Rng::with_seed(5));
    let near = (0..6 * size).map(move |at| (at / 6, at / 6 + rng.usize(..900)));
    assemble(size, near.chain((0..size).map(|col| (7, col))), fractions())
}

/// Numbers between one and two.
pub fn operand(len: usize) -> Vec<f64> {
    let mut rng = Rng::with_seed(6);
    (0..len).map(|_| 1.0 + rng.f64()).collect()
}

/// A few links from each row to close neighbours, or none, and one row that meets all the others.
pub fn network(size: usize) -> CsrVec<f64> {
    let mut rng = Rng::with_seed(8);
    let mut link = move || {
        let from = rng.usize(..size);
        (from, from + rng.usize(1..9))
    };
    let links = (0..3 * size / 2)
        .map(move |_| link())
        .chain((0..size).step_by(9).map(|col| (size / 2, col)));
    assemble(size, links.flat_map(|(from, to)| [(from, to), (to, from)]), fractions())
}
