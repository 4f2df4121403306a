//! Making matrices: from entries, from another format, or from a rule.

pub(crate) mod assemble;
pub(crate) mod assembly_map;
#[cfg(feature = "alloc")]
pub(crate) mod builder;
pub(crate) mod convert;
pub mod generate;
