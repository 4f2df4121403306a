//! Loading and saving Matrix Market files.

mod agree;
mod assemble;
mod changes;
mod files;

use sparsely_std::{FileError, Load, ReadOptions, Reader, Settings};

/// A file whose banner has these last three words.
fn file(kind: &str, rest: &str) -> String {
    format!("%%MatrixMarket matrix {kind}\n{rest}")
}

fn load_with<M: Load>(
    text: &str,
    options: ReadOptions,
    settings: &Settings,
) -> Result<M, FileError> {
    Reader::new(text.as_bytes(), options, settings)?.load()
}
