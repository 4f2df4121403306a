//! `libsparsely_capi`. The headers in `include/` document it. Its Rust items are public only for
//! the fuzzer, and are not a stable interface.
//!
//! # Safety
//! Every exported function has the contract that [`sparsely_capi_common`] states.

#![allow(missing_docs, missing_debug_implementations, reason = "the interface is the C header")]
#![allow(clippy::missing_errors_doc, clippy::missing_safety_doc, reason = "as above")]

pub mod compute;
#[cfg(test)]
mod header_check;
pub mod hosted;
mod mlir;
