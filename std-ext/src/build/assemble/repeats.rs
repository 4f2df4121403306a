//! Finds a position that is stored twice, in memory that does not depend on the shape.

use crate::runtime::memory::{bytes_of, reserve};
use crate::{Error, Index, Settings, internal};

/// Reports the first pair on both sides if `pairs`, or else the first duplicate if `duplicates`.
pub(crate) fn find_repeats<I: Index>(
    positions: impl Iterator<Item = (I, I)> + Clone,
    pairs: bool,
    duplicates: bool,
    settings: &Settings,
) -> Result<(), Error> {
    let len = positions.clone().count();
    settings.check_memory(bytes_of::<(I, I, bool)>(len as u64))?;
    let mut sorted = Vec::new();
    reserve(&mut sorted, len)?;
    sorted.extend(positions.map(|(row, col)| match pairs && row < col {
        true => (col, row, true),
        false => (row, col, false),
    }));
    sorted.sort_unstable();

    let repeats = || internal::pairs(&sorted).filter(|[a, b]| (a.0, a.1) == (b.0, b.1));
    if let Some([(row, col, _), _]) = repeats().find(|[a, b]| a.2 != b.2) {
        return Err(Error::BothSides { row: row.to_usize(), col: col.to_usize() });
    }
    match repeats().next().filter(|_| duplicates) {
        Some([&(row, col, is_mirrored), _]) => {
            let (row, col) = if is_mirrored { (col, row) } else { (row, col) };
            Err(Error::Duplicate { row: row.to_usize(), col: col.to_usize() })
        }
        None => Ok(()),
    }
}
