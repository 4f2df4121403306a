//! How kernels see dense matrices and vectors.

use std::ops::Range;

use super::pattern::Target;
use crate::Error;
use crate::compile::Program;
use crate::host::descriptor::Operation;
use crate::host::{DensePattern, Pattern, Scalar};
use crate::runtime::{Argument, Arguments, Function, ScalarArgument, Span};

/// A kernel's `DenseOut`.
#[derive(Clone, Copy)]
pub(super) struct View<'a, T> {
    pub(super) array: Span<'a, T>,
    origin: usize,
    strides: (usize, usize),
    pub(super) shape: (usize, usize),
}

impl<'a, T: Copy> View<'a, T> {
    pub(super) fn new(array: Span<'a, T>, pattern: &DensePattern) -> Self {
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
    fn write<'a>(&'a self, to: &mut Arguments<'a>) {
        self.array.write(to);
        [self.origin, self.strides.0, self.strides.1].iter().for_each(|&word| to.word(word as u64));
    }
}

/// A kernel's `DenseIn`.
#[derive(Clone, Copy)]
pub(super) struct Input<'a, T> {
    pub(super) view: View<'a, T>,
    conjugate: bool,
}

impl<'a, T: Copy> Input<'a, T> {
    /// `op` of the matrix that `array` holds.
    pub(super) fn new(array: Span<'a, T>, stored: &DensePattern, op: Operation) -> Self {
        let pattern = if op == Operation::None { *stored } else { stored.transposed() };
        Self { view: View::new(array, &pattern), conjugate: op == Operation::ConjugateTranspose }
    }

    pub(super) fn vector(array: Span<'a, T>, len: usize) -> Self {
        Self { view: View::vector(array, len), conjugate: false }
    }

    pub(super) fn map(self, change: impl FnOnce(View<'a, T>) -> View<'a, T>) -> Self {
        Self { view: change(self.view), ..self }
    }
}

impl<T> Argument for Input<'_, T> {
    fn write<'a>(&'a self, to: &mut Arguments<'a>) {
        self.view.write(to);
        self.conjugate.write(to);
    }
}

/// The dense side of `C = alpha A B + beta C`.
///
/// It *fits* a plan if `b` and `c` lie within their arrays, `c` is an output, and their shapes are
/// those that the plan's `A` needs.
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
    pub(super) fn new(target: &Target<'_>) -> Result<Self, Error> {
        target.function(Program::Elementwise, c"scale").map(Self)
    }

    /// # Safety
    /// `c` is an output that lies within its array, and `T` is the target's value type.
    pub(super) unsafe fn run<T: Scalar>(&self, beta: T, c: View<'_, T>) -> Result<(), Error> {
        let threads = if beta == T::ONE { 0 } else { c.elements() };
        // SAFETY: the kernel writes only the elements of `c`.
        unsafe { self.0.launch(threads, &[&c.shape.0, &c.shape.1, &ScalarArgument(beta), &c]) }
    }
}
