//! A matrix in any of the formats that C describes.

use std::ffi::c_void;

use sparsely_capi_common::error::Fault;
use sparsely_capi_common::matrix::{Coo, Csr, with_stored_triangle};
use sparsely_capi_common::memory::{check, slice};
use sparsely_capi_common::version::{Reserved, checked_argument};
use sparsely_std::descriptor::{IndexBase, MatrixType, Operation};
use sparsely_std::internal::{Allocator, RowList, Source};
use sparsely_std::{AnyPattern, CsrPattern, CsrVec, Index, Scalar, SparseRef, SpmvOptions};

use crate::hosted::dense::Dense;

/// `sparsely_csc`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Csc {
    pub value_type: i32,
    pub offset_type: i32,
    pub index_type: i32,
    pub base: i32,
    pub matrix_type: i32,
    pub fill_mode: i32,
    pub diag_type: i32,
    pub rows: usize,
    pub cols: usize,
    pub nnz: usize,
    pub offsets: *mut c_void,
    pub row_indices: *mut c_void,
    pub values: *mut c_void,
    pub reserved: Reserved,
}

/// `sparsely_matrix`.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Matrix<'a> {
    pub csr: Option<&'a Csr>,
    pub csc: Option<&'a Csc>,
    pub coo: Option<&'a Coo>,
    pub dense: Option<&'a Dense>,
    pub reserved: Reserved,
}

impl AsRef<Reserved> for Csc {
    fn as_ref(&self) -> &Reserved {
        &self.reserved
    }
}

impl AsRef<Reserved> for Matrix<'_> {
    fn as_ref(&self) -> &Reserved {
        &self.reserved
    }
}

impl Matrix<'_> {
    /// The dense matrix, if that is all that is set.
    pub(super) fn only_dense(&self) -> Option<&Dense> {
        self.dense.filter(|_| self.csr.is_none() && self.csc.is_none() && self.coo.is_none())
    }
}

/// A sparse matrix whose format is a value.
#[derive(Clone, Copy)]
pub(super) struct Sparse {
    /// Its types, its descriptors and its values; and the rest if it is CSR, or else CSC's transpose.
    pub(super) fields: Csr,
    format: Format,
}

#[derive(Clone, Copy)]
enum Format {
    Csr,
    Csc,
    Coo(Coo),
}

impl Sparse {
    pub(super) fn of(matrix: Option<&Matrix<'_>>) -> Result<Self, Fault> {
        // SAFETY: every field is a number or a pointer.
        let none: Csr = unsafe { std::mem::zeroed() };
        let (fields, format) = match *checked_argument(matrix)? {
            Matrix { csr: csr @ Some(_), csc: None, coo: None, dense: None, .. } => {
                (Csr { trusted: 0, ..*checked_argument(csr)? }, Format::Csr)
            }
            Matrix { csr: None, csc: csc @ Some(_), coo: None, dense: None, .. } => {
                let csc = checked_argument(csc)?;
                let Csc { value_type, offset_type, index_type, base, nnz, offsets, values, .. } =
                    *csc;
                let Csc { matrix_type, fill_mode, diag_type, row_indices: col_indices, .. } = *csc;
                let types = Csr { value_type, offset_type, index_type, base, ..none };
                let described = Csr { matrix_type, fill_mode, diag_type, ..types };
                let (rows, cols) = (csc.cols, csc.rows);
                (Csr { rows, cols, nnz, offsets, col_indices, values, ..described }, Format::Csc)
            }
            Matrix { csr: None, csc: None, coo: coo @ Some(_), dense: None, .. } => {
                let coo @ Coo { value_type, index_type, nnz, values, .. } = *checked_argument(coo)?;
                let types = Csr { value_type, offset_type: index_type, index_type, ..none };
                (Csr { nnz, values, ..types }, Format::Coo(coo))
            }
            _ => return Err(Fault::Argument("a sparsely_matrix must point to one sparse matrix")),
        };
        Ok(Self { fields, format })
    }

