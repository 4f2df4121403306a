//! The matrix types that a file loads into.

use crate::assemble::{assemble, find_repeats};
use crate::descriptor::{IndexBase, Order};
use crate::memory::{bytes_of, zeros};
use crate::mtx::{Header, Layout};
use crate::text::TextStream;
use crate::triplets::Triplets;
use crate::{Axis, CompressedPattern, CooPattern, CooVec, CscVec, DensePattern, DenseVec, Entry};
use crate::{Error, FileError, Index, Matrix, Reader, Settings, Symmetry, Value};

/// A matrix that a file loads into.
///
/// | Type | Holds |
/// |---|---|
/// | [`CooVec`] | the entries in the order of the file, each followed by its mirror image |
/// | [`CsrVec`](crate::CsrVec), [`CscVec`] | sorted entries, with duplicates summed in the order of the file |
/// | [`DenseVec`] | every element, in column order; an array's symmetry is always expanded |
///
/// Zeros that a coordinate file stores are kept. Those of an array are no entries.
pub trait Load: sealed::Load {}

impl<M: sealed::Load> Load for M {}

mod sealed {
    pub trait Load: Sized {
        fn load(reader: crate::Reader<'_>) -> Result<Self, crate::FileError>;
    }
}

impl<T: Value, I: Index> sealed::Load for CooVec<T, I> {
    fn load(reader: Reader<'_>) -> Result<Self, FileError> {
        let (options, settings) = (reader.options, reader.settings.clone());
        let expand = options.parse.get_expand();
        let stored = Stored::<T, I>::read(reader, expand)?.with_positions(expand, &settings)?;
        if stored.has_both_sides || options.refuse_duplicates {
            stored.find_repeats(expand, options.refuse_duplicates, &settings)?;
        }
        let Triplets { rows, cols, values } = stored.triplets;
        Ok(Matrix::new(
            CooPattern::assume_valid(stored.shape, IndexBase::Zero, rows, cols),
            values,
        )?)
    }
}

impl<A: Axis, O: Index, I: Index, T: Value> sealed::Load
    for Matrix<CompressedPattern<A, Vec<O>, Vec<I>>, Vec<T>>
{
    fn load(reader: Reader<'_>) -> Result<Self, FileError> {
        let (options, settings) = (reader.options, reader.settings.clone());
        let stored = Stored::<T, I>::read(reader, false)?.with_positions(false, &settings)?;
        if stored.has_both_sides {
            stored.find_repeats(false, false, &settings)?;
        }
        let symmetry =
            if options.parse.get_expand() { stored.header.symmetry() } else { Symmetry::General };
        assemble(stored.triplets, stored.shape, symmetry, options.refuse_duplicates, &settings)
    }
}

impl<T: Value> sealed::Load for DenseVec<T> {
    fn load(reader: Reader<'_>) -> Result<Self, FileError> {
        let (header, settings) = (reader.header(), reader.settings.clone());
        if header.layout() == Layout::Coordinate {
            let sparse: CscVec<T, u64> = reader.load()?;
            return densify(sparse.shape(), sparse.entries().map(Ok), &settings);
        }
        let Stored { shape, triplets, .. } = Stored::<T, u64>::read(reader, false)?;
        if header.symmetry() == Symmetry::General {
            return Ok(Matrix::new(DensePattern::new(shape, Order::Column)?, triplets.values)?);
        }
        densify(shape, array_entries(&header, &triplets.values, header.symmetry()), &settings)
    }
}

fn densify<T: Value>(
    shape: (usize, usize),
    entries: impl Iterator<Item = Result<Entry<T>, Error>>,
    settings: &Settings,
) -> Result<DenseVec<T>, FileError> {
    let pattern = DensePattern::new(shape, Order::Column)?;
    settings.check_memory(bytes_of::<T>((shape.0 * shape.1) as u64))?;
    let mut values = zeros(shape.0 * shape.1)?;
    for entry in entries {
        let Entry { row, col, value } = entry?;
        values[col * shape.0 + row] = value;
    }
    Ok(Matrix::new(pattern, values)?)
}

/// The values of an array file with their positions, each followed by its mirror image.
fn array_entries<T: Value>(
    header: &Header,
    values: &[T],
    symmetry: Symmetry,
) -> impl Iterator<Item = Result<Entry<T>, Error>> + Clone {
    header.positions().zip(values).flat_map(move |((row, col), &value)| {
        let (row, col) = (row as usize, col as usize);
        let mirror = (symmetry != Symmetry::General && row != col).then(|| {
            let value =
                symmetry.mirror(value).ok_or(Error::ValueOverflow { row: col, col: row })?;
            Ok(Entry { row: col, col: row, value })
        });
        std::iter::once(Ok(Entry { row, col, value })).chain(mirror)
    })
}

/// All the entries of a file.
struct Stored<T, I> {
    header: Header,
    shape: (usize, usize),
    triplets: Triplets<T, I>,
    has_both_sides: bool,
}

impl<T: Value, I: Index> Stored<T, I> {
    /// The header's count is a claim, so memory is reserved only as far as bytes justify it.
    fn read(reader: Reader<'_>, expand: bool) -> Result<Self, FileError> {
        let Reader { mut preamble, settings, .. } = reader;
        let header = preamble.header;
        let size = |len: u64| usize::try_from(len).map_err(|_| Error::IndexOverflow);
        let shape = (size(header.shape().0)?, size(header.shape().1)?);
        let is_array = header.layout() == Layout::Array;
        let mirrors = expand && !is_array && header.symmetry() != Symmetry::General;
        let most = header.entries().saturating_mul(1 + u64::from(mirrors));

        let shortest_line = 2 * (header.indices_per_entry() + header.field().numbers()) as u64;
        let has_room = preamble
            .input
            .bytes_left()
            .map(|bytes| (bytes + 1) / shortest_line >= header.entries());
        preamble.options = preamble.options.trust_symmetry(true);
        let mut stream = TextStream::<T, I>::new(preamble, expand, &settings)?;
        if has_room == Some(false) {
            stream.drain(&mut |_| Ok(()))?;
            return Err(std::io::Error::other("the file grew while it was read").into());
        }

        let mut triplets = Triplets::default();
        let entry_bytes = if is_array { bytes_of::<T>(1) } else { Triplets::<T, I>::bytes(1) };
        let grow = |triplets: &mut Triplets<T, I>, needed: u64, wanted: u64| {
            settings.check_memory(needed.saturating_mul(entry_bytes))?;
            let capacity = settings.check_memory(wanted.saturating_mul(entry_bytes)).map_or_else(
                |refused| needed.max(refused.budget.unwrap_or(0) / entry_bytes),
                |()| wanted,
            );
            Ok::<_, FileError>(triplets.reserve(size(capacity)?, header.layout())?)
        };
        if has_room == Some(true) {
            grow(&mut triplets, header.entries(), most)?;
        }
        stream.drain(&mut |batch| {
            let needed = triplets.len() + batch.len();
            if needed > triplets.values.capacity() {
                grow(&mut triplets, needed as u64, most.min(2 * needed as u64))?;
            }
            triplets.append(batch);
            Ok(())
        })?;
        let tally = stream.tally();
        Ok(Self { header, shape, triplets, has_both_sides: tally.below && tally.above })
    }

