//! Decimal numbers of up to 24 digits to `f64`, correctly rounded, in three passes.
//!
//! 1. Two words to a register, each byte is classified into a bit of a mask.
//! 2. For sixteen words at once, the masks give the parts, and exponents are read.
//! 3. Eight at once, the digits are lined up without the point, and multiplied by powers of ten as
//!    pairs of doubles. That settles the rounding unless the value is next to a tie.

use std::arch::x86_64::*;

use super::bits::cast;
use super::{bytes, each, eights, fours, splat};
use crate::io::mtx::kernel::powers::{DIGITS, ERROR_BOUND, LARGEST_POWER, NO_POWER, POWERS};
use crate::io::mtx::kernel::{Column, GROUP, Window, bytes_at};

/// The groups that go through the passes together, so that no load waits for a narrower store.
const RUN: usize = 4;
const PAIRS: usize = GROUP / 2;

/// A group of words. In a mask, each word has 32 bits: one for each of its first 32 bytes.
#[derive(Clone, Copy)]
struct Words {
    text: [__m512i; PAIRS],
    blanks: [u64; PAIRS],
    points: [u64; PAIRS],
    digits: [u64; PAIRS],
}

/// Where the mantissas of a group stand, and what to multiply them by.
#[derive(Clone, Copy)]
struct Parts {
    /// The bytes from the point on.
    fractions: [u64; PAIRS],
    /// The digits, once the point has gone. A sign counts as a leading zero.
    digits: [u64; PAIRS],
    /// Entries of [`POWERS`].
    powers: [u32; GROUP],
    negatives: u16,
}

#[target_feature(enable = "avx512bw,avx512dq,avx512vbmi,avx512vpopcntdq")]
pub(super) fn convert(Column { window, starts, ends }: Column<'_>, reals: &mut [f64]) {
    let ([blanks, points, digits, fractions], text) = ([[0; PAIRS]; 4], [cast([0u8; 64]); PAIRS]);
    let mut words = [Words { text, blanks, points, digits }; RUN];
    let mut parts = [Parts { fractions, digits, powers: [0; GROUP], negatives: 0 }; RUN];
    let runs =
        starts.as_chunks().0.chunks(RUN).zip(ends.as_chunks_mut::<GROUP>().0.chunks_mut(RUN));
    for ((starts, ends), reals) in runs.zip(reals.as_chunks_mut::<GROUP>().0.chunks_mut(RUN)) {
        for (words, starts) in words.iter_mut().zip(starts) {
            words.classify(window, starts);
        }
        for (((words, parts), starts), ends) in words.iter().zip(&mut parts).zip(starts).zip(ends) {
            let lens = lowest_bit(cast(words.blanks));
            *ends = cast(_mm512_add_epi32(cast(*starts), lens));
            *parts = words.parts(lens);
        }
        for ((words, parts), reals) in words.iter().zip(&parts).zip(reals).take(starts.len()) {
            *reals = cast([words.values(parts, 0), words.values(parts, 1)]);
        }
    }
}

impl Words {
    #[inline]
    #[target_feature(enable = "avx512bw")]
    fn classify(&mut self, window: &Window, starts: &[u32; GROUP]) {
        for (pair, &[first, second]) in starts.as_chunks().0.iter().enumerate() {
            let word = |start| cast(bytes_at::<32>(window, start));
            let text = _mm512_inserti64x4::<1>(_mm512_castsi256_si512(word(first)), word(second));
            self.text[pair] = text;
            self.blanks[pair] = _mm512_cmple_epi8_mask(text, splat(b' '));
            self.points[pair] = _mm512_cmpeq_epi8_mask(text, splat(b'.'));
            self.digits[pair] =
                _mm512_cmple_epu8_mask(_mm512_sub_epi8(text, splat(b'0')), splat(9));
        }
    }

