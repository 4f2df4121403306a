//! Every call on the page that puts scipy's beside ours.

use sparsely_std::algebra::{MatrixNorm, Norm, Tolerance};
use sparsely_std::{PermutationVec, Settings, SparseMatrix, Symmetry, WriteOptions};
use sparsely_std::{load, ordering, save};

use sparsely_std::{Complex, Error};

#[test]
fn each_call_on_the_page_stands_in_this_file() {
    let squeezed = |text: &str| text.replace([' ', '\n'], "");
    let (page, tests) =
        (include_str!("../../../docs/scipy.md"), squeezed(include_str!("scipy.rs")));
    let cells = page.lines().filter_map(|line| line.strip_prefix("| `")?.split(" | ").nth(1));
    let calls = Vec::from_iter(cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)));
    assert!(calls.len() > 50);
    for call in calls.into_iter().chain(page.lines().filter(|line| line.starts_with("use "))) {
        assert!(tests.contains(&squeezed(&call.replace("\\|", "|"))), "{call} is not tested");
    }
}

/// The rows of a matrix, parted by semicolons, with a dot where nothing is stored.
fn shown(a: SparseMatrix) -> String {
    let cell = |row, col| a.get(row, col).map_or(".".into(), |value| value.to_string());
    let line = |row| Vec::from_iter((0..a.ncols()).map(|col| cell(row, col))).join(" ");
    Vec::from_iter((0..a.nrows()).map(line)).join("; ")
}

/// [1 . 2; -3 4 .; . . 5], [. . 1; . 2 .; . . .] and a vector.
fn operands() -> Result<(SparseMatrix, SparseMatrix, [f64; 3]), Error> {
    let triplets = [(0, 0, 1.0), (0, 2, 2.0), (1, 0, -3.0), (1, 1, 4.0), (2, 2, 5.0)];
    let b = SparseMatrix::from_triplets((3, 3), [(0, 2, 1.0), (1, 1, 2.0)])?;
    Ok((SparseMatrix::from_triplets((3, 3), triplets)?, b, [1.0, 2.0, 3.0]))
}

fn changed(change: fn(&mut SparseMatrix, [f64; 3]) -> Result<(), Error>) -> Result<String, Error> {
    let (mut a, _, d) = operands()?;
    change(&mut a, d).map(|()| shown(a))
}

#[test]
fn building() -> Result<(), Error> {
    let (a, b, d) = operands()?;
    assert_eq!(shown(SparseMatrix::identity(3)?), "1 . .; . 1 .; . . 1");
    assert_eq!(shown(SparseMatrix::from_diagonals((3, 3), &[(0, &d)])?), "1 . .; . 2 .; . . 3");
    let banded = SparseMatrix::from_diagonals((3, 3), &[(-1, &[-1.0]), (0, &[2.0])])?;
    assert_eq!(shown(banded), "2 . .; -1 2 .; . -1 2");
    assert_eq!(
        shown(SparseMatrix::vstack(&[&a, &b])?),
        "1 . 2; -3 4 .; . . 5; . . 1; . 2 .; . . ."
    );
    assert_eq!(shown(SparseMatrix::hstack(&[&a, &b])?), "1 . 2 . . 1; -3 4 . . 2 .; . . 5 . . .");
    let blocks = SparseMatrix::from_blocks(&[[Some(&a), Some(&b)], [None, Some(&a)]])?;
    assert_eq!((blocks.nnz(), blocks.submatrix(..3, 3..)?), (12, b.clone()));
    assert_eq!(SparseMatrix::block_diagonal(&[&a, &b])?.submatrix(3.., 3..)?, b);
    assert_eq!(shown(a.kron(&b)?.submatrix(3..6, ..3)?), ". . -3; . -6 .; . . .");
    Ok(())
}

#[test]
fn files() -> Result<(), Error> {
    // No other test of this program has a relative path.
    let folder = tempfile::tempdir().unwrap();
    std::env::set_current_dir(&folder).unwrap();
    let (a, ..) = operands()?;
    let s = (&a + a.t())?;
    save("a.mtx", &a)?;
    WriteOptions::new().symmetry(Symmetry::Symmetric).save("s.mtx", &s, &Settings::new())?;
    assert_eq!([a, s], [load("a.mtx")?, load::<SparseMatrix>("s.mtx")?]);
    let text = std::fs::read_to_string("s.mtx").unwrap();
    assert!(text.ends_with("symmetric\n3 3 5\n1 1 2\n2 1 -3\n2 2 8\n3 1 2\n3 3 10\n"));
    std::env::set_current_dir(env!("CARGO_MANIFEST_DIR")).unwrap();
    Ok(())
}

