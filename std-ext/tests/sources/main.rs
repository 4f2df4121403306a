//! Every format and container, and the ways to read less than all at once.

mod containers;
mod formats;
mod large;
mod parts;

use std::path::PathBuf;

use sparsely_std::generate::{Generator, RandomOptions};
use sparsely_std::{CsrVec, FileError, Load, ReadOptions, Reader, Save, Scalar, Settings};
use sparsely_std::{WriteOptions, descriptor::IndexBase};

fn random<T: Scalar>(shape: (usize, usize), count: u64) -> CsrVec<T> {
    let generator = Generator::random(shape, RandomOptions::new().count(count).seed(count));
    generator.to_csr(IndexBase::Zero).unwrap()
}

fn bytes(matrix: &impl Save, options: WriteOptions<'_>) -> Vec<u8> {
    let mut file = Vec::new();
    options.save_to(&mut file, matrix, &Settings::new()).unwrap();
    file
}

/// A file that is there for as long as this is.
struct Scratch {
    path: PathBuf,
    _folder: tempfile::TempDir,
}

impl Scratch {
    fn new(name: &str, content: impl AsRef<[u8]>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(name);
        std::fs::write(&path, content).unwrap();
        Self { path, _folder: folder }
    }

    fn open(&self, options: ReadOptions<'_>) -> Result<Reader<'static>, FileError> {
        Reader::open(&self.path, options, &Settings::new().threads(2))
    }
}

fn stream<'a>(file: &'a [u8], options: ReadOptions<'_>) -> Result<Reader<'a>, FileError> {
    Reader::new(file, options, &Settings::new().threads(2))
}

/// Loads `file` as a stream and from a path, which must come to the same.
#[track_caller]
fn load<M: Load + PartialEq>(file: &[u8], options: ReadOptions<'_>) -> Result<M, String> {
    let describe = |error: FileError| error.kind().to_string();
    let streamed = stream(file, options).and_then(Reader::load).map_err(describe);
    let opened = Scratch::new("file", file).open(options).and_then(Reader::load).map_err(describe);
    assert!(streamed == opened, "{:?} against {:?}", streamed.err(), opened.err());
    opened
}
