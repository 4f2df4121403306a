//! Objects that C holds by pointer.

use sparsely_capi_common::error::{Report, Status};
use sparsely_capi_common::memory::required;

use crate::hosted::failure::{Failure, guard};

/// Sets `*to` to the object that `make` gives, or to null if it fails.
///
/// # Safety
/// `error` is null or valid.
pub unsafe fn create<H>(
    to: Option<&mut *mut H>,
    error: *mut Report,
    make: impl FnOnce() -> Result<H, Failure>,
) -> Status {
    let work = || {
        let to = required(to)?;
        *to = std::ptr::null_mut();
        make().map(|object| *to = Box::into_raw(Box::new(object)))
    };
    // SAFETY: the caller's pointer is valid.
    unsafe { guard(error, work) }
}

/// # Safety
/// `object` is null, or comes from [`create`] and is not used again.
pub unsafe fn free<H>(object: *mut H) {
    if !object.is_null() {
        // SAFETY: `create` made it from a box.
        drop(unsafe { Box::from_raw(object) });
    }
}
