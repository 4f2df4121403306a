//! Writes sorted CSR as the kinds of record that have no matrix type here.

use core::iter::{once, successors};
use core::num::NonZeroUsize;
use core::ops::Range;

use super::encode::{NO_SLOT, Values, Written};
use super::entries::orient;
use super::rocsparseio::Tag;
use super::write::check_shape;
use super::{WriteError, Writer};
use crate::descriptor::{Direction, StorageMode};
use crate::{Csr, CsrPattern, Index, Pattern, Storage, Value};

impl<E, S: FnMut(&[u8]) -> Result<(), E>> Writer<S> {
    /// Appends `matrix` as a `dia` record, which fills its diagonals with zeros.
    ///
    /// # Errors
    /// As [`record`](Self::record). The rows must be sorted, and no more than the columns.
    pub fn diagonals<T: Value>(
        &mut self,
        name: &str,
        matrix: &Csr<impl Storage<Item: Index>, impl Storage<Item: Index>, impl Storage<Item = T>>,
    ) -> Result<(), WriteError<E>> {
        self.write_diagonals(name, Sorted::new(matrix.pattern().view())?, &matrix.values())
    }

    /// Appends `matrix` as a `gebsx` record: compressed rows of dense blocks of shape `block`,
    /// each laid out in `direction`.
    ///
    /// # Errors
    /// As [`record`](Self::record). The rows must be sorted, and the blocks divide the shape.
    pub fn blocks<T: Value>(
        &mut self,
        name: &str,
        matrix: &Csr<impl Storage<Item: Index>, impl Storage<Item: Index>, impl Storage<Item = T>>,
        block: (NonZeroUsize, NonZeroUsize),
        direction: Direction,
    ) -> Result<(), WriteError<E>> {
        self.write_blocks(
            name,
            Sorted::new(matrix.pattern().view())?,
            &matrix.values(),
            block,
            direction,
        )
    }

    /// Appends `matrix` as an `mcsx` record, which stores the whole diagonal before the rest.
    ///
    /// # Errors
    /// As [`record`](Self::record). The matrix must be square, and its rows sorted.
    pub fn diagonal_first<T: Value>(
        &mut self,
        name: &str,
        matrix: &Csr<impl Storage<Item: Index>, impl Storage<Item: Index>, impl Storage<Item = T>>,
    ) -> Result<(), WriteError<E>> {
        self.write_diagonal_first(name, Sorted::new(matrix.pattern().view())?, &matrix.values())
    }
}

/// The same without the type of the values, so that each is compiled once for all types.
impl<E, S: FnMut(&[u8]) -> Result<(), E>> Writer<S> {
    fn write_diagonals<O: Index, I: Index>(
        &mut self,
        name: &str,
        sorted: Sorted<'_, O, I>,
        values: &dyn Values<E>,
    ) -> Written<E> {
        let (rows, cols) = sorted.0.shape();
        require(rows <= cols, "no more rows than columns")?;
        let lowest_from = |least: i64| {
            let col = |row: usize| usize::try_from(least.saturating_add(row as i64)).unwrap_or(0);
            (0..rows)
                .filter_map(|row| Some(sorted.seek(row, col(row))?.0 as i64 - row as i64))
                .min()
        };
        let diagonals = successors(lowest_from(-(rows as i64)), |&last| lowest_from(last + 1));
        let count = diagonals.clone().count() as u64;
        let mut body = self.begin(name, (rows, cols), values)?;
        let (index, number) = (body.index_type(), body.number as u64);
        body.out.fields(&[Tag::Dia as u64, rows as u64, cols as u64, count, index as u64])?;
        body.out.fields(&[number, body.base, index.size(), count])?;
        body.out.integers(index, diagonals.clone())?;
        let mut slots = diagonals.flat_map(|diagonal| {
            (0..rows).map(move |row| sorted.slot(row, row.wrapping_add(diagonal as usize)))
        });
        body.gathered_values(values, count.saturating_mul(rows as u64), &mut slots)?;
        body.out.finish()
    }

