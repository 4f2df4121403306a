//! The inner loop of the factorisation: what the finished columns take off the next one.

use super::analysis::Lists;
use crate::{Index, Scalar};

/// The columns of `L` so far, and their pivots.
pub(super) struct Finished<'a, T, I> {
    d: &'a [T],
    ends: &'a [I],
    l: &'a [T],
    rows: &'a [I],
}

impl<'a, T, I> Finished<'a, T, I> {
    /// With lengths that are known to be equal, one check of an index serves two arrays.
    #[inline]
    pub(super) fn new(cols: Lists<'a, I, I>, d: &'a [T], l: &'a [T]) -> Option<Self> {
        let ends = cols.offsets.get(1..)?.get(..d.len())?;
        Some(Self { d, ends, l, rows: cols.items.get(..l.len())? })
    }
}

/// The next column of `L D`, on its way from one of `A`.
pub(super) struct Column<'a, T: Scalar> {
    pub(super) pivot: T::Real,
    /// The sum of the magnitudes of the pivot's terms.
    pub(super) size: T::Real,
    /// The entries below the pivot, by row.
    pub(super) work: &'a mut [T],
}

impl<T: Scalar> Column<'_, T> {
    /// Subtracts a multiple of the column of each of these `entries`, from that entry down. They
    /// stand in groups of `N` whose columns have the same rows there, and which share one pass.
    #[inline]
    pub(super) fn subtract<I: Index, const N: usize>(
        &mut self,
        done: &Finished<'_, T, I>,
        mut entries: &[[I; 2]],
    ) -> Option<()> {
        while let Some((group, rest)) = entries.split_first_chunk::<N>() {
            let &[step, slot] = group.first()?;
            let end = done.ends.get(step.to_usize())?.to_usize();
            let rows = done.rows.get(slot.to_usize()..end)?;
            let (mut columns, mut multiples) = ([&[][..]; N], [T::ZERO; N]);
            for ((&[step, slot], column), multiple) in
                group.iter().zip(&mut columns).zip(&mut multiples)
            {
                *column = done.l.get(slot.to_usize()..)?.get(..rows.len())?;
                let (&entry, d) = (column.first()?, done.d.get(step.to_usize())?);
                *multiple = entry.conj() * *d;
                let term = (entry * *multiple).re();
                (self.pivot, self.size) = (self.pivot - term, self.size + term.abs());
            }
            for at in 1..rows.len() {
                let value = self.work.get_mut(rows.get(at)?.to_usize())?;
                let mut rest = *value;
                for (column, &multiple) in columns.iter().zip(&multiples) {
                    rest -= *column.get(at)? * multiple;
                }
                *value = rest;
            }
            entries = rest;
        }
        Some(())
    }
}
