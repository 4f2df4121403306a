//! How `alpha` and `beta` enter a result.

use crate::Scalar;

/// `factor * value`. A factor of one changes nothing, though a complex product would turn an
/// infinite part into NaN.
#[inline]
pub fn scaled<T: Scalar>(factor: T, value: T) -> T {
    if T::COMPLEX && factor == T::ONE { value } else { factor * value }
}

/// `alpha * product + beta * old`, where a zero `beta` discards `old`, even NaN.
#[inline]
pub fn blend<T: Scalar>(alpha: T, product: T, beta: T, old: T) -> T {
    let product = scaled(alpha, product);
    if beta == T::ZERO { product } else { product + scaled(beta, old) }
}

/// `beta * old`, where a zero `beta` discards `old`, even NaN.
#[inline]
pub fn scaled_by_beta<T: Scalar>(beta: T, old: T) -> T {
    if beta == T::ZERO { T::ZERO } else { scaled(beta, old) }
}
