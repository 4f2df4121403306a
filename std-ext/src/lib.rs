//! Sparse matrices with files, threads and SIMD. Everything in `sparsely-core` is here too.

mod assemble;
mod budget;
mod check;
pub mod env;
mod file_error;
mod input;
mod load;
mod memory;
mod ops;
mod output;
mod pool;
mod read;
mod save;
mod settings;
mod simd;
mod text;
mod triplets;

pub use sparsely_core::*;

pub use file_error::{FileError, FileErrorKind};
pub use load::Load;
pub use memory::OutOfMemory;
pub use ops::*;
#[doc(hidden)]
pub use output::write_file;
pub use read::{ReadOptions, Reader, load, load_from};
pub use save::{WriteOptions, save, save_to};
pub use settings::{Report, Settings, SettingsError};
pub use simd::{Simd, SimdError};
