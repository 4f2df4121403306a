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
        capability_count = "nvrtcGetNumSupportedArchs": fn(*mut c_int) -> Status;
        capabilities = "nvrtcGetSupportedArchs": fn(*mut c_int) -> Status;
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
    /// What a driver loads: machine code, or for a virtual architecture PTX that ends in a zero.
    pub(crate) code: Vec<u8>,
    pub(crate) log: String,
    pub(crate) ptx: Option<String>,
}

impl Rtc {
    pub(crate) fn name(backend: Backend) -> &'static str {
        backend.pick("NVRTC", "hipRTC")
    }

    /// Where a compiler may be, the newest first.
    pub(crate) fn usual_files(backend: Backend) -> [&'static str; 3] {
        backend.pick(
            ["libnvrtc.so.13", "libnvrtc.so.12", "/usr/local/cuda/lib64/libnvrtc.so"],
            ["libhiprtc.so.7", "libhiprtc.so.6", "/opt/rocm/lib/libhiprtc.so"],
        )
    }

    pub(crate) fn load(backend: Backend, file: &Path) -> Result<Self, Error> {
        let name = Self::name(backend);
        let library = Library::open(name, Some(file), &[])?;
        let common = Common::load(&library, backend)?;
        let ptx = (backend == Backend::Cuda).then(|| Ptx::load(&library, backend)).transpose()?;
        let (mut major, mut minor) = (0, 0);
        // SAFETY: it writes two integers.
        unsafe { (common.version.call)(&mut major, &mut minor) };
        let mut version = format!("{name} {major}.{minor}");
        match (backend, Library::file_holding(common.version.call as *const ())) {
            (_, None) => {}
            // NVRTC asks for this library by name alone, and so finds one that is already loaded.
            // If it is not here, it may still be on the loader's search path.
            (Backend::Cuda, Some(file)) => {
                let builtins = file.with_file_name(format!("libnvrtc-builtins.so.{major}.{minor}"));
                _ = Library::open(name, Some(&builtins), &[]);
            }
            // hipRTC calls itself 9.0 in every release. Only the name of its file tells them apart.
            (Backend::Hip, Some(file)) => {
                version = format!("{version} ({})", file.file_name().unwrap_or_default().display());
            }
        }
        Ok(Self { common, ptx, version })
    }

    /// The compute capabilities that NVRTC compiles for, such as 90.
    pub(crate) fn capabilities(&self) -> Vec<u32> {
        let Some(api) = &self.ptx else { return Vec::new() };
        let mut count = 0;
        // SAFETY: it writes one integer.
        unsafe { (api.capability_count.call)(&mut count) };
        let mut all = vec![0u32; count.max(0) as usize];
        // SAFETY: it writes that many.
        unsafe { (api.capabilities.call)(all.as_mut_ptr().cast()) };
        all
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
        let (ptx, mut code) = (ptx.transpose()?, program.fetch(api.code_size, api.code)?);
        if let (Some(ptx), []) = (&ptx, &code[..]) {
            code = [ptx.as_bytes(), b"\n\0"].concat();
        }
        Ok(Compiled { code, log, ptx })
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
