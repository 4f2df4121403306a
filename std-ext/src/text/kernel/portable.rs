//! Kernels for any processor, which treat a `u64` as a vector of eight bytes.

use super::{Classes, Column};

const ONES: u64 = u64::from_ne_bytes([1; 8]);
const HIGH: u64 = 0x80 * ONES;

/// The high bit of each byte that is below `limit`, which is at most 128.
#[inline]
fn below(bytes: u64, limit: u8) -> u64 {
    !(((bytes & !HIGH) + u64::from(0x80 - limit) * ONES) | bytes) & HIGH
}

#[inline]
pub(super) fn classify(bytes: &[u8; 64]) -> Classes {
    let gather = |high_bits: u64| (high_bits >> 7).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let mut classes = Classes::default();
    for (index, &eight) in bytes.as_chunks().0.iter().enumerate() {
        let eight = u64::from_le_bytes(eight);
        classes.blanks |= gather(below(eight, b' ' + 1) | (eight & HIGH)) << (8 * index);
        classes.spaces |= gather(below(eight ^ (u64::from(b' ') * ONES), 1)) << (8 * index);
    }
    classes
}

pub(super) fn naturals(column: Column<'_>, naturals: &mut [u32]) -> bool {
    let before =
        |end: usize| u64::from_le_bytes(*column.window[..end].last_chunk().unwrap_or(&[0; 8]));
    let mut plain = true;
    for (end, natural) in column.ends().zip(naturals) {
        let (mut value, mut is_whole) = last_digits(before(end), &mut plain);
        if !is_whole {
            let high;
            (high, is_whole) = last_digits(before(end - 8), &mut plain);
            value += high * 100_000_000;
        }
        *natural = value as u32;
        if !(plain && is_whole && value <= u32::MAX.into()) {
            return false;
        }
    }
    true
}

/// The value of what follows the last blank in eight bytes, and whether there is such a blank.
#[inline]
fn last_digits(bytes: u64, plain: &mut bool) -> (u64, bool) {
    let blanks = below(bytes, b' ' + 1);
    let up_to_blank = u64::MAX.unbounded_shr(blanks.leading_zeros());
    let digits = (bytes ^ (u64::from(b'0') * ONES)) & !up_to_blank;
    *plain &= below(digits, 10) == HIGH;
    let twos = (digits.wrapping_mul(1 + (10 << 8)) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (twos.wrapping_mul(1 + (100 << 16)) >> 16) & 0x0000_FFFF_0000_FFFF;
    (fours.wrapping_mul(1 + (10_000 << 32)) >> 32, blanks != 0)
}

pub(super) fn reals(column: Column<'_>, reals: &mut [f64]) {
    for (end, real) in column.ends().zip(reals) {
        let eights = column.window[..end].as_rchunks().1.iter().rev().take(4);
        let blanks = eights.map(|&eight| below(u64::from_le_bytes(eight), b' ' + 1));
        let last_blank = blanks.enumerate().find(|&(_, blanks)| blanks != 0);
        let len = last_blank
            .map_or(0, |(skipped, blanks)| 8 * skipped + blanks.leading_zeros() as usize / 8);
        let parsed = fast_float2::parse::<f64, _>(&column.window[end - len..end]);
        *real = parsed.ok().filter(|real| real.is_finite()).unwrap_or(f64::NAN);
    }
}
