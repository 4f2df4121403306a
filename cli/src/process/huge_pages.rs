//! An allocator that gives each large array whole huge pages.
//!
//! The library can ask for them only inside an array. The small pages at both ends of one of a few
//! megabytes take longer to fault in than its numbers take to parse.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr::null_mut;
use std::sync::OnceLock;

const HUGE_PAGE: usize = 2 << 20;
/// So an array takes at most twice its size.
const SMALLEST: usize = HUGE_PAGE / 2;

pub struct HugePages {
    /// Whether memory is ample enough to round arrays up. It is asked once, at the first large one.
    is_wanted: fn() -> bool,
    answer: OnceLock<bool>,
}

impl HugePages {
    pub const fn new(is_wanted: fn() -> bool) -> Self {
        Self { is_wanted, answer: OnceLock::new() }
    }

    /// The length of the mapping for `layout`, unless the system's allocator serves it.
    #[inline]
    fn mapping(&self, layout: Layout) -> Option<usize> {
        let is_large = layout.size() >= SMALLEST && layout.align() <= align_of::<u128>();
        (is_large && *self.answer.get_or_init(self.is_wanted))
            .then(|| layout.size().next_multiple_of(HUGE_PAGE))
    }
}

/// Zeroed memory, or null. Linux aligns such a length to a huge page from version 6.7 on.
fn map(len: usize) -> *mut u8 {
    let (access, kind) =
        (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
    // SAFETY: a new anonymous mapping touches nothing else, and the advice changes no contents.
    unsafe {
        let start = or_null(libc::mmap(null_mut(), len, access, kind, -1, 0));
        if !start.is_null() {
            libc::madvise(start.cast(), len, libc::MADV_HUGEPAGE);
        }
        start
    }
}

fn or_null(start: *mut libc::c_void) -> *mut u8 {
    if start == libc::MAP_FAILED { null_mut() } else { start.cast() }
}

// SAFETY: `mapping` always gives the same answer for a layout, so a block goes back to where it came
// from. A mapping is long enough, and is aligned to a page.
unsafe impl GlobalAlloc for HugePages {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are those that `System` asks for.
        self.mapping(layout).map_or_else(|| unsafe { System.alloc(layout) }, map)
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        self.mapping(layout).map_or_else(|| unsafe { System.alloc_zeroed(layout) }, map)
    }

    unsafe fn realloc(&self, start: *mut u8, old: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller promises that the new layout is valid, and that the block has the old.
        unsafe {
            let new = Layout::from_size_align_unchecked(size, old.align());
            match (self.mapping(old), self.mapping(new)) {
                (None, None) => System.realloc(start, old, size),
                (Some(from), Some(to)) => {
                    or_null(libc::mremap(start.cast(), from, to, libc::MREMAP_MAYMOVE))
                }
                _ => {
                    let moved = self.alloc(new);
                    if !moved.is_null() {
                        moved.copy_from_nonoverlapping(start, size.min(old.size()));
                        self.dealloc(start, old);
                    }
                    moved
                }
            }
        }
    }

    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        // SAFETY: the caller promises that the block has this layout.
        unsafe {
            match self.mapping(layout) {
                Some(len) => _ = libc::munmap(start.cast(), len),
                None => System.dealloc(start, layout),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{GlobalAlloc, HugePages, Layout, SMALLEST};

    #[test]
    fn a_block_keeps_its_bytes_through_every_kind_of_move() {
        let (pages, layout) = (HugePages::new(|| true), |size| Layout::array::<u8>(size).unwrap());
        let mut size = SMALLEST;
        // SAFETY: each call names the block's current size, and only that many bytes are used.
        unsafe {
            let mut start = pages.alloc_zeroed(layout(size));
            for (old, new) in (0..).zip([9 * SMALLEST + 1, SMALLEST + 1, 100, 200, SMALLEST, 7]) {
                start = pages.realloc(start, layout(size), new);
                assert!(std::slice::from_raw_parts(start, size.min(new)).iter().all(|&b| b == old));
                start.write_bytes(old + 1, new);
                size = new;
            }
            pages.dealloc(start, layout(size));
        }
    }
}
