use sparsely_std::descriptor::{MatrixInit, Order};
use sparsely_std::mtx::Field;
use sparsely_std::tns::Tensor;
use sparsely_std::*;

use crate::{Scratch, bytes, load, random, stream};

const FORMATS: [FileFormat; 4] =
    [FileFormat::MatrixMarket, FileFormat::Rocalution, FileFormat::Rocsparseio, FileFormat::Tensor];

#[test]
fn every_layout_survives_every_format() {
    let a = random::<Complex<f64>>((6, 8), 20);
    let dense = Conversion::new().to_dense_vec(&a, Order::Row).unwrap();
    for format in FORMATS {
        let options = WriteOptions::new().format(format);
        assert_eq!(load(&bytes(&dense, options), ReadOptions::new()), Ok(a.clone()), "{format}");
        for &sparse in SparseFormat::ALL {
            let stored: SparseVec<_> = Conversion::new().convert_to(sparse, &a).unwrap();
            let back: DenseVec<Complex<f64>> =
                load(&bytes(&stored, options), ReadOptions::new()).unwrap();
            assert!(
                dense.entries().all(|at| back.get(at.row, at.col) == Some(at.value)),
                "{format} {sparse}"
            );
        }
    }
}

#[test]
fn endings_choose_the_format_and_the_compression() {
    let a = random::<f32>((5, 5), 9);
    let cases = [
        ("a.txt", FileFormat::MatrixMarket, &[][..]),
        ("a.CSR", FileFormat::Rocalution, &[]),
        ("a.bin.zst", FileFormat::Rocsparseio, &[Container::Zstd]),
        ("a.tns.gz", FileFormat::Tensor, &[Container::Gzip]),
        ("a.bz2", FileFormat::MatrixMarket, &[Container::Bzip2]),
    ];
    for (name, format, containers) in cases {
        let file = Scratch::new(name, "");
        save(&file.path, &a).unwrap();
        let reader = file.open(ReadOptions::new()).unwrap();
        assert_eq!((reader.format(), reader.containers()), (Some(format), containers));
        assert_eq!(reader.load::<CsrVec<f32>>().unwrap(), a);
    }
    let archive = Scratch::new("a.tar.gz", "old");
    assert!(save(&archive.path, &a).is_err());
    assert_eq!(std::fs::read(&archive.path).unwrap(), b"old");
}

#[test]
fn formats_without_a_symmetry_get_the_mirror_images() {
    let text = b"%%MatrixMarket matrix coordinate complex hermitian\n2 2 2\n1 1 2 0\n2 1 1 3\n";
    let stored: CooVec<Complex<f64>> = load(text, ReadOptions::new().expand(false)).unwrap();
    for format in FORMATS {
        let file = bytes(&stored, WriteOptions::new().format(format).symmetry(Symmetry::Hermitian));
        let whole: CsrVec<Complex<f32>> = load(&file, ReadOptions::new()).unwrap();
        assert_eq!(
            whole.values(),
            [(2.0, 0.0), (1.0, -3.0), (1.0, 3.0)].map(|(re, im)| Complex::new(re, im))
        );
    }
}

#[test]
fn integers_stay_exact_or_are_refused() {
    let text = b"%%MatrixMarket matrix array integer general\n2 1\n9007199254740993\n-1\n";
    let vector: DenseVec<Number> = load(text, ReadOptions::new()).unwrap();
    for format in [FileFormat::Rocsparseio, FileFormat::Tensor] {
        let file = bytes(&vector, WriteOptions::new().format(format));
        assert_eq!(stream(&file, ReadOptions::new()).unwrap().header().field(), Field::Integer);
        assert_eq!(
            load::<DenseVec<i64>>(&file, ReadOptions::new()).unwrap().values(),
            [(1 << 53) + 1, -1]
        );
    }
    let rocalution = WriteOptions::new().format(FileFormat::Rocalution);
    let rounded = rocalution.save_to(Vec::new(), &vector, &Settings::new()).unwrap_err();
    assert_eq!(rounded.to_string(), "a value cannot be stored exactly as f64");
}

/// The copying path must agree with the entry-by-entry one on whatever a file may hold.
#[test]
fn damaged_binary_files_load_as_their_entries_say() {
    let a = random::<f64>((7, 5), 14);
    let bin = WriteOptions::new().format(FileFormat::Rocsparseio);
    for options in [WriteOptions::new().format(FileFormat::Rocalution), bin.wide(true)] {
        let mut file = bytes(&a, options);
        for (at, flip) in (0..file.len()).flat_map(|at| [(at, 1), (at, 2), (at, 0x80)]) {
            file[at] ^= flip;
            let open =
                || Reader::new(&file[..], ReadOptions::new(), &Settings::new().max_memory(1 << 20));
            let listed =
                open().and_then(Reader::load::<CooVec<f64>>).map_err(|error| error.to_string());
            let copied =
                open().and_then(Reader::load::<CsrVec<f64>>).map_err(|error| error.to_string());
            assert_eq!(
                copied,
                listed.map(|coo| Assembly::new().assemble(&coo).unwrap()),
                "byte {at}"
            );
            file[at] ^= flip;
        }
    }
}

#[test]
fn a_large_binary_stream_loads_into_other_types() {
    let a = random::<f64>((3000, 3000), 1_100_000);
    let file = bytes(&a, WriteOptions::new().format(FileFormat::Rocsparseio));
    let narrow: CsrVec<f32, u16, u64> = stream(&file, ReadOptions::new()).unwrap().load().unwrap();
    assert!(narrow.entries().eq(a.entries().map(|Entry { row, col, value }| Entry {
        row,
        col,
        value: value as f32
    })));
    let too_narrow = stream(&file, ReadOptions::new()).unwrap().load::<CsrVec<f32, u16>>();
    assert!(matches!(too_narrow.unwrap_err().kind(), FileErrorKind::Matrix(Error::IndexOverflow)));
}

