//! How and where files are written.

mod derived;
mod flags;

pub use derived::check_derived;
pub use flags::{Kind, OutputFlags};
