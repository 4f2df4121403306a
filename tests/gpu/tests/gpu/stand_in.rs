//! Builds the stand-in libraries, and reaches their counters.

use std::ffi::{c_int, c_long};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, LazyLock, Mutex};

use libloading::Library;
use sparsely_gpu::host::descriptor::{IndexBase, Operation};
use sparsely_gpu::host::{CsrPattern, Report, Settings};
use sparsely_gpu::{Backend, Buffer, Config, Device, Error, SpmvPlan};

static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("stand-in");
    let mut build = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/stand-in/build"));
    let built = build.arg(&folder).env_remove("LD_PRELOAD").status().unwrap().success();
    assert!(built, "the stand-in did not build: it needs g++");
    folder
});

pub fn driver(backend: Backend) -> PathBuf {
    FOLDER.join(if backend == Backend::Cuda {
        "driver/libcuda.so.1"
    } else {
        "driver/libamdhip64.so.7"
    })
}

pub fn compiler(backend: Backend) -> PathBuf {
    FOLDER.join(if backend == Backend::Cuda {
        "compiler/libnvrtc.so.13"
    } else {
        "compiler/libhiprtc.so.7"
    })
}

/// The stand-in, with a cache that all tests share.
pub fn config(backend: Backend) -> Config {
    let cache =
        if std::env::var_os("LD_PRELOAD").is_some() { "cache/sanitized" } else { "cache/plain" };
    let libraries =
        Config::new().driver_library(driver(backend)).compiler_library(compiler(backend));
    libraries.cache_dir(FOLDER.join(cache))
}

pub fn device(backend: Backend) -> Device {
    Device::open(backend, 0, &config(backend)).unwrap()
}

/// A function of one of the stand-in's libraries.
///
/// # Safety
/// `F` must be its type.
pub unsafe fn function<F: Copy>(library: PathBuf, name: &str) -> F {
    // SAFETY: the library is ours and stays loaded, and the caller vouches for the type.
    unsafe { *ManuallyDrop::new(Library::new(library).unwrap()).get::<F>(name).unwrap() }
}

/// The calls that the stand-in counts for each thread, as in `driver.cpp`.
#[derive(Clone, Copy, Debug)]
pub enum Call {
    Allocate,
    Launch,
    Load,
    Transfer,
    Synchronize,
}

pub fn calls(backend: Backend, call: Call) -> c_long {
    // SAFETY: as in `driver.cpp`.
    unsafe {
        function::<extern "C" fn(c_int) -> c_long>(driver(backend), "stand_in_calls")(call as c_int)
    }
}

/// Makes this thread's `nth` such call from now fail, or none for 0.
pub fn fail(backend: Backend, call: Call, nth: c_long) {
    // SAFETY: as in `driver.cpp`.
    unsafe {
        function::<extern "C" fn(c_int, c_long)>(driver(backend), "stand_in_fail")(
            call as c_int,
            nth,
        );
    }
}

/// The allocations, streams, events, modules and contexts that this thread has not given back.
pub fn live_objects(backend: Backend) -> c_long {
    // SAFETY: as in `driver.cpp`.
    unsafe { function::<extern "C" fn() -> c_long>(driver(backend), "stand_in_live_objects")() }
}

/// How many programs this thread has compiled.
pub fn compilations(backend: Backend) -> c_long {
    // SAFETY: as in `compiler.cpp`.
    unsafe { function::<extern "C" fn() -> c_long>(compiler(backend), "stand_in_compilations")() }
}

/// Runs one small product on a device of its own, and checks the result.
pub fn multiply(backend: Backend, config: &Config) -> Result<(), Error> {
    let device = Device::open(backend, 0, config)?;
    let mut plan = SpmvPlan::new(&small_pattern(), Operation::None, &device)?;
    let values = Buffer::from_slice(&[1.0, 2.0, 3.0], &device)?;
    let x = Buffer::from_slice(&[1.0, 10.0, 100.0], &device)?;
    let mut y = Buffer::zeros(2, &device)?;
    plan.run(1.0, &values, &x, 0.0, &mut y)?;
    assert_eq!(y.to_vec()?, [201.0, 30.0]);
    Ok(())
}

pub fn small_pattern() -> CsrPattern<[u32; 3], [u32; 3]> {
    CsrPattern::new((2, 3), IndexBase::Zero, [0, 2, 3], [0, 2, 1]).unwrap()
}

/// `config` with a sink, and a function that takes the text which the sink has got since.
pub fn listening(config: Config) -> (Config, impl Fn() -> String) {
    let heard = Arc::new(Mutex::new(String::new()));
    let sink = heard.clone();
    let settings = Settings::new().report_to(move |report| match report {
        Report::Warning(text) => *sink.lock().unwrap() += &format!("warning: {text}\n"),
        Report::Diagnostic(text) => *sink.lock().unwrap() += &format!("{text}\n"),
        _ => {}
    });
    (config.settings(settings), move || std::mem::take(&mut *heard.lock().unwrap()))
}

pub fn with(config: Config, variables: &[(&str, &str)]) -> Config {
    config.variables(variables.iter().copied().collect())
}

/// Whether `tests/gpu/ci --full` is running.
pub fn is_full() -> bool {
    std::env::var_os("GPU_TESTS_FULL").is_some()
}
