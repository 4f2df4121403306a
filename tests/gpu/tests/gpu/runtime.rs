//! Libraries, devices, streams and buffers.

use sparsely_gpu::host::descriptor::{
    AnalysisPolicy, DiagType, FillMode, IndexBase, Operation, Order,
};
use sparsely_gpu::host::{self, CooPattern, Dense, DensePattern, Settings, SolveOptions, Spgemm};
use sparsely_gpu::{
    Backend, Buffer, Config, DenseBuffer, Device, Error, PackedSpmvPlan, SolvePlan,
};
use sparsely_gpu::{SpgemmPlan, SpmvPlan, Stream};
use sparsely_gpu_check::matrices;

use crate::stand_in::{self, config, device, live_objects, small_pattern};

#[test]
fn what_is_missing_is_named() {
    for &backend in Backend::ALL {
        let failure = |config: Config| stand_in::multiply(backend, &config).unwrap_err();
        let library = failure(config(backend).driver_library("/nowhere/libgpu.so"));
        assert!(matches!(library, Error::MissingLibrary { .. }));
        assert!(library.to_string().contains("/nowhere/libgpu.so"), "{library}");

        let symbol = failure(config(backend).driver_library(stand_in::compiler(backend)));
        assert!(matches!(symbol, Error::MissingSymbol { symbol: "cuInit" | "hipInit", .. }));

        let uncached = Config::new().driver_library(stand_in::driver(backend));
        let compiler = failure(uncached.compiler_library("/nowhere/librtc.so"));
        assert!(matches!(compiler, Error::MissingLibrary { library: "NVRTC" | "hipRTC", .. }));

        let device = Device::open(backend, 2, &config(backend)).unwrap_err().to_string();
        assert_eq!(device, format!("there is no {backend} device 2: the driver finds 2"));
    }
}

#[test]
fn the_first_device_is_of_any_back_end() {
    for &backend in Backend::ALL {
        let device = Device::open_first(&config(backend)).unwrap();
        assert_eq!(device.info().architecture.backend(), backend);
    }
    let none = Device::open_first(&Config::new().driver_library("/nowhere")).unwrap_err();
    let text = none.to_string();
    assert!(text.contains("the CUDA driver was") && text.contains("the HIP runtime was"), "{text}");
}

#[test]
fn devices_are_listed_with_their_exact_architecture() {
    let listed = [Backend::Cuda, Backend::Hip].map(|backend| {
        let devices = Device::list(backend, &config(backend)).unwrap();
        (devices.len(), devices[1].ordinal, devices[1].memory, devices[1].architecture.to_string())
    });
    assert_eq!(
        listed,
        ["sm_90", "gfx942:sramecc+:xnack-"].map(|name| (2, 1, 1 << 30, name.into()))
    );
}

#[test]
fn operands_of_another_device_are_refused() {
    let ours = device(Backend::Cuda);
    let mut plan = SpmvPlan::new(&small_pattern(), Operation::None, &ours).unwrap();
    let (three, mut y) =
        (Buffer::from_slice(&[1.0; 3], &ours).unwrap(), Buffer::zeros(2, &ours).unwrap());
    for other in
        [Device::open(Backend::Cuda, 1, &config(Backend::Cuda)).unwrap(), device(Backend::Hip)]
    {
        let mut foreign = Buffer::from_slice(&[1.0; 3], &other).unwrap();
        assert_eq!(plan.run(1.0, &three, &foreign, 0.0, &mut y), Err(Error::WrongDevice));
        assert_eq!(foreign.copy_from(&three), Err(Error::WrongDevice));
        assert_eq!(ours.with_stream(other.stream().clone()).unwrap_err(), Error::WrongDevice);
        assert_eq!(ours.stream().wait(&other.stream().record().unwrap()), Err(Error::WrongDevice));
    }
    // The same device, opened once more, is no other device.
    let x = Buffer::from_slice(&[1.0; 3], &device(Backend::Cuda)).unwrap();
    plan.run(1.0, &three, &x, 0.0, &mut y).unwrap();
    assert_eq!(y.to_vec().unwrap(), [2.0, 1.0]);
}

