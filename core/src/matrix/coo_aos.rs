//! Coordinate format with each row and column side by side.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;

use super::{Entry, Matrix, Pattern};
use crate::descriptor::IndexBase;
use crate::matrix::index::is_inside;
use crate::{Array, Error, Index, Storage, sealed::Sealed};

/// A matrix of (row, column) pairs in storage `I`, with values in storage `V`.
pub type CooAos<I, V> = Matrix<CooAosPattern<I>, V>;
/// A [`CooAos`] that borrows its arrays.
pub type CooAosRef<'a, T, I = u32> = CooAos<&'a [I], &'a [T]>;
/// A [`CooAos`] on the heap.
#[cfg(feature = "alloc")]
pub type CooAosVec<T, I = u32> = CooAos<Vec<I>, Vec<T>>;

/// The positions of a [`CooAos`]: entry `k` has its row at `2k` and its column at `2k + 1`.
/// They may come in any order, and repeats add up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CooAosPattern<I> {
    shape: (usize, usize),
    base: IndexBase,
    indices: I,
}

impl<I: Storage<Item: Index>> CooAosPattern<I> {
    /// Adopts an array of pairs.
    ///
    /// # Errors
    /// The last pair is incomplete, or an index lies outside `shape`.
    pub fn new(shape: (usize, usize), base: IndexBase, indices: I) -> Result<Self, Error> {
        let all = indices.as_slice();
        Array::Indices.check_length(all.len() + all.len() % 2, all.len())?;
        let lens = [shape.0, shape.1].into_iter().cycle();
        match all.iter().zip(lens).position(|(&index, len)| !is_inside(index, len, base)) {
            Some(position) => Err(Error::BadIndex { array: Array::Indices, position }),
            None => Ok(Self { shape, base, indices }),
        }
    }

    /// Adopts an array that sparsely itself built. Unsafe code must not rely on its validity.
    pub(crate) const fn assume_valid(shape: (usize, usize), base: IndexBase, indices: I) -> Self {
        Self { shape, base, indices }
    }

    /// The index of the first row and column.
    pub fn base(&self) -> IndexBase {
        self.base
    }

    /// The row and the column of each entry, in turn.
    pub fn indices(&self) -> &[I::Item] {
        self.indices.as_slice()
    }

    /// Gives back the pairs.
    pub fn into_arrays(self) -> I {
        self.indices
    }
}

impl<I> Sealed for CooAosPattern<I> {}

impl<I: Storage<Item: Index>> Pattern for CooAosPattern<I> {
    type View<'a>
        = CooAosPattern<&'a [I::Item]>
    where
        Self: 'a;

    fn view(&self) -> Self::View<'_> {
        CooAosPattern { shape: self.shape, base: self.base, indices: self.indices() }
    }

    fn shape(&self) -> (usize, usize) {
        self.shape
    }

    fn slots(&self) -> usize {
        self.indices().len() / 2
    }

    fn positions(&self) -> impl Iterator<Item = Entry<usize>> + Clone {
        let (base, (pairs, _)) = (self.base, self.indices().as_chunks());
        pairs.iter().enumerate().map(move |(slot, &[row, col])| Entry {
            row: row.to_zero_based(base),
            col: col.to_zero_based(base),
            value: slot,
        })
    }
}

impl<I: Index> CooAosPattern<&[I]> {
    const_with_values!(coo => coo.indices.len() / 2);
}

macro_rules! const_constructors {
    ($($index:ty),+) => {$(
        impl<'a> CooAosPattern<&'a [$index]> {
            /// [`new`](Self::new) as a `const fn`, for a pattern in flash.
            ///
            /// # Errors
            /// As [`new`](Self::new).
            pub const fn new_const(
                shape: (usize, usize),
                base: IndexBase,
                indices: &'a [$index],
            ) -> Result<Self, Error> {
                let len = indices.len();
                const_try!(Array::Indices.check_length(len + len % 2, len));
                let mut position = 0;
                while position < len {
                    let limit = if position % 2 == 0 { shape.0 } else { shape.1 };
                    if !const_is_inside!(indices[position], limit, base) {
                        return Err(Error::BadIndex { array: Array::Indices, position });
                    }
                    position += 1;
                }
                Ok(Self { shape, base, indices })
            }
        }
    )+};
}

const_constructors!(u16, u32, u64, i32, i64);
