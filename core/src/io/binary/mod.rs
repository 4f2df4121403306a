//! rocALUTION's `.csr` and vector files, and `rocSPARSEIO`'s `.bin`, without a heap.
//!
//! A file is read through a [`Medium`], such as a slice. It holds [`Record`]s, and every length
//! in one is checked against the size of the file before anything is read. Bytes are little-endian.
//!
//! ```
//! use sparsely_core::binary::{Record, Writer};
//! use sparsely_core::descriptor::IndexBase;
//! use sparsely_core::{Csr, CsrPattern, Entry};
//!
//! let pattern = CsrPattern::new((2, 3), IndexBase::Zero, [0u16, 0, 1], [2u16])?;
//! let mut file = Vec::new();
//! let sink = |bytes: &[u8]| std::io::Write::write_all(&mut file, bytes);
//! Writer::new(sink).record("A", &Csr::new(pattern, [1.5f32])?)?;
//!
//! let mut medium = file.as_slice();
//! let mut entries = Record::first(&mut medium)?.entries::<f64, _>(medium)?;
//! assert_eq!(entries.next().transpose()?, Some(Entry { row: 1, col: 2, value: 1.5 }));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod array;
mod encode;
mod entries;
mod error;
mod order;
mod rearrange;
mod record;
mod rocalution;
mod rocsparseio;
mod write;

use crate::copy_bytes;

pub use array::{NumberType, Span};
pub use entries::Entries;
pub use error::{Cause, Error, WriteError};
pub use record::{FileKind, Record, RecordKind};
pub use rocalution::{RocalutionForm, write_rocalution, write_rocalution_vector};
pub use write::Writer;

/// Bytes that can be read in any order: a slice, a file, a flash chip.
///
/// Entries are read a few bytes at a time, from up to three places that each move forward.
pub trait Medium {
    /// The number of bytes.
    fn size(&self) -> u64;

    /// Fills `bytes` from `offset` on, and says whether that worked.
    fn read_at(&mut self, offset: u64, bytes: &mut [u8]) -> bool;
}

impl Medium for &[u8] {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    #[inline]
    fn read_at(&mut self, offset: u64, bytes: &mut [u8]) -> bool {
        let found = usize::try_from(offset).ok().and_then(|at| self.get(at..)?.get(..bytes.len()));
        found.map(|found| copy_bytes(found, bytes)).is_some()
    }
}

impl<M: Medium + ?Sized> Medium for &mut M {
    fn size(&self) -> u64 {
        M::size(self)
    }

    #[inline]
    fn read_at(&mut self, offset: u64, bytes: &mut [u8]) -> bool {
        M::read_at(self, offset, bytes)
    }
}
