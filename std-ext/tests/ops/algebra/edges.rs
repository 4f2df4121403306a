//! Operands that are refused, and values at the ends of the range.

use sparsely_std::algebra::{self, Expression, MatrixNorm, Norm, Tolerance};
use sparsely_std::descriptor::IndexBase;
use sparsely_std::{
    Array, Csr, CsrFixed, CsrPattern, CsrVec, Error, PermutationVec, Settings, SparseMatrix,
};

fn row(values: &[f64]) -> SparseMatrix {
    let triplets = values.iter().enumerate().map(|(col, &value)| (0, col, value));
    SparseMatrix::from_triplets((1, values.len()), triplets).unwrap()
}

#[test]
fn operands_that_do_not_fit_are_named() {
    let (a, b) = (&mut row(&[1.0, 2.0]), &row(&[1.0, 2.0, 3.0]));
    assert_eq!(&*a + b, Err(Error::Shape { array: Array::B, expected: (1, 2), found: (1, 3) }));
    assert_eq!(a.submatrix(.., 1..3), Err(Error::BadRange { start: 1, end: 3, len: 2 }));
    assert_eq!(a.submatrix(2.., ..), Err(Error::BadRange { start: 2, end: 1, len: 1 }));
    assert_eq!(a.submatrix(.., &[1, 2]), Err(Error::BadIndex { array: Array::Cols, position: 1 }));
    assert_eq!(SparseMatrix::vstack(&[a, a, b]), Err(Error::BadBlock { position: 2 }));
    assert_eq!(
        SparseMatrix::from_blocks(&[vec![Some(b)], vec![]]),
        Err(Error::BadBlock { position: 1 })
    );
    let overlapping = [((0, 0), b.into()), ((0, 2), b.into())];
    assert_eq!(algebra::blocks((1, 9), &overlapping).err(), Some(Error::BadBlock { position: 1 }));
    assert_eq!(algebra::blocks((1, 2), &overlapping).err(), Some(Error::BadBlock { position: 0 }));
    assert_eq!(a.connected_components(), Err(Error::NotSquare));
    assert_eq!((a.is_symmetric(), a.is_close(b, Tolerance::EXACT)), (Ok(false), Ok(false)));
    assert!(matches!(a.masked_product(b, b), Err(Error::Shape { array: Array::B, .. })));
    let p = PermutationVec::try_from(vec![0u32]).unwrap();
    assert!(matches!(a.permute(&p, &p), Err(Error::Length { array: Array::Cols, .. })));
    assert!(matches!(a.scale_cols(&[2.0]), Err(Error::Length { .. })) && a.values() == [1.0, 2.0]);
    let diagonals = |list| SparseMatrix::from_diagonals((3, 3), list);
    assert!(matches!(diagonals(&[(0, &[1.0, 2.0])]), Err(Error::Length { .. })));
    assert_eq!(diagonals(&[(1, &[1.0]), (1, &[2.0])]), Err(Error::Duplicate { row: 0, col: 1 }));
}

#[test]
fn a_result_must_fit_its_storage_and_its_types() {
    let a = row(&[1.0; 300]);
    let square = algebra::kron(&a, &a).unwrap();
    assert_eq!(square.evaluate(), Err::<CsrVec<f64, u16, u32>, _>(Error::IndexOverflow));
    assert_eq!(Settings::new().evaluate::<_, u32, u16>(&square), Err(Error::IndexOverflow));
    assert_eq!(
        square.evaluate(),
        Err::<CsrFixed<f64, u32, 2, 8>, _>(Error::Capacity { needed: 90_000 })
    );
}

#[test]
fn a_matrix_is_checked_again_after_its_pattern_is_replaced() {
    let pattern = CsrPattern::new((1, 2), IndexBase::Zero, vec![0, 2], vec![1, 1]).unwrap();
    let repeats = Csr::new(pattern, vec![3.0, -1.0]).unwrap();
    assert_eq!(algebra::norm(&repeats, MatrixNorm::Max, &mut []), Err(Error::Unsorted { row: 0 }));
    let mut a = row(&[1.0, 5.0]);
    assert_eq!(a.norm(MatrixNorm::Max), Ok(5.0));
    *a = repeats;
    assert_eq!(a.norm(MatrixNorm::Max), Ok(2.0));
}

#[test]
fn lengths_neither_overflow_nor_underflow() {
    for scale in [2f64.powi(600), 2f64.powi(-600), f64::MIN_POSITIVE / 8.0] {
        let a = row(&[3.0 * scale, 4.0 * scale]);
        assert_eq!(a.norm(MatrixNorm::Frobenius), Ok(5.0 * scale));
        assert_eq!(a.row_norms(Norm::Two), Ok(vec![5.0 * scale]));
        assert_eq!(a.t().to_matrix().unwrap().col_norms(Norm::Two), Ok(vec![5.0 * scale]));
    }
}

#[test]
fn nan_is_in_every_norm_and_close_to_nothing() {
    for place in [0, 17, 39] {
        let mut a = row(&[1.0; 40]);
        a.values_mut()[place] = f64::NAN;
        for norm in [MatrixNorm::One, MatrixNorm::Infinity, MatrixNorm::Frobenius, MatrixNorm::Max]
        {
            assert!(a.norm(norm).unwrap().is_nan(), "{norm:?}");
        }
        assert_eq!(a.is_close(&a, Tolerance::new(1.0, 1.0)), Ok(false));
        a.drop_small(5.0).unwrap();
        assert_eq!(a.nnz(), 1);
    }
    let allows = |a, b| Tolerance::new(0.25, 0.0).allows::<f64>(a, b);
    assert!(allows(3.0, 4.0) && allows(4.0, 3.0) && !allows(2.9, 4.0));
    assert!(allows(f64::INFINITY, f64::INFINITY) && !allows(f64::INFINITY, f64::MAX));
}
