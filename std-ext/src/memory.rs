//! Large arrays: checked against the budget, allocated fallibly, and put on huge pages.

use std::alloc::{Layout, alloc_zeroed};
use std::fmt;

use crate::Settings;
use crate::internal::Zeroable;

/// Work needs more memory than its budget allows, or than the allocator gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OutOfMemory {
    /// The bytes that it needs.
    pub needed: u64,
    /// The budget that refused them, or `None` if the allocator did.
    pub budget: Option<u64>,
}

impl fmt::Display for OutOfMemory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the matrix needs {} bytes of memory, but ", self.needed)?;
        match self.budget {
            Some(budget) => write!(f, "the budget is {budget}"),
            None => f.write_str("they cannot be allocated"),
        }
    }
}

impl std::error::Error for OutOfMemory {}

impl Settings {
    /// Fails if arrays of `needed` bytes in all would pass the budget.
    #[doc(hidden)]
    pub fn check_memory(&self, needed: u64) -> Result<(), OutOfMemory> {
        // Finding the process's limits takes longer than reading a small file.
        if self.max_memory.is_none() && needed < 1 << 24 {
            return Ok(());
        }
        let budget = self.get_max_memory();
        if needed <= budget { Ok(()) } else { Err(OutOfMemory { needed, budget: Some(budget) }) }
    }
}

/// The size of `len` elements of `T`, or `u64::MAX` if that is less.
pub(crate) fn bytes_of<T>(len: u64) -> u64 {
    len.saturating_mul(size_of::<T>() as u64)
}

/// `len` zeros, whose pages cost nothing until they are written.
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
    prefer_huge_pages(&mut zeros);
    Ok(zeros)
}

/// Makes room for `capacity` elements in all.
pub(crate) fn reserve<T>(array: &mut Vec<T>, capacity: usize) -> Result<(), OutOfMemory> {
    let refused = OutOfMemory { needed: bytes_of::<T>(capacity as u64), budget: None };
    array.try_reserve_exact(capacity.saturating_sub(array.len())).map_err(|_| refused)?;
    prefer_huge_pages(array);
    Ok(())
}

/// Faulting in small pages would take as long as parsing the numbers that fill them.
#[cfg(target_os = "linux")]
fn prefer_huge_pages<T>(array: &mut Vec<T>) {
    const PAGE: usize = 4 << 10;
    const HUGE_PAGE: usize = 2 << 20;

    let len = array.capacity() * size_of::<T>();
    if len >= 2 * HUGE_PAGE {
        // Advice for only a part of a mapping would split it, and `realloc` could not move it.
        let start = array.as_mut_ptr().cast::<libc::c_void>();
        let before = start.addr() % PAGE;
        // SAFETY: this advice changes no contents and no permissions, and may fail without harm.
        unsafe {
            libc::madvise(start.wrapping_byte_sub(before), before + len, libc::MADV_HUGEPAGE)
        };
    }
}

#[cfg(not(target_os = "linux"))]
fn prefer_huge_pages<T>(_: &mut Vec<T>) {}
