//! Kernels for 64-bit Arm.

use std::arch::aarch64::*;

use bytemuck::cast;

use super::{BEFORE, Census, Classes, Column, Ends, Window, scan_with};
use crate::Simd;

/// Proof that the processor has the instructions of [`Simd::Neon`].
#[derive(Clone, Copy, Debug)]
pub(in crate::text) struct Neon(());

impl Neon {
    pub(super) fn detect() -> Option<Self> {
        Simd::Neon.is_available().then_some(Self(()))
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
}

#[target_feature(enable = "neon")]
fn scan(window: &Window, len: usize, ends: &mut Ends) -> Census {
    scan_with(window, len, ends, |bytes| {
        let [a, b, c, d]: [uint8x16_t; 4] = cast(*bytes);
        let spaces = |bytes| vceqq_u8(bytes, vdupq_n_u8(b' '));
        Classes {
            blanks: mask([blanks(a), blanks(b), blanks(c), blanks(d)]),
            spaces: mask([spaces(a), spaces(b), spaces(c), spaces(d)]),
        }
    })
}

/// As signed numbers, the bytes beyond ASCII are below the space too.
#[inline]
#[target_feature(enable = "neon")]
fn blanks(bytes: uint8x16_t) -> uint8x16_t {
    vcleq_s8(vreinterpretq_s8_u8(bytes), vdupq_n_s8(b' ' as i8))
}

/// A bit for each of 64 bytes that are all ones or zero: each keeps its own, and neighbours add up.
#[inline]
#[target_feature(enable = "neon")]
fn mask([a, b, c, d]: [uint8x16_t; 4]) -> u64 {
    let own = |bytes| vandq_u8(bytes, cast([[1u8, 2, 4, 8, 16, 32, 64, 128]; 2]));
    let fours = vpaddq_u8(vpaddq_u8(own(a), own(b)), vpaddq_u8(own(c), own(d)));
    vgetq_lane_u64::<0>(vreinterpretq_u64_u8(vpaddq_u8(fours, fours)))
}

#[target_feature(enable = "neon")]
fn short_naturals(column: Column<'_>, naturals: &mut [u32]) -> bool {
    let Column { window, ends, words_per_line, index } = column;
    for (ends, naturals) in
        ends.chunks_exact(4 * words_per_line).zip(naturals.as_chunks_mut::<4>().0)
    {
        let last_eight = |line: usize| {
            let end = BEFORE + usize::from(ends[line * words_per_line + index]);
            *window[..end].last_chunk().unwrap_or(&[0; 8])
        };
        let first = digits([last_eight(0), last_eight(1)]);
        let second = digits([last_eight(2), last_eight(3)]);
        if vmaxvq_u8(vmaxq_u8(first, second)) > 9 {
            return false;
        }
        *naturals = cast(values(first, second));
    }
    true
}

/// What follows the last blank in each eight bytes, less `'0'`, after zeros.
#[inline]
#[target_feature(enable = "neon")]
fn digits(words: [[u8; 8]; 2]) -> uint8x16_t {
    let bytes = cast(words);
    let mut outside = vreinterpretq_u64_u8(blanks(bytes));
    outside = vorrq_u64(outside, vshrq_n_u64::<8>(outside));
    outside = vorrq_u64(outside, vshrq_n_u64::<16>(outside));
    outside = vorrq_u64(outside, vshrq_n_u64::<32>(outside));
    // A word that reaches the first byte may start before it, so that byte is never a digit.
    let marked = vorrq_u8(vsubq_u8(bytes, vdupq_n_u8(b'0')), cast([0xFF_u64; 2]));
    vbicq_u8(marked, vreinterpretq_u8_u64(outside))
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

/// A kernel that declined everything would pass the readers' tests, by way of the grammar.
#[cfg(test)]
mod tests {
    use super::super::{AFTER, Kernel};
    use super::*;

    #[test]
    fn takes_plain_columns_itself() {
        let Kernel::Neon(neon) = Kernel::new(Simd::Neon) else { panic!("NEON is not chosen") };
        let mut rng = fastrand::Rng::with_seed(1);
        let numbers = Vec::from_iter((0..512).map(|at| rng.u32(..10u32.pow(1 + at % 7))));
        let text = String::from_iter(numbers.iter().map(|number| format!("x {number}\n")));
        let mut window = [b'\n'; BEFORE + AFTER];
        window[BEFORE..][..text.len()].copy_from_slice(text.as_bytes());

        let mut ends: Ends = [0; _];
        let census = neon.scan(&window, text.len(), &mut ends);
        assert_eq!((census.words, census.breaks), (1024, 512));
        let column =
            |index| Column { window: &window, ends: &ends[..1024], words_per_line: 2, index };
        let mut naturals = [0; 512];
        assert!(!neon.short_naturals(column(0), &mut naturals));
        assert!(neon.short_naturals(column(1), &mut naturals));
        assert_eq!(naturals[..], numbers);
    }
}
