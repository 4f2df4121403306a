//! The matrix-vector product.

use super::scale::{blend, scaled};
use crate::descriptor::{Format, Operation, SpmvAlgorithm};
use crate::index::shifted;
use crate::{Array, Axis, CompressedPattern, CooPattern, Error, Index, Matrix, Pattern};
use crate::{Scalar, Storage};

/// What a matrix-vector product computes, and how. An [`Operation`] alone converts into it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct SpmvOptions {
    operation: Operation,
    algorithm: SpmvAlgorithm,
}

impl SpmvOptions {
    /// The untransposed product, by the default algorithm.
    pub const fn new() -> Self {
        Self { operation: Operation::None, algorithm: SpmvAlgorithm::Default }
    }

    /// Sets the `op` of `op(A)`.
    pub const fn operation(self, operation: Operation) -> Self {
        Self { operation, ..self }
    }

    /// Sets the algorithm, which must be one for the matrix's format.
    pub const fn algorithm(self, algorithm: SpmvAlgorithm) -> Self {
        Self { algorithm, ..self }
    }

    /// The `op` of `op(A)`.
    pub const fn get_operation(&self) -> Operation {
        self.operation
    }

    /// The algorithm.
    pub const fn get_algorithm(&self) -> SpmvAlgorithm {
        self.algorithm
    }

    /// The lengths of `x` and of `y` for a matrix of `shape`.
    pub const fn vector_lengths(&self, (rows, cols): (usize, usize)) -> (usize, usize) {
        if matches!(self.operation, Operation::None) { (cols, rows) } else { (rows, cols) }
    }

    /// Checks these options against a format, with the same error on every back end.
    #[doc(hidden)]
    pub fn check_format(&self, format: Format) -> Result<(), Error> {
        use SpmvAlgorithm as Algorithm;
        match (self.algorithm, format) {
            (Algorithm::Default, _)
            | (Algorithm::Coo, Format::Coo | Format::CooAos)
            | (Algorithm::CsrAdaptive | Algorithm::CsrStream, Format::Csr | Format::Csc)
            | (Algorithm::Ell, Format::Ell) => Ok(()),
            _ => Err(Error::Unsupported { what: self.algorithm.as_str(), with: format.as_str() }),
        }
    }

    /// Checks the lengths of `x` and `y`, with the same error on every back end.
    #[doc(hidden)]
    pub fn check_vectors(&self, shape: (usize, usize), x: usize, y: usize) -> Result<(), Error> {
        let expected = self.vector_lengths(shape);
        Array::X.check_length(expected.0, x)?;
        Array::Y.check_length(expected.1, y)
    }
}

impl From<Operation> for SpmvOptions {
    fn from(operation: Operation) -> Self {
        Self::new().operation(operation)
    }
}

/// Computes `y = alpha op(A) x + beta y`. With `beta` zero, `y` is not read. It needs no workspace.
///
/// # Errors
/// `x` or `y` has the wrong length, or the algorithm is one for another format. `y` is then
/// untouched.
pub fn spmv<T: Scalar, P: SpmvPattern>(
    options: impl Into<SpmvOptions>,
    alpha: T,
    a: &Matrix<P, impl Storage<Item = T>>,
    x: &[T],
    beta: T,
    y: &mut [T],
) -> Result<(), Error> {
    let options = options.into();
    options.check_format(P::FORMAT)?;
    options.check_vectors(a.shape(), x.len(), y.len())?;
    a.pattern().multiply(options.operation, alpha, a.values(), x, beta, y);
    Ok(())
}

/// A [`Pattern`] that [`spmv`] takes.
pub trait SpmvPattern: Pattern {
    #[doc(hidden)]
    const FORMAT: Format;

    /// The product, once all lengths are checked. Unless a format knows better, entry by entry.
    #[doc(hidden)]
    fn multiply<T: Scalar>(&self, op: Operation, alpha: T, a: &[T], x: &[T], beta: T, y: &mut [T]) {
        scatter(self, op, alpha, a, x, beta, y);
    }
}

impl<I: Storage<Item: Index>> SpmvPattern for CooPattern<I> {
    const FORMAT: Format = Format::Coo;
}

impl<A: Axis, O: Storage<Item: Index>, I: Storage<Item: Index>> SpmvPattern
    for CompressedPattern<A, O, I>
{
    const FORMAT: Format = A::FORMAT;

    fn multiply<T: Scalar>(&self, op: Operation, alpha: T, a: &[T], x: &[T], beta: T, y: &mut [T]) {
        let lanes_are_results = (A::FORMAT == Format::Csr) == (op == Operation::None);
        if !lanes_are_results {
            return scatter(self, op, alpha, a, x, beta, y);
        }
        for (lane, y) in self.lanes().zip(y) {
            let indices = self.indices().get(lane.clone()).unwrap_or_default();
            let mut sum = T::ZERO;
            for (&index, &value) in indices.iter().zip(a.get(lane).unwrap_or_default()) {
                if let Some(&x) = x.get(shifted(index, self.base())) {
                    sum += conjugated(op, value) * x;
                }
            }
            *y = blend(alpha, sum, beta, *y);
        }
    }
}

fn scatter<T: Scalar>(
    pattern: &(impl Pattern + ?Sized),
    op: Operation,
    alpha: T,
    a: &[T],
    x: &[T],
    beta: T,
    y: &mut [T],
) {
    for y in y.iter_mut() {
        *y = if beta == T::ZERO { T::ZERO } else { scaled(beta, *y) };
    }
    pattern.positions().for_each(|at| {
        let (to, from) = if op == Operation::None { (at.row, at.col) } else { (at.col, at.row) };
        if let (Some(y), Some(&value), Some(&x)) = (y.get_mut(to), a.get(at.value), x.get(from)) {
            *y += scaled(alpha, conjugated(op, value) * x);
        }
    });
}

#[inline]
fn conjugated<T: Scalar>(op: Operation, value: T) -> T {
    if op == Operation::ConjugateTranspose { value.conj() } else { value }
}
