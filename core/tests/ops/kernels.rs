//! What only the plain kernels have: workspaces, stages and a stored analysis.

use sparsely_core::descriptor::{AnalysisPolicy, FillMode, GtsvInterleavedAlgorithm, IndexBase};
use sparsely_core::*;

/// [2 1; 1 4], in no order.
fn coo(rows: [u16; 4]) -> CooPattern<[u16; 4]> {
    CooPattern::new((2, 2), IndexBase::Zero, rows, [1, 0, 0, 1]).unwrap()
}

const ROWS: [u16; 4] = [1, 0, 1, 0];
const VALUES: [f32; 4] = [4.0, 2.0, 1.0, 1.0];

fn short_workspace(expected: usize) -> Option<Error> {
    Some(Error::Length { array: Array::Workspace, expected, found: expected - 1 })
}

#[test]
fn one_analysis_serves_both_triangles_and_can_be_stored() {
    let (pattern, mut y) = (coo(ROWS), [0.0; 2]);
    let mut solver = TriangularSolver::new(&pattern, FillMode::Lower, [0; 11]).unwrap();
    for &policy in AnalysisPolicy::ALL {
        solver.set_options(SolveOptions::from(FillMode::Upper).analysis_policy(policy)).unwrap();
        solver.spsv(1.0, &VALUES, &[4.0, 8.0], &mut y).unwrap();
        assert_eq!(y, [1.0, 2.0]);
    }
    let stored =
        TriangularSolver::with_analysis(&pattern, FillMode::Lower, solver.analysis()).unwrap();
    stored.spsv(1.0, &VALUES, &[6.0, 7.0], &mut y).unwrap();
    assert_eq!(y, [3.0, 1.0]);

    let other = coo([0, 0, 1, 1]);
    let refusal = TriangularSolver::with_analysis(&other, FillMode::Lower, solver.analysis()).err();
    assert_eq!(refusal, Some(Error::ForeignAnalysis));
}

#[test]
fn short_scratch_is_refused_before_any_output() {
    let (a, mut y) = (Coo::new(coo(ROWS), VALUES).unwrap(), [9.0; 2]);
    assert_eq!(
        spsv(FillMode::Lower, 1.0, &a, &[1.0; 2], &mut y, &mut [0; 10]).err(),
        short_workspace(11)
    );
    let (layout, ones) = (Interleaved::new(2, 1), &[1.0; 2][..]);
    assert_eq!(
        gtsv_interleaved(Default::default(), layout, [ones; 3], &mut y, &mut [0.0; 7]).err(),
        short_workspace(8)
    );
    assert_eq!(
        gpsv_interleaved(Default::default(), layout, [ones; 5], &mut y, &mut [0.0; 11]).err(),
        short_workspace(12)
    );

    let csr = CsrPattern::new((2, 2), IndexBase::Zero, [0_u16, 1, 2], [1_u16, 0]).unwrap();
    let (product, mut offsets, mut cols) =
        (Spgemm::new(&csr, &csr).unwrap(), [9_u16; 3], [9_u16; 2]);
    assert_eq!(product.count(&mut offsets[..], &mut [0]).err(), short_workspace(2));
    assert_eq!(
        product.count(&mut offsets[..2], &mut [0; 2]).err(),
        Some(Error::Capacity { needed: 3 })
    );
    let counted = || product.count([0_u16; 3], &mut [0; 2]).unwrap();
    assert_eq!(counted().symbolic(&mut cols[..], &mut [0]).err(), short_workspace(2));
    assert_eq!(
        counted().symbolic(&mut cols[..1], &mut [0; 2]).err(),
        Some(Error::Capacity { needed: 2 })
    );
    let symbolic = counted().symbolic([0_u16; 2], &mut [0; 2]).unwrap();
    assert_eq!(
        symbolic.numeric(SpgemmValues::new(1.0, ones, ones), &mut y, &mut [0]).err(),
        short_workspace(2)
    );
    assert_eq!((y, offsets, cols), ([9.0; 2], [9; 3], [9; 2]));
}

#[test]
fn spgemm_checks_its_shapes() {
    let empty = |cols| CsrPattern::new((1, cols), IndexBase::Zero, [0_u16; 2], [0_u16; 0]).unwrap();
    let (one, two) = (empty(1), empty(2));
    assert_eq!(
        Spgemm::new(&two, &two).err(),
        Some(Error::Shape { array: Array::B, expected: (2, 2), found: (1, 2) })
    );
    let refusal = Spgemm::new(&one, &two).unwrap().plus(&one).err();
    assert_eq!(refusal, Some(Error::Shape { array: Array::D, expected: (1, 2), found: (1, 1) }));
}

fn tridiagonal<T: Scalar>(
    algorithm: GtsvInterleavedAlgorithm,
    diagonals: [&[T]; 3],
    x: &mut [T],
) -> Result<(), Error> {
    let layout = Interleaved::new(x.len(), 1);
    gtsv_interleaved(algorithm, layout, diagonals, x, &mut vec![T::ZERO; layout.gtsv_workspace()])
}

#[test]
fn rounding_does_not_hide_a_singular_system() {
    for &algorithm in GtsvInterleavedAlgorithm::ALL {
        let multiples =
            tridiagonal(algorithm, [&[0.0, 3.0], &[1.0, 21.0], &[7.0, 0.0]], &mut [1.0; 2]);
        // Partial pivoting divides by three, and whether that cancels is down to rounding.
        if algorithm != GtsvInterleavedAlgorithm::Lu {
            assert_eq!(multiples, Err(Error::Singular { system: 0, row: 1 }), "{algorithm}");
        }
        for rows in 2..12 {
            // The Laplacian of a path: each row sums to zero.
            let main: Vec<f64> =
                (0..rows).map(|row| if row % (rows - 1) == 0 { 1.0 } else { 2.0 }).collect();
            let (side, x) = (&vec![-1.0; rows], &mut vec![1.0; rows]);
            let singular = Error::Singular { system: 0, row: rows - 1 };
            assert_eq!(
                tridiagonal(algorithm, [side, &main, side], x),
                Err(singular),
                "{algorithm}"
            );
        }
    }
}

#[test]
fn only_thomas_stops_at_a_zero_pivot_of_a_regular_system() {
    for &algorithm in GtsvInterleavedAlgorithm::ALL {
        let outcome = tridiagonal(algorithm, [&[1.0; 2], &[0.0; 2], &[1.0; 2]], &mut [1.0; 2]);
        assert_eq!(outcome.is_err(), algorithm == GtsvInterleavedAlgorithm::Thomas);
    }
}

#[test]
fn complex_pivots_may_be_huge_or_tiny() {
    for &algorithm in GtsvInterleavedAlgorithm::ALL {
        for scale in [1e30_f32, 1e-30] {
            let (side, main) = ([Complex::new(scale, 0.0); 2], [Complex::new(0.0, 2.0 * scale); 2]);
            let mut x = [side[0] + main[0]; 2];
            tridiagonal(algorithm, [&side, &main, &side], &mut x).unwrap();
            assert!(x.iter().all(|x| (x - 1.0).l1_norm() < 1e-6), "{algorithm} {x:?}");
        }
    }
}
