//! The one-call conversions, which allocate their workspace and their output.

use alloc::vec::Vec;

use super::{Conversion, ConvertTarget};
use crate::descriptor::Order;
use crate::ops::operator::oriented;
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
        let mut workspace = self.allocate(self.workspace(P::FORMAT, source), 0)?;
        let in_use = self.memory_in_use.saturating_add(size_of_val(&workspace[..]) as u64);
        self.memory_in_use(in_use).convert_in(
            source,
            P::Arrays::default(),
            V::default(),
            &mut workspace,
        )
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
        macro_rules! convert_to {
            ($($variant:ident),+) => {
                match format {
                    $(SparseFormat::$variant => {
                        let (pattern, values) = self.convert(source)?.into_parts();
                        Matrix::new(AnyPattern::$variant(pattern), values)
                    })+
                }
            };
        }
        convert_to!(Coo, CooAos, Csr, Csc, Ell, BlockedEll, Hyb)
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
        let pattern = DensePattern::new(oriented(self.operation, source.shape()), order)?;
        let mut dense = Dense::new(pattern, self.allocate(pattern.slots(), T::ZERO)?)?;
        self.to_dense(source, &mut dense)?;
        Ok(dense)
    }

    fn allocate<T: Copy>(&self, len: usize, fill: T) -> Result<Vec<T>, Error> {
        self.check_budget((len as u64).saturating_mul(size_of::<T>() as u64))?;
        let mut array = Vec::new();
        array.try_resize(len, fill)?;
        Ok(array)
    }
}
