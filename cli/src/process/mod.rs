//! The heap and the signals of this process.

#[cfg(target_os = "linux")]
mod huge_pages;
pub mod memory;
#[cfg(unix)]
pub mod signals;
