//! A renumbering of rows or of columns.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;

use crate::{Array, Error, Index, Storage, StorageMut};

/// A [`Permutation`] on the heap.
#[cfg(feature = "alloc")]
pub type PermutationVec<I = u32> = Permutation<Vec<I>>;

/// A renumbering, held in both directions. Its numbers count from zero.
///
/// ```
/// use sparsely_core::Permutation;
///
/// let p = Permutation::new([2u16, 0, 1], [0; 3])?;
/// let mut y = [' '; 3];
/// p.apply(&['a', 'b', 'c'], &mut y)?;
/// assert_eq!((y, p.positions()), (['c', 'a', 'b'], &[1, 2, 0][..]));
/// assert!(Permutation::new([2u16, 0, 2], [0; 3]).is_err());
/// # Ok::<(), sparsely_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Permutation<S> {
    order: S,
    positions: S,
}

impl<I: Index, S: StorageMut<Item = I>> Permutation<S> {
    /// Adopts `order`, whose element `k` is the old number of what becomes number `k`. The inverse
    /// is written to `positions`, which may have any contents.
    ///
    /// # Errors
    /// [`Error::NotPermutation`] names the first element that is out of range or repeated.
    /// `positions` cannot take the length of `order`, or `I` cannot hold that length.
    pub fn new(order: S, mut positions: S) -> Result<Self, Error> {
        let len = order.as_slice().len();
        let unseen = I::from_usize(len).ok_or(Error::IndexOverflow)?;
        positions.try_resize(len, unseen)?;
        let places = positions.as_mut_slice();
        places.fill(unseen);
        for (position, &old) in order.as_slice().iter().enumerate() {
            match places.get_mut(old.to_usize()) {
                Some(place) if *place == unseen && I::from_usize(old.to_usize()) == Some(old) => {
                    *place = I::truncate(position);
                }
                _ => return Err(Error::NotPermutation { position }),
            }
        }
        Ok(Self { order, positions })
    }
}

#[cfg(feature = "alloc")]
impl<I: Index> TryFrom<Vec<I>> for PermutationVec<I> {
    type Error = Error;

    fn try_from(order: Vec<I>) -> Result<Self, Error> {
        Self::new(order, Vec::new())
    }
}

impl<I: Index, S: Storage<Item = I>> Permutation<S> {
    /// The old number of each new one.
    pub fn order(&self) -> &[I] {
        self.order.as_slice()
    }

    /// The new number of each old one.
    pub fn positions(&self) -> &[I] {
        self.positions.as_slice()
    }

    /// How many things it renumbers.
    pub fn len(&self) -> usize {
        self.order().len()
    }

    /// Whether it renumbers nothing.
    pub fn is_empty(&self) -> bool {
        self.order().is_empty()
    }

    /// The same permutation over borrowed arrays.
    pub fn view(&self) -> Permutation<&[I]> {
        Permutation { order: self.order(), positions: self.positions() }
    }

    /// The permutation that undoes this one, over the same arrays.
    #[must_use]
    pub fn inverse(self) -> Self {
        Self { order: self.positions, positions: self.order }
    }

    /// `y = P x`: element `k` of `y` is element `order[k]` of `x`.
    ///
    /// # Errors
    /// A vector has the wrong length.
    pub fn apply<T: Copy>(&self, x: &[T], y: &mut [T]) -> Result<(), Error> {
        Array::X.check_length(self.len(), x.len())?;
        Array::Y.check_length(self.len(), y.len())?;
        for (y, old) in y.iter_mut().zip(self.order()) {
            *y = x.get(old.to_usize()).copied().unwrap_or(*y);
        }
        Ok(())
    }
}
