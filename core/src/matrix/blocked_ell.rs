//! Blocked-ELL: ELL whose slots are dense square blocks.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;
use core::num::NonZeroUsize;

use super::{Entry, Matrix, Pattern};
use crate::descriptor::{Direction, IndexBase};
use crate::matrix::index::is_inside;
use crate::{Array, Error, Index, Storage, sealed::Sealed};

/// A matrix in Blocked-ELL format, with block columns in storage `I` and values in storage `V`.
pub type BlockedEll<I, V> = Matrix<BlockedEllPattern<I>, V>;
/// A [`BlockedEll`] that borrows its arrays.
pub type BlockedEllRef<'a, T, I = u32> = BlockedEll<&'a [I], &'a [T]>;
/// A [`BlockedEll`] on the heap.
#[cfg(feature = "alloc")]
pub type BlockedEllVec<T, I = u32> = BlockedEll<Vec<I>, Vec<T>>;

/// The size and the layout of a square block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Block {
    dim: NonZeroUsize,
    direction: Direction,
}

impl Block {
    pub(crate) const DEFAULT: Self =
        Self { dim: NonZeroUsize::MIN.saturating_add(1), direction: Direction::Row };

    /// A block of `dim` rows and as many columns.
    ///
    /// # Errors
    /// [`Error::EmptyBlock`] if `dim` is zero, and [`Error::IndexOverflow`] if its square does not
    /// fit `usize`.
    pub const fn new(dim: usize, direction: Direction) -> Result<Self, Error> {
        match NonZeroUsize::new(dim) {
            None => Err(Error::EmptyBlock),
            Some(dim) if dim.checked_mul(dim).is_none() => Err(Error::IndexOverflow),
            Some(dim) => Ok(Self { dim, direction }),
        }
    }

    /// The number of rows, and of columns.
    pub const fn dim(&self) -> usize {
        self.dim.get()
    }

    /// Whether rows or columns are contiguous.
    pub const fn direction(&self) -> Direction {
        self.direction
    }

    /// How many blocks it takes to cover `len` rows or columns.
    #[inline]
    pub const fn covering(&self, len: usize) -> usize {
        len.div_ceil(self.dim.get())
    }

    /// The number of values.
    pub(crate) const fn area(&self) -> usize {
        self.dim() * self.dim()
    }

    /// The block that holds a row or a column, and its place in that block.
    #[inline]
    pub(crate) fn split(&self, index: usize) -> (usize, usize) {
        (index / self.dim, index % self.dim)
    }

    /// Where an element stands among the block's values.
    #[inline]
    pub(crate) const fn slot(&self, row: usize, col: usize) -> usize {
        match self.direction {
            Direction::Row => row * self.dim() + col,
            Direction::Column => col * self.dim() + row,
        }
    }
}

/// The positions of a [`BlockedEll`]: block `s` of block row `i` is number `s * block_rows + i`.
///
/// A block whose column is [`Index::PADDING`], or below the base, is skipped wherever it stands.
/// Where the block does not divide the shape, the last blocks reach past the matrix, and that part
/// is padding too. Every other element of a block is a stored entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BlockedEllPattern<I> {
    shape: (usize, usize),
    base: IndexBase,
    block: Block,
    width: usize,
    cols: I,
}

const fn check_size(rows: usize, block: Block, width: usize, blocks: usize) -> Result<(), Error> {
    const_try!(Array::Cols.check_length(block.covering(rows).saturating_mul(width), blocks));
    if blocks.checked_mul(block.area()).is_some() { Ok(()) } else { Err(Error::IndexOverflow) }
}

#[inline]
fn is_padding<I: Index>(col: I, base: IndexBase) -> bool {
    col == I::PADDING || col < I::truncate(base as usize)
}

