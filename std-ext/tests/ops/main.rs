//! The plans.

mod allocation;
mod backend;
mod large;
mod matrices;
mod ordering;
mod suite;
