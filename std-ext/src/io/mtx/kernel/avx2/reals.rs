//! Decimal numbers of up to 24 digits to `f64`, correctly rounded, in three passes.
//!
//! 1. Each word is taken apart in one register, and its digits are lined up without the point.
//! 2. Exponents are read, and spellings checked, for eight words at once.
//! 3. Four at once, digits and powers of ten are multiplied as pairs of doubles. That is right to
//!    over 100 bits, which settles the rounding unless the value is next to a tie.

use std::arch::x86_64::*;

use super::{Column, below, blanks, eights, equal, fours, load, mask, splat};
use crate::io::mtx::kernel::powers::{DIGITS, ERROR_BOUND, LARGEST_POWER, NO_POWER, POWERS};
use crate::io::mtx::kernel::{bytes_at, first, text_at};

/// The words that go through the passes together.
const RUN: usize = 32;

/// The parts of a run of words, laid out for vector code. A sign counts as a leading zero.
struct Parts {
    /// The value of each digit, without the point, and zeros after the last.
    digits: [__m256i; RUN],
    /// The word's length. One of 32 bytes or more is cut short, but is too long to pass as plain.
    len: [u32; RUN],
    /// Its first four bytes.
    head: [u32; RUN],
    /// Its last four bytes.
    tail: [u32; RUN],
    /// A bit for each point in it, or soon after.
    points: [u32; RUN],
    /// The number of digits before the point.
    whole: [u32; RUN],
    /// Where the digits stop.
    stop: [u32; RUN],
    /// The byte that stands there.
    letter: [u32; RUN],
}

#[target_feature(enable = "avx2,bmi1,bmi2,fma")]
pub(super) fn convert(Column { window, starts, ends }: Column<'_>, reals: &mut [f64]) {
    let [len, head, tail, points, whole, stop, letter] = [[0; RUN]; 7];
    let digits = [_mm256_setzero_si256(); RUN];
    let mut parts = Parts { digits, len, head, tail, points, whole, stop, letter };
    for ((starts, ends), reals) in
        starts.chunks(RUN).zip(ends.chunks_mut(RUN)).zip(reals.chunks_mut(RUN))
    {
        for (at, &start) in (0..RUN).zip(starts) {
            parts.measure(at, text_at(window, start));
        }
        for ((end, start), len) in ends.iter_mut().zip(starts).zip(&parts.len) {
            *end = start + len;
        }
        // Two short loops overlap more words than one long chain of loads would.
        for ((at, &start), &end) in (0..RUN).zip(starts).zip(&*ends) {
            parts.line_up(at, text_at(window, start));
            parts.tail[at] = u32::from_le_bytes(bytes_at(window, end.wrapping_sub(4)));
        }
        let mut powers = [0; RUN];
        for (at, power) in powers.iter_mut().enumerate() {
            *power = parts.power(at);
        }
        let inputs = parts.digits.as_chunks().0.iter().zip(powers.as_chunks().0);
        let inputs = inputs.zip(parts.head.as_chunks().0).take(starts.len() / 4);
        for (((digits, powers), heads), reals) in inputs.zip(reals.as_chunks_mut::<4>().0) {
            *reals = bytemuck::cast(signed(scaled(mantissas(digits), powers), heads));
        }
    }
}

