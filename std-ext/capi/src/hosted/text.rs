//! C strings as bytes, text and paths.

use std::ffi::{CStr, c_char};
use std::path::Path;

/// # Safety
/// Unless it is null, `string` ends in a NUL and outlives `'a`.
pub unsafe fn bytes<'a>(string: *const c_char) -> Option<&'a [u8]> {
    // SAFETY: the caller vouches for the string.
    (!string.is_null()).then(|| unsafe { CStr::from_ptr(string) }.to_bytes())
}

/// # Safety
/// As [`bytes`].
pub unsafe fn text<'a>(string: *const c_char) -> Result<Option<&'a str>, &'static str> {
    // SAFETY: the caller vouches for the string.
    unsafe { bytes(string) }.map(str::from_utf8).transpose().map_err(|_| "a string is not UTF-8")
}

/// # Safety
/// As [`bytes`].
pub unsafe fn path<'a>(string: *const c_char) -> Result<&'a Path, &'static str> {
    // SAFETY: the caller vouches for the string.
    let bytes = unsafe { bytes(string) }.ok_or("the path is NULL")?;
    #[cfg(unix)]
    let name: &std::ffi::OsStr = std::os::unix::ffi::OsStrExt::from_bytes(bytes);
    #[cfg(not(unix))]
    let name = str::from_utf8(bytes).map_err(|_| "the path is not UTF-8")?;
    Ok(Path::new(name))
}
