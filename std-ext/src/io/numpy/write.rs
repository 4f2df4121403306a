//! Writes `.npy` and `.npz`, once for every type of value.

use std::io::Write;

use super::MAGIC;
use super::dtype::Dtype;
use crate::binary::{NumberType, WriteError};
use crate::internal::Wide;
use crate::io::untyped::Untyped;
use crate::mtx::Field;
use crate::{Entry, FileError, FileErrorKind};

const CHUNK: usize = 64 << 10;
/// Data starts at a multiple of this, so that it can be mapped.
const ALIGNMENT: usize = 64;

fn dtype_for(matrix: &Untyped<'_>) -> Dtype {
    let size = if matrix.is_single { 4 } else { 8 };
    let is_large = |entry: Entry<[Wide; 2], u64>| match entry.value[0] {
        Wide::Integer(whole) => whole > i64::MAX.into(),
        Wide::Float(whole) => whole >= i64::MAX as f64,
    };
    match matrix.field {
        Field::Complex => Dtype::new(b'c', 2 * size),
        Field::Integer if (matrix.entries)().any(is_large) => Dtype::new(b'u', 8),
        Field::Integer => Dtype::new(b'i', 8),
        _ => Dtype::new(b'f', size),
    }
}

/// One column gets one dimension.
pub(crate) fn write_dense(output: &mut dyn Write, matrix: &Untyped<'_>) -> Result<(), FileError> {
    let sizes = [matrix.shape.0, matrix.shape.1];
    let rank = if matrix.shape.1 == 1 { 1 } else { 2 };
    write_array(output, dtype_for(matrix), &sizes[..rank], &mut matrix.elements())
}

fn write_header(output: &mut dyn Write, dtype: Dtype, shape: &[u64]) -> std::io::Result<()> {
    let sizes: String = shape.iter().map(|size| size.to_string() + ",").collect();
    let text = format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': ({sizes}), }}");
    let start = MAGIC.len() + 4;
    let len = (start + text.len() + 1).next_multiple_of(ALIGNMENT) - start;
    output.write_all(&[MAGIC, &[1, 0], &(len as u16).to_le_bytes()].concat())?;
    writeln!(output, "{text:0$}", len - 1)
}

fn write_array(
    output: &mut dyn Write,
    dtype: Dtype,
    shape: &[u64],
    elements: &mut dyn Iterator<Item = [Wide; 2]>,
) -> Result<(), FileError> {
    let mut bytes = Vec::new();
    write_header(&mut bytes, dtype, shape)?;
    for element in elements {
        let number = if dtype.kind == b'u' { NumberType::I64 } else { NumberType::F64 };
        dtype
            .encode(element, &mut bytes)
            .ok_or(FileErrorKind::Encode(WriteError::Inexact(number)))?;
        if bytes.len() >= CHUNK {
            output.write_all(&bytes)?;
            bytes.clear();
        }
    }
    Ok(output.write_all(&bytes)?)
}

/// Writes the `count` entries as CSR, or as COO if there are too many rows for their offsets.
#[cfg(feature = "zip")]
pub(crate) fn write_sparse(
    output: &mut dyn Write,
    matrix: &Untyped<'_>,
    count: u64,
) -> Result<(), FileError> {
    use crate::io::container::ZipWriter;

    let ((rows, cols), entries) = (matrix.shape, matrix.entries);
    let narrow = u64::from(i32::MAX.unsigned_abs());
    let index = Dtype::new(b'i', if rows.max(cols).max(count) <= narrow { 4 } else { 8 });
    let mut zip = ZipWriter::new(output);
    let mut add_naturals = |path, dtype, shape: &[u64], naturals: &mut dyn Iterator<Item = u64>| {
        let elements = &mut naturals.map(|natural| [Wide::Integer(natural.into()); 2]);
        zip.add(path, &mut |output| write_array(output, dtype, shape, elements))
    };
    add_naturals("shape.npy", Dtype::new(b'i', 8), &[2], &mut [rows, cols].into_iter())?;
    add_naturals("_is_array.npy", Dtype::new(b'b', 1), &[], &mut [1].into_iter())?;
    let format = if rows <= narrow.max(count) {
        let (mut ahead, mut passed) = (entries().peekable(), 0);
        let mut offsets = (0..=rows).map(|row| {
            passed += std::iter::from_fn(|| ahead.next_if(|entry| entry.row < row)).count() as u64;
            passed
        });
        add_naturals("indptr.npy", index, &[rows + 1], &mut offsets)?;
        add_naturals("indices.npy", index, &[count], &mut entries().map(|entry| entry.col))?;
        b"csr"
    } else {
        add_naturals("row.npy", index, &[count], &mut entries().map(|entry| entry.row))?;
        add_naturals("col.npy", index, &[count], &mut entries().map(|entry| entry.col))?;
        b"coo"
    };
    zip.add("format.npy", &mut |output| {
        write_header(output, Dtype::new(b'S', format.len()), &[])?;
        Ok(output.write_all(format)?)
    })?;
    let (dtype, values) = (dtype_for(matrix), &mut entries().map(|entry| entry.value));
    zip.add("data.npy", &mut |output| write_array(output, dtype, &[count], values))?;
    zip.finish()
}

#[cfg(not(feature = "zip"))]
pub(crate) fn write_sparse(_: &mut dyn Write, _: &Untyped<'_>, _: u64) -> Result<(), FileError> {
    Err(FileErrorKind::Unsuitable("this build cannot write .npz, which needs the feature zip")
        .into())
}
