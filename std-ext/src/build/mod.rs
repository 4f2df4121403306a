//! Making matrices from entries, on every thread.

pub(crate) mod assemble;
mod constructors;
pub(crate) mod refill;
mod spare;
pub(crate) mod triplets;
