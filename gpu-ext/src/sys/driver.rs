//! Declarations of the CUDA driver and the HIP runtime.

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::path::Path;

use super::backend::Backend;
use super::library::{Library, Status};
use crate::Error;

/// A context, a stream, an event, a module or a function.
pub(crate) type Handle = *mut c_void;
/// An address in device memory.
pub(crate) type Address = u64;

pub(crate) const OUT_OF_MEMORY: Status = 2;
pub(crate) const NO_DEVICE: Status = 100;
/// A stream that the legacy default stream waits for, and that waits for it.
pub(crate) const STREAM_BLOCKING: c_uint = 0;
pub(crate) const EVENT_TIMED: c_uint = 0;
pub(crate) const EVENT_UNTIMED: c_uint = 2;
pub(crate) const CUDA_CAPABILITY_MAJOR: c_int = 75;
pub(crate) const CUDA_CAPABILITY_MINOR: c_int = 76;

/// HIP's `hipDeviceProp_tR0600`, of which only the architecture is read.
#[repr(C, align(8))]
pub(crate) struct HipProperties {
    pub(crate) before: [u8; 1160],
    pub(crate) architecture: [u8; 256],
    pub(crate) after: [u8; 56],
}

functions! {
    /// What both vendors have.
    Common {
        init = "cuInit" | "hipInit": fn(c_uint) -> Status;
        device_count = "cuDeviceGetCount" | "hipGetDeviceCount": fn(*mut c_int) -> Status;
        device = "cuDeviceGet" | "hipDeviceGet": fn(*mut c_int, c_int) -> Status;
        device_name = "cuDeviceGetName" | "hipDeviceGetName":
            fn(*mut c_char, c_int, c_int) -> Status;
        device_memory = "cuDeviceTotalMem_v2" | "hipDeviceTotalMem":
            fn(*mut usize, c_int) -> Status;
        synchronize = "cuCtxSynchronize" | "hipDeviceSynchronize": fn() -> Status;
        allocate = "cuMemAlloc_v2" | "hipMalloc": fn(*mut Address, usize) -> Status;
        free = "cuMemFree_v2" | "hipFree": fn(Address) -> Status;
        upload = "cuMemcpyHtoDAsync_v2" | "hipMemcpyHtoDAsync":
            fn(Address, *const c_void, usize, Handle) -> Status;
        download = "cuMemcpyDtoHAsync_v2" | "hipMemcpyDtoHAsync":
            fn(*mut c_void, Address, usize, Handle) -> Status;
        copy = "cuMemcpyDtoDAsync_v2" | "hipMemcpyDtoDAsync":
            fn(Address, Address, usize, Handle) -> Status;
        fill = "cuMemsetD8Async" | "hipMemsetD8Async": fn(Address, u8, usize, Handle) -> Status;
        stream_create = "cuStreamCreate" | "hipStreamCreateWithFlags":
            fn(*mut Handle, c_uint) -> Status;
        stream_destroy = "cuStreamDestroy_v2" | "hipStreamDestroy": fn(Handle) -> Status;
        stream_synchronize = "cuStreamSynchronize" | "hipStreamSynchronize": fn(Handle) -> Status;
        stream_wait = "cuStreamWaitEvent" | "hipStreamWaitEvent":
            fn(Handle, Handle, c_uint) -> Status;
        event_create = "cuEventCreate" | "hipEventCreateWithFlags":
            fn(*mut Handle, c_uint) -> Status;
        event_destroy = "cuEventDestroy_v2" | "hipEventDestroy": fn(Handle) -> Status;
        event_record = "cuEventRecord" | "hipEventRecord": fn(Handle, Handle) -> Status;
        event_synchronize = "cuEventSynchronize" | "hipEventSynchronize": fn(Handle) -> Status;
        event_elapsed = "cuEventElapsedTime" | "hipEventElapsedTime":
            fn(*mut f32, Handle, Handle) -> Status;
        module_load = "cuModuleLoadData" | "hipModuleLoadData":
            fn(*mut Handle, *const c_void) -> Status;
        module_unload = "cuModuleUnload" | "hipModuleUnload": fn(Handle) -> Status;
        module_function = "cuModuleGetFunction" | "hipModuleGetFunction":
            fn(*mut Handle, Handle, *const c_char) -> Status;
        launch = "cuLaunchKernel" | "hipModuleLaunchKernel": fn(
            Handle, c_uint, c_uint, c_uint, c_uint, c_uint, c_uint, c_uint, Handle,
            *mut *mut c_void, *mut *mut c_void
        ) -> Status;
    }
}

