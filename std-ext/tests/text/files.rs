//! Files, streams, and what goes wrong with them.

use std::fs;
use std::io::{self, Read};
use std::sync::{Arc, Mutex};

use sparsely_std::descriptor::Order;
use sparsely_std::mtx::{Field, Place};
use sparsely_std::{
    Complex, CooVec, CsrVec, Dense, DensePattern, FileErrorKind, ReadOptions, Reader, Report,
};
use sparsely_std::{Settings, Symmetry, WriteOptions, load, load_from, save};

use crate::{file, load_with};

fn sample() -> String {
    file("coordinate real general", "% \u{e9}\n2 2 2\n1 2 0.5\n2 1 -3\n")
}

/// Gives a byte at a time, is interrupted before each, and is not `Send`.
struct Trickle<'a>(&'a [u8], std::marker::PhantomData<*const ()>, bool);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.2 = !self.2;
        if self.2 {
            Err(io::ErrorKind::Interrupted.into())
        } else {
            self.0.by_ref().take(1).read(buffer)
        }
    }
}

#[test]
fn any_reader_will_do() {
    let a: CsrVec<f32> =
        load_from(Trickle(sample().as_bytes(), Default::default(), false)).unwrap();
    assert_eq!(a.values(), [0.5, -3.0]);
}

#[cfg(all(feature = "gzip", feature = "utf16"))]
#[test]
fn gzip_and_utf16_are_recognised_by_content() {
    let gzip = |bytes: &[u8]| {
        let mut packed = Vec::new();
        flate2::read::GzEncoder::new(bytes, Default::default()).read_to_end(&mut packed).unwrap();
        packed
    };
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| {
        format!("\u{FEFF}{}", sample()).encode_utf16().flat_map(to_bytes).collect::<Vec<_>>()
    };
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.mtx");
    for bytes in
        [gzip(sample().as_bytes()), utf16(u16::to_le_bytes), gzip(&utf16(u16::to_be_bytes))]
    {
        fs::write(&path, &bytes).unwrap();
        let reader =
            Reader::open(&path, ReadOptions::new().keep_comments(true), &Settings::new()).unwrap();
        assert_eq!(reader.comments(), " \u{e9}\n".as_bytes());
        assert_eq!(reader.load::<CooVec<f32>>().unwrap().values(), [0.5, -3.0]);
    }
    let packed = gzip(sample().as_bytes());
    for len in 0..packed.len() {
        assert!(load_from::<CooVec<f32>>(&packed[..len]).is_err(), "{len} bytes were enough");
    }
}

#[test]
fn an_error_has_its_file_place_and_line() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.mtx");
    let lines = "1 1 1\n".repeat(50_000);
    for (count, bad_line, column) in [(100_001, "1 1 2,5", 5), (50_000, "2 2 2", 1)] {
        fs::write(
            &path,
            file("coordinate real general", &format!("2 2 {count}\n{lines}{bad_line}\n{lines}")),
        )
        .unwrap();
        let error = load::<CsrVec<f64>>(&path).unwrap_err();
        assert_eq!(
            (error.place(), error.line()),
            (Some(Place { line: 50_003, column }), bad_line.as_bytes())
        );
        assert!(
            error.to_string().starts_with(&format!("{}:50003:{column}: ", path.display())),
            "{error}"
        );
    }
}

#[test]
fn counts_are_claims() {
    let text = file("coordinate real general", "9 9 5000000000\n1 1 1\n");
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.mtx"), &text).unwrap();
    for loaded in [load::<CooVec<f64>>(folder.path().join("a.mtx")), load_from(text.as_bytes())] {
        assert!(
            loaded
                .unwrap_err()
                .to_string()
                .ends_with("4:1: the file ends after 1 of its 5000000000 entries")
        );
    }
}

#[test]
fn the_budget_is_kept() {
    let settings = Settings::new().max_memory(1000);
    let tall = file("coordinate real general", "4000000000 1 0\n");
    let long = file("coordinate real general", &format!("1 1 100\n{}", "1 1 1\n".repeat(100)));
    for text in [&tall, &long] {
        let error = load_with::<CsrVec<f64>>(text, ReadOptions::new(), &settings).unwrap_err();
        assert!(
            matches!(error.kind(), FileErrorKind::Memory(refused) if refused.budget == Some(1000)),
            "{error}"
        );
    }
    assert!(load_with::<CooVec<f64>>(&tall, ReadOptions::new(), &settings).is_ok());
}

