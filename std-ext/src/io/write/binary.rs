//! Saves in rocALUTION's and `rocSPARSEIO`'s formats.

use std::io::{self, BufWriter, Write};

use super::WriteOptions;
use crate::binary::{NumberType, RocalutionForm, WriteError, Writer};
use crate::binary::{write_rocalution, write_rocalution_vector};
use crate::internal::Cast;
use crate::mtx::Field;
use crate::{FileError, FileFormat, Matrix, Pattern, Storage, Value};

type Sink<'a> = &'a mut dyn FnMut(&[u8]) -> io::Result<()>;

/// Writes one record under a name.
type Append<'a> = dyn Fn(&mut Writer<Sink<'_>>, &str) -> Result<(), WriteError<io::Error>> + 'a;

impl WriteOptions<'_> {
    /// Has `append` write a `rocSPARSEIO` record of `T` in `field`, under the name that it is given.
    pub(super) fn write_record<T: Value>(
        &self,
        output: &mut dyn Write,
        field: Field,
        append: &Append<'_>,
    ) -> Result<(), FileError> {
        let number = match field {
            Field::Complex if !T::COMPLEX => Some(NumberType::ComplexF64),
            Field::Pattern | Field::Real if !T::Part::FLOAT => Some(NumberType::F64),
            _ => None,
        };
        buffered(output, &mut |sink| {
            let mut writer = Writer::new(sink).base(self.base).wide_indices(self.wide);
            if let Some(number) = number {
                writer = writer.value_type(number);
            }
            Ok(append(&mut writer, self.record.unwrap_or("A"))?)
        })
    }

    fn rocalution_form(&self) -> Option<RocalutionForm> {
        let form = if self.wide { RocalutionForm::Wide } else { RocalutionForm::Narrowest };
        (self.format == Some(FileFormat::Rocalution)).then_some(form)
    }
}

pub(super) fn write_matrix<T: Value>(
    output: &mut dyn Write,
    matrix: &Matrix<impl Pattern, impl Storage<Item = T>>,
    field: Field,
    options: &WriteOptions<'_>,
) -> Result<(), FileError> {
    match options.rocalution_form() {
        Some(form) => buffered(output, &mut |sink| Ok(write_rocalution(sink, matrix, form)?)),
        None => {
            options.write_record::<T>(output, field, &|writer, name| writer.record(name, matrix))
        }
    }
}

pub(super) fn write_vector<T: Value>(
    output: &mut dyn Write,
    vector: &[T],
    field: Field,
    options: &WriteOptions<'_>,
) -> Result<(), FileError> {
    match options.rocalution_form() {
        Some(form) => {
            buffered(output, &mut |sink| Ok(write_rocalution_vector(sink, vector, form)?))
        }
        None => {
            options.write_record::<T>(output, field, &|writer, name| writer.vector(name, vector))
        }
    }
}

pub(super) fn buffered(
    output: &mut dyn Write,
    write: &mut dyn FnMut(Sink<'_>) -> Result<(), FileError>,
) -> Result<(), FileError> {
    let mut output = BufWriter::with_capacity(256 << 10, output);
    write(&mut |bytes| output.write_all(bytes))?;
    Ok(output.flush()?)
}
