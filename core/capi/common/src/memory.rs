//! The caller's arrays, checked for null, alignment and overlap.

use core::ffi::c_void;
use core::mem::ManuallyDrop;
use core::ptr::NonNull;

use crate::misuse::Misuse;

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

/// Where the caller says that an array lies.
#[derive(Clone, Copy)]
pub struct Span {
    start: *const c_void,
    len: usize,
    size: u16,
    align: u16,
}

/// `len` elements from `start`. An empty array may start anywhere.
#[inline]
pub const fn span<T>(start: *const c_void, len: usize) -> Span {
    Span { start, len, size: size_of::<T>() as u16, align: align_of::<T>() as u16 }
}

impl Span {
    /// The address after the array, or zero if it is empty.
    fn end(&self) -> Result<usize, Misuse> {
        let bytes =
            self.len.checked_mul(self.size.into()).filter(|&len| len <= isize::MAX as usize);
        match self.start.addr() {
            _ if self.len == 0 => Ok(0),
            0 => Err(Misuse::NullArray),
            start if start & (usize::from(self.align) - 1) != 0 => Err(Misuse::Misaligned),
            start => bytes.and_then(|bytes| start.checked_add(bytes)).ok_or(Misuse::TooLong),
        }
    }

    fn first<T>(&self) -> *mut T {
        if self.len == 0 { NonNull::dangling().as_ptr() } else { self.start.cast_mut().cast() }
    }

    /// # Safety
    /// It has passed [`check`], and has elements of type `T` that nothing writes meanwhile.
    #[inline]
    pub unsafe fn slice<'a, T>(&self) -> &'a [T] {
        // SAFETY: the check has ruled out what the caller does not vouch for.
        unsafe { core::slice::from_raw_parts(self.first(), self.len) }
    }

    /// # Safety
    /// It has passed [`check`] as written, and has elements of type `T` that nothing else uses.
    #[inline]
    pub unsafe fn slice_mut<'a, T>(&self) -> &'a mut [T] {
        // SAFETY: as above.
        unsafe { core::slice::from_raw_parts_mut(self.first(), self.len) }
    }
}

/// Fails if an array is null or misaligned, or if one of the first `written` overlaps another.
#[inline(never)]
pub fn check(written: usize, arrays: &[Span]) -> Result<(), Misuse> {
    for (position, array) in arrays.iter().enumerate() {
        let end = array.end()?;
        for earlier in arrays.get(..position.min(written)).unwrap_or_default() {
            let bytes = earlier.len * usize::from(earlier.size);
            let (start, from) = (array.start.addr(), earlier.start.addr());
            if bytes > 0 && from < end && start < from + bytes {
                return Err(Misuse::Overlap);
            }
        }
    }
    Ok(())
}

/// # Safety
/// Unless it is null, `start` points to `len` elements that nothing writes meanwhile.
pub unsafe fn slice<'a, T>(start: *const c_void, len: usize) -> Result<&'a [T], Misuse> {
    let array = span::<T>(start, len);
    // SAFETY: the caller vouches for what the check cannot see.
    check(0, &[array]).map(|()| unsafe { array.slice() })
}

/// # Safety
/// Unless it is null, `start` points to `len` elements that nothing else uses meanwhile.
pub unsafe fn slice_mut<'a, T>(start: *mut c_void, len: usize) -> Result<&'a mut [T], Misuse> {
    let array = span::<T>(start, len);
    // SAFETY: as above.
    check(1, &[array]).map(|()| unsafe { array.slice_mut() })
}

/// # Safety
/// Unless it is null, `scalar` points to a `T`.
pub unsafe fn scalar<T: Copy>(scalar: *const c_void) -> Result<T, Misuse> {
    let scalar = scalar.cast::<T>();
    if !scalar.is_aligned() {
        return Err(Misuse::Misaligned);
    }
    // SAFETY: the caller vouches for a pointer that is not null.
    unsafe { scalar.as_ref() }.copied().ok_or(Misuse::NullArray)
}

/// What a pointer that must not be null points to.
pub fn required<T>(argument: Option<T>) -> Result<T, Misuse> {
    argument.ok_or(Misuse::NullArgument)
}
