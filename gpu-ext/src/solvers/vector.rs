//! What an iterative solver does to its vectors between two products.

use super::recurrence::Queue;
use crate::Error;
use crate::compile::{Kernel, MOST_WARPS, Program};
use crate::host::internal::Recurrence;
use crate::host::solvers::VectorSpace;
use crate::host::{Array, Scalar};
use crate::runtime::{Buffer, Device, Function, ScalarArgument};

/// The dot products that come to the host in one transfer.
const DOTS_PER_WAIT: usize = 4;

/// Sums, dot products and norms of vectors of any length: a solver's [`VectorSpace`] on a device.
///
/// A solver's coefficients and tests stay on the device too, and the host waits only after a batch
/// of iterations.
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
    /// The partial sum of each warp.
    partials: Buffer<T>,
    totals: Buffer<T>,
    axpby: Function,
    dot_partials: Function,
    square_partials: Function,
    join_partials: Function,
    /// What the last solve used, for the next.
    queue: Option<Queue<T>>,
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
            partials: Buffer::allocate(MOST_WARPS, device)?,
            totals: Buffer::zeros(DOTS_PER_WAIT, device)?,
            axpby: device.function(kernel, c"axpby")?,
            dot_partials: device.function(kernel, c"dot_partials")?,
            square_partials: device.function(kernel, c"square_partials")?,
            join_partials: device.function(kernel, c"join_partials")?,
            queue: None,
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
        unsafe { self.axpby.launch(len, &[&ScalarArgument(alpha), &x, &ScalarArgument(beta), &y]) }
    }

    /// The sum of `conj(x[i]) y[i]`. It allocates nothing, and waits for the stream. Its bits are
    /// the same on every run.
    ///
    /// # Errors
    /// The lengths differ or a vector is another device's, or the driver or earlier work fails.
    pub fn dot(&mut self, x: &Buffer<T>, y: &Buffer<T>) -> Result<T, Error> {
        VectorSpace::dot(self, x, y)
    }

    /// The Euclidean norm, without overflow or underflow on the way. It waits as [`dot`](Self::dot)
    /// does.
    ///
    /// # Errors
    /// `x` is another device's, or the driver or earlier work fails.
    pub fn norm(&mut self, x: &Buffer<T>) -> Result<T::Real, Error> {
        VectorSpace::norm(self, x)
    }

    /// The warps that share a sum over `x`.
    fn warps(&self, x: &Buffer<T>) -> usize {
        x.len().div_ceil(self.device.warp()).min(MOST_WARPS)
    }

    /// Queues the addition of the partial sums of `warps` warps into total number `place`.
    ///
    /// # Safety
    /// Both lie within their arrays.
    unsafe fn join(&mut self, warps: usize, place: usize) -> Result<(), Error> {
        let total = self.totals.output_on(&self.device)?.skip(place);
        // SAFETY: the kernel reads `warps` partial sums, and writes the first element of `total`.
        unsafe { self.join_partials.launch(self.device.warp(), &[&self.partials, &warps, &total]) }
    }

    fn download_totals(&self) -> Result<[T; DOTS_PER_WAIT], Error> {
        let mut totals = [T::ZERO; DOTS_PER_WAIT];
        self.totals.download(&mut totals).map(|()| totals)
    }
}

impl<T: Scalar> VectorSpace for VectorPlan<T> {
    type Scalar = T;
    type Vector = Buffer<T>;
    type Error = Error;

    fn axpby(&mut self, alpha: T, x: &Buffer<T>, beta: T, y: &mut Buffer<T>) -> Result<(), Error> {
        self.axpby(alpha, x, beta, y)
    }

    fn dots(&mut self, pairs: &[[&Buffer<T>; 2]], sums: &mut [T]) -> Result<(), Error> {
        Array::Values.check_length(pairs.len(), sums.len())?;
        for (pairs, sums) in pairs.chunks(DOTS_PER_WAIT).zip(sums.chunks_mut(DOTS_PER_WAIT)) {
            for (place, [x, y]) in pairs.iter().enumerate() {
                Array::Y.check_length(x.len(), y.len())?;
                x.check_solved().and_then(|()| y.check_solved())?;
                let (warps, device) = (self.warps(x), &self.device);
                let (x, y) = (x.input_on(device)?, y.input_on(device)?);
                // SAFETY: the lengths agree. Each warp has a partial sum, and each pair a total.
                unsafe {
                    self.dot_partials
                        .launch(warps * device.warp(), &[&x, &y, &warps, &self.partials])?;
                    self.join(warps, place)?;
                }
            }
            sums.copy_from_slice(&self.download_totals()?[..sums.len()]);
        }
        Ok(())
    }

    fn sum_of_squares(&mut self, scale: T::Real, x: &Buffer<T>) -> Result<T::Real, Error> {
        x.check_solved()?;
        let (warps, scale) = (self.warps(x), ScalarArgument(T::from_real(scale)));
        let (threads, x) = (warps * self.device.warp(), x.input_on(&self.device)?);
        // SAFETY: each warp has a partial sum, and there is a first total.
        unsafe {
            self.square_partials.launch(threads, &[&scale, &x, &warps, &self.partials])?;
            self.join(warps, 0)?;
        }
        Ok(self.download_totals()?[0].re())
    }

    fn recurrence(&mut self) -> Result<impl for<'a> Recurrence<'a, Self> + use<T>, Error> {
        // A preconditioner may start a solve of its own, while the outer one holds its queue.
        let idle = self.queue.take().filter(Queue::is_idle);
        let queue = idle.map_or_else(|| Queue::new(&self.device), Ok)?;
        Ok(self.queue.insert(queue).clone())
    }
}
