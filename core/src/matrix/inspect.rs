//! Looking into a matrix: its sizes, entries, rows and diagonal.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;

use super::{AnyPattern, Axis, CompressedPattern, Csc, Csr, Matrix, Pattern, SparsePattern};
use crate::{Index, Storage, Value};

impl<P: Pattern, V: Storage<Item: Value>> Matrix<P, V> {
    /// The number of rows.
    pub fn nrows(&self) -> usize {
        self.shape().0
    }

    /// The number of columns.
    pub fn ncols(&self) -> usize {
        self.shape().1
    }

    /// The same pattern with `convert` applied to each value, which may change their type.
    ///
    /// ```
    /// let mut counts = sparsely_core::CooVec::<u32>::empty((1, 2));
    /// counts.push(0, 1, 7)?;
    /// assert_eq!(counts.map(f64::from)?.values(), [7.0]);
    /// # Ok::<(), sparsely_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// Memory has run out.
    #[cfg(feature = "alloc")]
    pub fn map<U: Value>(
        self,
        convert: impl FnMut(V::Item) -> U,
    ) -> Result<Matrix<P, Vec<U>>, crate::Error> {
        let (mut values, needed) = (Vec::new(), self.values().len());
        values.try_reserve_exact(needed).map_err(|_| crate::Error::Capacity { needed })?;
        values.extend(self.values().iter().copied().map(convert));
        Ok(Matrix { pattern: self.pattern, values })
    }
}

impl<P: SparsePattern, V: Storage<Item: Value>> Matrix<P, V> {
    /// The number of stored entries, with stored zeros and repeats but without padding.
    pub fn nnz(&self) -> usize {
        match self.pattern.as_any() {
            AnyPattern::Csr(_) | AnyPattern::Csc(_) | AnyPattern::Coo(_) => self.pattern.slots(),
            padded => padded.positions().count(),
        }
    }

    /// The value that is stored at a position, with repeats summed.
    ///
    /// It is `None` where nothing is stored, or the sum does not fit the type. CSR searches one row
    /// and CSC one column; the other formats search every entry.
    pub fn get(&self, row: usize, col: usize) -> Option<V::Item> {
        match self.pattern.as_any() {
            AnyPattern::Csr(csr) => sum(entries(csr, self.values(), row), col),
            AnyPattern::Csc(csc) => sum(entries(csc, self.values(), col), row),
            _ => sum(self.entries().filter(|at| at.row == row).map(|at| (at.col, at.value)), col),
        }
    }
}

impl<A: Axis, O: Storage<Item: Index>, I: Storage<Item: Index>, V: Storage<Item: Value>>
    Matrix<CompressedPattern<A, O, I>, V>
{
    /// Each value on the diagonal, with zero where none is stored.
    pub fn diagonal(&self) -> impl ExactSizeIterator<Item = V::Item> + Clone {
        (0..self.nrows().min(self.ncols())).map(|at| self.get(at, at).unwrap_or(Value::ZERO))
    }
}

impl<O: Storage<Item: Index>, I: Storage<Item: Index>, V: Storage<Item: Value>> Csr<O, I, V> {
    /// The column and the value of each entry of a row. A row outside the matrix has none.
    pub fn row(&self, row: usize) -> impl Iterator<Item = (usize, V::Item)> + Clone {
        entries(self.pattern.view(), self.values(), row)
    }
}

impl<O: Storage<Item: Index>, I: Storage<Item: Index>, V: Storage<Item: Value>> Csc<O, I, V> {
    /// The row and the value of each entry of a column. A column outside the matrix has none.
    pub fn col(&self, col: usize) -> impl Iterator<Item = (usize, V::Item)> + Clone {
        entries(self.pattern.view(), self.values(), col)
    }
}

fn entries<'a, A: Axis, O: Index, I: Index, T: Value>(
    pattern: CompressedPattern<A, &'a [O], &'a [I]>,
    values: &'a [T],
    lane: usize,
) -> impl Iterator<Item = (usize, T)> + Clone {
    pattern.into_lane(lane).filter_map(|(slot, index)| Some((index, *values.get(slot)?)))
}

fn sum<T: Value>(entries: impl Iterator<Item = (usize, T)>, index: usize) -> Option<T> {
    let mut values = entries.filter(|entry| entry.0 == index).map(|entry| entry.1);
    let first = values.next()?;
    values.try_fold(first, T::checked_sum)
}
