//! The architectures that kernels are compiled for.

use std::{fmt, str::FromStr};

use crate::Error;
use crate::sys::Backend;

/// What kernels are compiled for: `sm_90`, `gfx1100`, or with features `gfx942:sramecc+:xnack-`.
///
/// ```
/// # use sparsely_gpu::{Architecture, Backend};
/// assert_eq!("gfx942".parse::<Architecture>()?.backend(), Backend::Hip);
/// assert_eq!("sm90".parse::<Architecture>()?.to_string(), "sm_90");
/// # Ok::<(), sparsely_gpu::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Architecture {
    backend: Backend,
    name: String,
}

impl Architecture {
    /// The vendor.
    pub fn backend(&self) -> Backend {
        self.backend
    }

    /// The number of lanes in a warp: 64 up to gfx9, and 32 everywhere else.
    pub(crate) fn warp(&self) -> usize {
        if self.backend == Backend::Hip && !self.name.starts_with("gfx1") { 64 } else { 32 }
    }

    /// NVIDIA's compute capability: 90 for `sm_90` and for `sm_90a`.
    pub(crate) fn capability(&self) -> Option<u32> {
        self.name.strip_prefix("sm_")?.trim_end_matches(char::is_alphabetic).parse().ok()
    }

    /// `gfx942` for `gfx942:xnack-`. Code for it runs with any setting of the features.
    pub(crate) fn without_features(&self) -> Self {
        Self { name: self.name.split(':').take(1).collect(), ..*self }
    }
}

impl FromStr for Architecture {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let is_number = |text: &str, others: &str| {
            text.starts_with(|c: char| c.is_ascii_digit())
                && text.chars().all(|c| c.is_ascii_alphanumeric() || others.contains(c))
        };
        // Triton writes `sm90` for NVIDIA's `sm_90`.
        let sm = text.strip_prefix("sm_").or_else(|| text.strip_prefix("sm"));
        match (sm, text.strip_prefix("gfx")) {
            (Some(number), _) if is_number(number, "") => {
                Ok(Self { backend: Backend::Cuda, name: format!("sm_{number}") })
            }
            (_, Some(number)) if is_number(number, ":+-") => {
                Ok(Self { backend: Backend::Hip, name: text.to_owned() })
            }
            _ => Err(Error::Architecture(text.to_owned())),
        }
    }
}

impl fmt::Display for Architecture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn knows_the_warp_of_each_family() {
        let warps = ["sm_90a", "gfx90a", "gfx942:sramecc+:xnack-", "gfx1100"]
            .map(|name| name.parse::<Architecture>().unwrap().warp());
        assert_eq!(warps, [32, 64, 64, 32]);
    }

    #[test]
    fn refuses_what_could_be_another_option() {
        for name in ["", "sm_", "gfx", "sm_90 -G", "gfx942/..", "compute_90", "sm_9\0"] {
            assert_eq!(name.parse::<Architecture>(), Err(Error::Architecture(name.into())));
        }
    }
}
