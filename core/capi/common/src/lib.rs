//! What `sparsely_core.h` declares. The header documents each function and each field.
//!
//! Both C libraries link this crate. Its Rust items are not a stable interface.
//!
//! # Safety
//! Every exported function has one contract: a pointer is null, or points to what the header says
//! and is used by no other thread meanwhile. Null, misaligned and overlapping arrays are errors.

#![no_std]
#![allow(missing_docs, missing_debug_implementations, reason = "the interface is the C header")]
#![allow(clippy::missing_errors_doc, clippy::missing_safety_doc, reason = "as above")]

pub use sparsely_core::Complex;

pub mod error;
pub mod header;
#[cfg(any(feature = "ldlt", feature = "krylov"))]
pub mod iteration;
#[cfg(feature = "krylov")]
pub mod krylov;
#[cfg(feature = "ldlt")]
pub mod ldlt;
pub mod matrix;
pub mod memory;
pub mod misuse;
pub mod ops;
pub mod parser;
#[cfg(feature = "krylov")]
pub mod preconditioner;
pub mod types;
pub mod version;
