//! Arrays in device memory.

use std::ffi::c_void;
use std::fmt;
use std::marker::PhantomData;

use super::{Argument, Arguments};
use crate::host::{self, Array, StorageMut, Value};
use crate::sys::driver::{self, Address, Driver, call};
use crate::{Device, Error, Stream};

/// An array in a device's memory.
///
/// Its transfers are queued on the stream of the [`Device`] that it was made with. Dropping it
/// waits for the device, so queued work never loses its operands.
pub struct Buffer<T> {
    stream: Stream,
    address: Address,
    len: usize,
    owned: bool,
    element: PhantomData<T>,
}

impl<T: Value> Buffer<T> {
    /// An array of `len` zeros.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`], or the driver fails.
    pub fn zeros(len: usize, device: &Device) -> Result<Self, Error> {
        let buffer = Self::allocate(len, device)?;
        buffer.fill_bytes(0)?;
        buffer.stream.synchronize()?;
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
    /// primary context), until this value is gone and the work queued on it is done.
    ///
    /// # Errors
    /// [`Error::Misaligned`] unless `pointer` is a multiple of the size of `T`.
    pub unsafe fn from_raw(pointer: *mut T, len: usize, device: &Device) -> Result<Self, Error> {
        if !pointer.addr().is_multiple_of(size_of::<T>()) {
            return Err(Error::Misaligned);
        }
        let (stream, address) = (device.stream().clone(), pointer.addr() as Address);
        Ok(Self { stream, address, len, owned: false, element: PhantomData })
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
        self.queue(|d, bytes, stream| unsafe {
            call!(d, d.common.upload, self.address, from, bytes, stream)
        })?;
        self.stream.synchronize()
    }

    /// Waits for the stream, and copies the elements to `items`.
    ///
    /// # Errors
    /// The lengths differ, or the driver or earlier work fails.
    pub fn download(&self, items: &mut [T]) -> Result<(), Error> {
        Array::Values.check_length(self.len, items.len())?;
        let to = items.as_mut_ptr().cast();
        // SAFETY: as in `upload`. The device holds zeros, uploaded values, or the results of
        // kernels, whose types are valid with any bytes.
        self.queue(|d, bytes, stream| unsafe {
            call!(d, d.common.download, to, self.address, bytes, stream)
        })?;
        self.stream.synchronize()
    }

    /// Waits for the stream, and gives the elements.
    ///
    /// # Errors
    /// The host's memory is full, or the driver or earlier work fails.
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
        self.stream.context().check_same(source.stream.context())?;
        // SAFETY: both sides have `bytes` bytes, and are freed only after a wait.
        self.queue(|d, bytes, stream| unsafe {
            call!(d, d.common.copy, self.address, source.address, bytes, stream)
        })
    }

    /// Queues the setting of every byte.
    pub(crate) fn fill_bytes(&self, byte: u8) -> Result<(), Error> {
        // SAFETY: the buffer has `bytes` bytes, and is freed only after a wait.
        self.queue(|d, bytes, stream| unsafe {
            call!(d, d.common.fill, self.address, byte, bytes, stream)
        })
    }

    /// The whole array as an argument, if kernels of `device` may use it.
    pub(crate) fn span_on(&self, device: &Device) -> Result<Span<'_, T>, Error> {
        self.stream.context().check_same(device.stream().context())?;
        Ok(self.span())
    }

    /// The whole of a plan's own array as an argument.
    pub(crate) fn span(&self) -> Span<'_, T> {
        Span { address: self.address, len: self.len, buffer: PhantomData }
    }

    /// An array that holds whatever the memory held before.
    pub(crate) fn allocate(len: usize, device: &Device) -> Result<Self, Error> {
        let bytes = len.checked_mul(size_of::<T>()).ok_or(host::Error::IndexOverflow)?;
        let (stream, mut address) = (device.stream().clone(), 0);
        if bytes > 0 {
            // SAFETY: it writes one address.
            let allocate = |d: &Driver| unsafe { call!(d, d.common.allocate, &mut address, bytes) };
            match stream.context().enter(allocate) {
                Err(Error::Driver { code: driver::OUT_OF_MEMORY, .. }) => {
                    return Err(Error::OutOfMemory { bytes: bytes as u64 });
                }
                other => other?,
            }
        }
        Ok(Self { stream, address, len, owned: bytes > 0, element: PhantomData })
    }

    /// Calls the driver with the size in bytes and the stream, unless there is nothing to move.
    fn queue(
        &self,
        work: impl FnOnce(&Driver, usize, *mut c_void) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if self.is_empty() {
            return Ok(());
        }
        self.stream.context().enter(|d| work(d, self.len * size_of::<T>(), self.stream.as_raw()))
    }
}

/// Part of a [`Buffer`]: a kernel's `In<T>` or `Out<T>`.
#[derive(Clone, Copy)]
pub(crate) struct Span<'a, T> {
    address: Address,
    len: usize,
    buffer: PhantomData<&'a Buffer<T>>,
}

impl<T> Span<'_, T> {
    pub(crate) const EMPTY: Self = Self { address: 0, len: 0, buffer: PhantomData };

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
    fn write(&self, to: &mut Arguments) {
        to.word(self.address);
        to.word(self.len as u64);
    }
}

impl<T: Value> Argument for Buffer<T> {
    fn write(&self, to: &mut Arguments) {
        self.span().write(to);
    }
}

impl<T> Drop for Buffer<T> {
    fn drop(&mut self) {
        if self.owned {
            // SAFETY: the memory is ours, and no queued work is left to use it.
            self.stream.context().retire(|d| _ = unsafe { (d.common.free.call)(self.address) });
        }
    }
}

impl<T> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Buffer({} elements at {:#x})", self.len, self.address)
    }
}
