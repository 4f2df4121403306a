//! NVRTC and hipRTC.

use std::ffi::{CStr, CString, c_char, c_int};
use std::path::Path;
use std::ptr;

use super::backend::Backend;
use super::driver::Handle;
use super::library::{Library, Status, Symbol};
use crate::Error;

functions! {
    /// What both compilers have.
    Common {
        version = "nvrtcVersion" | "hiprtcVersion": fn(*mut c_int, *mut c_int) -> Status;
        error_name = "nvrtcGetErrorString" | "hiprtcGetErrorString": fn(Status) -> *const c_char;
        create = "nvrtcCreateProgram" | "hiprtcCreateProgram": fn(
            *mut Handle, *const c_char, *const c_char, c_int,
            *const *const c_char, *const *const c_char
        ) -> Status;
        destroy = "nvrtcDestroyProgram" | "hiprtcDestroyProgram": fn(*mut Handle) -> Status;
        compile = "nvrtcCompileProgram" | "hiprtcCompileProgram":
            fn(Handle, c_int, *const *const c_char) -> Status;
        log_size = "nvrtcGetProgramLogSize" | "hiprtcGetProgramLogSize":
            fn(Handle, *mut usize) -> Status;
        log = "nvrtcGetProgramLog" | "hiprtcGetProgramLog": fn(Handle, *mut c_char) -> Status;
        code_size = "nvrtcGetCUBINSize" | "hiprtcGetCodeSize": fn(Handle, *mut usize) -> Status;
        code = "nvrtcGetCUBIN" | "hiprtcGetCode": fn(Handle, *mut c_char) -> Status;
    }
}

functions! {
    /// What only NVRTC has.
    Ptx {
        size = "nvrtcGetPTXSize": fn(Handle, *mut usize) -> Status;
        text = "nvrtcGetPTX": fn(Handle, *mut c_char) -> Status;
    }
}

/// A loaded compiler.
pub(crate) struct Rtc {
    common: Common,
    ptx: Option<Ptx>,
    pub(crate) version: String,
}

/// What a compilation gives.
pub(crate) struct Compiled {
    pub(crate) code: Vec<u8>,
    pub(crate) log: String,
    pub(crate) ptx: Option<String>,
}

impl Rtc {
    pub(crate) fn load(backend: Backend, chosen: Option<&Path>) -> Result<Self, Error> {
        let name = backend.pick("NVRTC", "hipRTC");
        let usual = backend.pick(
            ["libnvrtc.so.13", "libnvrtc.so.12", "/usr/local/cuda/lib64/libnvrtc.so"],
            ["libhiprtc.so.7", "libhiprtc.so.6", "/opt/rocm/lib/libhiprtc.so"],
        );
        let library = Library::open(name, chosen, &usual)?;
        let common = Common::load(&library, backend)?;
        let ptx = (backend == Backend::Cuda).then(|| Ptx::load(&library, backend)).transpose()?;
        let (mut major, mut minor) = (0, 0);
        // SAFETY: it writes two integers.
        unsafe { (common.version.call)(&mut major, &mut minor) };
        let mut version = format!("{name} {major}.{minor}");
        // hipRTC calls itself 9.0 in every release. Only the name of its file tells them apart.
        if backend == Backend::Hip
            && let Some(file) = file_holding(common.version.call as *const ())
        {
            version = format!("{version} ({file})");
        }
        Ok(Self { common, ptx, version })
    }

    /// Compiles `source` as the file `name`, or gives the compiler's reasons.
    pub(crate) fn compile(
        &self,
        name: &str,
        source: &str,
        options: &[String],
    ) -> Result<Compiled, String> {
        let c_string = |text: &str| CString::new(text).map_err(|error| error.to_string());
        let (name, source) = (c_string(name)?, c_string(source)?);
        let options = options.iter().map(|text| c_string(text)).collect::<Result<Vec<_>, _>>()?;
        let options: Vec<_> = options.iter().map(|option| option.as_ptr()).collect();

        let api = &self.common;
        let (mut handle, none) = (ptr::null_mut(), ptr::null());
        // SAFETY: both strings end in a zero, and there are no headers.
        self.check(unsafe {
            (api.create.call)(&mut handle, source.as_ptr(), name.as_ptr(), 0, none, none)
        })?;
        let program = Program { rtc: self, handle };
        // SAFETY: the program is live, and so are the strings that `options` points to.
        let status =
            unsafe { (api.compile.call)(handle, options.len() as c_int, options.as_ptr()) };
        let log = text(program.fetch(api.log_size, api.log)?);
        self.check(status).map_err(|status| format!("{status}\n{log}"))?;
        let ptx = self.ptx.as_ref().map(|ptx| program.fetch(ptx.size, ptx.text).map(text));
        Ok(Compiled { code: program.fetch(api.code_size, api.code)?, log, ptx: ptx.transpose()? })
    }

    fn check(&self, status: Status) -> Result<(), String> {
        if status == 0 {
            return Ok(());
        }
        // SAFETY: it gives a static string for every status, known or not.
        let name = unsafe { CStr::from_ptr((self.common.error_name.call)(status)) };
        Err(name.to_string_lossy().into_owned())
    }
}

struct Program<'a> {
    rtc: &'a Rtc,
    handle: Handle,
}

impl Program<'_> {
    /// Reads one product of the compilation through its pair of functions.
    fn fetch(
        &self,
        size: Symbol<unsafe extern "C" fn(Handle, *mut usize) -> Status>,
        bytes: Symbol<unsafe extern "C" fn(Handle, *mut c_char) -> Status>,
    ) -> Result<Vec<u8>, String> {
        let mut len = 0;
        // SAFETY: the program is live.
        self.rtc.check(unsafe { (size.call)(self.handle, &mut len) })?;
        let mut product = vec![0u8; len + 1];
        if len > 0 {
            // SAFETY: there is room for the size just given, and for a closing zero beyond it.
            self.rtc.check(unsafe { (bytes.call)(self.handle, product.as_mut_ptr().cast()) })?;
        }
        product.truncate(len);
        Ok(product)
    }
}

impl Drop for Program<'_> {
    fn drop(&mut self) {
        // SAFETY: the program is live, and is not used again.
        unsafe { (self.rtc.common.destroy.call)(&mut self.handle) };
    }
}

fn text(bytes: Vec<u8>) -> String {
    String::from_utf8_lossy(&bytes).trim_end_matches(['\0', '\n']).to_owned()
}

/// The name of the library that holds `function`, once links are followed.
#[cfg(unix)]
fn file_holding(function: *const ()) -> Option<String> {
    // SAFETY: all zeros are a valid `Dl_info`, and the name lives as long as the library.
    let path = unsafe {
        let mut info: libc::Dl_info = std::mem::zeroed();
        if libc::dladdr(function.cast(), &mut info) == 0 || info.dli_fname.is_null() {
            return None;
        }
        CStr::from_ptr(info.dli_fname).to_str().ok()?
    };
    Some(std::fs::canonicalize(path).ok()?.file_name()?.display().to_string())
}

#[cfg(not(unix))]
fn file_holding(_: *const ()) -> Option<String> {
    None
}
