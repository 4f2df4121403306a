//! Buffers that several streams use. The stand-in fails any call that would race on a real device.

use std::ffi::{c_uint, c_void};
use std::ptr::null_mut;

use sparsely_gpu::host::descriptor::{
    FillMode, GtsvInterleavedAlgorithm, IndexBase, Operation, Order,
};
use sparsely_gpu::host::{DensePattern, Interleaved, SddmmOptions, Spgemm};
use sparsely_gpu::*;
use sparsely_gpu_check::matrices;

use crate::stand_in::{self, Call, calls, device, function, small_pattern};

fn on_new_stream(device: &Device) -> Result<Device, Error> {
    device.with_stream(Stream::new(device)?)
}

/// # Safety
/// `buffer` outlives the result, and the library does not order the one's uses with the other's.
unsafe fn alias(buffer: &Buffer<f64>, device: &Device) -> Buffer<f64> {
    // SAFETY: it is the same memory, and on the stand-in a race is only an error.
    unsafe { Buffer::from_raw(buffer.as_raw(), buffer.len(), device) }.unwrap()
}

fn is_race<T>(outcome: Result<T, Error>) -> bool {
    matches!(outcome, Err(Error::Driver { name, .. }) if name == "STAND_IN_RACE")
}

#[test]
fn the_stand_in_notices_planted_races() -> Result<(), Error> {
    for &backend in Backend::ALL {
        let first = device(backend);
        let second = on_new_stream(&first)?;
        let (mut here, mut there) = (VectorPlan::new(&first)?, VectorPlan::new(&second)?);
        let (x, mut y) = (Buffer::from_slice(&[1.0], &first)?, Buffer::zeros(1, &first)?);
        // SAFETY: both are dropped before `x` and `y`.
        let (mut same_x, mut same_y) = unsafe { (alias(&x, &second), alias(&y, &second)) };

        here.axpby(1.0, &x, 0.0, &mut y)?;
        assert_eq!(same_x.to_vec()?, [1.0]);
        assert!(is_race(same_x.upload(&[2.0])));
        assert!(is_race(same_y.to_vec()));
        assert!(is_race(there.axpby(1.0, &same_x, 0.0, &mut same_y)));
        second.stream().wait(&first.stream().record()?)?;
        assert_eq!(same_y.to_vec()?, [1.0]);
    }
    Ok(())
}

/// Multiplies in borrowed memory on `device`, between two copies on the default stream.
fn between_default_stream_copies(device: &Device) -> Result<Vec<f64>, Error> {
    // SAFETY: the default stream is always there.
    let caller = device.with_stream(unsafe { Stream::from_raw(null_mut(), device) })?;
    let mut plan = SpmvPlan::new(&small_pattern(), Operation::None, device)?;
    let source = Buffer::from_slice(&[1.0, 2.0, 3.0], &caller)?;
    let (mut x, y) = (Buffer::zeros(3, &caller)?, Buffer::zeros(2, &caller)?);
    // SAFETY: both are dropped before `x` and `y`.
    let (input, mut output) = unsafe { (alias(&x, device), alias(&y, device)) };
    x.copy_from(&source)?;
    plan.run(1.0, &input, &input, 0.0, &mut output)?;
    y.to_vec()
}

#[test]
fn the_default_stream_keeps_in_order_with_ours() -> Result<(), Error> {
    for &backend in Backend::ALL {
        let device = device(backend);
        assert_eq!(between_default_stream_copies(&device)?, [7.0, 6.0]);
        assert_eq!(between_default_stream_copies(&on_new_stream(&device)?)?, [7.0, 6.0]);
    }
    Ok(())
}

