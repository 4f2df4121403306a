//! Arrays in device memory.

use std::ffi::c_void;
use std::fmt;
use std::marker::PhantomData;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use super::device::Device;
use super::launch::{Argument, Arguments};
use super::order::{Access, Order, ordered};
use super::stream::Stream;
use crate::Error;
use crate::host::{self, Array, StorageMut, Value};
use crate::sys::driver::{self, Address, Driver, call};

/// An array in a device's memory.
///
/// Its transfers are queued on the stream of the [`Device`] that it was made with. Plans on any
/// stream may use it: each read follows the writes queued before it, and each write all earlier
/// uses. Dropping it waits for them, so queued work never loses its operands.
pub struct Buffer<T> {
    order: Order,
    address: Address,
    len: usize,
    owned: bool,
    /// The solve that last wrote here, which may have failed.
    solve: Option<Run>,
    element: PhantomData<T>,
}

/// One run of a solver. Its output keeps it, so that no failure goes unseen.
#[derive(Clone)]
pub(crate) struct Run {
    pub(super) check: Arc<dyn DeferredCheck>,
    pub(super) number: u64,
}

/// Knows whether a solver's runs have failed.
pub(super) trait DeferredCheck: Send + Sync + RefUnwindSafe {
    /// Gives the failure of run `number`, unless the plan has reported it or has run again. It
    /// reads on the output's `stream`, which follows the run: the plan and its stream may be gone.
    fn unreported(&self, number: u64, stream: &Stream) -> Result<(), Error>;
}

impl<T: Value> Buffer<T> {
    /// An array of `len` zeros.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`], or the driver fails.
    pub fn zeros(len: usize, device: &Device) -> Result<Self, Error> {
        let buffer = Self::allocate(len, device)?;
        buffer.fill_bytes(0)?;
        buffer.stream().synchronize()?;
        Ok(buffer)
    }

    /// A copy of `items`.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`], or the driver fails.
    pub fn from_slice(items: &[T], device: &Device) -> Result<Self, Error> {
        let mut buffer = Self::allocate(items.len(), device)?;
        buffer.upload(items)?;
        Ok(buffer)
    }

    /// Borrows the caller's device memory, which is not freed on drop.
    ///
    /// # Safety
    /// `pointer` must lead to `len` elements that `device` can read and write (on CUDA, in its
    /// primary context), until this value is gone and the work queued on it is done. Uses of
    /// the memory other than through this value, another `Buffer` included, are the caller's to
    /// order: none may overlap work that writes it, nor write it during a call that takes this value.
    ///
    /// # Errors
    /// [`Error::Misaligned`] unless `pointer` is a multiple of the size of `T`.
    pub unsafe fn from_raw(pointer: *mut T, len: usize, device: &Device) -> Result<Self, Error> {
        if !pointer.addr().is_multiple_of(size_of::<T>()) {
            return Err(Error::Misaligned);
        }
        Ok(Self::at(pointer.addr() as Address, len, false, device))
    }

    /// The device pointer, for another library. The host cannot read through it.
    pub fn as_raw(&self) -> *mut T {
        std::ptr::without_provenance_mut(self.address as usize)
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Replaces the elements with `items`, and waits until that is done.
    ///
    /// # Errors
    /// The lengths differ, or the driver or earlier work fails.
    pub fn upload(&mut self, items: &[T]) -> Result<(), Error> {
        Array::Values.check_length(self.len, items.len())?;
        let from = items.as_ptr().cast();
        // SAFETY: both sides have `bytes` bytes, and the wait below ends the use of `items`.
        self.overwrite(None, |d, bytes, stream| unsafe {
            call!(d, d.common.upload, self.address, from, bytes, stream)
        })?;
        self.solve = None;
        self.stream().synchronize()
    }

    /// Waits for the stream, and copies the elements to `items`.
    ///
    /// # Errors
    /// The lengths differ, or the driver or earlier work fails. That includes a zero pivot in the
    /// solver's last run, if it wrote here and its `check` has not been called.
    pub fn download(&self, items: &mut [T]) -> Result<(), Error> {
        self.check_solved()?;
        self.download_on(self.stream(), items)
    }

    /// The same on `stream`, which must follow the last write.
    pub(super) fn download_on(&self, stream: &Stream, items: &mut [T]) -> Result<(), Error> {
        Array::Values.check_length(self.len, items.len())?;
        let to = items.as_mut_ptr().cast();
        // SAFETY: as in `upload`. The device holds zeros, uploaded values, or the results of
        // kernels, whose types are valid with any bytes.
        self.queue(stream, |d, bytes, stream| unsafe {
            call!(d, d.common.download, to, self.address, bytes, stream)
        })?;
        stream.synchronize()
    }

    /// Waits for the stream, and gives the elements.
    ///
    /// # Errors
    /// The host's memory is full, or as [`download`](Self::download).
    pub fn to_vec(&self) -> Result<Vec<T>, Error> {
        let mut items = Vec::new();
        items.try_resize(self.len, T::ZERO)?;
        self.download(&mut items)?;
        Ok(items)
    }

    /// Queues a copy of `source` into this buffer.
    ///
    /// # Errors
    /// The lengths or the devices differ, or the driver fails.
    pub fn copy_from(&mut self, source: &Self) -> Result<(), Error> {
        Array::Values.check_length(self.len, source.len)?;
        source.check_device(self.stream())?;
        // SAFETY: both sides have `bytes` bytes, and are freed only after a wait.
        self.overwrite(Some(source), |d, bytes, stream| unsafe {
            call!(d, d.common.copy, self.address, source.address, bytes, stream)
        })?;
        self.solve.clone_from(&source.solve);
        Ok(())
    }

    /// Queues the setting of every byte.
    pub(super) fn fill_bytes(&self, byte: u8) -> Result<(), Error> {
        // SAFETY: the buffer has `bytes` bytes, and is freed only after a wait.
        self.overwrite(None, |d, bytes, stream| unsafe {
            call!(d, d.common.fill, self.address, byte, bytes, stream)
        })
    }

    /// The whole array, for kernels of `device` to read.
    pub(crate) fn input_on(&self, device: &Device) -> Result<Span<'_, T>, Error> {
        self.span(self.order.read(), device)
    }

