//! The dense matrices that C describes.

use std::ffi::c_void;

use sparsely_capi_common::error::Fault;
use sparsely_capi_common::types::descriptor;
use sparsely_capi_common::version::Reserved;
use sparsely_std::{DensePattern, Pattern};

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
}
