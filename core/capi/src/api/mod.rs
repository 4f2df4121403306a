//! What `sparsely_core.h` declares. The header documents each function and each field.
//!
//! # Safety
//! Every exported function has one contract: a pointer is null, or points to what the header says
//! and is used by no other thread meanwhile. Null, misaligned and overlapping arrays are errors.

pub mod error;
pub mod header;
pub mod matrix;
pub mod memory;
pub mod ops;
pub mod parser;
pub mod types;
pub mod version;
