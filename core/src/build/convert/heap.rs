//! The one-call conversions, which allocate their workspace and their output.

use alloc::vec::Vec;

use super::stream::{Source, Stream};
use super::values::{Transfer, Values};
use super::{Conversion, ConvertTarget};
use crate::descriptor::Order;
use crate::{AnyPattern, Dense, DensePattern, DenseVec, Error, Growable, Index};
use crate::{Matrix, SparseFormat};
use crate::{Pattern, SparseVec, Storage, StorageMut, Value};

impl Conversion {
    /// Converts `source` to the format and the types of the result.
    ///
    /// ```
    /// use sparsely_core::descriptor::Operation;
    /// use sparsely_core::{Conversion, CooVec, CsrVec};
    ///
    /// let mut coo = CooVec::<f64>::empty((1, 3));
    /// coo.push(0, 2, 5.0)?;
    /// let transpose: CsrVec<f64> = Conversion::new().operation(Operation::Transpose).convert(&coo)?;
    /// assert_eq!(transpose.pattern().offsets(), [0, 0, 0, 1]);
    /// # Ok::<(), sparsely_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// An index type is too narrow, a sum of repeats does not fit the value type, or the output or
    /// the workspace passes the budget or cannot be allocated.
    pub fn convert<P: ConvertTarget<Arrays: Default>, V: Growable<Item: Value>>(
        &self,
        source: &Matrix<impl Pattern, impl Storage<Item = V::Item>>,
    ) -> Result<Matrix<P, V>, Error> {
        let (shape, walk) = (self.operation.orient(source.shape()), &self.walker_of(source));
        let mut values = Transfer::new(self, source.values(), V::default());
        let pattern = self.new_pattern(Source { shape, walk }, &mut values)?;
        Matrix::new(pattern, values.finish()?)
    }

    /// Converts `source` to a format that is chosen at run time.
    ///
    /// # Errors
    /// As [`convert`](Self::convert).
    pub fn convert_to<T: Value, I: Index, O: Index>(
        &self,
        format: SparseFormat,
        source: &Matrix<impl Pattern, impl Storage<Item = T>>,
    ) -> Result<SparseVec<T, I, O>, Error> {
        let (shape, walk) = (self.operation.orient(source.shape()), &self.walker_of(source));
        let mut values = Transfer::new(self, source.values(), Vec::new());
        let pattern = self.new_pattern_in(format, Source { shape, walk }, &mut values)?;
        Matrix::new(pattern, values.finish()?)
    }

    /// [`to_dense`](Self::to_dense) into a new matrix without gaps.
    ///
    /// # Errors
    /// The output passes the budget or cannot be allocated, or a sum does not fit the value type.
    pub fn to_dense_vec<T: Value>(
        &self,
        source: &Matrix<impl Pattern, impl Storage<Item = T>>,
        order: Order,
    ) -> Result<DenseVec<T>, Error> {
        let pattern = DensePattern::new(self.operation.orient(source.shape()), order)?;
        let mut dense = Dense::new(pattern, self.allocate(pattern.slots(), T::ZERO)?)?;
        self.to_dense(source, &mut dense)?;
        Ok(dense)
    }

    fn new_pattern<P: ConvertTarget<Arrays: Default>>(
        &self,
        source: Source<'_>,
        values: &mut dyn Values,
    ) -> Result<P, Error> {
        let mut workspace = self.allocate(Stream::workspace(self, P::FORMAT, source), 0)?;
        let in_use = self.memory_in_use.saturating_add(size_of_val(&workspace[..]) as u64);
        self.memory_in_use(in_use).fill(source, P::Arrays::default(), values, &mut workspace)
    }

    fn new_pattern_in<O: Index, I: Index>(
        &self,
        format: SparseFormat,
        source: Source<'_>,
        values: &mut dyn Values,
    ) -> Result<AnyPattern<Vec<O>, Vec<I>>, Error> {
        match format {
            SparseFormat::Coo => self.new_pattern(source, values).map(AnyPattern::Coo),
            SparseFormat::CooAos => self.new_pattern(source, values).map(AnyPattern::CooAos),
            SparseFormat::Csr => self.new_pattern(source, values).map(AnyPattern::Csr),
            SparseFormat::Csc => self.new_pattern(source, values).map(AnyPattern::Csc),
            SparseFormat::Ell => self.new_pattern(source, values).map(AnyPattern::Ell),
            SparseFormat::BlockedEll => {
                self.new_pattern(source, values).map(AnyPattern::BlockedEll)
            }
            SparseFormat::Hyb => self.new_pattern(source, values).map(AnyPattern::Hyb),
        }
    }

    fn allocate<T: Copy>(&self, len: usize, fill: T) -> Result<Vec<T>, Error> {
        self.check_budget((len as u64).saturating_mul(size_of::<T>() as u64))?;
        let mut array = Vec::new();
        array.try_resize(len, fill)?;
        Ok(array)
    }
}
