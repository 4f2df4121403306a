//! Running a plan allocates nothing, apart from the thread pool's own queue.

use std::alloc::{GlobalAlloc, Layout as Size, System};
use std::cell::Cell;

use sparsely_std::descriptor::{DiagType, GtsvInterleavedAlgorithm, Operation, Order};
use sparsely_std::*;

use crate::matrices::{blocks, operand, scattered, stencil};

struct Counting;

thread_local! {
    /// The bytes that this thread has asked for. Other tests run beside it.
    static BYTES: Cell<usize> = const { Cell::new(0) };
}

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, size: Size) -> *mut u8 {
        BYTES.set(BYTES.get() + size.size());
        // SAFETY: the caller's promise is passed on.
        unsafe { System.alloc(size) }
    }

    unsafe fn dealloc(&self, start: *mut u8, size: Size) {
        // SAFETY: the caller's promise is passed on.
        unsafe { System.dealloc(start, size) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn bytes_of(work: impl FnOnce()) -> usize {
    let before = BYTES.get();
    work();
    BYTES.get() - before
}

/// Asserts that no run of any plan takes more than `most` bytes on the calling thread.
fn check_runs(settings: &Settings, most: usize) {
    let check = |name: &str, run: &mut dyn FnMut() -> Result<(), Error>| {
        let bytes = bytes_of(|| run().unwrap());
        assert!(bytes <= most, "{name} took {bytes} bytes");
    };
    for a in [stencil(18), blocks(3), scattered(9000, 20_000, 1), scattered(900, 9000, 9)] {
        let (pattern, values, size) = (a.pattern(), a.values(), a.shape().0);
        let (x, y) = (&operand(size), &mut operand(size));
        let layout = DensePattern::new((size, 4), Order::Row).unwrap();
        let b = Dense::new(layout, operand(4 * size)).unwrap();
        let c = &mut b.clone();
        for op in [Operation::None, Operation::Transpose] {
            let mut plan = SpmvPlan::new(pattern, op, settings).unwrap();
            check("spmv", &mut || plan.run(1.0, values, x, 1.0, y));
            let mut plan = PackedSpmvPlan::new(&a, op, settings).unwrap();
            check("packed spmv", &mut || plan.run(1.0, x, 1.0, y));
            let mut plan = SpmmPlan::new(pattern, op, settings).unwrap();
            check("spmm", &mut || plan.run(1.0, values, &b, 1.0, c));
        }
        let unit = SolveOptions::new().diag_type(DiagType::Unit);
        let mut plan = SolvePlan::new(pattern, unit, settings).unwrap();
        check("spsv", &mut || plan.spsv(1.0, values, x, y));
        check("spsm", &mut || plan.spsm(1.0, values, Operation::None, &b, c));
        let mut plan = PackedSolvePlan::new(&a, unit, settings).unwrap();
        check("packed spsv", &mut || plan.spsv(1.0, x, y));

        let options = SddmmOptions::new().operation_b(Operation::Transpose);
        let (mut plan, mut sampled) =
            (SddmmPlan::new(pattern, options, settings).unwrap(), values.to_vec());
        check("sddmm", &mut || plan.run(1.0, &b, &b, 1.0, &mut sampled));
        let mut plan = SpgemmPlan::new(Spgemm::new(pattern, pattern).unwrap(), settings).unwrap();
        let mut square = vec![0.0; plan.slots()];
        check("spgemm", &mut || plan.run(SpgemmValues::new(1.0, values, values), &mut square));
    }

    let layout = Interleaved::new(40, 600);
    let (side, main, x) = (&operand(24_000)[..], &vec![9.0; 24_000][..], &mut operand(24_000));
    for &algorithm in GtsvInterleavedAlgorithm::ALL {
        let mut plan = GtsvPlan::new(algorithm, layout, settings).unwrap();
        check("gtsv", &mut || plan.run([side, main, side], x));
    }
    let mut plan = GpsvPlan::new(Default::default(), layout, settings).unwrap();
    check("gpsv", &mut || plan.run([side, side, main, side, side], x));
}

#[test]
fn the_allocator_counts() {
    assert_eq!(bytes_of(|| drop(std::hint::black_box(vec![1_u8; 99]))), 99);
}

#[test]
fn one_thread_allocates_nothing() {
    check_runs(&Settings::new().threads(1), 0);
}

#[test]
fn two_threads_allocate_only_the_pools_queue() {
    let (settings, a) = (Settings::new().threads(2), stencil(20));
    // This starts the threads. After it, a run queues one job, and now and then the queue grows.
    let (x, mut y) = (operand(8000), operand(8000));
    let mut plan = SpmvPlan::new(a.pattern(), Operation::None, &settings).unwrap();
    plan.run(1.0, a.values(), &x, 0.0, &mut y).unwrap();
    check_runs(&settings, 2048);
}

#[test]
fn spgemm_scratch_does_not_grow_with_the_products() {
    // A dense square of 100 rows has a million products, and 10,000 entries of 12 bytes.
    let a = scattered(100, 200_000, 7);
    let (product, settings) =
        (Spgemm::new(a.pattern(), a.pattern()).unwrap(), Settings::new().threads(1));
    let values = SpgemmValues::new(1.0, a.values(), a.values());
    let bytes = bytes_of(|| drop(settings.spgemm_with(product, values).unwrap()));
    assert!((120_000..400_000).contains(&bytes), "{bytes}");
}
