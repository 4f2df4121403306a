//! Batches of tridiagonal and pentadiagonal systems.

use std::ffi::CStr;
use std::sync::Arc;

use crate::Error;
use crate::compile::{Kernel, Program};
use crate::host::descriptor::{GpsvInterleavedAlgorithm, GtsvInterleavedAlgorithm};
use crate::host::internal::Method;
use crate::host::{Interleaved, Scalar};
use crate::runtime::{Argument, Arguments, Buffer, Device, Fault, Function, PivotStatus, Span};

/// The solver of a batch of tridiagonal systems, and its scratch.
///
/// A run does not wait, so it cannot know of a singular system. [`check`](Self::check) reports it,
/// and until that is called, so does a download of the solutions.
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
    status: Arc<PivotStatus>,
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

    /// Waits for the last run, and reports whether it failed.
    ///
    /// # Errors
    /// [`Singular`](crate::host::Error::Singular) with the first such system, or the driver or the run failed.
    pub fn check(&self) -> Result<(), Error> {
        self.0.status.check()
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
        self.0.status.check()
    }
}

impl<T: Scalar, const N: usize> Banded<T, N> {
    fn run(&mut self, diagonals: [&Buffer<T>; N], x: &mut Buffer<T>) -> Result<(), Error> {
        let Self { device, layout, scratch, status, .. } = &*self;
        layout.check_arrays(&diagonals.map(Buffer::len), x.len())?;
        let mut spans = [Span::EMPTY; N];
        for (span, diagonal) in spans.iter_mut().zip(diagonals) {
            *span = diagonal.input_on(device)?;
        }
        let (rows, count, stride, unknowns) =
            (layout.rows(), layout.count(), layout.stride(), x.output_on(device)?);
        let method: usize = match self.method {
            Method::Plain => 0,
            Method::Pivoting => 1,
            Method::Rotating => 2,
        };
        let run = status.start()?;
        let arguments: &[&dyn Argument] =
            &[&method, &rows, &count, &stride, &spans, &unknowns, scratch, &status.words];
        // SAFETY: every array has room for the layout, for which the scratch was sized.
        unsafe { self.kernel.launch(count.min(layout.slots()), arguments)? };
        x.set_solved_by((layout.slots() > 0).then_some(run));
        Ok(())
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
            status: PivotStatus::new(Fault::Singular { rows: layout.rows() }, device)?,
            kernel: device
                .function(Kernel::without_indices(Program::Banded, T::DATA_TYPE), name)?,
        })
    }
}

/// A kernel's `Diagonals`.
impl<T, const N: usize> Argument for [Span<'_, T>; N] {
    fn write<'a>(&'a self, to: &mut Arguments<'a>) {
        self.iter().for_each(|diagonal| diagonal.write(to));
    }
}
