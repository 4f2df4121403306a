//! The positions of a pattern whose format is chosen at run time.
//!
//! Every caller's loop is compiled into the walk of each kind of pattern. To keep that small, CSR
//! and CSC share one walk, and the formats with long walks hand over a batch at a time.

use super::{CsrPattern, Entry};
use crate::Index;

type Position = Entry<usize>;

const BATCH: usize = 32;

#[derive(Clone)]
pub(super) enum Positions<A, B, C, D, E, F> {
    Compressed(A),
    Coo(B),
    Batched(Batched<C, D, E, F>),
}

impl<A, B, C, D, E, F> Iterator for Positions<A, B, C, D, E, F>
where
    A: Iterator<Item = Position>,
    B: Iterator<Item = Position>,
    C: Iterator<Item = Position>,
    D: Iterator<Item = Position>,
    E: Iterator<Item = Position>,
    F: Iterator<Item = Position>,
{
    type Item = Position;

    fn next(&mut self) -> Option<Position> {
        match self {
            Self::Compressed(positions) => positions.next(),
            Self::Coo(positions) => positions.next(),
            Self::Batched(positions) => positions.next(),
        }
    }

    // Chooses the format once, not for each entry.
    fn fold<S, Step: FnMut(S, Position) -> S>(self, mut state: S, mut step: Step) -> S {
        match self {
            Self::Compressed(positions) => positions.fold(state, step),
            Self::Coo(positions) => positions.fold(state, step),
            Self::Batched(mut positions) => {
                let mut batch = [Entry { row: 0, col: 0, value: 0 }; BATCH];
                while let filled @ [_, ..] = positions.fill(&mut batch) {
                    for &at in filled {
                        state = step(state, at);
                    }
                }
                state
            }
        }
    }
}

/// The positions of `lanes`, which are the columns of the matrix if it `is_transposed`.
pub(super) fn compressed<'a, O: Index, I: Index>(
    lanes: CsrPattern<&'a [O], &'a [I]>,
    is_transposed: bool,
) -> impl Iterator<Item = Position> + Clone + 'a {
    let (base, (offsets, indices)) = (lanes.base(), lanes.into_arrays());
    let ends = offsets.get(1..).unwrap_or_default();
    offsets.iter().zip(ends).enumerate().flat_map(move |(lane, (&start, &end))| {
        let slots = start.to_zero_based(base)..end.to_zero_based(base);
        let indices = indices.get(slots.clone()).unwrap_or_default();
        slots.zip(indices).map(move |(slot, &index)| {
            let index = index.to_zero_based(base);
            let (row, col) = if is_transposed { (index, lane) } else { (lane, index) };
            Entry { row, col, value: slot }
        })
    })
}

#[derive(Clone)]
pub(super) enum Batched<A, B, C, D> {
    CooAos(A),
    Ell(B),
    BlockedEll(C),
    Hyb(D),
}

impl<A, B, C, D> Batched<A, B, C, D>
where
    A: Iterator<Item = Position>,
    B: Iterator<Item = Position>,
    C: Iterator<Item = Position>,
    D: Iterator<Item = Position>,
{
    #[inline(never)]
    fn next(&mut self) -> Option<Position> {
        match self {
            Self::CooAos(positions) => positions.next(),
            Self::Ell(positions) => positions.next(),
            Self::BlockedEll(positions) => positions.next(),
            Self::Hyb(positions) => positions.next(),
        }
    }

    /// The next positions, at the start of `batch`. There are none only at the end.
    #[inline(never)]
    fn fill<'b>(&mut self, batch: &'b mut [Position; BATCH]) -> &'b [Position] {
        match self {
            Self::CooAos(positions) => fill_from(positions, batch),
            Self::Ell(positions) => fill_from(positions, batch),
            Self::BlockedEll(positions) => fill_from(positions, batch),
            Self::Hyb(positions) => fill_from(positions, batch),
        }
    }
}

fn fill_from<'b>(
    positions: &mut impl Iterator<Item = Position>,
    batch: &'b mut [Position; BATCH],
) -> &'b [Position] {
    let len = positions.take(BATCH).fold(0, |len, at| {
        if let Some(room) = batch.get_mut(len) {
            *room = at;
        }
        len + 1
    });
    batch.get(..len).unwrap_or_default()
}
