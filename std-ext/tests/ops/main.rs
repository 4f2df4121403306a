//! The plans.

mod backend;
mod suite;
