use std::ops::Range;

use sparsely_std::descriptor::Operation;
use sparsely_std::mtx::Cause;
use sparsely_std::*;

use crate::{Scratch, bytes, load, random, stream};

type C = Complex<f64>;

/// One matrix in every way that a source can differ for a reader.
fn sources(rng: &mut fastrand::Rng) -> Vec<Vec<u8>> {
    let side = rng.usize(1..9);
    let mut lower = CooVec::<C>::empty((side, side));
    for _ in 0..rng.usize(..20) {
        let (row, value) = (rng.usize(..side), Complex::new(rng.i8(..).into(), rng.i8(1..).into()));
        let col = rng.usize(..=row);
        lower.push(row, col, if row == col { Complex::new(1.0, 0.0) } else { value }).unwrap();
    }
    let hermitian = WriteOptions::new().symmetry(Symmetry::Hermitian);
    let text = bytes(&lower, hermitian);
    let (csr, csc, dense): (CsrVec<C>, CscVec<C>, DenseVec<C>) = (
        load_from(&text[..]).unwrap(),
        load_from(&text[..]).unwrap(),
        load_from(&text[..]).unwrap(),
    );
    let [bin, tns] =
        [FileFormat::Rocsparseio, FileFormat::Tensor].map(|f| WriteOptions::new().format(f));
    let gzip = hermitian.compression(Container::Gzip);
    let others = [bytes(&lower, gzip), bytes(&dense, hermitian), bytes(&csr, tns)];
    [text, bytes(&csr, bin), bytes(&csc, bin), bytes(&dense, bin)]
        .into_iter()
        .chain(others)
        .collect()
}

fn expected(
    whole: &CsrVec<C>,
    rows: &Range<u64>,
    cols: &Range<u64>,
    operation: Operation,
) -> CsrVec<C> {
    let (top, left) = (rows.start as usize, cols.start as usize);
    let mut kept = CooVec::<C>::empty((rows.clone().count(), cols.clone().count()));
    for at in whole
        .entries()
        .filter(|at| rows.contains(&(at.row as u64)) && cols.contains(&(at.col as u64)))
    {
        kept.push(at.row - top, at.col - left, at.value).unwrap();
    }
    Conversion::new().operation(operation).convert(&kept).unwrap()
}

#[test]
fn ranges_operations_lean_loads_and_batches_agree_for_every_source() {
    let mut rng = fastrand::Rng::with_seed(5);
    for _ in 0..60 {
        let files = sources(&mut rng);
        let whole: CsrVec<C> = load_from(&files[0][..]).unwrap();
        let side = whole.shape().0 as u64;
        let [rows, cols] = [(); 2].map(|()| {
            let start = rng.u64(..=side);
            if rng.bool() { 0..side } else { start..rng.u64(start..=side) }
        });
        let operation = Operation::ALL[rng.usize(..3)];
        let expected = expected(&whole, &rows, &cols, operation);
        let options = ReadOptions::new().rows(rows).cols(cols).operation(operation);
        let same = |found: CsrVec<C>| assert_eq!(found, expected, "{options:?}");
        let assembly = Assembly::new();
        for file in &files {
            for options in [options, options.lean(true)] {
                same(load(file, options).unwrap());
                same(
                    assembly
                        .assemble(&load::<CscVec<C, u16, u64>>(file, options).unwrap())
                        .unwrap(),
                );
            }
            same(assembly.assemble(&load::<CooVec<C>>(file, options).unwrap()).unwrap());
            same(Conversion::new().convert(&load::<DenseVec<C>>(file, options).unwrap()).unwrap());

            let mut sum = CooVec::<C>::empty(expected.shape());
            for batch in stream(file, options).unwrap().batches::<C, u16>().unwrap() {
                batch.unwrap().entries().for_each(|at| sum.push(at.row, at.col, at.value).unwrap());
            }
            same(assembly.assemble(&sum).unwrap());

            let x = vec![Complex::new(2.0, -1.0); side as usize];
            let (mut found, mut wanted) = (x.clone(), x.clone());
            stream(file, ReadOptions::new())
                .unwrap()
                .spmv(operation, x[0], &x, x[0], &mut found)
                .unwrap();
            spmv(operation, x[0], &whole, &x, x[0], &mut wanted).unwrap();
            assert_eq!(found, wanted);
        }
    }
}

