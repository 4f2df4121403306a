//! Powers of ten, each as the sum of two doubles that is right to about 104 bits.

/// A mantissa is padded with zeros to this many digits.
pub(super) const DIGITS: u32 = 24;
/// Bounds the relative error of its product with a power, with bits to spare.
pub(super) const ERROR_BOUND: f64 = 1.0 / (1u128 << 98) as f64;
/// Within this range, no such product overflows or loses its error term.
pub(super) const LARGEST_POWER: u32 = 280;
/// The entry after the last power, which holds NaN.
pub(super) const NO_POWER: u32 = 2 * LARGEST_POWER + 1;

/// `10^k` at `k + LARGEST_POWER`. The length lets a mask stand in for a bounds check.
pub(super) static POWERS: [[f64; 2]; 1024] = {
    let mut table = [[f64::NAN; 2]; 1024];
    let (mut up, mut down) = (Wide::ONE, Wide::ONE);
    let mut k = 0;
    while k <= LARGEST_POWER {
        table[(LARGEST_POWER + k) as usize] = up.split();
        table[(LARGEST_POWER - k) as usize] = down.split();
        up = Wide::new(up.mantissa * 10, up.exponent);
        down = Wide::new((down.mantissa << 4) / 10, down.exponent - 4);
        k += 1;
    }
    table
};

/// `mantissa * 2^(exponent - TOP)`, whose top bit leaves room for a factor of 16.
#[derive(Clone, Copy)]
struct Wide {
    mantissa: u128,
    exponent: i32,
}

impl Wide {
    const TOP: u32 = 123;
    const ONE: Self = Self { mantissa: 1 << Self::TOP, exponent: 0 };

    const fn new(mantissa: u128, exponent: i32) -> Self {
        let excess = mantissa.ilog2() - Self::TOP;
        Self { mantissa: mantissa >> excess, exponent: exponent + excess as i32 }
    }

    const fn split(self) -> [f64; 2] {
        let low = self.mantissa % (1 << (Self::TOP + 1 - f64::MANTISSA_DIGITS));
        let (unit, scale) = (two_to(-(Self::TOP as i32)), two_to(self.exponent));
        [(self.mantissa - low) as f64 * unit * scale, low as f64 * unit * scale]
    }
}

const fn two_to(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}
