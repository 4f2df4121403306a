//! Loaded kernels, and how they are called without allocating.

use std::ffi::{CStr, c_uint, c_void};
use std::sync::Arc;
use std::{fmt, ptr};

use super::context::{Context, RawHandle};
use super::order::{Access, ordered};
use super::stream::Stream;
use crate::Error;
use crate::compile::THREADS;
use crate::host::{self, Scalar};
use crate::sys::driver::call;

/// Machine code on a device.
pub(super) struct Module {
    context: Arc<Context>,
    handle: RawHandle,
    /// A driver that loads lazily may read the image long after it was given.
    _image: Arc<[u8]>,
}

impl Module {
    pub(super) fn load(context: Arc<Context>, image: Arc<[u8]>) -> Result<Self, Error> {
        let mut handle = ptr::null_mut();
        // SAFETY: the image is whole: it comes from the compiler, or has passed its checksum.
        context.enter(|d| unsafe {
            call!(d, d.common.module_load, &mut handle, image.as_ptr().cast())
        })?;
        Ok(Self { context, handle: RawHandle(handle), _image: image })
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        // SAFETY: the module is ours, and none of its kernels is left to run.
        self.context.free(|d| _ = unsafe { (d.common.module_unload.call)(self.handle.0) });
    }
}

/// A kernel, and the stream that it runs on.
pub(crate) struct Function {
    module: Arc<Module>,
    handle: RawHandle,
    stream: Stream,
}

impl Function {
    pub(super) fn find(module: Arc<Module>, name: &CStr, stream: Stream) -> Result<Self, Error> {
        let mut handle = ptr::null_mut();
        // SAFETY: the module is live, and the name ends in a zero.
        module.context.enter(|d| unsafe {
            call!(d, d.common.module_function, &mut handle, module.handle.0, name.as_ptr())
        })?;
        Ok(Self { module, handle: RawHandle(handle), stream })
    }

    /// Queues the kernel on at least `threads` threads, in whole blocks, and in order with what
    /// other streams do to the arguments.
    ///
    /// # Safety
    /// The arguments are the kernel's parameters, and their contents keep it within their arrays.
    /// Each array is either a buffer of this function's stream that no other stream uses, or a
    /// span from `input_on` or, if the kernel writes it, from `output_on`.
    pub(crate) unsafe fn launch(
        &self,
        threads: usize,
        arguments: &[&dyn Argument],
    ) -> Result<(), Error> {
        if threads == 0 {
            return Ok(());
        }
        // HIP counts the threads along one axis in 32 bits, so a large grid gets a second axis.
        const WIDEST: usize = u32::MAX as usize / THREADS;
        let blocks = threads.div_ceil(THREADS);
        let rows = u16::try_from(blocks.div_ceil(WIDEST)).or(Err(host::Error::IndexOverflow))?;
        let (x, y) = (blocks.div_ceil(rows.into()) as c_uint, c_uint::from(rows));

        let mut packed = Arguments {
            words: [0; MOST_WORDS],
            len: 0,
            accesses: [None; MOST_OPERANDS],
            operands: 0,
        };
        let mut starts = [0; MOST_ARGUMENTS];
        for (start, argument) in starts.iter_mut().zip(arguments) {
            *start = packed.len;
            argument.write(&mut packed);
        }
        let words = packed.words.as_mut_ptr();
        let mut pointers = [ptr::null_mut::<c_void>(); MOST_ARGUMENTS + 1];
        for (pointer, &start) in pointers.iter_mut().zip(&starts[..arguments.len()]) {
            *pointer = words.wrapping_add(start).cast();
        }
        let (kernel, stream, block) = (self.handle.0, self.stream.as_raw(), THREADS as c_uint);
        let (pointers, extra) = (pointers.as_mut_ptr(), ptr::null_mut());
        ordered(&self.stream, packed.accesses.iter().map_while(|&access| access), || {
            // SAFETY: the driver copies each argument before it returns, and the caller vouches for
            // what the kernel does with them.
            self.module.context.enter(|d| unsafe {
                call!(d, d.common.launch, kernel, x, y, 1, block, 1, 1, 0, stream, pointers, extra)
            })
        })
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Function").field(&self.handle.0).finish()
    }
}

const MOST_ARGUMENTS: usize = 16;
const MOST_WORDS: usize = 4 * MOST_ARGUMENTS;
/// The buffers of the caller's that one kernel takes, at most.
const MOST_OPERANDS: usize = 8;

/// The arguments of one launch. Every field of every parameter takes whole 64-bit words.
pub(crate) struct Arguments<'a> {
    words: [u64; MOST_WORDS],
    len: usize,
    accesses: [Option<Access<'a>>; MOST_OPERANDS],
    operands: usize,
}

impl<'a> Arguments<'a> {
    pub(crate) fn word(&mut self, word: u64) {
        self.words[self.len] = word;
        self.len += 1;
    }

    pub(super) fn access(&mut self, access: Access<'a>) {
        self.accesses[self.operands] = Some(access);
        self.operands += 1;
    }
}

/// A value that a kernel takes as one parameter.
pub(crate) trait Argument {
    fn write<'a>(&'a self, to: &mut Arguments<'a>);
}

/// A kernel's `u64`.
impl Argument for usize {
    fn write<'a>(&'a self, to: &mut Arguments<'a>) {
        to.word(*self as u64);
    }
}

/// A kernel's `Flag`.
impl Argument for bool {
    fn write<'a>(&'a self, to: &mut Arguments<'a>) {
        to.word(u64::from(*self));
    }
}

/// A kernel's `Scalar`.
pub(crate) struct ScalarArgument<T>(pub(crate) T);

impl<T: Scalar> Argument for ScalarArgument<T> {
    fn write<'a>(&'a self, to: &mut Arguments<'a>) {
        let mut words = [0u64; 2];
        const { assert!(size_of::<T>() <= size_of::<[u64; 2]>()) };
        // SAFETY: a scalar has no padding, fits, and needs no more alignment than a word.
        unsafe { words.as_mut_ptr().cast::<T>().write(self.0) };
        words.into_iter().for_each(|word| to.word(word));
    }
}
