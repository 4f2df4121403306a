//! The Matrix Market parser and writer.

mod accept;
mod chunks;
mod handover;
mod numbers;
mod refuse;
mod write;

use sparsely_core::Value;
use sparsely_core::mtx::{self, Event, ParseOptions};

const PLAIN: ParseOptions = ParseOptions::new().expand(false);
const EXPAND: ParseOptions = ParseOptions::new();

/// A file whose banner has these last three words.
fn file(kind: &str, rest: &str) -> String {
    format!("%%MatrixMarket matrix {kind}\n{rest}")
}

/// The entries of `text`, with rows and columns that count from one as in the file.
fn entries<T: Value>(
    text: impl AsRef<[u8]>,
    options: ParseOptions,
) -> Result<Vec<(u64, u64, T)>, mtx::Error> {
    let mut entries = Vec::new();
    for event in mtx::parse(text.as_ref(), options) {
        if let Event::Entry(entry) = event? {
            entries.push((entry.row + 1, entry.col + 1, entry.value));
        }
    }
    Ok(entries)
}

/// The value that `word` spells.
fn value<T: Value>(word: &str) -> Result<T, mtx::Cause> {
    let entries = entries(file("array real general", &format!("1 1\n{word}")), PLAIN);
    entries.map(|entries| entries[0].2).map_err(|error| error.cause())
}
