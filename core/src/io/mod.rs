//! The file formats.

pub mod binary;
#[cfg(feature = "embedded-io-0_7")]
pub mod io_0_7;
#[cfg(feature = "defmt")]
mod log;
pub mod mtx;
pub mod tns;
