//! The stencil that couples each point of a grid with all of its neighbours.

use crate::Entry;

/// Counts through the points like an odometer, and for each through its neighbours.
#[derive(Clone, Debug)]
pub(super) struct Stencil {
    grid: [usize; 3],
    diagonal: f64,
    point: [usize; 3],
    neighbour: [usize; 3],
    done: bool,
}

impl Stencil {
    pub(super) fn new(grid: [usize; 3], diagonal: f64) -> Self {
        Self { grid, diagonal, point: [0; 3], neighbour: [0; 3], done: grid.contains(&0) }
    }

    fn number(&self, [x, y, z]: [usize; 3]) -> usize {
        (z * self.grid[1] + y) * self.grid[0] + x
    }

    fn first_neighbour(&self) -> [usize; 3] {
        self.point.map(|at| at.saturating_sub(1))
    }
}

/// Steps to the next position of the box from `first` up to `end`, unless this was the last.
#[inline]
fn advance(position: &mut [usize; 3], first: [usize; 3], end: [usize; 3]) -> bool {
    position.iter_mut().zip(first).zip(end).any(|((at, first), end)| {
        let inside = *at + 1 < end;
        *at = if inside { *at + 1 } else { first };
        inside
    })
}

impl Iterator for Stencil {
    type Item = Entry<[f64; 2]>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.done {
            return None;
        }
        let (row, col) = (self.number(self.point), self.number(self.neighbour));
        let (first, mut end) = (self.first_neighbour(), self.grid);
        for (end, at) in end.iter_mut().zip(self.point) {
            *end = at.saturating_add(2).min(*end);
        }
        if !advance(&mut self.neighbour, first, end) {
            self.done = !advance(&mut self.point, [0; 3], self.grid);
            self.neighbour = self.first_neighbour();
        }
        Some(Entry { row, col, value: [if row == col { self.diagonal } else { -1.0 }, 0.0] })
    }
}
