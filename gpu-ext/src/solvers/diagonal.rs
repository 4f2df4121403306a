//! The element-wise product of vectors.

use crate::Error;
use crate::compile::{Kernel, Program};
use crate::host::solvers::{Preconditioner, VectorSpace};
use crate::host::{Array, Scalar};
use crate::runtime::{Buffer, Device, Function, ScalarArgument};

/// `y = alpha D x + beta y` for a diagonal `D`. As a [`Preconditioner`] it multiplies by `D`.
#[derive(Debug)]
pub struct DiagonalPlan<T> {
    device: Device,
    factors: Buffer<T>,
    kernel: Function,
}

impl<T: Scalar> DiagonalPlan<T> {
    /// Uploads the diagonal of `D`.
    ///
    /// # Errors
    /// Memory runs out, or the compiler or the driver fails.
    pub fn new(factors: &[T], device: &Device) -> Result<Self, Error> {
        let kernel = Kernel::without_indices(Program::Vector, T::DATA_TYPE);
        Ok(Self {
            device: device.clone(),
            factors: Buffer::from_slice(factors, device)?,
            kernel: device.function(kernel, c"diagonal_product")?,
        })
    }

    /// Queues the product. It neither allocates nor waits. With `beta` zero, `y` is not read.
    ///
    /// # Errors
    /// A vector has the wrong length or is another device's, and `y` is untouched; or the driver
    /// fails.
    pub fn run(
        &mut self,
        alpha: T,
        x: &Buffer<T>,
        beta: T,
        y: &mut Buffer<T>,
    ) -> Result<(), Error> {
        let Self { device, factors, kernel } = &*self;
        Array::X.check_length(factors.len(), x.len())?;
        Array::Y.check_length(factors.len(), y.len())?;
        let (x, y) = (x.input_on(device)?, y.output_on(device)?);
        let (alpha, beta) = (ScalarArgument(alpha), ScalarArgument(beta));
        // SAFETY: the lengths agree.
        unsafe { kernel.launch(factors.len(), &[&alpha, factors, &x, &beta, &y]) }
    }
}

impl<T: Scalar, S> Preconditioner<S> for DiagonalPlan<T>
where
    S: VectorSpace<Vector = Buffer<T>, Error = Error>,
{
    fn precondition(&mut self, _: &mut S, r: &Buffer<T>, z: &mut Buffer<T>) -> Result<(), Error> {
        self.run(T::ONE, r, T::ZERO, z)
    }
}
