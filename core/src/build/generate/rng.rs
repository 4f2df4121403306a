//! Random draws from integer arithmetic and the four basic float operations, which every
//! platform rounds alike. A change here changes every seeded matrix.

/// Steele, Lea and Flood's `SplitMix64`.
#[derive(Clone, Debug)]
pub(super) struct Rng(u64);

impl Rng {
    pub(super) const fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// An independent generator.
    pub(super) fn fork(&mut self) -> Self {
        Self(self.bits())
    }

    #[inline]
    fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    }

    #[inline]
    pub(super) fn below(&mut self, bound: u64) -> u64 {
        ((u128::from(self.bits()) * u128::from(bound)) >> 64) as u64
    }

    /// Uniform in [0, 1).
    #[inline]
    pub(super) fn unit(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Uniform between -1 and 1, and far enough inside to stay there as an `f32`.
    #[inline]
    pub(super) fn signed(&mut self) -> f64 {
        (2.0 * self.unit() - 1.0) * (1.0 - f64::from(f32::EPSILON))
    }

    /// Uniform on the unit circle: the square of a point in the disc, over its squared length.
    pub(super) fn phase(&mut self) -> [f64; 2] {
        loop {
            let (x, y) = (self.signed(), self.signed());
            let square = x * x + y * y;
            if 0.0 < square && square <= 1.0 {
                return [(x * x - y * y) / square, 2.0 * x * y / square];
            }
        }
    }

    /// How many of `balls` land in the first of `bins`, in time proportional to the answer.
    pub(super) fn share(&mut self, mut balls: u64, bins: u64) -> u64 {
        if bins <= 1 {
            return balls;
        }
        let mut landed = 0;
        while balls > 0 {
            // With more at once, the chance that none lands would underflow.
            let thrown = balls.min(bins.saturating_mul(256));
            landed += self.binomial(thrown, 1.0 / bins as f64);
            balls -= thrown;
        }
        landed
    }

    fn binomial(&mut self, trials: u64, chance: f64) -> u64 {
        let odds = chance / (1.0 - chance);
        let (mut successes, mut mass) = (0, power(1.0 - chance, trials));
        let mut draw = self.unit();
        while draw >= mass && mass > 0.0 && successes < trials {
            draw -= mass;
            mass *= odds * (trials - successes) as f64 / (successes + 1) as f64;
            successes += 1;
        }
        successes
    }
}

fn power(mut base: f64, mut exponent: u64) -> f64 {
    let mut result = 1.0;
    while exponent > 0 {
        result *= if exponent % 2 == 1 { base } else { 1.0 };
        (base, exponent) = (base * base, exponent / 2);
    }
    result
}
