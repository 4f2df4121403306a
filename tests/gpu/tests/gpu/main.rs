//! `sparsely-gpu` through its real host code, on the stand-in driver and on the real compilers.

#![cfg(target_os = "linux")]

mod cache;
mod equipment;
mod faults;
mod operands;
mod runtime;
mod solvers;
mod stand_in;
mod streams;
mod suite;
mod toolkits;
mod variables;
mod vendors;
