//! Dense matrices on the device.

use super::view::{Input, View};
use crate::Error;
use crate::host::descriptor::Operation;
use crate::host::{self, Array, Batch, Dense, DensePattern, DenseVec, Pattern, Scalar, Storage};
use crate::runtime::{Buffer, Device, Run};

/// A dense matrix in device memory, in either order and with a leading dimension.
#[derive(Debug)]
pub struct DenseBuffer<T> {
    pattern: DensePattern,
    values: Buffer<T>,
}

impl<T: Scalar> DenseBuffer<T> {
    /// Attaches `values` to `pattern`. They may go on past the last element.
    ///
    /// # Errors
    /// There are too few values.
    pub fn new(pattern: DensePattern, values: Buffer<T>) -> Result<Self, Error> {
        pattern.check_values(values.len())?;
        Ok(Self { pattern, values })
    }

    /// A matrix of zeros.
    ///
    /// # Errors
    /// As [`Buffer::zeros`].
    pub fn zeros(pattern: DensePattern, device: &Device) -> Result<Self, Error> {
        Self::new(pattern, Buffer::zeros(pattern.slots(), device)?)
    }

    /// A copy of `matrix`, in the same layout.
    ///
    /// # Errors
    /// As [`Buffer::from_slice`].
    pub fn from_host(
        matrix: &Dense<impl Storage<Item = T>>,
        device: &Device,
    ) -> Result<Self, Error> {
        Self::new(*matrix.pattern(), Buffer::from_slice(matrix.values(), device)?)
    }

    /// Waits for the stream, and gives a copy in the same layout.
    ///
    /// # Errors
    /// As [`Buffer::to_vec`].
    pub fn to_host(&self) -> Result<DenseVec<T>, Error> {
        Ok(Dense::new(self.pattern, self.values.to_vec()?)?)
    }

    /// The layout.
    pub fn pattern(&self) -> &DensePattern {
        &self.pattern
    }

    /// The rows and the columns.
    pub fn shape(&self) -> (usize, usize) {
        self.pattern.shape()
    }

    /// The values.
    pub fn values(&self) -> &Buffer<T> {
        &self.values
    }

    /// Replaces the values, and waits until that is done.
    ///
    /// # Errors
    /// As [`Buffer::upload`].
    pub fn upload(&mut self, values: &[T]) -> Result<(), Error> {
        self.values.upload(values)
    }

    /// Gives back the layout and the values.
    pub fn into_parts(self) -> (DensePattern, Buffer<T>) {
        (self.pattern, self.values)
    }

    /// `op` of this matrix, for kernels of `device` to read.
    pub(super) fn input(&self, op: Operation, device: &Device) -> Result<Input<'_, T>, Error> {
        Ok(Input::new(self.values.input_on(device)?, &self.pattern, op))
    }

    /// This matrix, for kernels of `device` to write.
    pub(super) fn output(&mut self, device: &Device) -> Result<View<'_, T>, Error> {
        Ok(View::new(self.values.output_on(device)?, &self.pattern))
    }

    pub(super) fn set_solved_by(&mut self, run: Option<Run>) {
        self.values.set_solved_by(run);
    }
}

/// Dense matrices of one layout in one buffer. The values of number `i` start at `i * stride`.
#[derive(Debug)]
pub struct BatchBuffer<T> {
    pattern: DensePattern,
    values: Buffer<T>,
    pub(super) spacing: BatchLayout,
}

impl<T: Scalar> BatchBuffer<T> {
    /// Attaches the values of `count` matrices to `pattern`. They may go on past the last.
    ///
    /// # Errors
    /// `stride` makes the matrices overlap, or `values` is too short.
    pub fn new(
        pattern: DensePattern,
        values: Buffer<T>,
        count: usize,
        stride: usize,
    ) -> Result<Self, Error> {
        let spacing = BatchLayout::new(count, stride, pattern.slots(), values.len())?;
        Ok(Self { pattern, values, spacing })
    }

    /// A copy of `batch`, in the same layout.
    ///
    /// # Errors
    /// As [`Buffer::from_slice`].
    pub fn from_host(
        batch: &Batch<DensePattern, impl Storage<Item = T>>,
        device: &Device,
    ) -> Result<Self, Error> {
        let values = Buffer::from_slice(batch.values(), device)?;
        Self::new(*batch.pattern(), values, batch.count(), batch.stride())
    }

    /// Waits for the stream, and gives a copy in the same layout.
    ///
    /// # Errors
    /// As [`Buffer::to_vec`].
    pub fn to_host(&self) -> Result<Batch<DensePattern, Vec<T>>, Error> {
        Ok(Batch::new(self.pattern, self.values.to_vec()?, self.count(), self.stride())?)
    }

    /// The layout of each matrix.
    pub fn pattern(&self) -> &DensePattern {
        &self.pattern
    }

    /// The values of all the matrices.
    pub fn values(&self) -> &Buffer<T> {
        &self.values
    }

    /// The number of matrices.
    pub fn count(&self) -> usize {
        self.spacing.count
    }

    /// How far apart their values start.
    pub fn stride(&self) -> usize {
        self.spacing.stride
    }

    /// Replaces the values, and waits until that is done.
    ///
    /// # Errors
    /// As [`Buffer::upload`].
    pub fn upload(&mut self, values: &[T]) -> Result<(), Error> {
        self.values.upload(values)
    }

    /// Gives back the layout and the values.
    pub fn into_parts(self) -> (DensePattern, Buffer<T>) {
        (self.pattern, self.values)
    }

    /// The first matrix, for kernels of `device` to write.
    pub(super) fn output(&mut self, device: &Device) -> Result<View<'_, T>, Error> {
        Ok(View::new(self.values.output_on(device)?, &self.pattern))
    }
}

/// How many matrices one buffer holds, and how far apart their values start.
#[derive(Clone, Copy, Debug)]
pub(super) struct BatchLayout {
    count: usize,
    stride: usize,
}

impl BatchLayout {
    /// Checks it as [`Batch`] does, for matrices of `slots` in an array of `len`.
    pub(super) fn new(
        count: usize,
        stride: usize,
        slots: usize,
        len: usize,
    ) -> Result<Self, host::Error> {
        if count > 1 && stride < slots {
            return Err(host::Error::Stride { least: slots, found: stride });
        }
        let end = |last: usize| last.saturating_mul(stride).saturating_add(slots);
        Array::Values.check_room(count.checked_sub(1).map_or(0, end), len)?;
        Ok(Self { count, stride })
    }

    /// Where the matrix of product `number` starts. A batch of one uses its matrix for every product.
    pub(super) fn start(self, number: usize) -> usize {
        if self.count == 1 { 0 } else { number * self.stride }
    }
}
