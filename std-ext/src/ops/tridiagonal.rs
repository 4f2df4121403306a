//! Elimination in many tridiagonal systems at once.
//!
//! Every loop here runs across the systems, with a selection where one system would branch, so
//! that the compiler turns it into vector instructions.

use std::hint::select_unpredictable as select;
use std::ops::Range;

use crate::runtime::shared::Shared;
use crate::runtime::vector::{Vectors, prefetch};
use crate::{Interleaved, Scalar};

/// The most systems in a group: enough for long runs of memory, and few enough for the cache.
pub(super) const MOST_SYSTEMS: usize = 128;

/// Neighbouring systems of a batch, which has at least one row.
pub(super) struct Systems<'a, T> {
    pub(super) layout: Interleaved,
    pub(super) systems: Range<usize>,
    pub(super) diagonals: [&'a [T]; 3],
    pub(super) x: Shared<'a, T>,
    pub(super) pivoting: bool,
    pub(super) vectors: Vectors,
}

impl<T: Scalar> Systems<'_, T> {
    /// Solves the regular systems, and returns the first singular one with its row. `workspace`
    /// has four elements for each row of each system.
    ///
    /// # Safety
    /// No other thread may use the elements of `x` that belong to these systems.
    pub(super) unsafe fn solve(&self, workspace: &mut [T]) -> Option<(usize, usize)> {
        let (rows, len) = (self.layout.rows(), self.systems.len());
        let at = |row: usize| row * self.layout.stride() + self.systems.start;
        let [lower, main, upper] =
            self.diagonals.map(|diagonal| move |row| &diagonal[at(row)..][..len]);
        // SAFETY: the caller gave these elements to this thread, and no two results live at once.
        let x = |row| unsafe { self.x.part(at(row)..at(row) + len) };
        let zeros = &[T::ZERO; MOST_SYSTEMS][..len];
        let upper = |row| if row + 1 < rows { upper(row) } else { zeros };
        let workspace = &mut workspace[..4 * len * rows];

        self.vectors.run(
            #[inline(always)]
            || {
                // What is left of the row that was not the pivot: two coefficients and the right side.
                let mut open = [[T::ZERO; MOST_SYSTEMS]; 3];
                let [first, second, rest] = open.each_mut().map(|part| &mut part[..len]);
                first.copy_from_slice(main(0));
                second.copy_from_slice(upper(0));
                rest.copy_from_slice(x(0));
                let mut zero_pivot = [usize::MAX; MOST_SYSTEMS];
                for (row, factored) in workspace.chunks_exact_mut(4 * len).enumerate() {
                    let (pivots, next) = (quarters(factored), row + 1);
                    for line in (0..len).step_by(64 / size_of::<T>()) {
                        self.diagonals.iter().for_each(|all| {
                            prefetch(all, at(row) + 3 * self.layout.stride() + line);
                        });
                    }
                    let below = if next < rows {
                        [lower(next), main(next), upper(next), x(next)]
                    } else {
                        [zeros; 4]
                    };
                    if eliminate(self.pivoting, first, second, rest, below, pivots) {
                        for (found, &pivot) in zero_pivot.iter_mut().zip(&factored[..len]) {
                            *found = if pivot == T::ZERO { row.min(*found) } else { *found };
                        }
                    }
                }

                let (mut next, mut after) = (first, second);
                next.fill(T::ZERO);
                after.fill(T::ZERO);
                for (row, factored) in workspace.chunks_exact_mut(4 * len).enumerate().rev() {
                    substitute(quarters(factored), next, after, &zero_pivot[..len], x(row));
                    std::mem::swap(&mut next, &mut after);
                }
                self.systems.clone().zip(zero_pivot).find(|&(_, row)| row != usize::MAX)
            },
        )
    }
}

#[inline(always)]
fn quarters<T>(array: &mut [T]) -> [&mut [T]; 4] {
    let mut quarters = array.chunks_exact_mut(array.len() / 4);
    [(); 4].map(|()| quarters.next().unwrap_or_default())
}

/// Chooses between the open row and the one `below`, stores the choice in `pivots`, and leaves
/// the other one open. Returns whether any pivot is zero.
#[inline(always)]
fn eliminate<T: Scalar>(
    pivoting: bool,
    first: &mut [T],
    second: &mut [T],
    rest: &mut [T],
    below: [&[T]; 4],
    pivots: [&mut [T]; 4],
) -> bool {
    let len = first.len();
    let (second, rest) = (&mut second[..len], &mut rest[..len]);
    let ([b0, b1, b2, b3], [p0, p1, p2, p3]) = (below, pivots);
    let (b0, b1, b2, b3) = (&b0[..len], &b1[..len], &b2[..len], &b3[..len]);
    let (p0, p1, p2, p3) = (&mut p0[..len], &mut p1[..len], &mut p2[..len], &mut p3[..len]);
    let mut any_zero = false;
    for i in 0..len {
        let swap = pivoting & (first[i].size() < b0[i].size());
        let pair = |open: T, below: T| (select(swap, below, open), select(swap, open, below));
        let ((u0, v0), (u1, v1)) = (pair(first[i], b0[i]), pair(second[i], b1[i]));
        let ((u2, v2), (u3, v3)) = (pair(T::ZERO, b2[i]), pair(rest[i], b3[i]));
        let factor = v0.over(u0);
        (first[i], second[i], rest[i]) = (v1 - factor * u1, v2 - factor * u2, v3 - factor * u3);
        (p0[i], p1[i], p2[i], p3[i]) = (u0, u1, u2, u3);
        any_zero |= u0 == T::ZERO;
    }
    any_zero
}

/// Finds one row's unknowns from the `next` ones and those `after`, which they replace.
#[inline(always)]
fn substitute<T: Scalar>(
    pivots: [&mut [T]; 4],
    next: &[T],
    after: &mut [T],
    zero_pivot: &[usize],
    x: &mut [T],
) {
    let (len, [p0, p1, p2, p3]) = (x.len(), pivots);
    let (p0, p1, p2, p3) = (&p0[..len], &p1[..len], &p2[..len], &p3[..len]);
    let (next, after, zero_pivot) = (&next[..len], &mut after[..len], &zero_pivot[..len]);
    for i in 0..len {
        after[i] = (p3[i] - p1[i] * next[i] - p2[i] * after[i]).over(p0[i]);
        x[i] = select(zero_pivot[i] == usize::MAX, after[i], x[i]);
    }
}
