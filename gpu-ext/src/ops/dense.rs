//! Dense matrices on the device, and how kernels see them.

use std::ops::Range;

use super::pattern::Target;
use crate::compile::Program;
use crate::host::descriptor::Operation;
use crate::host::{self, Array, Dense, DensePattern, DenseVec, Pattern, Scalar, Storage};
use crate::runtime::{Argument, Arguments, Factor, Function, Span};
use crate::{Buffer, Device, Error};

/// A dense matrix in device memory, in either order and with a leading dimension.
#[derive(Debug)]
pub struct DenseBuffer<T> {
    pattern: DensePattern,
    values: Buffer<T>,
}

impl<T: Scalar> DenseBuffer<T> {
    /// Attaches `values` to `pattern`. They may go on past the last element, as in a batch.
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
        let pattern = if op == Operation::None { self.pattern } else { self.pattern.transposed() };
        let view = View::new(self.values.span_on(device)?, &pattern);
        Ok(Input { view, conjugate: op == Operation::ConjugateTranspose })
    }

    /// This matrix, for kernels of `device` to write.
    pub(super) fn output(&mut self, device: &Device) -> Result<View<'_, T>, Error> {
        Ok(View::new(self.values.span_on(device)?, &self.pattern))
    }
}

/// How many matrices one buffer holds, and how far apart their values start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BatchLayout {
    pub(super) count: usize,
    stride: usize,
}

impl BatchLayout {
    /// One matrix, which serves every product of a batch.
    pub const SINGLE: Self = Self::new(1, 0);

    /// `count` matrices, of which number `i` starts at `i * stride`.
    pub const fn new(count: usize, stride: usize) -> Self {
        Self { count, stride }
    }

    /// Checks it as [`host::Batch`] does, for matrices of `slots` in an array of `len`.
    pub(super) fn check(self, slots: usize, len: usize) -> Result<(), host::Error> {
        if self.count > 1 && self.stride < slots {
            return Err(host::Error::Stride { least: slots, found: self.stride });
        }
        let end = |last: usize| last.saturating_mul(self.stride).saturating_add(slots);
        Array::Values.check_room(self.count.checked_sub(1).map_or(0, end), len)
    }

    pub(super) fn check_serves(self, array: Array, products: usize) -> Result<(), host::Error> {
        match self.count {
            found if found == 1 || found == products => Ok(()),
            found => Err(host::Error::BatchCount { array, expected: products, found }),
        }
    }

    /// Where the matrix of product `number` starts.
    pub(super) fn start(self, number: usize) -> usize {
        if self.count == 1 { 0 } else { number * self.stride }
    }
}

/// A kernel's `DenseOut`.
#[derive(Clone, Copy)]
pub(super) struct View<'a, T> {
    pub(super) array: Span<'a, T>,
    origin: usize,
    strides: (usize, usize),
    pub(super) shape: (usize, usize),
}

impl<'a, T: Copy> View<'a, T> {
    fn new(array: Span<'a, T>, pattern: &DensePattern) -> Self {
        Self { array, origin: 0, strides: pattern.strides(), shape: pattern.shape() }
    }

    /// A vector of `len` elements, as a matrix of one column.
    pub(super) fn vector(array: Span<'a, T>, len: usize) -> Self {
        Self { array, origin: 0, strides: (1, len), shape: (len, 1) }
    }

    /// The matrix of the same layout that starts `start` elements further on.
    pub(super) fn skip(self, start: usize) -> Self {
        Self { origin: self.origin + start, ..self }
    }

    pub(super) fn columns(self, columns: Range<usize>) -> Self {
        let shape = (self.shape.0, columns.len());
        Self { shape, ..self.skip(columns.start * self.strides.1) }
    }

    pub(super) fn has_contiguous_rows(&self) -> bool {
        self.strides.1 == 1 && self.shape.1 > 1
    }

    pub(super) fn elements(&self) -> usize {
        self.shape.0 * self.shape.1
    }
}

impl<T> Argument for View<'_, T> {
    fn write(&self, to: &mut Arguments) {
        self.array.write(to);
        [self.origin, self.strides.0, self.strides.1].iter().for_each(|word| word.write(to));
    }
}

/// A kernel's `DenseIn`.
#[derive(Clone, Copy)]
pub(super) struct Input<'a, T> {
    pub(super) view: View<'a, T>,
    conjugate: bool,
}

impl<'a, T: Copy> Input<'a, T> {
    pub(super) fn vector(array: Span<'a, T>, len: usize) -> Self {
        Self { view: View::vector(array, len), conjugate: false }
    }

    pub(super) fn map(self, change: impl FnOnce(View<'a, T>) -> View<'a, T>) -> Self {
        Self { view: change(self.view), ..self }
    }
}

impl<T> Argument for Input<'_, T> {
    fn write(&self, to: &mut Arguments) {
        self.view.write(to);
        self.conjugate.write(to);
    }
}

/// The dense side of `C = alpha A B + beta C`.
#[derive(Clone, Copy)]
pub(super) struct Product<'a, T> {
    pub(super) alpha: T,
    pub(super) b: Input<'a, T>,
    pub(super) beta: T,
    pub(super) c: View<'a, T>,
}

impl<T: Scalar> Product<'_, T> {
    /// The columns of one launch, at most. A plan's scratch is sized by it, and not by `B`.
    pub(super) const BAND: usize = 32;

    pub(super) fn width(&self) -> usize {
        self.c.shape.1
    }

    /// The same product, a band of columns at a time.
    pub(super) fn bands(self) -> impl Iterator<Item = Self> {
        (0..self.width()).step_by(Self::BAND).map(move |first| {
            let columns = first..self.width().min(first + Self::BAND);
            Self {
                b: self.b.map(|b| b.columns(columns.clone())),
                c: self.c.columns(columns),
                ..self
            }
        })
    }
}

/// The kernel for `C = beta C`.
#[derive(Debug)]
pub(super) struct Scale(Function);

impl Scale {
    pub(super) fn new<T: Scalar>(target: &Target<'_, T>) -> Result<Self, Error> {
        target.function(Program::Elementwise, c"scale").map(Self)
    }

    pub(super) fn run<T: Scalar>(&self, beta: T, c: View<'_, T>) -> Result<(), Error> {
        let threads = if beta == T::ONE { 0 } else { c.elements() };
        self.0.launch(threads, &[&c.shape.0, &c.shape.1, &Factor(beta), &c])
    }
}
