//! Multigrid: how its iterations grow, and what it makes of blocks and near-null vectors.

use sparsely_std::solvers::{Amg, PreconditionerKind, Solver, SolverOptions, Stopping, cg};
use sparsely_std::{Complex, Scalar, Settings, SparseMatrix, VectorPlan};

use crate::systems::{grid, ramp, solved, solved_by};

const AMG: SolverOptions = SolverOptions::new().preconditioner(PreconditionerKind::Amg);

#[test]
fn iterations_and_memory_hardly_grow_with_the_mesh() {
    let [small, large] = [40, 127].map(|side| {
        let (a, settings) = (grid::<f64>(&[side, side], 0.0, 0.0), Settings::new());
        let entries: usize =
            Amg::new(&a, &[], &settings).unwrap().levels().iter().map(|level| level.1).sum();
        (solved(&a, AMG, &settings).iterations, entries as f64 / a.nnz() as f64)
    });
    assert!(
        large.0 <= 25 && 2 * large.0 <= 3 * small.0 && large.1 <= 1.05 * small.1,
        "{small:?} {large:?}"
    );
}

fn converges<T: Scalar>() {
    for wind in [0.0, 0.1] {
        let found = solved(&grid::<T>(&[12, 12, 6], 0.0, wind), AMG, &Settings::new());
        assert!(found.iterations < 20 && found.choice.abandoned.is_empty(), "{}", T::NAME);
    }
}

#[test]
fn every_type_converges_with_wind_and_without() {
    converges::<f32>();
    converges::<f64>();
    converges::<Complex<f32>>();
    converges::<Complex<f64>>();
}

/// A long, braced truss that is pinned at one end, and its rigid motions.
fn truss(length: usize, height: usize) -> (SparseMatrix, Vec<f64>) {
    let (nodes, mut entries) = (length * height, Vec::new());
    let place = |node: usize| [(node / height) as f64, (node % height) as f64];
    for from in 0..nodes {
        for to in (from + 1..nodes).take(height + 1) {
            let bar = [0, 1].map(|axis| place(to)[axis] - place(from)[axis]);
            let ends = [(from, -1.0), (to, 1.0)].into_iter();
            let stretch = ends
                .flat_map(|(node, sign)| [0, 1].map(|axis| (2 * node + axis, sign * bar[axis])));
            for (row, left) in stretch.clone().filter(|_| bar[0].hypot(bar[1]) < 1.5) {
                entries.extend(stretch.clone().map(|(col, right)| (row, col, left * right)));
            }
        }
    }
    entries.extend((0..2 * height).map(|row| (row, row, 1.0)));
    let motions: [fn([f64; 2]) -> [f64; 2]; 3] = [|_| [1.0, 0.0], |_| [0.0, 1.0], |[x, y]| [-y, x]];
    let motions =
        motions.iter().flat_map(|motion| (0..nodes).flat_map(move |node| motion(place(node))));
    (SparseMatrix::from_triplets((2 * nodes, 2 * nodes), entries).unwrap(), motions.collect())
}

#[test]
fn blocks_are_found_and_rigid_motions_help() {
    let ((a, motions), settings) = (truss(90, 12), Settings::new());
    let iterations = |near_null: &[f64]| {
        let mut solver = Solver::analyse(&a, AMG, &settings).unwrap();
        solver.set_near_null(near_null).unwrap();
        solved_by(&mut solver, &a).iterations
    };
    let [constant, found, given] = [&vec![1.0; a.nrows()][..], &[], &motions].map(iterations);
    assert!(3 * found < 2 * constant && 3 * given < 2 * found, "{constant} {found} {given}");
    assert!(Amg::new(&a, &motions[1..], &settings).is_err());
}

#[test]
fn new_values_keep_the_aggregates() {
    let (a, on) = (grid::<f64>(&[40, 40], 0.0, 0.0), Settings::new());
    let sizes = |amg: &Amg<f64>| Vec::from_iter(amg.levels().iter().map(|level| level.0));
    let mut amg = Amg::new(&a, &[], &on).unwrap();
    let before = sizes(&amg);
    // Its couplings are so weak that fresh aggregates would differ.
    let heavy = grid::<f64>(&[40, 40], -20.0, 0.0);
    amg.set_values(heavy.values()).unwrap();
    assert!(sizes(&amg) == before && sizes(&Amg::new(&heavy, &[], &on).unwrap()) != before);
    let (b, mut x, mut work) = (ramp(1600), vec![0.0; 1600], [(); 3].map(|()| vec![0.0; 1600]));
    let space = &mut VectorPlan::new(&on).unwrap();
    let outcome = cg(space, &heavy, amg, &b, &mut x, &mut work, Stopping::new()).unwrap();
    assert!(outcome.converged() && outcome.iterations < 7, "{outcome}");
}

#[test]
fn the_bits_are_the_same_on_any_number_of_threads() {
    let a = grid::<f64>(&[190, 190], 0.0, 0.0);
    let [one, three] = [1, 3].map(|threads| solved(&a, AMG, &Settings::new().threads(threads)).x);
    assert_eq!(one, three);
}
