//! The choice of a row for each column that makes the product of their entries largest.
//!
//! It is a bipartite matching of least cost, found by shortest augmenting paths (Duff and Koster).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::Error;
use crate::analysis::Rows;
use crate::runtime::allocator::Allocator;

const FREE: u32 = u32::MAX;
/// The cost of an entry that is zero, and the distance to a column that is not reached.
pub(super) const NEVER: u32 = u32::MAX;

/// The row of each column, for entries with these `costs`. If the pattern has no full matching,
/// the rows and the columns that are left over are paired in order.
pub(super) fn rows_of_cols(
    a: Rows<'_>,
    costs: &[u32],
    allocator: &mut Allocator,
) -> Result<Vec<u32>, Error> {
    let len = a.shape.0;
    let unseen = Column { row: FREE, price: 0, distance: u64::MAX, from: FREE, is_settled: false };
    let (cols, rows) = (allocator.filled(len, unseen)?, allocator.filled(len, (FREE, 0))?);
    let mut matching = Matching { a, costs, cols, rows, seen: Vec::new(), heap: BinaryHeap::new() };
    // Cheap rows go first, so that long paths are sought only for those that need one.
    (0..len).for_each(|row| matching.take_cheapest(row));
    for row in 0..len {
        if matching.rows[row].0 == FREE {
            matching.augment(row);
        }
    }
    let mut left = (0..).zip(&matching.rows).filter(|(_, row)| row.0 == FREE).map(|(row, _)| row);
    let row_of = |col: &Column| if col.row == FREE { left.next().unwrap_or(0) } else { col.row };
    allocator.collect(len, matching.cols.iter().map(row_of))
}

/// Cuts each cycle of a matching into swaps of two rows, which keep a symmetric pattern symmetric.
/// Each swap has a matched entry and its mirror image. The last row of an odd cycle stays in place.
pub(super) fn split_into_swaps(rows: &mut [u32]) {
    for start in 0..rows.len() {
        let mut first = start;
        while rows[rows[first] as usize] as usize != first {
            let second = rows[first] as usize;
            let next = std::mem::replace(&mut rows[second], first as u32) as usize;
            if next == start {
                break;
            } else if rows[next] as usize == start {
                rows[next] = next as u32;
            }
            first = next;
        }
    }
}

#[derive(Clone, Copy)]
struct Column {
    row: u32,
    price: u64,
    distance: u64,
    /// The row before it on the shortest path.
    from: u32,
    is_settled: bool,
}

/// An entry's cost plus its column's price is never below its row's allowance, and equals it if
/// the two are matched.
struct Matching<'a> {
    a: Rows<'a>,
    costs: &'a [u32],
    cols: Vec<Column>,
    /// The column and the allowance of each row.
    rows: Vec<(u32, u64)>,
    seen: Vec<u32>,
    /// Among equal distances, a free column comes first, and then the one seen first.
    heap: BinaryHeap<Reverse<(u64, bool, u32)>>,
}

impl Matching<'_> {
    fn take_cheapest(&mut self, row: usize) {
        let key = |&slot: &usize| {
            let col = self.a.cols[slot] as usize;
            (self.costs[slot], self.cols[col].row != FREE, col != row)
        };
        let Some(slot) = self.a.span(row).min_by_key(key) else { return };
        let (cost, is_taken, _) = key(&slot);
        self.rows[row].1 = cost.into();
        if cost != NEVER && !is_taken {
            let col = self.a.cols[slot];
            (self.cols[col as usize].row, self.rows[row].0) = (row as u32, col);
        }
    }

    /// Dijkstra's search from a free row to the nearest free column.
    fn augment(&mut self, root: usize) {
        self.reach_from(root, 0);
        while let Some(Reverse((distance, is_taken, number))) = self.heap.pop() {
            let col = self.seen[number as usize];
            let Column { row, is_settled, .. } = &mut self.cols[col as usize];
            if !is_taken {
                self.flip(root, col, distance);
                break;
            } else if !std::mem::replace(is_settled, true) {
                let row = *row as usize;
                self.reach_from(row, distance);
            }
        }
        // After a failure the columns stay settled: no later path could leave them either.
        self.seen.clear();
        self.heap.clear();
    }

    fn reach_from(&mut self, row: usize, distance: u64) {
        for slot in self.a.span(row).filter(|&slot| self.costs[slot] != NEVER) {
            let number = self.a.cols[slot];
            let col = &mut self.cols[number as usize];
            let slack = (u64::from(self.costs[slot]) + col.price).saturating_sub(self.rows[row].1);
            if !col.is_settled && distance + slack < col.distance {
                (col.distance, col.from) = (distance + slack, row as u32);
                self.heap.push(Reverse((col.distance, col.row != FREE, self.seen.len() as u32)));
                self.seen.push(number);
            }
        }
    }

    /// Moves the prices so that the path to `end` costs nothing, and matches along it.
    fn flip(&mut self, root: usize, mut end: u32, length: u64) {
        self.rows[root].1 += length;
        for &col in &self.seen {
            let col = &mut self.cols[col as usize];
            if std::mem::take(&mut col.is_settled) {
                col.price += length - col.distance;
                self.rows[col.row as usize].1 += length - col.distance;
            }
            col.distance = u64::MAX;
        }
        while let Some(col) = self.cols.get_mut(end as usize) {
            col.row = col.from;
            end = std::mem::replace(&mut self.rows[col.row as usize].0, end);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Settings;

    /// The least cost of matching the rows from `row` on to the columns that are not `taken`.
    fn least(costs: &[u32], len: usize, row: usize, taken: u32) -> u64 {
        let free = (0..len).filter(|col| taken >> col & 1 == 0);
        let with = |col: usize| {
            u64::from(costs[row * len + col]) + least(costs, len, row + 1, taken | 1u32 << col)
        };
        free.map(with).min().unwrap_or(0)
    }

    #[test]
    fn cycles_of_any_length_become_swaps() {
        let mut rows = [0, 2, 1, 4, 5, 3, 7, 8, 9, 6, 11, 12, 13, 14, 10];
        split_into_swaps(&mut rows);
        assert_eq!(rows, [0, 2, 1, 4, 3, 5, 7, 6, 9, 8, 11, 10, 13, 12, 14]);
    }

    #[test]
    fn no_other_matching_costs_less() {
        let mut rng = fastrand::Rng::with_seed(1);
        for len in (1..7).cycle().take(300) {
            let offsets: Vec<u32> = (0..=len).map(|row| (row * len) as u32).collect();
            let cols: Vec<u32> = (0..len * len).map(|slot| (slot % len) as u32).collect();
            let cost = |_| if rng.u8(..3) == 0 { NEVER } else { rng.u32(..20) };
            let costs: Vec<u32> = cols.iter().map(cost).collect();
            let a = Rows::new((len, len), 0, &offsets, &cols).unwrap();
            let rows = rows_of_cols(a, &costs, &mut Allocator::new(&Settings::new())).unwrap();
            assert!(crate::PermutationVec::try_from(rows.clone()).is_ok());
            let found: u64 =
                (0..len).map(|col| u64::from(costs[rows[col] as usize * len + col])).sum();
            let (best, never) = (least(&costs, len, 0, 0), u64::from(NEVER));
            assert!(if best < never { found == best } else { found / never == best / never });
        }
    }
}
