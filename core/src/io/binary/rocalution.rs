//! rocALUTION's matrix and vector files, both ways.

use super::array::Cursor;
use super::encode::{Encoder, Values, Written};
use super::order::Trust;
use super::record::{Compressed, Layout, Part};
use super::{Cause, Error, FileKind, NumberType, Record, RecordKind, Span, WriteError};
use crate::descriptor::{Direction, IndexBase};
use crate::{AnyPattern, CsrPattern, Index, Matrix, Pattern, Storage, Structure, Value};

const NARROW_VERSION: u64 = 10602;
const WIDE_VERSION: u64 = 30200;
const FIRST_WIDE_VERSION: u64 = 30000;
/// As an `f64`, an `i64` of smaller magnitude is subnormal, or a NaN that no arithmetic gives.
const NO_FLOAT: u64 = 1 << 51;
/// An `i32` of smaller magnitude is the upper half only of an `f64` beyond 1e±231.
const NO_FLOAT_HALF: u64 = 1 << 28;

/// How wide the sizes in a rocALUTION file are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum RocalutionForm {
    /// 32 bits if they fit, which rocSPARSE can read too.
    #[default]
    Narrowest,
    /// 64 bits, as rocALUTION has written since version 3.
    Wide,
}

pub(super) fn record(mut cursor: Cursor<'_>, file: FileKind) -> Result<Record, Error> {
    let version = cursor.field(NumberType::I32, "version", Some)?;
    let size = if version < FIRST_WIDE_VERSION { NumberType::I32 } else { NumberType::I64 };
    let rows = cursor.field(size, "row count", Some)?;
    let (kind, cols, count, layout) = if file == FileKind::RocalutionVector {
        (RecordKind::Vector, 1, rows, Layout::Dense(Direction::Column))
    } else {
        let cols = cursor.field(size, "column count", Some)?;
        let count = cursor.field(size, "entry count", Some)?;
        let offsets = cursor.array(NumberType::for_indices(count), rows + 1)?;
        let indices = cursor.array(NumberType::I32, count)?;
        let lanes =
            Compressed { direction: Direction::Row, offsets, indices, diagonal: 0, block: None };
        (RecordKind::Csr, cols, count, Layout::Compressed(lanes))
    };
    // No value type is stored, so only the length tells real from complex.
    let complex = count > 0 && cursor.left() > count.saturating_mul(NumberType::F64.size());
    let integer = match file {
        FileKind::RocalutionVector => integer_type(&mut cursor, count, size)?,
        _ => None,
    };
    let values = cursor.array(integer.unwrap_or(value_type(complex)), count)?;
    if cursor.left() > 0 {
        return Err(Cause::Surplus { bytes: cursor.left() }.at(cursor.offset));
    }
    let main = Part { layout, base: IndexBase::Zero, values };
    Ok(Record {
        file,
        kind,
        shape: (rows, cols),
        name: None,
        main,
        overflow: None,
        end: cursor.offset,
        trust: Trust::Certain,
    })
}

/// The type of a vector's `len` values, if their bytes show them to be integers.
fn integer_type(
    cursor: &mut Cursor<'_>,
    len: u64,
    size: NumberType,
) -> Result<Option<NumberType>, Error> {
    let (start, left) = (cursor.offset, cursor.left());
    let mut largest = |number: NumberType, limit: u64| {
        let (span, mut largest) =
            (Span { start, len: left.checked_div(number.size()).unwrap_or(0), number }, 0);
        for position in 0..span.len {
            largest = span.integer(&mut cursor.medium, position)?.unsigned_abs().max(largest);
            if largest >= limit {
                break;
            }
        }
        Ok::<_, Error>(largest)
    };
    Ok(if left == len.saturating_mul(8) && size == NumberType::I64 {
        // Vectors of `i64` came with the wide form.
        (1..NO_FLOAT).contains(&largest(NumberType::I64, NO_FLOAT)?).then_some(NumberType::I64)
    } else if left == len.saturating_mul(4) {
        // Half of a vector of `f64` or of `i64` has this length too, and must stay an error.
        let is_no_float = largest(NumberType::I32, NO_FLOAT_HALF)? < NO_FLOAT_HALF;
        (is_no_float && largest(NumberType::I64, 1 << 31)? >= 1 << 31).then_some(NumberType::I32)
    } else {
        None
    })
}

const fn value_type(complex: bool) -> NumberType {
    if complex { NumberType::ComplexF64 } else { NumberType::F64 }
}

