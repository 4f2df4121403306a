//! Plans: the operations of `sparsely-core` on several threads, analysed once and run many times.
//!
//! Whatever decides the order of a sum depends on the matrix and the options alone, never on the
//! threads, so a plan gives the same bits on any number of them.

mod allot;
mod listing;
mod rows;
mod spmv;
mod tasks;
mod vector;

pub use spmv::SpmvPlan;
