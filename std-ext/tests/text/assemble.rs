//! Loading to CSR, CSC and dense gives what `core`'s assembly gives.

use std::fmt::Write;

use fastrand::Rng;
use sparsely_std::{Assembly, CooVec, CscVec, CsrVec, DenseVec, Error, FileErrorKind};
use sparsely_std::{ReadOptions, Settings, Symmetry, load_from};

use crate::{file, load_with};

#[test]
fn every_order_and_skew_assembles_as_core_does() {
    let mut rng = Rng::with_seed(10);
    for round in 0..60 {
        let count = if round < 4 { 300_000 } else { rng.usize(..300) };
        let side = [3, 40, 3000, 200_000][if round < 4 { 3 } else { round % 4 }];
        let symmetry =
            [Symmetry::General, Symmetry::Symmetric, Symmetry::General, Symmetry::SkewSymmetric]
                [round % 7 % 4];
        let mut positions: Vec<_> = (0..count)
            .map(|_| (rng.u32(..side) >> rng.u32(..3).pow(4), rng.u32(..side)))
            .map(|(row, col)| {
                if symmetry == Symmetry::General {
                    (row, col)
                } else {
                    (row.max(col), row.min(col))
                }
            })
            .filter(|(row, col)| row != col || symmetry != Symmetry::SkewSymmetric)
            .collect();
        if round / 2 == 1 {
            // A narrow band is assembled without moving its entries first.
            positions.iter_mut().zip(0..).for_each(|((row, col), at)| {
                (*row, *col) = (at / 2 + 9 + *row % 9, at / 2 + *col % 9)
            });
        }
        match round % 3 {
            0 => positions.sort_unstable(),
            1 => positions.sort_unstable_by_key(|&(row, col)| (col, row)),
            _ => {}
        }
        if round % 5 < 3 {
            positions.dedup();
        }
        let mut text = file(
            &format!("coordinate real {symmetry}"),
            &format!("{side} {side} {}\n", positions.len()),
        );
        for (row, col) in positions {
            writeln!(text, "{} {} {}", row + 1, col + 1, rng.f32() * 1e3).unwrap();
        }

        let stored: CooVec<f32> =
            load_with(&text, ReadOptions::new().expand(false), &Settings::new()).unwrap();
        let plain = Assembly::new().symmetry(symmetry);
        let (by_row, by_col): (CsrVec<f32>, CscVec<f32, i32, u64>) =
            (plain.assemble(&stored).unwrap(), plain.assemble(&stored).unwrap());
        for threads in [1, 3] {
            let settings = Settings::new().threads(threads);
            assert!(
                by_row == load_with(&text, ReadOptions::new(), &settings).unwrap(),
                "round {round}"
            );
            assert!(
                by_col == load_with(&text, ReadOptions::new(), &settings).unwrap(),
                "round {round}"
            );
        }
    }
}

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
