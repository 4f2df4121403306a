//! What a file says of itself in its banner and its size line.

use core::fmt;

use super::{Banner, Cause};
use crate::cast::Cast;
use crate::text::Textual;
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

/// What kind of number a file holds. Each holds all that those before it hold.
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
    #[doc(hidden)]
    pub const fn numbers(self) -> usize {
        match self {
            Self::Pattern => 0,
            Self::Integer | Self::Real => 1,
            Self::Complex => 2,
        }
    }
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
                let spelt = |kind: &Self| word.eq_ignore_ascii_case(kind.as_str().as_bytes());
                [$(Self::$variant),+].into_iter().find(spelt)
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

/// A banner and the sizes that go with it. Its counts are claims until the data bears them out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Header {
    banner: Banner,
    shape: (u64, u64),
    entries: u64,
}

impl Header {
    /// The header of a file that lists `entries` entries with their positions.
    ///
    /// # Errors
    /// The matrix has a symmetry but is not square, or is a skew-symmetric pattern.
    pub fn coordinate(
        field: Field,
        symmetry: Symmetry,
        shape: (u64, u64),
        entries: u64,
    ) -> Result<Self, Cause> {
        Self::new(Banner::matrix(Layout::Coordinate, field, symmetry), shape, entries)
    }

    /// The header of a file that lists every value.
    ///
    /// # Errors
    /// The matrix has a symmetry but is not square, is a pattern, or has 2^64 values or more.
    pub fn array(field: Field, symmetry: Symmetry, shape: (u64, u64)) -> Result<Self, Cause> {
        Self::new(Banner::matrix(Layout::Array, field, symmetry), shape, 0)
    }

    /// An array's shape overrules `entries`.
    pub(super) fn new(banner: Banner, shape: (u64, u64), entries: u64) -> Result<Self, Cause> {
        banner.check()?;
        let (rows, cols) = shape;
        if banner.symmetry != Symmetry::General && rows != cols {
            return Err(Cause::NotSquare { rows, cols });
        }
        let entries = if banner.layout == Layout::Array {
            let all = rows.checked_mul(cols).ok_or(Cause::TooManyValues)?;
            match banner.symmetry {
                Symmetry::General => all,
                Symmetry::SkewSymmetric => (all - rows) / 2,
                _ => (all - rows) / 2 + rows,
            }
        } else {
            entries
        };
        Ok(Self { banner, shape, entries })
    }

    /// What the file holds.
    pub const fn object(&self) -> Object {
        self.banner.object
    }

    /// How it lists its values.
    pub const fn layout(&self) -> Layout {
        self.banner.layout
    }

    /// What kind of number it holds.
    pub const fn field(&self) -> Field {
        self.banner.field
    }

    /// How its entries stand for others.
    pub const fn symmetry(&self) -> Symmetry {
        self.banner.symmetry
    }

    /// The number of rows and of columns.
    pub const fn shape(&self) -> (u64, u64) {
        self.shape
    }

    /// The number of entries that the file stores, without their mirror images.
    pub const fn entries(&self) -> u64 {
        self.entries
    }

    /// How many indices start the line of an entry.
    #[doc(hidden)]
    pub const fn indices_per_entry(&self) -> usize {
        match (self.layout(), self.object()) {
            (Layout::Array, _) => 0,
            (Layout::Coordinate, Object::Vector) => 1,
            (Layout::Coordinate, Object::Matrix) => 2,
        }
    }

    /// The position of each value in an array with this shape and symmetry.
    pub fn positions(&self) -> Positions {
        let mut positions =
            Positions { shape: self.shape, symmetry: self.symmetry(), next: (0, 0) };
        positions.start_column(0);
        positions
    }
}

/// The rows and columns, counted from zero, of the values in an array file.
#[derive(Clone, Debug)]
pub struct Positions {
    shape: (u64, u64),
    symmetry: Symmetry,
    next: (u64, u64),
}

impl Positions {
    fn start_column(&mut self, col: u64) {
        let row = match self.symmetry {
            Symmetry::General => 0,
            Symmetry::SkewSymmetric => col.saturating_add(1),
            _ => col,
        };
        self.next = (row, col);
    }

    fn is_done(&self) -> bool {
        self.next.0 >= self.shape.0 || self.next.1 >= self.shape.1
    }

    /// Passes over `count` positions, a column at a time.
    pub(super) fn pass(&mut self, mut count: u64) {
        while !self.is_done() {
            let left = self.shape.0 - self.next.0;
            if count < left {
                self.next.0 += count;
                break;
            }
            count -= left;
            self.start_column(self.next.1 + 1);
        }
    }
}

impl Iterator for Positions {
    type Item = (u64, u64);

    #[inline]
    fn next(&mut self) -> Option<(u64, u64)> {
        let position = (!self.is_done()).then_some(self.next);
        self.pass(1);
        position
    }
}