    /// A word of 32 bytes or more has its length cut short, but is too long to pass as plain.
    #[inline]
    #[target_feature(enable = "avx512bw,avx512vbmi,avx512vpopcntdq")]
    fn parts(&self, lens: __m512i) -> Parts {
        let (points, digits) = (cast(self.points), cast(self.digits));
        let others = _mm512_andnot_si512(_mm512_or_si512(points, digits), each(!1));
        let (mantissa, stop) = (before_lowest_bit(others), lowest_bit(others));
        let points = _mm512_and_si512(points, mantissa);
        let integer = _mm512_and_si512(before_lowest_bit(points), mantissa);
        let own_digits = _mm512_and_si512(digits, mantissa);
        let fraction = _mm512_andnot_si512(integer, _mm512_srli_epi32::<1>(own_digits));
        let lined_up = _mm512_or_si512(_mm512_and_si512(own_digits, integer), fraction);

        // The first byte, the two where the mantissa stops, and the first again.
        let marks = _mm512_add_epi8(_mm512_mullo_epi32(stop, each(0x01_0100)), each(0x01_0000));
        let marks = self.pick(marks);
        let is = |place: u32, byte: u8| {
            let mark = _mm512_and_si512(marks, each(0xFF << (8 * place)));
            _mm512_cmpeq_epi32_mask(mark, each(u32::from(byte) << (8 * place)))
        };
        let has_bits = |bits, among| _mm512_test_epi32_mask(bits, among);
        let is_mantissa =
            (is(0, b'-') | is(0, b'+') | has_bits(_mm512_or_si512(digits, points), each(1)))
                & !has_bits(points, _mm512_sub_epi32(points, each(1)))
                & has_bits(lined_up, lined_up)
                & !has_bits(lined_up, each(u32::MAX << DIGITS));

        let rest = _mm512_sub_epi32(lens, stop);
        let skipped = _mm512_mask_mov_epi32(each(1), is(2, b'-') | is(2, b'+'), each(2));
        let count = _mm512_sub_epi32(rest, skipped);
        let tail = _mm512_add_epi8(_mm512_mullo_epi32(lens, splat(1)), each(0xFFFE_FDFC));
        let spare = _mm512_sub_epi32(each(32), _mm512_slli_epi32::<3>(count));
        let exponent = _mm512_sub_epi8(self.pick(tail), splat(b'0'));
        let exponent = _mm512_and_si512(exponent, _mm512_sllv_epi32(each(u32::MAX), spare));
        let letters = _mm512_and_si512(marks, each(0xDE00));
        let is_exponent = _mm512_cmpeq_epi32_mask(letters, each(u32::from(b'D') << 8))
            & _mm512_cmplt_epu32_mask(_mm512_sub_epi32(count, each(1)), each(4))
            & !has_bits(_mm512_subs_epu8(exponent, splat(9)), each(u32::MAX));

        let unscaled = _mm512_add_epi32(_mm512_popcnt_epi32(integer), each(LARGEST_POWER - DIGITS));
        let magnitude = fours(exponent);
        let power = _mm512_add_epi32(unscaled, magnitude);
        let power = _mm512_mask_sub_epi32(power, is(2, b'-'), unscaled, magnitude);
        let is_plain = is_mantissa & (is_exponent | !has_bits(rest, rest));
        Parts {
            fractions: cast(_mm512_xor_si512(integer, each(u32::MAX))),
            digits: cast(lined_up),
            powers: cast(_mm512_mask_min_epu32(each(NO_POWER), is_plain, power, each(NO_POWER))),
            negatives: is(0, b'-'),
        }
    }

    /// Four bytes of each word, by their places in it.
    #[inline]
    #[target_feature(enable = "avx512bw,avx512vbmi")]
    fn pick(&self, places: __m512i) -> __m512i {
        let places = _mm512_add_epi8(places, bytes(|at| at / 4 % 2 * 32));
        (0..PAIRS).fold(places, |picked, pair| {
            _mm512_mask_permutexvar_epi8(picked, 0xFF << (8 * pair), places, self.text[pair])
        })
    }