/// Writes `matrix` to `sink` as rocALUTION's `.csr`, with `f64` or complex `f64` values.
///
/// # Errors
/// The sink fails, a column index needs more than 31 bits, an integer would be rounded, or the
/// matrix does not list its entries row by row, as CSR does.
pub fn write_rocalution<E>(
    mut sink: impl FnMut(&[u8]) -> Result<(), E>,
    matrix: &Matrix<impl Pattern, impl Storage<Item: Value>>,
    form: RocalutionForm,
) -> Result<(), WriteError<E>> {
    if NumberType::for_indices(matrix.shape().1.saturating_sub(1) as u64) != NumberType::I32 {
        return Err(WriteError::TooLarge);
    }
    let (mut out, values) = (Encoder::new(&mut sink), &matrix.values());
    let number = value_type_of(values);
    match matrix.pattern().structure() {
        Structure::Sparse(AnyPattern::Csr(csr)) => {
            write_arrays(&mut out, csr, form)?;
            values.encode(0..values.len(), number, &mut out)
        }
        _ => write_positions(&mut out, &matrix.pattern().view(), (values, number), form),
    }?;
    out.finish()
}

/// Writes all that comes before the values.
fn write_arrays<O: Index, I: Index, E>(
    out: &mut Encoder<'_, E>,
    csr: CsrPattern<&[O], &[I]>,
    form: RocalutionForm,
) -> Written<E> {
    let ((rows, cols), count, base) = (csr.shape(), csr.slots() as u64, csr.base());
    header(out, FileKind::Rocalution, &[rows as u64, cols as u64, count], form)?;
    let offsets = csr.offsets().iter().map(|&offset| offset.to_zero_based(base) as i64);
    out.integers(NumberType::for_indices(count), offsets)?;
    out.integers(NumberType::I32, csr.indices().iter().map(|&col| col.to_zero_based(base) as i64))
}

/// Writes a matrix in another format, whose offsets have to be counted.
fn write_positions<E>(
    out: &mut Encoder<'_, E>,
    pattern: &impl Pattern,
    (values, number): (&dyn Values<E>, NumberType),
    form: RocalutionForm,
) -> Written<E> {
    let (positions, (rows, cols)) = (pattern.positions(), pattern.shape());
    let (mut count, mut last_row) = (0, 0);
    for at in positions.clone() {
        if at.row < last_row {
            return Err(WriteError::Unsuitable { needs: "entries in the order of their rows" });
        }
        (count, last_row) = (count + 1, at.row);
    }
    header(out, FileKind::Rocalution, &[rows as u64, cols as u64, count], form)?;
    let (mut later, mut passed) = (positions.clone().peekable(), 0);
    let offsets = (0..=rows).map(|row| {
        passed += core::iter::from_fn(|| later.next_if(|at| at.row < row)).count();
        passed as i64
    });
    out.integers(NumberType::for_indices(count), offsets)?;
    out.integers(NumberType::I32, positions.clone().map(|at| at.col as i64))?;
    values.gather(&mut positions.map(|at| at.value), number, out)
}

/// Writes `vector` to `sink` as rocALUTION's vector file, with `f64` or complex `f64` values.
///
/// # Errors
/// The sink fails, or an integer would be rounded. The wide form cannot hold real values that are
/// all subnormal, because it has the same bytes for integers.
pub fn write_rocalution_vector<E>(
    mut sink: impl FnMut(&[u8]) -> Result<(), E>,
    vector: &[impl Value],
    form: RocalutionForm,
) -> Result<(), WriteError<E>> {
    let is_wide = form == RocalutionForm::Wide || i32::try_from(vector.len()).is_err();
    let floats = vector.iter().map(|value| value.cast::<f64>());
    let magnitudes = floats.map(|x| x.map_or(u64::MAX, |x| (x.to_bits() as i64).unsigned_abs()));
    if is_wide && (1..NO_FLOAT).contains(&magnitudes.max().unwrap_or(0)) {
        return Err(WriteError::Unsuitable { needs: "a value that is not subnormal" });
    }
    let mut out = Encoder::new(&mut sink);
    header(&mut out, FileKind::RocalutionVector, &[vector.len() as u64], form)?;
    vector.encode(0..vector.len(), value_type_of(vector), &mut out)?;
    out.finish()
}

fn header<E>(
    out: &mut Encoder<'_, E>,
    file: FileKind,
    sizes: &[u64],
    form: RocalutionForm,
) -> Result<(), WriteError<E>> {
    let narrow = form == RocalutionForm::Narrowest
        && sizes.iter().all(|&size| NumberType::for_indices(size) == NumberType::I32);
    let (version, size) =
        if narrow { (NARROW_VERSION, NumberType::I32) } else { (WIDE_VERSION, NumberType::I64) };
    out.bytes(file.magic())?;
    out.integers(NumberType::I32, [version as i64])?;
    out.integers(size, sizes.iter().map(|&size| size as i64))
}

const fn value_type_of<T: Value>(_: &[T]) -> NumberType {
    value_type(T::COMPLEX)
}
