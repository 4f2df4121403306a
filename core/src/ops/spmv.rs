//! The matrix-vector product.

use super::operator::{Operator, conjugated};
use super::scale::{blend, scaled, scaled_by_beta};
use super::triangle::stored_triangle;
use crate::descriptor::{DiagType, FillMode, MatrixType, Operation, SpmvAlgorithm};
use crate::{Array, Error, Index, Matrix, Scalar, SparseFormat, SparsePattern, Storage, Value};

/// What a matrix-vector product computes, and how. An [`Operation`] alone converts into it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct SpmvOptions {
    operator: Operator,
    names_fill_mode: bool,
    algorithm: SpmvAlgorithm,
    expected_runs: Option<u32>,
}

impl SpmvOptions {
    /// The untransposed product of a general matrix, by the default algorithm.
    pub const fn new() -> Self {
        let operator = Operator::general(Operation::None);
        let algorithm = SpmvAlgorithm::Default;
        Self { operator, names_fill_mode: false, algorithm, expected_runs: None }
    }

    /// Sets the `op` of `op(A)`.
    pub const fn operation(mut self, operation: Operation) -> Self {
        self.operator.operation = operation;
        self
    }

    /// Sets what the stored entries stand for. Any type but general reads one triangle only.
    pub const fn matrix_type(mut self, matrix_type: MatrixType) -> Self {
        self.operator.matrix_type = matrix_type;
        self
    }

    /// Sets the triangle of `A` that is read, for a matrix that is not general.
    ///
    /// Otherwise it is the triangle that `A` stores, which takes a pass over `A` to find. Entries on
    /// both sides are then an error, unless a symmetric or Hermitian `A` is stored in full.
    pub const fn fill_mode(mut self, fill_mode: FillMode) -> Self {
        (self.operator.fill_mode, self.names_fill_mode) = (fill_mode, true);
        self
    }

    /// Sets where the diagonal comes from, for a matrix that is not general.
    pub const fn diag_type(mut self, diag_type: DiagType) -> Self {
        self.operator.diag_type = diag_type;
        self
    }

    /// Sets the algorithm, which must be one for the matrix's format.
    pub const fn algorithm(self, algorithm: SpmvAlgorithm) -> Self {
        Self { algorithm, ..self }
    }

    /// Tells a plan how often it will run, so that it skips analysis that would not pay. Unless
    /// told, a plan expects many runs.
    pub const fn expected_runs(self, runs: u32) -> Self {
        Self { expected_runs: Some(runs), ..self }
    }

    /// The `op` of `op(A)`.
    pub const fn get_operation(&self) -> Operation {
        self.operator.operation
    }

    /// What the stored entries stand for.
    pub const fn get_matrix_type(&self) -> MatrixType {
        self.operator.matrix_type
    }

    /// The triangle of `A` that is read; lower until one is named or found.
    pub const fn get_fill_mode(&self) -> FillMode {
        self.operator.fill_mode
    }

    /// Where the diagonal comes from.
    pub const fn get_diag_type(&self) -> DiagType {
        self.operator.diag_type
    }

    /// The algorithm.
    pub const fn get_algorithm(&self) -> SpmvAlgorithm {
        self.algorithm
    }

    /// How often a plan will run, if that was said.
    pub const fn get_expected_runs(&self) -> Option<u32> {
        self.expected_runs
    }

    /// The lengths of `x` and of `y` for a matrix of `shape`.
    pub const fn vector_lengths(&self, shape: (usize, usize)) -> (usize, usize) {
        let (rows, cols) = self.operator.operation.orient(shape);
        (cols, rows)
    }

    /// The descriptors of `op(A)`.
    #[doc(hidden)]
    pub const fn operator(&self) -> Operator {
        self.operator
    }

    /// These options, checked against `pattern` and with the fill mode that it calls for.
    ///
    /// # Errors
    /// They do not suit the pattern or each other, or the fill mode cannot be told.
    #[inline]
    pub fn for_pattern(self, pattern: &impl SparsePattern) -> Result<Self, Error> {
        self.with_fill_mode_inferred::<u8>(pattern, None)
    }

    /// As [`for_pattern`](Self::for_pattern), where a stored zero counts for neither triangle.
    ///
    /// # Errors
    /// As [`for_pattern`](Self::for_pattern).
    #[inline(always)]
    pub fn for_matrix(
        self,
        a: &Matrix<impl SparsePattern, impl Storage<Item: Value>>,
    ) -> Result<Self, Error> {
        self.with_fill_mode_inferred(a.pattern(), Some(a.values()))
    }

    #[inline(always)]
    fn with_fill_mode_inferred<T: Value>(
        self,
        pattern: &impl SparsePattern,
        values: Option<&[T]>,
    ) -> Result<Self, Error> {
        self.check_format(pattern.format())?;
        self.operator.check(pattern.shape())?;
        match self.operator.matrix_type {
            MatrixType::General => Ok(self),
            _ if self.names_fill_mode => Ok(self),
            matrix_type => Ok(self.fill_mode(stored_triangle(matrix_type, pattern, values)?)),
        }
    }

