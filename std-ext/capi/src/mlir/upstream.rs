//! Finds the functions of MLIR's own runtime, which the program has loaded beside this library.

use std::ffi::{CString, c_char, c_int, c_void};
use std::ptr;

use super::OrExit;

/// `Dl_info`.
#[repr(C)]
struct Origin {
    file: *const c_char,
    rest: [*const c_void; 3],
}

unsafe extern "C" {
    fn dlopen(file: *const c_char, mode: c_int) -> *mut c_void;
    fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
    fn dladdr(address: *const c_void, origin: *mut Origin) -> c_int;
}

const RTLD_LAZY: c_int = 1;

/// The library `libmlir_c_runner_utils`, which stays loaded from then on.
pub struct Upstream(*mut c_void);

impl Upstream {
    /// Looks for the library by a function that only it has. `RTLD_NEXT` would not do: where this
    /// library is loaded at run time, that searches only its own dependencies.
    pub fn find() -> OrExit<Self> {
        let mut origin = Origin { file: ptr::null(), rest: [ptr::null(); 3] };
        // SAFETY: a null file is the program with its global libraries, and the other is loaded.
        let library = unsafe {
            let known = dlsym(dlopen(ptr::null(), RTLD_LAZY), c"delSparseTensor".as_ptr());
            let found = !known.is_null() && dladdr(known, &mut origin) != 0;
            if found { dlopen(origin.file, RTLD_LAZY) } else { ptr::null_mut() }
        };
        if library.is_null() {
            return Err("Cannot find MLIR's runtime: name libmlir_c_runner_utils after \
                        libsparsely_capi, or lower with enable-runtime-library=false"
                .into());
        }
        Ok(Self(library))
    }

    /// # Safety
    /// `F` is the type of a pointer to the function `name`.
    pub unsafe fn function<F: Copy>(&self, name: &str) -> OrExit<F> {
        let symbol = CString::new(name).unwrap_or_default();
        // SAFETY: the library is loaded, and the name ends in a NUL.
        let address = unsafe { dlsym(self.0, symbol.as_ptr()) };
        if address.is_null() {
            return Err(super::wrong_version(&format!("MLIR's runtime has no {name}")));
        }
        // SAFETY: the caller vouches for the type.
        Ok(unsafe { std::mem::transmute_copy(&address) })
    }
}