    /// One half of the group, with NaN where a word is not plain or its rounding is in doubt.
    #[inline]
    #[target_feature(enable = "avx512bw,avx512dq,avx512vbmi")]
    fn values(&self, parts: &Parts, half: usize) -> __m512d {
        let fours = |pair: usize| {
            let pair = 4 * half + pair;
            let (text, next) = (self.text[pair], bytes(|at| at + 1));
            let joined = _mm512_mask_permutexvar_epi8(text, parts.fractions[pair], next, text);
            fours(_mm512_maskz_sub_epi8(parts.digits[pair], joined, splat(b'0')))
        };
        let mantissas = mantissas([eights(fours(0), fours(1)), eights(fours(2), fours(3))]);
        let magnitudes = scaled(mantissas, &parts.powers.as_chunks().0[half]);
        let negatives = parts.negatives.to_le_bytes()[half];
        _mm512_mask_or_pd(magnitudes, negatives, magnitudes, _mm512_set1_pd(-0.0))
    }
}

/// Ones below the lowest one of each 32 bits.
#[inline]
#[target_feature(enable = "avx512f")]
fn before_lowest_bit(bits: __m512i) -> __m512i {
    _mm512_andnot_si512(bits, _mm512_sub_epi32(bits, each(1)))
}

#[inline]
#[target_feature(enable = "avx512vpopcntdq")]
fn lowest_bit(bits: __m512i) -> __m512i {
    _mm512_popcnt_epi32(before_lowest_bit(bits))
}

/// The 24 digits of eight words, each exactly the sum of a double and a much smaller one.
#[inline]
#[target_feature(enable = "avx512dq")]
fn mantissas([low, high]: [__m512i; 2]) -> [__m512d; 2] {
    let eight_digits = |place: i64| {
        let firsts = _mm512_setr_epi64(0, 8, 2, 10, 16, 24, 18, 26);
        let places = _mm512_add_epi64(firsts, _mm512_set1_epi64(place));
        _mm512_cvtepi64_pd(_mm512_maskz_permutex2var_epi32(0x5555, low, places, high))
    };
    let (first, second, third) = (eight_digits(0), eight_digits(1), eight_digits(4));
    let (e8, e16) = (_mm512_set1_pd(1e8), _mm512_set1_pd(1e16));
    let sum = _mm512_fmadd_pd(first, e16, _mm512_fmadd_pd(second, e8, third));
    // No step rounds: the first gives an even integer below 2^54, or `-sum`, and the rest small ones.
    let lost = _mm512_fmadd_pd(second, e8, _mm512_fmsub_pd(first, e16, sum));
    [sum, _mm512_add_pd(lost, third)]
}

/// The rounded products, with NaN where the error bound spans a tie.
#[inline]
#[target_feature(enable = "avx512dq")]
fn scaled([high, low]: [__m512d; 2], powers: &[u32; 8]) -> __m512d {
    let power = |at: usize| POWERS[powers[at] as usize % POWERS.len()];
    let even = cast([power(0), power(2), power(4), power(6)]);
    let odd = cast([power(1), power(3), power(5), power(7)]);
    let (power_high, power_low) = (_mm512_unpacklo_pd(even, odd), _mm512_unpackhi_pd(even, odd));
    let product = _mm512_mul_pd(high, power_high);
    let error = _mm512_fmsub_pd(high, power_high, product);
    let error = _mm512_fmadd_pd(low, power_high, _mm512_fmadd_pd(high, power_low, error));

    let bound = _mm512_set1_pd(ERROR_BOUND);
    let most = _mm512_add_pd(product, _mm512_fmadd_pd(product, bound, error));
    let least = _mm512_add_pd(product, _mm512_fnmadd_pd(product, bound, error));
    _mm512_mask_mov_pd(_mm512_set1_pd(f64::NAN), _mm512_cmpeq_pd_mask(most, least), most)
}
