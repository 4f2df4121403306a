//! Where bytes come from: a file that can be read in any order, or a stream.

pub(crate) mod file_stamp;
pub(crate) mod input;
pub(crate) mod lines;
pub(crate) mod plain_file;
pub(crate) mod stored_arrays;
