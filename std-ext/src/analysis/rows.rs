//! CSR arrays in the widths that the kernels are compiled for.

use std::ops::Range;

use super::sorted::ascend_between;
use crate::runtime::vector::Vectors;
use crate::{CsrPattern, Index, Pattern};

/// A borrowed CSR pattern with columns of type `N`, which is `u32` or `u64`.
#[derive(Clone, Copy, Debug)]
pub struct Rows<'a, N = u32> {
    pub(crate) shape: (usize, usize),
    offsets: Offsets<'a>,
    pub(crate) cols: &'a [N],
    pub(crate) base: usize,
}

/// A branch on the width is always predicted, and costs less than a second copy of each kernel.
#[derive(Clone, Copy, Debug)]
enum Offsets<'a> {
    Narrow(&'a [u32]),
    Wide(&'a [u64]),
}

/// [`Rows`] of either width.
#[derive(Clone, Copy, Debug)]
pub enum AnyRows<'a> {
    /// 32-bit columns.
    Narrow(Rows<'a, u32>),
    /// 64-bit columns.
    Wide(Rows<'a, u64>),
}

impl<'a> AnyRows<'a> {
    pub(crate) fn of<O: Index, I: Index>(pattern: CsrPattern<&'a [O], &'a [I]>) -> Option<Self> {
        Rows::of(pattern).map(Self::Narrow).or_else(|| Rows::of(pattern).map(Self::Wide))
    }

    /// These rows, if their columns are as wide as `N`.
    pub(crate) fn of_width<N: Index>(self) -> Option<Rows<'a, N>> {
        match self {
            Self::Narrow(Rows { shape, offsets, cols, base }) => {
                Some(Rows { shape, offsets, cols: view(cols)?, base })
            }
            Self::Wide(Rows { shape, offsets, cols, base }) => {
                Some(Rows { shape, offsets, cols: view(cols)?, base })
            }
        }
    }

    /// The number of entries before `row`.
    pub(crate) fn start(&self, row: usize) -> usize {
        match self {
            Self::Narrow(rows) => rows.start(row),
            Self::Wide(rows) => rows.start(row),
        }
    }

    pub(crate) fn height(&self) -> usize {
        match self {
            Self::Narrow(rows) => rows.shape.0,
            Self::Wide(rows) => rows.shape.0,
        }
    }
}

impl<'a, N: Index> Rows<'a, N> {
    /// `None` if the columns are not as wide as `N`, or the offsets have 16 bits.
    pub(crate) fn of<O: Index, I: Index>(pattern: CsrPattern<&'a [O], &'a [I]>) -> Option<Self> {
        let (shape, base) = (pattern.shape(), pattern.base() as usize);
        let (offsets, cols) = pattern.into_arrays();
        Self::new(shape, base, offsets, cols)
    }

    pub(crate) fn new<O: Index, I: Index>(
        shape: (usize, usize),
        base: usize,
        offsets: &'a [O],
        cols: &'a [I],
    ) -> Option<Self> {
        let offsets = view(offsets).map(Offsets::Narrow).or(view(offsets).map(Offsets::Wide))?;
        Some(Self { shape, offsets, cols: view(cols)?, base })
    }

    /// The number of entries before `row`.
    #[inline(always)]
    pub(crate) fn start(&self, row: usize) -> usize {
        let offset = match self.offsets {
            Offsets::Narrow(offsets) => offsets[row] as usize,
            Offsets::Wide(offsets) => offsets[row] as usize,
        };
        offset.wrapping_sub(self.base)
    }

    /// These rows, if they count from zero in 32 bits. Inlined code then knows that they do.
    #[inline(always)]
    pub(crate) fn if_usual(self) -> Option<Self> {
        match self {
            Self { offsets: Offsets::Narrow(_), base: 0, .. } if size_of::<N>() == 4 => Some(self),
            _ => None,
        }
    }

    /// The entries of one row, as a range.
    #[inline(always)]
    pub(crate) fn span(&self, row: usize) -> Range<usize> {
        self.start(row)..self.start(row + 1)
    }

    /// The entries of each of `rows`.
    #[inline(always)]
    pub(crate) fn spans(self, rows: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let mut end = self.start(rows.start);
        rows.map(move |row| {
            let next = self.start(row + 1);
            std::mem::replace(&mut end, next)..next
        })
    }

    /// Whether the columns of each row ascend, without repeats.
    pub(crate) fn are_sorted(self, vectors: Vectors) -> bool {
        ascend_between(self.cols, (1..=self.shape.0).map(|row| self.start(row)), vectors)
    }

    /// A stored column, counted from zero.
    #[inline(always)]
    pub(crate) fn col(&self, stored: N) -> usize {
        stored.to_usize().wrapping_sub(self.base)
    }

    /// Asks for the cache line that says where `row` starts.
    #[inline(always)]
    pub(crate) fn prefetch_start(&self, row: usize) {
        match self.offsets {
            Offsets::Narrow(offsets) => crate::runtime::vector::prefetch(offsets, row),
            Offsets::Wide(offsets) => crate::runtime::vector::prefetch(offsets, row),
        }
    }
}

fn has_layout_of<A, B>() -> bool {
    (size_of::<A>(), align_of::<A>()) == (size_of::<B>(), align_of::<B>())
}

/// The same indices as another type of their width. No valid one is negative.
fn view<A: Index, B: Index>(indices: &[A]) -> Option<&[B]> {
    // SAFETY: `Index` is sealed, and all its types are integers, valid with any bits.
    let cast = || unsafe { std::slice::from_raw_parts(indices.as_ptr().cast(), indices.len()) };
    has_layout_of::<A, B>().then(cast)
}

/// The same indices as another type, which must hold them. It copies only to change their width.
pub(crate) fn recast<A: Index, B: Index>(indices: Vec<A>) -> Vec<B> {
    if !has_layout_of::<A, B>() {
        return indices.iter().map(|index| B::truncate(index.to_usize())).collect();
    }
    let mut indices = std::mem::ManuallyDrop::new(indices);
    // SAFETY: as in `view`, and the allocation has the same layout for both types.
    unsafe { Vec::from_raw_parts(indices.as_mut_ptr().cast(), indices.len(), indices.capacity()) }
}
