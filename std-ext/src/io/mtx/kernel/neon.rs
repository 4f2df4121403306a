//! Kernels for 64-bit Arm.

use std::arch::aarch64::*;

use bytemuck::cast;

use super::{Classes, Column, Newlines, ScanCounts, Window, bytes_at, scan_with};
use crate::Simd;

/// Proof that the processor has the instructions of [`Simd::Neon`].
#[derive(Clone, Copy, Debug)]
pub(in crate::io::mtx) struct Neon(());

impl Neon {
    pub(super) fn detect() -> Option<Self> {
        Simd::Neon.is_available().then_some(Self(()))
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
}

#[target_feature(enable = "neon")]
fn scan(window: &Window, len: usize, newlines: &mut Newlines) -> ScanCounts {
    scan_with(window, len, newlines, |bytes| {
        let [a, b, c, d]: [uint8x16_t; 4] = cast(*bytes);
        let newlines = |bytes| vceqq_u8(bytes, vdupq_n_u8(b'\n'));
        let controls = |bytes| below(bytes, b' ');
        Classes {
            newlines: mask([newlines(a), newlines(b), newlines(c), newlines(d)]),
            controls: mask([controls(a), controls(b), controls(c), controls(d)]),
        }
    })
}

/// As signed numbers, the bytes beyond ASCII are below any `limit` too.
#[inline]
#[target_feature(enable = "neon")]
fn below(bytes: uint8x16_t, limit: u8) -> uint8x16_t {
    vcltq_s8(vreinterpretq_s8_u8(bytes), vdupq_n_s8(limit as i8))
}

/// A bit for each of 64 bytes that are all ones or zero: each byte is masked to its own bit, and
/// neighbours are added.
#[inline]
#[target_feature(enable = "neon")]
fn mask([a, b, c, d]: [uint8x16_t; 4]) -> u64 {
    let own = |bytes| vandq_u8(bytes, cast([[1u8, 2, 4, 8, 16, 32, 64, 128]; 2]));
    let fours = vpaddq_u8(vpaddq_u8(own(a), own(b)), vpaddq_u8(own(c), own(d)));
    vgetq_lane_u64::<0>(vreinterpretq_u64_u8(vpaddq_u8(fours, fours)))
}

#[target_feature(enable = "neon")]
fn parse_eight_digits(column: &mut Column<'_>, naturals: &mut [u32]) -> Option<u32> {
    let (mut largest_digit, mut shortest, mut longest) =
        (vdupq_n_u8(0), vdupq_n_u32(8), vdupq_n_u32(0));
    let groups = column.starts.as_chunks::<4>().0.iter().zip(column.ends.as_chunks_mut::<4>().0);
    for ((starts, ends), naturals) in groups.zip(naturals.as_chunks_mut::<4>().0) {
        let eight = |line: usize| bytes_at(column.window, starts[line]);
        let (first, second) = (digits([eight(0), eight(1)]), digits([eight(2), eight(3)]));
        let lens = vcombine_u32(first.1, second.1);
        largest_digit = vmaxq_u8(largest_digit, vmaxq_u8(first.0, second.0));
        (shortest, longest) = (vminq_u32(shortest, lens), vmaxq_u32(longest, lens));
        *ends = cast(vaddq_u32(cast(*starts), lens));
        *naturals = cast(values(first.0, second.0));
    }
    (vmaxvq_u8(largest_digit) <= 9 && vminvq_u32(shortest) > 0).then(|| vmaxvq_u32(longest))
}

/// What precedes the first blank in each eight bytes, less `'0'`, after zeros; and its length.
#[inline]
#[target_feature(enable = "neon")]
fn digits(words: [[u8; 8]; 2]) -> (uint8x16_t, uint32x2_t) {
    let bytes = cast(words);
    let blanks = vreinterpretq_u64_u8(below(bytes, b' ' + 1));
    // The borrow turns the bytes before the first blank to ones.
    let word = vreinterpretq_u8_u64(vbicq_u64(vsubq_u64(blanks, vdupq_n_u64(1)), blanks));
    let lens = vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(vshrq_n_u8::<7>(word))));
    let spare_bits = vsubq_u64(vdupq_n_u64(64), vshlq_n_u64::<3>(lens));
    let digits = vreinterpretq_u64_u8(vsubq_u8(bytes, vdupq_n_u8(b'0')));
    (vreinterpretq_u8_u64(vshlq_u64(digits, vreinterpretq_s64_u64(spare_bits))), vmovn_u64(lens))
}

/// The value of each eight [`digits`], by joining neighbours three times.
#[inline]
#[target_feature(enable = "neon")]
fn values(first: uint8x16_t, second: uint8x16_t) -> uint32x4_t {
    let twos = vmlaq_u8(vuzp2q_u8(first, second), vuzp1q_u8(first, second), vdupq_n_u8(10));
    let fours = vpaddlq_u8(twos);
    // That sum already holds the first of each pair once.
    let fours = vmlaq_n_u16(fours, vandq_u16(vreinterpretq_u16_u8(twos), vdupq_n_u16(0xFF)), 99);
    let pairs = vreinterpretq_u32_u16(fours);
    vmlal_n_u16(vshrq_n_u32::<16>(pairs), vmovn_u32(pairs), 10_000)
}
