//! The positions that offsets and indices stand for, as in CSR and CSC.

use crate::FileError;

/// Offsets or indices, one after another. A clone goes on from the same place.
pub(crate) trait Naturals: Clone {
    /// The next one. The end of them is an error.
    fn next(&mut self) -> Result<u64, FileError>;

    /// The error for the latest one.
    fn malformed(&self, reason: String) -> FileError;

    /// Passes the offsets of `lanes` rows or columns, which must rise from `base`, and gives the
    /// number of entries.
    fn pass_offsets(&mut self, lanes: u64, base: u64) -> Result<u64, FileError> {
        let mut last = self.next()?;
        if last != base {
            return Err(self.malformed(format!("the first offset is {last}, not {base}")));
        }
        for _ in 0..lanes {
            match self.next()? {
                next if next >= last => last = next,
                next => {
                    return Err(self.malformed(format!("the offsets fall from {last} to {next}")));
                }
            }
        }
        Ok(last - base)
    }

    /// The next one as an index, counted from zero, of one of `limit` rows or columns.
    fn index(&mut self, base: u64, limit: u64) -> Result<u64, FileError> {
        let index = self.next()?;
        index.checked_sub(base).filter(|&index| index < limit).ok_or_else(|| {
            self.malformed(format!("the index {index} is not one of the {limit} from {base} on"))
        })
    }
}

/// A walk through offsets that have been [passed](Naturals::pass_offsets) once, and their indices.
#[derive(Clone, Debug)]
pub(crate) struct Compressed<N> {
    offsets: N,
    indices: N,
    base: u64,
    /// The length of a lane.
    across: u64,
    count: u64,
    taken: u64,
    /// The number of offsets that have been read, and the latest.
    offset: (u64, u64),
}

impl<N: Naturals> Compressed<N> {
    pub(crate) fn new(offsets: N, indices: N, base: u64, across: u64, count: u64) -> Self {
        Self { offsets, indices, base, across, count, taken: 0, offset: (0, base) }
    }

    /// The offsets and the indices that are still to come.
    #[cfg(feature = "zip")]
    pub(crate) fn arrays(&self) -> [&N; 2] {
        [&self.offsets, &self.indices]
    }

    /// The lane and the index of the next entry.
    pub(crate) fn next(&mut self) -> Result<Option<(u64, u64)>, FileError> {
        if self.taken == self.count {
            return Ok(None);
        }
        while self.offset.1 == self.taken + self.base {
            self.offset = (self.offset.0 + 1, self.offsets.next()?);
        }
        self.taken += 1;
        Ok(Some((self.offset.0 - 2, self.indices.index(self.base, self.across)?)))
    }
}
