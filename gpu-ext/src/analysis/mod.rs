//! What a plan works out on the host, before anything is uploaded.
//!
//! Kernels index without checks. They may, because every array that they index by is made here,
//! from a pattern that has passed [`validated`].

mod levels;
mod rows;
mod tiles;
mod walk;

pub use levels::Levels;
pub use rows::{Rows, Source};
pub use tiles::Tiles;
pub(crate) use walk::Walk;

use crate::Error;
use crate::host::{AnyPattern, Settings, SparsePattern};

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

/// `len` copies of `item`, if the memory budget allows.
pub(crate) fn filled<T: Clone>(item: T, len: usize, settings: &Settings) -> Result<Vec<T>, Error> {
    let mut items = settings.room(len)?;
    items.resize(len, item);
    Ok(items)
}

/// Turns counts into the offsets at which they start, and gives their sum.
pub(crate) fn accumulate<N: Copy + Default + std::ops::AddAssign>(counts: &mut [N]) -> N {
    let mut sum = N::default();
    for count in counts {
        let own = std::mem::replace(count, sum);
        sum += own;
    }
    sum
}

/// The logarithm of the fewest lanes, within one warp, that have one for each of `items`.
pub(crate) fn group_bits(items: usize, warp: usize) -> usize {
    items.min(warp).next_power_of_two().ilog2() as usize
}
