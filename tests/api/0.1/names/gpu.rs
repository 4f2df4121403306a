use sparsely_gpu::host::descriptor::{FillMode, IndexBase, Operation};
use sparsely_gpu::host::{CsrVec, Interleaved, SddmmOptions, Spgemm};
use sparsely_gpu::*;

use crate::Outcome;

type Vector = Buffer<f64>;
type Dense = DenseBuffer<f64>;

fn devices(stream: *mut std::ffi::c_void, pointer: *mut f64) -> Outcome {
    let config = Config::from_env().driver_library("a.so").compiler_library("b.so");
    let device = Device::open(Backend::Cuda, 0, &config)?;
    let stream = unsafe { Stream::from_raw(stream, &device) };
    stream.wait(&stream.record()?)?;
    let device: Device = device.with_stream(stream)?;
    match unsafe { Buffer::from_raw(pointer, 1, &device) } {
        Err(Error::Matrix(_)) | _ => Ok(()),
    }
}

fn products(a: CsrVec<f64>, x: &Vector, y: &mut Vector, device: &Device) -> Outcome {
    PackedSpmvPlan::new(&a, Operation::None, device)?.run(1.0, x, 0.0, y)?;
    let product = || Spgemm::new(a.pattern(), a.pattern());
    SpgemmPlan::new(product()?, device)?.run(SpgemmValues::new(1.0, x, x), y)?;
    SpgemmPlan::<f64>::with_max_memory(product()?, 1 << 30, device)?;
    let mut vectors = VectorPlan::new(device)?;
    vectors.axpby(1.0, x, 0.0, y)?;
    let _: f64 = vectors.dot(x, y)?;
    Ok(())
}

fn with_dense(a: CsrVec<f64>, v: &mut Vector, b: &Dense, c: &mut Dense, on: &Device) -> Outcome {
    SpmmPlan::new(a.pattern(), Operation::None, on)?.run(1.0, v, b, 0.0, c)?;
    SddmmPlan::new(a.pattern(), SddmmOptions::new(), on)?.run(1.0, b, b, 0.0, v)?;
    ToDensePlan::new(a.pattern(), on)?.run(v, c)?;
    let _: (host::CsrPattern<Vec<u64>, Vec<u32>>, Vector) = b.to_csr(IndexBase::Zero, on)?;
    let _: (host::CscPattern<Vec<u64>, Vec<u32>>, Vector) = b.to_csc(IndexBase::Zero, on)?;
    let _: (host::CooPattern<Vec<u32>>, Vector) = b.to_coo(IndexBase::Zero, on)?;
    let _: Option<BatchBuffer<f64>> = None;
    Ok(())
}

fn solves(a: CsrVec<f64>, x: &Vector, y: &mut Vector, device: &Device) -> Outcome {
    let mut plan = SolvePlan::new(a.pattern(), FillMode::Lower, device)?;
    plan.spsv(1.0, x, x, y)?;
    plan.check()?;
    let mut plan = GtsvPlan::new(Default::default(), Interleaved::new(9, 2), device)?;
    plan.run([x; 3], y)?;
    plan.check()?;
    let mut plan = GpsvPlan::new(Default::default(), Interleaved::new(9, 2), device)?;
    plan.run([x; 5], y)?;
    Ok(plan.check()?)
}
