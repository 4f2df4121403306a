//! A matrix is a pattern, which says where values stand, and the values.

#[macro_use]
mod const_check;
mod any;
mod batch;
mod blocked_ell;
mod compressed;
mod coo;
mod coo_aos;
mod dense;
mod ell;
mod format;
pub(crate) mod group;
mod hyb;
pub(crate) mod index;
mod inspect;
pub(crate) mod pairs;
mod permutation;
mod positions;
mod retain;
pub(crate) mod sort;
pub(crate) mod storage;
pub(crate) mod symmetry;

pub use any::*;
pub use batch::*;
pub use blocked_ell::*;
pub use compressed::*;
pub use coo::*;
pub use coo_aos::*;
pub use dense::*;
pub use ell::*;
pub use format::*;
pub use hyb::*;
pub use permutation::*;

use crate::{Array, Error, Storage, StorageMut, Value, sealed::Sealed};

/// One stored entry. Rows and columns count from zero, whatever the index base.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Entry<T, I = usize> {
    /// Its row.
    pub row: I,
    /// Its column.
    pub col: I,
    /// Its value.
    pub value: T,
}

/// The validated structure of a matrix in one format, without its values.
pub trait Pattern: Sealed + Structured {
    /// The same pattern over borrowed arrays.
    type View<'a>: Pattern + Copy
    where
        Self: 'a;

    /// Borrows the arrays.
    fn view(&self) -> Self::View<'_>;

    /// The number of rows and of columns.
    fn shape(&self) -> (usize, usize);

    /// The length of the value array, padding included.
    fn slots(&self) -> usize;

    /// Every stored position, with its place in the value array as the value. Padding is left out.
    fn positions(&self) -> impl Iterator<Item = Entry<usize>> + Clone;

    /// Checks that `len` values suit this pattern.
    ///
    /// # Errors
    /// [`Error::Length`] if they do not.
    fn check_values(&self, len: usize) -> Result<(), Error> {
        Array::Values.check_length(self.slots(), len)
    }
}

/// A [`Pattern`] with values attached. Each format is an alias, such as [`Csr`] or [`Dense`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Matrix<P, V> {
    pattern: P,
    values: V,
}

impl<P: Pattern, V: Storage<Item: Value>> Matrix<P, V> {
    /// Attaches `values` to `pattern`.
    ///
    /// ```
    /// use sparsely_core::descriptor::IndexBase;
    /// use sparsely_core::{CsrPattern, Matrix, Pattern};
    ///
    /// // One pattern, over borrowed arrays, serves any number of matrices.
    /// let (offsets, cols) = ([0u16, 1, 2], [1u16, 0]);
    /// let pattern = CsrPattern::new((2, 2), IndexBase::Zero, &offsets, &cols)?;
    /// let mut a = Matrix::new(pattern.view(), [1.0f32, 2.0])?;
    /// a.values_mut().fill(0.5);
    /// assert!(Matrix::new(pattern, [1.0f32]).is_err());
    /// # Ok::<(), sparsely_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Length`] unless there is one value for each of the pattern's slots.
    pub fn new(pattern: P, values: V) -> Result<Self, Error> {
        pattern.check_values(values.as_slice().len())?;
        Ok(Self { pattern, values })
    }

    /// The number of rows and of columns.
    pub fn shape(&self) -> (usize, usize) {
        self.pattern.shape()
    }

    /// The pattern.
    pub fn pattern(&self) -> &P {
        &self.pattern
    }

    /// The value array.
    pub fn values(&self) -> &[V::Item] {
        self.values.as_slice()
    }

    /// The value array, to give the same pattern new values.
    pub fn values_mut(&mut self) -> &mut [V::Item]
    where
        V: StorageMut,
    {
        self.values.as_mut_slice()
    }

    /// The pattern, and the value array to be written while the pattern is held.
    pub fn parts_mut(&mut self) -> (&P, &mut [V::Item])
    where
        V: StorageMut,
    {
        (&self.pattern, self.values.as_mut_slice())
    }

    /// Every stored entry, in the order of the format.
    pub fn entries(&self) -> impl Iterator<Item = Entry<V::Item>> + Clone {
        let values = self.values();
        self.pattern.positions().filter_map(|Entry { row, col, value: slot }| {
            Some(Entry { row, col, value: *values.get(slot)? })
        })
    }

    /// The same matrix over borrowed arrays.
    pub fn view(&self) -> Matrix<P::View<'_>, &[V::Item]> {
        Matrix { pattern: self.pattern.view(), values: self.values() }
    }

    /// The same matrix over borrowed arrays, with values that can be written.
    pub fn view_mut(&mut self) -> Matrix<P::View<'_>, &mut [V::Item]>
    where
        V: StorageMut,
    {
        Matrix { pattern: self.pattern.view(), values: self.values.as_mut_slice() }
    }

    /// Gives back the pattern and the values.
    pub fn into_parts(self) -> (P, V) {
        (self.pattern, self.values)
    }
}

impl<P: SparsePattern, V: Storage<Item: Value>> Matrix<P, V> {
    /// The same matrix over borrowed arrays, with its format as a value.
    pub fn as_any(&self) -> SparseRef<'_, V::Item, P::Index, P::Offset> {
        Matrix { pattern: self.pattern.as_any(), values: self.values() }
    }
}
