//! What the user sees on standard error.

pub mod progress;
mod text;

pub use text::{Printable, Spelling, say};
