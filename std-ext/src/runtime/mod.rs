//! What work runs on: settings, threads, memory and vector instructions.

pub(crate) mod allocator;
pub(crate) mod budget;
pub mod env;
pub(crate) mod limits;
pub(crate) mod memory;
pub(crate) mod pool;
pub(crate) mod report;
pub(crate) mod settings;
pub(crate) mod shared;
pub(crate) mod simd;
pub(crate) mod tasks;
pub(crate) mod vector;
