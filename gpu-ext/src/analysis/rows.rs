//! From a caller's pattern to the row lists of `sparsely-std`.

use crate::Error;
use crate::host::descriptor::Operation;
use crate::host::internal::{Allocator, Operator, RowList, Walk};
use crate::host::{AnyPattern, Index, Settings, SparsePattern};

/// The entries of `op(A)` row by row. The upload narrows the numbers wherever they fit.
pub type Rows<N = u64> = RowList<N>;

/// A borrowed pattern of any format.
type View<'a, P> =
    AnyPattern<&'a [<P as SparsePattern>::Offset], &'a [<P as SparsePattern>::Index]>;

/// `pattern`, if it is valid. Every plan starts here, since safe code can make a pattern that has
/// skipped its constructor's checks.
pub(crate) fn validated<P: SparsePattern>(pattern: &P) -> Result<View<'_, P>, Error> {
    let view = pattern.as_any();
    view.validate()?;
    Ok(view)
}

/// The rows of `op(A)` for a valid pattern. A conjugation of every value is left to the kernels,
/// so that it needs no sources.
///
/// # Errors
/// The host's memory does not hold the list, or `N` its numbers.
pub fn rows_of<N: Index>(
    pattern: &dyn Walk,
    mut operator: Operator,
    settings: &Settings,
) -> Result<Rows<N>, Error> {
    if operator.conjugates() {
        operator.operation = Operation::Transpose;
    }
    Ok(Rows::new(pattern, operator, &mut Allocator::new(settings))?)
}

/// The rows of `A`, each sorted by column, so that entries at one position are neighbours.
pub(crate) fn sorted_rows_of(pattern: &dyn Walk, settings: &Settings) -> Result<Rows, Error> {
    let mut rows = rows_of(pattern, Operator::general(Operation::None), settings)?;
    rows.sort_rows(&mut Allocator::new(settings))?;
    Ok(rows)
}

/// The rows of `rows` in the given `order`, with the entries whose position `keeps` accepts.
pub(crate) fn select(
    rows: &Rows,
    order: impl Iterator<Item = usize> + Clone,
    keeps: impl Fn(usize, usize) -> bool,
    settings: &Settings,
) -> Result<Rows, Error> {
    let keeps = &keeps;
    let kept = |row| rows.span(row).filter(move |&entry| keeps(row, rows.cols[entry] as usize));
    let len = order.clone().map(|row| kept(row).count()).sum();
    let mut offsets = settings.room(rows.offsets.len())?;
    let (mut cols, mut sources) = (settings.room(len)?, settings.room(len)?);
    offsets.push(0);
    for row in order {
        for entry in kept(row) {
            cols.push(rows.cols[entry]);
            sources.push(rows.source(entry));
        }
        offsets.push(cols.len() as u64);
    }
    Ok(Rows { shape: rows.shape, offsets, cols, sources })
}

/// Turns counts into the offsets at which they start, and gives their sum.
pub(crate) fn counts_to_starts(counts: &mut [u64]) -> u64 {
    counts.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start))
}

/// `len` copies of `item`, if the memory budget allows.
pub(crate) fn filled<T: Clone>(item: T, len: usize, settings: &Settings) -> Result<Vec<T>, Error> {
    let mut items = settings.room(len)?;
    items.resize(len, item);
    Ok(items)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::CsrPattern;
    use crate::host::descriptor::IndexBase;

    #[test]
    fn conjugation_needs_no_sources() -> Result<(), Error> {
        let csc = CsrPattern::new((2, 3), IndexBase::One, [1u32, 3, 4], [3u32, 1, 1])?.transposed();
        let adjoint = Operator::general(Operation::ConjugateTranspose);
        let rows: Rows = rows_of(&validated(&csc)?, adjoint, &Settings::new())?;
        assert_eq!((rows.offsets, rows.cols, rows.sources), (vec![0, 2, 3], vec![2, 0, 0], vec![]));
        Ok(())
    }
}
