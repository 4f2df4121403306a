//! Large arrays: allocated fallibly, and put on huge pages.

use std::alloc::{Layout, alloc_zeroed};

use crate::internal::Zeroable;
use crate::{OutOfMemory, Settings};

#[cfg(target_os = "linux")]
const PAGE: usize = 4 << 10;
#[cfg(target_os = "linux")]
const HUGE_PAGE: usize = 2 << 20;

/// The size of `len` elements of `T`, or `u64::MAX` if that is less.
pub(crate) fn bytes_of<T>(len: u64) -> u64 {
    len.saturating_mul(size_of::<T>() as u64)
}

/// `len` zeros. The pages of a long array cost nothing until they are written.
pub(crate) fn zeros<T: Zeroable>(len: usize) -> Result<Vec<T>, OutOfMemory> {
    let refused = OutOfMemory { needed: bytes_of::<T>(len as u64), budget: None };
    let layout = Layout::array::<T>(len).map_err(|_| refused)?;
    if layout.size() == 0 {
        return Ok(Vec::new());
    }
    // SAFETY: the size is not zero.
    let start = unsafe { alloc_zeroed(layout) };
    if start.is_null() {
        return Err(refused);
    }
    // SAFETY: the global allocator gave this memory for `len` elements, and zero bytes are a valid
    // value of every `Zeroable` type.
    let mut zeros = unsafe { Vec::from_raw_parts(start.cast(), len, len) };
    avoid_page_faults(&mut zeros);
    Ok(zeros)
}

/// Makes room for `capacity` elements in all.
pub(crate) fn reserve<T>(array: &mut Vec<T>, capacity: usize) -> Result<(), OutOfMemory> {
    let refused = OutOfMemory { needed: bytes_of::<T>(capacity as u64), budget: None };
    array.try_reserve_exact(capacity.saturating_sub(array.len())).map_err(|_| refused)?;
    avoid_page_faults(array);
    Ok(())
}

/// Makes room for `more` elements of an array that grows piece by piece, within the budget.
#[inline]
pub(crate) fn grow<T>(
    array: &mut Vec<T>,
    more: usize,
    settings: &Settings,
) -> Result<(), OutOfMemory> {
    let needed = array.len() + more;
    if needed > array.capacity() {
        let capacity = needed + needed / 4;
        settings.check_memory(bytes_of::<T>(capacity as u64))?;
        reserve(array, capacity)?;
    }
    Ok(())
}

/// Faulting in small pages one by one would take as long as parsing the numbers that fill them.
///
/// An array gets huge pages where they fit. The small pages around them come in one call, unless
/// the allocator is recycling memory that has them.
#[cfg(target_os = "linux")]
fn avoid_page_faults<T>(array: &mut Vec<T>) {
    // Advice for only a part of a mapping would split it, and `realloc` could not move it.
    let start = array.as_mut_ptr().cast::<libc::c_void>();
    let before = start.addr() % PAGE;
    let (start, len) =
        (start.wrapping_byte_sub(before), before + array.capacity() * size_of::<T>());
    let advise = |from: usize, len: usize, advice| {
        // SAFETY: this advice changes no contents and no permissions, and may fail without harm.
        unsafe { libc::madvise(start.wrapping_byte_add(from), len, advice) };
    };
    let populate = |from: usize, len: usize| {
        let mut state = 1;
        if len >= 16 * PAGE {
            // The last page may hold the allocator's own notes.
            let page = start.wrapping_byte_add(from + (len / PAGE - 1) * PAGE);
            // SAFETY: the call writes one byte for the one page that it is asked about.
            unsafe { libc::mincore(page, 1, &mut state) };
        }
        if state & 1 == 0 {
            advise(from, len, libc::MADV_POPULATE_WRITE);
        }
    };
    let head = start.addr().wrapping_neg() % HUGE_PAGE;
    if len < head + HUGE_PAGE {
        return populate(0, len);
    }
    advise(0, len, libc::MADV_HUGEPAGE);
    populate(0, head);
    // The end of an array that is far longer may never be used.
    if len < 16 * HUGE_PAGE {
        let tail = (len - head) % HUGE_PAGE;
        populate(len - tail, tail);
    }
}

#[cfg(not(target_os = "linux"))]
fn avoid_page_faults<T>(_: &mut Vec<T>) {}

/// If `part` of an array enters a huge page, faults in the next, unless the array has its `end` first.
///
/// Threads that come to a fresh page together each clear one, and the kernel keeps only the first.
#[cfg(target_os = "linux")]
pub(crate) fn fault_ahead<T>(part: &[T], end: usize) {
    let part = part.as_ptr_range();
    let entered = part.start.addr().next_multiple_of(HUGE_PAGE);
    if entered < part.end.addr() && entered + HUGE_PAGE < end {
        let next = part.start.with_addr(entered + HUGE_PAGE).cast_mut();
        // SAFETY: this advice changes no contents and no permissions, and may fail without harm.
        unsafe { libc::madvise(next.cast(), PAGE, libc::MADV_POPULATE_WRITE) };
    }
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn fault_ahead<T>(_: &[T], _: usize) {}
