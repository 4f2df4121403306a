//! Assembly on every thread, with the results of [`Assembly`](crate::Assembly).
//!
//! Entries that are sorted already stay where they are. Others are placed by a counting sort: all at
//! once if the places written to stay within the cache, and otherwise a band of lanes at a time.

mod band;
mod lane;
mod lean;
mod repeats;
mod scatter;
mod settle;
#[cfg(test)]
mod tests;
mod tiles;

pub(crate) use lane::LaneSorter;
pub(crate) use lean::Counts;
pub(crate) use repeats::find_repeats;

use crate::build::triplets::Triplets;
use crate::descriptor::IndexBase;
use crate::internal::{Cast, pairs};
use crate::runtime::memory::{bytes_of, zeros};
use crate::{Axis, CompressedPattern, Error, Index, Matrix, Settings, Symmetry, Value};

pub(crate) type Compressed<A, O, I, T> = Matrix<CompressedPattern<A, Vec<O>, Vec<I>>, Vec<T>>;

/// Assembles entries that the reader has checked: no pair stands on both sides of the diagonal,
/// and a skew diagonal is zero.
pub(crate) fn assemble<A: Axis, O: Index, I: Index, T: Value>(
    Triplets { rows, cols, values }: Triplets<T, I>,
    shape: (usize, usize),
    symmetry: Symmetry,
    refuse_duplicates: bool,
    settings: &Settings,
) -> Result<Compressed<A, O, I, T>, Error> {
    if symmetry != Symmetry::General && !T::Part::FLOAT {
        let lacks_mirror =
            |&at: &usize| rows[at] != cols[at] && symmetry.mirror(values[at]).is_none();
        if let Some(at) = (0..values.len()).find(lacks_mirror) {
            return Err(Error::ValueOverflow {
                row: cols[at].to_usize(),
                col: rows[at].to_usize(),
            });
        }
    }
    let (rows, cols) = A::orient((rows, cols));
    let job = Job { symmetry, ..Job::along::<A>(shape, refuse_duplicates, settings) };
    compressed(shape, job.run(Triplets { rows, cols, values })?)
}

fn compressed<A: Axis, O: Index, I: Index, T: Value>(
    shape: (usize, usize),
    (offsets, indices, values): Arrays<O, I, T>,
) -> Result<Compressed<A, O, I, T>, Error> {
    Matrix::new(CompressedPattern::assume_valid(shape, IndexBase::Zero, offsets, indices), values)
}

/// A lane this short is sorted in a copy, whatever the budget.
const SHORT_LANE: usize = 1 << 10;

/// An assembly along either axis, for which rows are lanes and columns are indices.
#[derive(Clone, Copy)]
struct Job<'a> {
    lanes: usize,
    symmetry: Symmetry,
    refuse_duplicates: bool,
    /// A longer lane is sorted in place, which is slower but takes no scratch.
    longest_copied: usize,
    /// Turns a lane and an index back into a row and a column.
    orient: fn((usize, usize)) -> (usize, usize),
    settings: &'a Settings,
}

type Arrays<O, I, T> = (Vec<O>, Vec<I>, Vec<T>);

/// What moves with a position: a value, or nothing.
trait Payload: Copy + Default + Send + Sync {}

impl<V: Copy + Default + Send + Sync> Payload for V {}

impl<'a> Job<'a> {
    fn along<A: Axis>(
        shape: (usize, usize),
        refuse_duplicates: bool,
        settings: &'a Settings,
    ) -> Self {
        let (lanes, symmetry) = (A::orient(shape).0, Symmetry::General);
        Self {
            lanes,
            symmetry,
            refuse_duplicates,
            longest_copied: usize::MAX,
            orient: A::orient,
            settings,
        }
    }

    fn run<O: Index, I: Index, T: Value>(
        mut self,
        mut entries: Triplets<T, I>,
    ) -> Result<Arrays<O, I, T>, Error> {
        self.check_memory::<O, I, T>(entries.len(), 0)?;
        let mut offsets = zeros(self.lanes.checked_add(1).ok_or(Error::IndexOverflow)?)?;
        if self.symmetry == Symmetry::General
            && ascends(&entries.rows, &entries.cols, self.settings)
        {
            O::from_usize(entries.len()).ok_or(Error::IndexOverflow)?;
            find_offsets(&entries.rows, &mut offsets);
            return Ok((offsets, entries.cols, entries.values));
        }
        let are_ones = self.symmetry != Symmetry::SkewSymmetric && are_ones(&entries.values);
        if self.suits_scatter(&entries.rows, &entries.cols) {
            return self.scatter(entries, are_ones, offsets);
        }
        if self.symmetry != Symmetry::General {
            self.check_memory::<O, I, T>(2 * entries.len(), 0)?;
            entries.append_mirrors(std::mem::take(&mut self.symmetry))?;
        }
        if are_ones { self.place_ones(entries, offsets) } else { self.place(entries, offsets) }
    }

    /// Checks the budget for the offsets, `given` entries, and `placed` ones.
    fn check_memory<O: Index, I: Index, T: Value>(
        &self,
        given: usize,
        placed: usize,
    ) -> Result<(), Error> {
        Ok(self.settings.check_memory(self.bytes::<O, I, T>(given, placed))?)
    }

    /// This job, copying only such lanes for sorting as leave every thread within the budget.
    fn within_budget<O: Index, I: Index, T: Value>(&self, given: usize, placed: usize) -> Self {
        let threads = if placed > 1 << 16 { self.settings.get_threads() } else { 1 };
        let each = bytes_of::<((I, usize), T)>(threads as u64);
        let fits =
            self.settings.buffers_that_fit(placed, each, self.bytes::<O, I, T>(given, placed));
        Self { longest_copied: fits.max(SHORT_LANE), ..*self }
    }

    fn bytes<O: Index, I: Index, T: Value>(&self, given: usize, placed: usize) -> u64 {
        let arrays = [
            bytes_of::<O>(self.lanes as u64),
            Triplets::<T, I>::bytes(given as u64),
            bytes_of::<I>(placed as u64),
            bytes_of::<T>(placed as u64),
        ];
        arrays.into_iter().fold(0, u64::saturating_add)
    }
}

/// Whether all values have the bits of one. Equal complex ones may differ in the sign of a zero.
fn are_ones<T: Value>(values: &[T]) -> bool {
    let all = |values: &[T]| values.iter().fold(true, |all, &value| all & (value == T::ONE));
    !T::COMPLEX && values.chunks(256).all(all)
}

/// Whether positions ascend without repeats.
fn ascends<I: Index>(lanes: &[I], indices: &[I], settings: &Settings) -> bool {
    const STRETCH: usize = 1 << 16;
    // Without an early exit, a stretch vectorises.
    let stretch_ascends = |number: usize| {
        let stretch = number * STRETCH..lanes.len().min((number + 1) * STRETCH + 1);
        let pairs = pairs(&lanes[stretch.clone()]).zip(pairs(&indices[stretch]));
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
