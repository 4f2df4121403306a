//! What an iterative solver does to its vectors between two products.

use crate::compile::Program;
use crate::host::{Array, Scalar};
use crate::runtime::{Factor, Function};
use crate::{Buffer, Device, Error, Kernel};

/// The warps that share a dot product, at most. They are enough to fill a large device.
const MOST_WARPS: usize = 4096;

/// Sums and dot products of vectors of any length, so that a solver's loop stays on the device.
///
/// ```no_run
/// use sparsely_gpu::{Buffer, Config, Device, VectorPlan};
///
/// let device = Device::open_first(&Config::from_env())?;
/// let mut vectors = VectorPlan::new(&device)?;
/// let x = Buffer::from_slice(&[1.0, 2.0], &device)?;
/// let mut y = Buffer::from_slice(&[1.0, 0.0], &device)?;
/// vectors.axpby(2.0, &x, 1.0, &mut y)?;
/// assert_eq!(vectors.dot(&x, &y)?, 11.0);
/// # Ok::<(), sparsely_gpu::Error>(())
/// ```
#[derive(Debug)]
pub struct VectorPlan<T> {
    device: Device,
    shares: Buffer<T>,
    total: Buffer<T>,
    axpby: Function,
    dot_shares: Function,
    join_shares: Function,
}

impl<T: Scalar> VectorPlan<T> {
    /// Takes a little scratch, and compiles the kernels if they are not yet in the cache.
    ///
    /// # Errors
    /// Memory runs out, or the compiler or the driver fails.
    pub fn new(device: &Device) -> Result<Self, Error> {
        let kernel = Kernel::without_indices(Program::Vector, T::DATA_TYPE);
        Ok(Self {
            device: device.clone(),
            shares: Buffer::allocate(MOST_WARPS, device)?,
            total: Buffer::allocate(1, device)?,
            axpby: device.function(kernel, c"axpby")?,
            dot_shares: device.function(kernel, c"dot_shares")?,
            join_shares: device.function(kernel, c"join_shares")?,
        })
    }

    /// Queues `y = alpha x + beta y`. It neither allocates nor waits. With `beta` zero, `y` is not
    /// read.
    ///
    /// # Errors
    /// The lengths differ or a vector is another device's, and `y` is untouched; or the driver
    /// fails.
    pub fn axpby(
        &mut self,
        alpha: T,
        x: &Buffer<T>,
        beta: T,
        y: &mut Buffer<T>,
    ) -> Result<(), Error> {
        Array::Y.check_length(x.len(), y.len())?;
        let (len, x, y) = (x.len(), x.input_on(&self.device)?, y.output_on(&self.device)?);
        // SAFETY: the lengths agree.
        unsafe { self.axpby.launch(len, &[&Factor(alpha), &x, &Factor(beta), &y]) }
    }

    /// The sum of `conj(x[i]) y[i]`. It allocates nothing, and waits for the stream. Its bits are
    /// the same on every run.
    ///
    /// # Errors
    /// The lengths differ or a vector is another device's, or the driver or earlier work fails.
    pub fn dot(&mut self, x: &Buffer<T>, y: &Buffer<T>) -> Result<T, Error> {
        Array::Y.check_length(x.len(), y.len())?;
        let Self { device, shares, total, .. } = &*self;
        let (warp, mut sum) = (device.warp(), [T::ZERO]);
        let warps = x.len().div_ceil(warp).min(MOST_WARPS);
        x.check_solved().and_then(|()| y.check_solved())?;
        let (x, y) = (x.input_on(device)?, y.input_on(device)?);
        // SAFETY: the lengths agree, and there is a share for each warp.
        unsafe {
            self.dot_shares.launch(warps * warp, &[&x, &y, &warps, shares])?;
            self.join_shares.launch(warp, &[shares, &warps, total])?;
        }
        total.download(&mut sum)?;
        Ok(sum[0])
    }
}
