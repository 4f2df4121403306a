//! The dense matrices that C describes.

use std::ffi::c_void;

use sparsely_capi_common::error::Fault;
use sparsely_capi_common::memory::{Span, check, slice, span};
use sparsely_capi_common::types::descriptor;
use sparsely_capi_common::version::Reserved;
use sparsely_std::{DenseMut, DensePattern, DenseRef, Matrix, Pattern, Scalar};

/// `sparsely_dense`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Dense {
    pub value_type: i32,
    pub order: i32,
    pub rows: usize,
    pub cols: usize,
    pub leading: usize,
    pub capacity: usize,
    pub values: *mut c_void,
    pub reserved: Reserved,
}

impl AsRef<Reserved> for Dense {
    fn as_ref(&self) -> &Reserved {
        &self.reserved
    }
}

impl Dense {
    /// Where the elements lie, and the length of the array as far as the last of them.
    pub fn layout(&self) -> Result<(DensePattern, usize), Fault> {
        let order = descriptor(self.order, "the order is not a sparsely_order")?;
        let pattern = match self.leading {
            0 => DensePattern::new((self.rows, self.cols), order)?,
            leading => DensePattern::with_leading((self.rows, self.cols), order, leading)?,
        };
        Ok((pattern, pattern.slots()))
    }

    /// The layout of an operand, which must have values of type `T`, and the capacity if it has one.
    fn operand<T: Scalar>(&self) -> Result<(DensePattern, Span), Fault> {
        self.reserved.check()?;
        if self.value_type != T::DATA_TYPE as i32 {
            return Err(Fault::Argument("the operands differ in value type"));
        }
        let (pattern, len) = self.layout()?;
        if (1..len).contains(&self.capacity) {
            return Err(Fault::Capacity("capacity", len as u64));
        }
        Ok((pattern, span::<T>(self.values, len)))
    }

    /// # Safety
    /// The array reaches as far as the last element.
    pub unsafe fn view<T: Scalar>(&self) -> Result<DenseRef<'_, T>, Fault> {
        let (pattern, _) = self.operand::<T>()?;
        // SAFETY: the caller vouches for the array.
        Ok(Matrix::new(pattern, unsafe { slice(self.values, pattern.slots())? })?)
    }

    /// An input and an output, which must overlap neither that nor `also_read`.
    ///
    /// # Safety
    /// As [`view`](Self::view), and nothing else uses the output meanwhile.
    pub unsafe fn operands<'a, T: Scalar>(
        input: &'a Self,
        output: &'a Self,
        also_read: &[T],
    ) -> Result<(DenseRef<'a, T>, DenseMut<'a, T>), Fault> {
        let ((_, read), (pattern, written)) = (input.operand::<T>()?, output.operand::<T>()?);
        check(1, &[written, read, span::<T>(also_read.as_ptr().cast(), also_read.len())])?;
        // SAFETY: the caller vouches for the arrays, and the output overlaps no other.
        unsafe { Ok((input.view()?, Matrix::new(pattern, written.slice_mut())?)) }
    }
}

/// The elements of a matrix that must be a vector.
pub fn column<'a, T: Scalar>(x: &'a DenseRef<'_, T>) -> Result<&'a [T], Fault> {
    check_column(x.pattern()).map(|()| x.values())
}

pub fn column_mut<'a, T: Scalar>(x: &'a mut DenseMut<'_, T>) -> Result<&'a mut [T], Fault> {
    check_column(x.pattern()).map(|()| x.values_mut())
}

fn check_column(pattern: &DensePattern) -> Result<(), Fault> {
    let is_column = pattern.shape() == (pattern.slots(), 1);
    if is_column {
        Ok(())
    } else {
        Err(Fault::Argument("a vector must be one column without gaps"))
    }
}
