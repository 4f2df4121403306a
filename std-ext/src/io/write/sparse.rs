//! Saves a sparse matrix in each format.

use std::cmp::Ordering;
use std::io::Write;

use super::symmetry::lower_triangle;
use super::{WriteOptions, binary, sealed::Save, tensor, untyped};
use crate::analysis::Walk;
use crate::build::assemble::{assemble, find_repeats};
use crate::build::triplets::Triplets;
use crate::io::mtx::{Source, in_turn, write_text};
use crate::mtx::{Field, Header, Layout};
use crate::{AnyPattern, CsrVec, Entry, Error, FileError, FileFormat, Index, Pattern, Settings};
use crate::{SparseRef, Symmetry, Value};

pub(super) fn widened<T>(Entry { row, col, value }: Entry<T>) -> Entry<T, u64> {
    Entry { row: row as u64, col: col as u64, value }
}

pub(super) fn write<T: Value, I: Index, O: Index>(
    output: &mut dyn Write,
    matrix: &SparseRef<'_, T, I, O>,
    options: &WriteOptions<'_>,
    settings: &Settings,
) -> Result<(), FileError> {
    let write_binary =
        &|output: &mut dyn Write, field| binary::write_matrix(output, matrix, field, options);
    Sparse { pattern: matrix.pattern(), values: matrix.values(), write_binary }
        .write(output, options, settings)
}

/// What a writer asks of a pattern, without its types.
trait Positions: Walk {
    /// One at a time, which is slower than a [`Walk`] but can be paused in any format.
    fn iter(&self) -> Box<dyn Iterator<Item = Entry<usize>> + '_>;

    /// Fails if a pair is stored on both sides of the diagonal.
    fn check_pairs(&self, settings: &Settings) -> Result<(), Error>;
}

impl<O: Index, I: Index> Positions for AnyPattern<&[O], &[I]> {
    fn iter(&self) -> Box<dyn Iterator<Item = Entry<usize>> + '_> {
        Box::new(self.positions())
    }

    fn check_pairs(&self, settings: &Settings) -> Result<(), Error> {
        let positions = self.positions().map(|at| (at.row as u64, at.col as u64));
        find_repeats(positions, true, false, settings)
    }
}

/// A matrix without its index types, so that saving is compiled once for each value type.
struct Sparse<'a, T> {
    pattern: &'a dyn Positions,
    values: &'a [T],
    /// Writes the arrays as they are stored.
    write_binary: &'a dyn Fn(&mut dyn Write, Field) -> Result<(), FileError>,
}

impl<T: Value> Sparse<'_, T> {
    fn write(
        &self,
        output: &mut dyn Write,
        options: &WriteOptions<'_>,
        settings: &Settings,
    ) -> Result<(), FileError> {
        let (header, symmetry) = (self.header(options)?, options.symmetry);
        let is_general = symmetry == Symmetry::General;
        if !is_general && let Some(pair) = find_pair(self.pattern, settings)? {
            let whole = assembled(header, Symmetry::General, &mut self.entries(), settings)?;
            return lower_triangle(whole, symmetry)?.ok_or(pair)?.write(output, options, settings);
        }
        let format = options.format.unwrap_or_default();
        if format.is_dense() {
            untyped::check_dense_size(header.shape(), settings)?;
        }
        match format {
            FileFormat::MatrixMarket => self.write_text(output, header, options.comments, settings),
            FileFormat::Tensor if is_general => {
                let (shape, count) = (header.shape(), header.entries());
                tensor::write_matrix(output, shape, count, &mut self.entries(), options)
            }
            FileFormat::Rocalution if is_general && is_in_row_order(self.pattern) => {
                // The file has an offset for each row, and so must fit the memory of its reader.
                if header.shape().0 > u32::MAX.into() {
                    settings.check_memory(header.shape().0.saturating_mul(4))?;
                }
                (self.write_binary)(output, header.field())
            }
            FileFormat::Rocsparseio if is_general => (self.write_binary)(output, header.field()),
            _ if (format == FileFormat::Npz || format.is_dense())
                && is_general
                && ascends(self.pattern) =>
            {
                let entries = || Box::new(self.entries().map(untyped::untyped)) as _;
                untyped::write(output, header, untyped::is_single::<T>(), &entries, options)
            }
            _ => write_assembled(output, header, symmetry, &mut self.entries(), options, settings),
        }
    }

    /// The header in Matrix Market.
    fn header(&self, options: &WriteOptions<'_>) -> Result<Header, FileError> {
        let Self { pattern, values, .. } = *self;
        let count = if pattern.has_parts() { pattern.slots() } else { pattern.iter().count() };
        let field = match count == values.len() {
            true => options.field_for(values.iter().copied()),
            // Padding may hold anything.
            false => options.field_for(self.entries().map(|entry| entry.value)),
        };
        let shape = (pattern.shape().0 as u64, pattern.shape().1 as u64);
        Ok(Header::coordinate(field, options.symmetry, shape, count as u64)?)
    }

    fn entries(&self) -> impl Iterator<Item = Entry<T, u64>> {
        self.pattern.iter().map(|at| entry(self.values, at))
    }

    fn write_text(
        &self,
        output: &mut dyn Write,
        header: Header,
        comments: &[u8],
        settings: &Settings,
    ) -> Result<(), FileError> {
        let (pattern, values): (&dyn Walk, _) = (self.pattern, self.values);
        let list = |slots, batch: &mut Vec<_>| {
            pattern.walk(slots, &mut |part| batch.extend(part.iter().map(|&at| entry(values, at))));
        };
        let mut write =
            |source: Source<'_, T>| write_text(output, header, comments, source, settings);
        match pattern.has_parts() {
            true => write(Source::AtWill(&list)),
            false => write(Source::InTurn(&mut in_turn(self.entries()))),
        }
    }
}

