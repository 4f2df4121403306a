//! The inner loop of the factorisation: what the finished columns take off the next one.

use super::analysis::LdltAnalysis;
use crate::solvers::checked::get;
use crate::{BARE_METAL, Index, Scalar};

/// The next column of `L D`, on its way from one of `A`.
pub(super) struct Column<'a, T: Scalar> {
    pub(super) pivot: T::Real,
    /// The sum of the magnitudes of the pivot's terms.
    pub(super) size: T::Real,
    /// The entries below the pivot, by row.
    pub(super) work: &'a mut [T],
}

impl<T: Scalar> Column<'_, T> {
    /// Subtracts a multiple of each column of `l` that has an entry in this step's row, from that
    /// entry down. Columns that have the same rows there share one pass.
    // Within `factor`, its loops run out of registers.
    #[cfg_attr(not(target_os = "none"), inline(never))]
    pub(super) fn subtract_finished<I: Index>(
        &mut self,
        analysis: &LdltAnalysis<'_, I>,
        step: usize,
        (d, l): (&[T], &[T]),
    ) -> Option<()> {
        // With lengths that are known to be equal, one check of an index serves two arrays.
        let ends = analysis.l_cols.offsets.get(1..)?.get(..d.len())?;
        let rows = analysis.l_cols.items.get(..l.len())?;
        let rows_from = |[step, slot]: [I; 2]| {
            let end = ends.get(step.to_usize())?.to_usize();
            rows.get(slot.to_usize()..end)
        };

        let &[start, twos, ones, end] = analysis.l_rows.offsets.get(3 * step..)?.first_chunk()?;
        // Firmware has no loop for fours, and takes each as two twos.
        let twos = if BARE_METAL { start } else { twos };
        let entries = analysis.l_rows.items.get(..end.to_usize())?;
        for &[a, b, c, e] in entries.get(start.to_usize()..twos.to_usize())?.as_chunks().0 {
            let rows = rows_from(a)?;
            let mut terms = |entry| self.terms(entry, rows.len(), d, l);
            let terms = add(add(terms(a)?, terms(b)?), add(terms(c)?, terms(e)?));
            self.subtract(rows, terms)?;
        }
        for &[a, b] in entries.get(twos.to_usize()..ones.to_usize())?.as_chunks().0 {
            let rows = rows_from(a)?;
            let terms = add(self.terms(a, rows.len(), d, l)?, self.terms(b, rows.len(), d, l)?);
            self.subtract(rows, terms)?;
        }
        for &a in entries.get(ones.to_usize()..)? {
            let rows = rows_from(a)?;
            let terms = self.terms(a, rows.len(), d, l)?;
            self.subtract(rows, terms)?;
        }
        Some(())
    }

    /// Takes the term of one entry of `l` off the pivot, and gives those of the `len` from it down.
    #[inline(always)]
    fn terms<'l, I: Index>(
        &mut self,
        [step, slot]: [I; 2],
        len: usize,
        d: &[T],
        l: &'l [T],
    ) -> Option<impl Fn(usize) -> T + use<'l, T, I>> {
        let (slot, end) = (slot.to_usize(), slot.to_usize().checked_add(len)?);
        let column = l.get(slot..end)?;
        let entry = *column.first()?;
        let multiple = entry.conj() * *d.get(step.to_usize())?;
        let term = (entry * multiple).re();
        (self.pivot, self.size) = (self.pivot - term, self.size + term.abs());
        Some(move |at| get(column, at) * multiple)
    }

    #[inline(always)]
    fn subtract(&mut self, rows: &[impl Index], terms: impl Fn(usize) -> T) -> Option<()> {
        let mut at = 1;
        while let Some(row) = rows.get(at) {
            *self.work.get_mut(row.to_usize())? -= terms(at);
            at += 1;
        }
        Some(())
    }
}

#[inline(always)]
fn add<T: Scalar>(a: impl Fn(usize) -> T, b: impl Fn(usize) -> T) -> impl Fn(usize) -> T {
    move |at| a(at) + b(at)
}
