//! What every plan costs while it runs, and what it leaves behind when the driver fails.

use std::alloc::{GlobalAlloc, Layout as Memory, System};
use std::cell::Cell;

use sparsely_gpu::host::descriptor::{
    FillMode, GtsvInterleavedAlgorithm, IndexBase, Operation, Order,
};
use sparsely_gpu::host::descriptor::{SpmmAlgorithm, SpmvAlgorithm};
use sparsely_gpu::host::{
    Conversion, DensePattern, Interleaved, SddmmOptions, SparseFormat, SparseVec, Spgemm,
};
use sparsely_gpu::host::{SpmmOptions, SpmvOptions};
use sparsely_gpu::*;
use sparsely_gpu_check::matrices;

use crate::stand_in::{self, Call, calls, device, fail, live_objects};

thread_local!(static HEAP_CALLS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: it hands every call on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Memory) -> *mut u8 {
        HEAP_CALLS.set(HEAP_CALLS.get() + 1);
        // SAFETY: as the caller promises.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Memory) {
        // SAFETY: as the caller promises.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Calls its argument, which runs a plan once.
type Runner<'a> = &'a dyn Fn(&mut dyn FnMut() -> Result<(), Error>) -> Result<(), Error>;
/// Makes a plan and its operands, and hands a run of it to the runner.
type Job = Box<dyn Fn(&Device, Runner<'_>) -> Result<(), Error>>;

const SIZE: usize = 12;

fn zeros(len: usize, device: &Device) -> Result<Buffer<f64>, Error> {
    Buffer::zeros(len, device)
}

fn dense(cols: usize, device: &Device) -> Result<DenseBuffer<f64>, Error> {
    DenseBuffer::zeros(DensePattern::new((SIZE, cols), Order::Row)?, device)
}

fn jobs() -> Vec<Job> {
    let csr = || matrices::stencil([4, 3, 1], 1, 1);
    let stored =
        |format| -> SparseVec<f64> { Conversion::new().convert_to(format, &csr()).unwrap() };
    let mut jobs: Vec<Job> = Vec::new();
    for &format in SparseFormat::ALL {
        let spmv =
            SpmvAlgorithm::ALL.iter().map(|&algorithm| SpmvOptions::new().algorithm(algorithm));
        for options in spmv.filter(|options| options.check_format(format).is_ok()) {
            let a = stored(format);
            jobs.push(Box::new(move |on, runner| {
                let (values, x, mut y) =
                    (zeros(a.values().len(), on)?, zeros(SIZE, on)?, zeros(SIZE, on)?);
                let (mut plain, mut packed) = (
                    SpmvPlan::new(a.pattern(), options, on)?,
                    PackedSpmvPlan::new(&a, options, on)?,
                );
                runner(&mut || {
                    plain.run(1.0, &values, &x, 2.0, &mut y)?;
                    packed.set_values(&values)?;
                    packed.run(1.0, &x, 2.0, &mut y)
                })
            }));
        }
        let spmm =
            SpmmAlgorithm::ALL.iter().map(|&algorithm| SpmmOptions::new().algorithm(algorithm));
        for options in spmm.filter(|options| options.check_format(format).is_ok()) {
            let a = stored(format);
            jobs.push(Box::new(move |on, runner| {
                let (values, b, mut c) =
                    (zeros(a.values().len(), on)?, dense(2, on)?, dense(2, on)?);
                let mut plan = SpmmPlan::new(a.pattern(), options, on)?;
                runner(&mut || plan.run(1.0, &values, &b, 2.0, &mut c))
            }));
        }
    }
    let a = csr();
    jobs.push(Box::new(move |on, runner| {
        let (pattern, mut values) = (a.pattern(), Buffer::from_slice(a.values(), on)?);
        let (x, mut y, b, mut c) = (
            Buffer::from_slice(&[1.0; SIZE], on)?,
            zeros(SIZE, on)?,
            dense(SIZE, on)?,
            dense(SIZE, on)?,
        );
        let mut solve = SolvePlan::new(pattern, FillMode::Lower, on)?;
        let mut packed = PackedSolvePlan::new(&a, FillMode::Upper, on)?;
        let mut diagonal = DiagonalPlan::new(&[2.0; SIZE], on)?;
        let mut spgemm = SpgemmPlan::new(Spgemm::new(pattern, pattern)?, on)?;
        let mut sddmm = SddmmPlan::new(pattern, SddmmOptions::new(), on)?;
        let mut to_dense = ToDensePlan::new(pattern, on)?;
        let mut banded = GtsvPlan::new(GtsvInterleavedAlgorithm::Lu, Interleaved::new(4, 3), on)?;
        let mut vectors = VectorPlan::new(on)?;
        let mut square = zeros(spgemm.slots(), on)?;
        runner(&mut || {
            solve.spsv(1.0, &values, &x, &mut y)?;
            solve.spsm(1.0, &values, Operation::None, &b, &mut c)?;
            packed.spsv(1.0, &x, &mut y)?;
            diagonal.run(1.0, &x, 2.0, &mut y)?;
            spgemm.run(SpgemmValues::new(1.0, &values, &values), &mut square)?;
            to_dense.run(&values, &mut c)?;
            sddmm.run(1.0, &b, &b, 1.0, &mut values)?;
            vectors.axpby(1.0, &x, 2.0, &mut y)?;
            banded.run([&x; 3], &mut y)
        })?;
        vectors.dot(&x, &y)?;
        c.to_coo::<u32>(IndexBase::Zero, on).map(drop)
    }));
    jobs
}

#[test]
fn running_a_plan_neither_allocates_nor_waits() {
    for &backend in Backend::ALL {
        let device = device(backend);
        let costs = || {
            [Call::Allocate, Call::Load, Call::Transfer, Call::Synchronize]
                .map(|call| calls(backend, call))
        };
        for job in jobs() {
            let runner: Runner<'_> = &|run| {
                let (before, launches, heap) =
                    (costs(), calls(backend, Call::Launch), HEAP_CALLS.get());
                run()?;
                assert_eq!(HEAP_CALLS.get(), heap);
                assert_eq!(costs(), before);
                assert!(calls(backend, Call::Launch) > launches);
                Ok(())
            };
            job(&device, runner).unwrap();
        }
    }
}

/// Makes the first such call of `work` fail, then the second, and so on until none is left.
fn fail_each(backend: Backend, call: Call, work: impl Fn() -> Result<(), Error>) {
    let live = live_objects(backend);
    for nth in 1.. {
        let before = calls(backend, call);
        fail(backend, call, nth);
        let outcome = work();
        fail(backend, call, 0);
        assert_eq!(live_objects(backend), live, "failing {call:?} {nth} leaked");
        match (call, outcome) {
            (_, Ok(())) if nth > 1 && calls(backend, call) - before < nth => break,
            (Call::Allocate, Err(Error::OutOfMemory { .. })) => {}
            (Call::Launch | Call::Load | Call::Transfer, Err(Error::Driver { .. })) => {}
            (_, other) => panic!("failing {call:?} {nth} gave {other:?}"),
        }
    }
}

#[test]
fn a_failure_at_any_point_is_reported_and_leaks_nothing() {
    for &backend in Backend::ALL {
        let device = device(backend);
        for job in jobs() {
            // The device keeps the modules that this first run loads.
            job(&device, &|run| run()).unwrap();
            for call in [Call::Allocate, Call::Launch, Call::Transfer] {
                fail_each(backend, call, || job(&device, &|run| run()));
            }
        }
        drop(device);
        fail_each(backend, Call::Load, || stand_in::multiply(backend, &stand_in::config(backend)));
        assert_eq!(live_objects(backend), 0);
    }
}
