//! The heap and the signals of this process.

pub mod memory;
#[cfg(unix)]
pub mod signals;
