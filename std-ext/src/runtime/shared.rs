//! An output array whose elements are shared out between threads in no regular way.

use std::marker::PhantomData;
use std::ops::Range;

/// A `&mut [T]` that several threads hold at once. Bounds are checked, but races are not.
pub(crate) struct Shared<'a, T> {
    start: *mut T,
    len: usize,
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: it stands for a `&mut [T]`, and each access promises that it does not race.
unsafe impl<T: Send + Sync> Sync for Shared<'_, T> {}

impl<T> Clone for Shared<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Shared<'_, T> {}

impl<'a, T: Copy> Shared<'a, T> {
    pub(crate) fn new(array: &'a mut [T]) -> Self {
        Self { start: array.as_mut_ptr(), len: array.len(), borrow: PhantomData }
    }

    /// Asks for the cache line of the element at `index`, which need not exist.
    #[inline(always)]
    pub(crate) fn prefetch(self, index: usize) {
        crate::runtime::vector::prefetch_at(self.start.wrapping_add(index));
    }

    /// The element at `index`.
    ///
    /// # Safety
    /// No other thread may write it at the same time, and no [`part`](Self::part) may hold it.
    #[inline(always)]
    pub(crate) unsafe fn read(self, index: usize) -> T {
        assert!(index < self.len);
        // SAFETY: the element exists, and the caller rules out a race.
        unsafe { self.start.add(index).read() }
    }

    /// The elements in `range`.
    ///
    /// # Safety
    /// Nothing else may read or write them while the result lives.
    #[inline(always)]
    pub(crate) unsafe fn part(self, range: Range<usize>) -> &'a mut [T] {
        assert!(range.start <= range.end && range.end <= self.len);
        // SAFETY: the elements exist, and the caller rules out any other access.
        unsafe { std::slice::from_raw_parts_mut(self.start.add(range.start), range.len()) }
    }

    /// The element at `index`.
    ///
    /// # Safety
    /// As [`part`](Self::part).
    #[inline(always)]
    pub(crate) unsafe fn element(self, index: usize) -> &'a mut T {
        assert!(index < self.len);
        // SAFETY: the element exists, and the caller rules out any other access.
        unsafe { &mut *self.start.add(index) }
    }

    /// The address at which the array ends.
    pub(crate) fn end(self) -> usize {
        self.start.wrapping_add(self.len).addr()
    }
}
