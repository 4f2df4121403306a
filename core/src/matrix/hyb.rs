//! HYB: the start of each row in ELL, and the rest in COO.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;

use super::{CooPattern, EllPattern, Entry, Matrix, Pattern};
use crate::descriptor::IndexBase;
use crate::{Array, Error, Index, Storage, sealed::Sealed};

/// A matrix in HYB format, with three index arrays in storage `I` and values in storage `V`.
pub type Hyb<I, V> = Matrix<HybPattern<I>, V>;
/// A [`Hyb`] that borrows its arrays.
pub type HybRef<'a, T, I = u32> = Hyb<&'a [I], &'a [T]>;
/// A [`Hyb`] on the heap.
#[cfg(feature = "alloc")]
pub type HybVec<T, I = u32> = Hyb<Vec<I>, Vec<T>>;

/// The positions of a [`Hyb`], the sum of an ELL part and a COO part. The value array holds the
/// slots of the first and then those of the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HybPattern<I> {
    ell: EllPattern<I>,
    coo: CooPattern<I>,
}

impl<I: Storage<Item: Index>> HybPattern<I> {
    /// Joins the two parts.
    ///
    /// # Errors
    /// They differ in shape or in base.
    pub fn new(ell: EllPattern<I>, coo: CooPattern<I>) -> Result<Self, Error> {
        Array::CooPart.check_shape(ell.shape(), coo.shape())?;
        if ell.base() != coo.base() {
            return Err(Error::Unsupported {
                what: coo.base().as_str(),
                with: ell.base().as_str(),
            });
        }
        Ok(Self { ell, coo })
    }

    /// Joins parts that sparsely itself built. Unsafe code must not rely on their validity.
    pub(crate) const fn assume_valid(ell: EllPattern<I>, coo: CooPattern<I>) -> Self {
        Self { ell, coo }
    }

    /// The index of the first row and column.
    pub fn base(&self) -> IndexBase {
        self.ell.base()
    }

    /// The ELL part.
    pub fn ell(&self) -> &EllPattern<I> {
        &self.ell
    }

    /// The COO part.
    pub fn coo(&self) -> &CooPattern<I> {
        &self.coo
    }

    /// Gives back the columns of the ELL part, and the rows and the columns of the COO part.
    pub fn into_arrays(self) -> (I, I, I) {
        let (rows, cols) = self.coo.into_arrays();
        (self.ell.into_arrays(), rows, cols)
    }
}

impl<I> Sealed for HybPattern<I> {}

impl<I: Storage<Item: Index>> Pattern for HybPattern<I> {
    type View<'a>
        = HybPattern<&'a [I::Item]>
    where
        Self: 'a;

    fn view(&self) -> Self::View<'_> {
        HybPattern { ell: self.ell.view(), coo: self.coo.view() }
    }

    fn shape(&self) -> (usize, usize) {
        self.ell.shape()
    }

    fn slots(&self) -> usize {
        self.ell.slots() + self.coo.slots()
    }

    fn positions(&self) -> impl Iterator<Item = Entry<usize>> + Clone {
        let first = self.ell.slots();
        let rest = self.coo.positions().map(move |at| Entry { value: first + at.value, ..at });
        self.ell.positions().chain(rest)
    }
}

impl<I: Index> HybPattern<&[I]> {
    const_with_values!(hyb => hyb.ell.const_slots() + hyb.coo.const_slots());
}

macro_rules! const_constructors {
    ($($index:ty),+) => {$(
        impl<'a> HybPattern<&'a [$index]> {
            /// Validates and joins the arrays of both parts in a `const fn`, for a pattern in flash.
            ///
            /// # Errors
            /// As [`EllPattern::new`] and [`CooPattern::new`].
            pub const fn new_const(
                shape: (usize, usize),
                base: IndexBase,
                width: usize,
                ell_cols: &'a [$index],
                coo_rows: &'a [$index],
                coo_cols: &'a [$index],
            ) -> Result<Self, Error> {
                let ell = EllPattern::<&[$index]>::new_const(shape, base, width, ell_cols);
                let coo = CooPattern::<&[$index]>::new_const(shape, base, coo_rows, coo_cols);
                match (ell, coo) {
                    (Ok(ell), Ok(coo)) => Ok(Self { ell, coo }),
                    (Err(error), _) | (_, Err(error)) => Err(error),
                }
            }
        }
    )+};
}

const_constructors!(u16, u32, u64, i32, i64);
