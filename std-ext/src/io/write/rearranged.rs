//! Saves CSR as the `rocSPARSEIO` records that have no matrix type.

use std::io::Write;
use std::num::NonZeroUsize;

use super::{WriteOptions, sealed::Save};
use crate::descriptor::Direction;
use crate::{CsrRef, FileError, FileErrorKind, FileFormat, Index, Settings, Symmetry, Value};

/// A matrix in sorted CSR, to be saved as a `dia`, `gebsx` or `mcsx` record of a `.bin` file.
///
/// The record is made as it is written, so the zeros that fill it take no memory.
///
/// ```
/// use sparsely_std::{Rearranged, SparseMatrix, save_to};
///
/// let a = SparseMatrix::from_triplets((2, 2), [(0, 0, 1.0), (1, 1, 2.0)])?;
/// let mut file = Vec::new();
/// save_to(&mut file, &Rearranged::diagonals(a.view()))?;
/// assert!(file.starts_with(b"ROCSPARSEIO"));
/// # Ok::<(), sparsely_std::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Rearranged<'a, T, I = u32, O = I> {
    matrix: CsrRef<'a, T, I, O>,
    layout: Layout,
}

#[derive(Clone, Copy, Debug)]
enum Layout {
    Diagonals,
    Blocks((NonZeroUsize, NonZeroUsize), Direction),
    DiagonalFirst,
}

impl<'a, T, I, O> Rearranged<'a, T, I, O> {
    /// Whole diagonals (`dia`). The matrix may have no more rows than columns.
    pub const fn diagonals(matrix: CsrRef<'a, T, I, O>) -> Self {
        Self { matrix, layout: Layout::Diagonals }
    }

    /// Compressed rows of dense blocks (`gebsx`), each laid out in `direction`. The shape `block`
    /// must divide that of the matrix.
    pub const fn blocks(
        matrix: CsrRef<'a, T, I, O>,
        block: (NonZeroUsize, NonZeroUsize),
        direction: Direction,
    ) -> Self {
        Self { matrix, layout: Layout::Blocks(block, direction) }
    }

    /// The whole diagonal, and then compressed rows of the rest (`mcsx`). The matrix must be square.
    pub const fn diagonal_first(matrix: CsrRef<'a, T, I, O>) -> Self {
        Self { matrix, layout: Layout::DiagonalFirst }
    }
}

impl<T: Value, I: Index, O: Index> Save for Rearranged<'_, T, I, O> {
    fn write(
        &self,
        output: &mut dyn Write,
        options: &WriteOptions<'_>,
        _: &Settings,
    ) -> Result<(), FileError> {
        if options.format.is_some_and(|format| format != FileFormat::Rocsparseio)
            || options.symmetry != Symmetry::General
        {
            let reason = "a rearranged matrix is saved only as .bin, and without a symmetry";
            return Err(FileErrorKind::Unsuitable(reason).into());
        }
        let Self { matrix, layout } = self;
        let field = options.field_for(matrix.values().iter().copied());
        options.write_record::<T>(output, field, &|writer, name| match *layout {
            Layout::Diagonals => writer.diagonals(name, matrix),
            Layout::Blocks(block, direction) => writer.blocks(name, matrix, block, direction),
            Layout::DiagonalFirst => writer.diagonal_first(name, matrix),
        })
    }
}
