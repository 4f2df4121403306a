//! Loading gives the same matrix, or the same fault, for every type.

use sparsely_std::{CooVec, CscVec, CsrVec, DenseVec, Error, FileErrorKind};
use sparsely_std::{ReadOptions, Settings, load_from};

use crate::{file, load_with};

fn fault<M: sparsely_std::Load>(kind: &str, rest: &str, options: ReadOptions) -> Option<Error> {
    match load_with::<M>(&file(kind, rest), options, &Settings::new()).err()?.kind() {
        FileErrorKind::Matrix(error) => Some(*error),
        other => panic!("{other}"),
    }
}

#[test]
fn repeats_are_found_for_every_type() {
    let (plain, strict) = (ReadOptions::new(), ReadOptions::new().refuse_duplicates(true));
    let (general, symmetric) = ("coordinate integer general", "coordinate integer symmetric");
    for fault in
        [fault::<CooVec<i8>>, fault::<CsrVec<i8>>, fault::<CscVec<i8>>, fault::<DenseVec<i8>>]
    {
        assert_eq!(
            fault(symmetric, "3 3 3\n1 3 1\n2 1 1\n3 1 1", plain),
            Some(Error::BothSides { row: 2, col: 0 })
        );
        assert_eq!(fault(symmetric, "3 3 3\n1 3 1\n2 1 1\n1 3 1", plain), None);
        assert_eq!(fault(symmetric, "3 3 2\n1 3 1\n2 1 1", strict), None);
        assert_eq!(
            fault(general, "3 3 2\n1 3 1\n1 3 1", strict),
            Some(Error::Duplicate { row: 0, col: 2 })
        );
    }
    assert_eq!(
        fault::<CsrVec<i8>>(general, "3 3 2\n1 3 99\n1 3 99", plain),
        Some(Error::ValueOverflow { row: 0, col: 2 })
    );
    assert_eq!(fault::<CsrVec<i8, u16>>(general, "3 65537 0", plain), Some(Error::IndexOverflow));
}

#[test]
fn arrays_and_coordinates_load_as_each_other() {
    let array = file("array integer skew-symmetric", "3 3\n1\n0\n3\n");
    let coordinate = file("coordinate integer skew-symmetric", "3 3 3\n2 1 1\n3 2 1\n3 2 2\n");
    for text in [array, coordinate] {
        let dense: DenseVec<i8> = load_from(text.as_bytes()).unwrap();
        assert_eq!(dense.values(), [0, 1, 0, -1, 0, 3, 0, -3, 0]);
        let sparse: CsrVec<i8> = load_from(text.as_bytes()).unwrap();
        assert_eq!(
            (sparse.pattern().indices(), sparse.values()),
            (&[1, 0, 2, 1][..], &[-1, 1, -3, 3][..])
        );
    }
}