#[test]
fn records_are_chosen_by_name_and_all_are_checked() {
    let (a, b) = (random::<f64>((2, 2), 1), random::<f64>((3, 3), 4));
    let mut file = Vec::new();
    let mut writer =
        binary::Writer::new(|bytes: &[u8]| std::io::Write::write_all(&mut file, bytes));
    writer.record("A", &a).and_then(|()| writer.record("B", &b)).unwrap();
    let named = |name| load::<CsrVec<f64>>(&file, ReadOptions::new().record(name));
    assert_eq!((load(&file, ReadOptions::new()), named("B")), (Ok(a), Ok(b)));
    assert_eq!(named("C").unwrap_err(), "no record has that name, among: A, B");
    assert!(load::<CsrVec<f64>>(&file[..file.len() - 1], ReadOptions::new()).is_err());

    let last_index = file.len() - 4 * 8 - 16 - 4;
    file[last_index] = 9;
    let check =
        |options| stream(&file, options).unwrap().check().map_err(|error| error.to_string());
    assert_eq!(check(ReadOptions::new().record("A")), Ok(()));
    assert!(
        check(ReadOptions::new()).unwrap_err().starts_with(&format!("byte {last_index}: index 9"))
    );
}

#[test]
fn tensors_of_any_rank() {
    let tensor = Tensor::new(vec![2, 3, 4], vec![1, 2, 3, 0, 0, 0], vec![1.5, -2.0]).unwrap();
    assert_eq!(bytes(&tensor, WriteOptions::new()), b"3 2\n2 3 4\n2 3 4 1.5\n1 1 1 -2\n");
    let plain = bytes(&tensor, WriteOptions::new().plain_tensor(true));
    assert_eq!(load(&plain, ReadOptions::new().plain_tensor(true)), Ok(tensor.clone()));
    assert!(load::<Tensor<f64>>(&plain, ReadOptions::new()).unwrap_err().contains("no banner"));

    let edges = load::<CsrVec<f64>>(b"2 1\n3 1\n4 1\n", ReadOptions::new());
    assert!(edges.unwrap_err().contains("no banner"));

    let file = Scratch::new("a.tns", &plain);
    assert_eq!(sparsely_std::load::<Tensor<f64>>(&file.path).unwrap(), tensor);
    let as_matrix = sparsely_std::load::<CsrVec<f64>>(&file.path);
    assert!(matches!(as_matrix.unwrap_err().kind(), FileErrorKind::Rank(3)));

    let twice = load::<Tensor<f64>>(
        b"3 2\n2 2 2\n1 2 1 5\n1 2 1 6\n",
        ReadOptions::new().refuse_duplicates(true),
    );
    assert_eq!(twice.unwrap_err(), "position (1, 2, 1) is stored twice");
    let hollow = Tensor::new(vec![2, 2], vec![0, 1], vec![1.0]).unwrap();
    assert!(
        WriteOptions::new()
            .plain_tensor(true)
            .save_to(Vec::new(), &hollow, &Settings::new())
            .is_err()
    );
}

#[test]
fn one_call_loads_every_matrix_init() {
    let a = random::<f64>((4, 4), 5);
    let counts = MatrixInit::ALL.iter().map(|&init| {
        let file = Scratch::new(&format!("a.{init}"), "");
        save(&file.path, &a).unwrap();
        let factory = MatrixFactory::new().shape((10, 10)).grid([2, 2, 2]).path(&file.path);
        factory.load::<CscVec<f32>>(init).unwrap().values().len()
    });
    assert_eq!(counts.collect::<Vec<_>>(), [25, 16, 64, 5, 5, 0, 5]);
}

/// Reads the files that upstream's own writers made, where those are at hand.
#[test]
fn upstream_samples_hold_their_matrices() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../shared/corpus/binary");
    let Ok(files) = std::fs::read_dir(folder) else {
        return eprintln!("skipped: {folder} is not there");
    };
    let read = |name: &str, options| -> CsrVec<Complex<f64>> {
        Reader::open(format!("{folder}/{name}"), options, &Settings::new()).unwrap().load().unwrap()
    };
    let whole = |name: &str| read(name, ReadOptions::new());
    let values =
        |name| whole(name).values().iter().map(|value| (value.re, value.im)).collect::<Vec<_>>();
    for name in files.map(|file| file.unwrap().file_name().into_string().unwrap()) {
        match name.split(['_', '.']).next().unwrap() {
            "vector3" => {
                assert_eq!(values("vector3_f64.bin"), [(1.5, 0.0), (-2.0, 0.0), (0.25, 0.0)]);
            }
            "herm2x2" => assert_eq!(values("herm2x2_unconjugated.csr")[1..3], [(1.0, 3.0); 2]),
            "two" => {
                assert_eq!(read(&name, ReadOptions::new().record("Z")), whole("complex3x3.mtx"));
            }
            "bundle" => assert_eq!(whole(&name), read(&name, ReadOptions::new().member("m.mtx"))),
            matrix => assert_eq!(whole(&name), whole(&format!("{matrix}.mtx")), "{name}"),
        }
    }
}

#[test]
fn a_comment_does_not_make_a_tensor_binary() {
    for (body, plain) in [("2 1 5\n", true), ("2 1\n2 1\n2 1 5\n", false)] {
        let text = format!("#rocALUTION binary csr file\n{body}");
        let a: CsrVec<f64> = load(text.as_bytes(), ReadOptions::new().plain_tensor(plain)).unwrap();
        assert_eq!((a.shape(), a.values()), ((2, 1), &[5.0][..]));
    }
}
