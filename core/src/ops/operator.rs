//! Applies the descriptors to a stored matrix, to give the entries of `op(A)`.

use crate::descriptor::{DiagType, FillMode, MatrixType, Operation};
use crate::{AnyPattern, Array, CsrPattern, Dense, DensePattern, Entry, Error, Pattern};
use crate::{Scalar, SparsePattern, Storage};

/// The descriptors that turn the stored entries of `A` into those of `op(A)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Operator {
    /// The `op`.
    pub operation: Operation,
    /// What the stored entries stand for.
    pub matrix_type: MatrixType,
    /// The triangle that is read, unless the matrix is general.
    pub fill_mode: FillMode,
    /// Whether the diagonal is stored, unless the matrix is general.
    pub diag_type: DiagType,
}

/// One entry of `op(A)`, and where its value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Term {
    /// Its row in `op(A)`.
    pub row: usize,
    /// Its column in `op(A)`.
    pub col: usize,
    /// Its place in the values of `A`.
    pub slot: usize,
    /// Whether that value is conjugated.
    pub conjugate: bool,
}

/// The arrays of a CSR matrix, or those of a CSC matrix read as the CSR of its transpose.
pub type Lanes<'a, P> =
    CsrPattern<&'a [<P as SparsePattern>::Offset], &'a [<P as SparsePattern>::Index]>;

impl Operator {
    /// `op(A)` of a general matrix.
    pub const fn general(operation: Operation) -> Self {
        let (fill_mode, diag_type) = (FillMode::Lower, DiagType::NonUnit);
        Self { operation, matrix_type: MatrixType::General, fill_mode, diag_type }
    }

    /// Checks the descriptors against each other and against the shape of `A`.
    ///
    /// # Errors
    /// A general matrix is given a triangle or a unit diagonal, or any other is not square.
    #[inline]
    pub fn check(&self, (rows, cols): (usize, usize)) -> Result<(), Error> {
        let with = MatrixType::General.as_str();
        match (self.matrix_type, self.fill_mode, self.diag_type) {
            (MatrixType::General, FillMode::Lower, DiagType::NonUnit) => Ok(()),
            (MatrixType::General, FillMode::Lower, diag) => {
                Err(Error::Unsupported { what: diag.as_str(), with })
            }
            (MatrixType::General, fill, _) => Err(Error::Unsupported { what: fill.as_str(), with }),
            _ if rows == cols => Ok(()),
            _ => Err(Error::NotSquare),
        }
    }

    /// Whether `op(A)` has a diagonal of ones, which no [`Term`] stands for.
    #[inline]
    pub fn has_unit_diagonal(&self) -> bool {
        self.diag_type == DiagType::Unit
    }

    /// The rows of `op(A)`, if the pattern stores them as compressed rows.
    #[inline]
    pub fn rows<'a, P: SparsePattern>(&self, pattern: &'a P) -> Option<Lanes<'a, P>> {
        let (lanes, are_rows) = lanes(pattern, self.operation)?;
        (are_rows && self.matrix_type == MatrixType::General).then_some(lanes)
    }

    /// Whether `op` conjugates every value.
    #[inline]
    pub fn conjugates(&self) -> bool {
        self.operation == Operation::ConjugateTranspose
    }

    /// The same for values of type `T`: without a conjugation that would change nothing.
    #[inline]
    pub fn for_type<T: Scalar>(mut self) -> Self {
        if !T::COMPLEX && self.conjugates() {
            self.operation = Operation::Transpose;
        }
        self
    }

    /// Calls `visit` with each entry of `op(A)`, in the order of the format.
    #[inline]
    pub fn for_each_term(&self, pattern: &(impl Pattern + ?Sized), mut visit: impl FnMut(Term)) {
        pattern.positions().for_each(|position| self.terms_of(position, &mut visit));
    }

    /// Calls `visit` with the entries of `op(A)`, up to two, that one stored position stands for.
    #[inline]
    pub fn terms_of(&self, position: Entry<usize>, mut visit: impl FnMut(Term)) {
        let Entry { row, col, value: slot } = position;
        let hermitian = self.matrix_type == MatrixType::Hermitian;
        let mirrors = hermitian || self.matrix_type == MatrixType::Symmetric;
        let is_read = match (row == col, self.matrix_type) {
            (true, _) => !self.has_unit_diagonal(),
            (false, MatrixType::General) => true,
            (false, _) => (row > col) == (self.fill_mode == FillMode::Lower),
        };
        if is_read {
            let ((row, col), conjugate) = (self.operation.orient((row, col)), self.conjugates());
            visit(Term { row, col, slot, conjugate });
            if mirrors && row != col {
                visit(Term { row: col, col: row, slot, conjugate: conjugate != hermitian });
            }
        }
    }
}

impl Term {
    /// The value of this entry, given those of `A`.
    #[inline]
    pub fn value<T: Scalar>(&self, values: &[T]) -> T {
        values.get(self.slot).map_or(T::ZERO, |&value| conjugated(self.conjugate, value))
    }
}

/// The lanes of a compressed pattern, and whether they are the rows of `op(A)` or its columns.
#[inline]
pub(crate) fn lanes<P: SparsePattern>(pattern: &P, op: Operation) -> Option<(Lanes<'_, P>, bool)> {
    match pattern.as_any() {
        AnyPattern::Csr(csr) => Some((csr, op == Operation::None)),
        AnyPattern::Csc(csc) => Some((csc.transposed(), op != Operation::None)),
        _ => None,
    }
}

/// `value`, conjugated if `conjugate`.
#[inline]
pub fn conjugated<T: Scalar>(conjugate: bool, value: T) -> T {
    if conjugate { value.conj() } else { value }
}

/// Fails unless `op` of a dense operand has the `expected` shape.
pub(crate) fn check_operand(
    array: Array,
    op: Operation,
    expected: (usize, usize),
    operand: &DensePattern,
) -> Result<(), Error> {
    array.check_shape(op.orient(expected), operand.shape())
}

/// `op` of a dense matrix, to be read.
#[derive(Clone, Copy, Debug)]
pub struct DenseOperand<'a, T> {
    /// The values as stored.
    pub values: &'a [T],
    /// The layout of the result of `op`.
    pub pattern: DensePattern,
    /// Whether the values are conjugated.
    pub conjugate: bool,
}

impl<'a, T: Scalar> DenseOperand<'a, T> {
    /// `op(matrix)`.
    pub fn new(op: Operation, matrix: &'a Dense<impl Storage<Item = T>>) -> Self {
        let stored = *matrix.pattern();
        let pattern = if op == Operation::None { stored } else { stored.transposed() };
        Self { values: matrix.values(), pattern, conjugate: op == Operation::ConjugateTranspose }
    }

    /// The element at a position; zero outside the matrix.
    #[inline]
    pub fn at(&self, row: usize, col: usize) -> T {
        let value = self.pattern.slot(row, col).and_then(|slot| self.values.get(slot));
        value.map_or(T::ZERO, |&value| conjugated(self.conjugate, value))
    }

    /// The dot product of `row` of this matrix and `col` of `other`.
    #[inline]
    pub fn dot(&self, row: usize, other: &Self, col: usize) -> T {
        let inner = 0..self.pattern.shape().1;
        inner.fold(T::ZERO, |sum, k| sum + self.at(row, k) * other.at(k, col))
    }
}
