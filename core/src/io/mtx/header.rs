//! The banner and the size line of a file.

use super::{Banner, Cause, Field, Layout, Object, Positions};
use crate::Symmetry;

/// A banner and the sizes that go with it. Its counts are unchecked until the data has been read.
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

    pub(super) fn recounted(self, entries: u64) -> Self {
        Self::new(self.banner, self.shape, entries).unwrap_or(self)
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
    pub const fn indices_per_entry(&self) -> usize {
        match (self.layout(), self.object()) {
            (Layout::Array, _) => 0,
            (Layout::Coordinate, Object::Vector) => 1,
            (Layout::Coordinate, Object::Matrix) => 2,
        }
    }

    /// The position of each value in an array with this shape and symmetry.
    pub fn positions(&self) -> Positions {
        Positions::new(self.shape, self.symmetry())
    }
}
