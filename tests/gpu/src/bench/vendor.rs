//! A library of NVIDIA's, loaded at run time.

use std::ffi::c_void;
use std::mem::ManuallyDrop;

use libloading::Library;
use sparsely_gpu::Buffer;
use sparsely_gpu::host::Value;

pub type Handle = *mut c_void;

/// Calls a function whose parameters have the types of the arguments, and gives whether it
/// exists and succeeded.
macro_rules! call {
    (@any $argument:expr) => { _ };
    ($rival:expr, $name:expr $(, $argument:expr)*) => {
        // SAFETY: each use spells its arguments in the types of the vendor's header, and passes
        // live descriptors and device arrays of the sizes that they state.
        unsafe {
            let function = $rival.library.get::<unsafe extern "C" fn($(call!(@any $argument)),*) -> c_int>($name);
            function.ok().filter(|function| function($($argument),*) == 0).map(drop)
        }
    };
}

pub(super) use call;

/// The first of `files` that loads. It is never unloaded.
pub fn load(files: &[&str]) -> Option<ManuallyDrop<Library>> {
    // SAFETY: it is NVIDIA's library, by its name.
    files.iter().find_map(|&file| unsafe { Library::new(file) }.ok()).map(ManuallyDrop::new)
}

pub fn raw<T: Value>(buffer: &Buffer<T>) -> Handle {
    buffer.as_raw().cast()
}
