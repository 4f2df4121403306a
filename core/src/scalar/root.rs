//! The square root in single precision.

use crate::BARE_METAL;

/// Stable Rust cannot reach a chip's own instruction, and libm's stand-in takes 480 bytes.
#[inline]
pub(super) fn sqrtf(x: f32) -> f32 {
    if BARE_METAL { bit_by_bit(x) } else { libm::sqrtf(x) }
}

/// Correctly rounded, and so the same as any other.
#[inline]
fn bit_by_bit(x: f32) -> f32 {
    const ONE: u32 = 1 << 23;
    let bits = x.to_bits();
    if bits.wrapping_sub(1) >= f32::MAX.to_bits() {
        return if x < 0.0 { f32::NAN } else { x };
    }
    // x is rest × 2^(exponent − 23 − 127 − 127), where `rest` has 24 bits.
    let shift = bits.leading_zeros().saturating_sub(8);
    let exponent = (bits >> 23).max(1) + 127 - shift;
    let mut rest = ((bits << shift) % ONE + ONE) << (1 + exponent % 2);
    // One bit beyond the 24 decides the rounding, because no root lies halfway.
    let (mut root, mut bit) = (0, 2 * ONE);
    while bit > 0 {
        if let Some(less) = rest.checked_sub(2 * root + bit) {
            (rest, root) = (less, root + bit);
        }
        (rest, bit) = (2 * rest, bit / 2);
    }
    f32::from_bits((exponent / 2 - 1) * ONE + root.div_ceil(2))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_small_root_has_the_bits_of_the_usual_one() {
        let edges = [0.0, f32::MIN_POSITIVE, 1.0, 2.0, 4.0, f32::INFINITY, -0.0];
        let near = |edge: f32| edge.to_bits().saturating_sub(999)..edge.to_bits() + 999;
        for bits in edges.into_iter().flat_map(near).chain((0..u32::MAX).step_by(9973)) {
            let x = f32::from_bits(bits);
            let (found, expected) = (super::bit_by_bit(x), libm::sqrtf(x));
            let is_same = found.to_bits() == expected.to_bits();
            assert!(is_same || (found.is_nan() && expected.is_nan()), "{x:e}");
        }
    }
}
