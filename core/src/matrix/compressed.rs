//! CSR and CSC: one implementation, compressed along either axis.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;
use core::{fmt::Debug, hash::Hash, marker::PhantomData, ops::Range};

use super::{Entry, Matrix, Pattern, SparseFormat};
use crate::descriptor::{IndexBase, StorageMode};
use crate::matrix::index::check_range;
use crate::matrix::pairs::pairs;
use crate::{Array, Error, FixedVec, Index, Storage, sealed::Sealed};

/// The positions of a [`Csr`].
pub type CsrPattern<O, I> = CompressedPattern<ByRow, O, I>;
/// A matrix of compressed rows, with offsets, indices and values in storages `O`, `I` and `V`.
pub type Csr<O, I, V> = Matrix<CsrPattern<O, I>, V>;
/// A [`Csr`] that borrows its arrays.
pub type CsrRef<'a, T, I = u32, O = I> = Csr<&'a [O], &'a [I], &'a [T]>;
/// A [`Csr`] with room for `OFFSETS - 1` rows and `N` entries, without a heap.
pub type CsrFixed<T, I, const OFFSETS: usize, const N: usize> =
    Csr<FixedVec<I, OFFSETS>, FixedVec<I, N>, FixedVec<T, N>>;
/// A [`Csr`] on the heap.
#[cfg(feature = "alloc")]
pub type CsrVec<T, I = u32, O = I> = Csr<Vec<O>, Vec<I>, Vec<T>>;

/// The positions of a [`Csc`].
pub type CscPattern<O, I> = CompressedPattern<ByCol, O, I>;
/// A matrix of compressed columns, with offsets, indices and values in storages `O`, `I` and `V`.
pub type Csc<O, I, V> = Matrix<CscPattern<O, I>, V>;
/// A [`Csc`] that borrows its arrays.
pub type CscRef<'a, T, I = u32, O = I> = Csc<&'a [O], &'a [I], &'a [T]>;
/// A [`Csc`] with room for `OFFSETS - 1` columns and `N` entries, without a heap.
pub type CscFixed<T, I, const OFFSETS: usize, const N: usize> =
    Csc<FixedVec<I, OFFSETS>, FixedVec<I, N>, FixedVec<T, N>>;
/// A [`Csc`] on the heap.
#[cfg(feature = "alloc")]
pub type CscVec<T, I = u32, O = I> = Csc<Vec<O>, Vec<I>, Vec<T>>;

/// The axis along which a pattern is compressed. A *lane* is one row of CSR or one column of CSC.
pub trait Axis: Copy + Debug + Eq + Hash + Send + Sync + 'static + Sealed {
    /// The other axis.
    type Other: Axis;
    /// [`SparseFormat::Csr`] or [`SparseFormat::Csc`].
    const FORMAT: SparseFormat;

    /// Turns (row, column) into (lane, index within it), and back.
    #[inline]
    fn orient<T>((a, b): (T, T)) -> (T, T) {
        if Self::FORMAT == SparseFormat::Csr { (a, b) } else { (b, a) }
    }
}

/// The [`Axis`] of CSR.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ByRow {}

/// The [`Axis`] of CSC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ByCol {}

impl Sealed for ByRow {}
impl Sealed for ByCol {}

impl Axis for ByRow {
    type Other = ByCol;
    const FORMAT: SparseFormat = SparseFormat::Csr;
}

impl Axis for ByCol {
    type Other = ByRow;
    const FORMAT: SparseFormat = SparseFormat::Csc;
}

/// The positions of a [`Csr`] or a [`Csc`]. Indices may come in any order, and repeats add up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CompressedPattern<A, O, I> {
    shape: (usize, usize),
    base: IndexBase,
    offsets: O,
    indices: I,
    axis: PhantomData<A>,
}

impl<A: Axis, O: Storage<Item: Index>, I: Storage<Item: Index>> CompressedPattern<A, O, I> {
    const INDICES: Array =
        if matches!(A::FORMAT, SparseFormat::Csr) { Array::Cols } else { Array::Rows };

