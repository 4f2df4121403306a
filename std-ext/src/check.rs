//! Reading a file only for its faults.

use std::path::PathBuf;

use crate::mtx::{Cause, Field};
use crate::text::TextStream;
use crate::{Complex, CooVec, FileError, FileErrorKind, Reader, Value};

/// `again` is where the file can be read a second time.
pub(crate) fn check(reader: Reader<'_>, again: Option<PathBuf>) -> Result<(), FileError> {
    match reader.header().field() {
        Field::Complex => check_as::<Complex<f64>>(reader, again),
        _ => check_as::<f64>(reader, again),
    }
}

fn check_as<T: Value>(reader: Reader<'_>, again: Option<PathBuf>) -> Result<(), FileError> {
    let (options, settings) = (reader.options, reader.settings.clone());
    if options.refuse_duplicates {
        return reader.load::<CooVec<T, u64>>().map(drop);
    }
    // Only a parser that expands stops at a second side.
    let read = TextStream::<T, u64>::new(reader.preamble, true, &settings)?.drain(&mut |_| Ok(()));
    match (read.as_ref().map_err(FileError::kind), again) {
        (Err(FileErrorKind::Parse(error)), Some(path)) if error.cause() == Cause::SecondSide => {
            Reader::open(path, options.expand(false), &settings)?.load::<CooVec<T, u64>>().map(drop)
        }
        _ => read,
    }
}
