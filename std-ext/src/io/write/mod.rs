//! From a matrix to a path or any [`Write`].

mod binary;
mod dense;
mod generator;
mod matrix;
mod rearranged;
mod sparse;
mod symmetry;
mod tensor;
mod untyped;

use std::io::Write;
use std::path::Path;

pub use self::rearranged::Rearranged;
use crate::descriptor::IndexBase;
use crate::io::container::encode;
use crate::io::format::{check_ending, endings, is_container};
use crate::mtx::Field;
use crate::tns::Form;
use crate::{Container, FileError, FileErrorKind, FileFormat, Settings, Symmetry, Value};

/// What can be saved: any [`Matrix`](crate::Matrix) or [`SparseMatrix`](crate::SparseMatrix), a `Vec`
/// or a slice as one column, a [`Tensor`](crate::tns::Tensor), a [`Rearranged`] matrix, or a
/// [`Generator`](crate::generate::Generator), which streams to text as `f64` or complex `f64`.
pub trait Save: sealed::Save {}

impl<M: sealed::Save> Save for M {}

mod sealed {
    pub trait Save {
        fn write(
            &self,
            output: &mut dyn std::io::Write,
            options: &super::WriteOptions<'_>,
            settings: &crate::Settings,
        ) -> Result<(), crate::FileError>;
    }
}

/// Saves `matrix` in the format that the ending of `path` names. A failure leaves the old file whole.
///
/// # Errors
/// As [`WriteOptions::save`].
pub fn save(path: impl AsRef<Path>, matrix: &impl Save) -> Result<(), FileError> {
    WriteOptions::new().save(path, matrix, &Settings::new())
}

/// Writes `matrix` to `output`, which needs no buffer of its own.
///
/// ```
/// let mut a = sparsely_std::CooVec::<f64>::empty((2, 2));
/// a.push(1, 0, 0.1)?;
/// let mut text = Vec::new();
/// sparsely_std::save_to(&mut text, &a)?;
/// assert_eq!(text, b"%%MatrixMarket matrix coordinate real general\n2 2 1\n2 1 0.1\n");
/// # Ok::<(), sparsely_std::FileError>(())
/// ```
///
/// # Errors
/// As [`WriteOptions::save_to`].
pub fn save_to(output: impl Write, matrix: &impl Save) -> Result<(), FileError> {
    WriteOptions::new().save_to(output, matrix, &Settings::new())
}

/// How to write a file.
///
/// | Format | A sparse matrix becomes | A dense one becomes |
/// |---|---|---|
/// | Matrix Market | `coordinate` | `array` |
/// | rocALUTION | CSR | a vector file if it has one column, or else CSR |
/// | `rocSPARSEIO` | a record of its own format | a vector or a dense record |
/// | FROSTT | a tensor of rank 2 | the same, without its zeros |
/// | `.npz` | CSR | the same, without its zeros |
/// | `.npy`, `.csv` | every element, if that many fit the memory budget | every element |
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct WriteOptions<'a> {
    field: Option<Field>,
    symmetry: Symmetry,
    comments: &'a [u8],
    format: Option<FileFormat>,
    compression: Option<Container>,
    record: Option<&'a str>,
    base: IndexBase,
    wide: bool,
    plain_tensor: bool,
}

impl<'a> WriteOptions<'a> {
    /// A general matrix without comments, in the field that suits its type.
    pub const fn new() -> Self {
        Self {
            field: None,
            symmetry: Symmetry::General,
            comments: &[],
            format: None,
            compression: None,
            record: None,
            base: IndexBase::Zero,
            wide: false,
            plain_tensor: false,
        }
    }

    /// Writes this field, or a wider one if a value or the format needs it.
    pub const fn field(self, field: Field) -> Self {
        Self { field: Some(field), ..self }
    }

    /// Declares a symmetry. A matrix that is stored whole must have it exactly, and its lower triangle is
    /// written. A sparse one may also store each pair once, on either side.
    ///
    /// Only Matrix Market records a symmetry. Other formats get the mirror images.
    pub const fn symmetry(self, symmetry: Symmetry) -> Self {
        Self { symmetry, ..self }
    }

    /// Writes each line of `comments` at the start of a text file.
    pub const fn comments(self, comments: &'a [u8]) -> Self {
        Self { comments, ..self }
    }