    fn write_blocks<O: Index, I: Index>(
        &mut self,
        name: &str,
        sorted: Sorted<'_, O, I>,
        values: &dyn Values<E>,
        block: (NonZeroUsize, NonZeroUsize),
        direction: Direction,
    ) -> Written<E> {
        let (rows, cols) = sorted.0.shape();
        require(rows % block.0 == 0 && cols % block.1 == 0, "blocks that divide the shape")?;
        let (height, width, lanes) = (block.0.get(), block.1.get(), rows / block.0);
        let lane = move |lane: usize| {
            let first_from = move |least: usize| {
                let rows = lane * height..(lane + 1) * height;
                rows.filter_map(|row| Some(sorted.seek(row, least * width)?.0 / block.1)).min()
            };
            successors(first_from(0), move |&last| first_from(last + 1))
        };
        let count = (0..lanes).flat_map(lane).count() as u64;
        let mut body = self.begin(name, (rows, cols), values)?;
        body.out.fields(&[Tag::Gebsx as u64, Direction::Row as u64, direction as u64])?;
        body.out.fields(&[lanes as u64, (cols / block.1) as u64, count])?;
        body.out.fields(&[height as u64, width as u64])?;
        let offsets = running_sums(0, (0..lanes).map(|at| lane(at).count()));
        body.lanes((lanes as u64, count), offsets, (0..lanes).flat_map(lane))?;

        let corners = (0..lanes).flat_map(|at| lane(at).map(move |j| (at * height, j * width)));
        let (outer, inner) = orient(direction, (height, width));
        let within = (0..outer).flat_map(|a| (0..inner).map(move |b| orient(direction, (a, b))));
        let mut slots = corners.flat_map(|(top, left)| {
            within.clone().map(move |(down, across)| sorted.slot(top + down, left + across))
        });
        body.gathered_values(
            values,
            count.saturating_mul(height as u64).saturating_mul(width as u64),
            &mut slots,
        )?;
        body.out.finish()
    }

    fn write_diagonal_first<O: Index, I: Index>(
        &mut self,
        name: &str,
        sorted: Sorted<'_, O, I>,
        values: &dyn Values<E>,
    ) -> Written<E> {
        let (rows, cols) = sorted.0.shape();
        require(rows == cols, "a square matrix")?;
        let rest = sorted.0.positions().filter(|entry| entry.row != entry.col);
        let (side, count) = (rows as u64, (rows + rest.clone().count()) as u64);
        let off_diagonal = |row: usize| {
            sorted.row(row).len() - usize::from(sorted.seek(row, row).is_some_and(|at| at.0 == row))
        };
        let mut body = self.begin(name, (rows, cols), values)?;
        body.out.fields(&[Tag::Mcsx as u64, Direction::Row as u64, side, side, count])?;
        let offsets = running_sums(rows, (0..rows).map(off_diagonal));
        let indices = (0..rows).map(|_| 0).chain(rest.clone().map(|entry| entry.col));
        body.lanes((side, count), offsets, indices)?;
        let diagonal = (0..rows).map(|row| sorted.slot(row, row));
        body.gathered_values(values, count, &mut diagonal.chain(rest.map(|entry| entry.value)))?;
        body.out.finish()
    }
}

fn require<E>(holds: bool, needs: &'static str) -> Written<E> {
    if holds { Ok(()) } else { Err(WriteError::Unsuitable { needs }) }
}

fn running_sums(start: usize, lengths: impl Iterator<Item = usize>) -> impl Iterator<Item = usize> {
    once(start).chain(lengths).scan(0, |sum, len| {
        *sum += len;
        Some(*sum)
    })
}

/// CSR whose rows can be searched.
#[derive(Clone, Copy)]
struct Sorted<'a, O, I>(CsrPattern<&'a [O], &'a [I]>);

impl<'a, O: Index, I: Index> Sorted<'a, O, I> {
    fn new<E>(pattern: CsrPattern<&'a [O], &'a [I]>) -> Result<Self, WriteError<E>> {
        // The search for diagonals counts in `i64`.
        check_shape(pattern.shape())?;
        let sorted = pattern.storage_mode() == StorageMode::Sorted;
        require(sorted, "sorted rows without repeats").map(|()| Self(pattern))
    }

    fn row(&self, row: usize) -> Range<usize> {
        let offset =
            |at: usize| self.0.offsets().get(at).map_or(0, |&o| o.to_zero_based(self.0.base()));
        offset(row)..offset(row + 1)
    }

    /// The column and the slot of the first entry of `row` from column `least` on.
    fn seek(&self, row: usize, least: usize) -> Option<(usize, usize)> {
        let (slots, base) = (self.row(row), self.0.base());
        let cols = self.0.indices().get(slots.clone())?;
        let at = cols.partition_point(|&col| col.to_zero_based(base) < least);
        Some(((*cols.get(at)?).to_zero_based(base), slots.start + at))
    }

    fn slot(&self, row: usize, col: usize) -> usize {
        self.seek(row, col).filter(|found| found.0 == col).map_or(NO_SLOT, |found| found.1)
    }
}
