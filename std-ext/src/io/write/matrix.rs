//! Saves matrices and generators in each format.

use std::cmp::Ordering;
use std::io::Write;

use super::{WriteOptions, binary, sealed::Save, tensor};
use crate::build::assemble::{assemble, find_repeats};
use crate::build::triplets::Triplets;
use crate::generate::Generator;
use crate::io::mtx::write_text;
use crate::mtx::{Field, Header, Layout, Mismatch};
use crate::{
    Complex, CsrVec, DenseRef, Entry, FileError, FileErrorKind, FileFormat, Matrix, Pattern,
};
use crate::{DensePattern, Error, Index, SparseMatrix, Transpose};
use crate::{ReadOptions, Reader, Scalar, Settings, Storage, Symmetry, Value};

fn widened<T>(Entry { row, col, value }: Entry<T>) -> Entry<T, u64> {
    Entry { row: row as u64, col: col as u64, value }
}

/// Saves each of these as the matrix that `$view` makes of it.
macro_rules! save_as {
    ($(<$($parameter:ident $(: $bound:ident)?),+> $type:ty, |$this:ident| $view:expr;)+) => {$(
        impl<$($parameter $(: $bound)?),+> Save for $type {
            fn write(
                &self,
                output: &mut dyn Write,
                options: &WriteOptions<'_>,
                settings: &Settings,
            ) -> Result<(), FileError> {
                let $this = self;
                ($view).write(output, options, settings)
            }
        }
    )+};
}

save_as! {
    <T: Value, I: Index, O: Index> SparseMatrix<T, I, O>, |a| **a;
    <T: Value, I: Index, O: Index> Transpose<'_, T, I, O>, |a| **a;
    <T: Value> Vec<T>, |x| column(x)?;
    <T: Value> &[T], |x| column(x)?;
}

fn column<T: Value>(values: &[T]) -> Result<DenseRef<'_, T>, Error> {
    Matrix::new(DensePattern::new((values.len(), 1), Default::default())?, values)
}

impl<T: Value, P: Pattern, V: Storage<Item = T>> Save for Matrix<P, V> {
    fn write(
        &self,
        output: &mut dyn Write,
        options: &WriteOptions<'_>,
        settings: &Settings,
    ) -> Result<(), FileError> {
        let header = header_of(self, options, settings)?;
        let dense =
            self.pattern().as_dense().map(|dense| Matrix::new(dense, self.values())).transpose()?;
        // A dense matrix is whole already, and its zeros are no entries.
        let symmetry = if dense.is_some() { Symmetry::General } else { options.symmetry };
        let entries = || {
            self.entries().filter(|entry| dense.is_none() || entry.value != T::ZERO).map(widened)
        };
        let in_rows = || self.pattern().positions().is_sorted_by_key(|at| at.row);

        match (options.format.unwrap_or_default(), &dense) {
            (FileFormat::MatrixMarket, Some(dense)) => {
                let entry = |(row, col)| {
                    Some(Entry { row, col, value: dense.get(row as usize, col as usize)? })
                };
                write_text(
                    output,
                    header,
                    options.comments,
                    header.positions().map_while(entry),
                    settings,
                )
            }
            (FileFormat::MatrixMarket, None) => {
                write_text(output, header, options.comments, self.entries().map(widened), settings)
            }
            (FileFormat::Tensor, _) if symmetry == Symmetry::General => {
                let count = entries().count() as u64;
                tensor::write_matrix(output, header.shape(), count, &mut entries(), options)
            }
            (FileFormat::Rocalution | FileFormat::Rocsparseio, Some(dense))
                if header.shape().1 == 1 =>
            {
                let column: Vec<_> = dense.entries().map(|entry| entry.value).collect();
                binary::write_vector(output, &column, header.field(), options)
            }
            (FileFormat::Rocalution, None) if symmetry == Symmetry::General && in_rows() => {
                // The file has an offset for each row, and so must fit the memory of its reader.
                if header.shape().0 > u32::MAX.into() {
                    settings.check_memory(header.shape().0.saturating_mul(4))?;
                }
                binary::write_matrix(output, self, header.field(), options)
            }
            (FileFormat::Rocsparseio, _) if symmetry == Symmetry::General => {
                binary::write_matrix(output, self, header.field(), options)
            }
            _ => write_assembled(output, header, symmetry, &mut entries(), options, settings),
        }
    }
}

