//! The elimination tree, from which the pattern of `L` follows.
//!
//! Row `k` of `L` has an entry at each step on the paths that lead up the tree, from the entries in
//! row `k` of the permuted matrix to `k` itself.

use core::iter;

use super::analysis::{LdltAnalysis, LdltSizes, cut};
use crate::descriptor::FillMode;
use crate::matrix::group::Groups;
use crate::matrix::pairs::pairs;
use crate::solvers::checked::{get, order, replace};
use crate::{Array, Entry, Error, Index, SparsePattern};

/// A step that is not known yet, or the parent of a root.
const NONE: usize = usize::MAX;

/// The first half of an `LDLᵀ` analysis. It gives the [`sizes`](Self::sizes) of the second half and
/// of the factor, before room is found for either.
#[derive(Debug)]
pub struct EliminationTree<'w> {
    sizes: LdltSizes,
    triangle: FillMode,
    /// The entries of the permuted lower triangle, by rows.
    entries: Groups<'w>,
    order: &'w [usize],
    /// The number of entries in each column of `L`.
    counts: &'w mut [usize],
    paths: Paths<'w>,
}

impl<'w> EliminationTree<'w> {
    /// The length of the workspace for a pattern with these numbers of rows and of value slots.
    pub const fn workspace(rows: usize, slots: usize) -> usize {
        rows.saturating_mul(4).saturating_add(Groups::workspace(rows, slots))
    }

    /// Builds the tree of the symmetric matrix that has this `triangle` of `pattern`. The other
    /// triangle is not read. Entries may come in any order, repeats add up, and a diagonal entry
    /// that is not stored is zero.
    ///
    /// Element `k` of `permutation` is the row to eliminate `k`th, counted from zero.
    ///
    /// # Errors
    /// The pattern is not square, `permutation` is [not one](Error::NotPermutation) of its rows,
    /// `workspace` is too short, or `L` has more entries than `usize` can count.
    pub fn new(
        pattern: &impl SparsePattern,
        triangle: FillMode,
        permutation: &[impl Index],
        workspace: &'w mut [usize],
    ) -> Result<Self, Error> {
        let (rows, slots) = (order(pattern.shape())?, pattern.slots());
        Array::Rows.check_length(rows, permutation.len())?;
        let (expected, found) = (Self::workspace(rows, slots), workspace.len());
        let short = Error::Length { array: Array::Workspace, expected, found };
        let mut rest = workspace.get_mut(..expected).ok_or(short)?;
        let mut take = || rest.split_off_mut(..rows).ok_or(short);
        let (order, counts, parents, steps) = (take()?, take()?, take()?, take()?);

        steps.fill(NONE);
        for (position, (row, &given)) in order.iter_mut().zip(permutation).enumerate() {
            *row = given.to_usize();
            match steps.get_mut(*row) {
                Some(step @ &mut NONE) if Index::from_usize(*row) == Some(given) => {
                    *step = position;
                }
                _ => return Err(Error::NotPermutation { position }),
            }
        }

        let is_read = |entry: &Entry<usize>| match triangle {
            FillMode::Lower => entry.row >= entry.col,
            FillMode::Upper => entry.row <= entry.col,
        };
        let a_entries = pattern.positions().filter(is_read).count();
        let walk = |visit: &mut dyn FnMut(usize, usize, usize)| {
            pattern.positions().filter(is_read).for_each(|Entry { row, col, value: slot }| {
                let (row, col) = (get(steps, row), get(steps, col));
                visit(row.max(col), row.min(col), slot);
            });
        };
        let entries = Groups::build(rows, a_entries, &walk, false, rest)?;

        let sizes = LdltSizes { rows, slots, a_entries, l_entries: 0 };
        let paths = Paths { parents, visited: steps };
        Self { sizes, triangle, entries, order, counts, paths }.counted()
    }

    /// Finds each step's parent, and counts the entries of `L`.
    fn counted(mut self) -> Result<Self, Error> {
        self.paths.parents.fill(NONE);
        self.paths.visited.fill(NONE);
        self.counts.fill(0);
        for step in 0..self.sizes.rows {
            for (_, from) in self.entries.lane(step) {
                for col in self.paths.climb(from, step) {
                    replace(self.counts, col, get(self.counts, col) + 1);
                }
            }
        }
        let total = self.counts.iter().try_fold(0usize, |sum, &count| sum.checked_add(count));
        self.sizes.l_entries = total.ok_or(Error::IndexOverflow)?;
        Ok(self)
    }

    /// The sizes of the analysis and of the factor.
    pub fn sizes(&self) -> LdltSizes {
        self.sizes
    }

