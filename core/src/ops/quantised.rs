//! Products of `i8` or `i16` values, summed in a wider integer.
//!
//! Each adds to its output, which can so start as a layer's bias. Scales stay with the caller:
//! a unit of the output is worth a unit of `A` times a unit of the other operand.
//!
//! # Overflow
//!
//! A product never overflows. A sum wraps around, so the result is exact whenever it fits, in
//! whatever order the entries stand. From zero, that is certain for rows of up to 2^17 - 1 entries
//! of `i8`, and up to 2^33 - 1 of `i16`.
//!
//! ```
//! use sparsely_core::descriptor::{IndexBase, Operation};
//! use sparsely_core::{Csr, CsrPattern, quantised};
//!
//! let pattern = CsrPattern::new((2, 3), IndexBase::Zero, [0u16, 2, 3], [0u16, 2, 1])?;
//! let weights = Csr::new(pattern, [127i8, -128, 5])?;
//! let mut y = [0, 1000];
//! quantised::spmv(Operation::None, &weights, &[100, 2, -100], &mut y)?;
//! assert_eq!(y, [25_500, 1010]);
//! # Ok::<(), sparsely_core::Error>(())
//! ```

use crate::ops::operator::Operator;
use crate::{Dense, Error, Matrix, SparsePattern, SpmmOptions, SpmvOptions};
use crate::{Storage, StorageMut, Value};

/// The type of a quantised value: `i8` or `i16`.
pub trait Quantised: Value {
    /// The type of a sum: `i32` for `i8`, and `i64` for `i16`.
    type Sum: Value;

    /// `sum + self * other`, wrapping around.
    fn add_product(self, other: Self, sum: Self::Sum) -> Self::Sum;
}

macro_rules! quantised {
    ($($value:ty => $sum:ty),+) => {$(
        impl Quantised for $value {
            type Sum = $sum;

            #[inline]
            fn add_product(self, other: Self, sum: $sum) -> $sum {
                sum.wrapping_add(<$sum>::from(self) * <$sum>::from(other))
            }
        }
    )+};
}

quantised!(i8 => i32, i16 => i64);

/// Computes `y += op(A) x`. A unit diagonal counts as the integer one. It needs no workspace.
///
/// # Errors
/// As [`spmv`](crate::spmv).
#[inline]
pub fn spmv<Q: Quantised>(
    options: impl Into<SpmvOptions>,
    a: &Matrix<impl SparsePattern, impl Storage<Item = Q>>,
    x: &[Q],
    y: &mut [Q::Sum],
) -> Result<(), Error> {
    let options = options.into().for_matrix(a)?;
    options.check_vectors(a.shape(), x.len(), y.len())?;
    let (operator, values) = (options.operator(), a.values());
    let add = |sum, (slot, col): (usize, usize)| match (values.get(slot), x.get(col)) {
        (Some(&value), Some(&x)) => value.add_product(x, sum),
        _ => sum,
    };

    if let Some(rows) = operator.rows(a.pattern()) {
        y.iter_mut().enumerate().for_each(|(row, y)| *y = rows.lane(row).fold(*y, add));
        return Ok(());
    }
    if operator.has_unit_diagonal() {
        y.iter_mut().zip(x).for_each(|(y, &x)| *y = Q::ONE.add_product(x, *y));
    }
    operator.for_each_term(a.pattern(), |term| {
        if let Some(y) = y.get_mut(term.row) {
            *y = add(*y, (term.slot, term.col));
        }
    });
    Ok(())
}

/// Computes `C += op(A) op(B)`, where `B` and `C` are dense, each in either order. It needs no
/// workspace.
///
/// # Errors
/// As [`spmm`](crate::spmm).
pub fn spmm<Q: Quantised>(
    options: impl Into<SpmmOptions>,
    a: &Matrix<impl SparsePattern, impl Storage<Item = Q>>,
    b: &Dense<impl Storage<Item = Q>>,
    c: &mut Dense<impl StorageMut<Item = Q::Sum>>,
) -> Result<(), Error> {
    let options = options.into();
    options.check_format(a.pattern().format())?;
    options.check_operands(a.shape(), b.pattern(), c.pattern())?;
    Operator::general(options.get_operation_a()).for_each_term(a.pattern(), |term| {
        let Some(&value) = a.values().get(term.slot) else { return };
        for col in 0..c.shape().1 {
            let (b_row, b_col) = options.get_operation_b().orient((term.col, col));
            if let (Some(b), Some(c)) = (b.get(b_row, b_col), c.get_mut(term.row, col)) {
                *c = value.add_product(b, *c);
            }
        }
    });
    Ok(())
}