    /// Adopts an offset for each lane and one for the end, and an index for each entry.
    ///
    /// # Errors
    /// The offsets are not as many as `shape` asks for, or do not rise from `base` to the end of
    /// `indices`, or an index lies outside `shape`.
    pub fn new(
        shape: (usize, usize),
        base: IndexBase,
        offsets: O,
        indices: I,
    ) -> Result<Self, Error> {
        let (lanes, width) = A::orient(shape);
        Array::Offsets.check_length(lanes.saturating_add(1), offsets.as_slice().len())?;
        check_offsets(offsets.as_slice(), indices.as_slice().len(), base)?;
        check_range(Self::INDICES, indices.as_slice(), width, base)?;
        Ok(Self::assume_valid(shape, base, offsets, indices))
    }

    /// Adopts arrays that sparsely itself built. Unsafe code must not rely on their validity.
    #[doc(hidden)]
    pub const fn assume_valid(
        shape: (usize, usize),
        base: IndexBase,
        offsets: O,
        indices: I,
    ) -> Self {
        Self { shape, base, offsets, indices, axis: PhantomData }
    }

    /// The first offset, and the index of the first row and column.
    pub fn base(&self) -> IndexBase {
        self.base
    }

    /// Where each lane starts, and where the last one ends.
    pub fn offsets(&self) -> &[O::Item] {
        self.offsets.as_slice()
    }

    /// The index of each entry within its lane.
    pub fn indices(&self) -> &[I::Item] {
        self.indices.as_slice()
    }

    /// The part of the index and value arrays that each lane takes.
    pub fn lanes(
        &self,
    ) -> impl DoubleEndedIterator<Item = Range<usize>> + ExactSizeIterator + Clone {
        let base = self.base;
        pairs(self.offsets())
            .map(move |[&from, &to]| from.to_zero_based(base)..to.to_zero_based(base))
    }

    /// The slot and the index, counted from zero, of each entry of one lane.
    #[inline]
    pub(crate) fn lane(&self, lane: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
        self.view().into_lane(lane)
    }

    /// The pattern of the transpose, over the same arrays: CSR becomes CSC, and the reverse.
    #[inline]
    pub fn transposed(self) -> CompressedPattern<A::Other, O, I> {
        let (rows, cols) = self.shape;
        CompressedPattern::assume_valid((cols, rows), self.base, self.offsets, self.indices)
    }

    /// Whether indices ascend in every lane, without repeats. This looks at every entry.
    pub fn storage_mode(&self) -> StorageMode {
        let ascends = |lane: &[I::Item]| lane.is_sorted_by(|a, b| a < b);
        let sorted = self.lanes().all(|lane| self.indices().get(lane).is_some_and(ascends));
        if sorted { StorageMode::Sorted } else { StorageMode::Unsorted }
    }

    /// Gives back the offsets and the indices.
    pub fn into_arrays(self) -> (O, I) {
        (self.offsets, self.indices)
    }
}

impl<A: Axis, O: Storage<Item: Index>, I: Storage<Item: Index>, V>
    Matrix<CompressedPattern<A, O, I>, V>
{
    /// The transpose, over the same arrays: CSR becomes CSC, and the reverse.
    pub fn transposed(self) -> Matrix<CompressedPattern<A::Other, O, I>, V> {
        Matrix { pattern: self.pattern.transposed(), values: self.values }
    }
}

fn check_offsets<O: Index>(offsets: &[O], entries: usize, base: IndexBase) -> Result<(), Error> {
    let end = entries.checked_add(base as usize).and_then(O::from_usize);
    let position = if offsets.first() != Some(&O::truncate(base as usize)) {
        0
    } else if let Some(before) = pairs(offsets).position(|[a, b]| a > b) {
        before + 1
    } else if offsets.last() != end.as_ref() {
        offsets.len() - 1
    } else {
        return Ok(());
    };
    Err(Error::BadOffset { position })
}

impl<A, O, I> Sealed for CompressedPattern<A, O, I> {}

impl<A: Axis, O: Storage<Item: Index>, I: Storage<Item: Index>> Pattern
    for CompressedPattern<A, O, I>
{
    type View<'a>
        = CompressedPattern<A, &'a [O::Item], &'a [I::Item]>
    where
        Self: 'a;

    fn view(&self) -> Self::View<'_> {
        CompressedPattern::assume_valid(self.shape, self.base, self.offsets(), self.indices())
    }

    fn shape(&self) -> (usize, usize) {
        self.shape
    }

    fn slots(&self) -> usize {
        self.indices().len()
    }

    fn positions(&self) -> impl Iterator<Item = Entry<usize>> + Clone {
        let ends = self.offsets().get(1..).unwrap_or_default();
        let (indices, base) = (self.indices(), self.base);
        Walk { ends, indices, base, lane: 0, slot: 0, axis: self.axis }
    }
}

