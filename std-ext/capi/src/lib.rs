//! `libsparsely_capi`. The headers in `include/` document it; its Rust items are no interface.
//!
//! # Safety
//! Every exported function has the contract that [`api`] states.

#![allow(missing_debug_implementations, reason = "the types are public for the fuzzer alone")]

// Not a dependency, since that crate has a panic handler and a workspace of its own.
#[doc(hidden)]
#[path = "../../../core/capi/src/api/mod.rs"]
pub mod api;
#[cfg(test)]
mod header_check;
#[doc(hidden)]
pub mod hosted;
mod mlir;
