//! Kernels for x86-64 with AVX-512 and its byte permutations, as from Ice Lake and Zen 4 on.
//!
//! None uses a gather, which some microcode makes many times slower than its separate loads.

mod bits;
mod reals;

use std::arch::x86_64::*;

use bits::cast;

use super::{Column, GROUP, Newlines, ROOM, ScanCounts, Window, bytes_at, cold_path};
use crate::Simd;

/// Proof that the processor has the instructions that these kernels enable.
#[derive(Clone, Copy, Debug)]
pub(in crate::io::mtx) struct Avx512(());

impl Avx512 {
    pub(super) fn detect() -> Option<Self> {
        let is_available = Simd::Avx512.is_available()
            && is_x86_feature_detected!("avx512vbmi")
            && is_x86_feature_detected!("avx512vbmi2")
            && is_x86_feature_detected!("avx512vpopcntdq");
        is_available.then_some(Self(()))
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

#[target_feature(enable = "avx512bw,avx512vbmi2,popcnt")]
fn scan(window: &Window, len: usize, positions: &mut Newlines) -> ScanCounts {
    let (mut found, mut least) = (0, splat(b' '));
    for base in (0..len).step_by(64) {
        let Some(room) = positions.get_mut(found..).and_then(<[_]>::first_chunk_mut::<ROOM>) else {
            break;
        };
        let mut text = load(window, base as u32);
        if len - base < 64 {
            cold_path();
            text = _mm512_mask_mov_epi8(splat(b' '), (1 << (len - base)) - 1, text);
        }
        let newlines = _mm512_cmpeq_epi8_mask(text, splat(b'\n'));
        // As signed numbers, the bytes beyond ASCII are below a space too.
        least = _mm512_min_epi8(least, _mm512_mask_mov_epi8(text, newlines, splat(b' ')));

        let offsets = cast::<_, [__m128i; 4]>(_mm512_maskz_compress_epi8(newlines, bytes(|at| at)));
        let placed = |offsets| _mm512_add_epi32(_mm512_cvtepu8_epi32(offsets), each(base as u32));
        let (count, room) = (newlines.count_ones() as usize, room.as_chunks_mut::<16>().0);
        room[0] = cast(placed(offsets[0]));
        if count > 16 {
            cold_path();
            room.iter_mut().zip(offsets).for_each(|(room, offsets)| *room = cast(placed(offsets)));
        }
        found += count;
    }
    ScanCounts {
        newlines: found,
        has_unusual_bytes: _mm512_cmplt_epi8_mask(least, splat(b' ')) != 0,
    }
}

#[target_feature(enable = "avx512bw,avx512vbmi,avx512vpopcntdq")]
fn parse_eight_digits(column: &mut Column<'_>, naturals: &mut [u32]) -> Option<u32> {
    let zero = _mm512_setzero_si512();
    let (mut largest_digit, mut shortest, mut longest) = (zero, each(8), zero);
    let groups = column.starts.as_chunks::<GROUP>().0.iter().zip(column.ends.as_chunks_mut().0);
    for ((starts, ends), naturals) in groups.zip(naturals.as_chunks_mut().0) {
        let mut take = |text| {
            let blanks = _mm512_subs_epu8(splat(b' ' + 1), text);
            // The borrow turns the bits before the first blank's lowest to ones.
            let word = _mm512_andnot_si512(blanks, _mm512_add_epi64(blanks, splat(0xFF)));
            let bits = _mm512_and_si512(_mm512_popcnt_epi64(word), _mm512_set1_epi64(!7));
            let spare = _mm512_sub_epi64(_mm512_set1_epi64(64), bits);
            let digits = _mm512_sllv_epi64(_mm512_sub_epi8(text, splat(b'0')), spare);
            largest_digit = _mm512_max_epu8(largest_digit, digits);
            (fours(digits), bits)
        };
        let [first, second] = eight_bytes_at(column.window, starts);
        let (first, second) = (take(first), take(second));
        // This order undoes the interleaving of the packing.
        let order = cast::<[u32; GROUP], _>([0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15]);
        let bits = _mm512_permutexvar_epi32(order, _mm512_packus_epi32(first.1, second.1));
        let lens = _mm512_srli_epi32::<3>(bits);
        (shortest, longest) = (_mm512_min_epu32(shortest, lens), _mm512_max_epu32(longest, lens));
        *ends = cast::<_, [u32; GROUP]>(_mm512_add_epi32(cast(*starts), lens));
        *naturals =
            cast::<_, [u32; GROUP]>(_mm512_permutexvar_epi32(order, eights(first.0, second.0)));
    }
    let is_plain = _mm512_cmpgt_epu8_mask(largest_digit, splat(9)) == 0
        && _mm512_cmpeq_epi32_mask(shortest, zero) == 0;
    is_plain.then(|| _mm512_reduce_max_epu32(longest))
}

/// Eight bytes from each position. If lines are short, a permutation picks them from two loads.
#[inline]
#[target_feature(enable = "avx512bw,avx512vbmi")]
fn eight_bytes_at(window: &Window, starts: &[u32; GROUP]) -> [__m512i; 2] {
    let bases = _mm512_mask_mov_epi32(each(starts[0]), 0xFF00, each(starts[8]));
    let offsets = _mm512_sub_epi32(cast(*starts), bases);
    if _mm512_cmpgt_epu32_mask(offsets, each(128 - 8)) != 0 {
        // Loading each position again is cheaper than taking it out of the register.
        let starts = std::hint::black_box(starts);
        return cast::<[[u8; 8]; GROUP], _>(std::array::from_fn(|at| bytes_at(window, starts[at])));
    }
    let pick = |first: u8| {
        let offsets = _mm512_permutexvar_epi8(bytes(|at| 4 * (first + at / 8)), offsets);
        let [low, high] = cast(bytes_at::<128>(window, starts[usize::from(first)]));
        _mm512_permutex2var_epi8(low, _mm512_add_epi8(offsets, bytes(|at| at % 8)), high)
    };
    [pick(0), pick(8)]
}

/// The value of each run of four digits, in 32 bits.
#[inline]
#[target_feature(enable = "avx512bw")]
fn fours(digits: __m512i) -> __m512i {
    let twos = _mm512_maddubs_epi16(digits, _mm512_set1_epi16(10 | 1 << 8));
    _mm512_madd_epi16(twos, each(100 | 1 << 16))
}

/// The value of each pair of [`fours`]: in each quarter, two of `a` and then two of `b`.
#[inline]
#[target_feature(enable = "avx512bw")]
fn eights(a: __m512i, b: __m512i) -> __m512i {
    _mm512_madd_epi16(_mm512_packus_epi32(a, b), each(10_000 | 1 << 16))
}

#[inline(always)]
fn splat(byte: u8) -> __m512i {
    cast([byte; 64])
}

#[inline(always)]
fn each(number: u32) -> __m512i {
    cast([number; GROUP])
}

#[inline(always)]
fn bytes(byte_at: impl Fn(u8) -> u8) -> __m512i {
    cast::<[u8; 64], _>(std::array::from_fn(|at| byte_at(at as u8)))
}

#[inline(always)]
fn load(window: &Window, position: u32) -> __m512i {
    cast(bytes_at::<64>(window, position))
}
