//! The integer types that serve as offsets and indices.

use core::{fmt::Debug, hash::Hash};

use crate::descriptor::IndexBase;
use crate::{Array, BARE_METAL, Error, scalar::value::Zeroable, sealed::Sealed};

/// The type of an offset or an index: `u16`, `u32`, `u64`, `i32` or `i64`, or the `usize` of
/// other libraries.
pub trait Index: Copy + Debug + Default + Ord + Hash + Send + Sync + 'static + Zeroable {
    /// The largest value that both this type and `usize` hold.
    const LIMIT: usize;

    /// All ones: the column of an unused ELL slot, in either base.
    const PADDING: Self;

    /// Keeps the low bits of `value`, which is exact up to [`LIMIT`](Self::LIMIT).
    fn truncate(value: usize) -> Self;

    /// The value as `as usize` gives it, which is exact from zero to [`LIMIT`](Self::LIMIT).
    fn to_usize(self) -> usize;

    /// An offset or index that counts from `base`, counted from zero. It must not be below `base`.
    #[inline]
    fn to_zero_based(self, base: IndexBase) -> usize {
        self.to_usize().wrapping_sub(base as usize)
    }

    /// The value `value`, if it fits.
    #[inline]
    fn from_usize(value: usize) -> Option<Self> {
        (value <= Self::LIMIT).then(|| Self::truncate(value))
    }
}

macro_rules! indices {
    ($($index:ty),+) => {$(
        impl Index for $index {
            const LIMIT: usize = match Self::MAX as u64 {
                max if max < usize::MAX as u64 => max as usize,
                _ => usize::MAX,
            };

            const PADDING: Self = !0;

            #[inline]
            fn truncate(value: usize) -> Self {
                value as Self
            }

            #[inline]
            fn to_usize(self) -> usize {
                self as usize
            }
        }
    )+};
}

indices!(u16, u32, u64, i32, i64, usize);

impl Sealed for usize {}
impl Zeroable for usize {}

/// Fails unless `I` holds `largest`, counted from `base`.
pub(crate) fn check_fits<I: Index>(largest: usize, base: IndexBase) -> Result<(), Error> {
    if largest <= I::LIMIT - base as usize { Ok(()) } else { Err(Error::IndexOverflow) }
}

/// Whether `index` names one of `len` rows or columns.
#[inline]
pub(crate) fn is_inside<I: Index>(index: I, len: usize, base: IndexBase) -> bool {
    let first = I::truncate(base as usize);
    let last = I::truncate(len.saturating_sub(1).saturating_add(base as usize).min(I::LIMIT));
    (len != 0) & (index >= first) & (index <= last)
}

/// Fails unless every index names one of `len` rows or columns.
pub(crate) fn check_range<I: Index>(
    array: Array,
    indices: &[I],
    len: usize,
    base: IndexBase,
) -> Result<(), Error> {
    let outside = |&index: &I| !is_inside(index, len, base);
    // A pass without an early exit vectorises, so the position is sought only once it exists.
    if !BARE_METAL && !indices.iter().fold(false, |any, index| any | outside(index)) {
        return Ok(());
    }
    indices
        .iter()
        .position(outside)
        .map_or(Ok(()), |position| Err(Error::BadIndex { array, position }))
}
