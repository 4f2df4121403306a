//! Saves in the formats whose writers know no types: `.npz`, `.npy` and CSV.

use std::io::Write;

use super::WriteOptions;
use crate::internal::{Cast, Wide};
use crate::io::untyped::{Listing, Untyped};
use crate::io::{numpy, table};
use crate::mtx::Header;
use crate::runtime::memory::bytes_of;
use crate::{Entry, FileError, FileErrorKind, FileFormat, Settings, TextForm, Value};

/// Whether the values of `T` have single precision.
pub(super) const fn is_single<T: Value>() -> bool {
    T::Part::FLOAT && size_of::<T::Part>() == 4
}

pub(super) fn untyped<T: Value>(Entry { row, col, value }: Entry<T, u64>) -> Entry<[Wide; 2], u64> {
    let (re, im) = value.parts();
    Entry { row, col, value: [re.widen(), im.widen()] }
}

/// Writes a general matrix, whose `entries` are sorted by rows and have no duplicates.
pub(super) fn write<'a>(
    output: &mut dyn Write,
    header: Header,
    is_single: bool,
    entries: &'a dyn Fn() -> Listing<'a>,
    options: &WriteOptions<'_>,
) -> Result<(), FileError> {
    let matrix = Untyped { shape: header.shape(), field: header.field(), is_single, entries };
    match options.format {
        Some(FileFormat::Npz) => numpy::write_sparse(output, &matrix, header.entries()),
        Some(FileFormat::Npy) => numpy::write_dense(output, &matrix),
        _ => table::write(output, &matrix),
    }
}

impl FileFormat {
    /// Whether it holds every element, zeros included.
    pub(super) fn is_dense(self) -> bool {
        matches!(self, Self::Npy | Self::Text(TextForm::Table))
    }

    pub(super) fn check_written(self) -> Result<(), FileError> {
        match self {
            Self::HarwellBoeing | Self::Smtx | Self::Text(TextForm::Triplets | TextForm::Edges) => {
                Err(FileErrorKind::Unsuitable("this format is read, but not written").into())
            }
            _ => Ok(()),
        }
    }
}

/// Zeros are written as they come, which no budget would stop. So a sparse matrix is refused if
/// the budget would not let it be loaded as the dense one that it becomes.
pub(super) fn check_dense_size(
    (rows, cols): (u64, u64),
    settings: &Settings,
) -> Result<(), FileError> {
    Ok(settings.check_memory(bytes_of::<f64>(rows.saturating_mul(cols)))?)
}
