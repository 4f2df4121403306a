//! From entries in any order to sorted CSR and CSC.

use sparsely_core::descriptor::{IndexBase, StorageMode};
use sparsely_core::*;
use sparsely_suite::{Draw, Kind, Number, Sample, Stored};

fn triples<P: Pattern>(
    matrix: &Matrix<P, impl Storage<Item = Number>>,
) -> Vec<(usize, usize, Number)> {
    matrix.entries().map(|at| (at.row, at.col, at.value)).collect()
}

#[test]
fn entries_are_mirrored_sorted_and_summed_in_order() {
    let draw = &mut Draw::new::<Number, u16, i64>(1);
    let symmetries =
        [Symmetry::General, Symmetry::Symmetric, Symmetry::SkewSymmetric, Symmetry::Hermitian];
    for (&kind, symmetry) in
        Kind::ALL.iter().flat_map(|kind| symmetries.map(|symmetry| (kind, symmetry)))
    {
        let mut sample = Sample::new(kind, symmetry != Symmetry::General, draw);
        // Each pair keeps one of its sides, but not all pairs the same one.
        sample.entries.retain(|&(i, j, _)| {
            symmetry == Symmetry::General || i == j || (i > j) == ((i + j) % 2 == 0)
        });
        if symmetry == Symmetry::SkewSymmetric {
            let diagonal = sample.entries.iter_mut().filter(|(row, col, _)| row == col);
            diagonal.for_each(|(.., value)| *value = Value::ZERO);
        }
        let mirrored = sample.entries.iter().flat_map(|&(row, col, value)| {
            let mirror = match symmetry {
                Symmetry::Symmetric => Some(value),
                Symmetry::SkewSymmetric => Some(-value),
                Symmetry::Hermitian => Some(value.conj()),
                _ => None,
            };
            [Some((row, col, value)), mirror.filter(|_| row != col).map(|value| (col, row, value))]
        });
        let whole = Sample { shape: sample.shape, entries: mirrored.flatten().collect() };
        let mut expected = whole.sorted(draw).entries;

        let source = Stored::new(&sample, SparseFormat::Coo, draw).arrays::<Number, u16, u16>();
        let (source, base) = (source.matrix(), draw.pick(IndexBase::ALL));
        let assembly = Assembly::new().symmetry(symmetry).base(base);
        let len = assembly.capacity(source.pattern());
        assert_eq!(len, whole.entries.len());
        let offsets = &mut vec![7_i64; sample.shape.0.max(sample.shape.1) + 1][..];
        let (indices, values) = (&mut vec![7_u16; len][..], &mut vec![Number::ONE; len][..]);

        let csr: Csr<_, _, _> =
            assembly.assemble_in(&source, &mut *offsets, &mut *indices, &mut *values).unwrap();
        assert_eq!(triples(&csr), expected, "{kind:?} {symmetry:?}");
        assert_eq!(csr.pattern().storage_mode(), StorageMode::Sorted);
        assert!(
            CsrPattern::new(csr.shape(), base, csr.pattern().offsets(), csr.pattern().indices())
                .is_ok()
        );
        let csc: Csc<_, _, _> = assembly.assemble_in(&source, offsets, indices, values).unwrap();
        expected.sort_by_key(|entry| entry.1);
        assert_eq!(triples(&csc), expected, "{kind:?} {symmetry:?}");
    }
}

#[test]
fn faults_name_their_position() {
    let assemble = |assembly: Assembly, shape, entries: &[(usize, usize, i8)]| {
        let mut coo = CooFixed::<i8, u32, 4>::empty(shape);
        entries.iter().try_for_each(|&(row, col, value)| coo.push(row, col, value))?;
        assembly.assemble(&coo).map(|_: CsrFixed<i8, u16, 4, 4>| ())
    };
    let (plain, skew) = (Assembly::new(), Assembly::new().symmetry(Symmetry::SkewSymmetric));
    let twice = [(2, 1, 100), (2, 1, 100)];
    for (outcome, error) in [
        (assemble(plain, (3, 3), &twice), Error::ValueOverflow { row: 2, col: 1 }),
        (
            assemble(plain.refuse_duplicates(true), (3, 3), &twice),
            Error::Duplicate { row: 2, col: 1 },
        ),
        (assemble(skew, (3, 3), &[(2, 1, -128)]), Error::ValueOverflow { row: 1, col: 2 }),
        (assemble(skew, (3, 3), &[(0, 2, 1), (2, 0, 1)]), Error::BothSides { row: 2, col: 0 }),
        (assemble(skew, (3, 3), &[(0, 0, 0), (1, 1, 5)]), Error::SkewDiagonal { row: 1 }),
        (assemble(skew, (3, 2), &[]), Error::NotSquare),
        (assemble(skew, (3, 3), &[(1, 0, 1), (2, 0, 1), (2, 1, 1)]), Error::Capacity { needed: 6 }),
        (assemble(plain, (3, 70_000), &[]), Error::IndexOverflow),
        (assemble(plain, (3, 3), &[(0, 0, 1); 5]), Error::Capacity { needed: 5 }),
        (
            assemble(plain, (3, 3), &[(0, 3, 1)]),
            Error::BadIndex { array: Array::Cols, position: 0 },
        ),
    ] {
        assert_eq!(outcome, Err(error));
    }
}
