//! The memory of one plan, counted against the budget.

use crate::internal::Zeroable;
use crate::memory::{self, bytes_of};
use crate::{Error, OutOfMemory, Settings};

impl Settings {
    /// `len` zeros within the budget, on huge pages if they are many.
    #[doc(hidden)]
    pub fn zeros<T: Zeroable>(&self, len: usize) -> Result<Vec<T>, Error> {
        Allot::new(self).zeros(len)
    }

    /// An empty array with room for `len` elements, on the same terms.
    #[doc(hidden)]
    pub fn room<T>(&self, len: usize) -> Result<Vec<T>, Error> {
        Allot::new(self).room(len)
    }
}

/// Hands out arrays until their sum would pass the budget.
pub(super) struct Allot<'a> {
    pub(super) settings: &'a Settings,
    taken: u64,
}

impl<'a> Allot<'a> {
    pub(super) fn new(settings: &'a Settings) -> Self {
        Self { settings, taken: 0 }
    }

    /// `len` zeros, whose pages cost nothing until they are written.
    pub(super) fn zeros<T: Zeroable>(&mut self, len: usize) -> Result<Vec<T>, Error> {
        self.take::<T>(len)?;
        memory::zeros(len).map_err(|_| Error::Capacity { needed: len })
    }

    /// An empty array with room for `len` elements.
    pub(super) fn room<T>(&mut self, len: usize) -> Result<Vec<T>, Error> {
        self.take::<T>(len)?;
        let mut array = Vec::new();
        memory::reserve(&mut array, len).map_err(|_| Error::Capacity { needed: len })?;
        Ok(array)
    }

    /// `len` copies of `fill`.
    pub(super) fn filled<T: Clone>(&mut self, len: usize, fill: T) -> Result<Vec<T>, Error> {
        let mut array = self.room(len)?;
        array.resize(len, fill);
        Ok(array)
    }

    /// The `len` items of an iterator.
    pub(super) fn collect<T>(
        &mut self,
        len: usize,
        items: impl IntoIterator<Item = T>,
    ) -> Result<Vec<T>, Error> {
        let mut array = self.room(len)?;
        array.extend(items);
        Ok(array)
    }

    fn take<T>(&mut self, len: usize) -> Result<(), Error> {
        self.taken = self.taken.saturating_add(bytes_of::<T>(len as u64));
        self.settings.check_memory(self.taken).map_err(|OutOfMemory { needed, budget }| {
            Error::Budget { needed, budget: budget.unwrap_or(0) }
        })
    }
}
