//! `libsparsely_capi`. The headers in `include/` document it; its Rust items are no interface.
//!
//! # Safety
//! Every exported function has the contract that [`api`] states.

#![allow(missing_debug_implementations, reason = "the types are public for the fuzzer alone")]

// A symbolic link to the source of `sparsely-core-capi`, which `cargo package` follows. That crate
// cannot be a dependency, since it has a panic handler and a workspace of its own.
#[doc(hidden)]
pub mod api;
#[cfg(test)]
mod header_check;
#[doc(hidden)]
pub mod hosted;
mod mlir;
