//! Kernels for x86-64 with AVX2.

mod powers;
mod reals;

use std::arch::x86_64::*;

use super::{BEFORE, Census, Classes, Column, Ends, GROUP, Window, scan_with};
use crate::Simd;

/// Proof that the processor has the instructions of [`Simd::Avx2`].
#[derive(Clone, Copy, Debug)]
pub(in crate::text) struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        Simd::Avx2.is_available().then_some(Self(()))
    }

    pub(super) fn scan(self, window: &Window, len: usize, ends: &mut Ends) -> Census {
        // SAFETY: `self` proves that the processor has the instructions.
        unsafe { scan(window, len, ends) }
    }

    /// Converts a column, if its words are all of up to seven digits.
    pub(super) fn short_naturals(self, column: Column<'_>, naturals: &mut [u32]) -> bool {
        // SAFETY: `self` proves that the processor has the instructions.
        unsafe { short_naturals(column, naturals) }
    }

    pub(super) fn reals(self, column: Column<'_>, reals: &mut [f64]) {
        // SAFETY: `self` proves that the processor has the instructions.
        unsafe { reals::convert(column, reals) }
    }
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn scan(window: &Window, len: usize, ends: &mut Ends) -> Census {
    scan_with(window, len, ends, |bytes| {
        let (low, high) = (load(bytes, 0), load(bytes, 32));
        let bits = |low, high| u64::from(mask(low)) | u64::from(mask(high)) << 32;
        Classes {
            blanks: bits(blanks(low), blanks(high)),
            spaces: bits(equal(low, b' '), equal(high, b' ')),
        }
    })
}

#[target_feature(enable = "avx2")]
fn short_naturals(column: Column<'_>, naturals: &mut [u32]) -> bool {
    let Column { window, ends, words_per_line, index } = column;
    for (ends, naturals) in
        ends.chunks_exact(GROUP * words_per_line).zip(naturals.as_chunks_mut::<GROUP>().0)
    {
        let last_eight = |line: usize| {
            let end = BEFORE + usize::from(ends[line * words_per_line + index]);
            i64::from_le_bytes(bytes_at(window, end - 8))
        };
        let mut faults = _mm256_setzero_si256();
        let mut digits_of = |[a, b, c, d]: [usize; 4]| {
            let bytes =
                _mm256_setr_epi64x(last_eight(a), last_eight(b), last_eight(c), last_eight(d));
            let mut outside = blanks(bytes);
            outside = _mm256_or_si256(outside, _mm256_srli_epi64::<8>(outside));
            outside = _mm256_or_si256(outside, _mm256_srli_epi64::<16>(outside));
            outside = _mm256_or_si256(outside, _mm256_srli_epi64::<32>(outside));
            // A word that reaches the first byte may start before it, so that byte is never a digit.
            let marked =
                _mm256_or_si256(_mm256_sub_epi8(bytes, splat(b'0')), _mm256_set1_epi64x(0xFF));
            let digits = _mm256_andnot_si256(outside, marked);
            faults = _mm256_or_si256(faults, _mm256_subs_epu8(digits, splat(9)));
            digits
        };
        // This order undoes the interleaving of the packing.
        let values = eights(fours(digits_of([0, 1, 4, 5])), fours(digits_of([2, 3, 6, 7])));
        if _mm256_testz_si256(faults, faults) == 0 {
            return false;
        }
        *naturals = bytemuck::cast(values);
    }
    true
}

/// The value of each run of four digits, in 32 bits.
#[inline]
#[target_feature(enable = "avx2")]
fn fours(digits: __m256i) -> __m256i {
    let twos = _mm256_maddubs_epi16(digits, _mm256_set1_epi16(10 | 1 << 8));
    _mm256_madd_epi16(twos, _mm256_set1_epi32(100 | 1 << 16))
}

/// The value of each pair of [`fours`]: two of `a`, two of `b`, and the same for the high halves.
#[inline]
#[target_feature(enable = "avx2")]
fn eights(a: __m256i, b: __m256i) -> __m256i {
    _mm256_madd_epi16(_mm256_packus_epi32(a, b), _mm256_set1_epi32(10_000 | 1 << 16))
}

#[inline]
#[target_feature(enable = "avx2")]
fn blanks(bytes: __m256i) -> __m256i {
    _mm256_cmpgt_epi8(splat(b' ' + 1), bytes)
}

#[inline]
#[target_feature(enable = "avx2")]
fn equal(bytes: __m256i, byte: u8) -> __m256i {
    _mm256_cmpeq_epi8(bytes, splat(byte))
}

#[inline]
#[target_feature(enable = "avx2")]
fn splat(byte: u8) -> __m256i {
    _mm256_set1_epi8(byte as i8)
}

#[inline]
#[target_feature(enable = "avx2")]
fn mask(bytes: __m256i) -> u32 {
    _mm256_movemask_epi8(bytes) as u32
}

#[inline(always)]
fn load(bytes: &[u8], at: usize) -> __m256i {
    bytemuck::cast(bytes_at::<32>(bytes, at))
}

#[inline(always)]
fn bytes_at<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
    let mut taken = [0; N];
    taken.copy_from_slice(&bytes[at..at + N]);
    taken
}
