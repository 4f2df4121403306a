//! The types that a source loads into.

use super::entry_stream::{EntryStream, mirror_of};
use super::open::changed;
use super::stored::{gather, read_text};
use super::{Body, Listed, Reader, bulk};
use crate::build::assemble::{Compressed, Counts, assemble};
use crate::build::triplets::Triplets;
use crate::descriptor::{IndexBase, Order};
use crate::internal::pairs;
use crate::mtx::Layout;
use crate::runtime::memory::{bytes_of, reserve, zeros};
use crate::tns::Tensor;
use crate::{Axis, CooPattern, CooVec, CscVec, CsrVec, DensePattern, DenseVec, Entry, FileError};
use crate::{FileErrorKind, Index, Matrix, Settings, SparseMatrix, Symmetry, Value};

/// What a source loads into.
///
/// | Type | Holds |
/// |---|---|
/// | [`CooVec`], [`Tensor`] | the entries in the order of the source, each followed by its mirror image |
/// | [`SparseMatrix`], [`CsrVec`], [`CscVec`] | sorted entries, with duplicates summed in the order of the source |
/// | [`DenseVec`] | every element, in column order; the symmetry of an array is always expanded |
/// | `Vec<T>` | every element of a source with one row or one column |
///
/// Zeros that a sparse source stores are kept. The zeros of a dense source are dropped.
pub trait Load: sealed::Load {}

impl<M: sealed::Load> Load for M {}

mod sealed {
    pub trait Load: Sized {
        const IS_VECTOR: bool = false;

        fn load(reader: crate::Reader<'_>) -> Result<Self, crate::FileError>;
    }
}

impl<T: Value, I: Index> sealed::Load for CooVec<T, I> {
    fn load(reader: Reader<'_>) -> Result<Self, FileError> {
        let shape = reader.selection.shape_for::<I>();
        let (Triplets { rows, cols, values }, _) = gather(reader, false)?;
        Ok(Matrix::new(CooPattern::assume_valid(shape?, IndexBase::Zero, rows, cols), values)?)
    }
}

impl<A: Axis, O: Index, I: Index, T: Value> sealed::Load for Compressed<A, O, I, T> {
    fn load(mut reader: Reader<'_>) -> Result<Self, FileError> {
        let (selection, settings) = (reader.selection.clone(), reader.settings.clone());
        let (shape, options) = (selection.shape_for::<I>(), reader.options);
        if let Some(listed) = reader.listed()
            && let Some(stored) = listed.stored_arrays()?
            && let Some(matrix) = bulk::load(&stored, &selection, &settings)?
        {
            return Ok(matrix);
        }
        // A generator is read twice in any case, because that costs less than sorting.
        let is_lean = options.lean || reader.format().is_none();
        let second = options.refuse_duplicates(false).trust_symmetry(true);
        let assembled = if let Some(reopen) = is_lean.then(|| reader.reopener(second)).flatten() {
            reader.options = options.refuse_duplicates(false).trust_symmetry(false);
            let mut counts = Counts::<A, O>::new(shape?, &settings)?;
            EntryStream::<T>::new(reader)?.drain(&mut |batch| Ok(counts.add(batch)?))?;
            let mut places = counts.into_places(&settings)?;
            EntryStream::new(reopen()?)?
                .drain(&mut |batch| places.fill(batch).ok_or_else(changed))?;
            places.is_full().then_some(()).ok_or_else(changed)?;
            places.finish(options.refuse_duplicates, &settings)
        } else {
            let (entries, symmetry) = gather(reader, true)?;
            assemble(entries, shape?, symmetry, options.refuse_duplicates, &settings)
        };
        assembled.map_err(|error| selection.restore(error).into())
    }
}

impl<T: Value, I: Index, O: Index> sealed::Load for SparseMatrix<T, I, O> {
    fn load(reader: Reader<'_>) -> Result<Self, FileError> {
        <CsrVec<T, I, O> as sealed::Load>::load(reader).map(Self::from)
    }
}

impl<T: Value> sealed::Load for Vec<T> {
    const IS_VECTOR: bool = true;

