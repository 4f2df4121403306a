//! Saves a generator, as it generates where the format allows.

use std::io::Write;

use super::sparse::widened;
use super::{WriteOptions, sealed::Save, tensor};
use crate::generate::Generator;
use crate::io::mtx::{Source, in_turn, write_text};
use crate::mtx::{Field, Header};
use crate::{
    Complex, CsrVec, FileError, FileFormat, ReadOptions, Reader, Scalar, Settings, Symmetry,
};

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
            let list = &mut in_turn(entries());
            write_text(output, header, options.comments, Source::InTurn(list), settings)
        }
        FileFormat::Tensor if streams => {
            tensor::write_matrix(output, shape, count, &mut entries(), options)
        }
        _ => reader.load::<CsrVec<T, u64>>()?.write(output, options, settings),
    }
}
