//! How one stored triangle stands for a whole matrix.

use crate::scalar::part::Part;
use crate::{Entry, Value};

/// How an entry off the diagonal determines its mirror image.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Symmetry {
    /// It does not.
    #[default]
    General,
    /// The mirror image is equal.
    Symmetric,
    /// The mirror image is the negative, so the diagonal is zero.
    SkewSymmetric,
    /// The mirror image is the complex conjugate.
    Hermitian,
}

impl Symmetry {
    /// The value across the diagonal from `value`.
    ///
    /// `None` if the symmetry is general, or if the type lacks the negative that it asks for.
    #[inline]
    pub fn mirror<T: Value>(self, value: T) -> Option<T> {
        let (re, im) = value.parts();
        match self {
            Self::General => None,
            Self::Symmetric => Some(value),
            Self::SkewSymmetric => Some(T::from_parts(re.negated()?, im.negated()?)),
            Self::Hermitian => Some(T::from_parts(re, im.negated()?)),
        }
    }

    /// Whether `value` may be stored on the diagonal: only a zero may, under skew symmetry.
    ///
    /// A Hermitian diagonal may have an imaginary part, as it does in some files.
    #[inline]
    pub fn allows_on_diagonal<T: Value>(self, value: T) -> bool {
        self != Self::SkewSymmetric || value == T::ZERO
    }
}

/// Whether there is an entry below the diagonal, and one above it.
pub(crate) fn has_both_sides<T>(mut entries: impl Iterator<Item = Entry<T>> + Clone) -> bool {
    entries.clone().any(|at| at.row > at.col) && entries.any(|at| at.row < at.col)
}
