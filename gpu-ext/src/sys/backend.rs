//! The vendors.

use std::fmt;

/// A vendor's driver and compiler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// NVIDIA's CUDA driver and NVRTC, version 12 or 13.
    Cuda,
    /// AMD's HIP runtime and hipRTC, version 6 or 7.
    Hip,
}

impl Backend {
    /// Every back end.
    pub const ALL: &[Self] = &[Self::Cuda, Self::Hip];

    /// `cuda` or `hip`.
    pub const fn as_str(self) -> &'static str {
        self.pick("cuda", "hip")
    }

    pub(crate) const fn pick<T: Copy>(self, cuda: T, hip: T) -> T {
        match self {
            Self::Cuda => cuda,
            Self::Hip => hip,
        }
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
