//! The numbers that a matrix holds, and conversions between them.

pub(crate) mod cast;
pub(crate) mod magnitude;
pub(crate) mod notation;
pub(crate) mod number;
pub(crate) mod part;
mod root;
pub(crate) mod value;