impl<I: Storage<Item: Index>> BlockedEllPattern<I> {
    /// Adopts `width` block columns for each block row. rocSPARSE's `ell_cols` is `width` times
    /// the block's size.
    ///
    /// # Errors
    /// `cols` has another length, or a block lies outside `shape`.
    pub fn new(
        shape: (usize, usize),
        base: IndexBase,
        block: Block,
        width: usize,
        cols: I,
    ) -> Result<Self, Error> {
        check_size(shape.0, block, width, cols.as_slice().len())?;
        let block_cols = block.covering(shape.1);
        let is_bad = |&col: &I::Item| !is_padding(col, base) && !is_inside(col, block_cols, base);
        match cols.as_slice().iter().position(is_bad) {
            Some(position) => Err(Error::BadIndex { array: Array::Cols, position }),
            None => Ok(Self { shape, base, block, width, cols }),
        }
    }

    /// Adopts an array that sparsely itself built. Unsafe code must not rely on its validity.
    pub(crate) const fn assume_valid(
        shape: (usize, usize),
        base: IndexBase,
        block: Block,
        width: usize,
        cols: I,
    ) -> Self {
        Self { shape, base, block, width, cols }
    }

    /// The index of the first block column.
    pub fn base(&self) -> IndexBase {
        self.base
    }

    /// The size and the layout of each block.
    pub fn block(&self) -> Block {
        self.block
    }

    /// The number of blocks in each block row.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The block column of each block.
    pub fn cols(&self) -> &[I::Item] {
        self.cols.as_slice()
    }

    /// Gives back the block columns.
    pub fn into_arrays(self) -> I {
        self.cols
    }
}

impl<I> Sealed for BlockedEllPattern<I> {}

impl<I: Storage<Item: Index>> Pattern for BlockedEllPattern<I> {
    type View<'a>
        = BlockedEllPattern<&'a [I::Item]>
    where
        Self: 'a;

    fn view(&self) -> Self::View<'_> {
        BlockedEllPattern::assume_valid(self.shape, self.base, self.block, self.width, self.cols())
    }

    fn shape(&self) -> (usize, usize) {
        self.shape
    }

    fn slots(&self) -> usize {
        self.cols().len() * self.block.area()
    }

    fn positions(&self) -> impl Iterator<Item = Entry<usize>> + Clone {
        let (cols, &Self { shape, base, block, width, .. }) = (self.cols(), self);
        let block_rows = block.covering(shape.0);
        (0..if width == 0 { 0 } else { shape.0 }).flat_map(move |row| {
            let (block_row, inner_row) = block.split(row);
            let blocks = (0..width).filter_map(move |step| {
                let number = step * block_rows + block_row;
                let col = *cols.get(number).filter(|&&col| !is_padding(col, base))?;
                Some((number * block.area(), col.to_zero_based(base) * block.dim()))
            });
            blocks.flat_map(move |(first_slot, first_col)| {
                (0..block.dim().min(shape.1 - first_col)).map(move |inner_col| Entry {
                    row,
                    col: first_col + inner_col,
                    value: first_slot + block.slot(inner_row, inner_col),
                })
            })
        })
    }
}

impl<I: Index> BlockedEllPattern<&[I]> {
    const_with_values!(ell => ell.cols.len() * ell.block.area());
}

macro_rules! const_constructors {
    ($($index:ty),+) => {$(
        impl<'a> BlockedEllPattern<&'a [$index]> {
            /// [`new`](Self::new) as a `const fn`, for a pattern in flash.
            ///
            /// # Errors
            /// As [`new`](Self::new).
            pub const fn new_const(
                shape: (usize, usize),
                base: IndexBase,
                block: Block,
                width: usize,
                cols: &'a [$index],
            ) -> Result<Self, Error> {
                const_try!(check_size(shape.0, block, width, cols.len()));
                let mut position = 0;
                while position < cols.len() {
                    let col = cols[position];
                    let is_padding = col == !0 || col < base as $index;
                    if !is_padding && !const_is_inside!(col, block.covering(shape.1), base) {
                        return Err(Error::BadIndex { array: Array::Cols, position });
                    }
                    position += 1;
                }
                Ok(Self { shape, base, block, width, cols })
            }
        }
    )+};
}

const_constructors!(u16, u32, u64, i32, i64);
