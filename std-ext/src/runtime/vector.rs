//! Portable kernels, compiled once more for wider vectors.
//!
//! The compiler keeps the order of floating-point arithmetic, so the results are the same.

use crate::{Scalar, Settings, Simd};

/// A level of vector instructions that the processor is known to have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Vectors(Simd);

impl Vectors {
    pub(crate) fn of(settings: &Settings) -> Self {
        Self(settings.get_simd())
    }

    /// Calls `kernel`. Whatever is inlined into it may use this level's instructions.
    #[inline(always)]
    pub(crate) fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
        match self.0 {
            #[cfg(all(feature = "simd", target_arch = "x86_64"))]
            Simd::Avx2 | Simd::Avx512 => {
                #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
                fn with_avx2<R>(kernel: impl FnOnce() -> R) -> R {
                    kernel()
                }
                // SAFETY: `Settings` holds only a level that the processor has, and both of these
                // levels include those features.
                unsafe { with_avx2(kernel) }
            }
            _ => kernel(),
        }
    }

    /// As [`run`](Self::run), with one more copy for AVX-512. That pays only for a kernel whose
    /// loads are whole cache lines.
    #[inline(always)]
    pub(crate) fn run_widest<R>(self, kernel: impl FnOnce() -> R) -> R {
        #[cfg(avx512_kernels)]
        if self.0 == Simd::Avx512 {
            #[target_feature(enable = "avx512f,avx512vl,bmi1,bmi2")]
            fn with_avx512<R>(kernel: impl FnOnce() -> R) -> R {
                kernel()
            }
            // SAFETY: `Settings` holds only a level that the processor has, and this one includes
            // those features.
            return unsafe { with_avx512(kernel) };
        }
        self.run(kernel)
    }
}

/// Asks for the cache line of `array[index]`, which need not exist.
#[inline(always)]
pub(crate) fn prefetch<T>(array: &[T], index: usize) {
    prefetch_at(array.as_ptr().wrapping_add(index));
}

/// Asks for what lies a few hundred nanoseconds of reading past `element`. The processor's own
/// prefetcher keeps too few lines in flight for one core to use the memory's bandwidth.
#[inline(always)]
pub(crate) fn stream<T>(element: *const T) {
    const AHEAD: usize = 2048;
    if size_of::<T>() > 0 {
        prefetch_at(element.wrapping_byte_add(AHEAD));
    }
}

/// [`stream`] for each cache line of `array`.
#[inline(always)]
pub(crate) fn stream_all<T, const N: usize>(array: &[T; N]) {
    for line in 0..size_of::<[T; N]>().div_ceil(64) {
        stream(array.as_ptr().wrapping_byte_add(64 * line));
    }
}

/// Asks for the cache line at any address.
#[inline(always)]
pub(crate) fn prefetch_at<T>(address: *const T) {
    #[cfg(all(feature = "simd", target_arch = "x86_64"))]
    {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 has SSE, and a prefetch never faults, whatever its address.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) };
    }
    #[cfg(not(all(feature = "simd", target_arch = "x86_64")))]
    let _ = address;
}

/// Adds the upper half of the lanes to the lower, until one is left.
#[inline(always)]
pub(crate) fn total<T: Scalar, const W: usize>(mut lanes: [T; W]) -> T {
    for half in (0..W.ilog2()).rev().map(|bit| 1 << bit) {
        for lane in 0..half {
            lanes[lane] += lanes[lane + half];
        }
    }
    lanes[0]
}
