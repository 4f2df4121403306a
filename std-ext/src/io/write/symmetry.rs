//! Writing one triangle of a matrix that is stored whole.

use crate::internal::find_slot;
use crate::{CsrVec, Entry, Error, Symmetry, Value};

/// Whether one triangle follows from the other. `get` gives the value at a position, if one is stored.
pub(super) fn has_symmetry<T: Value>(
    mut entries: impl Iterator<Item = Entry<T>>,
    get: &dyn Fn(usize, usize) -> Option<T>,
    symmetry: Symmetry,
) -> bool {
    #[expect(clippy::eq_op, reason = "NaN is the mirror image of NaN")]
    let same = |a: T, b: T| a == b || (a != a && b != b);
    entries.all(|Entry { row, col, value }| match row == col {
        true => symmetry.allows_on_diagonal(value),
        false => symmetry
            .mirror(value)
            .is_some_and(|image| same(image, get(col, row).unwrap_or(T::ZERO))),
    })
}

/// The lower triangle of the sorted matrix `whole`, if that has the symmetry.
pub(super) fn lower_triangle<T: Value>(
    whole: CsrVec<T, u64>,
    symmetry: Symmetry,
) -> Result<Option<CsrVec<T, u64>>, Error> {
    let get = &|row, col| find_slot(whole.pattern(), row, col).map(|slot| whole.values()[slot]);
    has_symmetry(whole.entries(), get, symmetry)
        .then(|| whole.retain(|at| at.row >= at.col))
        .transpose()
}
