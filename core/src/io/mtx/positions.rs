//! The order of the values in an array file.

use core::iter::FusedIterator;

use crate::Symmetry;

/// The rows and columns, counted from zero, of the values in an array file.
#[derive(Clone, Debug)]
pub struct Positions {
    pub(super) shape: (u64, u64),
    pub(super) symmetry: Symmetry,
    pub(super) next: (u64, u64),
}

impl Positions {
    pub(super) fn new(shape: (u64, u64), symmetry: Symmetry) -> Self {
        Self { shape, symmetry, next: top_of_column(0, symmetry) }
    }

    fn is_done(&self) -> bool {
        self.next.0 >= self.shape.0 || self.next.1 >= self.shape.1
    }

    /// The position after the next, which must lie in the matrix.
    #[inline]
    pub(super) fn following(&self) -> (u64, u64) {
        match self.next {
            (row, col) if row + 1 < self.shape.0 => (row + 1, col),
            (_, col) => top_of_column(col + 1, self.symmetry),
        }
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
            self.next = top_of_column(self.next.1 + 1, self.symmetry);
        }
    }
}

#[inline]
fn top_of_column(col: u64, symmetry: Symmetry) -> (u64, u64) {
    match symmetry {
        Symmetry::General => (0, col),
        Symmetry::SkewSymmetric => (col.saturating_add(1), col),
        _ => (col, col),
    }
}

impl Iterator for Positions {
    type Item = (u64, u64);

    #[inline]
    fn next(&mut self) -> Option<(u64, u64)> {
        let following = (!self.is_done()).then(|| self.following())?;
        Some(core::mem::replace(&mut self.next, following))
    }
}

impl FusedIterator for Positions {}
