//! Rows that need the same unknowns, as those of one node of a mesh do.

use crate::Error;
use crate::analysis::RowList;
use crate::runtime::allocator::Allocator;

/// The most rows in a group.
const TALLEST: usize = 4;

/// Neighbouring rows, each of which needs what the first needs, and all the rows before it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Group {
    /// The row that is solved first.
    pub(super) first: u32,
    pub(super) height: u32,
}

/// The rows of a strict triangle in groups, which are numbered from the top.
pub(super) struct Groups {
    pub(super) groups: Vec<Group>,
    /// The groups that each group needs.
    pub(super) needs: RowList,
}

impl Groups {
    /// `None` if groups would spare the sorted `a` less than a quarter of its column indices.
    pub(super) fn find(
        a: &RowList,
        forward: bool,
        allocator: &mut Allocator,
    ) -> Result<Option<Self>, Error> {
        let shared = |group: Group| a.cols_of(group.first as usize);
        let (count, len) = scan(a, forward)
            .fold((0, 0), |(count, len), group| (count + 1, len + shared(group).len()));
        if len >= a.cols.len() / 4 * 3 {
            return Ok(None);
        }
        let groups = allocator.collect(count, scan(a, forward))?;
        let numbers =
            (0..).zip(&groups).flat_map(|(number, group)| (0..group.height).map(move |_| number));
        let group_of: Vec<u32> = allocator.collect(a.shape.0, numbers)?;
        let (mut offsets, mut cols) =
            (allocator.with_capacity(count + 1)?, allocator.with_capacity(len)?);
        offsets.push(0);
        for &group in &groups {
            cols.extend(shared(group).iter().map(|&col| group_of[col as usize]));
            offsets.push(cols.len() as u32);
        }
        let needs = RowList { shape: (count, count), offsets, cols, sources: Vec::new() };
        Ok(Some(Self { groups, needs }))
    }
}

fn scan(a: &RowList, forward: bool) -> impl Iterator<Item = Group> {
    // Whether a row and the one above it differ only in that one of them needs the other.
    let joins = move |row: usize| match (a.cols_of(row - 1), a.cols_of(row)) {
        (above, [rest @ .., last]) if forward => *last as usize == row - 1 && rest == above,
        ([first, rest @ ..], below) if !forward => *first as usize == row && rest == below,
        _ => false,
    };
    let mut top = 0;
    std::iter::from_fn(move || {
        let limit = a.shape.0.min(top + TALLEST);
        let end = (top + 1..limit).find(|&row| !joins(row)).unwrap_or(limit);
        let rows = std::mem::replace(&mut top, end)..end;
        let first = if forward { rows.clone().next() } else { rows.clone().next_back() }?;
        Some(Group { first: first as u32, height: rows.len() as u32 })
    })
}

impl Group {
    /// The row that is solved after `before` others of the group.
    #[inline(always)]
    pub(super) fn row(first: usize, before: usize, forward: bool) -> usize {
        if forward { first + before } else { first - before }
    }

    /// Appends the columns that the rows share, with the most recently solved last, and the sources:
    /// a source of each row for each of those columns, and then the rest of each row.
    pub(super) fn lay_out(
        self,
        a: &RowList,
        forward: bool,
        cols: &mut Vec<u32>,
        sources: &mut Vec<u32>,
    ) {
        let (first, height) = (self.first as usize, self.height as usize);
        let spans: [_; TALLEST] = std::array::from_fn(|before| {
            let row = Self::row(first, before.min(height - 1), forward);
            a.span(row)
        });
        let entry = |before: usize, number: usize| match forward {
            true => spans[before].start + number,
            false => spans[before].end - 1 - number,
        };
        let len = spans[0].len();
        cols.extend((0..len).map(|number| a.cols[entry(0, number)]));
        match height {
            1 => sources.extend((0..len).map(|number| a.sources[entry(0, number)])),
            _ => (0..len).for_each(|number| {
                sources.extend((0..height).map(|before| a.sources[entry(before, number)]));
            }),
        }
        for before in 1..height {
            sources.extend((len..len + before).map(|number| a.sources[entry(before, number)]));
        }
    }
}
