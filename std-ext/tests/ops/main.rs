//! The plans.

mod algebra;
mod allocation;
mod backend;
mod large;
mod matrices;
mod ordering;
mod scipy;
mod suite;