#[test]
fn arithmetic() -> Result<(), Error> {
    let (mut a, b, d) = operands()?;
    assert_eq!(shown((&a + &b)?), "1 . 3; -3 6 .; . . 5");
    assert_eq!(shown((&a - &b)?), "1 . 1; -3 2 .; . . 5");
    assert_eq!(shown(a.add_scaled(2.0, &b, 3.0)?), "2 . 7; -6 14 .; . . 10");
    assert_eq!(shown(a.hadamard(&b)?), ". . 2; . 8 .; . . .");
    assert_eq!([(&a * &d)?, (a.t() * &d)?], [[7.0, 5.0, 15.0], [-5.0, 8.0, 17.0]]);
    assert_eq!(shown((&a * &b)?), ". . 1; . 8 -3; . . .");
    assert_eq!(shown(a.masked_product(&a, &b)?), ". . 12; . 16 .; . . .");
    assert_eq!(shown(a.t().to_matrix()?), "1 -3 .; . 4 .; 2 . 5");
    assert_eq!(
        changed(|a, d| {
            a.scale_rows(&d)?;
            a.scale_cols(&d)?;
            Ok(())
        })?,
        "1 . 6; -6 16 .; . . 45"
    );

    let double = (&a * 2.0)?;
    a *= 2.0;
    assert_eq!(a, double);
    a.apply(f64::abs);
    let complex: SparseMatrix<Complex<f64>> = a.map(Complex::from)?;
    assert_eq!(complex.get(1, 0), Some(Complex::new(6.0, 0.0)));
    Ok(())
}

#[test]
fn parts() -> Result<(), Error> {
    let (mut a, ..) = operands()?;
    assert_eq!(a.get(0, 2).unwrap_or(0.0), 2.0);
    assert_eq!(shown(a.submatrix(1.., ..2)?), "-3 4; . .");
    assert_eq!(shown(a.submatrix(&[2, 0], ..)?), ". . 5; 1 . 2");
    assert_eq!(shown(a.submatrix(.., &[2, 0])?), "2 1; . -3; 5 .");
    let p = PermutationVec::try_from(vec![2, 0, 1])?;
    assert_eq!(shown(a.permute(&p, &p)?), "5 . .; 2 1 .; . -3 4");
    assert_eq!(
        [a.tril(0)?, a.triu(1)?].map(shown),
        ["1 . .; -3 4 .; . . 5", ". . 2; . . .; . . ."]
    );
    assert_eq!([a.diagonal_at(0)?, a.diagonal_at(-1)?], [vec![1.0, 4.0, 5.0], vec![-3.0, 0.0]]);
    assert_eq!(shown(a.filter(|entry| entry.value > 2.0)?), ". . .; . 4 .; . . 5");
    a.drop_small(2.0)?;
    a.values_mut()[1] = 0.0;
    a.drop_zeros()?;
    assert_eq!(shown(a), ". . .; -3 . .; . . 5");
    Ok(())
}

#[test]
fn sums_norms_and_tests() -> Result<(), Error> {
    let (a, b, _) = operands()?;
    assert_eq!([a.row_sums()?, a.col_sums()?], [[3.0, 1.0, 5.0], [-2.0, 4.0, 7.0]]);
    assert_eq!([a.row_counts()?, a.col_counts()?], [[2, 2, 1], [2, 1, 2]]);
    assert_eq!(
        [a.row_norms(Norm::Two)?, a.col_norms(Norm::One)?],
        [[5f64.sqrt(), 5.0, 5.0], [4.0, 4.0, 7.0]]
    );
    assert_eq!([a.norm(MatrixNorm::Frobenius)?, a.norm(MatrixNorm::One)?], [55f64.sqrt(), 7.0]);
    assert_eq!([a.norm(MatrixNorm::Infinity)?, a.norm(MatrixNorm::Max)?], [7.0, 5.0]);
    assert!(!a.is_symmetric()?);
    assert!(!a.has_symmetry(Symmetry::Hermitian, Tolerance::new(0.0, 1e-9))?);
    assert!(!a.is_close(&b, Tolerance::new(1e-5, 1e-8))?);
    Ok(())
}

#[test]
fn graphs() -> Result<(), Error> {
    let (a, b, _) = operands()?;
    assert_eq!(b.connected_components()?, (2, vec![0, 1, 0]));
    // The graph of `a` is a path with row 0 in the middle.
    assert_eq!(ordering::rcm(a.pattern(), &Settings::new())?.order()[1], 0);
    Ok(())
}