fn entry<T: Value>(values: &[T], Entry { row, col, value: slot }: Entry<usize>) -> Entry<T, u64> {
    widened(Entry { row, col, value: values[slot] })
}

fn is_in_row_order(pattern: &dyn Positions) -> bool {
    let (mut last, mut is_sorted) = (0, true);
    pattern.walk(0..pattern.slots(), &mut |positions| {
        positions.iter().for_each(|at| (is_sorted, last) = (is_sorted && last <= at.row, at.row));
    });
    is_sorted
}

/// Whether the entries are sorted by rows and then by columns, without duplicates.
fn ascends(pattern: &dyn Positions) -> bool {
    pattern.iter().map(|at| (at.row, at.col)).is_sorted_by(|a, b| a < b)
}

/// An [`Error::BothSides`] for a pair that is stored on both sides of the diagonal, if there is one.
fn find_pair(pattern: &dyn Positions, settings: &Settings) -> Result<Option<Error>, Error> {
    if !has_both_triangles(pattern) {
        return Ok(None);
    }
    // In a matrix that is stored whole, any entry will do, which spares a sort of them all.
    if let Some(Entry { row, col, .. }) = pattern.iter().find(|at| at.row > at.col)
        && pattern.iter().any(|at| (at.col, at.row) == (row, col))
    {
        return Ok(Some(Error::BothSides { row, col }));
    }
    match pattern.check_pairs(settings) {
        Err(pair @ Error::BothSides { .. }) => Ok(Some(pair)),
        outcome => outcome.map(|()| None),
    }
}

fn has_both_triangles(pattern: &dyn Positions) -> bool {
    let (mut has_upper, mut has_lower) = (false, false);
    pattern.walk(0..pattern.slots(), &mut |positions| {
        let has = |side| positions.iter().any(|at| at.row.cmp(&at.col) == side);
        has_upper = has_upper || has(Ordering::Less);
        has_lower = has_lower || has(Ordering::Greater);
    });
    has_upper && has_lower
}

/// Writes entries that the format needs in order, or with their mirror images.
pub(super) fn write_assembled<T: Value>(
    output: &mut dyn Write,
    header: Header,
    symmetry: Symmetry,
    entries: &mut dyn Iterator<Item = Entry<T, u64>>,
    options: &WriteOptions<'_>,
    settings: &Settings,
) -> Result<(), FileError> {
    let whole = assembled(header, symmetry, entries, settings)?;
    whole.write(output, &options.symmetry(Symmetry::General), settings)
}

fn assembled<T: Value>(
    header: Header,
    symmetry: Symmetry,
    entries: &mut dyn Iterator<Item = Entry<T, u64>>,
    settings: &Settings,
) -> Result<CsrVec<T, u64>, Error> {
    let mut triplets = Triplets::<T, u64>::default();
    settings.check_memory(Triplets::<T, u64>::bytes(header.entries()))?;
    triplets.reserve(header.entries() as usize, Layout::Coordinate)?;
    entries.for_each(|entry| triplets.push(entry));
    let shape = (header.shape().0 as usize, header.shape().1 as usize);
    assemble(triplets, shape, symmetry, false, settings)
}
