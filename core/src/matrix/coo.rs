//! Coordinate format: a row, a column and a value for each entry.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;

use super::{Entry, Matrix, Pattern};
use crate::descriptor::{IndexBase, StorageMode};
use crate::matrix::index::check_range;
use crate::{Array, Error, FixedVec, Growable, Index, Storage, Value, sealed::Sealed};

/// A matrix in coordinate format, with indices in storage `I` and values in storage `V`.
pub type Coo<I, V> = Matrix<CooPattern<I>, V>;
/// A [`Coo`] that borrows its arrays.
pub type CooRef<'a, T, I = u32> = Coo<&'a [I], &'a [T]>;
/// A [`Coo`] with room for `N` entries, without a heap.
pub type CooFixed<T, I, const N: usize> = Coo<FixedVec<I, N>, FixedVec<T, N>>;
/// A [`Coo`] on the heap.
#[cfg(feature = "alloc")]
pub type CooVec<T, I = u32> = Coo<Vec<I>, Vec<T>>;

/// The positions of a [`Coo`]. They may come in any order, and repeats add up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CooPattern<I> {
    shape: (usize, usize),
    base: IndexBase,
    rows: I,
    cols: I,
}

impl<I: Storage<Item: Index>> CooPattern<I> {
    /// Adopts two index arrays.
    ///
    /// # Errors
    /// The arrays differ in length, or an index lies outside `shape`.
    pub fn new(shape: (usize, usize), base: IndexBase, rows: I, cols: I) -> Result<Self, Error> {
        Array::Cols.check_length(rows.as_slice().len(), cols.as_slice().len())?;
        check_range(Array::Rows, rows.as_slice(), shape.0, base)?;
        check_range(Array::Cols, cols.as_slice(), shape.1, base)?;
        Ok(Self { shape, base, rows, cols })
    }

    /// Adopts arrays that sparsely itself built. Unsafe code must not rely on their validity.
    #[doc(hidden)]
    pub const fn assume_valid(shape: (usize, usize), base: IndexBase, rows: I, cols: I) -> Self {
        Self { shape, base, rows, cols }
    }

    /// The index of the first row and column.
    pub fn base(&self) -> IndexBase {
        self.base
    }

    /// The row of each entry.
    pub fn rows(&self) -> &[I::Item] {
        self.rows.as_slice()
    }

    /// The column of each entry.
    pub fn cols(&self) -> &[I::Item] {
        self.cols.as_slice()
    }

    /// Whether positions ascend by row and then by column. This looks at every entry.
    pub fn storage_mode(&self) -> StorageMode {
        let sorted = self.rows().iter().zip(self.cols()).is_sorted_by(|a, b| a < b);
        if sorted { StorageMode::Sorted } else { StorageMode::Unsorted }
    }

    /// Gives back the rows and the columns.
    pub fn into_arrays(self) -> (I, I) {
        (self.rows, self.cols)
    }
}

impl<I> Sealed for CooPattern<I> {}

impl<I: Storage<Item: Index>> Pattern for CooPattern<I> {
    type View<'a>
        = CooPattern<&'a [I::Item]>
    where
        Self: 'a;

    fn view(&self) -> Self::View<'_> {
        CooPattern { shape: self.shape, base: self.base, rows: self.rows(), cols: self.cols() }
    }

    fn shape(&self) -> (usize, usize) {
        self.shape
    }

    fn slots(&self) -> usize {
        self.rows().len()
    }

    fn positions(&self) -> impl Iterator<Item = Entry<usize>> + Clone {
        let base = self.base;
        self.rows().iter().zip(self.cols()).enumerate().map(move |(slot, (&row, &col))| Entry {
            row: row.to_zero_based(base),
            col: col.to_zero_based(base),
            value: slot,
        })
    }
}

impl<I: Growable<Item: Index>, V: Growable<Item: Value>> Coo<I, V> {
    /// A zero-based matrix with no entries yet.
    pub fn empty(shape: (usize, usize)) -> Self {
        let pattern = CooPattern::assume_valid(shape, IndexBase::Zero, I::default(), I::default());
        Self { pattern, values: V::default() }
    }

    /// Makes this an [`empty`](Self::empty) matrix where it lies, which spares the stack a copy.
    #[cfg(feature = "embedded-io-0_7")]
    pub(crate) fn reset(&mut self, shape: (usize, usize)) {
        (self.pattern.shape, self.pattern.base) = (shape, IndexBase::Zero);
        self.truncate(0);
    }

    fn truncate(&mut self, len: usize) {
        self.pattern.rows.truncate(len);
        self.pattern.cols.truncate(len);
        self.values.truncate(len);
    }

    /// Appends an entry, whose row and column count from zero.
    ///
    /// # Errors
    /// The position lies outside the matrix or the index type, or the storage is full. The matrix
    /// is then unchanged.
    pub fn push(&mut self, row: usize, col: usize, value: V::Item) -> Result<(), Error> {
        let CooPattern { shape, base, rows, cols } = &mut self.pattern;
        let position = rows.as_slice().len();
        let stored = |array, index: usize, len| {
            if index >= len {
                return Err(Error::BadIndex { array, position });
            }
            I::Item::from_usize(index + *base as usize).ok_or(Error::IndexOverflow)
        };
        let (row, col) = (stored(Array::Rows, row, shape.0)?, stored(Array::Cols, col, shape.1)?);
        let pushed = rows.try_push(row).and_then(|()| cols.try_push(col));
        pushed.and_then(|()| self.values.try_push(value)).inspect_err(|_| self.truncate(position))
    }
}

impl<T: Value, I: Index, const N: usize> CooFixed<T, I, N> {
    /// No rows and no columns, to start a `static` that a file is later loaded into.
    pub const EMPTY: Self = Self {
        pattern: CooPattern::assume_valid(
            (0, 0),
            IndexBase::Zero,
            FixedVec::new(),
            FixedVec::new(),
        ),
        values: FixedVec::new(),
    };
}

impl<I: Index> CooPattern<&[I]> {
    const_with_values!(coo => coo.rows.len());
}

macro_rules! const_constructors {
    ($($index:ty),+) => {$(
        impl<'a> CooPattern<&'a [$index]> {
            /// [`new`](Self::new) as a `const fn`, for a pattern in flash.
            ///
            /// # Errors
            /// As [`new`](Self::new).
            pub const fn new_const(
                shape: (usize, usize),
                base: IndexBase,
                rows: &'a [$index],
                cols: &'a [$index],
            ) -> Result<Self, Error> {
                const_try!(Array::Cols.check_length(rows.len(), cols.len()));
                const_check_range!(Array::Rows, rows, shape.0, base);
                const_check_range!(Array::Cols, cols, shape.1, base);
                Ok(Self { shape, base, rows, cols })
            }
        }
    )+};
}

const_constructors!(u16, u32, u64, i32, i64);
