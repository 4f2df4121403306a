//! Sorted coordinates, in memory that does not depend on the shape.

use super::Reader;
use super::stored::gather;
use crate::build::triplets::Triplets;
use crate::descriptor::IndexBase;
use crate::mtx::Layout;
use crate::runtime::memory::{bytes_of, reserve};
use crate::{CooPattern, CooVec, Entry, Error, FileError, Matrix, Settings, Value};

impl Reader<'_> {
    /// Loads the entries that CSR would hold, in its order, without its offset for every row.
    ///
    /// That is slower than loading CSR, but suits a matrix with far more rows than entries.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn load_sorted<T: Value>(self) -> Result<CooVec<T, u64>, FileError> {
        self.named(|reader| {
            let (selection, settings) = (reader.selection.clone(), reader.settings.clone());
            let shape = selection.shape_for::<u64>()?;
            let (given, _) = gather::<T, u64>(reader, false)?;
            let order = sort(&given.rows, &given.cols, &settings)?;
            let mut sums = Triplets::<T, u64>::default();
            settings.check_memory(Triplets::<T, u64>::bytes(given.len() as u64))?;
            sums.reserve(given.len(), Layout::Coordinate)?;
            for repeats in order.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
                let (row, col, first) = repeats[0];
                let add = |sum: T, &(.., at): &(u64, u64, usize)| sum.checked_sum(given.values[at]);
                let Some(value) = repeats[1..].iter().try_fold(given.values[first], add) else {
                    let overflow = Error::ValueOverflow { row: row as usize, col: col as usize };
                    return Err(selection.restore(overflow).into());
                };
                sums.push(Entry { row, col, value });
            }
            let pattern = CooPattern::assume_valid(shape, IndexBase::Zero, sums.rows, sums.cols);
            Ok(Matrix::new(pattern, sums.values)?)
        })
    }
}

/// Each position with its place in the source, which orders the repeats.
fn sort(
    rows: &[u64],
    cols: &[u64],
    settings: &Settings,
) -> Result<Vec<(u64, u64, usize)>, FileError> {
    let mut order = Vec::new();
    settings.check_memory(bytes_of::<(u64, u64, usize)>(rows.len() as u64))?;
    reserve(&mut order, rows.len())?;
    order.extend(rows.iter().zip(cols).enumerate().map(|(at, (&row, &col))| (row, col, at)));
    order.sort_unstable();
    Ok(order)
}
