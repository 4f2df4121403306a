//! numpy's `.npy` arrays, and scipy's `.npz`, a zip archive of those that make a sparse matrix.

#![cfg_attr(not(feature = "zip"), allow(dead_code, reason = "`.npz` is a feature"))]

mod array;
mod dtype;
#[cfg(feature = "zip")]
mod sparse;
mod write;

#[cfg(feature = "zip")]
pub(crate) use sparse::open as open_sparse;
pub(crate) use write::{write_dense, write_sparse};

use self::array::Array;
use crate::io::import::{Cursor, Imported, Stored};
use crate::io::source::plain_file::PlainFile;
use crate::mtx::{Cause, Header};
use crate::{Entry, FileError, FileErrorKind, FileFormat, Settings, Symmetry};

pub(crate) const MAGIC: &[u8] = b"\x93NUMPY";

pub(crate) fn open_dense(file: PlainFile, settings: &Settings) -> Result<Imported, FileError> {
    let values = Array::open(file, "", settings)?;
    let shape = matrix_shape(&values.shape)?;
    let header = Header::array(values.field()?, Symmetry::General, shape)?;
    Ok(Imported::new(FileFormat::Npy, header, Dense { values, shape, taken: 0 }))
}

/// One dimension makes a column.
fn matrix_shape(sizes: &[u64]) -> Result<(u64, u64), FileError> {
    match *sizes {
        [] => Ok((1, 1)),
        [rows] => Ok((rows, 1)),
        [rows, cols] => Ok((rows, cols)),
        _ => Err(FileErrorKind::Rank(sizes.len()).into()),
    }
}

#[derive(Clone)]
struct Dense {
    values: Array,
    shape: (u64, u64),
    taken: u64,
}

impl Cursor for Dense {
    fn next(&mut self) -> Result<Option<Entry<Stored<'_>, u64>>, FileError> {
        let (at, (rows, cols)) = (self.taken, self.shape);
        if at == self.values.len {
            return Ok(None);
        }
        self.taken += 1;
        let (row, col) =
            if self.values.is_by_columns { (at % rows, at / rows) } else { (at / cols, at % cols) };
        Ok(Some(Entry { row, col, value: Stored::Binary(self.values.next_value()?) }))
    }

    fn refuse(&self, _: bool, cause: Cause) -> FileError {
        self.values.refuse(cause)
    }
}