/// The header in Matrix Market, once the matrix is known to have the symmetry.
fn header_of<T: Value>(
    matrix: &Matrix<impl Pattern, impl Storage<Item = T>>,
    options: &WriteOptions<'_>,
    settings: &Settings,
) -> Result<Header, FileError> {
    let (mut field, symmetry) = (options.field.unwrap_or(Field::of::<T>()), options.symmetry);
    if field < Field::of::<T>().max(Field::Real) {
        field = matrix.entries().fold(field, |field, entry| field.widened_for(entry.value));
    }
    let shape = (matrix.shape().0 as u64, matrix.shape().1 as u64);
    if let Some(pattern) = matrix.pattern().as_dense() {
        let header = Header::array(field.max(Field::Integer), symmetry, shape)?;
        if symmetry != Symmetry::General
            && !has_symmetry(&Matrix::new(pattern, matrix.values())?, symmetry)
        {
            return Err(FileErrorKind::Mismatch(Mismatch::Symmetry).into());
        }
        return Ok(header);
    }
    let positions = matrix.pattern().positions().map(|at| (at.row as u64, at.col as u64));
    let has = |side| positions.clone().any(|(row, col)| row.cmp(&col) == side);
    if symmetry != Symmetry::General && has(Ordering::Less) && has(Ordering::Greater) {
        find_repeats(positions.clone(), true, false, settings)?;
    }
    Ok(Header::coordinate(field, symmetry, shape, positions.count() as u64)?)
}

/// Whether what an array file leaves out follows from what it stores.
fn has_symmetry<T: Value>(matrix: &DenseRef<'_, T>, symmetry: Symmetry) -> bool {
    #[expect(clippy::eq_op, reason = "NaN is the mirror image of NaN")]
    let same = |a: T, b: T| a == b || (a != a && b != b);
    matrix.entries().all(|Entry { row, col, value }| match row.cmp(&col) {
        Ordering::Less => true,
        Ordering::Equal => symmetry.allows_on_diagonal(value),
        Ordering::Greater => {
            symmetry.mirror(value).zip(matrix.get(col, row)).is_some_and(|(a, b)| same(a, b))
        }
    })
}

/// Writes entries that the format needs in order, or with their mirror images.
fn write_assembled<T: Value>(
    output: &mut dyn Write,
    header: Header,
    symmetry: Symmetry,
    entries: &mut dyn Iterator<Item = Entry<T, u64>>,
    options: &WriteOptions<'_>,
    settings: &Settings,
) -> Result<(), FileError> {
    let mut triplets = Triplets::<T, u64>::default();
    settings.check_memory(Triplets::<T, u64>::bytes(header.entries()))?;
    triplets.reserve(header.entries() as usize, Layout::Coordinate)?;
    entries.for_each(|entry| triplets.push(entry));
    let shape = (header.shape().0 as usize, header.shape().1 as usize);
    let whole: CsrVec<T, u64> = assemble(triplets, shape, symmetry, false, settings)?;
    whole.write(output, &options.symmetry(Symmetry::General), settings)
}

impl Save for Generator {
    fn write(
        &self,
        output: &mut dyn Write,
        options: &WriteOptions<'_>,
        settings: &Settings,
    ) -> Result<(), FileError> {
        match options.field {
            Some(Field::Complex) => {
                write_generated::<Complex<f64>>(self, output, options, settings)
            }
            _ => write_generated::<f64>(self, output, options, settings),
        }
    }
}

fn write_generated<T: Scalar>(
    generator: &Generator,
    output: &mut dyn Write,
    options: &WriteOptions<'_>,
    settings: &Settings,
) -> Result<(), FileError> {
    let reader = Reader::generate(*generator, ReadOptions::new(), settings)?;
    let (shape, count) = (reader.header().shape(), reader.header().entries());
    let streams = options.symmetry == Symmetry::General
        && options.field.is_none_or(|field| field >= Field::Real);
    let entries = || generator.entries::<T>().map(widened);
    match options.format.unwrap_or_default() {
        FileFormat::MatrixMarket if streams => {
            let header = Header::coordinate(Field::of::<T>(), Symmetry::General, shape, count)?;
            write_text(output, header, options.comments, entries(), settings)
        }
        FileFormat::Tensor if streams => {
            tensor::write_matrix(output, shape, count, &mut entries(), options)
        }
        _ => reader.load::<CsrVec<T, u64>>()?.write(output, options, settings),
    }
}
