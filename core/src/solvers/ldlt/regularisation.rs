//! Changes to the diagonal that keep the pivots of a quasi-definite matrix away from zero.

use crate::Real;

/// The sign that a pivot should have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(u8)]
pub enum Sign {
    /// That of a positive definite block, such as the variables of a KKT system.
    Positive,
    /// That of a negative definite block, such as its constraints.
    Negative,
}

/// How [`LdltAnalysis::factor`](super::LdltAnalysis::factor) alters the diagonal. The factor is
/// then that of a nearby matrix, and [refinement](super::Ldlt::solve_refined) makes up for that.
///
/// Each amount is a multiple of a [`scale`](Self::scale). With ε the precision of the type, the
/// defaults are a shift of √ε, and 16 √ε in place of a pivot below 512 ε.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Regularisation<'a, R> {
    pub(super) signs: &'a [Sign],
    pub(super) scale: Option<R>,
    shift: R,
    threshold: R,
    replacement: R,
}

impl<'a, R: Real> Regularisation<'a, R> {
    /// Expects these signs, one for each row in the matrix's own numbering.
    pub fn new(signs: &'a [Sign]) -> Self {
        let (shift, threshold) = (R::EPSILON.sqrt(), R::from_f64(512.0) * R::EPSILON);
        Self { signs, scale: None, shift, threshold, replacement: R::from_f64(16.0) * shift }
    }

    /// Sets the static regularisation: `shift` is added to each row's diagonal, with its sign.
    pub fn shift(self, shift: R) -> Self {
        Self { shift, ..self }
    }

    /// Sets the dynamic regularisation: a pivot of the wrong sign, or not above `threshold` in
    /// magnitude, becomes `replacement` with the expected sign.
    pub fn dynamic(self, threshold: R, replacement: R) -> Self {
        Self { threshold, replacement, ..self }
    }

    /// Sets the unit of the amounts, which by default is the largest `|re| + |im|` of an entry.
    /// A scale of one makes them absolute, which suits a matrix with a few huge entries.
    pub fn scale(self, scale: R) -> Self {
        Self { scale: Some(scale), ..self }
    }

    /// The pivot to use in `row`, and whether it is a replacement.
    pub(super) fn apply(&self, row: usize, pivot: R, scale: R) -> (R, bool) {
        let sign = if self.signs.get(row) == Some(&Sign::Negative) { -R::ONE } else { R::ONE };
        let shifted = sign * pivot + self.shift * scale;
        let is_replaced = shifted <= self.threshold * scale;
        (sign * if is_replaced { self.replacement * scale } else { shifted }, is_replaced)
    }
}
