//! The operations as methods and operators of [`SparseMatrix`].

#![expect(clippy::missing_errors_doc, reason = "each block says it once for its methods")]

mod arithmetic;
mod measure;
mod parts;
mod stack;

use std::borrow::Cow;

use crate::algebra::{CsrRows, Expression};
use crate::analysis::AnyRows;
use crate::descriptor::StorageMode;
use crate::internal::assume_sorted;
use crate::runtime::vector::Vectors;
use crate::{CsrVec, Error, Index, Pattern, Settings, SparseMatrix, Value};

fn evaluate<T: Value, I: Index, O: Index>(
    expression: &impl Expression<T>,
) -> Result<SparseMatrix<T, I, O>, Error> {
    Settings::new().evaluate(expression).map(SparseMatrix::from)
}

impl<T: Value, I: Index, O: Index> SparseMatrix<T, I, O> {
    /// This matrix if its rows are sorted, which is checked only once, and otherwise a sorted copy.
    fn sorted(&self) -> Result<Cow<'_, Self>, Error> {
        let settings = Settings::new();
        let check = || match AnyRows::of(self.pattern().view()) {
            Some(AnyRows::Narrow(rows)) => rows.are_sorted(Vectors::of(&settings)),
            Some(AnyRows::Wide(rows)) => rows.are_sorted(Vectors::of(&settings)),
            None => self.pattern().storage_mode() == StorageMode::Sorted,
        };
        if *self.is_sorted.get_or_init(check) {
            return Ok(Cow::Borrowed(self));
        }
        let copy: CsrVec<T, I, O> = settings.conversion().convert(&self.csr)?;
        Ok(Cow::Owned(copy.into()))
    }

    /// Gives `work` the rows of [`sorted`](Self::sorted).
    fn with_sorted<R>(
        &self,
        work: impl FnOnce(CsrRows<'_, T, I, O>) -> Result<R, Error>,
    ) -> Result<R, Error> {
        work(assume_sorted((&self.sorted()?.csr).into()))
    }
}
