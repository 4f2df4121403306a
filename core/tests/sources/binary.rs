use std::convert::Infallible;
use std::num::NonZeroUsize;

use sparsely_core::binary::*;
use sparsely_core::descriptor::{Direction, IndexBase, Order};
use sparsely_core::generate::{Generator, RandomOptions};
use sparsely_core::{Assembly, Complex, CooFixed, CscFixed, CsrFixed, Dense, DensePattern};
use sparsely_core::{Conversion, Ell, Entry, FixedVec, Hyb, Value};

type Csr<T> = CsrFixed<T, u16, 16, 160>;
type Sink<'a> = &'a mut dyn FnMut(&[u8]) -> Result<(), Infallible>;
type Written = Result<(), WriteError<Infallible>>;

fn try_bytes(write: impl FnOnce(Sink<'_>) -> Written) -> Result<Vec<u8>, WriteError<Infallible>> {
    let mut file = Vec::new();
    write(&mut |bytes| {
        file.extend_from_slice(bytes);
        Ok(())
    })?;
    Ok(file)
}

fn bytes(write: impl FnOnce(Sink<'_>) -> Written) -> Vec<u8> {
    try_bytes(write).unwrap()
}

/// The sorted non-zero entries of the last record.
fn decode<T: Value>(mut file: &[u8]) -> Result<Vec<Entry<T>>, Error> {
    let mut record = Record::first(&mut file)?;
    while let Some(next) = record.next(&mut file)? {
        record = next;
    }
    let all: Vec<_> = record.entries::<T, _>(file)?.collect::<Result<_, _>>()?;
    assert_eq!(record.count(&mut file), Ok(all.len() as u64));
    assert!(all.iter().all(|at| at.row < record.shape().0 && at.col < record.shape().1));
    let narrow = |Entry { row, col, value }| Entry { row: row as usize, col: col as usize, value };
    let mut entries: Vec<_> = all.into_iter().map(narrow).filter(|e| e.value != T::ZERO).collect();
    entries.sort_by_key(|entry| (entry.row, entry.col));
    Ok(entries)
}

fn csr<T: Value>(shape: (usize, usize), entries: &[(usize, usize, T)]) -> Csr<T> {
    let mut coo = CooFixed::<T, u16, 160>::empty(shape);
    entries.iter().for_each(|&(row, col, value)| coo.push(row, col, value).unwrap());
    Assembly::new().assemble(&coo).unwrap()
}

/// `a` in every form that can hold it, named as the upstream samples are.
fn forms<T: Value>(a: &Csr<T>, name: &str, base: IndexBase, wide: bool) -> Vec<(String, Vec<u8>)> {
    let bin = |write: &dyn Fn(&mut Writer<Sink<'_>>) -> Written| {
        try_bytes(|sink| write(&mut Writer::new(sink).base(base).wide_indices(wide)))
    };
    let mut coo = CooFixed::<T, u16, 160>::empty(a.shape());
    a.entries().for_each(|entry| coo.push(entry.row, entry.col, entry.value).unwrap());
    let csc: CscFixed<T, u16, 16, 160> = Assembly::new().assemble(a).unwrap();
    let dense = |order| {
        let pattern = DensePattern::with_leading(a.shape(), order, 13).unwrap();
        let mut values = [T::ZERO; 169];
        a.entries().for_each(|at| values[pattern.slot(at.row, at.col).unwrap()] = at.value);
        Dense::new(pattern, values).unwrap()
    };
    type Array<T> = FixedVec<T, 160>;
    let arrays = || (Array::new(), Array::new(), Array::new());
    let (conversion, workspace) = (Conversion::new(), &mut [0; 400]);
    let ell: Ell<Array<u16>, Array<T>> =
        conversion.convert_in(a, Array::new(), Array::new(), workspace).unwrap();
    let hyb: Hyb<Array<u16>, Array<T>> =
        conversion.convert_in(a, arrays(), Array::new(), workspace).unwrap();
    let block = (NonZeroUsize::new(2).unwrap(), NonZeroUsize::new(3).unwrap());
    let forms = [
        (".csr", try_bytes(|sink| write_rocalution(sink, a, RocalutionForm::Narrowest))),
        ("_v30200.csr", try_bytes(|sink| write_rocalution(sink, a, RocalutionForm::Wide))),
        ("_csr", bin(&|out| out.record(name, a))),
        ("_csc", bin(&|out| out.record(name, &csc))),
        ("_coo", bin(&|out| out.record(name, &coo))),
        ("_ell", bin(&|out| out.record(name, &ell))),
        ("_hyb", bin(&|out| out.record(name, &hyb))),
        ("_dense_row", bin(&|out| out.record(name, &dense(Order::Row)))),
        ("_dense_col", bin(&|out| out.record(name, &dense(Order::Column)))),
        ("_gebsr_2x3_blockrow", bin(&|out| out.blocks(name, a, block, Direction::Row))),
        ("_gebsr_2x3_blockcol", bin(&|out| out.blocks(name, a, block, Direction::Column))),
        ("_dia", bin(&|out| out.diagonals(name, a))),
        ("_mcsr", bin(&|out| out.diagonal_first(name, a))),
    ];
    let suited =
        forms.into_iter().filter(|(_, file)| !matches!(file, Err(WriteError::Unsuitable { .. })));
    suited.map(|(form, file)| (form.into(), file.unwrap())).collect()
}

fn random<T: sparsely_core::Scalar>(shape: (usize, usize), seed: u64) -> Csr<T> {
    let options = RandomOptions::new().seed(seed).count(seed % 40);
    Generator::random(shape, options).to_csr(IndexBase::ALL[seed as usize % 2]).unwrap()
}

#[test]
fn what_is_written_reads_back() {
    fn trip<T: sparsely_core::Scalar>(rng: &mut fastrand::Rng) {
        let a = random::<T>((rng.usize(..7), rng.usize(..7)), rng.u64(..));
        for (form, file) in forms(&a, "A", IndexBase::ALL[rng.usize(..2)], rng.bool()) {
            assert_eq!(decode(&file), Ok(a.entries().collect()), "{form}");
            let shape = Record::first(&mut &file[..]).unwrap().shape();
            assert_eq!(shape, (a.shape().0 as u64, a.shape().1 as u64));
        }
    }
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..150 {
        trip::<f32>(&mut rng);
        trip::<Complex<f64>>(&mut rng);
    }
}

#[test]
fn vectors_read_as_a_column() {
    let expected = [(0, 1.5), (2, -2.0)].map(|(row, value)| Entry { row, col: 0, value });
    let vector = [1.5f32, 0.0, -2.0];
    for file in [
        bytes(|sink| write_rocalution_vector(sink, &vector, RocalutionForm::Narrowest)),
        bytes(|sink| write_rocalution_vector(sink, &vector, RocalutionForm::Wide)),
        bytes(|sink| Writer::new(sink).vector("x", &vector)),
    ] {
        assert_eq!(decode::<f64>(&file).unwrap(), expected);
    }
}

#[test]
fn values_are_never_changed_on_the_quiet() {
    let big = (1i64 << 53) + 1;
    let a = csr((1, 1), &[(0, 0, big)]);
    let rounded = try_bytes(|sink| write_rocalution(sink, &a, RocalutionForm::Narrowest));
    assert_eq!(rounded, Err(WriteError::Inexact(NumberType::F64)));
    let file = bytes(|sink| Writer::new(sink).record("A", &a));
    assert_eq!(decode::<u64>(&file).unwrap()[0].value, big as u64);
    assert_eq!(decode::<i32>(&file).unwrap_err().cause(), Cause::Unrepresentable { target: "i32" });

    let vector = |value: f64| bytes(|sink| Writer::new(sink).vector("x", &[value]));
    assert!(decode::<f32>(&vector(1e300)).is_err() && decode::<i64>(&vector(0.5)).is_err());
    let complex = bytes(|sink| Writer::new(sink).vector("z", &[Complex::new(1.0, 0.0)]));
    assert!(decode::<f64>(&complex).is_err());
}

#[test]
fn a_cut_at_any_byte_is_a_located_error() {
    for (form, file) in forms(&random::<f64>((6, 6), 17), "A", IndexBase::Zero, false) {
        for len in 0..file.len() {
            let error = Record::first(&mut &file[..len]).expect_err(&form);
            assert!(error.offset() <= len as u64, "{form} cut at {len}: {error}");
        }
    }
}

#[test]
fn damage_gives_an_error_or_entries_inside_the_shape() {
    for (form, mut file) in forms(&random::<f64>((6, 6), 17), "A", IndexBase::One, false) {
        let mut refused = 0;
        for at in 0..file.len() {
            for flip in [0x01, 0x80, 0xFF] {
                file[at] ^= flip;
                refused += usize::from(decode::<f64>(&file).is_err());
                file[at] ^= flip;
            }
        }
        assert!(refused > 100, "{form}");
    }
}

#[test]
fn lies_are_placed() {
    let a = csr((2, 2), &[(0, 0, 1.0), (1, 1, 2.0)]);
    let file = bytes(|sink| write_rocalution(sink, &a, RocalutionForm::Narrowest));
    let lie = |at: usize, value: i32| {
        let mut file = file.clone();
        file[at..at + 4].copy_from_slice(&value.to_le_bytes());
        let error = decode::<f64>(&file).unwrap_err();
        (error.offset(), error.cause())
    };
    assert_eq!(lie(32, -1), (32, Cause::BadField { name: "row count", value: -1 }));
    assert_eq!(lie(40, 1 << 30), (56, Cause::Truncated { needed: 1 << 32, left: 24 }));
    assert_eq!(lie(44, 1), (44, Cause::BadOffset { value: 1 }));
    assert_eq!(lie(52, 1), (52, Cause::BadOffset { value: 1 }));
    assert_eq!(lie(60, 2), (60, Cause::BadIndex { value: 2, limit: 2 }));
}

#[test]
fn records_have_names() {
    let file = bytes(|sink| {
        let mut writer = Writer::new(sink);
        assert_eq!(writer.vector("", &[1u8]), Err(WriteError::BadName));
        writer.vector("first", &[1u8]).and_then(|()| writer.vector("second", &[2u32, 3]))
    });
    let (medium, buffer) = (&mut &file[..], &mut [0; Record::NAME_BYTES]);
    let second = Record::first(medium).unwrap().next(medium).unwrap().unwrap();
    assert_eq!(second.name(medium, buffer), Ok(&b"second"[..]));
    assert_eq!((second.value_type(), second.next(medium)), (NumberType::F64, Ok(None)));
}

#[test]
fn integers_are_stored_as_f64_if_that_is_exact() {
    for (value, number) in [(1i64 << 60, NumberType::F64), ((1 << 53) + 1, NumberType::I64)] {
        let a = csr((6, 6), &[(0, 0, -3), (1, 4, value)]);
        let file = bytes(|sink| Writer::new(sink).diagonals("A", &a));
        assert_eq!(Record::first(&mut &file[..]).unwrap().value_type(), number);
        assert_eq!(decode(&file), Ok(a.entries().collect()));
    }
}

#[test]
fn the_name_of_a_record_shows_its_order() {
    let side = NonZeroUsize::new(2).unwrap();
    // Each is labelled as stored by rows.
    let dense = |name: &str, shape, values: &[f64]| {
        let a = Dense::new(DensePattern::new(shape, Order::Row).unwrap(), values).unwrap();
        bytes(|sink| Writer::new(sink).record(name, &a))
    };
    let both = |name: &str, [a, b, c, d]: [f64; 4]| {
        let sparse = csr((2, 2), &[(0, 0, a), (0, 1, b), (1, 0, c), (1, 1, d)]);
        let blocks =
            bytes(|sink| Writer::new(sink).blocks(name, &sparse, (side, side), Direction::Row));
        [dense(name, (2, 2), &[a, b, c, d]), blocks]
    };
    let read = |mut file: Vec<u8>, name: &str, padding: Option<u8>| {
        padding.inspect(|&byte| file[17 + name.len()..528].fill(byte));
        let entries = decode::<f64>(&file).map_err(|error| error.cause())?;
        Ok(Vec::from_iter(entries.iter().map(|entry| entry.value)))
    };
    let (by_rows, by_columns) = ([1.0, 2.0, 3.0, 4.0], [1.0, 3.0, 2.0, 4.0]);
    for (name, padding, expected) in [
        ("A", None, Ok(by_rows)),
        ("out/a.bin", None, Ok(by_rows)),
        ("unknown", Some(0xAA), Ok(by_rows)),
        ("out/a", Some(0xAA), Ok(by_columns)),
        ("a.rsio", Some(0xAA), Ok(by_columns)),
        ("a.bin", Some(0), Err(Cause::UnknownOrder)),
        ("A", Some(0xAA), Err(Cause::UnknownOrder)),
    ] {
        let symmetric = [1.0, 2.0, 2.0, 4.0];
        for (file, alike) in both(name, by_rows).into_iter().zip(both(name, symmetric)) {
            assert_eq!(read(file, name, padding), expected.map(Vec::from), "{name}");
            assert_eq!(read(alike, name, padding), Ok(symmetric.into()), "{name}");
        }
    }
    let tall = dense("a.bin", (3, 2), &[1.0; 6]);
    assert_eq!(read(tall, "a.bin", Some(0xAA)), Err(Cause::Scrambled));
}

#[test]
fn rocalution_vectors_of_integers_are_told_from_floats() {
    let wide = |vector: &[f64]| {
        try_bytes(|sink| write_rocalution_vector(sink, vector, RocalutionForm::Wide))
    };
    let values = |file: &[u8]| Ok(Vec::from_iter(decode::<f64>(file)?.iter().map(|at| at.value)));
    let header = &wide(&[0.0; 4]).unwrap()[..43];
    let long = [header, [3i64, -1, 7, 40].map(i64::to_le_bytes).as_flattened()].concat();
    let short = [header, [3i32, -1, 7, 40].map(i32::to_le_bytes).as_flattened()].concat();
    for file in [&long, &short] {
        assert_eq!(values(file), Ok::<_, Error>(vec![3.0, -1.0, 7.0, 40.0]));
    }
    let floats = wide(&[5e-324, 1.0, 2.0, 3.0]).unwrap();
    assert_eq!(values(&floats), Ok(vec![5e-324, 1.0, 2.0, 3.0]));
    assert!(values(&floats[..59]).is_err() && values(&long[..59]).is_err());

    assert!(matches!(wide(&[5e-324]), Err(WriteError::Unsuitable { .. })));
    let narrow = bytes(|sink| write_rocalution_vector(sink, &[5e-324], RocalutionForm::Narrowest));
    assert_eq!(values(&narrow), Ok(vec![5e-324]));
}

/// Compares with files that upstream's own writers made, where those are at hand.
#[test]
fn upstream_samples_match_byte_for_byte() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../shared/corpus/binary");
    if !std::path::Path::new(folder).exists() {
        return eprintln!("skipped: {folder} is not there");
    }
    let sample = |name: &str| std::fs::read(format!("{folder}/{name}")).unwrap();
    fn same<T: Value>(sample: &[u8], name: &str, form: &str, base: IndexBase) {
        let (mut medium, mut sample) = (sample, sample.to_vec());
        let (rows, cols) = Record::first(&mut medium).unwrap().shape();
        let entries: Vec<_> =
            decode::<T>(medium).unwrap().iter().map(|e| (e.row, e.col, e.value)).collect();
        let forms = forms(
            &csr((rows as usize, cols as usize), &entries),
            name,
            base,
            base == IndexBase::One,
        );
        if !form.ends_with(".csr") {
            sample[16 + name.len()..528].fill(0);
        }
        assert_eq!(forms.into_iter().find(|ours| ours.0 == form).unwrap().1, sample, "{form}");
    }
    let zero = IndexBase::Zero;
    for form in [".csr", "_v30200.csr"] {
        same::<f64>(&sample(&format!("real4x6{form}")), "A", form, zero);
        same::<Complex<f64>>(&sample(&format!("complex3x3{form}")), "A", form, zero);
    }
    for form in ["_csr", "_csc", "_coo"] {
        same::<f64>(&sample(&format!("real4x6{form}_f64.bin")), "A", form, zero);
    }
    for form in ["_dense_row", "_dense_col", "_gebsr_2x3_blockrow", "_gebsr_2x3_blockcol"] {
        same::<f64>(&sample(&format!("real4x6{form}.bin")), "A", form, zero);
    }
    for form in ["_ell", "_hyb"] {
        same::<f64>(&sample(&format!("real4x6{form}.bin")), "A", form, zero);
    }
    for form in ["_dia", "_mcsr"] {
        same::<f64>(&sample(&format!("sym3x3{form}.bin")), "A", form, zero);
    }
    same::<f32>(&sample("real4x6_csr_f32_i64_base1.bin"), "unknown", "_csr", IndexBase::One);
    same::<Complex<f64>>(&sample("complex3x3_csr_c64.bin"), "Z", "_csr", zero);
    same::<Complex<f32>>(&sample("complex3x3_coo_c32.bin"), "Z", "_coo", zero);
}
