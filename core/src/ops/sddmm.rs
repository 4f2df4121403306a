//! The product of two dense matrices, sampled at the positions of a sparse one.

use super::operator::{DenseOperand, check_operand};
use super::scale::blend;
use crate::descriptor::Operation;
use crate::{Array, Dense, DensePattern, Error, Matrix, Pattern, Scalar, SparsePattern};
use crate::{Storage, StorageMut};

/// What a sampled product computes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct SddmmOptions {
    operation_a: Operation,
    operation_b: Operation,
}

impl SddmmOptions {
    /// The untransposed product.
    pub const fn new() -> Self {
        Self { operation_a: Operation::None, operation_b: Operation::None }
    }

    /// Sets the `op` of `op(A)`.
    pub const fn operation_a(self, operation_a: Operation) -> Self {
        Self { operation_a, ..self }
    }

    /// Sets the `op` of `op(B)`.
    pub const fn operation_b(self, operation_b: Operation) -> Self {
        Self { operation_b, ..self }
    }

    /// The `op` of `op(A)`.
    pub const fn get_operation_a(&self) -> Operation {
        self.operation_a
    }

    /// The `op` of `op(B)`.
    pub const fn get_operation_b(&self) -> Operation {
        self.operation_b
    }

    /// Checks the shapes of `A` and `B` against that of `C`.
    ///
    /// # Errors
    /// [`Error::Shape`] names the operand that does not fit.
    pub fn check_operands(
        &self,
        a: &DensePattern,
        b: &DensePattern,
        (rows, cols): (usize, usize),
    ) -> Result<(), Error> {
        let (_, inner) = self.operation_a.orient(a.shape());
        check_operand(Array::A, self.operation_a, (rows, inner), a)?;
        check_operand(Array::B, self.operation_b, (inner, cols), b)
    }
}

/// Computes `C = alpha op(A) op(B) + beta C` at the stored positions of the sparse `C` alone.
///
/// A position that is stored twice gets the product twice. With `beta` zero, the values of `C` are
/// not read. It needs no workspace.
///
/// ```
/// use sparsely_core::descriptor::{IndexBase, Order};
/// use sparsely_core::{Coo, CooPattern, Dense, DensePattern, SddmmOptions, sddmm};
///
/// let column = Dense::new(DensePattern::new((2, 1), Order::Row)?, [2.0f32, 3.0])?;
/// let mut c = Coo::new(CooPattern::new((2, 2), IndexBase::Zero, [0u16, 1], [1, 1])?, [0.0; 2])?;
/// sddmm(SddmmOptions::new(), 1.0, &column, &column.transposed(), 0.0, &mut c)?;
/// assert_eq!(c.values(), [6.0, 9.0]);
/// # Ok::<(), sparsely_core::Error>(())
/// ```
///
/// # Errors
/// The shapes do not agree. `C` is then untouched.
pub fn sddmm<T: Scalar>(
    options: SddmmOptions,
    alpha: T,
    a: &Dense<impl Storage<Item = T>>,
    b: &Dense<impl Storage<Item = T>>,
    beta: T,
    c: &mut Matrix<impl SparsePattern, impl StorageMut<Item = T>>,
) -> Result<(), Error> {
    options.check_operands(a.pattern(), b.pattern(), c.shape())?;
    let a = DenseOperand::new(options.operation_a, a);
    let b = DenseOperand::new(options.operation_b, b);
    let (pattern, values) = c.view_mut().into_parts();
    pattern.positions().for_each(|at| {
        if let Some(c) = values.get_mut(at.value) {
            *c = blend(alpha, a.dot(at.row, &b, at.col), beta, *c);
        }
    });
    Ok(())
}
