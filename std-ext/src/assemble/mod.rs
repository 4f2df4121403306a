//! Assembly on every thread, with the results of [`Assembly`].
//!
//! Entries that are sorted already stay where they are. Others are dealt into buckets of
//! neighbouring lanes, each small enough to be sorted within the cache.

mod bucket;
mod deal;
mod lane;
mod lean;
mod repeats;

pub(crate) use bucket::lanes_ascend;
pub(crate) use lean::Counts;
pub(crate) use repeats::find_repeats;

use crate::descriptor::IndexBase;
use crate::memory::{bytes_of, zeros};
use crate::triplets::Triplets;
use crate::{Assembly, Axis, CompressedPattern, CooPattern, Error, FileError, Index, Matrix};
use crate::{Settings, Symmetry, Value};

pub(crate) type Compressed<A, O, I, T> = Matrix<CompressedPattern<A, Vec<O>, Vec<I>>, Vec<T>>;

/// Entries whose rows and columns have become lanes and indices.
#[derive(Clone, Copy)]
struct Source<'a, I, T> {
    lanes: &'a [I],
    indices: &'a [I],
    values: &'a [T],
    symmetry: Symmetry,
}

/// Assembles entries of which no pair stands on both sides of the diagonal.
pub(crate) fn assemble<A: Axis, O: Index, I: Index, T: Value>(
    triplets: Triplets<T, I>,
    shape: (usize, usize),
    symmetry: Symmetry,
    refuse_duplicates: bool,
    settings: &Settings,
) -> Result<Compressed<A, O, I, T>, FileError> {
    let offset_count = A::orient(shape).0.checked_add(1).ok_or(Error::IndexOverflow)?;
    let held = Triplets::<T, I>::bytes(triplets.len() as u64)
        .saturating_add(bytes_of::<O>(offset_count as u64));
    settings.check_memory(held)?;
    let mut offsets = zeros(offset_count)?;
    let (lanes, indices) = A::orient((&triplets.rows[..], &triplets.cols[..]));
    let source = Source { lanes, indices, values: &triplets.values, symmetry };

    let arrays = if symmetry == Symmetry::General && ascends(lanes, indices, settings) {
        O::from_usize(lanes.len()).ok_or(Error::IndexOverflow)?;
        find_offsets(lanes, &mut offsets);
        (A::orient((triplets.rows, triplets.cols)).1, triplets.values)
    } else if let Some(arrays) =
        bucket::sort(source, &mut offsets, refuse_duplicates, held, settings)?
    {
        arrays
    } else {
        // Something is wrong, and the plain assembly decides what is reported first.
        let pattern =
            CooPattern::assume_valid(shape, IndexBase::Zero, triplets.rows, triplets.cols);
        let assembly = Assembly::new().symmetry(symmetry).refuse_duplicates(refuse_duplicates);
        return Ok(assembly.assemble_in(
            &Matrix::new(pattern, triplets.values)?,
            offsets,
            Vec::new(),
            Vec::new(),
        )?);
    };
    Ok(Matrix::new(
        CompressedPattern::assume_valid(shape, IndexBase::Zero, offsets, arrays.0),
        arrays.1,
    )?)
}

/// Whether positions ascend without repeats.
fn ascends<I: Index>(lanes: &[I], indices: &[I], settings: &Settings) -> bool {
    const STRETCH: usize = 1 << 16;
    // Without an early exit, a stretch vectorises.
    let stretch_ascends = |number: usize| {
        let stretch = number * STRETCH..lanes.len().min((number + 1) * STRETCH + 1);
        let pairs = lanes[stretch.clone()].array_windows().zip(indices[stretch].array_windows());
        pairs.fold(true, |all, ([a, b], [i, j])| all & ((a < b) | ((a == b) & (i < j))))
    };
    let rest = 1..lanes.len().div_ceil(STRETCH);
    stretch_ascends(0)
        && settings.pool.map(rest, stretch_ascends).into_iter().all(|ascends| ascends)
}

/// Fills zeroed `offsets` from ascending `lanes`, without a branch on where a lane ends.
fn find_offsets<O: Index, I: Index>(lanes: &[I], offsets: &mut [O]) {
    for (end, lane) in (1..).zip(lanes) {
        offsets[lane.to_usize() + 1] = O::truncate(end);
    }
    let mut reached = O::default();
    for offset in offsets {
        reached = reached.max(*offset);
        *offset = reached;
    }
}
