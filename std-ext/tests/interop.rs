//! To and from sprs, faer and nalgebra-sparse. Their own lookups say what arrived.

use faer::sparse::{SparseColMat, SparseRowMat, SparseRowMatRef, SymbolicSparseColMat};
use nalgebra_sparse::{CooMatrix, CscMatrix, CsrMatrix};
use sparsely_std::descriptor::IndexBase;
use sparsely_std::*;
use sprs::{CsMat, CsMatView};

const ENTRIES: [(usize, usize, f64); 3] = [(0, 0, 1.0), (0, 2, 2.0), (1, 1, 3.0)];

fn csr(base: IndexBase, offsets: &[usize], cols: &[usize], values: &[f64]) -> CsrVec<f64, usize> {
    let pattern = CsrPattern::new((2, 3), base, offsets.to_vec(), cols.to_vec()).unwrap();
    Matrix::new(pattern, values.to_vec()).unwrap()
}

fn sorted() -> CsrVec<f64, usize> {
    csr(IndexBase::Zero, &[0, 2, 3], &[0, 2, 1], &[1.0, 2.0, 3.0])
}

/// The same matrix, as no neighbour would take it.
fn awkward() -> CsrVec<f64, usize> {
    csr(IndexBase::One, &[1, 4, 5], &[3, 1, 3, 2], &[0.5, 1.0, 1.5, 3.0])
}

fn entries(matrix: &Matrix<impl Pattern, impl Storage<Item = f64>>) -> Vec<(usize, usize, f64)> {
    let mut entries: Vec<_> = matrix.entries().map(|at| (at.row, at.col, at.value)).collect();
    entries.sort_by_key(|entry| (entry.0, entry.1));
    entries
}

/// Sends `ours` there and back, and asserts that its values never moved.
fn round_trip<P: Pattern, V: Storage<Item = f64>, Back: Pattern, Theirs>(
    ours: Matrix<P, V>,
    at: impl Fn(&Theirs, usize, usize) -> f64,
) where
    Theirs: FromSparsely<Matrix<P, V>> + IntoSparsely<Matrix = Matrix<Back, V>>,
{
    let values = ours.values().as_ptr();
    let theirs = Theirs::from_sparsely(ours).unwrap();
    assert!(ENTRIES.iter().all(|&(row, col, value)| at(&theirs, row, col) == value));
    let back = theirs.into_sparsely().unwrap();
    assert_eq!(
        (back.shape(), entries(&back), back.values().as_ptr()),
        ((2, 3), ENTRIES.to_vec(), values)
    );
}

#[test]
fn arrays_change_hands_without_a_copy() {
    let csc = || -> CscVec<f64, usize> { Conversion::new().convert(&sorted()).unwrap() };
    round_trip(sorted(), |m: &CsMat<f64>, i, j| m[[i, j]]);
    round_trip(csc(), |m: &CsMat<f64>, i, j| m[[i, j]]);
    round_trip(sorted().view(), |m: &CsMatView<'_, f64>, i, j| *m.get(i, j).unwrap());
    round_trip(sorted(), |m: &SparseRowMat<usize, f64>, i, j| m[(i, j)]);
    round_trip(csc(), |m: &SparseColMat<usize, f64>, i, j| m[(i, j)]);
    round_trip(sorted().view(), |m: &SparseRowMatRef<'_, usize, f64>, i, j| m[(i, j)]);
    round_trip(sorted(), |m: &CsrMatrix<f64>, i, j| m.get_entry(i, j).unwrap().into_value());
    round_trip(csc(), |m: &CscMatrix<f64>, i, j| m.get_entry(i, j).unwrap().into_value());
    let coo: CooVec<f64, u16> = Conversion::new().base(IndexBase::One).convert(&sorted()).unwrap();
    round_trip(coo, |m: &CooMatrix<f64>, i, j| {
        CsrMatrix::from(m).get_entry(i, j).unwrap().into_value()
    });
}

#[test]
fn other_layouts_are_converted_if_owned_and_refused_if_borrowed() {
    assert_eq!(
        entries(&CsMat::from_sparsely(awkward()).unwrap().into_sparsely().unwrap()),
        ENTRIES
    );
    assert_eq!(SparseRowMat::from_sparsely(awkward()).unwrap().into_sparsely(), Ok(sorted()));
    let theirs = CsrMatrix::from_sparsely(awkward()).unwrap();
    assert_eq!((&theirs).into_sparsely(), Ok(sorted().view()));

    let refusal = CsMatView::from_sparsely(awkward().view()).err();
    assert_eq!(refusal, Some(Error::Unsupported { what: "1b", with: "sprs" }));
    let unsorted = csr(IndexBase::Zero, &[0, 2, 2], &[2, 0], &[1.0, 2.0]);
    let refusal = SparseRowMatRef::from_sparsely(unsorted.view()).err();
    assert_eq!(refusal, Some(Error::Unsupported { what: "unsorted", with: "faer" }));
}

#[test]
fn gaps_are_closed_if_owned_and_refused_if_borrowed() {
    let (offsets, lengths, rows) = (vec![0_usize, 2, 3, 5], vec![1, 1, 1], vec![0, 0, 1, 0, 0]);
    let symbolic = SymbolicSparseColMat::new_checked(2, 3, offsets, Some(lengths), rows);
    let roomy = SparseColMat::new(symbolic, vec![1.0, 9.0, 3.0, 2.0, 9.0]);
    assert_eq!(roomy.as_ref().into_sparsely().err(), Some(Error::BadOffset { position: 1 }));
    assert_eq!(entries(&roomy.into_sparsely().unwrap()), ENTRIES);

    let whole = CsMat::from_sparsely(sorted()).unwrap();
    assert_eq!(
        whole.slice_outer(1..).into_sparsely().err(),
        Some(Error::BadOffset { position: 0 })
    );
    assert_eq!(entries(&whole.slice_outer(1..).to_owned().into_sparsely().unwrap()), [(0, 1, 3.0)]);
}

#[test]
fn a_shape_beyond_their_indices_is_an_error() {
    let pattern = CsrPattern::new((0, 3 << 30), IndexBase::Zero, vec![0_u32], Vec::<u32>::new());
    let wide: CsrVec<f64> = Matrix::new(pattern.unwrap(), vec![]).unwrap();
    assert_eq!(SparseRowMat::from_sparsely(wide).err(), Some(Error::IndexOverflow));
}
