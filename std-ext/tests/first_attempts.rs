//! What someone who knows scipy, Eigen or sprs types first.

use sparsely_std::descriptor::{FillMode, Operation, Order};
use sparsely_std::{
    CscVec, Dense, DensePattern, Error, Settings, SolvePlan, SparseMatrix, SpmvPlan,
};
use sparsely_std::{load, load_from, save, spgemm};

/// [1 0 2; 0 3 0]
fn example() -> SparseMatrix {
    SparseMatrix::from_triplets((2, 3), [(1, 1, 3.0), (0, 2, 0.5), (0, 0, 1.0), (0, 2, 1.5)])
        .unwrap()
}

#[test]
fn builds_and_looks_into_a_matrix() {
    let a = example();
    assert_eq!((a.nrows(), a.ncols(), a.nnz()), (2, 3, 3));
    assert_eq!([a.get(0, 2), a.get(1, 0), a.get(9, 9)], [Some(2.0), None, None]);
    assert!(a.row(0).eq([(0, 1.0), (2, 2.0)]) && a.row(2).eq([]));
    assert!(a.diagonal().eq([1.0, 3.0]) && a.t().col(1).eq([(1, 3.0)]));
    assert_eq!((&a * &SparseMatrix::identity(3).unwrap()).unwrap(), a);
    assert!(SparseMatrix::from_triplets((1, 1), [(0, 1, 1.0)]).is_err());
}

#[test]
fn multiplies_by_vectors_and_matrices() -> Result<(), Error> {
    let (a, x) = (example(), vec![1.0, 10.0, 100.0]);
    assert_eq!((&a * &x)?, [201.0, 30.0]);
    assert_eq!((a.t() * &x[..2])?, [1.0, 30.0, 2.0]);
    assert!(matches!(&a * &x[..2], Err(Error::Length { .. })));
    let b = Dense::new(DensePattern::new((3, 2), Order::Row)?, [1.0, 2.0, 3.0, 4.0, 5.0, 6.0])?;
    assert_eq!((&a * &b)?.values(), [11.0, 14.0, 9.0, 12.0]);
    assert_eq!(spgemm(&a, &a.t())?.values(), [5.0, 9.0]);
    assert_eq!(spgemm(&a.t(), &a)?.values(), [1.0, 2.0, 9.0, 2.0, 4.0]);
    assert!(matches!(spgemm(&a, &a), Err(Error::Shape { .. })));
    Ok(())
}

#[test]
fn changes_values_while_it_holds_the_pattern_or_a_plan() -> Result<(), Error> {
    struct Model {
        a: SparseMatrix,
        product: SpmvPlan<f64>,
        solve: SolvePlan<f64>,
    }
    let (a, settings) = (SparseMatrix::identity(2)?, Settings::new());
    let product = SpmvPlan::new(a.pattern(), Operation::None, &settings)?;
    let mut model =
        Model { product, solve: SolvePlan::new(a.pattern(), FillMode::Lower, &settings)?, a };

    let (pattern, values) = model.a.parts_mut();
    values.iter_mut().zip(pattern.indices()).for_each(|(value, &col)| *value = f64::from(col + 2));
    let mut y = [0.0; 2];
    model.product.run(1.0, model.a.values(), &[1.0, 10.0], 0.0, &mut y)?;
    assert_eq!(y, [2.0, 30.0]);
    model.solve.spsv(1.0, model.a.values(), &[2.0, 30.0], &mut y)?;
    assert_eq!(y, [1.0, 10.0]);
    Ok(())
}

#[test]
fn saves_and_loads_matrices_and_vectors() -> Result<(), Error> {
    let folder = tempfile::tempdir().unwrap();
    for ending in ["mtx", "bin", "csr"] {
        let (path, x) = (folder.path().join("a").with_extension(ending), vec![0.1, -2.0]);
        save(&path, &x)?;
        assert_eq!(load::<Vec<f64>>(&path)?, x);
        save(&path, &example())?;
        assert_eq!(load::<SparseMatrix>(&path)?, example());
        assert!(load::<Vec<f64>>(&path).is_err());
    }
    Ok(())
}

#[test]
fn converts_counts_to_floats() -> Result<(), Error> {
    let text = "%%MatrixMarket matrix coordinate integer general\n1 2 1\n1 2 7\n";
    let counts: SparseMatrix<u32> = load_from(text.as_bytes())?;
    assert_eq!((&counts.map(f64::from)? * &[1.0, 0.5])?, [3.5]);
    Ok(())
}

#[test]
fn assembles_in_other_types() -> Result<(), Error> {
    let base = sparsely_std::descriptor::IndexBase::One;
    let pattern = sparsely_std::CooPattern::new((2, 2), base, vec![2u16, 1, 2], vec![1, 2, 1])?;
    let a: CscVec<i8, u16, u64> =
        Settings::new().assemble(sparsely_std::Coo::new(pattern, vec![1, 2, 4])?)?;
    assert_eq!((a.pattern().indices(), a.values()), (&[1, 0][..], &[5, 2][..]));
    Ok(())
}

#[test]
fn an_error_from_main_is_its_message() {
    fn main(path: &std::path::Path) -> Result<SparseMatrix, Error> {
        Ok(load(path)?)
    }
    let folder = tempfile::Builder::new().prefix(&"long".repeat(30)).tempdir().unwrap();
    let path = folder.path().join("a.mtx");
    std::fs::write(&path, "%%MatrixMarket matrix coordinate real general\n1 1 1\n1 1 x\n").unwrap();
    assert_eq!(format!("{:?}", main(&path).unwrap_err()), "a.mtx:3:5: `x` is not a number");
    let error = load::<SparseMatrix>(&path).unwrap_err();
    assert_eq!(format!("{error:?}"), error.to_string());
    assert_eq!(
        format!("{:?}", Error::ZeroPivot { row: 0 }),
        "zero pivot in row 1, counted from one"
    );
}
