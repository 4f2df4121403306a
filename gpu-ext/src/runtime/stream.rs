//! Queues of work, and points in them.

use std::ffi::{c_uint, c_void};
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use std::{fmt, ptr};

use super::context::{Context, RawHandle};
use crate::Error;
use crate::sys::driver::{self, Handle, call};

/// A queue of work on a device. Clones are the same queue.
///
/// Work on one stream runs in order. Work on two is ordered by an [`Event`], and wherever it writes
/// a [`Buffer`](crate::Buffer) that the other uses.
#[derive(Clone)]
pub struct Stream(Arc<Queue>);

struct Queue {
    context: Arc<Context>,
    handle: RawHandle,
    owned: bool,
    /// The event that [`Stream::mark`] records each time.
    mark: OnceLock<Arc<Event>>,
}

impl Stream {
    /// The `cudaStream_t` or `hipStream_t`.
    pub fn as_raw(&self) -> *mut c_void {
        self.0.handle.0
    }

    /// Waits for all the work queued so far.
    ///
    /// # Errors
    /// Some of that work failed.
    pub fn synchronize(&self) -> Result<(), Error> {
        // SAFETY: the stream is live.
        self.context().enter(|d| unsafe { call!(d, d.common.stream_synchronize, self.as_raw()) })
    }

    /// Marks the end of the work queued so far.
    ///
    /// # Errors
    /// The driver fails.
    pub fn record(&self) -> Result<Event, Error> {
        let event = Event::create(self.context(), driver::EVENT_TIMED)?;
        self.record_in(&event).map(|()| event)
    }

    /// Holds back the work queued from now on until `event` has happened. The host goes on.
    ///
    /// # Errors
    /// The event is another device's, or the driver fails.
    pub fn wait(&self, event: &Event) -> Result<(), Error> {
        self.context().check_same(&event.context)?;
        let (stream, event) = (self.as_raw(), event.handle.0);
        // SAFETY: both are live, and of this driver.
        self.context().enter(|d| unsafe { call!(d, d.common.stream_wait, stream, event, 0) })
    }

    pub(super) fn create(context: Arc<Context>) -> Result<Self, Error> {
        let mark = Arc::new(Event::create(&context, driver::EVENT_UNTIMED)?).into();
        let mut handle: Handle = ptr::null_mut();
        // SAFETY: it writes one handle.
        context.enter(|d| unsafe {
            call!(d, d.common.stream_create, &mut handle, driver::STREAM_BLOCKING)
        })?;
        Ok(Self(Arc::new(Queue { context, handle: RawHandle(handle), owned: true, mark })))
    }

    /// A stream that is not destroyed on drop.
    pub(super) fn borrowed(handle: Handle, context: Arc<Context>) -> Self {
        Self(Arc::new(Queue {
            context,
            handle: RawHandle(handle),
            owned: false,
            mark: OnceLock::new(),
        }))
    }

    /// As [`record`](Self::record), in the stream's one event. A wait that is already queued keeps
    /// the point that it was given, and a later one gets a later point, which serves as well.
    pub(super) fn mark(&self) -> Result<&Arc<Event>, Error> {
        let event = match self.0.mark.get() {
            Some(event) => event,
            None => {
                let event = Event::create(self.context(), driver::EVENT_UNTIMED)?;
                self.0.mark.get_or_init(|| Arc::new(event))
            }
        };
        self.record_in(event).map(|()| event)
    }

    fn record_in(&self, event: &Event) -> Result<(), Error> {
        let (event, stream) = (event.handle.0, self.as_raw());
        // SAFETY: both are live, and of this context.
        self.context().enter(|d| unsafe { call!(d, d.common.event_record, event, stream) })
    }

    pub(super) fn context(&self) -> &Arc<Context> {
        &self.0.context
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        if self.owned {
            // SAFETY: the stream is ours, and this was the last reference to it.
            self.context.free(|d| _ = unsafe { (d.common.stream_destroy.call)(self.handle.0) });
        }
    }
}

impl fmt::Debug for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Stream").field(&self.as_raw()).finish()
    }
}

/// A point in a stream's work, from [`Stream::record`].
pub struct Event {
    context: Arc<Context>,
    handle: RawHandle,
}

impl Event {
    /// Waits until the work before the event is done.
    ///
    /// # Errors
    /// Some of that work failed.
    pub fn synchronize(&self) -> Result<(), Error> {
        // SAFETY: the event is live.
        self.context.enter(|d| unsafe { call!(d, d.common.event_synchronize, self.handle.0) })
    }

    /// Waits for both events, and gives the time between them by the device's clock.
    ///
    /// # Errors
    /// `earlier` is another device's, or the work before either event failed.
    pub fn duration_since(&self, earlier: &Self) -> Result<Duration, Error> {
        self.context.check_same(&earlier.context)?;
        earlier.synchronize()?;
        self.synchronize()?;
        let mut milliseconds = 0.0;
        // SAFETY: both events are live, and of this driver.
        self.context.enter(|d| unsafe {
            call!(d, d.common.event_elapsed, &mut milliseconds, earlier.handle.0, self.handle.0)
        })?;
        Ok(Duration::try_from_secs_f64(f64::from(milliseconds) / 1e3).unwrap_or_default())
    }

    fn create(context: &Arc<Context>, flags: c_uint) -> Result<Self, Error> {
        let mut handle = ptr::null_mut();
        // SAFETY: it writes one handle.
        context.enter(|d| unsafe { call!(d, d.common.event_create, &mut handle, flags) })?;
        Ok(Self { context: context.clone(), handle: RawHandle(handle) })
    }
}

impl Drop for Event {
    fn drop(&mut self) {
        // SAFETY: the event is ours. The driver keeps it for as long as queued work needs it.
        _ = self.context.enter(|d| unsafe { call!(d, d.common.event_destroy, self.handle.0) });
    }
}

impl fmt::Debug for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Event").field(&self.handle.0).finish()
    }
}
