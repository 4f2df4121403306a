//! The product of two sparse matrices, at the positions of a third.

use super::in_place::RowsMut;
use super::rows::CsrRows;
use crate::{Array, Csr, Error, Index, Scalar, Storage, StorageMut};

/// Searching a row for each column of the mask pays if the row is this many times as long.
const SEARCH_FROM: usize = 16;

/// Sets each stored value of `c` to that element of `A B`, and computes no other.
///
/// It needs no memory but a `workspace` of one for each column of `c`, however large `A B` is.
///
/// # Errors
/// The shapes do not agree, a row of `b` or `c` is not sorted, or `workspace` is too short. `c` is
/// then untouched.
pub fn masked_product<'a, T: Scalar, I: Index, O: Index>(
    a: impl Into<CsrRows<'a, T, I, O>>,
    b: impl Into<CsrRows<'a, T, I, O>>,
    c: &mut Csr<impl Storage<Item = O>, impl Storage<Item = I>, impl StorageMut<Item = T>>,
    workspace: &mut [T],
) -> Result<(), Error> {
    let product = MaskedProduct::new(a.into(), b.into(), (&*c).into())?;
    Array::Workspace.check_room(c.ncols(), workspace.len())?;
    product.fill(RowsMut::of(c), workspace);
    Ok(())
}

/// The checked factors of a [`masked_product`].
#[derive(Debug)]
pub struct MaskedProduct<'a, T, I, O> {
    a: CsrRows<'a, T, I, O>,
    b: CsrRows<'a, T, I, O>,
}

impl<'a, T: Scalar, I: Index, O: Index> MaskedProduct<'a, T, I, O> {
    /// Checks the operands.
    ///
    /// # Errors
    /// As [`masked_product`].
    pub fn new(
        a: CsrRows<'a, T, I, O>,
        b: CsrRows<'a, T, I, O>,
        mask: CsrRows<'_, T, I, O>,
    ) -> Result<Self, Error> {
        Array::B.check_shape((a.shape().1, b.shape().1), b.shape())?;
        Array::C.check_shape((a.shape().0, b.shape().1), mask.shape())?;
        mask.sorted()?;
        Ok(Self { a, b: b.sorted()? })
    }

    /// Computes some rows of the result. `sums` has an element for each column.
    pub fn fill(&self, c: RowsMut<'_, T, I, O>, sums: &mut [T]) {
        for (a, span) in self.a.slice(c.numbers()).iter().zip(c.band.spans()) {
            let mask = || c.band.cols(span.clone());
            // Other columns collect sums too, which spares a test. They are never read.
            for col in mask() {
                sums.get_mut(col).into_iter().for_each(|sum| *sum = T::ZERO);
            }
            for (inner, factor) in a.entries() {
                let b = self.b.row(inner);
                let add = |(col, value): (usize, T)| {
                    sums.get_mut(col).into_iter().for_each(|sum| *sum += factor * value);
                };
                if b.len() / SEARCH_FROM >= span.len() {
                    mask().filter_map(|col| Some((col, b.find(col)?.1))).for_each(add);
                } else {
                    b.entries().for_each(add);
                }
            }
            for (col, value) in mask().zip(c.values.get_mut(span.clone()).unwrap_or_default()) {
                *value = sums.get(col).copied().unwrap_or(T::ZERO);
            }
        }
    }
}
