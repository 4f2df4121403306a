//! Panels whose rows are sorted into groups of one length, so that no loop's end is mispredicted.
//!
//! | Group | Rows | Columns stored | Values |
//! |---|---|---|---|
//! | Diagonal | Eight neighbours, each the one before moved right by one | The first row's | Interleaved |
//! | Slice | Any eight short ones | All, interleaved | Interleaved |
//! | Block | Two or three neighbours with the same columns, or one row | The first row's | Four of each row in turn |
//!
//! Nothing is padded. Columns count from the panel's least, in 16 bits if they can.

mod kernel;
mod sort;

use std::ops::Range;

use super::encoding::Encoding;
use crate::analysis::Rows;
use crate::runtime::allocator::Allocator;
use crate::runtime::tasks::{TASK_SIZE, cut, take_front};
use crate::runtime::vector::Vectors;
use crate::{Array, Error, Index, Scalar};

/// The rows of a diagonal or a slice.
const LANES: usize = 8;
/// The columns of a block whose values lie side by side.
const STEP: usize = 4;
/// More rows would give longer runs, but would reach further in `x` and `y`.
const PANEL_ROWS: usize = 2048;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Single,
    Pair,
    Triple,
    Diagonal,
    Slice,
}

impl Kind {
    const ALL: [Self; 5] = [Self::Single, Self::Pair, Self::Triple, Self::Diagonal, Self::Slice];

    const fn height(self) -> usize {
        match self {
            Self::Single => 1,
            Self::Pair => 2,
            Self::Triple => 3,
            Self::Diagonal | Self::Slice => LANES,
        }
    }

    /// The rows of a group whose numbers and columns are stored. The others follow from the first.
    const fn listed(self) -> usize {
        if matches!(self, Self::Slice) { LANES } else { 1 }
    }
}

/// `count` groups of one kind, whose rows have `len` entries.
#[derive(Clone, Copy, Debug)]
struct Run {
    kind: Kind,
    count: u16,
    len: usize,
}

#[derive(Debug)]
struct Panel {
    rows: Range<usize>,
    entries: usize,
    runs: Vec<Run>,
    /// The listed rows of each group in turn, counted from the panel's first.
    order: Vec<u16>,
    /// From the least column to the greatest.
    reach: Range<usize>,
    /// Its part of [`Grouped::cols`].
    cols: Range<usize>,
}

impl Panel {
    fn is_narrow(&self) -> bool {
        self.reach.len() <= 1 << u16::BITS
    }

    /// The kind, the length and the listed rows of each group.
    fn groups(&self) -> impl Iterator<Item = (Kind, usize, &[u16])> {
        let mut order = &self.order[..];
        self.runs.iter().flat_map(move |&Run { kind, count, len }| {
            let rows = order.split_off(..usize::from(count) * kind.listed()).unwrap_or_default();
            rows.chunks_exact(kind.listed()).map(move |rows| (kind, len, rows))
        })
    }

    fn list_cols<C: Index>(&self, a: Rows<'_>, mut cols: &mut [C]) {
        let least = (self.reach.start + a.base) as u32;
        let narrow = |col: u32| C::truncate((col - least) as usize);
        for (kind, len, rows) in self.groups() {
            let to = take_front(&mut cols, len * kind.listed());
            let row =
                |at: usize| &a.cols[a.start(self.rows.start + usize::from(rows[at]))..][..len];
            match kind {
                Kind::Slice => interleave(std::array::from_fn(row), narrow, to),
                _ => to.iter_mut().zip(row(0)).for_each(|(to, &col)| *to = narrow(col)),
            }
        }
    }
}

#[inline(always)]
fn interleave<A: Copy, B>(rows: [&[A]; LANES], convert: impl Fn(A) -> B, to: &mut [B]) {
    let to = to.as_chunks_mut::<LANES>().0;
    let rows = rows.map(|row| &row[..to.len()]);
    for (at, to) in to.iter_mut().enumerate() {
        *to = std::array::from_fn(|lane| convert(rows[lane][at]));
    }
}

/// Takes [`STEP`] items from each of `H` rows in turn, and at their end one from each.
#[inline(always)]
fn interleave_block<const H: usize, A: Copy, B>(
    block: &[A],
    convert: impl Fn(A) -> B,
    to: &mut [B],
) {
    let len = to.len() / H;
    let rows: [_; H] = std::array::from_fn(|row| block[row * len..][..len].as_chunks::<STEP>());
    let (steps, last) = to.split_at_mut(H * STEP * (len / STEP));
    for (at, to) in steps.as_chunks_mut::<STEP>().0.as_chunks_mut::<H>().0.iter_mut().enumerate() {
        for row in 0..H {
            to[row] = rows[row].0[at].map(&convert);
        }
    }
    for (at, to) in last.as_chunks_mut::<H>().0.iter_mut().enumerate() {
        for row in 0..H {
            to[row] = convert(rows[row].1[at]);
        }
    }
}

