//! Stand-ins for a board's UART driver and its executor.

use core::convert::Infallible;
use core::pin::Pin;
use core::task::{Context, Poll, Waker};

/// Delivers some bytes, one to seven at a time.
pub struct Uart<'a>(&'a [u8]);

impl<'a> Uart<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(core::hint::black_box(bytes))
    }
}

impl embedded_io::ErrorType for Uart<'_> {
    type Error = Infallible;
}

impl embedded_io::Read for Uart<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Infallible> {
        let arrived = self.0.iter().take(1 + self.0.len() * 3 / 2 % 7);
        let len = buffer.iter_mut().zip(arrived).map(|(to, from)| *to = *from).count();
        self.0 = self.0.get(len..).unwrap_or_default();
        Ok(len)
    }
}

impl embedded_io_async::Read for Uart<'_> {
    async fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Infallible> {
        embedded_io::Read::read(self, buffer)
    }
}

/// Runs a future to its end. Its maker pins it, because after a copy the optimiser no longer sees
/// that it has not ended yet, and keeps the panic for that.
pub fn block_on<T>(mut future: Pin<&mut impl Future<Output = T>>) -> T {
    loop {
        if let Poll::Ready(output) = future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return output;
        }
    }
}
