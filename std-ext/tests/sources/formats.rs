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
    for name in ["a.tar.gz", "a.rb", "a.tsv.zst", "a.mtx.xz", "a.H5AD", "a.mtx.gz.gz", "a.png"] {
        let other = Scratch::new(name, "old");
        assert!(matches!(save(&other.path, &a).unwrap_err().kind(), FileErrorKind::Ending { .. }));
        assert_eq!(std::fs::read(&other.path).unwrap(), b"old");
    }
    let (zstd, gzip) =
        (Scratch::new("a.zst", ""), WriteOptions::new().compression(Container::Gzip));
    assert!(gzip.save(&zstd.path, &a, &Settings::new()).is_err());
}

#[cfg(unix)]
#[test]
fn saving_keeps_the_owner_the_mode_and_the_other_names() {
    use std::fs;
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};

    let a = random::<f64>((5, 5), 9);
    for (old, is_linked) in [(3, false), (3, true), (5000, true)] {
        let file = Scratch::new("a.mtx", "x".repeat(old));
        let (path, other) = (&file.path, file.path.with_file_name("other"));
        if is_linked {
            fs::hard_link(path, &other).unwrap();
        }
        // Only root can give a file away.
        _ = chown(path, Some(1234), Some(5678));
        fs::set_permissions(path, fs::Permissions::from_mode(0o640)).unwrap();
        let state =
            || path.metadata().map(|at| (at.uid(), at.gid(), at.mode(), at.nlink())).unwrap();
        let before = state();

        // This fails only once the entries are written.
        let hollow = Tensor::new(vec![2, 2], vec![0, 1], vec![1.0]).unwrap();
        WriteOptions::new()
            .format(FileFormat::Tensor)
            .plain_tensor(true)
            .save(path, &hollow, &Settings::new())
            .unwrap_err();
        assert_eq!(fs::read(path).unwrap(), "x".repeat(old).as_bytes());

        save(path, &a).unwrap();
        assert_eq!(state(), before);
        let seen = fs::read(if is_linked { &other } else { path }).unwrap();
        assert_eq!(seen, bytes(&a, WriteOptions::new()));
        assert_eq!(
            fs::read_dir(path.parent().unwrap()).unwrap().count(),
            1 + usize::from(is_linked)
        );
    }
}

#[test]
fn offsets_for_countless_rows_are_not_written() {
    let tall = CooVec::<f64, u64>::empty((usize::MAX / 2, 1));
    let (options, settings) =
        (WriteOptions::new().format(FileFormat::Rocalution), Settings::new().max_memory(1 << 30));
    let error = options.save_to(&mut [0; 64][..], &tall, &settings).unwrap_err();
    assert_eq!(matches!(error.kind(), FileErrorKind::Memory(_)), usize::BITS == 64);
}

#[test]
fn duplicates_in_a_binary_file_are_summed_or_refused() {
    let pattern = CsrPattern::new((1, 2), descriptor::IndexBase::Zero, [0u32, 2], [1u32, 1]);
    let twice = Csr::new(pattern.unwrap(), [2.0, 3.0]).unwrap();
    for format in [FileFormat::Rocalution, FileFormat::Rocsparseio] {
        let file = bytes(&twice, WriteOptions::new().format(format));
        for lean in [false, true] {
            let options = ReadOptions::new().lean(lean);
            assert_eq!(load::<CsrVec<f64>>(&file, options).unwrap().values(), [5.0]);
            let options = options.refuse_duplicates(true);
            for error in [
                load::<CsrVec<f64>>(&file, options).unwrap_err(),
                load::<CooVec<f64>>(&file, options).unwrap_err(),
                load::<DenseVec<f64>>(&file, options).unwrap_err(),
                stream(&file, options).unwrap().check().unwrap_err().to_string(),
            ] {
                assert!(error.contains("(1, 2)"), "{error}");
            }
        }
    }
}

#[test]
fn the_only_matrix_among_vectors_is_read_and_a_shared_name_is_refused() {
    let (a, mut file) = (random::<f64>((2, 2), 1), Vec::new());
    let mut writer =
        binary::Writer::new(|bytes: &[u8]| std::io::Write::write_all(&mut file, bytes));
    writer.vector("unknown", &[1.0, 2.0]).and_then(|()| writer.record("unknown", &a)).unwrap();
    assert_eq!(load(&file, ReadOptions::new()), Ok(a));
    let vector = |name| load::<DenseVec<f64>>(&file, ReadOptions::new().record(name));
    assert!(vector("unknown").unwrap_err().ends_with("among: unknown, unknown"));
    assert_eq!(vector("1").unwrap().values(), [1.0, 2.0]);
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
    assert_eq!((named("A"), named("B")), (Ok(a), Ok(b)));
    for error in [
        named("C").unwrap_err(),
        load::<CsrVec<f64>>(&file, ReadOptions::new()).unwrap_err(),
        load::<CooVec<f64>>(&file, ReadOptions::new()).unwrap_err(),
    ] {
        assert_eq!(error, "no single record is the one to read, among: A, B");
    }
    stream(&file, ReadOptions::new()).unwrap().check().unwrap();
    assert!(load::<CsrVec<f64>>(&file[..file.len() - 1], ReadOptions::new().record("A")).is_err());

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
