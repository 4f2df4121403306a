//! Kernels for any processor, which treat a `u64` as a vector of eight bytes.

use super::{Classes, Column, Window, bytes_at, text_at};

const ONES: u64 = u64::from_ne_bytes([1; 8]);
const HIGH: u64 = 0x80 * ONES;

/// The high bit of each byte that is below `limit`, which is at most 128.
#[inline]
fn below(bytes: u64, limit: u8) -> u64 {
    !(((bytes & !HIGH) + u64::from(0x80 - limit) * ONES) | bytes) & HIGH
}

#[inline]
fn newlines(bytes: u64) -> u64 {
    below(bytes ^ (u64::from(b'\n') * ONES), 1)
}

#[inline]
fn blanks(bytes: u64) -> u64 {
    below(bytes, b' ' + 1)
}

#[inline]
pub(super) fn classify(bytes: &[u8; 64]) -> Classes {
    let gather = |high_bits: u64| (high_bits >> 7).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let mut classes = Classes::default();
    for (index, &eight) in bytes.as_chunks().0.iter().enumerate() {
        let eight = u64::from_le_bytes(eight);
        classes.newlines |= gather(newlines(eight)) << (8 * index);
        classes.controls |= gather(below(eight, b' ') | (eight & HIGH)) << (8 * index);
    }
    classes
}

/// How many bytes of `text` come before the first that `marks` gives a high bit.
#[inline]
fn distance(text: &[u8], marks: impl Fn(u64) -> u64) -> usize {
    let mut passed = 0;
    for &eight in text.as_chunks().0 {
        match marks(u64::from_le_bytes(eight)) {
            0 => passed += 8,
            marked => return passed + marked.trailing_zeros() as usize / 8,
        }
    }
    passed
}

/// The word that starts at `position`, which is empty at a blank.
#[inline]
pub(in crate::io::mtx) fn word_at(window: &Window, position: u32) -> &[u8] {
    let text = text_at(window, position);
    &text[..distance(text, blanks)]
}

/// Moves each position on to the next word or newline, unless it is at one.
pub(in crate::io::mtx) fn skip_blanks(window: &Window, positions: &mut [u32]) {
    for position in positions {
        let stops = |bytes| (blanks(bytes) ^ HIGH) | newlines(bytes);
        *position += distance(text_at(window, *position), stops) as u32;
    }
}

pub(super) fn naturals(Column { window, starts, ends }: Column<'_>, naturals: &mut [u32]) -> bool {
    const TENS: [u64; 9] = [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];

    let mut plain = true;
    for ((&start, end), natural) in starts.iter().zip(ends).zip(naturals) {
        let (mut value, mut len) = first_digits(bytes_at(window, start), &mut plain);
        if len == 8 {
            let (rest, more) = first_digits(bytes_at(window, start + 8), &mut plain);
            (value, len) = (value * TENS[more as usize] + rest, len + more);
        }
        (*natural, *end) = (value as u32, start + len);
        if !(plain && (1..16).contains(&len) && value <= u32::MAX.into()) {
            return false;
        }
    }
    true
}

/// The value of what precedes the first blank in eight bytes, and its length.
#[inline]
fn first_digits(bytes: [u8; 8], plain: &mut bool) -> (u64, u32) {
    let bytes = u64::from_le_bytes(bytes);
    let len = blanks(bytes).trailing_zeros() / 8;
    let digits = (bytes ^ (u64::from(b'0') * ONES)).unbounded_shl(64 - 8 * len);
    *plain &= below(digits, 10) == HIGH;
    let twos = (digits.wrapping_mul(1 + (10 << 8)) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (twos.wrapping_mul(1 + (100 << 16)) >> 16) & 0x0000_FFFF_0000_FFFF;
    (fours.wrapping_mul(1 + (10_000 << 32)) >> 32, len)
}

pub(super) fn reals(Column { window, starts, ends }: Column<'_>, reals: &mut [f64]) {
    for ((&start, end), real) in starts.iter().zip(ends).zip(reals) {
        let word = word_at(window, start);
        // The grammar has a limit on length.
        let parsed = fast_float2::parse::<f64, _>(word).ok().filter(|_| word.len() < 32);
        *real = parsed.filter(|real| real.is_finite()).unwrap_or(f64::NAN);
        *end = start + word.len() as u32;
    }
}
