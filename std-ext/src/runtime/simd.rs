//! Which vector instructions the tuned paths may use.

use std::{fmt, str::FromStr};

/// A level of vector instructions. Reading and writing give the same results at every level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Simd {
    /// Portable code.
    Scalar,
    /// x86-64 with AVX2, BMI and FMA.
    Avx2,
    /// x86-64 with AVX-512 F, BW, DQ and VL as well. Work that has no AVX-512 form runs its AVX2 one.
    Avx512,
    /// 64-bit Arm.
    Neon,
}

impl Simd {
    /// Every level, each after those that it improves on.
    pub const ALL: &[Self] = &[Self::Scalar, Self::Avx2, Self::Avx512, Self::Neon];

    /// The levels that this processor and this build have.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|level| level.is_available())
    }

    /// The level's name in `SPARSELY_SIMD`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Scalar => "scalar",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
            Self::Neon => "neon",
        }
    }

    /// Whether this processor and this build have the level.
    pub fn is_available(self) -> bool {
        match self {
            Self::Scalar => true,
            #[cfg(all(feature = "simd", target_arch = "x86_64"))]
            Self::Avx2 => {
                is_x86_feature_detected!("avx2")
                    && is_x86_feature_detected!("bmi1")
                    && is_x86_feature_detected!("bmi2")
                    && is_x86_feature_detected!("fma")
                    && is_x86_feature_detected!("lzcnt")
                    && is_x86_feature_detected!("popcnt")
            }
            #[cfg(all(feature = "simd", target_arch = "x86_64"))]
            Self::Avx512 => {
                Self::Avx2.is_available()
                    && is_x86_feature_detected!("avx512f")
                    && is_x86_feature_detected!("avx512bw")
                    && is_x86_feature_detected!("avx512dq")
                    && is_x86_feature_detected!("avx512vl")
            }
            #[cfg(all(feature = "simd", target_arch = "aarch64"))]
            Self::Neon => std::arch::is_aarch64_feature_detected!("neon"),
            _ => false,
        }
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for Simd {
    type Err = SimdError;

    fn from_str(name: &str) -> Result<Self, SimdError> {
        let named = |level: &Self| level.as_str().eq_ignore_ascii_case(name);
        Self::ALL.iter().copied().find(named).ok_or(SimdError::Unknown)
    }
}

/// Why a [`Simd`] level cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SimdError {
    /// No level has that name.
    Unknown,
    /// This processor, or this build, lacks the level.
    Unavailable(Simd),
}

impl fmt::Display for SimdError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown => f.write_str("the SIMD levels are scalar, avx2, avx512 and neon"),
            Self::Unavailable(level) => write!(f, "this processor or this build lacks {level}"),
        }
    }
}

impl std::error::Error for SimdError {}
