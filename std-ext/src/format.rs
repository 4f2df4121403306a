//! The formats of files, and the endings of their names.

use std::fmt;
use std::path::Path;

use crate::Container;

/// How a file holds its matrix, inside any [`Container`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FileFormat {
    /// Matrix Market, `.mtx`.
    #[default]
    MatrixMarket,
    /// rocALUTION's matrix or vector, `.csr`.
    Rocalution,
    /// `rocSPARSEIO`, `.bin`.
    Rocsparseio,
    /// FROSTT, `.tns`.
    Tensor,
}

impl FileFormat {
    /// The usual ending of a name, without its dot.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::MatrixMarket => "mtx",
            Self::Rocalution => "csr",
            Self::Rocsparseio => "bin",
            Self::Tensor => "tns",
        }
    }

    /// The format that the ending of `name` stands for, before that of any compression.
    ///
    /// ```
    /// # use sparsely_std::FileFormat;
    /// assert_eq!(FileFormat::of_name("a.tns.gz"), Some(FileFormat::Tensor));
    /// ```
    pub fn of_name(name: impl AsRef<Path>) -> Option<Self> {
        let all = [Self::MatrixMarket, Self::Rocalution, Self::Rocsparseio, Self::Tensor];
        let (ending, _) = endings(name.as_ref());
        all.into_iter().find(|format| format.as_str() == ending)
    }
}

impl fmt::Display for FileFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// The ending of `path` in lower case, and the compression that a further one stands for.
pub(crate) fn endings(path: &Path) -> (String, Option<Container>) {
    let ending =
        |path: &Path| path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let compression = match ending(path).as_str() {
        "gz" => Container::Gzip,
        "zst" => Container::Zstd,
        "bz2" => Container::Bzip2,
        other => return (other.into(), None),
    };
    (ending(&path.with_extension("")), Some(compression))
}
