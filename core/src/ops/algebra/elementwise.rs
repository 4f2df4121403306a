//! Sums and products, element by element.

use core::ops::Range;

use super::expression::{Emit, Expression, Sink};
use super::rows::CsrRows;
use crate::ops::scale::scaled;
use crate::{Array, Error, Index, Scalar};

/// `alpha A + beta B`, with an entry wherever either has one.
///
/// # Errors
/// The shapes differ, or a row is not sorted.
pub fn sum<'a, T: Scalar, I: Index, O: Index>(
    alpha: T,
    a: impl Into<CsrRows<'a, T, I, O>>,
    beta: T,
    b: impl Into<CsrRows<'a, T, I, O>>,
) -> Result<impl Expression<T> + 'a, Error> {
    Elementwise::new(a.into(), b.into(), Sum { alpha, beta })
}

/// The element-wise product, with an entry wherever both have one.
///
/// # Errors
/// The shapes differ, or a row is not sorted.
pub fn hadamard<'a, T: Scalar, I: Index, O: Index>(
    a: impl Into<CsrRows<'a, T, I, O>>,
    b: impl Into<CsrRows<'a, T, I, O>>,
) -> Result<impl Expression<T> + 'a, Error> {
    Elementwise::new(a.into(), b.into(), Product)
}

/// What becomes of the values at one position.
trait Combine<T>: Copy + Sync {
    /// Whether a position that only one operand stores has an entry.
    const IS_UNION: bool;

    fn of(self, a: Option<T>, b: Option<T>) -> T;
}

#[derive(Clone, Copy)]
struct Sum<T> {
    alpha: T,
    beta: T,
}

impl<T: Scalar> Combine<T> for Sum<T> {
    const IS_UNION: bool = true;

    #[inline(always)]
    fn of(self, a: Option<T>, b: Option<T>) -> T {
        // Minus zero is the one addend that changes no number, not even the sign of a zero.
        let term = |factor, value: Option<T>| value.map_or(-T::ZERO, |value| scaled(factor, value));
        term(self.alpha, a) + term(self.beta, b)
    }
}

#[derive(Clone, Copy)]
struct Product;

impl<T: Scalar> Combine<T> for Product {
    const IS_UNION: bool = false;

    #[inline(always)]
    fn of(self, a: Option<T>, b: Option<T>) -> T {
        a.zip(b).map_or(T::ZERO, |(a, b)| a * b)
    }
}

struct Elementwise<'a, T, I, O, C> {
    a: CsrRows<'a, T, I, O>,
    b: CsrRows<'a, T, I, O>,
    combine: C,
}

impl<'a, T: Scalar, I: Index, O: Index, C> Elementwise<'a, T, I, O, C> {
    fn new(a: CsrRows<'a, T, I, O>, b: CsrRows<'a, T, I, O>, combine: C) -> Result<Self, Error> {
        Array::B.check_shape(a.shape(), b.shape())?;
        Ok(Self { a: a.sorted()?, b: b.sorted()?, combine })
    }
}

impl<T: Scalar, I: Index, O: Index, C: Combine<T>> Emit<T> for Elementwise<'_, T, I, O, C> {
    fn size(&self) -> (usize, usize) {
        self.a.shape()
    }

    fn work(&self) -> usize {
        self.a.work().saturating_add(self.b.work())
    }

    #[inline(always)]
    fn emit(&self, rows: Range<usize>, out: &mut impl Sink<T>) {
        let combine = self.combine;
        for (a, b) in self.a.slice(rows.clone()).iter().zip(self.b.slice(rows).iter()) {
            if a.has_cols_of(b) {
                let both = a.entries().zip(b.values());
                out.extend(both.map(|((col, a), &b)| (col, combine.of(Some(a), Some(b)))));
            } else {
                a.merge(b, |col, a, b| {
                    out.push_if(C::IS_UNION | (a.is_some() & b.is_some()), col, combine.of(a, b));
                });
            }
            out.end_row();
        }
    }
}
