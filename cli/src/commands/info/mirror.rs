//! Whether the two sides of the diagonal agree, found without keeping their entries.
//!
//! Each position and its mirror image share a random weight, and the sides are compared by their
//! weighted sums. Those are exact, so sides that differ pass for equal with a chance of about 2⁻⁴⁸.

use std::hash::{BuildHasher, RandomState};

/// A sum of doubles, each times an integer, without rounding: an integer for each exponent.
#[derive(Clone)]
struct ExactSum(Vec<i128>);

impl ExactSum {
    #[inline]
    fn add(&mut self, weight: i64, value: f64) {
        let (exponent, fraction) = (value.abs().to_bits() >> 52, value.to_bits() & ((1 << 52) - 1));
        let digits = (fraction | u64::from(exponent > 0) << 52).cast_signed();
        let digits = if value.is_sign_negative() { -digits } else { digits };
        let sum = &mut self.0[exponent.max(1) as usize];
        *sum = sum.wrapping_add(i128::from(weight) * i128::from(digits));
    }

    /// Whether this sum is `sign` times the other.
    fn equals(&self, sign: i128, other: &Self) -> bool {
        let mut differences =
            self.0.iter().zip(&other.0).map(|(a, b)| a.wrapping_sub(b.wrapping_mul(sign)));
        let carry = differences.try_fold(0_i128, |carry, difference| {
            Some(carry.wrapping_add(difference)).filter(|sum| sum % 2 == 0).map(|sum| sum / 2)
        });
        carry == Some(0)
    }
}

pub struct Sides {
    key: u64,
    /// The weights of the positions below, less those of the positions above.
    imbalance: i64,
    /// The real and the imaginary parts, each above and below.
    sums: [[ExactSum; 2]; 2],
}

impl Sides {
    pub fn new() -> Self {
        let sums = [(); 2].map(|()| [(); 2].map(|()| ExactSum(vec![0; 1 << 11])));
        Self { key: RandomState::new().hash_one(()), imbalance: 0, sums }
    }

    /// Takes an entry off the diagonal, by the parts of its value.
    #[inline]
    pub fn add(&mut self, row: u64, col: u64, [re, im]: [f64; 2]) {
        let mix = |bits: u64| {
            let product = u128::from(bits) * 0x9E37_79B9_7F4A_7C15;
            (product >> 64) as u64 ^ product as u64
        };
        let weight = mix(mix(mix(self.key ^ row.max(col)) ^ row.min(col))).cast_signed() >> 16;
        self.imbalance = self.imbalance.wrapping_add(if row > col { weight } else { -weight });
        self.sums[0][usize::from(row > col)].add(weight, re);
        if im != 0.0 {
            self.sums[1][usize::from(row > col)].add(weight, im);
        }
    }

    pub fn have_same_positions(&self) -> bool {
        self.imbalance == 0
    }

    /// Whether each real and imaginary part is its mirror image's, times these signs.
    pub fn agree(&self, signs: [i128; 2]) -> bool {
        self.sums.iter().zip(signs).all(|([above, below], sign)| above.equals(sign, below))
    }
}
