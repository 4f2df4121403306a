//! CSR or CSC whose arrays lie in files as they would in memory.

use super::plain_file::PlainFile;
use crate::binary::NumberType;

/// Little-endian numbers, which are known to end within their file.
#[derive(Clone, Debug)]
pub(crate) struct StoredArray {
    pub(crate) file: PlainFile,
    /// The offset of the first.
    pub(crate) start: u64,
    pub(crate) len: u64,
    pub(crate) number: NumberType,
}

/// There is an offset for each lane and one more, and a value for each index. What they hold is
/// unchecked.
#[derive(Clone, Debug)]
pub(crate) struct StoredArrays {
    pub(crate) is_by_rows: bool,
    pub(crate) shape: (u64, u64),
    pub(crate) base: i64,
    /// The offsets, the indices and the values.
    pub(crate) arrays: [StoredArray; 3],
}