    /// Checks the algorithm against a format. The rule is the same on every back end.
    ///
    /// # Errors
    /// [`Error::Unsupported`] if the algorithm is for another format.
    #[inline]
    pub fn check_format(&self, format: impl Into<SparseFormat>) -> Result<(), Error> {
        use SpmvAlgorithm as Algorithm;
        match (self.algorithm, format.into()) {
            (Algorithm::Default, _)
            | (Algorithm::Coo, SparseFormat::Coo | SparseFormat::CooAos)
            | (
                Algorithm::CsrAdaptive | Algorithm::CsrStream,
                SparseFormat::Csr | SparseFormat::Csc,
            )
            | (Algorithm::Ell, SparseFormat::Ell) => Ok(()),
            (what, with) => Err(Error::Unsupported { what: what.as_str(), with: with.as_str() }),
        }
    }

    /// Checks the lengths of `x` and `y` against the `shape` of `A`.
    ///
    /// # Errors
    /// [`Error::Length`] names the vector that does not fit.
    #[inline]
    pub fn check_vectors(&self, shape: (usize, usize), x: usize, y: usize) -> Result<(), Error> {
        let expected = self.vector_lengths(shape);
        Array::X.check_length(expected.0, x)?;
        Array::Y.check_length(expected.1, y)
    }
}

impl From<Operation> for SpmvOptions {
    #[inline]
    fn from(operation: Operation) -> Self {
        Self::new().operation(operation)
    }
}

/// Computes `y = alpha op(A) x + beta y`. With `beta` zero, `y` is not read. It needs no workspace.
///
/// ```
/// use sparsely_core::descriptor::{IndexBase, MatrixType};
/// use sparsely_core::{Csr, CsrPattern, SpmvOptions, spmv};
///
/// // The lower triangle of [2 1; 1 3].
/// let pattern = CsrPattern::new((2, 2), IndexBase::Zero, [0u16, 1, 3], [0u16, 0, 1])?;
/// let (a, mut y) = (Csr::new(pattern, [2.0f32, 1.0, 3.0])?, [0.0; 2]);
/// let symmetric = SpmvOptions::new().matrix_type(MatrixType::Symmetric);
/// spmv(symmetric, 1.0, &a, &[1.0, 10.0], 0.0, &mut y)?;
/// assert_eq!(y, [12.0, 31.0]);
/// # Ok::<(), sparsely_core::Error>(())
/// ```
///
/// # Errors
/// `x` or `y` has the wrong length, the options do not suit the format or each other, or a matrix
/// that is not general is not square. `y` is then untouched.
// Inlined, the checks of options that are constants leave no code behind.
#[inline(always)]
pub fn spmv<T: Scalar, P: SparsePattern>(
    options: impl Into<SpmvOptions>,
    alpha: T,
    a: &Matrix<P, impl Storage<Item = T>>,
    x: &[T],
    beta: T,
    y: &mut [T],
) -> Result<(), Error> {
    let options = options.into().for_matrix(a)?;
    options.check_vectors(a.shape(), x.len(), y.len())?;
    multiply(options.operator, alpha, a, x, beta, y);
    Ok(())
}

#[inline]
fn multiply<T: Scalar, P: SparsePattern>(
    operator: Operator,
    alpha: T,
    a: &Matrix<P, impl Storage<Item = T>>,
    x: &[T],
    beta: T,
    y: &mut [T],
) {
    let values = a.values();
    if let Some(rows) = operator.rows(a.pattern()) {
        let conjugate = operator.operation == Operation::ConjugateTranspose;
        let (base, ends, cols) = (rows.base(), rows.offsets().get(1..), rows.indices());
        let (Some(ends), Some(values), mut at) = (ends, values.get(..cols.len()), 0) else {
            return;
        };
        // One cursor for all rows takes one check for each, where a range takes four.
        for (end, y) in ends.iter().zip(y) {
            let (end, mut sum) = (end.to_zero_based(base), T::ZERO);
            let (Some(cols), Some(values)) = (cols.get(..end), values.get(..end)) else { return };
            while let (Some(col), Some(&value)) = (cols.get(at), values.get(at)) {
                let Some(&x) = x.get(col.to_zero_based(base)) else { return };
                sum += conjugated(conjugate, value) * x;
                at += 1;
            }
            *y = blend(alpha, sum, beta, *y);
        }
        return;
    }

    if operator.has_unit_diagonal() {
        y.iter_mut().zip(x).for_each(|(y, &x)| *y = blend(alpha, x, beta, *y));
    } else {
        y.iter_mut().for_each(|y| *y = scaled_by_beta(beta, *y));
    }
    operator.for_each_term(a.pattern(), |term| {
        if let (Some(y), Some(&x)) = (y.get_mut(term.row), x.get(term.col)) {
            *y += scaled(alpha, term.value(values) * x);
        }
    });
}