#[test]
fn the_callers_stream_and_pointers_are_used_and_not_freed() -> Result<(), Error> {
    for &backend in Backend::ALL {
        let device = Device::open(backend, 1, &config(backend))?;
        let (stream, all) =
            (Stream::new(&device)?, Buffer::from_slice(&[1.0, 2.0, 3.0, 0.0, 0.0], &device)?);
        drop(SpmvPlan::<f64>::new(&small_pattern(), Operation::None, &device)?);
        let live = live_objects(backend);
        // SAFETY: `stream` and `all` outlive the block, and both parts lie within `all`.
        unsafe {
            let borrowing = device.with_stream(Stream::from_raw(stream.as_raw(), &device))?;
            assert_eq!(borrowing.stream().as_raw(), stream.as_raw());
            let head = Buffer::from_raw(all.as_raw(), 3, &borrowing)?;
            let mut tail = Buffer::from_raw(all.as_raw().wrapping_add(3), 2, &borrowing)?;
            let start = stream.record()?;
            SpmvPlan::new(&small_pattern(), Operation::None, &borrowing)?
                .run(1.0, &head, &head, 0.0, &mut tail)?;
            let end = stream.record()?;
            device.stream().wait(&end)?;
            assert!(!end.duration_since(&start)?.is_zero());
            let odd = Buffer::from_raw(all.as_raw().wrapping_byte_add(4), 1, &device);
            assert_eq!(odd.unwrap_err(), Error::Misaligned);
        }
        assert_eq!(live_objects(backend), live);
        assert_eq!(all.to_vec()?, [1.0, 2.0, 3.0, 7.0, 6.0]);
    }
    Ok(())
}

#[test]
fn a_packed_plan_takes_new_values() -> Result<(), Error> {
    let device = device(Backend::Cuda);
    let a = host::Csr::new(small_pattern(), [1.0, 2.0, 3.0])?;
    let mut plan = PackedSpmvPlan::new(&a, Operation::Transpose, &device)?;
    let (x, mut y) = (Buffer::from_slice(&[1.0, 10.0], &device)?, Buffer::zeros(3, &device)?);
    plan.set_values(&Buffer::from_slice(&[4.0, 5.0, 6.0], &device)?)?;
    plan.run(1.0, &x, 0.0, &mut y)?;
    assert_eq!(y.to_vec()?, [4.0, 60.0, 5.0]);
    assert!(matches!(plan.set_values(&x), Err(Error::Matrix(host::Error::Length { .. }))));
    Ok(())
}

#[test]
fn an_analysis_is_shared_only_under_reuse_and_for_the_same_triangle() -> Result<(), Error> {
    let (backend, lower) = (Backend::Cuda, SolveOptions::from(FillMode::Lower));
    let pattern = |cols| CooPattern::new((3, 3), IndexBase::Zero, [1u32, 2], cols).unwrap();
    let plan = SolvePlan::<f64>::new(&pattern([0, 1]), lower, &device(backend))?;
    let shares =
        |cols, options| plan.with_options(&pattern(cols), options).unwrap().shares_analysis(&plan);
    assert!(shares([0, 1], lower) && shares([0, 1], lower.diag_type(DiagType::Unit)));
    assert!(!shares([0, 1], lower.analysis_policy(AnalysisPolicy::Force)));
    assert!(!shares([0, 1], lower.operation(Operation::Transpose)));
    assert!(!shares([0, 1], lower.fill_mode(FillMode::Upper).operation(Operation::Transpose)));
    assert!(!shares([0, 0], lower));
    Ok(())
}

#[test]
fn a_sparse_product_keeps_to_its_budget() -> Result<(), Error> {
    let (device, a) = (device(Backend::Cuda), matrices::stencil([8, 8, 1], 1, 1));
    let product = Spgemm::new(a.pattern(), a.pattern())?;
    let ample = SpgemmPlan::<f64>::new(product, &device)?;
    // The offsets, the entries, and the 64 bits of one row in flight.
    let least = 65 * 8 + 12 * ample.slots() as u64 + 8;
    let tight = SpgemmPlan::<f64>::with_max_memory(product, least, &device)?;
    assert_eq!(tight.to_pattern::<u32, u32>()?, ample.to_pattern()?);
    let refused = SpgemmPlan::<f64>::with_max_memory(product, least - 1, &device).unwrap_err();
    assert_eq!(refused, host::Error::Budget { needed: least, budget: least - 1 }.into());
    Ok(())
}

#[test]
fn sizes_past_a_limit_are_errors() -> Result<(), Error> {
    let device = device(Backend::Cuda);
    assert!(matches!(Buffer::<f64>::zeros(1 << 40, &device), Err(Error::OutOfMemory { .. })));
    assert_eq!(
        Buffer::<f64>::zeros(usize::MAX, &device).unwrap_err(),
        host::Error::IndexOverflow.into()
    );

    let frugal = config(Backend::Cuda).settings(Settings::new().max_memory(1 << 20));
    let tall = CooPattern::new((1 << 40, 1), IndexBase::Zero, [0u64], [0u64])?;
    let plan =
        SpmvPlan::<f64>::new(&tall, Operation::None, &Device::open(Backend::Cuda, 0, &frugal)?);
    assert!(matches!(plan, Err(Error::Matrix(host::Error::Budget { .. }))));

    let wide = Dense::new(DensePattern::new((1, 70_000), Order::Row)?, vec![0.0; 70_000])?;
    let narrow =
        DenseBuffer::from_host(&wide, &device)?.to_csr::<u32, u16>(IndexBase::Zero, &device);
    assert_eq!(narrow.unwrap_err(), host::Error::IndexOverflow.into());
    Ok(())
}
