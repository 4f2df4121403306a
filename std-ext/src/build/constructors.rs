//! The public ways into assembly.

use super::assemble::{Compressed, assemble};
use crate::build::triplets::Triplets;
use crate::descriptor::IndexBase;
use crate::runtime::allocator::Allocator;
use crate::{Axis, CooVec, CsrPattern, Error, Index, Matrix, Pattern, Settings};
use crate::{SparseMatrix, Symmetry, Value};

impl Settings {
    /// Sorts `entries` into CSR or CSC on every thread, and sums repeats in their order.
    ///
    /// It takes the arrays over, and so needs less memory than a copy would. To mirror a triangle or
    /// refuse repeats, see [`Assembly`](crate::Assembly).
    ///
    /// # Errors
    /// The offset type is too narrow, a sum does not fit the value type, or the work passes the
    /// memory budget.
    pub fn assemble<A: Axis, T: Value, I: Index, O: Index>(
        &self,
        entries: CooVec<T, I>,
    ) -> Result<Compressed<A, O, I, T>, Error> {
        let (pattern, values) = entries.into_parts();
        let (shape, base, (mut rows, mut cols)) =
            (pattern.shape(), pattern.base(), pattern.into_arrays());
        if base == IndexBase::One {
            rows.iter_mut().chain(&mut cols).for_each(|at| *at = I::truncate(at.to_usize() - 1));
        }
        assemble(Triplets { rows, cols, values }, shape, Symmetry::General, false, &self.for_job())
    }
}

/// These give 32-bit indices. For others, convert the result of [`Settings::assemble`].
impl<T: Value> SparseMatrix<T> {
    /// The matrix of these (row, column, value), which count from zero and may come in any order.
    /// Values at one position add up.
    ///
    /// # Errors
    /// A position lies outside `shape`, or as [`Settings::assemble`].
    pub fn from_triplets(
        shape: (usize, usize),
        triplets: impl IntoIterator<Item = (usize, usize, T)>,
    ) -> Result<Self, Error> {
        let mut entries = CooVec::empty(shape);
        triplets.into_iter().try_for_each(|(row, col, value)| entries.push(row, col, value))?;
        Settings::new().assemble(entries).map(Self::from)
    }

    /// The identity matrix of `size` rows.
    ///
    /// # Errors
    /// It has 2³² rows, or passes the memory budget.
    pub fn identity(size: usize) -> Result<Self, Error> {
        let end = u32::try_from(size).map_err(|_| Error::IndexOverflow)?;
        let allocator = &mut Allocator::new(&Settings::new());
        let offsets = allocator.collect(size.saturating_add(1), 0..=end)?;
        let pattern = CsrPattern::new(
            (size, size),
            IndexBase::Zero,
            offsets,
            allocator.collect(size, 0..end)?,
        )?;
        Matrix::new(pattern, allocator.filled(size, T::ONE)?).map(Self::from)
    }
}
