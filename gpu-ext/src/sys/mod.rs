//! The vendors' C functions, loaded at run time. CUDA and HIP agree on all but a few.

#[macro_use]
mod table;

mod backend;
pub(crate) mod driver;
#[cfg(test)]
mod headers;
mod library;
pub(crate) mod rtc;

pub use backend::Backend;
