//! Appending to [`Triplets`] from several threads at once.

use std::mem::MaybeUninit;
use std::sync::Mutex;

use super::triplets::Triplets;
use crate::runtime::memory::fault_ahead;
use crate::runtime::pool::lock;
use crate::runtime::tasks::take_front;
use crate::{Index, Value};

/// The capacity of [`Triplets`] that no thread has taken yet.
pub(crate) struct Spare<'a, T, I>(Mutex<(Room<'a, I>, Room<'a, I>, Room<'a, T>)>);

impl<T: Value, I: Index> Triplets<T, I> {
    /// Lets `work` append from any thread, within the capacity.
    pub(crate) fn extend_shared(&mut self, work: impl FnOnce(&Spare<'_, T, I>)) {
        let Self { rows, cols, values } = self;
        let spare = Spare(Mutex::new((Room::of(rows), Room::of(cols), Room::of(values))));
        work(&spare);
        let left = spare.left();
        // SAFETY: `Spare::append` fills all that it takes off the front, or else it panics.
        unsafe {
            rows.set_len(rows.capacity() - left.0);
            cols.set_len(cols.capacity() - left.1);
            values.set_len(values.capacity() - left.2);
        }
    }
}

impl<T: Value, I: Index> Spare<'_, T, I> {
    fn left(&self) -> (usize, usize, usize) {
        let (rows, cols, values) = &*lock(&self.0);
        (rows.slots.len(), cols.slots.len(), values.slots.len())
    }

    pub(crate) fn fits(&self, batches: &[Triplets<T, I>]) -> bool {
        batches.iter().map(Triplets::len).sum::<usize>() <= self.left().2
    }

    /// Appends `batches`, which [fit](Self::fits). `turn` is dropped once they have their place, and
    /// before they are copied.
    pub(crate) fn append<const N: usize>(&self, batches: &[Triplets<T, I>; N], turn: impl Sized) {
        let places = {
            let (rows, cols, values) = &mut *lock(&self.0);
            let batches = batches.each_ref();
            batches.map(|it| (rows.take(&it.rows), cols.take(&it.cols), values.take(&it.values)))
        };
        drop(turn);
        for (batch, (rows, cols, values)) in batches.iter().zip(places) {
            rows.fill(&batch.rows);
            cols.fill(&batch.cols);
            values.fill(&batch.values);
        }
    }
}

/// A part of an array that is still to be written.
struct Room<'a, A> {
    slots: &'a mut [MaybeUninit<A>],
    /// The address at which the whole array ends.
    end: usize,
}

impl<'a, A: Copy> Room<'a, A> {
    fn of(array: &'a mut Vec<A>) -> Self {
        let slots = array.spare_capacity_mut();
        Self { end: slots.as_ptr_range().end.addr(), slots }
    }

    fn take(&mut self, items: &[A]) -> Self {
        Self { slots: take_front(&mut self.slots, items.len()), end: self.end }
    }

    /// Panics unless the lengths agree, so all of it is then initialised.
    fn fill(self, items: &[A]) {
        assert_eq!(items.len(), self.slots.len());
        self.slots.iter_mut().zip(items).for_each(|(slot, &item)| *slot = MaybeUninit::new(item));
        fault_ahead(self.slots, self.end);
    }
}
