//! Counts the heap, so that the memory budget covers all that a command holds.
//!
//! The library checks the budget before each large array. The allocator is the last resort: where
//! Rust would abort, it fails as any other operation does.

use std::alloc::{GlobalAlloc, Layout};
use std::io::Write;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use sparsely_std::OutOfMemory;

#[cfg(target_os = "linux")]
use super::huge_pages::HugePages;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[cfg(target_os = "linux")]
static HEAP: HugePages = HugePages::new(|| IS_AMPLE.load(Relaxed));
#[cfg(not(target_os = "linux"))]
static HEAP: std::alloc::System = std::alloc::System;

static HELD: AtomicU64 = AtomicU64::new(0);
static BUDGET: AtomicU64 = AtomicU64::new(u64::MAX);
static IS_AMPLE: AtomicBool = AtomicBool::new(false);

/// Arguments, names and the queues of threads stay below this, so they decide nothing.
const GRAIN: u64 = 256 << 10;
/// Room past the budget for the buffers that any reading or writing needs.
const BUFFERS: u64 = 6 << 20;
/// Only smaller blocks are asked for while the list of temporary files is locked.
const LARGE: usize = 16 << 10;

/// The bytes that the command holds.
pub fn in_use() -> u64 {
    HELD.load(Relaxed) / GRAIN * GRAIN
}

/// Ends the command if it ever holds more than `budget`, beside its buffers.
pub fn enforce(budget: u64) {
    BUDGET.store(budget, Relaxed);
}

/// Lets large arrays be rounded up to huge pages, if `budget` has room to spare for that.
pub fn allow_rounding(budget: u64) {
    IS_AMPLE.store(budget >= 2 << 30, Relaxed);
}

/// The value of `--max-memory` that gives `needed` bytes.
pub fn budget_for(needed: u64) -> String {
    format!("{}M", needed.saturating_add(GRAIN).div_ceil(1 << 20))
}

struct Counting;

impl Counting {
    #[inline]
    fn grow(by: usize, allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
        let needed = HELD.fetch_add(by as u64, Relaxed).saturating_add(by as u64);
        let budget = BUDGET.load(Relaxed);
        if by >= LARGE && needed.saturating_sub(BUFFERS + budget / 32) > budget {
            give_up(OutOfMemory::new(needed, Some(budget)), by);
        }
        let start = allocate();
        if start.is_null() {
            give_up(OutOfMemory::new(needed, None), by);
        }
        start
    }
}

#[cold]
fn give_up(error: OutOfMemory, refused: usize) -> ! {
    let _abandoned = (refused >= LARGE).then(sparsely_std::abandon_saves);
    // This allocates nothing.
    let _ = writeln!(std::io::stderr(), "sparsely: {error}");
    std::process::exit(1)
}

// SAFETY: every call goes to `HEAP` with its arguments unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are those that `HEAP` asks for.
        Self::grow(layout.size(), || unsafe { HEAP.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        Self::grow(layout.size(), || unsafe { HEAP.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, start: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        HELD.fetch_sub(layout.size() as u64, Relaxed);
        // SAFETY: as above.
        Self::grow(size, || unsafe { HEAP.realloc(start, layout, size) })
    }

    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        HELD.fetch_sub(layout.size() as u64, Relaxed);
        // SAFETY: as above.
        unsafe { HEAP.dealloc(start, layout) }
    }
}