impl Parts {
    #[inline]
    #[target_feature(enable = "avx2,bmi1")]
    fn measure(&mut self, at: usize, text: &[u8]) {
        let bytes = load(text, 0);
        let points = equal(bytes, b'.');
        // This moves the digits to the top of the signed bytes.
        let raised = _mm256_add_epi8(bytes, splat(127 - b'9'));
        let digits = _mm256_cmpgt_epi8(raised, splat(127 - 10));
        let (stop, points) =
            ((mask(_mm256_or_si256(digits, points)) | 1).trailing_ones(), mask(points));
        self.len[at] = mask(blanks(bytes)).trailing_zeros();
        self.head[at] = u32::from_le_bytes(first(text));
        self.points[at] = points;
        self.whole[at] = points.trailing_zeros().min(stop);
        self.stop[at] = stop;
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn line_up(&mut self, at: usize, text: &[u8]) {
        let (whole, stop) = (self.whole[at] as u8, self.stop[at] as u8);
        let after_point = _mm256_and_si256(load(text, 1), first_bytes(stop.wrapping_sub(1)));
        let joined = _mm256_blendv_epi8(after_point, load(text, 0), first_bytes(whole));
        self.digits[at] = _mm256_subs_epu8(joined, splat(b'0'));
        self.letter[at] = text[usize::from(stop)].into();
    }

    /// The entry of [`POWERS`] that scales the padded digits. It has no branch, so it vectorises.
    #[inline(always)]
    fn power(&self, at: usize) -> u32 {
        let (whole, stop, tail) = (self.whole[at], self.stop[at], self.tail[at]);
        let rest = self.len[at].wrapping_sub(stop);
        // The bits of the tail that come before the exponent's sign, and before its digits.
        let to_sign = 5u32.wrapping_sub(rest).wrapping_mul(8);
        let sign = tail.unbounded_shr(to_sign) & 0xFF;
        let to_digits = to_sign.wrapping_add(if is_sign(sign) { 8 } else { 0 });
        let digits = (tail ^ 0x3030_3030) & u32::MAX.unbounded_shl(to_digits);
        let twos = (digits.wrapping_mul(1 + (10 << 8)) >> 8) & 0x00FF_00FF;
        let magnitude = twos.wrapping_mul(1 + (100 << 16)) >> 16;
        let exponent = if sign == u32::from(b'-') { magnitude.wrapping_neg() } else { magnitude };

        let is_exponent = (self.letter[at] | 0x21 == u32::from(b'e'))
            & (to_sign < 32)
            & (to_digits < 32)
            & ((digits.wrapping_add(0x7676_7676) | digits) & 0x8080_8080 == 0);

        let (first, points) = (self.head[at] & 0xFF, self.points[at]);
        let count = stop.wrapping_sub(u32::from(whole < stop));
        let is_mantissa = (is_sign(first) | (first.wrapping_sub(b'0'.into()) < 10) | (whole == 0))
            & (points & points.wrapping_sub(1) & !u32::MAX.unbounded_shl(stop) == 0)
            & (count > u32::from(is_sign(first)))
            & (count <= DIGITS);
        let power = exponent.wrapping_add(whole).wrapping_add(LARGEST_POWER - DIGITS);
        let refusal = if is_mantissa & ((rest == 0) | is_exponent) { 0 } else { u32::MAX };
        (power | refusal).min(NO_POWER)
    }
}

#[inline(always)]
fn is_sign(byte: u32) -> bool {
    byte.wrapping_sub(b'+'.into()) & !2 == 0
}

/// All ones in the first `count` bytes.
#[inline]
#[target_feature(enable = "avx2")]
fn first_bytes(count: u8) -> __m256i {
    below(bytemuck::cast::<[u8; 32], _>(std::array::from_fn(|at| at as u8)), count)
}

/// The 24 digits of four words, each exactly the sum of a double and a much smaller one.
#[inline]
#[target_feature(enable = "avx2,fma")]
fn mantissas(&[a, b, c, d]: &[__m256i; 4]) -> [__m256d; 2] {
    let ab = _mm256_castsi256_ps(eights(fours(a), fours(b)));
    let cd = _mm256_castsi256_ps(eights(fours(c), fours(d)));
    let outer = _mm256_castps_si256(_mm256_shuffle_ps::<0b10_00_10_00>(ab, cd));
    let inner = _mm256_castps_si256(_mm256_shuffle_ps::<0b11_01_11_01>(ab, cd));
    let first = _mm256_cvtepi32_pd(_mm256_castsi256_si128(outer));
    let second = _mm256_cvtepi32_pd(_mm256_castsi256_si128(inner));
    let third = _mm256_cvtepi32_pd(_mm256_extracti128_si256::<1>(outer));

    let (e8, e16) = (_mm256_set1_pd(1e8), _mm256_set1_pd(1e16));
    let sum = _mm256_fmadd_pd(first, e16, _mm256_fmadd_pd(second, e8, third));
    // No step rounds: the first gives an even integer below 2^54, or `-sum`, and the rest small ones.
    let lost = _mm256_fmadd_pd(second, e8, _mm256_fmsub_pd(first, e16, sum));
    [sum, _mm256_add_pd(lost, third)]
}

/// The rounded products, with NaN where the error bound spans a tie.
#[inline]
#[target_feature(enable = "avx2,fma")]
fn scaled([high, low]: [__m256d; 2], powers: &[u32; 4]) -> __m256d {
    let power = |at: usize| bytemuck::cast(POWERS[powers[at] as usize % POWERS.len()]);
    let (even, odd) =
        (_mm256_setr_m128d(power(0), power(2)), _mm256_setr_m128d(power(1), power(3)));
    let (power_high, power_low) = (_mm256_unpacklo_pd(even, odd), _mm256_unpackhi_pd(even, odd));
    let product = _mm256_mul_pd(high, power_high);
    let error = _mm256_fmsub_pd(high, power_high, product);
    let error = _mm256_fmadd_pd(low, power_high, _mm256_fmadd_pd(high, power_low, error));

    let bound = _mm256_set1_pd(ERROR_BOUND);
    let most = _mm256_add_pd(product, _mm256_fmadd_pd(product, bound, error));
    let least = _mm256_add_pd(product, _mm256_fnmadd_pd(product, bound, error));
    _mm256_or_pd(most, _mm256_cmp_pd::<_CMP_NEQ_UQ>(most, least))
}

#[inline]
#[target_feature(enable = "avx2")]
fn signed(magnitudes: __m256d, heads: &[u32; 4]) -> __m256d {
    let minus = equal(_mm256_cvtepu32_epi64(bytemuck::cast(*heads)), b'-');
    _mm256_or_pd(magnitudes, _mm256_castsi256_pd(_mm256_slli_epi64::<63>(minus)))
}
