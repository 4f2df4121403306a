//! Sparse matrices with files, threads and SIMD. Everything in `sparsely-core` is here too.

mod assemble;
mod budget;
mod container;
pub mod env;
mod file_error;
mod file_stamp;
mod format;
mod input;
mod limits;
mod memory;
#[cfg(any(feature = "faer-0_24", feature = "nalgebra-sparse-0_12", feature = "sprs-0_11"))]
mod neighbours;
mod ops;
mod output;
mod plain_file;
mod pool;
mod read;
mod report;
mod save;
mod settings;
mod simd;
mod text;
pub mod tns;
mod triplets;
mod vector;

pub use sparsely_core::*;

pub use budget::OutOfMemory;
pub use container::{Candidates, Container};
pub use file_error::{FileError, FileErrorKind};
pub use format::FileFormat;
#[doc(hidden)]
pub use format::check_ending;
#[cfg(any(feature = "faer-0_24", feature = "nalgebra-sparse-0_12", feature = "sprs-0_11"))]
pub use neighbours::{FromSparsely, IntoSparsely};
pub use ops::*;
pub use output::abandon_saves;
#[doc(hidden)]
pub use output::write_file;
pub use read::{Batches, Load, MatrixFactory, Part, PartTally, ReadOptions, Reader};
pub use read::{load, load_from};
pub use report::{Report, Warning};
pub use save::{Save, WriteOptions, save, save_to};
pub use settings::{Settings, SettingsError};
pub use simd::{Simd, SimdError};
pub use text::Comments;
