//! Sums, products and functions, element by element.

use core::ops::Range;

use super::expression::{Emit, Expression, Sink};
use super::rows::CsrRows;
use crate::ops::scale::scaled;
use crate::{Array, Error, Index, Scalar, Value};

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
        match (a.map(|a| scaled(self.alpha, a)), b.map(|b| scaled(self.beta, b))) {
            (Some(a), Some(b)) => a + b,
            (a, b) => a.or(b).unwrap_or(T::ZERO),
        }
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

    fn most(&self, rows: Range<usize>) -> Option<usize> {
        let [a, b] = [self.a, self.b].map(|operand| operand.slice(rows.clone()).values().len());
        Some(if C::IS_UNION { a + b } else { a.min(b) })
    }

    #[inline(always)]
    fn emit(&self, rows: Range<usize>, out: &mut impl Sink<T>) {
        let (a, b, combine) = (self.a.slice(rows.clone()), self.b.slice(rows), self.combine);
        if a.has_pattern_of(&b) {
            a.end_rows_in(out);
            let both = a.joined().entries().zip(b.values());
            return out.extend(both.map(|((col, a), &b)| (col, combine.of(Some(a), Some(b)))));
        }
        for (a, b) in a.iter().zip(b.iter()) {
            a.merge(
                b,
                #[inline(always)]
                |col, a, b| {
                    if C::IS_UNION || (a.is_some() && b.is_some()) {
                        out.push_if(true, col, combine.of(a, b));
                    }
                },
            );
            out.end_row();
        }
    }
}

/// The same pattern with `convert` applied to each value, which may change their type.
pub fn map<'a, T: Value, U: Value, I: Index, O: Index>(
    a: impl Into<CsrRows<'a, T, I, O>>,
    convert: impl Fn(T) -> U + Sync,
) -> impl Expression<U> {
    Mapped { a: a.into(), convert }
}

struct Mapped<'a, T, I, O, F> {
    a: CsrRows<'a, T, I, O>,
    convert: F,
}

impl<T: Value, U, I: Index, O: Index, F: Fn(T) -> U + Sync> Emit<U> for Mapped<'_, T, I, O, F> {
    fn size(&self) -> (usize, usize) {
        self.a.shape()
    }

    fn work(&self) -> usize {
        self.a.work()
    }

    #[inline(always)]
    fn emit(&self, rows: Range<usize>, out: &mut impl Sink<U>) {
        let a = self.a.slice(rows);
        a.end_rows_in(out);
        out.extend(a.joined().entries().map(|(col, value)| (col, (self.convert)(value))));
    }
}