functions! {
    /// What only CUDA has.
    Cuda {
        error_name = "cuGetErrorName": fn(Status, *mut *const c_char) -> Status;
        version = "cuDriverGetVersion": fn(*mut c_int) -> Status;
        attribute = "cuDeviceGetAttribute": fn(*mut c_int, c_int, c_int) -> Status;
        context_retain = "cuDevicePrimaryCtxRetain": fn(*mut Handle, c_int) -> Status;
        context_release = "cuDevicePrimaryCtxRelease_v2": fn(c_int) -> Status;
        context_push = "cuCtxPushCurrent_v2": fn(Handle) -> Status;
        context_pop = "cuCtxPopCurrent_v2": fn(*mut Handle) -> Status;
    }
}

functions! {
    /// What only HIP has.
    Hip {
        error_name = "hipGetErrorName": fn(Status) -> *const c_char;
        properties = "hipGetDevicePropertiesR0600": fn(*mut HipProperties, c_int) -> Status;
        get_device = "hipGetDevice": fn(*mut c_int) -> Status;
        set_device = "hipSetDevice": fn(c_int) -> Status;
    }
}

pub(crate) enum Vendor {
    Cuda(Cuda),
    Hip(Hip),
}

/// A loaded driver.
pub(crate) struct Driver {
    pub(crate) backend: Backend,
    pub(crate) common: Common,
    pub(crate) vendor: Vendor,
}

impl Driver {
    pub(crate) fn load(backend: Backend, chosen: Option<&Path>) -> Result<Self, Error> {
        let library = match backend {
            Backend::Cuda => Library::open("the CUDA driver", chosen, &["libcuda.so.1"]),
            Backend::Hip => Library::open(
                "the HIP runtime",
                chosen,
                &["libamdhip64.so.7", "libamdhip64.so.6", "/opt/rocm/lib/libamdhip64.so"],
            ),
        }?;
        let common = Common::load(&library, backend)?;
        let vendor = match backend {
            Backend::Cuda => Vendor::Cuda(Cuda::load(&library, backend)?),
            Backend::Hip => Vendor::Hip(Hip::load(&library, backend)?),
        };
        Ok(Self { backend, common, vendor })
    }

    /// Turns the status that the function `call` returned into a result.
    #[inline]
    pub(crate) fn check(&self, call: &'static str, code: Status) -> Result<(), Error> {
        if code == 0 { Ok(()) } else { Err(Error::Driver { call, code, name: self.name_of(code) }) }
    }

    #[cold]
    fn name_of(&self, code: Status) -> String {
        let mut name = std::ptr::null();
        // SAFETY: both functions take any code, and give a static string or leave null.
        unsafe {
            match &self.vendor {
                Vendor::Cuda(cuda) => _ = (cuda.error_name.call)(code, &mut name),
                Vendor::Hip(hip) => name = (hip.error_name.call)(code),
            }
            if name.is_null() { c"an unknown error" } else { CStr::from_ptr(name) }
        }
        .to_string_lossy()
        .into_owned()
    }
}

/// Calls a function of `$driver` and checks its status.
macro_rules! call {
    ($driver:expr, $symbol:expr $(, $argument:expr)* $(,)?) => {
        $driver.check($symbol.name, ($symbol.call)($($argument),*))
    };
}

pub(crate) use call;
