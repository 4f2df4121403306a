//! What can go wrong on the way to a GPU, or on it.

use std::fmt;
use std::path::PathBuf;

use crate::host;

/// Why work could not be done on a GPU.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The operands are at fault, or pass a memory budget, exactly as they would on the CPU.
    Matrix(host::Error),
    /// A vendor's library could not be loaded.
    #[non_exhaustive]
    MissingLibrary {
        /// What the library is.
        library: &'static str,
        /// Why each name that was tried failed.
        attempts: Vec<String>,
    },
    /// A vendor's library lacks a function.
    #[non_exhaustive]
    MissingSymbol {
        /// The file that was loaded.
        file: String,
        /// The function.
        symbol: &'static str,
    },
    /// The driver has no device of that number.
    #[non_exhaustive]
    MissingDevice {
        /// The back end: `cuda` or `hip`.
        backend: &'static str,
        /// The number that was asked for.
        ordinal: usize,
        /// How many devices there are.
        count: usize,
    },
    /// No back end has a device that opens.
    #[non_exhaustive]
    NoGpu {
        /// Why not, for each back end.
        reasons: Vec<Error>,
    },
    /// A name is no architecture of the back end.
    Architecture(String),
    /// The kernels need a later architecture.
    #[non_exhaustive]
    OldArchitecture {
        /// The one that was asked for.
        architecture: String,
    },
    /// A compiler is installed, but none that suits both the architecture and the driver.
    #[non_exhaustive]
    NoCompiler {
        /// What was to be compiled for.
        architecture: String,
        /// What is wrong with each compiler.
        unsuitable: Vec<String>,
    },
    /// A kernel did not compile.
    #[non_exhaustive]
    Compile {
        /// The kernel.
        kernel: String,
        /// What the compiler said.
        log: String,
    },
    /// A kernel could not be written to the cache.
    #[non_exhaustive]
    Cache {
        /// The cache's folder.
        folder: PathBuf,
        /// What the system said.
        cause: String,
    },
    /// The device's memory is full.
    #[non_exhaustive]
    OutOfMemory {
        /// The size of the allocation.
        bytes: u64,
    },
    /// The driver refused a call.
    #[non_exhaustive]
    Driver {
        /// The function.
        call: &'static str,
        /// The vendor's status code.
        code: i32,
        /// The vendor's name for it.
        name: String,
    },
    /// A buffer, a stream or an event belongs to another device.
    WrongDevice,
    /// A device pointer is not a multiple of its element's size.
    Misaligned,
}

impl From<host::Error> for Error {
    fn from(error: host::Error) -> Self {
        Self::Matrix(error)
    }
}

/// The fault of the operands, as the CPU would report it. Any other error is given back.
impl TryFrom<Error> for host::Error {
    type Error = Error;

    fn try_from(error: Error) -> Result<Self, Error> {
        if let Error::Matrix(error) = error { Ok(error) } else { Err(error) }
    }
}

impl From<host::FileError> for Error {
    fn from(error: host::FileError) -> Self {
        Self::Matrix(error.into())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Matrix(error) => error.fmt(f),
            Self::MissingLibrary { library, attempts } => {
                write!(f, "{library} was not found ({})", attempts.join("; "))
            }
            Self::MissingSymbol { file, symbol } => write!(f, "{file} has no function {symbol}"),
            Self::MissingDevice { backend, count: 0, .. } => {
                write!(f, "the {backend} driver finds no device")
            }
            Self::MissingDevice { backend, ordinal, count } => {
                write!(f, "there is no {backend} device {ordinal}: the driver finds {count}")
            }
            Self::NoGpu { reasons } => {
                f.write_str("there is no GPU:")?;
                reasons.iter().try_for_each(|reason| write!(f, "\n  {reason}"))
            }
            Self::Architecture(name) => write!(
                f,
                "`{name}` is no architecture here: cuda has names like sm_90, and hip like gfx942"
            ),
            Self::OldArchitecture { architecture } => write!(
                f,
                "{architecture} is too old: the kernels add doubles atomically, which needs sm_60"
            ),
            Self::NoCompiler { architecture, unsuitable } => {
                write!(f, "no compiler here suits {architecture}: {}", unsuitable.join("; "))
            }
            Self::Compile { kernel, log } => write!(f, "{kernel} did not compile: {log}"),
            Self::Cache { folder, cause } => {
                write!(f, "cannot write to the kernel cache in {}: {cause}", folder.display())
            }
            Self::OutOfMemory { bytes } => write!(f, "no room for {bytes} bytes on the device"),
            Self::Driver { call, code, name } => write!(f, "{call} failed with {name} ({code})"),
            Self::WrongDevice => f.write_str("an operand belongs to another device"),
            Self::Misaligned => f.write_str("a device pointer is not aligned to its element size"),
        }
    }
}

/// The message, which is what a `main` that returns this error prints.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
