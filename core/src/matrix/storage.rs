//! Where the arrays of a matrix live.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;
use core::fmt;
use core::ops::{Deref, DerefMut};

use crate::{Error, sealed::Sealed};

/// An array: `&[T]`, `&mut [T]`, `[T; N]`, `&[T; N]`, [`FixedVec`], or with the `alloc` feature
/// `Vec<T>` or `&Vec<T>`.
pub trait Storage: Sealed {
    /// The type of the elements.
    type Item: Copy;

    /// The elements.
    fn as_slice(&self) -> &[Self::Item];
}

/// A [`Storage`] that can be written.
pub trait StorageMut: Storage {
    /// The elements.
    fn as_mut_slice(&mut self) -> &mut [Self::Item];

    /// Changes the length, keeping the elements that stay and setting new ones to `fill`.
    ///
    /// A slice can only shrink, and an array only keep its length.
    ///
    /// # Errors
    /// [`Error::Capacity`] if the storage cannot take that length.
    fn try_resize(&mut self, len: usize, fill: Self::Item) -> Result<(), Error>;
}

/// A [`Storage`] that starts empty and grows: [`FixedVec`] or `Vec`.
pub trait Growable: StorageMut + Default {
    /// Appends `item`.
    ///
    /// # Errors
    /// [`Error::Capacity`] if there is no room for it.
    fn try_push(&mut self, item: Self::Item) -> Result<(), Error>;

    /// Keeps the first `len` elements.
    fn truncate(&mut self, len: usize);
}

/// A vector of at most `N` elements, without a heap.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct FixedVec<T, const N: usize>(heapless::Vec<T, N>);

impl<T, const N: usize> FixedVec<T, N> {
    /// An empty vector.
    pub const fn new() -> Self {
        Self(heapless::Vec::new())
    }

    /// Appends `item`.
    ///
    /// # Errors
    /// [`Error::Capacity`] if the vector is full.
    pub fn push(&mut self, item: T) -> Result<(), Error> {
        self.0.push(item).map_err(|_| Error::Capacity { needed: N.saturating_add(1) })
    }
}

impl<T, const N: usize> Default for FixedVec<T, N> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Copy, const N: usize> TryFrom<&[T]> for FixedVec<T, N> {
    type Error = Error;

    fn try_from(items: &[T]) -> Result<Self, Error> {
        let too_long = Error::Capacity { needed: items.len() };
        heapless::Vec::from_slice(items).map(Self).map_err(|_| too_long)
    }
}

impl<T, const N: usize> Deref for FixedVec<T, N> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T, const N: usize> DerefMut for FixedVec<T, N> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<T, const N: usize> AsRef<[T]> for FixedVec<T, N> {
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl<'a, T, const N: usize> IntoIterator for &'a FixedVec<T, N> {
    type Item = &'a T;
    type IntoIter = core::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T: fmt::Debug, const N: usize> fmt::Debug for FixedVec<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self).finish()
    }
}

macro_rules! storage {
    ($storage:ty $(, const $capacity:ident)?) => {
        impl<T $(, const $capacity: usize)?> Sealed for $storage {}

        impl<T: Copy $(, const $capacity: usize)?> Storage for $storage {
            type Item = T;

            #[inline]
            fn as_slice(&self) -> &[T] {
                &self[..]
            }
        }
    };
}

storage!(&[T]);
storage!(&mut [T]);
storage!([T; N], const N);
storage!(&[T; N], const N);
storage!(FixedVec<T, N>, const N);
#[cfg(feature = "alloc")]
storage!(Vec<T>);
#[cfg(feature = "alloc")]
storage!(&Vec<T>);

impl<T: Copy> StorageMut for &mut [T] {
    fn as_mut_slice(&mut self) -> &mut [T] {
        self
    }

    fn try_resize(&mut self, len: usize, _: T) -> Result<(), Error> {
        *self = self.split_off_mut(..len).ok_or(Error::Capacity { needed: len })?;
        Ok(())
    }
}

impl<T: Copy, const N: usize> StorageMut for [T; N] {
    fn as_mut_slice(&mut self) -> &mut [T] {
        self
    }

    fn try_resize(&mut self, len: usize, _: T) -> Result<(), Error> {
        if len == N { Ok(()) } else { Err(Error::Capacity { needed: len }) }
    }
}

impl<T: Copy, const N: usize> StorageMut for FixedVec<T, N> {
    fn as_mut_slice(&mut self) -> &mut [T] {
        self
    }

    fn try_resize(&mut self, len: usize, fill: T) -> Result<(), Error> {
        self.0.resize(len, fill).map_err(|_| Error::Capacity { needed: len })
    }
}

impl<T: Copy, const N: usize> Growable for FixedVec<T, N> {
    fn try_push(&mut self, item: T) -> Result<(), Error> {
        self.push(item)
    }

    fn truncate(&mut self, len: usize) {
        self.0.truncate(len);
    }
}

#[cfg(feature = "alloc")]
impl<T: Copy> StorageMut for Vec<T> {
    fn as_mut_slice(&mut self) -> &mut [T] {
        self
    }

    fn try_resize(&mut self, len: usize, fill: T) -> Result<(), Error> {
        let more = len.saturating_sub(self.len());
        self.try_reserve(more).map_err(|_| Error::Capacity { needed: len })?;
        self.resize(len, fill);
        Ok(())
    }
}

#[cfg(feature = "alloc")]
impl<T: Copy> Growable for Vec<T> {
    fn try_push(&mut self, item: T) -> Result<(), Error> {
        self.try_resize(self.len() + 1, item)
    }

    fn truncate(&mut self, len: usize) {
        Vec::truncate(self, len);
    }
}
