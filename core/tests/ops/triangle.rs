//! With no fill mode named, no entry is left out.

use sparsely_core::descriptor::{DiagType, FillMode, IndexBase, MatrixType};
use sparsely_core::{Coo, CooPattern, Error, SolveOptions, SpmvOptions, spmv, spsv};

fn matrix<const N: usize>(entries: [(u16, u16, f64); N]) -> Coo<[u16; N], [f64; N]> {
    let (rows, cols) = (entries.map(|entry| entry.0), entries.map(|entry| entry.1));
    let pattern = CooPattern::new((3, 3), IndexBase::Zero, rows, cols).unwrap();
    Coo::new(pattern, entries.map(|entry| entry.2)).unwrap()
}

fn product<const N: usize>(
    options: SpmvOptions,
    entries: [(u16, u16, f64); N],
) -> Result<[f64; 3], Error> {
    let mut y = [0.0; 3];
    spmv(options, 1.0, &matrix(entries), &[1.0, 10.0, 100.0], 0.0, &mut y).map(|()| y)
}

#[test]
fn a_symmetric_product_reads_the_triangle_that_is_stored() {
    let symmetric = SpmvOptions::new().matrix_type(MatrixType::Symmetric);
    let whole = Ok([21.0, 2.0, 0.0]);
    assert_eq!(product(symmetric, [(0, 0, 1.0), (1, 0, 2.0)]), whole);
    assert_eq!(product(symmetric, [(0, 0, 1.0), (0, 1, 2.0)]), whole);
    assert_eq!(product(symmetric, [(0, 0, 1.0), (0, 1, 2.0), (1, 0, 0.0)]), whole);
    assert_eq!(product(symmetric, [(0, 0, 1.0), (0, 1, 2.0), (1, 0, 2.0)]), whole);

    let either_side = [(0, 1, 2.0), (2, 0, 3.0)];
    assert_eq!(product(symmetric, either_side), Err(Error::BothTriangles));
    assert_eq!(product(symmetric.fill_mode(FillMode::Lower), either_side), Ok([300.0, 0.0, 3.0]));
}

#[test]
fn a_triangular_product_needs_a_triangular_matrix() {
    let triangular = SpmvOptions::new().matrix_type(MatrixType::Triangular);
    assert_eq!(product(triangular, [(0, 1, 2.0)]), Ok([20.0, 0.0, 0.0]));
    assert_eq!(product(triangular, [(0, 1, 2.0), (1, 0, 2.0)]), Err(Error::BothTriangles));
}

#[test]
fn a_solve_finds_the_triangle_unless_one_is_named() {
    let solve = |options: SolveOptions, corner| {
        let a = matrix([
            (0, 0, 2.0),
            (0, 1, 1.0),
            (1, 1, 4.0),
            (1, 2, 2.0),
            (2, 2, 5.0),
            (2, 0, corner),
        ]);
        let mut y = [0.0; 3];
        spsv(options, 1.0, &a, &[4.0, 14.0, 15.0], &mut y, &mut [0; 16]).map(|()| y)
    };
    assert_eq!(solve(SolveOptions::new(), 0.0), Ok([1.0, 2.0, 3.0]));
    assert_eq!(solve(SolveOptions::new(), 1.0), Err(Error::BothTriangles));
    assert_eq!(solve(FillMode::Upper.into(), 1.0), Ok([1.0, 2.0, 3.0]));
    assert_eq!(solve(SolveOptions::new().diag_type(DiagType::Unit), 1.0), Ok([4.0, 14.0, 11.0]));
}
