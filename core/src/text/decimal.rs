//! Correctly rounded decimal to binary conversion: small, without tables, and without a panic.
//!
//! The digits become one big integer, which is scaled exactly until its top 64 bits, and whether
//! anything lies below them, decide the rounding.

use core::num::NonZeroU32;

use super::numeral::Decimal;

/// An IEEE 754 format, with the `LIMBS` that leave 64 bits after dividing by the largest power of
/// five, whose exponent is `deciding_digits + magnitudes.0`.
#[derive(Clone, Copy)]
pub(super) struct Binary<const LIMBS: usize> {
    fraction_bits: u32,
    exponent_bits: u32,
    /// No value halfway between two floats has this many digits, so later ones only break ties.
    deciding_digits: usize,
    /// Below ten to the minus first, a value is zero, and above ten to the second, infinite.
    magnitudes: (isize, isize),
}

pub(super) const SINGLE: Binary<32> =
    Binary { fraction_bits: 23, exponent_bits: 8, deciding_digits: 120, magnitudes: (47, 40) };
pub(super) const DOUBLE: Binary<168> =
    Binary { fraction_bits: 52, exponent_bits: 11, deciding_digits: 770, magnitudes: (326, 310) };

impl<const LIMBS: usize> Binary<LIMBS> {
    /// The bits of the value nearest to `decimal`, unless that is infinity.
    pub(super) fn nearest(self, decimal: &Decimal<'_>) -> Option<u64> {
        let mut scaled = Scaled { limbs: [0; LIMBS], len: 0, inexact: false };
        let (mut kept, mut magnitude, mut position) = (0, decimal.point(), 0);
        while let Some(digit) = decimal.digit(position) {
            position += 1;
            if kept == 0 && digit == 0 {
                magnitude -= 1;
            } else if kept < self.deciding_digits {
                kept += 1;
                scaled.multiply_add(10, digit.into());
            } else {
                scaled.inexact |= digit != 0;
            }
        }
        if kept == 0 || magnitude < -self.magnitudes.0 {
            return Some(0);
        } else if magnitude > self.magnitudes.1 {
            return None;
        }
        let (top, exponent) = scaled.top_bits(magnitude as i32 - kept as i32);
        self.round(top, exponent, scaled.inexact)
    }

    /// Rounds `top * 2^exponent`, or a little more if `inexact`, with ties to even.
    fn round(self, top: u64, exponent: i32, inexact: bool) -> Option<u64> {
        let infinite = (1 << self.exponent_bits) - 1;
        let biased = exponent + 63 + infinite / 2;
        let dropped = 63 - self.fraction_bits + (1 - biased).max(0) as u32;
        if dropped > 64 {
            return Some(0);
        }
        let with_half = top >> (dropped - 1);
        let beyond_half = inexact || with_half << (dropped - 1) != top;
        let rounds_up = with_half & 1 == 1 && (beyond_half || with_half & 2 != 0);
        // The leading one, and a carry out of the fraction, each add one to the exponent field.
        let field = (biased.clamp(1, infinite) - 1) as u64;
        let bits = (field << self.fraction_bits) + (with_half >> 1) + u64::from(rounds_up);
        (bits < (infinite as u64) << self.fraction_bits).then_some(bits)
    }
}

/// A big integer, least limb first, and whether something was lost below it.
///
/// With limbs of 16 bits, a 32-bit chip needs no routine for long division.
struct Scaled<const LIMBS: usize> {
    limbs: [u16; LIMBS],
    len: usize,
    inexact: bool,
}

impl<const LIMBS: usize> Scaled<LIMBS> {
    /// This times `10^power`, as 64 bits that start with a one and a power of two.
    fn top_bits(&mut self, power: i32) -> (u64, i32) {
        let mut exponent = power;
        let mut fives = power.unsigned_abs();
        // 2.3223 is just above the number of bits in a five.
        let needed = 65 + if power < 0 { fives * 2378 / 1024 + 1 } else { 0 };
        while self.bits() < needed {
            self.multiply_add(1 << 16, 0);
            exponent -= 16;
        }
        while fives > 0 {
            let (step, factor) = if fives >= 6 { (6, 5u32.pow(6)) } else { (1, 5) };
            if power < 0 {
                self.divide(factor);
            } else {
                self.multiply_add(factor, 0);
            }
            fives -= step;
        }
        while let surplus @ 1.. = self.bits().saturating_sub(64).min(16) {
            self.divide(1 << surplus);
            exponent += surplus as i32;
        }
        let [a, b, c, d] = self.limbs.first_chunk().copied().unwrap_or_default();
        (u64::from(d) << 48 | u64::from(c) << 32 | u64::from(b) << 16 | u64::from(a), exponent)
    }

    fn bits(&self) -> u32 {
        let top = self.limbs.get(self.len.wrapping_sub(1));
        top.map_or(0, |top| self.len as u32 * 16 - top.leading_zeros())
    }

    /// `factor` is at most 2^16, and `carry` less.
    fn multiply_add(&mut self, factor: u32, mut carry: u32) {
        for limb in self.limbs.get_mut(..self.len).unwrap_or_default() {
            let product = u32::from(*limb) * factor + carry;
            (*limb, carry) = (product as u16, product >> 16);
        }
        if let Some(limb) = self.limbs.get_mut(self.len).filter(|_| carry != 0) {
            *limb = carry as u16;
            self.len += 1;
        }
    }

    /// `divisor` is at most 2^16.
    fn divide(&mut self, divisor: u32) {
        let divisor = NonZeroU32::new(divisor).unwrap_or(NonZeroU32::MIN);
        let mut remainder = 0;
        for limb in self.limbs.get_mut(..self.len).unwrap_or_default().iter_mut().rev() {
            let dividend = remainder << 16 | u32::from(*limb);
            (*limb, remainder) = ((dividend / divisor) as u16, dividend % divisor);
        }
        self.inexact |= remainder != 0;
        if self.limbs.get(self.len.wrapping_sub(1)) == Some(&0) {
            self.len -= 1;
        }
    }
}
