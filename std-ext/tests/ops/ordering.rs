//! RCM and AMD, on shuffled grids.

use sparsely_std::descriptor::FillMode;
use sparsely_std::solvers::EliminationTree;
use sparsely_std::{Error, Settings, SparseMatrix, ordering};

const SIDE: usize = 30;

/// One triangle of each of two grids, and a lone vertex, numbered at random.
fn shuffled_grids() -> SparseMatrix {
    let len = 2 * SIDE * SIDE + 1;
    let mut names: Vec<usize> = (0..len).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut names);
    let mut entries = Vec::new();
    for at in 0..len - 1 {
        let steps = [(at % SIDE > 0, 1), (at % (SIDE * SIDE) >= SIDE, SIDE)];
        for (_, step) in steps.into_iter().filter(|step| step.0) {
            let (a, b) = (names[at], names[at - step]);
            entries.push((a.max(b), a.min(b), 1.0));
        }
    }
    SparseMatrix::from_triplets((len, len), entries).unwrap()
}

#[test]
fn rcm_finds_the_bandwidth_of_a_grid() {
    let a = shuffled_grids();
    let p = ordering::rcm(a.pattern(), &Settings::new()).unwrap();
    let width = a.entries().map(|at| p.positions()[at.row].abs_diff(p.positions()[at.col])).max();
    assert!(width.unwrap() as usize <= SIDE + 1, "{width:?}");
}

#[test]
fn amd_fills_less_than_rcm() {
    let (a, settings) = (shuffled_grids(), Settings::new());
    let fill = |order: &[u32]| {
        let scratch = &mut vec![0; EliminationTree::workspace(a.nrows(), a.nnz())];
        let tree = EliminationTree::new(a.pattern(), FillMode::Lower, order, scratch).unwrap();
        tree.sizes().l_entries
    };
    let [amd, rcm] = [ordering::amd(a.pattern(), &settings), ordering::rcm(a.pattern(), &settings)];
    assert!(3 * fill(amd.unwrap().order()) < 2 * fill(rcm.unwrap().order()));
}

#[test]
fn only_square_patterns_have_an_ordering() {
    let empty = |shape| SparseMatrix::<f64>::from_triplets(shape, []).unwrap();
    let settings = Settings::new();
    assert_eq!(ordering::amd(empty((2, 3)).pattern(), &settings), Err(Error::NotSquare));
    for len in [0, 1, 3] {
        assert_eq!(ordering::amd(empty((len, len)).pattern(), &settings).unwrap().len(), len);
        assert_eq!(ordering::rcm(empty((len, len)).pattern(), &settings).unwrap().len(), len);
    }
}
