//! The analysis for a multifrontal factorisation.
//!
//! A *front* is a dense matrix: the pivots of one supernode, and the later rows that they touch. It
//! sums its entries of `A` and the *updates* of its children, eliminates its pivots, and hands what
//! is left to its parent as an update.

mod supernodes;
mod tree;

use std::ops::Range;

pub(crate) use tree::Tree;

use super::rows::Rows;
use crate::runtime::allocator::Allocator;
use crate::{Entry, Error, PermutationVec};
use tree::NONE;

#[derive(Clone, Debug, Default)]
pub(crate) struct Front {
    /// Its pivots, in the order of elimination.
    pub(crate) pivots: Range<usize>,
    /// Its subtree runs from this front to itself.
    pub(crate) first: usize,
    below: Range<usize>,
    entries: Range<usize>,
}

impl Front {
    /// The number of rows below the pivots.
    pub(crate) fn rest(&self) -> usize {
        self.below.len()
    }

    pub(crate) fn height(&self) -> usize {
        self.pivots.len() + self.rest()
    }
}

/// The fronts of one pattern, each after its children.
#[derive(Debug)]
pub(crate) struct Fronts {
    /// The rows in the order of elimination, which numbers everything else.
    pub(crate) order: PermutationVec,
    pub(crate) list: Vec<Front>,
    below: Vec<u32>,
    /// The place of each row of `below` in the parent's front.
    in_parent: Vec<u32>,
    /// The place in its front, and the slot, of each entry that is read.
    entries: Vec<Entry<u32, u32>>,
}

/// What a factorisation reads of a matrix.
#[derive(Clone, Copy)]
pub(crate) enum Reading<'a> {
    /// What lies on and below the diagonal, once it is ordered. The pattern must be symmetric.
    Lower,
    /// All of it. Each column is eliminated with the row that is given for it.
    Matched(&'a [u32]),
}

impl Fronts {
    pub(crate) fn new(
        tree: &Tree,
        a: Rows<'_>,
        reading: Reading<'_>,
        allocator: &mut Allocator,
    ) -> Result<Self, Error> {
        let (order, list, owners) = numbered(tree, allocator)?;
        let rows = list.last().map_or(0, |front| front.below.end);
        let (below, in_parent) = (allocator.with_capacity(rows)?, allocator.zeros(rows)?);
        let mut fronts = Self { order, list, below, in_parent, entries: Vec::new() };
        fronts.sort_entries(a, reading, &owners, allocator)?;
        fronts.list_rows(owners);
        Ok(fronts)
    }

    /// Gives each entry to the front that eliminates its row or its column, whichever is first.
    fn sort_entries(
        &mut self,
        a: Rows<'_>,
        reading: Reading<'_>,
        owners: &[u32],
        allocator: &mut Allocator,
    ) -> Result<(), Error> {
        let Self { order, list, entries, .. } = self;
        let positions = order.positions();
        let entries_of = |row: usize| {
            let (row, slots) = (positions[row], a.span(row));
            (slots.start as u32..).zip(&a.cols[slots]).filter_map(move |(value, &col)| {
                let (col, reads_all) = match reading {
                    Reading::Lower => (positions[col as usize], false),
                    Reading::Matched(rows) => (positions[rows[col as usize] as usize], true),
                };
                let owner = || owners[row.min(col) as usize] as usize;
                (reads_all || row >= col).then(|| (owner(), Entry { row, col, value }))
            })
        };
        let all = || (0..owners.len()).flat_map(entries_of);
        all().for_each(|(owner, _)| list[owner].entries.end += 1);
        let mut end = 0;
        for front in list.iter_mut() {
            end += std::mem::replace(&mut front.entries, end..end).end;
        }
        *entries = allocator.filled(end, Entry { row: 0, col: 0, value: 0 })?;
        all().for_each(|(owner, entry)| {
            entries[list[owner].entries.end] = entry;
            list[owner].entries.end += 1;
        });
        Ok(())
    }

