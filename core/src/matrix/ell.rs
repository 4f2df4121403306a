//! ELL: the same number of slots for every row.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;

use super::{Entry, Matrix, Pattern};
use crate::descriptor::IndexBase;
use crate::matrix::index::is_inside;
use crate::{Array, Error, Index, Storage, sealed::Sealed};

/// A matrix in ELL format, with columns in storage `I` and values in storage `V`.
pub type Ell<I, V> = Matrix<EllPattern<I>, V>;
/// An [`Ell`] that borrows its arrays.
pub type EllRef<'a, T, I = u32> = Ell<&'a [I], &'a [T]>;
/// An [`Ell`] on the heap.
#[cfg(feature = "alloc")]
pub type EllVec<T, I = u32> = Ell<Vec<I>, Vec<T>>;

/// The positions of an [`Ell`]: slot `s` of row `i` stands at `s * rows + i`.
///
/// A short row ends in slots whose column is [`Index::PADDING`], and whose values are never read.
/// Columns may come in any order, and repeats add up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EllPattern<I> {
    shape: (usize, usize),
    base: IndexBase,
    width: usize,
    cols: I,
}

impl<I: Storage<Item: Index>> EllPattern<I> {
    /// Adopts `width` columns for each row.
    ///
    /// # Errors
    /// `cols` has another length, or a column lies outside `shape` or follows its row's padding.
    pub fn new(
        shape: (usize, usize),
        base: IndexBase,
        width: usize,
        cols: I,
    ) -> Result<Self, Error> {
        let all = cols.as_slice();
        Array::Cols.check_length(shape.0.saturating_mul(width), all.len())?;
        let is_bad = |(position, &col): (usize, &I::Item)| {
            let before = position.checked_sub(shape.0).and_then(|before| all.get(before));
            col != Index::PADDING
                && (!is_inside(col, shape.1, base) || before == Some(&Index::PADDING))
        };
        match all.iter().enumerate().position(is_bad) {
            Some(position) => Err(Error::BadIndex { array: Array::Cols, position }),
            None => Ok(Self { shape, base, width, cols }),
        }
    }

    /// Adopts an array that sparsely itself built. Unsafe code must not rely on its validity.
    pub(crate) const fn assume_valid(
        shape: (usize, usize),
        base: IndexBase,
        width: usize,
        cols: I,
    ) -> Self {
        Self { shape, base, width, cols }
    }

    /// The index of the first column.
    pub fn base(&self) -> IndexBase {
        self.base
    }

    /// The number of slots in each row.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The column of each slot.
    pub fn cols(&self) -> &[I::Item] {
        self.cols.as_slice()
    }

    /// Gives back the columns.
    pub fn into_arrays(self) -> I {
        self.cols
    }
}

impl<I> Sealed for EllPattern<I> {}

impl<I: Storage<Item: Index>> Pattern for EllPattern<I> {
    type View<'a>
        = EllPattern<&'a [I::Item]>
    where
        Self: 'a;

    fn view(&self) -> Self::View<'_> {
        EllPattern::assume_valid(self.shape, self.base, self.width, self.cols())
    }

    fn shape(&self) -> (usize, usize) {
        self.shape
    }

    fn slots(&self) -> usize {
        self.cols().len()
    }

    fn positions(&self) -> impl Iterator<Item = Entry<usize>> + Clone {
        let (cols, base, width) = (self.cols(), self.base, self.width);
        let rows = self.shape.0.min(cols.len());
        (0..rows).flat_map(move |row| {
            (0..width).map_while(move |step| {
                let slot = step * rows + row;
                let col = *cols.get(slot).filter(|&&col| col != Index::PADDING)?;
                Some(Entry { row, col: col.to_zero_based(base), value: slot })
            })
        })
    }
}

impl<I: Index> EllPattern<&[I]> {
    const_with_values!(ell => ell.cols.len());
}

macro_rules! const_constructors {
    ($($index:ty),+) => {$(
        impl<'a> EllPattern<&'a [$index]> {
            /// [`new`](Self::new) as a `const fn`, for a pattern in flash.
            ///
            /// # Errors
            /// As [`new`](Self::new).
            pub const fn new_const(
                shape: (usize, usize),
                base: IndexBase,
                width: usize,
                cols: &'a [$index],
            ) -> Result<Self, Error> {
                const_try!(Array::Cols.check_length(shape.0.saturating_mul(width), cols.len()));
                let mut position = 0;
                while position < cols.len() {
                    let col = cols[position];
                    let ended = position >= shape.0 && cols[position - shape.0] == !0;
                    if col != !0 && (ended || !const_is_inside!(col, shape.1, base)) {
                        return Err(Error::BadIndex { array: Array::Cols, position });
                    }
                    position += 1;
                }
                Ok(Self { shape, base, width, cols })
            }
        }
    )+};
}

const_constructors!(u16, u32, u64, i32, i64);
