//! The words of a banner.

use core::fmt;

use crate::scalar::cast::Cast;
use crate::scalar::part::Part;
use crate::text::spells;
use crate::{Symmetry, Value};

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Object {
    /// A matrix.
    Matrix,
    /// A vector, which reads as one column.
    Vector,
}

/// How a file lists its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Layout {
    /// Each with its position, in any order.
    Coordinate,
    /// All of them, column by column.
    Array,
}

/// What kind of number a file holds. Each field can hold every value of those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Field {
    /// None: every entry reads as one.
    Pattern,
    /// Integers.
    Integer,
    /// Real numbers.
    Real,
    /// Pairs of real numbers.
    Complex,
}

impl Field {
    /// The field that suits `T`.
    pub const fn of<T: Value>() -> Self {
        match (T::COMPLEX, T::Part::FLOAT) {
            (true, _) => Self::Complex,
            (_, true) => Self::Real,
            _ => Self::Integer,
        }
    }

    /// The first field, from this one on, that holds `value` exactly.
    #[inline]
    #[must_use]
    pub fn widened_for<T: Value>(self, value: T) -> Self {
        let (re, im) = value.parts();
        if self == Self::Complex || im != Value::ZERO {
            Self::Complex
        } else if self == Self::Pattern && value == T::ONE {
            Self::Pattern
        } else if self <= Self::Integer && re.to_integer().is_some() {
            Self::Integer
        } else {
            Self::Real
        }
    }

    /// How many numbers make one value.
    pub const fn numbers(self) -> usize {
        match self {
            Self::Pattern => 0,
            Self::Integer | Self::Real => 1,
            Self::Complex => 2,
        }
    }
}

/// The number of the `names` before the one that `word` spells. Blanks separate them.
#[inline(never)]
fn position(word: &[u8], names: &str) -> usize {
    names.as_bytes().split(|&byte| byte == b' ').take_while(|name| !spells(word, name)).count()
}

macro_rules! words {
    ($($kind:ty { $($variant:ident = $word:literal),+ })+) => {$(
        impl $kind {
            /// The word for it in a banner.
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)+
                }
            }

            pub(super) fn from_word(word: &[u8]) -> Option<Self> {
                [$(Self::$variant),+].get(position(word, concat!($($word, " "),+))).copied()
            }
        }

        impl fmt::Display for $kind {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.as_str())
            }
        }
    )+};
}

words! {
    Object { Matrix = "matrix", Vector = "vector" }
    Layout { Coordinate = "coordinate", Array = "array" }
    Field { Pattern = "pattern", Integer = "integer", Real = "real", Complex = "complex" }
    Symmetry {
        General = "general",
        Symmetric = "symmetric",
        SkewSymmetric = "skew-symmetric",
        Hermitian = "hermitian"
    }
}