#[test]
fn a_lean_load_fits_a_budget_that_the_usual_one_does_not() {
    let mut rng = fastrand::Rng::with_seed(6);
    let mut coo = CooVec::<f64>::empty((9000, 40_000));
    for number in 0..60_000 {
        let row = if number % 3 == 0 { 7 } else { rng.usize(..9000) };
        coo.push(row, rng.usize(..40_000), rng.f64()).unwrap();
    }
    let file = Scratch::new("a.mtx", bytes(&coo, WriteOptions::new()));
    let settings = Settings::new().threads(3).max_memory(800_000);
    let load = |options| Reader::open(&file.path, options, &settings)?.load::<CsrVec<f64>>();
    assert!(matches!(load(ReadOptions::new()).unwrap_err().kind(), FileErrorKind::Memory(_)));
    assert_eq!(
        load(ReadOptions::new().lean(true)).unwrap(),
        Assembly::new().assemble(&coo).unwrap()
    );
}

#[test]
fn a_file_that_changes_between_the_readings_is_refused() {
    // A short file would be read only once.
    let header = format!("%%MatrixMarket matrix coordinate real general\n%{:40000}\n3 3 2", "");
    let text = move |row| format!("{header}\n1 1 1\n{row} 2 1\n");
    let file = Scratch::new("a.mtx", text(2));
    let path = file.path.clone();
    // Progress is reported once the first reading has taken the data.
    let settings = Settings::new().report_to(move |_| std::fs::write(&path, text(3)).unwrap());
    let reader = Reader::open(&file.path, ReadOptions::new().lean(true), &settings).unwrap();
    assert!(
        reader
            .load::<CsrVec<f64>>()
            .unwrap_err()
            .to_string()
            .ends_with("changed while it was read")
    );
}

#[test]
fn repeats_are_found_wherever_they_can_be() {
    let text = |last| {
        format!("%%MatrixMarket matrix coordinate real symmetric\n4 4 3\n3 2 1\n1 4 1\n{last} 1\n")
    };
    let drain =
        |reader: Reader<'_>| reader.batches::<f64, u32>()?.try_for_each(|batch| batch.map(drop));
    let (sound, twice) = (text("4 4"), text("2 3"));
    let options = ReadOptions::new();
    assert!(drain(Scratch::new("a", &sound).open(options).unwrap()).is_ok());
    let pair = drain(Scratch::new("a", &twice).open(options).unwrap()).unwrap_err();
    assert!(matches!(pair.kind(), FileErrorKind::Matrix(Error::BothSides { row: 2, col: 1 })));

    let doubt = drain(stream(sound.as_bytes(), options).unwrap()).unwrap_err();
    assert!(
        matches!(doubt.kind(), FileErrorKind::Parse(error) if error.cause() == Cause::SecondSide)
    );
    assert!(drain(stream(sound.as_bytes(), options.trust_symmetry(true)).unwrap()).is_ok());
    assert!(
        load::<CsrVec<f64>>(twice.as_bytes(), options.lean(true))
            .unwrap_err()
            .starts_with("both (3, 2)")
    );

    let general =
        options.as_general(true).refuse_duplicates(true).rows(1..).operation(Operation::Transpose);
    for options in [general, general.lean(true)] {
        let error = load::<CsrVec<f64>>(text("3 2").as_bytes(), options).unwrap_err();
        assert_eq!(error, "position (3, 2) is stored twice");
    }
}

#[test]
fn a_narrow_range_of_a_huge_matrix_takes_narrow_indices() {
    let text =
        b"%%MatrixMarket matrix coordinate pattern general\n5000000000 3 2\n1 1\n4999999999 3\n";
    let tail: CsrVec<u8, u16> = load(text, ReadOptions::new().rows(4_999_999_998..)).unwrap();
    assert_eq!((tail.shape(), tail.pattern().indices()), ((2, 3), &[2][..]));
    assert!(load::<CsrVec<u8>>(text, ReadOptions::new().cols(..4)).unwrap_err().contains("range"));
}

#[test]
fn batches_give_what_comes_before_a_fault_and_a_failed_product_nothing() {
    let a = random::<f32>((500, 500), 40_000);
    let text = bytes(&a, WriteOptions::new());
    let cut = &text[..text.len() - 30];
    let batches: Vec<_> =
        stream(cut, ReadOptions::new()).unwrap().batches::<f32, u32>().unwrap().collect();
    let (last, before) = batches.split_last().unwrap();
    let entries: Vec<_> =
        before.iter().flat_map(|batch| batch.as_ref().unwrap().entries()).collect();
    assert!(
        last.is_err()
            && before.len() > 2
            && a.entries().take(39_990).eq(entries.into_iter().take(39_990))
    );

    let (x, mut y) = ([1.0f32; 500], [7.0; 500]);
    assert!(
        stream(cut, ReadOptions::new())
            .unwrap()
            .spmv(Operation::None, 1.0, &x, 0.0, &mut y)
            .is_err()
    );
    assert_eq!(y, [7.0; 500]);
}
