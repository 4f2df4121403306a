//! Assembly by random insertion.

use hashbrown::HashMap;

use crate::descriptor::StorageMode;
use crate::{Array, Conversion, ConvertTarget, CooVec, Entry, Error, Growable, Matrix, Value};

/// A matrix whose entries are added, set and removed in any order, each in constant time, and
/// which is then frozen into any format.
///
/// ```
/// use sparsely_core::{Builder, Conversion, CsrVec};
///
/// let mut stiffness = Builder::new((3, 3));
/// for element in [[0, 1], [1, 2]] {
///     for (i, j, value) in [(0, 0, 1.0), (0, 1, -1.0), (1, 0, -1.0), (1, 1, 1.0)] {
///         stiffness.add(element[i], element[j], value)?;
///     }
/// }
/// stiffness.remove(0, 1);
/// let csr: CsrVec<f64> = stiffness.freeze(Conversion::new())?;
/// assert_eq!(csr.values(), [1.0, -1.0, 2.0, -1.0, -1.0, 1.0]);
/// # Ok::<(), sparsely_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Builder<T> {
    shape: (usize, usize),
    entries: HashMap<(usize, usize), T>,
}

impl<T: Value> Builder<T> {
    /// A matrix with no entries yet. Rows and columns count from zero.
    pub fn new(shape: (usize, usize)) -> Self {
        Self { shape, entries: HashMap::new() }
    }

    /// The number of rows and of columns.
    pub fn shape(&self) -> (usize, usize) {
        self.shape
    }

    /// The number of entries. One whose value is zero counts until it is removed.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The value at a position, if there is an entry.
    pub fn get(&self, row: usize, col: usize) -> Option<T> {
        self.entries.get(&(row, col)).copied()
    }

    /// Adds `value` to the entry at a position, or makes that entry.
    ///
    /// # Errors
    /// As [`set`](Self::set), or the sum does not fit the value type.
    pub fn add(&mut self, row: usize, col: usize, value: T) -> Result<(), Error> {
        let Some(sum) = self.entries.get_mut(&(row, col)) else { return self.set(row, col, value) };
        *sum = sum.checked_sum(value).ok_or(Error::ValueOverflow { row, col })?;
        Ok(())
    }

    /// Gives the entry at a position this `value`, or makes that entry.
    ///
    /// # Errors
    /// The position lies outside the matrix, or memory has run out. Nothing is changed then.
    pub fn set(&mut self, row: usize, col: usize, value: T) -> Result<(), Error> {
        let position = self.len();
        if row >= self.shape.0 || col >= self.shape.1 {
            let array = if row >= self.shape.0 { Array::Rows } else { Array::Cols };
            return Err(Error::BadIndex { array, position });
        }
        self.entries.try_reserve(1).map_err(|_| Error::Capacity { needed: position + 1 })?;
        self.entries.insert((row, col), value);
        Ok(())
    }

    /// Takes out the entry at a position, and returns its value if there was one.
    pub fn remove(&mut self, row: usize, col: usize) -> Option<T> {
        self.entries.remove(&(row, col))
    }

    /// Every entry, in no particular order.
    pub fn entries(&self) -> impl Iterator<Item = Entry<T>> {
        self.entries.iter().map(|(&(row, col), &value)| Entry { row, col, value })
    }

    /// Copies the entries into the format of the result, always sorted.
    ///
    /// # Errors
    /// As [`Conversion::convert`].
    pub fn freeze<P: ConvertTarget<Arrays: Default>, V: Growable<Item = T>>(
        &self,
        conversion: Conversion,
    ) -> Result<Matrix<P, V>, Error> {
        let mut coo = CooVec::<T, u64>::empty(self.shape);
        self.entries().try_for_each(|at| coo.push(at.row, at.col, at.value))?;
        // The hash table's order differs from run to run, and must not affect the result.
        conversion.storage_mode(StorageMode::Sorted).convert(&coo)
    }
}
