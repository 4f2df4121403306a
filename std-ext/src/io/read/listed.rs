//! The sources that list their entries one at a time, as often as they are asked.

use super::binary::BinaryFile;
use super::tensor::TensorFile;
use crate::binary::FileKind;
use crate::generate::Generator;
use crate::io::import::Imported;
use crate::io::source::stored_arrays::StoredArrays;
use crate::mtx::{Field, Header};
use crate::{
    Complex, Entry, FileError, FileErrorKind, FileFormat, Scalar, Settings, Symmetry, Value,
};

pub(super) type Entries<T> = Box<dyn Iterator<Item = Result<Entry<T, u64>, FileError>>>;

#[derive(Clone, Debug)]
pub(super) enum Listed {
    Binary(Box<BinaryFile>),
    Tensor(TensorFile),
    Imported(Imported),
    Generated(Generator),
}

impl Listed {
    pub(super) fn format(&self) -> Option<FileFormat> {
        match self {
            Self::Binary(binary) if binary.record.file_kind() == FileKind::Rocsparseio => {
                Some(FileFormat::Rocsparseio)
            }
            Self::Binary(_) => Some(FileFormat::Rocalution),
            Self::Tensor(_) => Some(FileFormat::Tensor),
            Self::Imported(imported) => Some(imported.format),
            Self::Generated(_) => None,
        }
    }

    /// Its counts are true, not claims.
    pub(super) fn header(&self) -> Result<Header, FileError> {
        let (field, shape, entries) = match self {
            Self::Binary(binary) => return Ok(binary.header),
            Self::Imported(imported) => return Ok(imported.header),
            Self::Tensor(tensor) => {
                let size = |dimension| tensor.shape.get(dimension).copied().unwrap_or(1);
                (tensor.field, (size(0), size(1)), tensor.entries)
            }
            Self::Generated(generator) => {
                let (rows, cols) = generator.shape();
                (Field::Real, (rows as u64, cols as u64), generator.count())
            }
        };
        Ok(Header::coordinate(field, Symmetry::General, shape, entries)?)
    }

    /// The arrays of CSR or CSC, if they can be copied.
    pub(super) fn stored_arrays(&self) -> Result<Option<StoredArrays>, FileError> {
        match self {
            Self::Binary(binary) => binary.check_choice().map(|()| binary.stored_arrays()),
            Self::Imported(imported) => Ok(imported.stored_arrays.as_deref().cloned()),
            _ => Ok(None),
        }
    }

    /// Fails at the first value with a part that `f32` would round to zero.
    pub(super) fn refuse_f32_underflow(&self, settings: &Settings) -> Result<(), FileError> {
        let is_lost = |part: f64| part != 0.0 && part as f32 == 0.0;
        self.entries::<Complex<f64>>(settings)?.try_for_each(|entry| match entry? {
            Entry { row, col, value } if is_lost(value.re) || is_lost(value.im) => {
                Err(FileErrorKind::Underflow { row, col }.into())
            }
            _ => Ok(()),
        })
    }

    /// The stored entries, without their mirror images.
    pub(super) fn entries<T: Value>(&self, settings: &Settings) -> Result<Entries<T>, FileError> {
        match self {
            Self::Binary(binary) => binary.entries(settings),
            Self::Tensor(tensor) => tensor.matrix_entries(settings),
            Self::Imported(imported) => Ok(Box::new(imported.entries())),
            Self::Generated(generator) if T::COMPLEX => Ok(generated::<Complex<f64>, T>(generator)),
            Self::Generated(generator) => Ok(generated::<f64, T>(generator)),
        }
    }
}

fn generated<S: Scalar, T: Value>(generator: &Generator) -> Entries<T> {
    Box::new(generator.entries::<S>().map(|Entry { row, col, value }| match value.cast() {
        Some(value) => Ok(Entry { row: row as u64, col: col as u64, value }),
        None => Err(FileErrorKind::Unsuitable("the type cannot hold the generated values").into()),
    }))
}
