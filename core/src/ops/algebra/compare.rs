//! Comparing a matrix with another, and with its own transpose.

use core::cmp::Ordering;
use core::ops::Range;

use super::rows::CsrRows;
use crate::{Error, Index, Real, Scalar, Symmetry, Value};

/// How far two numbers may differ: `|a - b| <= absolute + relative * max(|a|, |b|)`.
///
/// An infinity is close only to itself, and NaN to nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Tolerance {
    relative: f64,
    absolute: f64,
}

impl Tolerance {
    /// Only equal numbers are close.
    pub const EXACT: Self = Self::new(0.0, 0.0);

    /// Both tolerances, in the order of numpy's `rtol` and `atol`.
    pub const fn new(relative: f64, absolute: f64) -> Self {
        Self { relative, absolute }
    }

    /// Whether `a` and `b` are close.
    #[inline(always)]
    pub fn allows<T: Scalar>(self, a: T, b: T) -> bool {
        let [size_a, size_b, distance] = [a, b, a - b].map(|value| value.abs().to_f64());
        let size = if size_a > size_b { size_a } else { size_b };
        (a == b) | (distance.is_finite() & (distance <= self.absolute + self.relative * size))
    }
}

/// Whether two matrices have one shape and close elements. What is not stored is zero.
///
/// # Errors
/// A row is not sorted.
#[inline(always)]
pub fn is_close<'a, T: Scalar, I: Index, O: Index>(
    a: impl Into<CsrRows<'a, T, I, O>>,
    b: impl Into<CsrRows<'a, T, I, O>>,
    tolerance: Tolerance,
) -> Result<bool, Error> {
    let (a, b) = (a.into().sorted()?, b.into().sorted()?);
    let mut all = a.shape() == b.shape();
    if a.has_pattern_of(&b) {
        let pairs = a.values().iter().zip(b.values());
        return Ok(pairs.fold(true, |all, (&a, &b)| all & tolerance.allows(a, b)));
    }
    let mut rows = a.iter().zip(b.iter());
    while all && let Some((a, b)) = rows.next() {
        a.merge(b, |_, a, b| all &= tolerance.allows(a.unwrap_or_default(), b.unwrap_or_default()));
    }
    Ok(all)
}

/// Whether each element is close to what `symmetry` makes of the one across the diagonal.
///
/// What is not stored is zero. Every matrix is [general](Symmetry::General).
///
/// # Errors
/// A row is not sorted.
pub fn has_symmetry<'a, T: Scalar, I: Index, O: Index>(
    a: impl Into<CsrRows<'a, T, I, O>>,
    symmetry: Symmetry,
    tolerance: Tolerance,
) -> Result<bool, Error> {
    let (a, agree) = (a.into(), are_mirror_images(symmetry, tolerance));
    Ok(symmetry == Symmetry::General || mirrors_agree(a, &agree, &scan_at_once)?)
}

/// Whether each stored position has its mirror image stored too, whatever their values.
///
/// # Errors
/// A row is not sorted.
pub fn is_structurally_symmetric<'a, T: Value, I: Index, O: Index>(
    a: impl Into<CsrRows<'a, T, I, O>>,
) -> Result<bool, Error> {
    mirrors_agree(a.into(), &|_, mirror| mirror.is_some(), &scan_at_once)
}

/// The test of [`has_symmetry`] for a value, and the one across the diagonal if that is stored.
pub fn are_mirror_images<T: Scalar>(
    symmetry: Symmetry,
    tolerance: Tolerance,
) -> impl Fn(T, Option<T>) -> bool + Sync {
    move |value, across| {
        let (image, across) = (symmetry.mirror(value).unwrap_or(value), across.unwrap_or_default());
        image == across || tolerance.allows(image, across)
    }
}

/// Looks at a range of rows. It gives `None` if they fail, and otherwise a number.
///
/// Its scratch may hold anything. A power of two is the best length, up to one for each row.
pub type Scan<'a> = dyn Fn(Range<usize>, &mut [u32]) -> Option<isize> + Sync + 'a;

fn scan_at_once(scan: &Scan<'_>) -> Option<isize> {
    scan(0..usize::MAX, &mut [0; 32])
}

/// Whether `a` is square, and each value and the one across the diagonal `agree`.
///
/// `over_all_rows` runs a scan on every row, and adds up the numbers.
///
/// # Errors
/// A row is not sorted.
pub fn mirrors_agree<T: Value, I: Index, O: Index>(
    a: CsrRows<'_, T, I, O>,
    agree: &(impl Fn(T, Option<T>) -> bool + Sync),
    over_all_rows: &dyn Fn(&Scan<'_>) -> Option<isize>,
) -> Result<bool, Error> {
    if a.shape().0 != a.shape().1 {
        return Ok(false);
    }
    let a = a.sorted()?;
    // Tests the diagonal and one side, and counts the entries of the other that it has not met.
    let unmet = |side: Ordering| {
        over_all_rows(&|rows, hints| {
            let mut unmet = 0;
            for (row, entries) in rows.clone().zip(a.slice(rows).iter()) {
                for (col, value) in entries.entries() {
                    if row.cmp(&col) == side {
                        let across = value_at(a, (col, row), hints);
                        agree(value, across).then_some(())?;
                        unmet -= isize::from(across.is_some());
                    } else if row == col {
                        agree(value, Some(value)).then_some(())?;
                    } else {
                        unmet += 1;
                    }
                }
            }
            Some(unmet)
        })
    };
    Ok(unmet(Ordering::Less).is_some_and(|below| below == 0 || unmet(Ordering::Greater).is_some()))
}

/// The stored value at a position. Rows that are scanned in order meet each other row from left to
/// right, so `hints` keeps the place after the last that was found, and mostly spares the search.
#[inline(always)]
fn value_at<T: Value, I: Index, O: Index>(
    a: CsrRows<'_, T, I, O>,
    (row, col): (usize, usize),
    hints: &mut [u32],
) -> Option<T> {
    let (entries, mask, none) = (a.row(row), hints.len().wrapping_sub(1), &mut 0);
    let hint = hints.get_mut(row & mask).unwrap_or(none);
    let hinted = entries.value_if(*hint as usize, col).map(|value| (*hint as usize, value));
    let (place, value) = hinted.or_else(|| entries.find(col))?;
    *hint = (place + 1) as u32;
    Some(value)
}
