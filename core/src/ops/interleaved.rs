//! The layout of a batch of banded systems, stored row by row across the systems.

use crate::{Array, Error};

/// The layout of a batch of banded systems: row `i` of system `s` stands at `i * stride + s`, in
/// every diagonal and in the right-hand sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Interleaved {
    rows: usize,
    count: usize,
    stride: usize,
}

impl Interleaved {
    /// `count` systems of `rows` rows each, without gaps.
    pub const fn new(rows: usize, count: usize) -> Self {
        Self { rows, count, stride: count }
    }

    /// `count` systems of `rows` rows each, whose rows start `stride` elements apart.
    ///
    /// # Errors
    /// `stride` is less than `count`.
    pub const fn with_stride(rows: usize, count: usize, stride: usize) -> Result<Self, Error> {
        if stride < count {
            return Err(Error::Stride { least: count, found: stride });
        }
        Ok(Self { rows, count, stride })
    }

    /// The number of rows of each system.
    pub const fn rows(&self) -> usize {
        self.rows
    }

    /// The number of systems.
    pub const fn count(&self) -> usize {
        self.count
    }

    /// How far apart the rows start.
    pub const fn stride(&self) -> usize {
        self.stride
    }

    /// The position of `row` of `system` in each array.
    #[inline]
    pub const fn slot(&self, row: usize, system: usize) -> usize {
        row * self.stride + system
    }

    /// The least length of a diagonal and of the right-hand sides.
    pub const fn slots(&self) -> usize {
        match (self.rows, self.count) {
            (0, _) | (_, 0) => 0,
            (rows, count) => (rows - 1).saturating_mul(self.stride).saturating_add(count),
        }
    }

    /// The length of the workspace of [`gtsv_interleaved`](crate::gtsv_interleaved).
    pub const fn gtsv_workspace(&self) -> usize {
        self.rows.saturating_mul(4)
    }

    /// The length of the workspace of [`gpsv_interleaved`](crate::gpsv_interleaved).
    pub const fn gpsv_workspace(&self) -> usize {
        self.rows.saturating_mul(6)
    }

    /// Checks the lengths of the diagonals and of the right-hand sides.
    ///
    /// # Errors
    /// [`Error::Length`] if one is too short.
    pub fn check_arrays(&self, diagonals: &[usize], x: usize) -> Result<(), Error> {
        diagonals.iter().try_for_each(|&len| Array::Diagonal.check_room(self.slots(), len))?;
        Array::X.check_room(self.slots(), x)
    }
}