#[test]
fn the_stand_in_notices_a_stale_read_on_the_default_stream() -> Result<(), Error> {
    const NON_BLOCKING: c_uint = 1;
    let (device, mut stream) = (device(Backend::Hip), null_mut());
    // SAFETY: the type is that of `driver.cpp`, and the stream is never destroyed.
    let (caller, apart) = unsafe {
        let create: extern "C" fn(&mut *mut c_void, c_uint) =
            function(stand_in::driver(Backend::Hip), "hipStreamCreateWithFlags");
        create(&mut stream, NON_BLOCKING);
        [null_mut(), stream]
            .map(|raw| device.with_stream(Stream::from_raw(raw, &device)).unwrap())
            .into()
    };
    let (x, y) = (Buffer::zeros(1, &apart)?, Buffer::zeros(1, &caller)?);
    // SAFETY: it is dropped before `y`.
    let mut output = unsafe { alias(&y, &apart) };
    output.copy_from(&x)?;
    assert!(is_race(y.to_vec()));
    // Dropping borrowed memory waits for its work.
    drop(output);
    y.to_vec().map(drop)
}

const SIZE: usize = 12;

/// Everything that a plan can take, on one stream.
struct Operands {
    device: Device,
    values: Buffer<f64>,
    sampled: Buffer<f64>,
    square: Buffer<f64>,
    x: Buffer<f64>,
    y: Buffer<f64>,
    b: DenseBuffer<f64>,
    c: DenseBuffer<f64>,
    batch_b: BatchBuffer<f64>,
    batch_c: BatchBuffer<f64>,
}

impl Operands {
    /// Another name for each buffer on its own stream, whose work the library cannot order.
    fn aliases(&self) -> [Buffer<f64>; 9] {
        let Self { values, sampled, square, x, y, b, c, batch_b, batch_c, .. } = self;
        [values, sampled, square, x, y, b.values(), c.values(), batch_b.values(), batch_c.values()]
            // SAFETY: the one test drops them first.
            .map(|buffer| unsafe { alias(buffer, &self.device) })
    }
}

#[test]
fn every_plan_is_ordered_with_the_stream_of_its_operands() -> Result<(), Error> {
    let (home, a) = (device(Backend::Cuda), matrices::stencil([4, 3, 1], 1, 1));
    let (on, pattern) = (&on_new_stream(&home)?, a.pattern());
    let mut spmv = SpmvPlan::new(pattern, Operation::None, on)?;
    let mut packed = PackedSpmvPlan::new(&a, Operation::Transpose, on)?;
    let mut spmm = SpmmPlan::new(pattern, Operation::None, on)?;
    let mut solve = SolvePlan::new(pattern, FillMode::Lower, on)?;
    let mut spgemm = SpgemmPlan::new(Spgemm::new(pattern, pattern)?, on)?;
    let mut sddmm = SddmmPlan::new(pattern, SddmmOptions::new(), on)?;
    let mut to_dense = ToDensePlan::new(pattern, on)?;
    let mut banded = GtsvPlan::new(GtsvInterleavedAlgorithm::Lu, Interleaved::new(4, 3), on)?;
    let mut vectors = VectorPlan::new(on)?;

    let (layout, ones) = (DensePattern::new((SIZE, SIZE), Order::Row)?, |len| {
        Buffer::from_slice(&vec![1.0; len], &home)
    });
    let dense = || DenseBuffer::new(layout, ones(SIZE * SIZE)?);
    let batch = || BatchBuffer::new(layout, ones(2 * SIZE * SIZE)?, 2, SIZE * SIZE);
    let mut o = Operands {
        device: home.clone(),
        values: ones(a.values().len())?,
        sampled: ones(a.values().len())?,
        square: ones(spgemm.slots())?,
        x: ones(SIZE)?,
        y: ones(SIZE)?,
        b: dense()?,
        c: dense()?,
        batch_b: batch()?,
        batch_c: batch()?,
    };
    let mut aliases = o.aliases();
    let mut copies =
        aliases.iter().map(|alias| ones(alias.len())).collect::<Result<Vec<_>, _>>()?;

    for number in 0..13 {
        // Writes that are still queued when the run is, and reads that are queued right after it.
        aliases.iter_mut().zip(&copies).try_for_each(|(to, from)| to.copy_from(from))?;
        match number {
            0 => spmv.run(1.0, &o.values, &o.x, 1.0, &mut o.y),
            1 => packed.set_values(&o.values),
            2 => packed.run(1.0, &o.x, 1.0, &mut o.y),
            3 => spmm.run(1.0, &o.values, &o.b, 1.0, &mut o.c),
            4 => spmm.run_batched(1.0, (&o.values, 0), &o.batch_b, 1.0, &mut o.batch_c),
            5 => solve.spsv(1.0, &o.values, &o.x, &mut o.y),
            6 => solve.spsm(1.0, &o.values, Operation::None, &o.b, &mut o.c),
            7 => spgemm.run(SpgemmValues::new(1.0, &o.values, &o.values), &mut o.square),
            8 => sddmm.run(1.0, &o.b, &o.b, 1.0, &mut o.sampled),
            9 => to_dense.run(&o.values, &mut o.c),
            10 => vectors.axpby(1.0, &o.x, 1.0, &mut o.y),
            11 => vectors.dot(&o.x, &o.x).map(drop),
            _ => banded.run([&o.x; 3], &mut o.y),
        }?;
        copies.iter_mut().zip(&aliases).try_for_each(|(to, from)| to.copy_from(from))?;
        // A write must also wait for a run that only reads.
        o.values.upload(a.values())?;
        o.x.upload(&[1.0; SIZE])?;
        o.b.upload(&[1.0; SIZE * SIZE])?;
        o.batch_b.upload(&[1.0; 2 * SIZE * SIZE])?;
    }
    Ok(())
}

