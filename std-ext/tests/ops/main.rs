//! The plans.

mod allocation;
mod backend;
mod large;
mod matrices;
mod suite;