    /// Checks the offsets and the indices.
    ///
    /// # Safety
    /// The arrays are as long as the structure says, and have these types.
    pub(super) unsafe fn view<T: Scalar, O: Index, I: Index>(
        &self,
    ) -> Result<SparseRef<'_, T, I, O>, Fault> {
        // SAFETY: the caller vouches for the arrays.
        let (pattern, values) = unsafe {
            match &self.format {
                Format::Csr | Format::Csc => {
                    check(0, &self.fields.spans::<T, O, I>())?;
                    let (rows, values) = self.fields.view()?.into_parts();
                    let by_rows = matches!(self.format, Format::Csr);
                    (
                        if by_rows {
                            AnyPattern::Csr(rows)
                        } else {
                            AnyPattern::Csc(rows.transposed())
                        },
                        values,
                    )
                }
                Format::Coo(coo) => {
                    check(0, &coo.spans::<T, I>(coo.nnz))?;
                    let (entries, values) = coo.view()?.into_parts();
                    (AnyPattern::Coo(entries), values)
                }
            }
        };
        Ok(sparsely_std::Matrix::new(pattern, values)?)
    }

    /// The values alone, for a pattern of `slots` entries that was analysed before.
    ///
    /// # Safety
    /// The array is as long as the structure says, and is not written during `'a`.
    pub(super) unsafe fn values<'a, T: Scalar>(&self, slots: usize) -> Result<&'a [T], Fault> {
        if (self.fields.value_type, self.fields.nnz) != (T::DATA_TYPE as i32, slots) {
            return Err(Fault::Argument("the value type or nnz is not that of the first matrix"));
        }
        // SAFETY: the caller vouches for the array.
        Ok(unsafe { slice(self.fields.values, slots)? })
    }

    /// Fails unless the descriptors ask for the stored entries as they are.
    pub(super) fn check_general(&self) -> Result<(), Fault> {
        match (self.fields.matrix_type, self.fields.diag_type) {
            (0, 0) => Ok(()),
            _ => Err(Fault::Unsupported("this needs a general matrix, which a conversion gives")),
        }
    }

    /// The descriptors of `op(A)`, given a [`view`](Self::view) of `A`.
    pub(super) fn options<T: Scalar, I: Index, O: Index>(
        &self,
        op: i32,
        a: &SparseRef<'_, T, I, O>,
    ) -> Result<SpmvOptions, Fault> {
        Ok(with_stored_triangle(self.fields.options(op)?, a).for_pattern(a.pattern())?)
    }

    /// The matrix that the descriptors stand for, unless it is that of the stored entries.
    pub(super) fn expanded<T: Scalar, I: Index, O: Index>(
        &self,
        a: &SparseRef<'_, T, I, O>,
        settings: &sparsely_std::Settings,
    ) -> Result<Option<Expanded<T>>, Fault> {
        let options = self.options(Operation::None as i32, a)?;
        if options.get_matrix_type() == MatrixType::General {
            return Ok(None);
        }
        let RowList { shape, offsets, cols, sources } =
            RowList::new(a.pattern(), options.operator(), &mut Allocator::new(settings))?;
        let values = settings.zeros(cols.len())?;
        let pattern = CsrPattern::assume_valid(shape, IndexBase::Zero, offsets, cols);
        let mut expanded = Expanded { a: sparsely_std::Matrix::new(pattern, values)?, sources };
        gather(&expanded.sources, a.values(), expanded.a.values_mut());
        Ok(Some(expanded))
    }
}

/// A symmetric, Hermitian or triangular matrix with all its entries.
pub(super) struct Expanded<T> {
    pub(super) a: CsrVec<T, i64>,
    /// Those of a [`RowList`].
    pub(super) sources: Vec<i64>,
}

/// Computes the values of an [`Expanded`] matrix from the stored ones.
pub(super) fn gather<T: Scalar>(sources: &[i64], stored: &[T], values: &mut [T]) {
    for (entry, value) in values.iter_mut().enumerate() {
        *value = sources.get(entry).map_or_else(|| stored[entry], |source| source.value(stored));
    }
}