#[test]
fn a_matrix_does_not_change_between_the_count_and_the_fill() -> Result<(), Error> {
    for &backend in Backend::ALL {
        let home = device(backend);
        let (writer, reader) = (on_new_stream(&home)?, on_new_stream(&home)?);
        let mut dense = DenseBuffer::zeros(DensePattern::new((2, 3), Order::Row)?, &home)?;
        let values = Buffer::from_slice(&[1.0, 2.0, 3.0], &home)?;
        let mut to_dense = ToDensePlan::new(&small_pattern(), &writer)?;
        to_dense.run(&values, &mut dense)?;
        let (pattern, found) = dense.to_csr::<u32, u32>(IndexBase::Zero, &reader)?;
        dense.upload(&[9.0; 6])?;
        assert_eq!((pattern.indices(), found.to_vec()?), (&[0, 2, 1][..], vec![1.0, 2.0, 3.0]));
    }
    Ok(())
}

#[test]
fn a_write_waits_for_any_number_of_readers_but_the_host_does_not() -> Result<(), Error> {
    let (backend, home) = (Backend::Cuda, device(Backend::Cuda));
    let (two, mut shared) =
        (Buffer::from_slice(&[2.0], &home)?, Buffer::from_slice(&[1.0], &home)?);
    let copy = |_| Buffer::zeros(1, &on_new_stream(&home)?);
    let mut copies = (0..20).map(copy).collect::<Result<Vec<_>, _>>()?;
    let waits = calls(backend, Call::Synchronize);
    copies.iter_mut().try_for_each(|copy| copy.copy_from(&shared))?;
    shared.copy_from(&two)?;
    assert_eq!(calls(backend, Call::Synchronize), waits);
    assert!(copies.iter().all(|copy| copy.to_vec() == Ok(vec![1.0])));
    Ok(())
}

#[test]
fn streams_that_only_read_a_buffer_do_not_wait_for_each_other() -> Result<(), Error> {
    let home = device(Backend::Cuda);
    let (first, second) = (on_new_stream(&home)?, on_new_stream(&home)?);
    let shared = Buffer::from_slice(&[1.0], &home)?;
    let (mut one, mut other) = (Buffer::zeros(1, &first)?, Buffer::zeros(1, &second)?);
    // SAFETY: it is dropped before `one`.
    let probe = unsafe { alias(&one, &second) };
    one.copy_from(&shared)?;
    other.copy_from(&shared)?;
    assert!(is_race(probe.to_vec()));
    Ok(())
}
