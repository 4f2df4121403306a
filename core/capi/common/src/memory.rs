//! The caller's arrays, checked for null, alignment and overlap.

use core::ffi::c_void;
use core::mem::ManuallyDrop;
use core::ops::Range;

use crate::error::{ArgumentError, Fault};

/// A `T` in the `WORDS` words that the header sets aside for it.
#[repr(C)]
pub union Opaque<T, const WORDS: usize> {
    value: ManuallyDrop<T>,
    _room: [u64; WORDS],
}

impl<T, const WORDS: usize> Opaque<T, WORDS> {
    pub const fn new(value: T) -> Self {
        const { assert!(size_of::<T>() <= 8 * WORDS && align_of::<T>() <= align_of::<u64>()) };
        Self { value: ManuallyDrop::new(value) }
    }

    pub fn get(&self) -> &T {
        // SAFETY: only `value` is ever written, and all zero bytes are a value of each `T` in use.
        unsafe { &self.value }
    }

    pub fn get_mut(&mut self) -> &mut T {
        // SAFETY: as in `get`.
        unsafe { &mut self.value }
    }
}

impl<T: Clone, const WORDS: usize> Clone for Opaque<T, WORDS> {
    fn clone(&self) -> Self {
        Self::new(self.get().clone())
    }
}

/// The addresses of an array.
pub type Span = Range<usize>;

/// The addresses of `len` elements from `start`. An empty array may start anywhere.
#[inline]
pub fn span<T>(start: *const c_void, len: usize) -> Result<Span, ArgumentError> {
    span_of(start.addr(), len, size_of::<T>(), align_of::<T>() - 1)
}

fn span_of(start: usize, len: usize, size: usize, low_bits: usize) -> Result<Span, ArgumentError> {
    let bytes = len.checked_mul(size).filter(|&bytes| bytes <= isize::MAX as usize);
    match bytes.and_then(|bytes| start.checked_add(bytes)) {
        _ if len == 0 => Ok(0..0),
        _ if start == 0 => Err("an array or a scalar is NULL"),
        _ if start & low_bits != 0 => Err("an array or a scalar is not aligned for its type"),
        Some(end) => Ok(start..end),
        None => Err("an array is longer than memory"),
    }
}

/// Fails if one of the arrays to be `written` overlaps another, or one to be `read`.
pub fn check_apart(mut written: &[Span], read: &[Span]) -> Result<(), ArgumentError> {
    while let [one, others @ ..] = written {
        if others.iter().chain(read).any(|other| one.start < other.end && other.start < one.end) {
            return Err("an array that is written overlaps another");
        }
        written = others;
    }
    Ok(())
}

/// # Safety
/// Unless it is null, `start` points to `len` elements that nothing writes meanwhile.
pub unsafe fn slice<'a, T>(start: *const c_void, len: usize) -> Result<&'a [T], ArgumentError> {
    span::<T>(start, len)?;
    // SAFETY: `span` has ruled out what the caller does not vouch for.
    Ok(if len == 0 { &[] } else { unsafe { core::slice::from_raw_parts(start.cast(), len) } })
}

/// # Safety
/// Unless it is null, `start` points to `len` elements that nothing else uses meanwhile.
pub unsafe fn slice_mut<'a, T>(
    start: *mut c_void,
    len: usize,
) -> Result<&'a mut [T], ArgumentError> {
    span::<T>(start, len)?;
    if len == 0 {
        return Ok(&mut []);
    }
    // SAFETY: `span` has ruled out what the caller does not vouch for.
    Ok(unsafe { core::slice::from_raw_parts_mut(start.cast(), len) })
}

/// # Safety
/// Unless it is null, `scalar` points to a `T`.
pub unsafe fn scalar<T: Copy>(scalar: *const c_void) -> Result<T, ArgumentError> {
    span::<T>(scalar, 1)?;
    // SAFETY: `span` has ruled out what the caller does not vouch for.
    Ok(unsafe { scalar.cast::<T>().read() })
}

/// What a pointer that must not be null points to.
pub fn required<T>(argument: Option<T>) -> Result<T, Fault> {
    argument.ok_or(Fault::Argument("a required argument is NULL"))
}