#[derive(Debug)]
pub(super) struct Grouped {
    /// The number of columns, which no entry reaches.
    width: usize,
    panels: Vec<Panel>,
    /// In a narrow panel, each word holds two.
    cols: Vec<u32>,
}

impl Grouped {
    pub(super) fn new(a: Rows<'_>, allocator: &mut Allocator) -> Result<Self, Error> {
        let (pool, vectors) =
            (allocator.settings().pool.clone(), Vectors::of(allocator.settings()));
        allocator.take(size_of::<u16>() as u64 * a.shape.0 as u64)?;
        let split = |rows: Range<usize>| {
            rows.clone().step_by(PANEL_ROWS).map(move |row| row..rows.end.min(row + PANEL_ROWS))
        };
        let weight = TASK_SIZE / PANEL_ROWS;
        let tasks = cut(a.shape.0, 2 * TASK_SIZE, |row| a.start(row).max(weight * row));
        let rows: Vec<_> = tasks.into_iter().flat_map(split).collect();
        let mut panels = pool.map(rows.into_iter(), |rows| sort::into_groups(a, rows, vectors));

        let mut words = 0;
        for panel in &mut panels {
            if panel.reach.end > a.shape.1 {
                let position = a.start(panel.rows.start);
                return Err(Error::BadIndex { array: Array::Cols, position });
            }
            let listed =
                panel.runs.iter().map(|run| usize::from(run.count) * run.kind.listed() * run.len);
            let len = listed.sum::<usize>().div_ceil(if panel.is_narrow() { 2 } else { 1 });
            (panel.cols, words) = (words..words + len, words + len);
        }
        let mut cols = allocator.zeros::<u32>(words)?;
        let mut rest = &mut cols[..];
        let parts = panels.iter().map(|panel| (panel, take_front(&mut rest, panel.cols.len())));
        pool.for_each(parts, |(panel, cols)| match panel.is_narrow() {
            true => panel.list_cols::<u16>(a, bytemuck::cast_slice_mut(cols)),
            false => panel.list_cols(a, cols),
        });
        Ok(Self { width: a.shape.1, panels, cols })
    }

    pub(super) fn panels(&self) -> usize {
        self.panels.len()
    }

    pub(super) fn size(&self, panel: usize) -> (usize, usize) {
        (self.panels[panel].rows.len(), self.panels[panel].entries)
    }

    /// The name of the kind of group that has the most entries.
    pub(super) fn name(&self) -> &'static str {
        let entries = |kind: Kind| -> usize {
            let runs =
                self.panels.iter().flat_map(|panel| &panel.runs).filter(|run| run.kind == kind);
            runs.map(|run| usize::from(run.count) * kind.height() * run.len).sum()
        };
        let forms = [
            (entries(Kind::Diagonal), "diagonals"),
            (entries(Kind::Pair) + entries(Kind::Triple), "blocks"),
            (entries(Kind::Slice), "slices"),
            (entries(Kind::Single), "rows"),
        ];
        forms.into_iter().max().map_or("rows", |(_, name)| name)
    }

    /// Puts the `values` of a panel, which come row by row, into the order of its groups.
    pub(super) fn arrange<T: Scalar, E: Encoding<T>>(
        &self,
        panel: usize,
        encoding: E,
        values: &[T],
        mut items: &mut [E::Item],
    ) {
        let (panel, encode) = (&self.panels[panel], |value| encoding.encode(value));
        let starts = panel.row_starts();
        for (kind, len, rows) in panel.groups() {
            let to = take_front(&mut items, len * kind.height());
            let from = |at: usize| &values[starts[usize::from(rows[at])]..];
            match kind {
                Kind::Slice => interleave(std::array::from_fn(from), encode, to),
                Kind::Diagonal => {
                    interleave(std::array::from_fn(|at| &from(0)[at * len..]), encode, to);
                }
                Kind::Pair => interleave_block::<2, _, _>(from(0), encode, to),
                Kind::Triple => interleave_block::<3, _, _>(from(0), encode, to),
                Kind::Single => {
                    to.iter_mut().zip(from(0)).for_each(|(to, &value)| *to = encode(value));
                }
            }
        }
    }
}

impl Panel {
    /// Where each row starts among the panel's entries in CSR.
    fn row_starts(&self) -> Vec<usize> {
        let (mut starts, mut start) = (vec![0; self.rows.len()], 0);
        for (kind, len, rows) in self.groups() {
            let followers = kind.height() / kind.listed();
            rows.iter().for_each(|&row| starts[usize::from(row)] = followers * len);
        }
        starts.iter_mut().for_each(|len| start += std::mem::replace(len, start));
        starts
    }
}