#[test]
fn mirror_images_past_the_budget_are_refused_on_any_threads() {
    let lines = "2 1 1.2500000000\n".repeat(600_000);
    let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    fs::write(&path, file("coordinate real symmetric", &format!("2 2 600000\n{lines}"))).unwrap();
    for threads in [1, 3] {
        let settings = Settings::new().threads(threads).max_memory(18_000_000);
        let reader = Reader::open(&path, ReadOptions::new(), &settings).unwrap();
        let error = reader.load::<CooVec<f64>>().unwrap_err();
        assert!(matches!(error.kind(), FileErrorKind::Memory(_)), "{error}");
    }
}

#[test]
fn a_warning_is_reported_once_with_its_place_on_the_callers_thread() {
    let warnings = Arc::new(Mutex::new(Vec::new()));
    let (sink, caller) = (Arc::clone(&warnings), std::thread::current().id());
    let settings = Settings::new().threads(4).report_to(move |report| {
        assert_eq!(std::thread::current().id(), caller);
        if let Report::Warning(warning) = report {
            assert_eq!(
                warning.in_text().unwrap().kind(),
                sparsely_std::mtx::WarningKind::ImaginaryDiagonal
            );
            sink.lock().unwrap().push(warning.to_string());
        }
    });
    let rest = format!("2 2 60000\n{}{}", "2 1 1 1\n".repeat(30_000), "1 1 1 1\n".repeat(30_000));
    let text = file("coordinate complex hermitian", &rest);
    Reader::new(text.as_bytes(), ReadOptions::new(), &settings).unwrap().check().unwrap();
    let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    fs::write(&path, text).unwrap();
    let reader = Reader::open(&path, ReadOptions::new(), &settings).unwrap();
    assert_eq!(reader.load::<CooVec<Complex<f64>>>().unwrap().nnz(), 90_000);
    assert_eq!(
        *warnings.lock().unwrap(),
        ["30003:1: a Hermitian diagonal has an imaginary part, which is kept"; 2]
    );
}

#[test]
fn a_failed_save_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.mtx");
    fs::write(&path, "old").unwrap();
    let a: CooVec<f64> = load_from(sample().as_bytes()).unwrap();
    let error = WriteOptions::new()
        .symmetry(Symmetry::Symmetric)
        .save(&path, &a, &Settings::new())
        .unwrap_err();
    assert!(
        error.to_string().ends_with("both (2, 1) and (1, 2) are stored in a symmetric matrix"),
        "{error}"
    );
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn saving_keeps_links_permissions_and_devices() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let (path, link) = (folder.path().join("a.mtx"), folder.path().join("link"));
    fs::write(&path, "old").unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
    symlink("a.mtx", &link).unwrap();
    let a: CooVec<f64> = load_from(sample().as_bytes()).unwrap();
    save(&link, &a).unwrap();
    assert!(link.is_symlink() && a == load(&path).unwrap());
    assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o600);

    let pipe = folder.path().join("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let read = std::thread::scope(|scope| {
        scope.spawn(|| save(&pipe, &a).unwrap());
        load::<CooVec<f64>>(&pipe).unwrap()
    });
    assert!(read == a && !pipe.is_file());
}

#[test]
fn dense_matrices_save_as_arrays_in_the_field_that_they_need() {
    let saved = |values: [f32; 4], options: WriteOptions<'_>| {
        let dense = Dense::new(DensePattern::new((2, 2), Order::Row).unwrap(), values).unwrap();
        let mut text = Vec::new();
        options
            .save_to(&mut text, &dense, &Settings::new())
            .ok()
            .map(|()| String::from_utf8(text).unwrap())
    };
    let symmetric = WriteOptions::new().field(Field::Pattern).symmetry(Symmetry::Symmetric);
    assert_eq!(
        saved([1.0, 2.0, 3.0, 4.0], WriteOptions::new()),
        Some(file("array real general", "2 2\n1\n3\n2\n4\n"))
    );
    assert_eq!(
        saved([1.0, 2.0, 2.0, 4.0], symmetric),
        Some(file("array integer symmetric", "2 2\n1\n2\n4\n"))
    );
    assert_eq!(
        saved([1.0, 2.0, 2.0, 0.5], symmetric),
        Some(file("array real symmetric", "2 2\n1\n2\n0.5\n"))
    );
    assert_eq!(saved([1.0, 2.0, 3.0, 4.0], symmetric), None);
}
