//! Saves a dense matrix in each format.

use std::io::Write;

use super::sparse::{widened, write_assembled};
use super::symmetry::has_symmetry;
use super::{WriteOptions, binary, tensor, untyped};
use crate::io::mtx::{Source, in_turn, write_text};
use crate::mtx::{Field, Header, Mismatch};
use crate::{DenseRef, Entry, FileError, FileErrorKind, FileFormat, Settings, Symmetry, Value};

pub(super) fn write<T: Value>(
    output: &mut dyn Write,
    matrix: &DenseRef<'_, T>,
    options: &WriteOptions<'_>,
    settings: &Settings,
) -> Result<(), FileError> {
    let field = options.field_for(matrix.entries().map(|entry| entry.value)).max(Field::Integer);
    let shape = (matrix.nrows() as u64, matrix.ncols() as u64);
    let header = Header::array(field, options.symmetry, shape)?;
    let get = &|row, col| matrix.get(row, col);
    if options.symmetry != Symmetry::General
        && !has_symmetry(matrix.entries(), get, options.symmetry)
    {
        return Err(FileErrorKind::Mismatch(Mismatch::Symmetry).into());
    }
    // The matrix is whole already, and its zeros are no entries.
    let entries = || matrix.entries().filter(|entry| entry.value != T::ZERO).map(widened);

    match options.format.unwrap_or_default() {
        FileFormat::MatrixMarket => {
            let entry = |(row, col)| {
                Some(Entry { row, col, value: matrix.get(row as usize, col as usize)? })
            };
            let list = &mut in_turn(header.positions().map_while(entry));
            write_text(output, header, options.comments, Source::InTurn(list), settings)
        }
        FileFormat::Tensor => {
            tensor::write_matrix(output, shape, entries().count() as u64, &mut entries(), options)
        }
        FileFormat::Npz => {
            write_assembled(output, header, Symmetry::General, &mut entries(), options, settings)
        }
        format if format.is_dense() => {
            let (rows, cols) = shape;
            let element = move |at| {
                let (row, col) = (at / cols, at % cols);
                Some(untyped::untyped(Entry {
                    row,
                    col,
                    value: matrix.get(row as usize, col as usize)?,
                }))
            };
            let elements = || Box::new((0..rows * cols).map_while(element)) as _;
            untyped::write(output, header, untyped::is_single::<T>(), &elements, options)
        }
        _ if matrix.ncols() == 1 => {
            let column: Vec<_> = matrix.entries().map(|entry| entry.value).collect();
            binary::write_vector(output, &column, field, options)
        }
        FileFormat::Rocsparseio => {
            options.write_record::<T>(output, field, &|writer, name| writer.record(name, matrix))
        }
        _ => write_assembled(output, header, Symmetry::General, &mut entries(), options, settings),
    }
}
