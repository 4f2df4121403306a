//! Files that change while they are read.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use sparsely_std::{CooVec, CsrVec, FileError, ReadOptions, Reader, Settings, save};

const ORDER: usize = 20_000;

fn diagonal(value: f64) -> CooVec<f64> {
    let mut matrix = CooVec::empty((ORDER, ORDER));
    (0..ORDER).for_each(|at| matrix.push(at, at, value).unwrap());
    matrix
}

fn open(path: &Path, lean: bool) -> Reader<'static> {
    Reader::open(path, ReadOptions::new().lean(lean), &Settings::new()).unwrap()
}

#[test]
fn a_file_that_is_rewritten_in_place_is_refused() {
    let ways: [fn(Reader<'_>) -> Result<(), FileError>; 4] = [
        |reader| reader.load::<CsrVec<f64>>().map(drop),
        |reader| reader.load::<CooVec<f64>>().map(drop),
        |reader| reader.batches::<f64, u32>()?.try_for_each(|batch| batch.map(drop)),
        |reader| reader.check(),
    ];
    let folder = tempfile::tempdir().unwrap();
    let endings = ["mtx", "tns", "bin", "csr"].into_iter();
    for ending in endings.chain(cfg!(feature = "gzip").then_some("mtx.gz")) {
        let path = folder.path().join(format!("a.{ending}"));
        save(&path, &diagonal(2.0)).unwrap();
        let new = fs::read(&path).unwrap();
        save(&path, &diagonal(1.0)).unwrap();
        for (number, read) in ways.iter().enumerate() {
            let reader = open(&path, number == 0);
            let mut file = File::options().write(true).open(&path).unwrap();
            let time = file.metadata().unwrap().modified().unwrap();
            file.write_all(&new).unwrap();
            if cfg!(unix) && number == 1 {
                file.set_modified(time).unwrap();
            }
            let error = read(reader).expect_err(ending).to_string();
            assert!(error.ends_with("the file changed while it was read"), "{error}");
        }
    }
}

#[cfg(unix)]
#[test]
fn a_file_that_is_moved_linked_or_replaced_reads_as_it_was() {
    let changes: [fn(&Path); 3] = [
        |path| fs::rename(path, path.with_extension("moved")).unwrap(),
        |path| fs::hard_link(path, path.with_extension("link")).unwrap(),
        |path| fs::remove_file(path).and_then(|()| fs::write(path, "new")).unwrap(),
    ];
    for change in changes {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.mtx");
        save(&path, &diagonal(1.0)).unwrap();
        let reader = open(&path, false);
        change(&path);
        assert!(reader.load::<CooVec<f64>>().unwrap() == diagonal(1.0));
    }
}
