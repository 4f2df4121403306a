//! The stand-in itself: it must notice faults that are planted in a kernel or in a launch.

use std::ffi::{CString, c_char, c_int, c_uint, c_void};
use std::ptr::null_mut;

use sparsely_gpu::{Backend, Buffer};

use crate::stand_in::{self, function, with};

const CUDA: Backend = Backend::Cuda;
const INVALID_VALUE: c_int = 1;
const LAUNCH_FAILED: c_int = 719;

type Handle = *mut c_void;

const PLANTED: &str = "
KERNEL planted(u64 fault, Out<Value> y) {
  __shared__ Value staged[THREADS];
  if (fault == 1 && lane_index() < 3) y[0] = shuffle(y[0], 0);
  if (fault == 2 && threadIdx.x < WARP) __syncthreads();
  if (fault == 3) while (y[0] == 0) back_off();
  if (fault == 4) y[y.len] = 0;
  staged[threadIdx.x] = 1;
  if (fault != 5) __syncthreads();
  y[threadIdx.x] = staged[(threadIdx.x + WARP) % THREADS];
}";

/// The machine code of [`PLANTED`], after the real kernels' prelude.
fn planted(option: &std::ffi::CStr) -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap();
    let variables = [("TRITON_REPRODUCER_PATH", file.path().to_str().unwrap())];
    stand_in::multiply(CUDA, &with(stand_in::config(CUDA), &variables)).unwrap();
    let source = CString::new(std::fs::read_to_string(file).unwrap() + PLANTED).unwrap();
    let (library, mut program, mut size) = (|| stand_in::compiler(CUDA), null_mut(), 0);
    // SAFETY: the types are those of `compiler.cpp`, and `code` has the size that it gives.
    unsafe {
        function::<extern "C" fn(&mut Handle, *const c_char)>(library(), "nvrtcCreateProgram")(
            &mut program,
            source.as_ptr(),
        );
        let compile: extern "C" fn(Handle, c_int, &*const c_char) -> c_int =
            function(library(), "nvrtcCompileProgram");
        assert_eq!(compile(program, 1, &option.as_ptr()), 0);
        function::<extern "C" fn(Handle, &mut usize)>(library(), "nvrtcGetCUBINSize")(
            program, &mut size,
        );
        let mut code = vec![0; size];
        function::<extern "C" fn(Handle, *mut u8)>(library(), "nvrtcGetCUBIN")(
            program,
            code.as_mut_ptr(),
        );
        code
    }
}

/// Launches the planted kernel on the array `[address, len]`, and gives the driver's status.
fn launch(
    code: &[u8],
    [x, y, threads]: [c_uint; 3],
    fault: u64,
    [address, len]: [usize; 2],
) -> c_int {
    type Launch = extern "C" fn(
        Handle,
        c_uint,
        c_uint,
        c_uint,
        c_uint,
        c_uint,
        c_uint,
        c_uint,
        Handle,
        &[*const u64; 3],
        Handle,
    ) -> c_int;
    let (library, mut module, mut kernel) = (|| stand_in::driver(CUDA), null_mut(), null_mut());
    let words = [fault, address as u64, len as u64];
    let parameters = [words.as_ptr(), words[1..].as_ptr(), std::ptr::null()];
    // SAFETY: the types are those of `driver.cpp`, which checks the rest.
    unsafe {
        function::<extern "C" fn(isize)>(library(), "cuCtxPushCurrent_v2")(1);
        function::<extern "C" fn(&mut Handle, *const u8)>(library(), "cuModuleLoadData")(
            &mut module,
            code.as_ptr(),
        );
        let find: extern "C" fn(&mut Handle, Handle, *const c_char) =
            function(library(), "cuModuleGetFunction");
        find(&mut kernel, module, c"planted".as_ptr());
        function::<Launch>(library(), "cuLaunchKernel")(
            kernel,
            x,
            y,
            1,
            threads,
            1,
            1,
            0,
            null_mut(),
            &parameters,
            null_mut(),
        )
    }
}

const THREADS: usize = 128;
const ONE_BLOCK: [c_uint; 3] = [1, 1, THREADS as c_uint];

#[test]
fn planted_faults_are_noticed() {
    let (code, device) = (planted(c"-DBOUNDS_CHECKED"), stand_in::device(CUDA));
    let y = Buffer::<f64>::zeros(THREADS, &device).unwrap();
    let array = [y.as_raw().addr(), THREADS];
    // A divergent shuffle, a divergent barrier, an endless wait, and an index out of bounds.
    for fault in 1..=4 {
        assert_eq!(launch(&code, ONE_BLOCK, fault, array), LAUNCH_FAILED, "fault {fault}");
    }
    let on_host = [0.0f64; THREADS];
    for array in [[on_host.as_ptr().addr(), THREADS], [array[0], THREADS + 1]] {
        assert_eq!(launch(&code, ONE_BLOCK, 0, array), LAUNCH_FAILED);
    }
    for grid in [[0, 1, 32], [1 << 31, 1, 32], [1, 65536, 32], [1, 1, 2048]] {
        assert_eq!(launch(&code, grid, 0, array), INVALID_VALUE, "{grid:?}");
    }
    assert_eq!(launch(&code, ONE_BLOCK, 0, array), 0);
    assert_eq!(y.to_vec().unwrap(), [1.0; THREADS]);
    // A missing barrier shows, though the run before left the right values in shared memory.
    assert_eq!(launch(&code, ONE_BLOCK, 5, array), 0);
    assert!(y.to_vec().unwrap().iter().any(|y| y.is_nan()));
}

#[test]
#[ignore = "must abort under AddressSanitizer, which tests/gpu/ci checks"]
fn overrun() {
    let y = Buffer::<f64>::zeros(THREADS, &stand_in::device(CUDA)).unwrap();
    launch(&planted(c"-DUNCHECKED"), ONE_BLOCK, 4, [y.as_raw().addr(), THREADS]);
}
