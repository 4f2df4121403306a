//! Cutting a matrix into bands of rows, which depend on the matrix alone.

use std::ops::Range;

use crate::algebra::CsrRows;
use crate::runtime::tasks::{TASK_SIZE, cut};
use crate::{Index, Value};

/// The entries of a band. A pass that only reads or scales them is several times as quick as most
/// tasks.
pub(super) const BAND_SIZE: usize = 4 * TASK_SIZE;

/// Bands of about `size` rows and entries, or of one row.
pub(super) fn bands<T: Value, I: Index, O: Index>(
    a: CsrRows<'_, T, I, O>,
    size: usize,
) -> Vec<Range<usize>> {
    let before: &dyn Fn(usize) -> usize = &|row| row + a.slice(0..row).values().len();
    // Equal shares leave no short band at the end, for which a thread would be woken in vain.
    let work = before(a.shape().0);
    let share = work.div_ceil((work / size).max(1));
    cut(a.shape().0, share + share / 16, before)
}
