//! The formats of files and of the containers around them, and the endings of their names.

use std::fmt;
use std::path::Path;

use crate::{FileError, FileErrorKind};

/// The endings of archives and of compression.
const CONTAINERS: &str =
    "7z br bz2 gz lz lz4 lzma lzo rar tar tbz tbz2 tgz txz tzst xz z zip zst zstd";

/// The endings of Harwell-Boeing files, most of which are the type of their matrix.
const HARWELL_BOEING: &str = "rb hb rua rsa rra rza cua csa cha cra cza iua isa ira pua psa pra";

/// The other endings from which a reader would expect one format.
const WELL_KNOWN: [&str; 7] = [
    HARWELL_BOEING,
    // Sparse matrices and graphs.
    "bin csr mtx mm tns rsio petsc smtx libsvm svmlight \
     dot edgelist gexf gml graphml metis",
    // Arrays.
    "cdf fits h5 h5ad h5mu h5seurat hdf hdf5 jld jld2 loom mat nc npy npz onnx pickle pkl pt pth \
     rda rdata rds safetensors vtk vtu zarr",
    // Tables and other data.
    "arff arrow avro csv db dta feather json jsonl ods orc parquet sav sqlite toml tsv xls xlsx \
     xml yaml yml",
    // Pictures.
    "avif bmp eps gif heic ico jpeg jpg pbm pgm png pnm ppm ps svg svgz tif tiff webp",
    // Documents.
    "doc docx htm html md pdf tex txt",
    // Source code.
    "c cc cpp cu cuh cxx f f90 go h hh hpp hxx ino java jl js m mlir py r rs zig",
];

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
    /// Harwell-Boeing or Rutherford-Boeing, `.rb` or such as `.rua`. It is only read.
    HarwellBoeing,
    /// scipy's sparse matrix, `.npz`. It needs the feature `zip`.
    Npz,
    /// numpy's array, `.npy`.
    Npy,
    /// The pattern of a pruned layer, `.smtx`. It is only read.
    Smtx,
    /// Text without a banner. Only a table is written, as `.csv`.
    Text(TextForm),
}

/// What the lines of a text without a banner hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TextForm {
    /// A row, a column, a value and perhaps its imaginary part, as for MATLAB's `spconvert`.
    Triplets,
    /// Two nodes and perhaps a weight. The matrix is square.
    Edges,
    /// All the elements of one row.
    Table,
}

impl TextForm {
    /// The name: `triplets`, `edges` or `table`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Triplets => "triplets",
            Self::Edges => "edges",
            Self::Table => "table",
        }
    }

    pub(crate) const fn description(self) -> &'static str {
        match self {
            Self::Triplets => "triplets",
            Self::Edges => "an edge list",
            Self::Table => "a table",
        }
    }
}

impl fmt::Display for TextForm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FileFormat {
    /// The usual ending of a name, without its dot.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::MatrixMarket => "mtx",
            Self::Rocalution => "csr",
            Self::Rocsparseio => "bin",
            Self::Tensor => "tns",
            Self::HarwellBoeing => "rb",
            Self::Npz => "npz",
            Self::Npy => "npy",
            Self::Smtx => "smtx",
            Self::Text(TextForm::Table) => "csv",
            Self::Text(form) => form.as_str(),
        }
    }

    /// The format that the ending of `name` stands for, before that of any compression.
    ///
    /// ```
    /// # use sparsely_std::FileFormat;
    /// assert_eq!(FileFormat::of_name("a.tns.gz"), Some(FileFormat::Tensor));
    /// ```
    pub fn of_name(name: impl AsRef<Path>) -> Option<Self> {
        use FileFormat::*;

        let all =
            [MatrixMarket, Rocalution, Rocsparseio, Tensor, Npz, Npy, Smtx, Text(TextForm::Table)];
        match &*endings(name.as_ref()).0 {
            ending if HARWELL_BOEING.split(' ').any(|known| known == ending) => Some(HarwellBoeing),
            ending => all.into_iter().find(|format| format.as_str() == ending),
        }
    }
}

impl fmt::Display for FileFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// One layer around a matrix. Each is recognised by content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Container {
    /// gzip, of one member or several.
    Gzip,
    /// Zstandard.
    Zstd,
    /// bzip2.
    Bzip2,
    /// A tar archive.
    Tar,
    /// UTF-16 with a byte order mark.
    Utf16,
    /// xz, which is only read.
    Xz,
    /// A zip archive, which is only read.
    Zip,
}

impl Container {
    /// The name, which is also that of the feature that reads it.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Gzip => "gzip",
            Self::Zstd => "zstd",
            Self::Bzip2 => "bzip2",
            Self::Tar => "tar",
            Self::Utf16 => "utf16",
            Self::Xz => "xz",
            Self::Zip => "zip",
        }
    }
}

impl fmt::Display for Container {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// The ending of `path` in lower case, and the compression that a further one stands for.
pub(crate) fn endings(path: &Path) -> (String, Option<Container>) {
    let compression = match ending(path).as_str() {
        "gz" => Container::Gzip,
        "zst" => Container::Zstd,
        "bz2" => Container::Bzip2,
        "xz" => Container::Xz,
        other => return (other.into(), None),
    };
    (ending(&path.with_extension("")), Some(compression))
}

/// Fails if `path` ends as a well-known format or compression does that is not `suitable`.
///
/// # Errors
/// [`FileErrorKind::Ending`].
pub fn check_ending(path: &Path, suitable: &'static [&'static str]) -> Result<(), FileError> {
    let is_known = |ending: &str| {
        is_container(ending) || WELL_KNOWN.iter().any(|all| all.split(' ').any(|one| one == ending))
    };
    let (inner, compression) = endings(path);
    let outer = ending(path);
    let found = if is_known(&outer) && !suitable.contains(&outer.as_str()) {
        outer
    } else if compression.is_some() && is_container(&inner) {
        format!("{inner}.{outer}")
    } else if is_known(&inner) && !suitable.contains(&inner.as_str()) {
        inner
    } else {
        return Ok(());
    };
    Err(FileError::from(FileErrorKind::Ending { found, suitable }).in_file(path))
}

pub(crate) fn is_container(ending: &str) -> bool {
    CONTAINERS.split(' ').any(|known| known == ending)
}

fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