    /// Writes the analysis to the first [`LdltSizes::analysis_len`] of `indices`.
    ///
    /// # Errors
    /// [`Error::IndexOverflow`] if `I` cannot count the entries of the matrix or of `L`, and
    /// [`Error::Length`] if `indices` is too short.
    pub fn analyse<I: Index>(self, indices: &mut [I]) -> Result<LdltAnalysis<'_, I>, Error> {
        let Self { sizes, triangle, entries, order, counts, mut paths } = self;
        if sizes.rows.max(sizes.slots).max(sizes.l_entries) > I::LIMIT {
            return Err(Error::IndexOverflow);
        }
        Array::Workspace.check_room(sizes.analysis_len(), indices.len())?;
        let indices = indices.get_mut(..sizes.analysis_len()).unwrap_or_default();
        indices.fill(I::default());
        cut!(&mut *indices, sizes, split_at_mut_checked
            => steps, a_ends, a, row_ends, rows, col_ends, cols);
        let (a, rows) = (a.as_chunks_mut().0, rows.as_chunks_mut().0);

        steps.iter_mut().zip(order).for_each(|(to, &row)| *to = I::truncate(row));

        // The entries of the matrix, from rows to columns.
        let a_next = a_ends.get_mut(1..).unwrap_or_default();
        entries.walk(|_, col, _| _ = advance(a_next, col));
        counts_to_starts(a_next);
        entries.walk(|step, col, slot| {
            replace(a, advance(a_next, col), [get(steps, step), I::truncate(slot)]);
        });

        // The columns of L, which name their rows by step for now.
        let col_next = col_ends.get_mut(1..).unwrap_or_default();
        col_next.iter_mut().zip(&*counts).for_each(|(to, &count)| *to = I::truncate(count));
        counts_to_starts(col_next);
        counts.fill(0);
        paths.visited.fill(NONE);
        entries.walk(|step, from, _| {
            for col in paths.climb(from, step) {
                replace(cols, advance(col_next, col), I::truncate(step));
                advance(counts, step);
            }
        });

        // The rows of L. In ascending order, they read its values from first to last.
        counts_to_starts(counts);
        for (col, [start, end]) in pairs(col_ends).enumerate() {
            for slot in start.to_usize()..end.to_usize() {
                let step = get(cols, slot).to_usize();
                replace(rows, advance(counts, step), [I::truncate(col), I::truncate(slot)]);
                replace(cols, slot, get(steps, step));
            }
        }

        let pattern_from = |[col, slot]: [I; 2]| {
            cols.get(slot.to_usize()..get(col_ends, col.to_usize() + 1).to_usize())
        };
        let mut start = 0;
        for (step, &end) in counts.iter().enumerate() {
            for (list, width) in [(1, 4), (2, 2), (3, 1)] {
                let ungrouped = rows.get_mut(start..end).unwrap_or_default();
                start += group(ungrouped, width, |a, b| pattern_from(a) == pattern_from(b));
                replace(row_ends, 3 * step + list, I::truncate(start));
            }
        }
        LdltAnalysis::from_raw(sizes, triangle, indices)
    }
}

/// Turns each count into the start of its list. Placing the entries then moves that to the end.
fn counts_to_starts<I: Index>(counts: &mut [I]) {
    let mut start = 0;
    for count in counts {
        start += core::mem::replace(count, I::truncate(start)).to_usize();
    }
}

/// Adds one to a count, and gives what it was.
fn advance<I: Index>(counts: &mut [I], at: usize) -> usize {
    replace(counts, at, I::truncate(get(counts, at).to_usize() + 1)).to_usize()
}

/// Moves runs of `width` neighbours that are `alike` to the front, and counts their items.
fn group<T: Copy + Default>(items: &mut [T], width: usize, alike: impl Fn(T, T) -> bool) -> usize {
    let (mut grouped, mut run) = (0, 0);
    for at in 0..items.len() {
        run = if run > 0 && alike(get(items, at - 1), get(items, at)) { run + 1 } else { 1 };
        if run == width {
            for from in at + 1 - width..at + 1 {
                let displaced = replace(items, grouped, get(items, from));
                replace(items, from, displaced);
                grouped += 1;
            }
            run = 0;
        }
    }
    grouped
}

/// Walks up the tree, passing each step once for each row of `L`.
#[derive(Debug)]
struct Paths<'w> {
    parents: &'w mut [usize],
    /// The last row of `L` whose paths passed each step.
    visited: &'w mut [usize],
}

impl Paths<'_> {
    /// The steps from `from` up to `row` that no other path of that row has passed. A step without
    /// a parent becomes a child of `row`. Rows must be taken in ascending order.
    fn climb(&mut self, mut from: usize, row: usize) -> impl Iterator<Item = usize> {
        iter::from_fn(move || {
            if from >= row || replace(self.visited, from, row) == row {
                return None;
            }
            let parent = self.parents.get_mut(from)?;
            *parent = row.min(*parent);
            Some(core::mem::replace(&mut from, *parent))
        })
    }
}
