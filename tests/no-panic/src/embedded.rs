//! `embedded-io` and defmt.

use core::convert::Infallible;
use core::future::poll_fn;
use core::pin::pin;
use core::task::{Context, Poll};

use embedded_io::ErrorKind;
use sparsely_core::io_0_7::{Link, ReadError, Reader, write, write_async};
use sparsely_core::{CooFixed, CsrRef, Error, Index, Value, binary, descriptor, env, mtx, tns};

use crate::{any, keep};

/// A device that may answer anything, even more bytes than it was given.
struct Device;

impl embedded_io::ErrorType for Device {
    type Error = ErrorKind;
}

impl embedded_io::Read for Device {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
        buffer.fill_with(any);
        any()
    }
}

impl embedded_io::Write for Device {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
        bytes.iter().for_each(|&byte| keep!(byte));
        any()
    }

    fn flush(&mut self) -> Result<(), ErrorKind> {
        any()
    }
}

// These are no `async fn`s, whose own panic would hide any of ours.
impl embedded_io_async::Read for Device {
    fn read(&mut self, buffer: &mut [u8]) -> impl Future<Output = Result<usize, ErrorKind>> {
        poll_fn(|_| Poll::Ready(embedded_io::Read::read(self, buffer)))
    }
}

impl embedded_io_async::Write for Device {
    fn write(&mut self, bytes: &[u8]) -> impl Future<Output = Result<usize, ErrorKind>> {
        poll_fn(|_| Poll::Ready(embedded_io::Write::write(self, bytes)))
    }

    fn flush(&mut self) -> impl Future<Output = Result<(), ErrorKind>> {
        poll_fn(|_| Poll::Ready(any()))
    }
}

pub fn io<T: Value, I: Index>() {
    let reader = || Reader::new(Device, any(), any()).until_last_entry(any());
    let (coo, csr) = (any::<&mut CooFixed<T, I, 16>>, any::<&CsrRef<'_, T, I>>);
    keep!(reader().load(coo()), write(Device, csr(), any()));
    keep!(Link::<_, T>::new(Device, any()), any::<&mut Link<Device, T>>().load(coo()));
    let context: &mut Context<'_> = any();
    // One poll runs each to its end. Every `async fn` panics if it is polled after that.
    keep!(pin!(reader().load_async(coo())).poll(context));
    keep!(pin!(any::<&mut Link<Device, T>>().load_async(coo())).poll(context));
    keep!(pin!(write_async(Device, csr(), any())).poll(context));
}

pub fn log() {
    macro_rules! log {
        ($($logged:ty),+ $(,)?) => {$(defmt::println!("{}", any::<&$logged>());)+};
    }
    log!(Error, descriptor::Operation, descriptor::InvalidDescriptor, env::InvalidValue);
    log!(mtx::Event<'_, f32>, mtx::ParseOptions, mtx::WriteError<Infallible>, tns::Event<'_, i8>);
    log!(binary::Record, binary::Error, binary::WriteError<Infallible>);
    log!(ReadError<ErrorKind>, ReadError<Infallible>);
}

#[defmt::global_logger]
struct Logger;

defmt::timestamp!("");

// SAFETY: the image is never run.
unsafe impl defmt::Logger for Logger {
    fn acquire() {}

    unsafe fn flush() {}

    unsafe fn release() {}

    unsafe fn write(bytes: &[u8]) {
        keep!(bytes);
    }
}