    /// Finds the rows of each front, and then the places in it of all that it sums.
    fn list_rows(&mut self, mut places: Vec<u32>) {
        let Self { list, below, in_parent, entries, .. } = self;
        places.fill(NONE);
        for (number, front) in list.iter().enumerate() {
            let entries = &mut entries[front.entries.clone()];
            let inherited = || children(list, number).flat_map(|child| list[child].below.clone());
            let mut add = |below: &mut Vec<u32>, row: u32| {
                if row as usize >= front.pivots.end && places[row as usize] == NONE {
                    places[row as usize] = 0;
                    below.push(row);
                }
            };
            inherited().for_each(|at| {
                let row = below[at];
                add(below, row);
            });
            entries.iter().for_each(|entry| add(below, entry.row.max(entry.col)));
            below[front.below.start..].sort();
            debug_assert_eq!(below.len(), front.below.end);
            let own = below[front.below.start..].iter().map(|&row| row as usize);
            let rows = front.pivots.clone().chain(own);
            (0..).zip(rows.clone()).for_each(|(place, row)| places[row] = place);
            inherited().for_each(|at| in_parent[at] = places[below[at] as usize]);
            for entry in entries {
                (entry.row, entry.col) = (places[entry.row as usize], places[entry.col as usize]);
            }
            rows.for_each(|row| places[row] = NONE);
        }
    }

    pub(crate) fn children(&self, front: usize) -> impl Iterator<Item = usize> + Clone {
        children(&self.list, front)
    }

    /// The rows of a front after its pivots, in ascending order.
    pub(crate) fn below(&self, front: &Front) -> &[u32] {
        &self.below[front.below.clone()]
    }

    pub(crate) fn in_parent(&self, front: &Front) -> &[u32] {
        &self.in_parent[front.below.clone()]
    }

    pub(crate) fn entries(&self, front: &Front) -> &[Entry<u32, u32>] {
        &self.entries[front.entries.clone()]
    }
}

fn children(list: &[Front], parent: usize) -> impl Iterator<Item = usize> + Clone {
    let before = move |front: usize| (front > list[parent].first).then(|| front - 1);
    std::iter::successors(before(parent), move |&child| before(list[child].first))
}

/// Makes the columns of each supernode neighbours. Gives their order, the fronts without their
/// entries, and the front of each column.
fn numbered(
    tree: &Tree,
    allocator: &mut Allocator,
) -> Result<(PermutationVec, Vec<Front>, Vec<u32>), Error> {
    let mut numbers = supernodes::tops(tree, allocator)?;
    let len = numbers.len();
    let tops = (0..len).filter(|&col| numbers[col] as usize == col);
    let tops: Vec<usize> = allocator.collect(tops.clone().count(), tops)?;
    let mut list = allocator.filled(tops.len(), Front { first: usize::MAX, ..Front::default() })?;
    let mut number = tops.len();
    for col in (0..len).rev() {
        let top = numbers[col] as usize;
        number -= usize::from(top == col);
        numbers[col] = if top == col { number as u32 } else { numbers[top] };
        list[numbers[col] as usize].pivots.end += 1;
    }

    let (mut cols, mut rows) = (0, 0);
    for (number, &top) in tops.iter().enumerate() {
        let (front, rest) = (&mut list[number], tree.counts[top] as usize - 1);
        cols += std::mem::replace(&mut front.pivots, cols..cols).end;
        (front.below, front.first, rows) =
            (rows..rows + rest, front.first.min(number), rows + rest);
        let first = front.first;
        if let Some(&parent) = numbers.get(tree.parents[top] as usize) {
            list[parent as usize].first = list[parent as usize].first.min(first);
        }
    }
    let (mut order, mut owners) = (allocator.zeros(len)?, allocator.zeros(len)?);
    for (&number, &row) in numbers.iter().zip(tree.order.order()) {
        let pivots = &mut list[number as usize].pivots;
        (order[pivots.end], owners[pivots.end]) = (row, number);
        pivots.end += 1;
    }
    Ok((PermutationVec::new(order, numbers)?, list, owners))
}
