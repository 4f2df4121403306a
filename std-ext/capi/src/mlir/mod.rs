//! The file symbols of MLIR's sparse runtime. They have no way to return an error, so on a fault
//! they print one line and exit, as upstream's do. Each line starts with upstream's message.

#![allow(non_snake_case, reason = "the names are MLIR's")]

mod duplicates;
mod levels;
pub(crate) mod matrix;
mod memref;
mod reader;
#[cfg(unix)]
mod runtime;
pub(crate) mod tensor;
#[cfg(unix)]
mod upstream;

use std::ffi::{CString, c_char};
use std::io::Write;
use std::path::Path;

use sparsely_std::env::ProcessEnvironment;
use sparsely_std::{FileError, ReadOptions, Reader, Settings};

/// A result, or the message with which the process exits.
type OrExit<T> = Result<T, String>;

/// Call it with no lock held: exit handlers may call back.
#[inline]
fn or_exit<T>(outcome: OrExit<T>) -> T {
    outcome.unwrap_or_else(|message| exit(&message))
}

#[cold]
fn exit(message: &str) -> ! {
    // A path may hold a line break.
    let line = message.replace(char::is_control, "?") + "\n";
    let _ = std::io::stderr().write_all(line.as_bytes());
    std::process::exit(1)
}

fn required<T>(argument: Option<T>) -> T {
    argument.unwrap_or_else(|| exit("Cannot use a null reader or memref"))
}

fn wrong_version(sign: &str) -> String {
    format!(
        "Cannot read tensors for this LLVM ({sign}): use LLVM 19 to 22, or leave out libsparsely_capi"
    )
}

/// The `len` items, if there is room for them.
fn collected<T>(len: usize, items: impl Iterator<Item = T>) -> OrExit<Vec<T>> {
    let mut all = Vec::new();
    all.try_reserve_exact(len).map_err(|error| error.to_string())?;
    all.extend(items);
    Ok(all)
}

/// A position as its file has it.
fn counted_from_one(position: &[u64]) -> Vec<u64> {
    position.iter().map(|index| index + 1).collect()
}

/// Reads a header, with the threads and instructions that the environment asks for.
fn open(path: &Path, message_for: fn(&FileError) -> &'static str) -> OrExit<Reader<'static>> {
    let settings = Settings::from_env(&ProcessEnvironment::capture());
    let settings = settings.map_err(|error| format!("Cannot read {}: {error}", path.display()))?;
    Reader::open(path, ReadOptions::new(), &settings)
        .map_err(|error| format!("{} {error}", message_for(&error)))
}

/// The environment's own string for `<prefix><id>`, or null.
fn variable(prefix: &str, id: u64) -> *mut c_char {
    unsafe extern "C" {
        fn getenv(name: *const c_char) -> *mut c_char;
    }
    let name = CString::new(format!("{prefix}{id}")).unwrap_or_default();
    // SAFETY: the name ends in a NUL.
    unsafe { getenv(name.as_ptr()) }
}