/// The positions of a compressed pattern. A `flat_map` would compile the caller's loop three times.
#[derive(Clone)]
struct Walk<'a, A, O, I> {
    ends: &'a [O],
    indices: &'a [I],
    base: IndexBase,
    lane: usize,
    slot: usize,
    axis: PhantomData<A>,
}

impl<A: Axis, O: Index, I: Index> Iterator for Walk<'_, A, O, I> {
    type Item = Entry<usize>;

    #[inline]
    fn next(&mut self) -> Option<Entry<usize>> {
        let (slot, index) = (self.slot, self.indices.get(self.slot)?.to_zero_based(self.base));
        while self.ends.get(self.lane)?.to_zero_based(self.base) <= slot {
            self.lane += 1;
        }
        self.slot += 1;
        let (row, col) = A::orient((self.lane, index));
        Some(Entry { row, col, value: slot })
    }

    #[inline]
    fn fold<S, F: FnMut(S, Entry<usize>) -> S>(self, mut state: S, mut step: F) -> S {
        let Self { ends, indices, base, lane: first, slot: mut start, .. } = self;
        for (lane, end) in (first..).zip(ends.get(first..).unwrap_or_default()) {
            let end = end.to_zero_based(base);
            let Some(indices) = indices.get(start..end) else { break };
            for (slot, index) in (start..).zip(indices) {
                let (row, col) = A::orient((lane, index.to_zero_based(base)));
                state = step(state, Entry { row, col, value: slot });
            }
            start = end;
        }
        state
    }
}

impl<'a, A: Axis, O: Index, I: Index> CompressedPattern<A, &'a [O], &'a [I]> {
    /// [`lane`](Self::lane), for as long as the arrays live.
    #[inline]
    pub(super) fn into_lane(
        self,
        lane: usize,
    ) -> impl Iterator<Item = (usize, usize)> + Clone + use<'a, A, O, I> {
        let Self { base, offsets, indices, .. } = self;
        let ends = offsets.get(lane..).and_then(<[_]>::first_chunk);
        let slots =
            ends.map_or(0..0, |&[from, to]| from.to_zero_based(base)..to.to_zero_based(base));
        let indices = indices.get(slots.clone()).unwrap_or_default();
        slots.zip(indices.iter().map(move |&index| index.to_zero_based(base)))
    }

    const_with_values!(compressed => compressed.indices.len());
}

macro_rules! const_constructors {
    ($($offset:ty),+) => {$(const_constructors!($offset => u16, u32, u64, i32, i64);)+};
    ($offset:ty => $($index:ty),+) => {$(
        impl<'a, A: Axis> CompressedPattern<A, &'a [$offset], &'a [$index]> {
            /// [`new`](Self::new) as a `const fn`, for a pattern in flash.
            ///
            /// # Errors
            /// As [`new`](Self::new).
            pub const fn new_const(
                shape: (usize, usize),
                base: IndexBase,
                offsets: &'a [$offset],
                indices: &'a [$index],
            ) -> Result<Self, Error> {
                let by_row = matches!(A::FORMAT, SparseFormat::Csr);
                let (lanes, width) = if by_row { shape } else { (shape.1, shape.0) };
                const_try!(Array::Offsets.check_length(lanes.saturating_add(1), offsets.len()));
                let (mut position, mut reached) = (0, 0);
                while position < offsets.len() {
                    let offset = offsets[position] as i128 - base as i128;
                    if offset < reached || (position == 0 && offset != 0) {
                        return Err(Error::BadOffset { position });
                    }
                    (position, reached) = (position + 1, offset);
                }
                if reached != indices.len() as i128 {
                    return Err(Error::BadOffset { position: lanes });
                }
                const_check_range!(Self::INDICES, indices, width, base);
                Ok(Self::assume_valid(shape, base, offsets, indices))
            }
        }
    )+};
}

const_constructors!(u16, u32, u64, i32, i64);