    fn load(reader: Reader<'_>) -> Result<Self, FileError> {
        if !matches!(reader.shape(), (1, _) | (_, 1)) {
            return Err(FileErrorKind::Unsuitable("a vector has one row or one column").into());
        }
        Ok(<DenseVec<T> as sealed::Load>::load(reader)?.into_parts().1)
    }
}

impl<T: Value> sealed::Load for DenseVec<T> {
    fn load(reader: Reader<'_>) -> Result<Self, FileError> {
        let (header, selection, settings) =
            (reader.header, reader.selection.clone(), reader.settings.clone());
        let shape = selection.shape_for::<u64>()?;
        if header.layout() == Layout::Coordinate {
            let sparse: CscVec<T, u64> = reader.load()?;
            let entries = sparse.entries().map(|Entry { row, col, value }| {
                Ok(Entry { row: row as u64, col: col as u64, value })
            });
            return densify(shape, entries, &settings);
        }
        let placed = |entry: Result<_, _>| entry.map(|entry| selection.place(entry)).transpose();
        let values = match reader.body {
            Body::Listed(listed) => {
                return densify(shape, listed.entries(&settings)?.filter_map(placed), &settings);
            }
            Body::Text(preamble) => read_text::<T, u64>(*preamble, false, &settings)?.0.values,
        };
        if header.symmetry() == Symmetry::General && selection.is_identity() {
            return Ok(Matrix::new(DensePattern::new(shape, Order::Column)?, values)?);
        }
        let entries = header.positions().zip(values).flat_map(|((row, col), value)| {
            let entry = Entry { row, col, value };
            std::iter::once(Ok(entry)).chain(mirror_of(entry, header.symmetry()))
        });
        densify(shape, entries.filter_map(placed), &settings)
    }
}

fn densify<T: Value>(
    shape: (usize, usize),
    entries: impl Iterator<Item = Result<Entry<T, u64>, FileError>>,
    settings: &Settings,
) -> Result<DenseVec<T>, FileError> {
    let pattern = DensePattern::new(shape, Order::Column)?;
    settings.check_memory(bytes_of::<T>((shape.0 * shape.1) as u64))?;
    let mut values = zeros(shape.0 * shape.1)?;
    for entry in entries {
        let Entry { row, col, value } = entry?;
        values[col as usize * shape.0 + row as usize] = value;
    }
    Ok(Matrix::new(pattern, values)?)
}

impl<T: Value> sealed::Load for Tensor<T> {
    fn load(reader: Reader<'_>) -> Result<Self, FileError> {
        let settings = reader.settings.clone();
        if let Some(Listed::Tensor(file)) = reader.listed()
            && reader.selection.is_identity()
        {
            let tensor = file.load(&settings)?;
            if reader.options.refuse_duplicates {
                refuse_duplicates(&tensor, &settings)?;
            }
            return Ok(tensor);
        }
        let (rows, cols) = reader.shape();
        let (entries, _) = gather::<T, u64>(reader, false)?;
        settings.check_memory(Triplets::<T, u64>::bytes(2 * entries.len() as u64))?;
        let mut coordinates = Vec::new();
        reserve(&mut coordinates, 2 * entries.len())?;
        coordinates.extend(entries.entries().flat_map(|entry| [entry.row, entry.col]));
        Ok(Self::new(vec![rows, cols], coordinates, entries.values)?)
    }
}

fn refuse_duplicates(tensor: &Tensor<impl Value>, settings: &Settings) -> Result<(), FileError> {
    settings.check_memory(bytes_of::<&[u64]>(tensor.entries().len() as u64))?;
    let mut positions = Vec::new();
    reserve(&mut positions, tensor.entries().len())?;
    positions.extend(tensor.entries().map(|(position, _)| position));
    positions.sort_unstable();
    match pairs(&positions).find(|[a, b]| a == b) {
        Some([twice, _]) => Err(FileErrorKind::TensorDuplicate(twice.to_vec()).into()),
        None => Ok(()),
    }
}
