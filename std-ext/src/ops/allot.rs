//! The memory of one plan, counted against the budget.

use crate::internal::Zeroable;
use crate::memory::{self, bytes_of};
use crate::{Error, Settings};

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
    /// The same, with what was in use before the first array.
    budget: Settings,
    taken: u64,
}

impl<'a> Allot<'a> {
    pub(super) fn new(settings: &'a Settings) -> Self {
        Self { settings, budget: settings.for_job(), taken: 0 }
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

    /// Fails unless there is room for `bytes` more.
    pub(super) fn check(&self, bytes: u64) -> Result<(), Error> {
        Ok(self.budget.check_memory(self.taken.saturating_add(bytes))?)
    }

    /// How many of `threads` have room for a scratch of `each` bytes beside `later` ones.
    pub(super) fn threads_that_fit(&self, threads: usize, each: u64, later: u64) -> usize {
        self.budget.buffers_that_fit(threads, each, self.taken.saturating_add(later))
    }

    /// Counts `bytes` as freed.
    pub(super) fn release(&mut self, bytes: u64) {
        self.taken = self.taken.saturating_sub(bytes);
    }

    fn take<T>(&mut self, len: usize) -> Result<(), Error> {
        let bytes = bytes_of::<T>(len as u64);
        self.check(bytes).map(|()| self.taken += bytes)
    }
}
