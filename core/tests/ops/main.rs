//! Descriptors, formats, conversions and kernels. All but `builder` run without features.

mod assembly;
#[cfg(feature = "alloc")]
mod builder;
mod convert;
mod descriptors;
mod kernels;
mod suite;
mod triangle;
mod validation;
