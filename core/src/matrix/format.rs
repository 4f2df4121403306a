//! The name of each format, as a value.

use core::{fmt, str::FromStr};

use crate::descriptor::{Format, InvalidDescriptor};

/// The format of a sparse matrix: each of rocSPARSE's [`Format`]s, and HYB, which it keeps apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum SparseFormat {
    /// See [`CooPattern`](crate::CooPattern).
    Coo,
    /// See [`CooAosPattern`](crate::CooAosPattern).
    CooAos,
    /// See [`CsrPattern`](crate::CsrPattern).
    #[default]
    Csr,
    /// See [`CscPattern`](crate::CscPattern).
    Csc,
    /// See [`EllPattern`](crate::EllPattern).
    Ell,
    /// See [`BlockedEllPattern`](crate::BlockedEllPattern).
    BlockedEll,
    /// See [`HybPattern`](crate::HybPattern).
    Hyb,
}

impl SparseFormat {
    /// Every format.
    pub const ALL: &[Self] =
        &[Self::Coo, Self::CooAos, Self::Csr, Self::Csc, Self::Ell, Self::BlockedEll, Self::Hyb];

    /// The descriptor of this format. HYB has none.
    pub const fn descriptor(self) -> Option<Format> {
        Some(match self {
            Self::Coo => Format::Coo,
            Self::CooAos => Format::CooAos,
            Self::Csr => Format::Csr,
            Self::Csc => Format::Csc,
            Self::Ell => Format::Ell,
            Self::BlockedEll => Format::BlockedEll,
            Self::Hyb => return None,
        })
    }

    /// The string of the [`Format`], or `hyb`.
    pub const fn as_str(self) -> &'static str {
        match self.descriptor() {
            Some(descriptor) => descriptor.as_str(),
            None => "hyb",
        }
    }
}

impl From<Format> for SparseFormat {
    #[inline]
    fn from(format: Format) -> Self {
        match format {
            Format::Coo => Self::Coo,
            Format::CooAos => Self::CooAos,
            Format::Csr => Self::Csr,
            Format::Csc => Self::Csc,
            Format::Ell => Self::Ell,
            Format::BlockedEll => Self::BlockedEll,
        }
    }
}

impl fmt::Display for SparseFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for SparseFormat {
    type Err = InvalidDescriptor;

    fn from_str(string: &str) -> Result<Self, InvalidDescriptor> {
        Self::ALL.iter().copied().find(|format| format.as_str() == string).ok_or(InvalidDescriptor)
    }
}
