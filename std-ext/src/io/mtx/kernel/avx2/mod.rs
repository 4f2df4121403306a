//! Kernels for x86-64 with AVX2.

mod reals;

use std::arch::x86_64::*;

use super::{Classes, Column, Newlines, ScanCounts, Window, bytes_at, first, scan_with};
use crate::Simd;

/// The numbers of 32 bits in a register.
const LANES: usize = 8;

/// Proof that the processor has the instructions of [`Simd::Avx2`].
#[derive(Clone, Copy, Debug)]
pub(in crate::io::mtx) struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        Simd::Avx2.is_available().then_some(Self(()))
    }

    pub(super) fn scan(self, window: &Window, len: usize, newlines: &mut Newlines) -> ScanCounts {
        // SAFETY: `self` proves that the processor has the instructions.
        unsafe { scan(window, len, newlines) }
    }

    /// Converts up to eight bytes of each word, if they are digits, and gives the longest length
    /// among them.
    pub(super) fn parse_eight_digits(
        self,
        column: &mut Column<'_>,
        naturals: &mut [u32],
    ) -> Option<u32> {
        // SAFETY: `self` proves that the processor has the instructions.
        unsafe { parse_eight_digits(column, naturals) }
    }

    pub(super) fn reals(self, column: Column<'_>, reals: &mut [f64]) {
        // SAFETY: `self` proves that the processor has the instructions.
        unsafe { reals::convert(column, reals) }
    }
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn scan(window: &Window, len: usize, newlines: &mut Newlines) -> ScanCounts {
    scan_with(window, len, newlines, |bytes| {
        let (low, high) = (load(bytes, 0), load(bytes, 32));
        let bits = |low, high| u64::from(mask(low)) | u64::from(mask(high)) << 32;
        Classes {
            newlines: bits(equal(low, b'\n'), equal(high, b'\n')),
            controls: bits(below(low, b' '), below(high, b' ')),
        }
    })
}

#[target_feature(enable = "avx2")]
fn parse_eight_digits(column: &mut Column<'_>, naturals: &mut [u32]) -> Option<u32> {
    let (zero, window) = (_mm256_setzero_si256(), column.window);
    let (mut largest_digit, mut shortest, mut longest) = (zero, _mm256_set1_epi32(8), zero);
    let groups = column.starts.as_chunks::<LANES>().0.iter().zip(column.ends.as_chunks_mut().0);
    for ((starts, ends), naturals) in groups.zip(naturals.as_chunks_mut().0) {
        let eight = |line: usize| i64::from_le_bytes(bytes_at(window, starts[line]));
        let mut take = |[a, b, c, d]: [usize; 4]| {
            let bytes = _mm256_setr_epi64x(eight(a), eight(b), eight(c), eight(d));
            let blanks = blanks(bytes);
            // The borrow turns the bytes before the first blank to ones.
            let word = _mm256_andnot_si256(blanks, _mm256_add_epi64(blanks, splat(0xFF)));
            let spare_bits = _mm256_sad_epu8(_mm256_andnot_si256(word, splat(8)), zero);
            let digits = _mm256_sllv_epi64(_mm256_sub_epi8(bytes, splat(b'0')), spare_bits);
            largest_digit = _mm256_max_epu8(largest_digit, digits);
            (fours(digits), spare_bits)
        };
        // This order undoes the interleaving of the packing.
        let (first, second) = (take([0, 1, 4, 5]), take([2, 3, 6, 7]));
        let spare = _mm256_srli_epi32::<3>(_mm256_packus_epi32(first.1, second.1));
        let lens = _mm256_sub_epi32(_mm256_set1_epi32(8), spare);
        (shortest, longest) = (_mm256_min_epu32(shortest, lens), _mm256_max_epu32(longest, lens));
        *ends = bytemuck::cast::<_, [u32; LANES]>(_mm256_add_epi32(bytemuck::cast(*starts), lens));
        *naturals = bytemuck::cast::<_, [u32; LANES]>(eights(first.0, second.0));
    }
    let faults = _mm256_or_si256(
        _mm256_subs_epu8(largest_digit, splat(9)),
        _mm256_cmpeq_epi32(shortest, zero),
    );
    let longest = bytemuck::cast::<_, [u32; LANES]>(longest).into_iter().max();
    longest.filter(|_| _mm256_testz_si256(faults, faults) == 1)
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
    below(bytes, b' ' + 1)
}

/// As signed numbers, the bytes beyond ASCII are below any `limit` too.
#[inline]
#[target_feature(enable = "avx2")]
fn below(bytes: __m256i, limit: u8) -> __m256i {
    _mm256_cmpgt_epi8(splat(limit), bytes)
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
    bytemuck::cast(first::<32>(&bytes[at..]))
}
