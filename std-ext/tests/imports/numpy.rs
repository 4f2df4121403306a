use sparsely_std::descriptor::Operation;
use sparsely_std::mtx::{Field, Rounding};
use sparsely_std::{Complex, Container, CooVec, CsrVec, FileFormat, Number, Reader, Save};
use sparsely_std::{Settings, Symmetry, TextForm, WriteOptions};

use crate::{PLAIN, assert_refused, open, read};

const MATRIX: &str = "2 0 0 -1; 0 0 3 0";
const CSV: FileFormat = FileFormat::Text(TextForm::Table);

/// A file from `samples/make.py`.
fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/imports/samples/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn saved(matrix: &impl Save, options: WriteOptions<'_>) -> Result<Vec<u8>, String> {
    let mut file = Vec::new();
    let outcome = options.save_to(&mut file, matrix, &Settings::new().max_memory(1 << 20));
    outcome.map(|()| file).map_err(|error| error.to_string())
}

#[test]
fn what_scipy_and_numpy_save() {
    for name in ["csr.npz", "csc.npz", "coo.npz", "bsr.npz", "dia.npz", "a.mtx.xz", "a.zip"] {
        assert_eq!(read(sample(name), PLAIN), MATRIX, "{name}");
        assert_eq!(open(&sample(name), PLAIN).unwrap().header().entries(), 3, "{name}");
    }
    // These are copied, or where they do not fit read entry by entry.
    let load = |name, options| open(&sample(name), options).unwrap().load::<CsrVec<f64>>().unwrap();
    for options in [PLAIN, PLAIN.rows(1..), PLAIN.cols(1..), PLAIN.operation(Operation::Transpose)]
    {
        assert_eq!(load("csr.npz", options), load("coo.npz", options));
    }
    assert_eq!(read(sample("by-rows.npy"), PLAIN), MATRIX);
    assert_eq!(read(sample("by-columns.npy"), PLAIN), MATRIX);
    assert_eq!(read(sample("complex.npz"), PLAIN), "2+4i 0 0 -1-2i; 0 0 3+6i 0");
    assert_eq!(read(sample("vector.npz"), PLAIN), "2; 0; 0; -1");

    let two = sample("two-arrays.npz");
    assert_refused(&two, PLAIN, "no single member is the one to read, among: A.npy, b.npy");
    assert_eq!(read(&two, PLAIN.member("A")), MATRIX);
    assert_eq!(open(&two, PLAIN.member("b")).unwrap().containers(), [Container::Zip]);
}

#[test]
fn a_cut_is_refused_and_damage_never_changes_the_matrix() {
    for name in ["csr.npz", "coo.npz", "a.mtx.xz", "a.zip", "by-rows.npy"] {
        let mut file = sample(name);
        let load = |file: &[u8]| open(file, PLAIN).and_then(Reader::load::<CsrVec<f64>>).ok();
        let whole = load(&file);
        for at in 0..file.len() {
            assert_eq!(load(&file[..at]), None, "{name}, cut at {at}");
            file[at] ^= 0x10;
            // An array alone has no checksum.
            let damaged = load(&file).filter(|_| !name.ends_with(".npy"));
            assert!(damaged.is_none() || damaged == whole, "{name}, byte {at}");
            file[at] ^= 0x10;
        }
    }
}

#[test]
fn a_shape_is_a_claim() {
    let mut file = sample("by-rows.npy");
    let at = file.windows(6).position(|part| part == b"(2, 4)").unwrap();
    file[at..at + 19].copy_from_slice(b"(5000000000, 4), } ");
    assert_refused(file, PLAIN, "byte 144: the file is cut short");
}

#[test]
fn values_must_fit_their_type() {
    let file = saved(&vec![1e-300, 0.5], WriteOptions::new().format(FileFormat::Npy)).unwrap();
    let error = open(&file, PLAIN).and_then(Reader::load::<Vec<i32>>).unwrap_err();
    assert_eq!(error.to_string(), "byte 128: the value is not an integer, as i32 needs");
    let reader = open(&file, PLAIN.rounding(Rounding::KeepNonzero));
    let error = reader.and_then(Reader::load::<Vec<f32>>).unwrap_err();
    assert_eq!(error.to_string(), "byte 128: f32 would round the value to zero");
}

#[test]
fn what_is_saved_reads_back() {
    let table = PLAIN.text(TextForm::Table);
    let mut a = CooVec::<Complex<f32>>::empty((2, 2));
    for (row, col, im) in [(1, 0, -0.25), (0, 0, 0.0), (1, 0, -0.25)] {
        a.push(row, col, Complex::new(1.0, im)).unwrap();
    }
    let large = vec![Number::from(u64::MAX), Number::from(1u64)];
    for format in [FileFormat::Npz, FileFormat::Npy, CSV] {
        let options = WriteOptions::new().format(format);
        assert_eq!(read(saved(&a, options).unwrap(), table), "1 0; 2-0.5i 0", "{format}");
        let hermitian = saved(&a, options.symmetry(Symmetry::Hermitian)).unwrap();
        assert_eq!(read(hermitian, table), "1 2+0.5i; 2-0.5i 0", "{format}");
        let file = saved(&large, options).unwrap();
        assert_eq!(open(&file, table).unwrap().load::<Vec<Number>>().unwrap(), large, "{format}");
    }
    let real = WriteOptions::new().format(FileFormat::Npy).field(Field::Real);
    assert!(saved(&large, real).unwrap_err().contains("f64"));
}

#[test]
fn a_table_has_the_shortest_digits_and_cannot_pass_for_a_title() {
    let a: CsrVec<f32> =
        open(b"0 1\n0.1 2.5\n", PLAIN.text(TextForm::Table).shape((2, 2))).unwrap().load().unwrap();
    assert_eq!(saved(&a, WriteOptions::new().format(CSV)).unwrap(), b"0.0,1\n0.1,2.5\n");
}

#[test]
fn zeros_are_written_only_within_the_budget() {
    let wide = CooVec::<f64>::empty((1000, 1000));
    for format in [FileFormat::Npy, CSV] {
        assert!(saved(&wide, WriteOptions::new().format(format)).unwrap_err().contains("budget"));
    }
    let tall = CooVec::<f64, u64>::empty((usize::MAX / 2, 2));
    let file = saved(&tall, WriteOptions::new().format(FileFormat::Npz)).unwrap();
    assert_eq!(open(&file, PLAIN).unwrap().load::<CooVec<f64, u64>>().unwrap(), tall);
}
