//! From a matrix to a path or any [`Write`].

use std::io::Write;
use std::path::Path;

use crate::assemble::find_repeats;
use crate::mtx::{Field, Header, Mismatch};
use crate::text::write_text;
use crate::{
    DenseRef, Entry, FileError, FileErrorKind, Matrix, Pattern, Settings, Storage, Symmetry, Value,
};

/// Saves `matrix` at `path`. A failure leaves the old file whole.
///
/// # Errors
/// As [`WriteOptions::save`].
pub fn save(
    path: impl AsRef<Path>,
    matrix: &Matrix<impl Pattern, impl Storage<Item: Value>>,
) -> Result<(), FileError> {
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
pub fn save_to(
    output: impl Write,
    matrix: &Matrix<impl Pattern, impl Storage<Item: Value>>,
) -> Result<(), FileError> {
    WriteOptions::new().save_to(output, matrix, &Settings::new())
}

/// How to write a file. A dense matrix becomes an `array`, and a sparse one `coordinate`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct WriteOptions<'a> {
    field: Option<Field>,
    symmetry: Symmetry,
    comments: &'a [u8],
}

impl<'a> WriteOptions<'a> {
    /// A general matrix without comments, in the field that suits its type.
    pub const fn new() -> Self {
        Self { field: None, symmetry: Symmetry::General, comments: &[] }
    }

    /// Writes this field, or a wider one if a value needs it.
    pub const fn field(self, field: Field) -> Self {
        Self { field: Some(field), ..self }
    }

    /// Declares a symmetry. A sparse matrix must store each pair once; a dense one must be whole.
    pub const fn symmetry(self, symmetry: Symmetry) -> Self {
        Self { symmetry, ..self }
    }

    /// Writes each line of `comments` after the banner.
    pub const fn comments(self, comments: &'a [u8]) -> Self {
        Self { comments, ..self }
    }

    /// Saves `matrix` through a temporary file, so that a failure leaves the old file whole.
    ///
    /// Pipes and devices are written directly.
    ///
    /// # Errors
    /// The file cannot be written, or the matrix lacks the symmetry.
    pub fn save(
        &self,
        path: impl AsRef<Path>,
        matrix: &Matrix<impl Pattern, impl Storage<Item: Value>>,
        settings: &Settings,
    ) -> Result<(), FileError> {
        let path = path.as_ref();
        let saved = crate::write_file(path, |output| self.write(output, matrix, settings));
        saved.map_err(|error| error.in_file(path))
    }

    /// Writes `matrix` to `output`.
    ///
    /// # Errors
    /// `output` fails, or the matrix lacks the symmetry.
    pub fn save_to(
        &self,
        mut output: impl Write,
        matrix: &Matrix<impl Pattern, impl Storage<Item: Value>>,
        settings: &Settings,
    ) -> Result<(), FileError> {
        self.write(&mut output, matrix, settings)
    }

    fn write<T: Value>(
        &self,
        output: &mut dyn Write,
        matrix: &Matrix<impl Pattern, impl Storage<Item = T>>,
        settings: &Settings,
    ) -> Result<(), FileError> {
        let mut field = self.field.unwrap_or(Field::of::<T>());
        if field < Field::of::<T>().max(Field::Real) {
            field = matrix.entries().fold(field, |field, entry| field.widened_for(entry.value));
        }
        let shape = (matrix.shape().0 as u64, matrix.shape().1 as u64);
        if let Some(pattern) = matrix.pattern().as_dense() {
            let header = Header::array(field.max(Field::Integer), self.symmetry, shape)?;
            return self.write_array(
                output,
                header,
                Matrix::new(pattern, matrix.values())?,
                settings,
            );
        }

        let positions = matrix.pattern().positions().map(|at| (at.row as u64, at.col as u64));
        let has = |side| positions.clone().any(|(row, col)| row.cmp(&col) == side);
        if self.symmetry != Symmetry::General
            && has(std::cmp::Ordering::Less)
            && has(std::cmp::Ordering::Greater)
        {
            find_repeats(positions.clone(), true, false, settings)?;
        }
        let header = Header::coordinate(field, self.symmetry, shape, positions.count() as u64)?;
        let entries = matrix.entries().map(|Entry { row, col, value }| Entry {
            row: row as u64,
            col: col as u64,
            value,
        });
        write_text(output, header, self.comments, entries, settings)
    }

    fn write_array<T: Value>(
        &self,
        output: &mut dyn Write,
        header: Header,
        matrix: DenseRef<'_, T>,
        settings: &Settings,
    ) -> Result<(), FileError> {
        if self.symmetry != Symmetry::General && !has_symmetry(&matrix, self.symmetry) {
            return Err(FileErrorKind::Mismatch(Mismatch::Symmetry).into());
        }
        let entry =
            |(row, col)| Some(Entry { row, col, value: matrix.get(row as usize, col as usize)? });
        write_text(output, header, self.comments, header.positions().map_while(entry), settings)
    }
}

/// Whether what an array file leaves out follows from what it stores.
fn has_symmetry<T: Value>(matrix: &DenseRef<'_, T>, symmetry: Symmetry) -> bool {
    #[expect(clippy::eq_op, reason = "NaN is the mirror image of NaN")]
    let same = |a: T, b: T| a == b || (a != a && b != b);
    matrix.entries().all(|Entry { row, col, value }| match row.cmp(&col) {
        std::cmp::Ordering::Less => true,
        std::cmp::Ordering::Equal => symmetry != Symmetry::SkewSymmetric || value == T::ZERO,
        std::cmp::Ordering::Greater => {
            symmetry.mirror(value).zip(matrix.get(col, row)).is_some_and(|(a, b)| same(a, b))
        }
    })
}
