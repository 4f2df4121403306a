//! The peak heap of loading, and the speed of gzip and of the binary formats, for one matrix.
//!
//! `tests/large/measure.py` runs it beside scipy. It prints `name value` lines.

use std::alloc::{GlobalAlloc, Layout, System};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use sparsely_std::mtx::Field;
use sparsely_std::{Complex, CsrVec, FileError, ReadOptions, Reader, Settings, Value};

struct Counting;

static LIVE: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

fn resized(from: usize, to: usize) {
    let change = to.wrapping_sub(from);
    PEAK.fetch_max(LIVE.fetch_add(change, Relaxed).wrapping_add(change), Relaxed);
}

// SAFETY: every call is passed on to the system's allocator as it is.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        resized(0, layout.size());
        // SAFETY: as the caller promised.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        resized(0, layout.size());
        // SAFETY: as the caller promised.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, start: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        resized(layout.size(), size);
        // SAFETY: as the caller promised.
        unsafe { System.realloc(start, layout, size) }
    }

    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        resized(layout.size(), 0);
        // SAFETY: as the caller promised.
        unsafe { System.dealloc(start, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// The best of at least three runs and half a second, and the most heap that one of them took.
fn measure<R>(job: impl Fn() -> Result<R, FileError>) -> Result<(f64, usize), FileError> {
    let (mut best, before) = (f64::INFINITY, LIVE.load(Relaxed));
    PEAK.store(before, Relaxed);
    let began = Instant::now();
    for _ in (0..).take_while(|&run| run < 3 || began.elapsed().as_millis() < 500) {
        let start = Instant::now();
        let _result = job()?;
        best = best.min(start.elapsed().as_secs_f64());
    }
    Ok((best, PEAK.load(Relaxed) - before))
}

fn run<T: Value>(text: &Path, gzip: &Path) -> Result<(), FileError> {
    let load = |path: &Path, options, threads| {
        Reader::open(path, options, &Settings::new().threads(threads))?.load::<CsrVec<T>>()
    };
    let report = |name, (seconds, peak)| println!("{name}_seconds {seconds}\n{name}_peak {peak}");
    let options = ReadOptions::new();
    report("load", measure(|| load(text, options, 2))?);
    report("lean", measure(|| load(text, options.lean(true), 2))?);
    report("gzip", measure(|| load(gzip, options, 2))?);

    let (a, folder) = (load(text, options, 2)?, tempfile::tempdir()?);
    let (offsets, indices) = (a.pattern().offsets(), a.pattern().indices());
    println!("result {}", size_of_val(offsets) + size_of_val(indices) + size_of_val(a.values()));
    for (name, baseline) in [("bin", "bin_read"), ("csr", "csr_read")] {
        let path = folder.path().join("a").with_extension(name);
        sparsely_std::save(&path, &a)?;
        assert!(load(&path, options, 1)? == a);
        report(name, measure(|| load(&path, options, 1))?);
        report(baseline, measure(|| Ok(std::fs::read(&path)?))?);
    }
    Ok(())
}

fn main() -> Result<(), FileError> {
    let paths: Vec<_> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [text, gzip, ..] = &paths[..] else {
        eprintln!("usage: cargo bench --bench sources -- FILE.mtx FILE.mtx.gz");
        return Ok(());
    };
    match Reader::open(text, ReadOptions::new(), &Settings::new())?.header().field() {
        Field::Complex => run::<Complex<f64>>(text, gzip),
        _ => run::<f64>(text, gzip),
    }
}
