//! Saves in FROSTT's format.

use std::io::Write;

use super::binary::buffered;
use super::{WriteOptions, sealed::Save};
use crate::tns::{Tensor, Writer};
use crate::{Entry, FileError, FileErrorKind, FileFormat, Settings, Value};

impl<T: Value> Save for Tensor<T> {
    fn write(
        &self,
        output: &mut dyn Write,
        options: &WriteOptions<'_>,
        _: &Settings,
    ) -> Result<(), FileError> {
        if options.format.is_some_and(|format| format != FileFormat::Tensor) {
            return Err(FileErrorKind::Unsuitable("a tensor is saved only as .tns").into());
        }
        write(output, self.shape(), self.entries().len() as u64, self.entries(), options)
    }
}

pub(super) fn write_matrix<T: Value>(
    output: &mut dyn Write,
    (rows, cols): (u64, u64),
    count: u64,
    entries: &mut dyn Iterator<Item = Entry<T, u64>>,
    options: &WriteOptions<'_>,
) -> Result<(), FileError> {
    let entries = entries.map(|Entry { row, col, value }| ([row, col], value));
    write(output, &[rows, cols], count, entries, options)
}

fn write<T: Value>(
    output: &mut dyn Write,
    shape: &[u64],
    count: u64,
    mut entries: impl Iterator<Item = (impl AsRef<[u64]>, T)>,
    options: &WriteOptions<'_>,
) -> Result<(), FileError> {
    let refuse = |reason| Err(FileErrorKind::Unsuitable(reason).into());
    let lost = "a plain tensor would lose the shape, because its last slices are empty";
    if options.plain_tensor && T::COMPLEX {
        return refuse("a plain tensor cannot hold complex values");
    } else if options.plain_tensor && count == 0 {
        return refuse(lost);
    }
    let mut reached = vec![0; shape.len()];
    buffered(output, &mut |sink| {
        let mut writer = Writer::new(options.tensor_form(), shape, count, options.comments, sink)?;
        for (coordinates, value) in &mut entries {
            writer.entry(coordinates.as_ref(), value)?;
            for (size, index) in reached.iter_mut().zip(coordinates.as_ref()) {
                *size = (index + 1).max(*size);
            }
        }
        Ok(writer.finish()?)
    })?;
    if options.plain_tensor && reached != shape { refuse(lost) } else { Ok(()) }
}
