//! Files: their bytes, the containers around them, each format, and the readers and writers.

mod amgx;
pub(crate) mod container;
mod foreign;
pub(crate) mod format;
mod harwell_boeing;
mod import;
pub(crate) mod mtx;
mod numpy;
pub(crate) mod output;
pub(crate) mod read;
mod smtx;
pub(crate) mod source;
mod table;
pub mod tns;
mod untyped;
pub(crate) mod write;
