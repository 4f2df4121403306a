//! What the `arbitrary` feature promises of its values, and that they vary.

use std::collections::HashSet;

use arbitrary::{Arbitrary, Unstructured};
use sparsely_core::descriptor::*;
use sparsely_core::fuzzing::*;
use sparsely_core::mtx::{self, Event, Layout, ParseOptions};
use sparsely_core::*;

type C = Complex<f64>;

/// Values from no bytes, from constant bytes, and from random bytes of many lengths.
fn samples<A: for<'a> Arbitrary<'a>>(count: usize) -> Vec<A> {
    let mut random = fastrand::Rng::with_seed(7);
    let random = (0..count).map(|at| Vec::from_iter((0..at * 37 % 900).map(|_| random.u8(..))));
    let inputs = [0, 1, 0x80, 0xFF].map(|byte| vec![byte; 500]).into_iter().chain(random);
    inputs.map(|bytes| Unstructured::new(&bytes).arbitrary().unwrap()).collect()
}

/// The pattern as its public constructor takes it.
fn validated(pattern: AnyPattern<&[i32], &[i32]>) -> Result<(), Error> {
    let (shape, base) = (pattern.shape(), pattern.base());
    let coo = |coo: &CooPattern<_>| CooPattern::new(shape, base, coo.rows(), coo.cols()).map(drop);
    let ell = |ell: &EllPattern<_>| EllPattern::new(shape, base, ell.width(), ell.cols()).map(drop);
    match pattern {
        AnyPattern::Coo(it) => coo(&it),
        AnyPattern::CooAos(it) => CooAosPattern::new(shape, base, it.indices()).map(drop),
        AnyPattern::Csr(it) => CsrPattern::new(shape, base, it.offsets(), it.indices()).map(drop),
        AnyPattern::Csc(it) => CscPattern::new(shape, base, it.offsets(), it.indices()).map(drop),
        AnyPattern::Ell(it) => ell(&it),
        AnyPattern::BlockedEll(it) => {
            BlockedEllPattern::new(shape, base, it.block(), it.width(), it.cols()).map(drop)
        }
        AnyPattern::Hyb(it) => ell(it.ell()).and(coo(it.coo())),
        _ => unreachable!("a format that this test lacks"),
    }
}

#[test]
fn matrices_are_valid_in_every_format_base_and_order() {
    let (mut kinds, mut repeats) = (HashSet::new(), 0);
    for a in samples::<SparseVec<C, i32>>(400) {
        let pattern = a.pattern().as_any();
        assert_eq!(validated(pattern), Ok(()), "{a:?}");
        kinds.insert((pattern.format(), pattern.base(), pattern.storage_mode()));
        let distinct: HashSet<_> = a.entries().map(|at| (at.row, at.col)).collect();
        repeats += usize::from(distinct.len() < a.entries().count());
    }
    // Blocked-ELL is never unsorted.
    assert_eq!(kinds.len(), 2 * (2 * SparseFormat::ALL.len() - 1));
    assert!(repeats > 10);
}

#[test]
fn every_type_of_matrix_can_be_asked_for() {
    fn has_entries<P: Pattern, T: Value>(all: Vec<Matrix<P, Vec<T>>>) {
        assert!(all.iter().any(|a| a.entries().any(|at| at.value != T::ZERO)));
    }
    has_entries(samples::<CooVec<u8, u16>>(30));
    has_entries(samples::<CooAosVec<i8>>(30));
    has_entries(samples::<CsrVec<f32, u16>>(30));
    has_entries(samples::<CscVec<Number, usize>>(30));
    has_entries(samples::<EllVec<f32>>(30));
    has_entries(samples::<BlockedEllVec<i8, u16>>(30));
    has_entries(samples::<HybVec<f32>>(30));
    has_entries(samples::<DenseVec<f32>>(30));
    assert!(samples::<Square<CsrVec<i8>>>(30).iter().all(|a| a.0.shape().0 == a.0.shape().1));
}

/// Asserts that `a` is diagonally dominant, and that `holds` for each element and its mirror image.
fn assert_structure(a: &SparseVec<C, i32>, holds: impl Fn(usize, usize, C, C) -> bool) {
    let (dense, (rows, cols)) = (Conversion::new().to_dense_vec(a, Order::Row).unwrap(), a.shape());
    let at = |row, col| dense.get(row, col).unwrap();
    assert_eq!(rows, cols);
    for row in 0..rows {
        let size = |col| at(row, col).re.hypot(at(row, col).im);
        let rest: f64 = (0..cols).filter(|&col| col != row).map(size).sum();
        assert!(size(row) >= rest + 1.0, "{a:?}");
        assert!((0..cols).all(|col| holds(row, col, at(row, col), at(col, row))), "{a:?}");
    }
}

#[test]
fn each_structure_holds() {
    for DiagonallyDominant(a) in samples(40) {
        assert_structure(&a, |_, _, _, _| true);
    }
    for LowerTriangular(a) in samples(40) {
        assert_structure(&a, |row, col, value, _| col <= row || value == C::ZERO);
    }
    for UpperTriangular(a) in samples(40) {
        assert_structure(&a, |row, col, value, _| col >= row || value == C::ZERO);
    }
    for PositiveDefinite(a) in samples(40) {
        assert_structure(&a, |row, col, value, image| {
            value == image.conj() && (row != col || value.re > 0.0)
        });
    }
}

#[test]
fn descriptors_take_each_of_their_values() {
    let distinct = |numbers: Vec<i32>| HashSet::<i32>::from_iter(numbers).len();
    assert_eq!(distinct(samples(60).into_iter().map(SpmmAlgorithm::number).collect()), 8);
    assert_eq!(distinct(samples(60).into_iter().map(Operation::number).collect()), 3);
    assert_eq!(HashSet::<Symmetry>::from_iter(samples(60)).len(), 4);
    let options = samples::<SolveOptions>(300).into_iter().map(|options| format!("{options:?}"));
    assert_eq!(options.collect::<HashSet<_>>().len(), 3 * 2 * 2 * 2);
}

#[test]
fn a_file_of_each_kind_parses_as_its_matrix() {
    let mut kinds = HashSet::new();
    for file in samples::<MatrixMarket>(600) {
        let (header, mut entries) = (file.header(), Vec::new());
        for event in mtx::parse::<C>(file.text().as_bytes(), ParseOptions::new()) {
            match event.unwrap() {
                Event::Header(found) => assert_eq!(found, header),
                Event::Entry(at) if at.value == C::ZERO && header.layout() == Layout::Array => {}
                Event::Entry(Entry { row, col, value }) => {
                    entries.push(Entry { row: row as usize, col: col as usize, value });
                }
                other => assert!(matches!(other, Event::Comment(_)), "{other:?}"),
            }
        }
        assert_eq!(entries, Vec::from_iter(file.matrix().entries()), "{}", file.text());
        kinds.insert((header.layout(), header.field(), header.symmetry()));
    }
    // Three symmetries for real and for integer and four for complex, in both layouts; and patterns.
    assert_eq!(kinds.len(), 2 * (3 + 3 + 4) + 2);
}
