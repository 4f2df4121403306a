//! The product of a sparse and a dense matrix.

use super::operator::{DenseOperand, Operator, check_operand};
use super::scale::{scaled, scaled_by_beta};
use crate::descriptor::{Operation, SpmmAlgorithm};
use crate::{Array, Batch, Dense, DenseMut, DensePattern, Error, Matrix, Pattern, SparseFormat};
use crate::{Scalar, SparsePattern, Storage, StorageMut};

/// What a sparse-dense product computes, and how. An [`Operation`] alone is the one on `A`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct SpmmOptions {
    operation_a: Operation,
    operation_b: Operation,
    algorithm: SpmmAlgorithm,
}

impl SpmmOptions {
    /// The untransposed product, by the default algorithm.
    pub const fn new() -> Self {
        let none = Operation::None;
        Self { operation_a: none, operation_b: none, algorithm: SpmmAlgorithm::Default }
    }

    /// Sets the `op` of `op(A)`.
    pub const fn operation_a(self, operation_a: Operation) -> Self {
        Self { operation_a, ..self }
    }

    /// Sets the `op` of `op(B)`.
    pub const fn operation_b(self, operation_b: Operation) -> Self {
        Self { operation_b, ..self }
    }

    /// Sets the algorithm, which must be one for the format of `A`.
    pub const fn algorithm(self, algorithm: SpmmAlgorithm) -> Self {
        Self { algorithm, ..self }
    }

    /// The `op` of `op(A)`.
    pub const fn get_operation_a(&self) -> Operation {
        self.operation_a
    }

    /// The `op` of `op(B)`.
    pub const fn get_operation_b(&self) -> Operation {
        self.operation_b
    }

    /// The algorithm.
    pub const fn get_algorithm(&self) -> SpmmAlgorithm {
        self.algorithm
    }

    /// The shape of `C`, given those of `A` and `B`.
    pub const fn result_shape(&self, a: (usize, usize), b: (usize, usize)) -> (usize, usize) {
        (self.operation_a.orient(a).0, self.operation_b.orient(b).1)
    }

    /// Checks the algorithm against a format. The rule is the same on every back end.
    ///
    /// # Errors
    /// [`Error::Unsupported`] if the algorithm is for another format.
    pub fn check_format(&self, format: impl Into<SparseFormat>) -> Result<(), Error> {
        use SpmmAlgorithm::*;
        match (self.algorithm, format.into()) {
            (Default, _)
            | (Csr | CsrRowSplit | CsrMerge, SparseFormat::Csr | SparseFormat::Csc)
            | (
                CooSegmented | CooAtomic | CooSegmentedAtomic,
                SparseFormat::Coo | SparseFormat::CooAos,
            )
            | (BlockedEll, SparseFormat::BlockedEll) => Ok(()),
            (what, with) => Err(Error::Unsupported { what: what.as_str(), with: with.as_str() }),
        }
    }

    /// Checks the shapes of `B` and `C` against that of `A`.
    ///
    /// # Errors
    /// [`Error::Shape`] names the operand that does not fit.
    pub fn check_operands(
        &self,
        a: (usize, usize),
        b: &DensePattern,
        c: &DensePattern,
    ) -> Result<(), Error> {
        let (rows, cols) = self.result_shape(a, b.shape());
        check_operand(Array::B, self.operation_b, (self.operation_a.orient(a).1, cols), b)?;
        Array::C.check_shape((rows, cols), c.shape())
    }
}

impl From<Operation> for SpmmOptions {
    fn from(operation: Operation) -> Self {
        Self::new().operation_a(operation)
    }
}

/// Computes `C = alpha op(A) op(B) + beta C`, where `B` and `C` are dense, each in either order.
/// With `beta` zero, `C` is not read. It needs no workspace.
///
/// ```
/// use sparsely_core::descriptor::{IndexBase, Operation, Order};
/// use sparsely_core::{Coo, CooPattern, Dense, DensePattern, spmm};
///
/// let swap = Coo::new(CooPattern::new((2, 2), IndexBase::Zero, [0u16, 1], [1, 0])?, [1.0f32; 2])?;
/// let by_rows = DensePattern::new((2, 2), Order::Row)?;
/// let (b, mut c) = (Dense::new(by_rows, [1.0, 2.0, 3.0, 4.0])?, Dense::new(by_rows, [0.0; 4])?);
/// spmm(Operation::None, 1.0, &swap, &b, 0.0, &mut c)?;
/// assert_eq!(c.values(), [3.0, 4.0, 1.0, 2.0]);
/// # Ok::<(), sparsely_core::Error>(())
/// ```
///
/// # Errors
/// The shapes do not agree, or the algorithm is one for another format. `C` is then untouched.
pub fn spmm<T: Scalar>(
    options: impl Into<SpmmOptions>,
    alpha: T,
    a: &Matrix<impl SparsePattern, impl Storage<Item = T>>,
    b: &Dense<impl Storage<Item = T>>,
    beta: T,
    c: &mut Dense<impl StorageMut<Item = T>>,
) -> Result<(), Error> {
    let options = options.into();
    options.check_format(a.pattern().format())?;
    options.check_operands(a.shape(), b.pattern(), c.pattern())?;
    let b = DenseOperand::new(options.operation_b, b);
    multiply(options.operation_a, alpha, a.view(), b, beta, c.view_mut());
    Ok(())
}

/// [`spmm`] for each matrix of the batch `c`. If `a` or `b` holds one matrix, that matrix is used
/// for every product.
///
/// # Errors
/// As [`spmm`], or `a` or `b` holds neither one matrix nor as many as `c`.
pub fn spmm_batched<T: Scalar>(
    options: impl Into<SpmmOptions>,
    alpha: T,
    a: &Batch<impl SparsePattern, impl Storage<Item = T>>,
    b: &Batch<DensePattern, impl Storage<Item = T>>,
    beta: T,
    c: &mut Batch<DensePattern, impl StorageMut<Item = T>>,
) -> Result<(), Error> {
    let options = options.into();
    options.check_format(a.pattern().format())?;
    options.check_operands(a.pattern().shape(), b.pattern(), c.pattern())?;
    a.check_serves(Array::A, c.count())?;
    b.check_serves(Array::B, c.count())?;
    for number in 0..c.count() {
        if let (Some(a), Some(b), Some(c)) =
            (a.operand(number), b.operand(number), c.get_mut(number))
        {
            let b = DenseOperand::new(options.operation_b, &b);
            multiply(options.operation_a, alpha, a, b, beta, c);
        }
    }
    Ok(())
}

fn multiply<T: Scalar>(
    op: Operation,
    alpha: T,
    a: Matrix<impl Pattern, &[T]>,
    b: DenseOperand<'_, T>,
    beta: T,
    mut c: DenseMut<'_, T>,
) {
    let layout = *c.pattern();
    for at in layout.positions() {
        if let Some(c) = c.values_mut().get_mut(at.value) {
            *c = scaled_by_beta(beta, *c);
        }
    }
    Operator::general(op).for_each_term(a.pattern(), |term| {
        let value = term.value(a.values());
        for col in 0..layout.shape().1 {
            if let Some(c) = c.get_mut(term.row, col) {
                *c += scaled(alpha, value * b.at(term.col, col));
            }
        }
    });
}
