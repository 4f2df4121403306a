//! A driver's hold on one device, which every other object keeps alive.

use std::ffi::{CStr, c_int};
use std::ptr;

use crate::Error;
use crate::compile::{Architecture, Compiler, Config};
use crate::sys::driver::{self, Driver, Handle, HipProperties, Vendor, call};

/// What a device is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeviceInfo {
    /// Its number within its back end.
    pub ordinal: usize,
    /// The vendor's name for it.
    pub name: String,
    /// Its memory in bytes.
    pub memory: u64,
    /// Its architecture.
    pub architecture: Architecture,
    /// The major version of its driver, on CUDA.
    driver: Option<u32>,
}

impl DeviceInfo {
    /// The compiler that the device uses, which suits both its architecture and its driver.
    ///
    /// # Errors
    /// As [`Compiler::new`].
    pub fn compiler(&self, config: &Config) -> Result<Compiler, Error> {
        Compiler::for_driver(self.architecture.clone(), self.driver, config)
    }
}

/// A handle of the driver's, which may be used from any thread.
#[derive(Clone, Copy, Debug)]
pub(super) struct RawHandle(pub(super) Handle);

// SAFETY: both drivers are thread-safe, and we never look behind a handle.
unsafe impl Send for RawHandle {}
// SAFETY: as above.
unsafe impl Sync for RawHandle {}

/// On CUDA it is the device's primary context, so that pointers from its runtime API are valid.
pub(super) struct Context {
    pub(super) driver: Driver,
    pub(super) info: DeviceInfo,
    device: c_int,
    primary: RawHandle,
}

impl Context {
    pub(super) fn open(driver: Driver, ordinal: usize) -> Result<Self, Error> {
        let count = count_devices(&driver)?;
        if ordinal >= count {
            return Err(Error::MissingDevice { backend: driver.backend.as_str(), ordinal, count });
        }
        let (device, info) = describe(&driver, ordinal)?;
        let mut primary = ptr::null_mut();
        if let Vendor::Cuda(cuda) = &driver.vendor {
            // SAFETY: the device exists, and `drop` releases the context.
            unsafe { call!(driver, cuda.context_retain, &mut primary, device)? };
        }
        Ok(Self { driver, info, device, primary: RawHandle(primary) })
    }

    /// Does `work` with this device current, and then gives the thread back the one it had.
    pub(super) fn enter<R>(
        &self,
        work: impl FnOnce(&Driver) -> Result<R, Error>,
    ) -> Result<R, Error> {
        let driver = &self.driver;
        match &driver.vendor {
            // SAFETY: the context is retained, and the pop matches the push.
            Vendor::Cuda(cuda) => unsafe {
                call!(driver, cuda.context_push, self.primary.0)?;
                let result = work(driver);
                (cuda.context_pop.call)(&mut ptr::null_mut());
                result
            },
            // SAFETY: both devices exist.
            Vendor::Hip(hip) => unsafe {
                let mut before = 0;
                call!(driver, hip.get_device, &mut before)?;
                call!(driver, hip.set_device, self.device)?;
                let result = work(driver);
                (hip.set_device.call)(before);
                result
            },
        }
    }

    /// Gives something back to the driver once no queued work can still use it.
    pub(super) fn free(&self, release: impl FnOnce(&Driver)) {
        // A failure here is the device's, and has no one to go to. The next call reports it.
        _ = self.enter(|driver| {
            // SAFETY: a context is current.
            unsafe { (driver.common.synchronize.call)() };
            release(driver);
            Ok(())
        });
    }

    /// Fails unless `other` is the same device, however it was opened.
    #[inline]
    pub(super) fn check_same(&self, other: &Self) -> Result<(), Error> {
        let identity = |c: &Self| (c.driver.common.init.call as usize, c.device);
        if identity(self) == identity(other) { Ok(()) } else { Err(Error::WrongDevice) }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        if let Vendor::Cuda(cuda) = &self.driver.vendor {
            // SAFETY: `open` retained it.
            unsafe { (cuda.context_release.call)(self.device) };
        }
    }
}

pub(super) fn count_devices(driver: &Driver) -> Result<usize, Error> {
    let mut count = 0;
    // SAFETY: a driver may be initialised any number of times.
    let counted = unsafe {
        call!(driver, driver.common.init, 0)
            .and_then(|()| call!(driver, driver.common.device_count, &mut count))
    };
    match counted {
        Err(Error::Driver { code: driver::NO_DEVICE, .. }) => Ok(0),
        other => other.map(|()| usize::try_from(count).unwrap_or(0)),
    }
}

/// The driver's number for a device that it has counted, and what the device is.
pub(super) fn describe(driver: &Driver, ordinal: usize) -> Result<(c_int, DeviceInfo), Error> {
    let (mut device, mut name, mut memory) = (0, [0u8; 256], 0);
    // SAFETY: each call writes one value, or at most the length given.
    unsafe {
        call!(driver, driver.common.device, &mut device, ordinal as c_int)?;
        call!(driver, driver.common.device_name, name.as_mut_ptr().cast(), 255, device)?;
        call!(driver, driver.common.device_memory, &mut memory, device)?;
    }
    let (name, architecture) = (text(&name), architecture(driver, device)?);
    let driver = cuda_version(driver)?;
    Ok((device, DeviceInfo { ordinal, name, memory: memory as u64, architecture, driver }))
}

fn cuda_version(driver: &Driver) -> Result<Option<u32>, Error> {
    let (Vendor::Cuda(cuda), mut version) = (&driver.vendor, 0) else { return Ok(None) };
    // SAFETY: it writes one integer, such as 12040 for 12.4.
    unsafe { call!(driver, cuda.version, &mut version)? };
    Ok(u32::try_from(version / 1000).ok())
}

fn architecture(driver: &Driver, device: c_int) -> Result<Architecture, Error> {
    match &driver.vendor {
        Vendor::Cuda(cuda) => {
            let (mut major, mut minor) = (0, 0);
            // SAFETY: each call writes one integer.
            unsafe {
                call!(driver, cuda.attribute, &mut major, driver::CUDA_CAPABILITY_MAJOR, device)?;
                call!(driver, cuda.attribute, &mut minor, driver::CUDA_CAPABILITY_MINOR, device)?;
            }
            format!("sm_{major}{minor}").parse()
        }
        Vendor::Hip(hip) => {
            let mut all =
                HipProperties { before: [0; 1160], architecture: [0; 256], after: [0; 56] };
            // SAFETY: the structure has the size that the function's name promises.
            unsafe { call!(driver, hip.properties, &mut all, device)? };
            text(&all.architecture).parse()
        }
    }
}

fn text(bytes: &[u8]) -> String {
    CStr::from_bytes_until_nul(bytes).unwrap_or_default().to_string_lossy().into_owned()
}
