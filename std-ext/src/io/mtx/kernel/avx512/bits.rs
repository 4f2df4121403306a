//! Casts between vectors and arrays. bytemuck's feature for these would not compile with Rust 1.88.

use std::arch::x86_64::{__m128i, __m256i, __m512d, __m512i};

/// # Safety
/// The type has no padding, and every pattern of bits is a value of it.
pub(super) unsafe trait Bits: Copy {}

macro_rules! bits {
    ($($type:ty),+) => {$(
        // SAFETY: each is a number or a vector of numbers.
        unsafe impl Bits for $type {}
    )+};
}

bits!(u8, u32, u64, f64, __m128i, __m256i, __m512i, __m512d);

// SAFETY: an array adds no padding to its elements.
unsafe impl<T: Bits, const N: usize> Bits for [T; N] {}

#[inline(always)]
pub(super) fn cast<A: Bits, B: Bits>(from: A) -> B {
    const { assert!(size_of::<A>() == size_of::<B>()) };
    // SAFETY: the sizes agree, all of `from` is initialised, and any bits are a `B`.
    unsafe { std::mem::transmute_copy(&from) }
}