    /// Turns the values of an array into entries.
    fn with_positions(self, expand: bool, settings: &Settings) -> Result<Self, FileError> {
        if self.header.layout() == Layout::Coordinate {
            return Ok(self);
        }
        let symmetry = if expand { self.header.symmetry() } else { Symmetry::General };
        let entries = array_entries(&self.header, &self.triplets.values, symmetry);
        let entries = entries.filter(|entry| !entry.is_ok_and(|entry| entry.value == T::ZERO));
        let (mut triplets, len) = (Triplets::default(), entries.clone().count());
        settings.check_memory(
            bytes_of::<T>(self.header.entries()) + Triplets::<T, I>::bytes(len as u64),
        )?;
        triplets.reserve(len, Layout::Coordinate)?;
        for entry in entries {
            let Entry { row, col, value } = entry?;
            triplets.push(Entry { row: row as u64, col: col as u64, value });
        }
        Ok(Self { triplets, ..self })
    }

    /// Looks among the entries that the file itself stores, whether or not they were `expanded`.
    fn find_repeats(
        &self,
        expanded: bool,
        duplicates: bool,
        settings: &Settings,
    ) -> Result<(), FileError> {
        let mirrors = expanded && self.header.symmetry() != Symmetry::General;
        let mut is_mirror = false;
        let positions = self.triplets.rows.iter().copied().zip(self.triplets.cols.iter().copied());
        let stored = positions.filter(move |(row, col)| {
            let is_stored = !is_mirror;
            is_mirror = mirrors && is_stored && row != col;
            is_stored
        });
        find_repeats(stored, self.has_both_sides, duplicates, settings)
    }
}
