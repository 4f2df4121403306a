//! From source to machine code, through the cache.

mod architecture;
pub(crate) mod cache;
mod catalogue;
mod compiler;
mod config;
mod toolkit;
mod variables;

pub use architecture::Architecture;
pub(crate) use catalogue::{
    BLOCK_COLUMNS, MOST_WARPS, PROGRAM, Program, REGISTERS, SPLIT_COLUMNS, STEPS,
};
pub use catalogue::{Kernel, THREADS, TILE, Widths};
pub use compiler::Compiler;
pub use config::Config;