    /// Writes this format. Otherwise it is the one that a path's ending names, or Matrix Market.
    pub const fn format(self, format: FileFormat) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Compresses with gzip, zstd or bzip2, as the endings `.gz`, `.zst` and `.bz2` of a path do.
    pub const fn compression(self, compression: Container) -> Self {
        Self { compression: Some(compression), ..self }
    }

    /// The name of a `rocSPARSEIO` record, which is otherwise `A`.
    pub const fn record(self, name: &'a str) -> Self {
        Self { record: Some(name), ..self }
    }

    /// The index base of a `rocSPARSEIO` record. The other formats each have a fixed one.
    pub const fn record_base(self, base: IndexBase) -> Self {
        Self { base, ..self }
    }

    /// Writes rocALUTION's wide form, or `rocSPARSEIO`'s 64-bit indices, even if 32 bits would do.
    pub const fn wide(self, wide: bool) -> Self {
        Self { wide, ..self }
    }

    /// Writes a FROSTT tensor in the plain form, without its rank, count and sizes.
    pub const fn plain_tensor(self, plain_tensor: bool) -> Self {
        Self { plain_tensor, ..self }
    }

    /// Saves `matrix` through a temporary file, so that a failure leaves the old file whole.
    ///
    /// Pipes and devices are written directly.
    ///
    /// # Errors
    /// The file cannot be written, or the format cannot hold the matrix, or it lacks the symmetry.
    /// Unless a [`format`](Self::format) is given, the ending of any other well-known one is refused.
    pub fn save(
        &self,
        path: impl AsRef<Path>,
        matrix: &(impl Save + ?Sized),
        settings: &Settings,
    ) -> Result<(), FileError> {
        let path = path.as_ref();
        self.check_path(path)?;
        let options = Self { format: self.format.or(FileFormat::of_name(path)), ..*self };
        options.create(path, &mut |output| matrix.write(output, &options, settings))
    }

    /// Writes `matrix` to `output`.
    ///
    /// # Errors
    /// As [`save`](Self::save).
    pub fn save_to(
        &self,
        mut output: impl Write,
        matrix: &(impl Save + ?Sized),
        settings: &Settings,
    ) -> Result<(), FileError> {
        self.format.unwrap_or_default().check_written()?;
        encode(self.compression, &mut output, &mut |output| matrix.write(output, self, settings))
    }

    /// Has `write` fill the file at `path`, through the compressor that it names.
    fn create(
        &self,
        path: &Path,
        write: &mut dyn FnMut(&mut dyn Write) -> Result<(), FileError>,
    ) -> Result<(), FileError> {
        let compression = self.compression.or(endings(path).1);
        let created = crate::write_file(path, |output| encode(compression, output, write));
        created.map_err(|error| error.in_file(path))
    }

    /// Fails if the ending of `path` would misdescribe the file, so that a caller can find that
    /// out before it computes the matrix.
    ///
    /// # Errors
    /// It names a well-known format or compression, and another would be written.
    pub fn check_path(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        let (path, (ending, named)) = (path.as_ref(), endings(path.as_ref()));
        if self.compression.zip(named).is_some_and(|(asked, named)| asked != named) {
            let conflict = FileErrorKind::Unsuitable("the ending names another compression");
            return Err(FileError::from(conflict).in_file(path));
        }
        if let Some(format) = self.format
            && !is_container(&ending)
            && named != Some(Container::Xz)
        {
            return format.check_written().map_err(|error| error.in_file(path));
        }
        check_ending(
            path,
            &["mtx", "mm", "txt", "csr", "bin", "tns", "npz", "npy", "csv", "gz", "zst", "bz2"],
        )
    }

    /// The field that was asked for, or the narrowest beyond it that holds these `values`.
    fn field_for<T: Value>(&self, values: impl Iterator<Item = T>) -> Field {
        match self.field.unwrap_or(Field::of::<T>()) {
            field if field < Field::of::<T>().max(Field::Real) => {
                values.fold(field, Field::widened_for)
            }
            field => field,
        }
    }

    fn tensor_form(&self) -> Form {
        if self.plain_tensor { Form::Plain } else { Form::Extended }
    }
}
