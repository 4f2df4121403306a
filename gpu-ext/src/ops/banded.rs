//! Batches of tridiagonal and pentadiagonal systems.

use std::ffi::CStr;

use crate::compile::Program;
use crate::host::descriptor::{GpsvInterleavedAlgorithm, GtsvInterleavedAlgorithm};
use crate::host::internal::Method;
use crate::host::{self, Interleaved, Scalar};
use crate::runtime::{Argument, Arguments, Function, Span};
use crate::{Buffer, Device, Error, Kernel};

/// The solver of a batch of tridiagonal systems, and its scratch.
///
/// A run does not wait, so it cannot know of a singular system. [`check`](Self::check) reports it.
#[derive(Debug)]
pub struct GtsvPlan<T>(Banded<T, 3>);

/// As [`GtsvPlan`], for pentadiagonal systems.
#[derive(Debug)]
pub struct GpsvPlan<T>(Banded<T, 5>);

/// The solver of interleaved systems with `N` diagonals.
#[derive(Debug)]
struct Banded<T, const N: usize> {
    device: Device,
    layout: Interleaved,
    method: Method,
    scratch: Buffer<T>,
    /// The least `system * rows + row` with a zero pivot.
    singular: Buffer<u64>,
    kernel: Function,
}

impl<T: Scalar> GtsvPlan<T> {
    /// A plan for batches of this layout. The default algorithm is QR.
    ///
    /// # Errors
    /// Memory runs out, or the compiler or the driver fails.
    pub fn new(
        algorithm: GtsvInterleavedAlgorithm,
        layout: Interleaved,
        device: &Device,
    ) -> Result<Self, Error> {
        Banded::new(layout, algorithm.into(), c"tridiagonal", device).map(Self)
    }

    /// Queues the solution of every system. It neither allocates nor waits.
    ///
    /// `diagonals` go from the lowest to the highest, each indexed by row. `x` holds the right-hand
    /// sides and gets the solutions, but for those of singular systems.
    ///
    /// # Errors
    /// An array is too short or is another device's, and `x` is untouched; or the driver fails.
    pub fn run(&mut self, diagonals: [&Buffer<T>; 3], x: &mut Buffer<T>) -> Result<(), Error> {
        self.0.run(diagonals, x)
    }

    /// Waits for the last run, and tells how it went.
    ///
    /// # Errors
    /// [`host::Error::Singular`] with the first such system, or the driver or the run failed.
    pub fn check(&self) -> Result<(), Error> {
        self.0.check()
    }
}

impl<T: Scalar> GpsvPlan<T> {
    /// A plan for batches of this layout. Both algorithms are QR.
    ///
    /// # Errors
    /// Memory runs out, or the compiler or the driver fails.
    pub fn new(
        algorithm: GpsvInterleavedAlgorithm,
        layout: Interleaved,
        device: &Device,
    ) -> Result<Self, Error> {
        Banded::new(layout, algorithm.into(), c"pentadiagonal", device).map(Self)
    }

    /// As [`GtsvPlan::run`].
    ///
    /// # Errors
    /// As [`GtsvPlan::run`].
    pub fn run(&mut self, diagonals: [&Buffer<T>; 5], x: &mut Buffer<T>) -> Result<(), Error> {
        self.0.run(diagonals, x)
    }

    /// As [`GtsvPlan::check`].
    ///
    /// # Errors
    /// As [`GtsvPlan::check`].
    pub fn check(&self) -> Result<(), Error> {
        self.0.check()
    }
}

impl<T: Scalar, const N: usize> Banded<T, N> {
    fn run(&mut self, diagonals: [&Buffer<T>; N], x: &mut Buffer<T>) -> Result<(), Error> {
        let Self { device, layout, scratch, singular, .. } = &*self;
        layout.check_arrays(&diagonals.map(Buffer::len), x.len())?;
        let mut spans = [Span::EMPTY; N];
        for (span, diagonal) in spans.iter_mut().zip(diagonals) {
            *span = diagonal.span_on(device)?;
        }
        let (rows, count, stride, x) =
            (layout.rows(), layout.count(), layout.stride(), x.span_on(device)?);
        let method: usize = match self.method {
            Method::Plain => 0,
            Method::Pivoting => 1,
            Method::Rotating => 2,
        };
        singular.fill_bytes(u8::MAX)?;
        let arguments: [&dyn Argument; _] =
            [&method, &rows, &count, &stride, &spans, &x, scratch, singular];
        self.kernel.launch(count.min(layout.slots()), &arguments)
    }

    fn check(&self) -> Result<(), Error> {
        let (mut first, rows) = ([0], self.layout.rows());
        self.singular.download(&mut first)?;
        match first {
            [u64::MAX] => Ok(()),
            [at] => {
                Err(host::Error::Singular { system: at as usize / rows, row: at as usize % rows }
                    .into())
            }
        }
    }

    fn new(
        layout: Interleaved,
        method: Method,
        name: &CStr,
        device: &Device,
    ) -> Result<Self, Error> {
        let scratch = layout.rows().saturating_mul(layout.count()).saturating_mul(N + 1);
        Ok(Self {
            device: device.clone(),
            layout,
            method,
            scratch: Buffer::allocate(scratch, device)?,
            singular: Buffer::from_slice(&[u64::MAX], device)?,
            kernel: device
                .function(Kernel::without_indices(Program::Banded, T::DATA_TYPE), name)?,
        })
    }
}

/// A kernel's `Diagonals`.
impl<T, const N: usize> Argument for [Span<'_, T>; N] {
    fn write(&self, to: &mut Arguments) {
        self.iter().for_each(|diagonal| diagonal.write(to));
    }
}
