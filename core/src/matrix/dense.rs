//! Dense matrices, in either order and with a leading dimension.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;

use super::{Entry, Matrix, Pattern};
use crate::descriptor::Order;
use crate::{Array, Error, Storage, StorageMut, Value, sealed::Sealed};

/// A matrix that stores every position, with values in storage `V`.
pub type Dense<V> = Matrix<DensePattern, V>;
/// A [`Dense`] that borrows its values.
pub type DenseRef<'a, T> = Dense<&'a [T]>;
/// A [`Dense`] that borrows its values to write them.
pub type DenseMut<'a, T> = Dense<&'a mut [T]>;
/// A [`Dense`] on the heap.
#[cfg(feature = "alloc")]
pub type DenseVec<T> = Dense<Vec<T>>;

/// The layout of a [`Dense`]. The value array may go on past the last element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct DensePattern {
    shape: (usize, usize),
    order: Order,
    leading: usize,
}

impl DensePattern {
    /// A layout without gaps.
    ///
    /// # Errors
    /// [`Error::IndexOverflow`] if the number of elements does not fit `usize`.
    pub const fn new(shape: (usize, usize), order: Order) -> Result<Self, Error> {
        Self::with_leading(shape, order, orient(order, shape).1)
    }

    /// A layout whose rows (or in column order, columns) start `leading` elements apart.
    ///
    /// # Errors
    /// `leading` is shorter than such a row, or the number of elements does not fit `usize`.
    pub const fn with_leading(
        shape: (usize, usize),
        order: Order,
        leading: usize,
    ) -> Result<Self, Error> {
        let (lanes, least) = orient(order, shape);
        if leading < least {
            Err(Error::LeadingDimension { least, found: leading })
        } else if lanes.checked_mul(leading).is_none() {
            Err(Error::IndexOverflow)
        } else {
            Ok(Self { shape, order, leading })
        }
    }

    /// Whether rows or columns are contiguous.
    pub const fn order(&self) -> Order {
        self.order
    }

    /// The leading dimension.
    pub const fn leading(&self) -> usize {
        self.leading
    }

    /// How far apart the elements of neighbouring rows stand, and those of neighbouring columns.
    #[inline]
    pub const fn strides(&self) -> (usize, usize) {
        orient(self.order, (self.leading, 1))
    }

    /// The layout of the transpose over the same values.
    #[must_use]
    pub const fn transposed(self) -> Self {
        let order = if matches!(self.order, Order::Row) { Order::Column } else { Order::Row };
        Self { shape: (self.shape.1, self.shape.0), order, leading: self.leading }
    }

    /// Where an element stands in the value array, if it is inside the matrix.
    #[inline]
    pub const fn slot(&self, row: usize, col: usize) -> Option<usize> {
        let (lane, index) = orient(self.order, (row, col));
        if row < self.shape.0 && col < self.shape.1 {
            Some(lane * self.leading + index)
        } else {
            None
        }
    }
}

/// Turns (row, column) into (contiguous lane, index within it), and back.
#[inline]
const fn orient(order: Order, (a, b): (usize, usize)) -> (usize, usize) {
    match order {
        Order::Row => (a, b),
        Order::Column => (b, a),
    }
}

impl Sealed for DensePattern {}

impl Pattern for DensePattern {
    type View<'a> = Self;

    fn view(&self) -> Self {
        *self
    }

    fn shape(&self) -> (usize, usize) {
        self.shape
    }

    fn slots(&self) -> usize {
        match orient(self.order, self.shape) {
            (0, _) | (_, 0) => 0,
            (lanes, width) => (lanes - 1) * self.leading + width,
        }
    }

    fn positions(&self) -> impl Iterator<Item = Entry<usize>> + Clone {
        let Self { shape, order, leading } = *self;
        let (lanes, width) = orient(order, shape);
        (0..if width == 0 { 0 } else { lanes }).flat_map(move |lane| {
            (0..width).map(move |index| {
                let (row, col) = orient(order, (lane, index));
                Entry { row, col, value: lane * leading + index }
            })
        })
    }

    fn check_values(&self, len: usize) -> Result<(), Error> {
        Array::Values.check_room(self.slots(), len)
    }
}

impl<V: Storage<Item: Value>> Dense<V> {
    /// The element at a position, if it is inside the matrix.
    pub fn get(&self, row: usize, col: usize) -> Option<V::Item> {
        self.values().get(self.pattern.slot(row, col)?).copied()
    }

    /// The element at a position, if it is inside the matrix, to be written.
    pub fn get_mut(&mut self, row: usize, col: usize) -> Option<&mut V::Item>
    where
        V: StorageMut,
    {
        self.values.as_mut_slice().get_mut(self.pattern.slot(row, col)?)
    }

    /// The transpose, over the same values.
    #[must_use]
    pub fn transposed(self) -> Self {
        Self { pattern: self.pattern.transposed(), values: self.values }
    }
}
