//! Writes every element of a matrix as CSV.

use std::io::{BufWriter, Write};

use crate::internal::{Cast, LINE_BYTES, Line, Part, Wide};
use crate::io::untyped::Untyped;
use crate::mtx::Field;
use crate::{FileError, FileErrorKind, Number};

/// A complex value is written as `1+2j`, which numpy and MATLAB read.
pub(crate) fn write(output: &mut dyn Write, matrix: &Untyped<'_>) -> Result<(), FileError> {
    let (rows, cols) = matrix.shape;
    if rows == 0 || cols == 0 {
        return Err(FileErrorKind::Unsuitable("a table without cells would lose the shape").into());
    }
    // A first row of 0, 1, 2 and so on would look like the names that pandas gives to columns.
    let is_number = |(number, [re, _]): (u64, [Wide; 2])| u64::narrow(re) == Some(number);
    let mut needs_point =
        matrix.field == Field::Real && cols > 1 && (0..cols).zip(matrix.elements()).all(is_number);

    let (mut output, mut buffer) = (BufWriter::with_capacity(256 << 10, output), [0; LINE_BYTES]);
    for (col, [re, im]) in (1..=cols).cycle().zip(matrix.elements()) {
        let mut line = Line::new(&mut buffer);
        print(re, matrix, &mut line);
        if std::mem::take(&mut needs_point) {
            line.text(b".0");
        }
        if matrix.field == Field::Complex {
            let im = f64::narrow(im).unwrap_or_default();
            line.byte(if im.is_sign_negative() { b'-' } else { b'+' });
            print(Wide::Float(im.abs()), matrix, &mut line);
            line.byte(b'j');
        }
        line.byte(if col == cols { b'\n' } else { b',' });
        output.write_all(line.as_bytes())?;
    }
    Ok(output.flush()?)
}

fn print(number: Wide, matrix: &Untyped<'_>, line: &mut Line<'_>) {
    match number {
        Wide::Float(float) if matrix.is_single => (float as f32).print(line),
        _ => Number::narrow(number).unwrap_or_default().print(line),
    }
}