    /// The whole array, for kernels of `device` to write.
    pub(crate) fn output_on(&mut self, device: &Device) -> Result<Span<'_, T>, Error> {
        self.span(self.order.write(), device)
    }

    /// Notes that `run` has written here, if it had any unknowns.
    pub(crate) fn set_solved_by(&mut self, run: Option<Run>) {
        self.solve = run;
    }

    /// Fails if these are the unknowns of a solve whose failure has not been reported.
    pub(crate) fn check_solved(&self) -> Result<(), Error> {
        self.solve.as_ref().map_or(Ok(()), |run| run.check.unreported(run.number, self.stream()))
    }

    pub(super) fn stream(&self) -> &Stream {
        &self.order.stream
    }

    /// An array that holds whatever the memory held before.
    pub(crate) fn allocate(len: usize, device: &Device) -> Result<Self, Error> {
        let bytes = len.checked_mul(size_of::<T>()).ok_or(host::Error::IndexOverflow)?;
        let mut address = 0;
        if bytes > 0 {
            // SAFETY: it writes one address.
            let allocate = |d: &Driver| unsafe { call!(d, d.common.allocate, &mut address, bytes) };
            match device.stream().context().enter(allocate) {
                Err(Error::Driver { code: driver::OUT_OF_MEMORY, .. }) => {
                    return Err(Error::OutOfMemory { bytes: bytes as u64 });
                }
                other => other?,
            }
        }
        Ok(Self::at(address, len, bytes > 0, device))
    }

    fn at(address: Address, len: usize, owned: bool, device: &Device) -> Self {
        let order = Order::new(device.stream().clone());
        Self { order, address, len, owned, solve: None, element: PhantomData }
    }

    fn span<'a>(&self, access: Access<'a>, device: &Device) -> Result<Span<'a, T>, Error> {
        self.check_device(device.stream())?;
        Ok(Span { address: self.address, len: self.len, access: Some(access), buffer: PhantomData })
    }

    fn check_device(&self, stream: &Stream) -> Result<(), Error> {
        self.stream().context().check_same(stream.context())
    }

    /// Queues `work` on this buffer's stream, as a write here and a read of `source`.
    fn overwrite(
        &self,
        source: Option<&Self>,
        work: impl FnOnce(&Driver, usize, *mut c_void) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let accesses =
            source.map(|source| source.order.read()).into_iter().chain([self.order.write()]);
        ordered(self.stream(), accesses, || self.queue(self.stream(), work))
    }

    /// Calls the driver with the size in bytes and the stream, unless there is nothing to move.
    fn queue(
        &self,
        stream: &Stream,
        work: impl FnOnce(&Driver, usize, *mut c_void) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if self.is_empty() {
            return Ok(());
        }
        stream.context().enter(|d| work(d, self.len * size_of::<T>(), stream.as_raw()))
    }
}

/// Part of a [`Buffer`]: a kernel's `In<T>` or `Out<T>`.
#[derive(Clone, Copy)]
pub(crate) struct Span<'a, T> {
    address: Address,
    len: usize,
    access: Option<Access<'a>>,
    buffer: PhantomData<&'a Buffer<T>>,
}

impl<T> Span<'_, T> {
    pub(crate) const EMPTY: Self = Self { address: 0, len: 0, access: None, buffer: PhantomData };

    /// The elements from `start` on, if there are any.
    pub(crate) fn skip(self, start: usize) -> Self {
        if start >= self.len {
            return Self::EMPTY;
        }
        let address = self.address + (start * size_of::<T>()) as Address;
        Self { address, len: self.len - start, ..self }
    }
}

impl<T> Argument for Span<'_, T> {
    fn write<'a>(&'a self, to: &mut Arguments<'a>) {
        to.word(self.address);
        to.word(self.len as u64);
        self.access.into_iter().for_each(|access| to.access(access));
    }
}

/// A plan's own array, which only the plan's stream uses.
impl<T: Value> Argument for Buffer<T> {
    fn write<'a>(&'a self, to: &mut Arguments<'a>) {
        to.word(self.address);
        to.word(self.len as u64);
    }
}

impl<T> Drop for Buffer<T> {
    fn drop(&mut self) {
        let stream = &self.order.stream;
        if self.owned {
            // SAFETY: the memory is ours, and no queued work is left to use it.
            stream.context().free(|d| _ = unsafe { (d.common.free.call)(self.address) });
        } else if self.len > 0 {
            // The owner may free or reuse the memory next. A failure shows in the next call.
            _ = self.order.join_readers().and(stream.synchronize());
        }
    }
}

impl<T> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Buffer({} elements at {:#x})", self.len, self.address)
    }
}
