//! Finding the groups of one panel.

use std::ops::Range;

use super::{Kind, LANES, Panel, Run};
use crate::analysis::Rows;
use crate::runtime::vector::Vectors;

/// Longer rows keep their order: one misprediction hardly shows in them.
const LONGEST_SORTED: usize = 127;
/// Longer rows fill vectors by themselves.
const LONGEST_SLICED: usize = 24;
/// Shorter rows gain more from a slice than from sharing their columns.
const SHORTEST_BLOCK: usize = 8;

pub(super) fn into_groups(a: Rows<'_>, rows: Range<usize>, vectors: Vectors) -> Panel {
    let (first, entries) = (rows.start, a.start(rows.start)..a.start(rows.end));
    let key_of =
        |kind: Kind, len: usize| kind as usize * (LONGEST_SORTED + 1) + len.min(LONGEST_SORTED);

    // A counting sort by kind and length.
    let mut places = [0_u16; Kind::ALL.len() * (LONGEST_SORTED + 1)];
    let (mut found, mut row) = (Vec::with_capacity(rows.len()), first);
    while row < rows.end {
        let span = a.span(row);
        let kind = kind_at(a, row..rows.end, span.clone());
        let key = key_of(kind, span.len());
        places[key] += 1;
        found.push((key as u16, (row - first) as u16));
        row += kind.height();
    }
    let (counts, mut next) = (places, 0);
    places.iter_mut().for_each(|place| next += std::mem::replace(place, next));
    let mut order = vec![0; found.len()];
    for (key, row) in found {
        let place = &mut places[usize::from(key)];
        (order[usize::from(*place)], *place) = (row, *place + 1);
    }

    let (mut runs, mut rest) = (Vec::new(), &order[..]);
    for (key, count) in counts.into_iter().enumerate().filter(|&(_, count)| count > 0) {
        let (kind, len) = (Kind::ALL[key / (LONGEST_SORTED + 1)], key % (LONGEST_SORTED + 1));
        let rows = rest.split_off(..usize::from(count)).unwrap_or_default();
        if len == LONGEST_SORTED {
            let len = |&row: &u16| a.span(first + usize::from(row)).len();
            runs.extend(rows.iter().map(|row| Run { kind, count: 1, len: len(row) }));
        } else if kind == Kind::Single && len <= LONGEST_SLICED {
            runs.push(Run { kind: Kind::Slice, count: count / LANES as u16, len });
            runs.push(Run { kind, count: count % LANES as u16, len });
        } else {
            runs.push(Run { kind, count, len });
        }
    }
    runs.retain(|run| run.count > 0);
    let reach = reach(&a.cols[entries.clone()], a.base as u32, vectors);
    Panel { rows, entries: entries.len(), runs, order, reach, cols: 0..0 }
}

/// The tallest group that starts at the first of `rows`, whose entries are `span`.
#[inline(always)]
fn kind_at(a: Rows<'_>, rows: Range<usize>, span: Range<usize>) -> Kind {
    let (len, cols) = (span.len(), &a.cols[span.clone()]);
    // Most rows of an irregular matrix fail one test that has no branch of its own.
    let step = |at: usize| a.cols.get(span.end + at).map_or(2, |next| next.wrapping_sub(cols[at]));
    if len == 0 || (step(0) > 1) | (step(0) != step(len - 1)) | (step(0) != step(len / 2)) {
        return Kind::Single;
    }
    let shift = step(0);
    let follows = |number: usize| {
        number < rows.len()
            && a.start(rows.start + number + 1) == span.start + (number + 1) * len
            && {
                let next = &a.cols[span.start + number * len..][..len];
                let moved = number as u32 * shift;
                cols.iter()
                    .zip(next)
                    .fold(true, |all, (col, next)| all & (col.wrapping_add(moved) == *next))
            }
    };
    match shift {
        1 if (1..LANES).rev().all(follows) => Kind::Diagonal,
        0 if len >= SHORTEST_BLOCK && follows(1) => match follows(2) {
            // Four rows are better as two pairs.
            true if !follows(3) || follows(4) => Kind::Triple,
            _ => Kind::Pair,
        },
        _ => Kind::Single,
    }
}

/// From the least of `cols` to the greatest, counted from zero.
fn reach(cols: &[u32], base: u32, vectors: Vectors) -> Range<usize> {
    let widen = |(least, most): (u32, u32), col: &u32| {
        (least.min(col.wrapping_sub(base)), most.max(col.wrapping_sub(base)))
    };
    let (least, most) = vectors.run(
        #[inline(always)]
        || cols.iter().fold((u32::MAX, 0), widen),
    );
    if cols.is_empty() { 0..0 } else { least as usize..(most as usize).saturating_add(1) }
}
