//! A shared library, and its functions.

use std::ffi::{OsStr, c_int};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use crate::Error;

/// Zero for success. It is no enum, since a newer library may return any number.
pub(crate) type Status = c_int;

/// A shared library. It is never unloaded: drivers leave threads and exit handlers behind.
pub(crate) struct Library {
    handle: ManuallyDrop<libloading::Library>,
    file: String,
}

/// A function of a [`Library`], with its name for messages.
#[derive(Clone, Copy)]
pub(crate) struct Symbol<F> {
    pub(crate) name: &'static str,
    pub(crate) call: F,
}

impl Library {
    /// Opens `chosen`, or if there is none the first of `usual` that loads.
    pub(super) fn open(
        library: &'static str,
        chosen: Option<&Path>,
        usual: &[&str],
    ) -> Result<Self, Error> {
        let files: Vec<&OsStr> = match chosen {
            Some(path) => vec![path.as_os_str()],
            None => usual.iter().map(OsStr::new).collect(),
        };
        let mut attempts = Vec::new();
        for file in files {
            // SAFETY: loading runs the library's initialisers. It is the vendor's, by its name or
            // on the caller's word.
            match unsafe { libloading::Library::new(file) } {
                Ok(handle) => {
                    let file = file.display().to_string();
                    return Ok(Self { handle: ManuallyDrop::new(handle), file });
                }
                // The loader's own words name the file, or the one that it needs and lacks.
                Err(error) => attempts.push(match std::error::Error::source(&error) {
                    Some(cause) => cause.to_string(),
                    None => format!("{}: {error}", file.display()),
                }),
            }
        }
        Err(Error::MissingLibrary { library, attempts })
    }

    /// The file that holds `function`, once links are followed.
    #[cfg(unix)]
    pub(super) fn file_holding(function: *const ()) -> Option<PathBuf> {
        use std::os::unix::ffi::OsStrExt;

        // SAFETY: all zeros are a valid `Dl_info`, and the name lives as long as the library.
        let path = unsafe {
            let mut info: libc::Dl_info = std::mem::zeroed();
            if libc::dladdr(function.cast(), &mut info) == 0 || info.dli_fname.is_null() {
                return None;
            }
            std::ffi::CStr::from_ptr(info.dli_fname)
        };
        std::fs::canonicalize(OsStr::from_bytes(path.to_bytes())).ok()
    }

    #[cfg(not(unix))]
    pub(super) fn file_holding(_: *const ()) -> Option<PathBuf> {
        None
    }

    /// # Safety
    /// `F` must be the type of a pointer to the function `name`.
    pub(super) unsafe fn symbol<F: Copy>(&self, name: &'static str) -> Result<Symbol<F>, Error> {
        // SAFETY: the caller vouches for the type, and the library stays loaded for good.
        match unsafe { self.handle.get::<F>(name) } {
            Ok(call) => Ok(Symbol { name, call: *call }),
            Err(_) => Err(Error::MissingSymbol { file: self.file.clone(), symbol: name }),
        }
    }
}
