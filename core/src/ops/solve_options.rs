//! The options of the triangular solves.

use super::operator::{Operator, check_operand};
use super::triangle::stored_triangle;
use crate::descriptor::{AnalysisPolicy, DiagType, FillMode, MatrixType, Operation};
use crate::{Array, DensePattern, Error, Matrix, Pattern, SparsePattern, Storage, Value};

/// Which triangular system a solve takes from a square matrix. A [`FillMode`] alone converts into it.
///
/// Once a triangle is named the other is ignored, so one matrix can hold both factors. Until then
/// the matrix must be triangular, and may be of either kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct SolveOptions {
    operation: Operation,
    fill_mode: Option<FillMode>,
    diag_type: DiagType,
    analysis_policy: AnalysisPolicy,
}

impl SolveOptions {
    /// A triangular matrix with its stored diagonal, untransposed.
    pub const fn new() -> Self {
        Self {
            operation: Operation::None,
            fill_mode: None,
            diag_type: DiagType::NonUnit,
            analysis_policy: AnalysisPolicy::Reuse,
        }
    }

    /// Sets the `op` of `op(A)`.
    pub const fn operation(self, operation: Operation) -> Self {
        Self { operation, ..self }
    }

    /// Sets the triangle of `A` that is read, before `op` is applied.
    pub const fn fill_mode(self, fill_mode: FillMode) -> Self {
        Self { fill_mode: Some(fill_mode), ..self }
    }

    /// Sets where the diagonal comes from. Unless a fill mode is set too, this names the lower
    /// triangle, as for the first factor of an LU factorisation.
    pub const fn diag_type(self, diag_type: DiagType) -> Self {
        Self { diag_type, fill_mode: Some(self.get_fill_mode()), ..self }
    }

    /// Sets whether a plan that is made from another keeps that one's analysis where it can.
    pub const fn analysis_policy(self, analysis_policy: AnalysisPolicy) -> Self {
        Self { analysis_policy, ..self }
    }

    /// The `op` of `op(A)`.
    pub const fn get_operation(&self) -> Operation {
        self.operation
    }

    /// The triangle of `A` that is read; lower until one is named or found.
    pub const fn get_fill_mode(&self) -> FillMode {
        if let Some(fill_mode) = self.fill_mode { fill_mode } else { FillMode::Lower }
    }

    /// Where the diagonal comes from.
    pub const fn get_diag_type(&self) -> DiagType {
        self.diag_type
    }

    /// Whether an earlier analysis is kept.
    pub const fn get_analysis_policy(&self) -> AnalysisPolicy {
        self.analysis_policy
    }

    /// These options, checked against `pattern` and with the fill mode that it calls for.
    ///
    /// # Errors
    /// The pattern is not square, or no triangle is named and it is not triangular.
    #[inline]
    pub fn for_pattern(self, pattern: &impl SparsePattern) -> Result<Self, Error> {
        self.with_fill_mode_inferred::<u8>(pattern, None)
    }

    /// As [`for_pattern`](Self::for_pattern), where a stored zero counts for neither triangle.
    ///
    /// # Errors
    /// As [`for_pattern`](Self::for_pattern).
    #[inline]
    pub fn for_matrix(
        self,
        a: &Matrix<impl SparsePattern, impl Storage<Item: Value>>,
    ) -> Result<Self, Error> {
        self.with_fill_mode_inferred(a.pattern(), Some(a.values()))
    }

    #[inline]
    fn with_fill_mode_inferred<T: Value>(
        self,
        pattern: &impl SparsePattern,
        values: Option<&[T]>,
    ) -> Result<Self, Error> {
        self.operator().check(pattern.shape())?;
        match self.fill_mode {
            Some(_) => Ok(self),
            None => Ok(self.fill_mode(stored_triangle(MatrixType::Triangular, pattern, values)?)),
        }
    }

    /// The descriptors of `op(A)`.
    #[doc(hidden)]
    pub const fn operator(&self) -> Operator {
        let (Self { operation, diag_type, .. }, fill_mode) = (*self, self.get_fill_mode());
        Operator { operation, matrix_type: MatrixType::Triangular, fill_mode, diag_type }
    }

    /// Whether `op(A)` is lower triangular, so that the unknowns are found first to last.
    pub const fn is_forward(&self) -> bool {
        matches!(self.get_fill_mode(), FillMode::Lower) == matches!(self.operation, Operation::None)
    }

    /// Checks the shapes of `B` and `C` against the size of `A`.
    ///
    /// # Errors
    /// [`Error::Shape`] names the operand that does not fit.
    pub fn check_operands(
        size: usize,
        operation_b: Operation,
        b: &DensePattern,
        c: &DensePattern,
    ) -> Result<(), Error> {
        let shape = (size, operation_b.orient(b.shape()).1);
        check_operand(Array::B, operation_b, shape, b)?;
        Array::C.check_shape(shape, c.shape())
    }
}

impl From<FillMode> for SolveOptions {
    fn from(fill_mode: FillMode) -> Self {
        Self::new().fill_mode(fill_mode)
    }
}
