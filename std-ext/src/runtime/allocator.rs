//! The arrays of one job, counted against the budget.

use crate::internal::Zeroable;
use crate::runtime::memory::{self, bytes_of};
use crate::{Error, Settings};

impl Settings {
    /// `len` zeros within the budget, on huge pages if they are many.
    ///
    /// # Errors
    /// They pass the budget, or cannot be allocated.
    pub fn zeros<T: Zeroable>(&self, len: usize) -> Result<Vec<T>, Error> {
        Allocator::new(self).zeros(len)
    }

    /// An empty array with room for `len` elements, on the terms of [`zeros`](Self::zeros).
    ///
    /// # Errors
    /// As [`zeros`](Self::zeros).
    pub fn room<T>(&self, len: usize) -> Result<Vec<T>, Error> {
        Allocator::new(self).with_capacity(len)
    }
}

/// Hands out arrays until their sum would pass the budget.
#[derive(Debug)]
pub struct Allocator {
    settings: Settings,
    taken: u64,
}

impl Allocator {
    /// Starts a job.
    pub fn new(settings: &Settings) -> Self {
        Self { settings: settings.for_job(), taken: 0 }
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    /// `len` zeros, whose pages cost nothing until they are written.
    pub(crate) fn zeros<T: Zeroable>(&mut self, len: usize) -> Result<Vec<T>, Error> {
        self.take(bytes_of::<T>(len as u64))?;
        memory::zeros(len).map_err(|_| Error::Capacity { needed: len })
    }

    /// An empty array with room for `len` elements.
    pub(crate) fn with_capacity<T>(&mut self, len: usize) -> Result<Vec<T>, Error> {
        self.take(bytes_of::<T>(len as u64))?;
        let mut array = Vec::new();
        memory::reserve(&mut array, len).map_err(|_| Error::Capacity { needed: len })?;
        Ok(array)
    }

    /// `len` copies of `fill`.
    pub(crate) fn filled<T: Clone>(&mut self, len: usize, fill: T) -> Result<Vec<T>, Error> {
        let mut array = self.with_capacity(len)?;
        array.resize(len, fill);
        Ok(array)
    }

    /// The `len` items of an iterator.
    pub(crate) fn collect<T>(
        &mut self,
        len: usize,
        items: impl IntoIterator<Item = T>,
    ) -> Result<Vec<T>, Error> {
        let mut array = self.with_capacity(len)?;
        array.extend(items);
        Ok(array)
    }

    /// Fails unless there is room for `bytes` more.
    pub(crate) fn check(&self, bytes: u64) -> Result<(), Error> {
        Ok(self.settings.check_memory(self.taken.saturating_add(bytes))?)
    }

    /// How many of `threads` have room for a scratch of `each` bytes beside `later` ones.
    pub(crate) fn threads_that_fit(&self, threads: usize, each: u64, later: u64) -> usize {
        self.settings.buffers_that_fit(threads, each, self.taken.saturating_add(later))
    }

    /// Counts `bytes` that are allocated elsewhere.
    pub(crate) fn take(&mut self, bytes: u64) -> Result<(), Error> {
        self.check(bytes).map(|()| self.taken += bytes)
    }

    /// Counts `bytes` as freed.
    pub(crate) fn release(&mut self, bytes: u64) {
        self.taken = self.taken.saturating_sub(bytes);
    }
}
