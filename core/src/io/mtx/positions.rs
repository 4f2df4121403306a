//! The order of the values in an array file.

use core::iter::FusedIterator;

use crate::Symmetry;

/// The rows and columns, counted from zero, of the values in an array file.
#[derive(Clone, Debug)]
pub struct Positions {
    shape: (u64, u64),
    symmetry: Symmetry,
    next: (u64, u64),
}

impl Positions {
    pub(super) fn new(shape: (u64, u64), symmetry: Symmetry) -> Self {
        let mut positions = Self { shape, symmetry, next: (0, 0) };
        positions.start_column(0);
        positions
    }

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

impl FusedIterator for Positions {}
