//! Formats, conversions and kernels.

mod suite;
