//! nalgebra-sparse, which owns its arrays and has `usize` indices.

use nalgebra_sparse::{CooMatrix, CscMatrix, CsrMatrix};

use super::{FromSparsely, IntoSparsely, adopt, parts, plain};
use crate::descriptor::IndexBase;
use crate::{
    CooPattern, CooRef, CooVec, CscRef, CscVec, CsrRef, CsrVec, Error, Index, Matrix, Value,
};

/// Zero-based `usize` indices, in the same memory if they already have that size.
fn widened<I: Index>(indices: Vec<I>, base: IndexBase) -> Vec<usize> {
    indices.into_iter().map(|index| index.to_zero_based(base)).collect()
}

macro_rules! compressed {
    ($theirs:ident, $owned:ident, $borrowed:ident, $arrays:ident, $new:ident) => {
        impl<T: Value> IntoSparsely for $theirs<T> {
            type Matrix = $owned<T, usize>;

            fn into_sparsely(self) -> Result<Self::Matrix, Error> {
                let shape = (self.nrows(), self.ncols());
                let (offsets, indices, values) = self.disassemble();
                adopt((shape, offsets, indices, values))
            }
        }

        impl<'a, T: Value> IntoSparsely for &'a $theirs<T> {
            type Matrix = $borrowed<'a, T, usize>;

            fn into_sparsely(self) -> Result<Self::Matrix, Error> {
                let (offsets, indices, values) = self.$arrays();
                adopt(((self.nrows(), self.ncols()), offsets, indices, values))
            }
        }

        impl<T: Value, I: Index, O: Index> FromSparsely<$owned<T, I, O>> for $theirs<T> {
            fn from_sparsely(matrix: $owned<T, I, O>) -> Result<Self, Error> {
                let ((rows, cols), offsets, indices, values) = parts(plain(matrix)?, "nalgebra")?;
                let base = IndexBase::Zero;
                Self::$new(rows, cols, widened(offsets, base), widened(indices, base), values)
                    .map_err(|_| Error::IndexOverflow)
            }
        }
    };
}

compressed!(CsrMatrix, CsrVec, CsrRef, csr_data, try_from_csr_data);
compressed!(CscMatrix, CscVec, CscRef, csc_data, try_from_csc_data);

impl<T: Value> IntoSparsely for CooMatrix<T> {
    type Matrix = CooVec<T, usize>;

    fn into_sparsely(self) -> Result<Self::Matrix, Error> {
        let shape = (self.nrows(), self.ncols());
        let (rows, cols, values) = self.disassemble();
        Matrix::new(CooPattern::new(shape, IndexBase::Zero, rows, cols)?, values)
    }
}

impl<'a, T: Value> IntoSparsely for &'a CooMatrix<T> {
    type Matrix = CooRef<'a, T, usize>;

    fn into_sparsely(self) -> Result<Self::Matrix, Error> {
        let (shape, rows, cols) =
            ((self.nrows(), self.ncols()), self.row_indices(), self.col_indices());
        Matrix::new(CooPattern::new(shape, IndexBase::Zero, rows, cols)?, self.values())
    }
}

impl<T: Value, I: Index> FromSparsely<CooVec<T, I>> for CooMatrix<T> {
    fn from_sparsely(matrix: CooVec<T, I>) -> Result<Self, Error> {
        let (shape, (pattern, values)) = (matrix.shape(), matrix.into_parts());
        let (base, (rows, cols)) = (pattern.base(), pattern.into_arrays());
        Self::try_from_triplets(shape.0, shape.1, widened(rows, base), widened(cols, base), values)
            .map_err(|_| Error::IndexOverflow)
    }
}
