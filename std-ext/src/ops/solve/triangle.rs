//! The strict triangle of `op(A)`, as a part of each sorted row.

use std::borrow::Cow;
use std::ops::Range;

use crate::analysis::{AnyRows, RowList, Rows, Source, Walk};
use crate::descriptor::{DiagType, MatrixType};
use crate::internal::Operator;
use crate::runtime::allocator::Allocator;
use crate::runtime::tasks::TASK_SIZE;
use crate::runtime::vector::Vectors;
use crate::{Error, SolveOptions};

/// The columns of a strict triangle, zero-based.
pub(super) struct Triangle<'a> {
    /// Whether it is the lower one, which is solved from the top.
    pub(super) forward: bool,
    cols: Cow<'a, [u32]>,
    pub(super) values: ValueMap,
}

/// Where the values of a triangle and of its diagonal are among those of `A`.
#[derive(Debug)]
pub(super) struct ValueMap {
    /// The first entry and the end of each row.
    spans: Vec<[u32; 2]>,
    /// The source of each entry, or nothing if it is simply that slot.
    pub(super) sources: Vec<u32>,
    /// The row and the slot of each entry on the diagonal.
    pub(super) diagonal: Vec<(u32, u32)>,
}

impl ValueMap {
    #[inline(always)]
    pub(super) fn span(&self, row: usize) -> Range<usize> {
        let [start, end] = self.spans[row];
        start as usize..end as usize
    }
}

impl<'a> Triangle<'a> {
    /// Without `with_diagonal`, the diagonal is not looked for.
    pub(super) fn new(
        pattern: &'a dyn Walk,
        options: SolveOptions,
        with_diagonal: bool,
        allocator: &mut Allocator,
    ) -> Result<Self, Error> {
        if !RowList::<u32>::holds(pattern) {
            return Err(Error::IndexOverflow);
        }
        // A conjugation is left to each run, so that the analysis serves both kinds of transpose.
        let operator = options.diag_type(DiagType::NonUnit).operator().for_type::<f64>();
        let (forward, vectors) = (options.is_forward(), Vectors::of(allocator.settings()));
        let whole = Operator { matrix_type: MatrixType::General, ..operator };
        let mut diagonal =
            allocator.with_capacity(if with_diagonal { pattern.shape().0 } else { 0 })?;
        if let Some(AnyRows::Narrow(rows)) = pattern.stored_rows(whole)
            && rows.base == 0
            && rows.are_sorted(vectors)
        {
            let spans = split_rows(rows, forward, allocator)?;
            for (row, &[start, end]) in (0..).zip(&spans).filter(|_| with_diagonal) {
                let slot = if forward { end } else { start.wrapping_sub(1) };
                let is_stored = rows.span(row as usize).contains(&(slot as usize))
                    && rows.cols[slot as usize] == row;
                diagonal.extend(is_stored.then_some((row, slot)));
            }
            let values = ValueMap { spans, sources: Vec::new(), diagonal };
            return Ok(Self { forward, cols: rows.cols.into(), values });
        }

        let mut list = RowList::<u32>::off_diagonal(pattern, operator, allocator)?;
        list.sort_rows(allocator)?;
        if with_diagonal {
            pattern.walk(0..pattern.slots(), &mut |entries| {
                let stored = entries.iter().filter(|at| at.row == at.col);
                diagonal.extend(stored.map(|at| (at.row as u32, at.value as u32)));
            });
        }
        let spans = (0..list.shape.0).map(|row| [list.offsets[row], list.offsets[row + 1]]);
        let spans = allocator.collect(list.shape.0, spans)?;
        Ok(Self {
            forward,
            cols: list.cols.into(),
            values: ValueMap { spans, sources: list.sources, diagonal },
        })
    }

    pub(super) fn size(&self) -> usize {
        self.values.spans.len()
    }

    #[inline(always)]
    pub(super) fn cols_of(&self, row: usize) -> &[u32] {
        &self.cols[self.values.span(row)]
    }

    /// The row that is solved after `before` others.
    #[inline(always)]
    pub(super) fn row(&self, before: usize) -> usize {
        if self.forward { before } else { self.size() - 1 - before }
    }

    /// The columns of `row` apart from that of the row solved just before it, if it has that one.
    #[inline(always)]
    pub(super) fn after_neighbour(&self, row: usize) -> Option<&[u32]> {
        match (self.forward, self.cols_of(row)) {
            (true, [rest @ .., last]) => (*last as usize + 1 == row).then_some(rest),
            (false, [first, rest @ ..]) => (*first as usize == row + 1).then_some(rest),
            _ => None,
        }
    }
}

/// The part of each sorted row that lies before the diagonal if `forward`, or else after it.
fn split_rows(
    a: Rows<'_>,
    forward: bool,
    allocator: &mut Allocator,
) -> Result<Vec<[u32; 2]>, Error> {
    const ROWS: usize = TASK_SIZE / 2;
    let mut spans = allocator.filled(a.shape.0, [0; 2])?;
    allocator.settings().pool.for_each(spans.chunks_mut(ROWS).enumerate(), |(number, spans)| {
        for (row, to) in (number * ROWS..).zip(spans) {
            let (span, row) = (a.span(row), row as u32);
            let (cols, [start, end]) =
                (&a.cols[span.clone()], [span.start as u32, span.end as u32]);
            // A stored triangle has its diagonal at one end of each row.
            *to = match (forward, cols) {
                (true, [.., last]) if *last == row => [start, end - 1],
                (true, _) => [start, start + cols.partition_point(|&col| col < row) as u32],
                (false, [first, ..]) if *first == row => [start + 1, end],
                (false, _) => [start + cols.partition_point(|&col| col <= row) as u32, end],
            };
        }
    });
    Ok(spans)
}

/// The source of an entry, given those of its triangle.
#[inline(always)]
pub(super) fn source_of(sources: &[u32], entry: usize) -> u32 {
    sources.get(entry).copied().unwrap_or(u32::of_slot(entry, false))
}
