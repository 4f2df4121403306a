//! An open GPU.

use std::collections::HashMap;
use std::ffi::{CStr, c_void};
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use super::context::{self, Context, DeviceInfo};
use super::launch::{Function, Module};
use super::stream::Stream;
use crate::Error;
use crate::compile::{Compiler, Config, Kernel, Widths};
use crate::host::Settings;
use crate::sys::Backend;
use crate::sys::driver::Driver;

/// A GPU, and the stream on which its buffers and plans work. Clones share both.
#[derive(Clone)]
pub struct Device {
    kernels: Arc<Kernels>,
    stream: Stream,
    least_widths: Widths,
}

struct Kernels {
    compiler: Compiler,
    loaded: Mutex<HashMap<Kernel, Arc<Module>>>,
}

impl Device {
    /// The devices of a back end, of which there is at least one.
    ///
    /// # Errors
    /// The driver is missing, does not start, or finds no device.
    pub fn list(backend: Backend, config: &Config) -> Result<Vec<DeviceInfo>, Error> {
        let driver = Driver::load(backend, config.driver.as_deref())?;
        match context::count_devices(&driver)? {
            0 => Err(Error::MissingDevice { backend: backend.as_str(), ordinal: 0, count: 0 }),
            count => (0..count).map(|ordinal| Ok(context::describe(&driver, ordinal)?.1)).collect(),
        }
    }

    /// Opens a device, with a stream of its own. It needs no compiler yet.
    ///
    /// # Errors
    /// The driver is missing, does not start or has no such device, the device is too old, or
    /// `TRITON_OVERRIDE_ARCH` names no architecture of this back end.
    pub fn open(backend: Backend, ordinal: usize, config: &Config) -> Result<Self, Error> {
        let context = Context::open(Driver::load(backend, config.driver.as_deref())?, ordinal)?;
        let compiler = context.info.compiler(config)?;
        Ok(Self {
            kernels: Arc::new(Kernels { compiler, loaded: Mutex::default() }),
            stream: Stream::create(Arc::new(context))?,
            least_widths: Widths::Narrow,
        })
    }

    /// Opens the first device of the first back end that has one.
    ///
    /// # Errors
    /// [`Error::NoGpu`], with what each back end lacks.
    pub fn open_first(config: &Config) -> Result<Self, Error> {
        let mut reasons = Vec::new();
        let open = |&backend| Self::open(backend, 0, config).map_err(|why| reasons.push(why)).ok();
        Backend::ALL.iter().find_map(open).ok_or(Error::NoGpu { reasons })
    }

    /// The same device, working on another stream.
    ///
    /// # Errors
    /// [`Error::WrongDevice`] if the stream is another device's.
    pub fn with_stream(&self, stream: Stream) -> Result<Self, Error> {
        self.stream.context().check_same(stream.context())?;
        Ok(Self { stream, ..self.clone() })
    }

    /// What the device is.
    pub fn info(&self) -> &DeviceInfo {
        &self.stream.context().info
    }

    /// The stream on which work is queued.
    pub fn stream(&self) -> &Stream {
        &self.stream
    }

    /// Compiles and loads `kernels` now, so that no plan waits for them later.
    ///
    /// # Errors
    /// A kernel is not in the cache and the compiler is missing or fails, or the driver fails.
    pub fn preload(&self, kernels: &[Kernel]) -> Result<(), Error> {
        kernels.iter().try_for_each(|&kernel| self.module(kernel).map(drop))
    }

    /// Makes plans use wider indices than their patterns need, so that tests reach those kernels.
    #[doc(hidden)]
    #[must_use]
    pub fn with_least_widths(&self, least_widths: Widths) -> Self {
        Self { least_widths, ..self.clone() }
    }

    pub(crate) fn least_widths(&self) -> Widths {
        self.least_widths
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.kernels.compiler.config().settings
    }

    /// The number of lanes in a warp of the compiled kernels.
    pub(crate) fn warp(&self) -> usize {
        self.kernels.compiler.architecture().warp()
    }

    /// The function `name` of a kernel, which is compiled and loaded on first need.
    pub(crate) fn function(&self, kernel: Kernel, name: &CStr) -> Result<Function, Error> {
        Function::find(self.module(kernel)?, name, self.stream.clone())
    }

    fn module(&self, kernel: Kernel) -> Result<Arc<Module>, Error> {
        let loaded = || self.kernels.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(module) = loaded().get(&kernel) {
            return Ok(module.clone());
        }
        // The lock is not held while compiling, so other threads' plans go ahead.
        let code = self.kernels.compiler.code(kernel)?;
        let module = Arc::new(Module::load(self.stream.context().clone(), code)?);
        Ok(loaded().entry(kernel).or_insert(module).clone())
    }
}

impl Stream {
    /// A new stream, for [`Device::with_stream`]. Like a device's own, it keeps in order with the
    /// vendor's legacy default stream, and so with a plain `cudaMemcpy` or `hipMemcpy`.
    ///
    /// # Errors
    /// The driver fails.
    pub fn new(device: &Device) -> Result<Self, Error> {
        Self::create(device.stream().context().clone())
    }

    /// Borrows the caller's `cudaStream_t` or `hipStream_t`. Null is the default stream.
    ///
    /// # Safety
    /// The stream must be one of `device` (on CUDA, of its primary context), and must outlive
    /// this value, its clones, and the buffers and plans that work on it. The per-thread default
    /// stream is another one on each thread, so with it none of them may leave this thread.
    pub unsafe fn from_raw(stream: *mut c_void, device: &Device) -> Self {
        Self::borrowed(stream, device.stream().context().clone())
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Device").field(self.info()).finish()
    }
}
