//! Files: their bytes, the containers around them, each format, and the readers and writers.

pub(crate) mod container;
pub(crate) mod format;
pub(crate) mod mtx;
pub(crate) mod output;
pub(crate) mod read;
pub(crate) mod source;
pub mod tns;
pub(crate) mod write;
