//! Orders the uses of one buffer from several streams, with events and without the host waiting.
//!
//! Every write is queued on the buffer's own stream, or that stream is made to wait for it. So a
//! read from another stream need only follow the buffer's. Such reads do not wait for each other:
//! they are noted, and the next write waits for them.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::stream::{Event, Stream};
use crate::Error;

/// The streams whose reads of one buffer can overlap. It is fixed, so that a run allocates nothing.
const MOST_READERS: usize = 8;

/// The ends of the reads that a buffer's stream has not yet waited for.
type Readers = [Option<Arc<Event>>; MOST_READERS];

/// A buffer's own stream, and the reads that other streams have queued.
pub(super) struct Order {
    pub(super) stream: Stream,
    readers: Mutex<Readers>,
}

impl Order {
    pub(super) fn new(stream: Stream) -> Self {
        Self { stream, readers: Mutex::default() }
    }

    pub(super) fn read(&self) -> Access<'_> {
        Access { order: self, writes: false }
    }

    pub(super) fn write(&self) -> Access<'_> {
        Access { order: self, writes: true }
    }

    /// Has the buffer's stream wait for the reads of all others.
    pub(super) fn join_readers(&self) -> Result<(), Error> {
        self.join(&mut self.readers())
    }

    fn add_reader(&self, end: &Arc<Event>) -> Result<(), Error> {
        let mut readers = self.readers();
        let fits = |slot: &Option<_>| slot.as_ref().is_none_or(|known| Arc::ptr_eq(known, end));
        let place = match readers.iter().position(fits) {
            Some(place) => place,
            None => self.join(&mut readers).map(|()| 0)?,
        };
        readers[place] = Some(end.clone());
        Ok(())
    }

    fn join(&self, readers: &mut Readers) -> Result<(), Error> {
        readers.iter().flatten().try_for_each(|end| self.stream.wait(end))?;
        readers.fill(None);
        Ok(())
    }

    fn readers(&self) -> MutexGuard<'_, Readers> {
        self.readers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What one piece of work does to one buffer.
#[derive(Clone, Copy)]
pub(super) struct Access<'a> {
    order: &'a Order,
    writes: bool,
}

impl Access<'_> {
    fn begin(self, stream: &Stream) -> Result<(), Error> {
        if self.writes {
            self.order.join_readers()?;
        }
        if self.is_foreign(stream) { stream.wait(self.order.stream.mark()?) } else { Ok(()) }
    }

    fn end(self, stream: &Stream) -> Result<(), Error> {
        match (self.is_foreign(stream), self.writes) {
            (false, _) => Ok(()),
            (true, true) => self.order.stream.wait(stream.mark()?),
            (true, false) => self.order.add_reader(stream.mark()?),
        }
    }

    fn is_foreign(self, stream: &Stream) -> bool {
        stream.as_raw() != self.order.stream.as_raw()
    }
}

/// Calls `queue`, which puts work on `stream`, so that no other work conflicts with its `accesses`.
pub(super) fn ordered<'a>(
    stream: &Stream,
    mut accesses: impl Iterator<Item = Access<'a>> + Clone,
    queue: impl FnOnce() -> Result<(), Error>,
) -> Result<(), Error> {
    accesses.clone().try_for_each(|access| access.begin(stream))?;
    queue()?;
    // If later work cannot be made to wait for this, the host must.
    accesses.try_for_each(|access| access.end(stream)).inspect_err(|_| _ = stream.synchronize())
}
