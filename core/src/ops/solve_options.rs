//! The options of the triangular solves.

use super::operator::{Operator, check_operand, oriented};
use crate::descriptor::{AnalysisPolicy, DiagType, FillMode, MatrixType, Operation};
use crate::{Array, DensePattern, Error, Pattern};

/// Which triangular system a solve takes from a square matrix. The other triangle is ignored, so
/// one matrix can hold both factors. A [`FillMode`] alone converts into it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct SolveOptions {
    operation: Operation,
    fill_mode: FillMode,
    diag_type: DiagType,
    analysis_policy: AnalysisPolicy,
}

impl SolveOptions {
    /// The lower triangle with its stored diagonal, untransposed.
    pub const fn new() -> Self {
        Self {
            operation: Operation::None,
            fill_mode: FillMode::Lower,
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
        Self { fill_mode, ..self }
    }

    /// Sets where the diagonal comes from.
    pub const fn diag_type(self, diag_type: DiagType) -> Self {
        Self { diag_type, ..self }
    }

    /// Sets whether a plan that is made from another keeps that one's analysis where it can.
    pub const fn analysis_policy(self, analysis_policy: AnalysisPolicy) -> Self {
        Self { analysis_policy, ..self }
    }

    /// The `op` of `op(A)`.
    pub const fn get_operation(&self) -> Operation {
        self.operation
    }

    /// The triangle of `A` that is read.
    pub const fn get_fill_mode(&self) -> FillMode {
        self.fill_mode
    }

    /// Where the diagonal comes from.
    pub const fn get_diag_type(&self) -> DiagType {
        self.diag_type
    }

    /// Whether an earlier analysis is kept.
    pub const fn get_analysis_policy(&self) -> AnalysisPolicy {
        self.analysis_policy
    }

    /// The descriptors of `op(A)`.
    #[doc(hidden)]
    pub const fn operator(&self) -> Operator {
        let Self { operation, fill_mode, diag_type, .. } = *self;
        Operator { operation, matrix_type: MatrixType::Triangular, fill_mode, diag_type }
    }

    /// Whether `op(A)` is lower triangular, so that the unknowns are found first to last.
    #[doc(hidden)]
    pub const fn is_forward(&self) -> bool {
        matches!(self.fill_mode, FillMode::Lower) == matches!(self.operation, Operation::None)
    }

    /// Checks the shapes of `B` and `C` against the size of `A`, with the same error on every back
    /// end.
    #[doc(hidden)]
    pub fn check_operands(
        size: usize,
        operation_b: Operation,
        b: &DensePattern,
        c: &DensePattern,
    ) -> Result<(), Error> {
        let shape = (size, oriented(operation_b, b.shape()).1);
        check_operand(Array::B, operation_b, shape, b)?;
        Array::C.check_shape(shape, c.shape())
    }
}

impl From<FillMode> for SolveOptions {
    fn from(fill_mode: FillMode) -> Self {
        Self::new().fill_mode(fill_mode)
    }
}
