//! Gathers all the entries of a source. A header's count is a claim, so memory is reserved only
//! as far as bytes justify it.

use super::entry_stream::EntryStream;
use super::open::changed;
use super::{Body, Reader};
use crate::build::assemble::find_repeats;
use crate::build::triplets::Triplets;
use crate::internal::Tally;
use crate::io::mtx::{Preamble, TextStream, shortest_line};
use crate::mtx::Layout;
use crate::runtime::memory::bytes_of;
use crate::{Error, FileError, Index, Settings, Symmetry, Value};

/// The entries of `reader` as its options say, and the symmetry that is still to be expanded.
///
/// A caller that `assembles` expands a symmetry in less memory, and finds duplicates for itself.
pub(super) fn gather<T: Value, I: Index>(
    mut reader: Reader<'_>,
    assembles: bool,
) -> Result<(Triplets<T, I>, Symmetry), FileError> {
    reader.options.refuse_duplicates &= !assembles;
    let (header, options, settings) = (reader.header, reader.options, reader.settings.clone());
    let is_listed = header.layout() == Layout::Coordinate && reader.selection.is_whole;
    let symmetry = if options.parse.get_expand() { header.symmetry() } else { Symmetry::General };
    match reader.body {
        Body::Text(preamble) if is_listed => {
            let mirrors = symmetry != Symmetry::General && !assembles;
            let (entries, tally) = read_text(*preamble, mirrors, &settings)?;
            let (pairs, duplicates) = (tally.below && tally.above, options.refuse_duplicates);
            if pairs || duplicates {
                find_repeats(entries.stored_positions(mirrors), pairs, duplicates, &settings)?;
            }
            Ok((
                reader.selection.apply_operation(entries),
                if mirrors { Symmetry::General } else { symmetry },
            ))
        }
        _ => {
            let most =
                header.entries().saturating_mul(1 + u64::from(symmetry != Symmetry::General));
            let mut store = Store::new(Layout::Coordinate, most, &settings);
            let (fits, mut entry_stream) =
                (reader.selection.shape_for::<I>(), EntryStream::new(reader)?);
            fits?;
            store.make_room(if is_listed { most } else { 0 })?;
            entry_stream.drain(&mut |batch| {
                store.make_room(batch.len() as u64)?;
                store.entries.append_narrowed(batch);
                Ok(())
            })?;
            store.entries.shrink();
            Ok((store.entries, Symmetry::General))
        }
    }
}

/// What a Matrix Market file stores, with `mirrors` if asked to. The entries of an array have no
/// positions.
pub(super) fn read_text<T: Value, I: Index>(
    mut preamble: Preamble<'_>,
    mirrors: bool,
    settings: &Settings,
) -> Result<(Triplets<T, I>, Tally), FileError> {
    let header = preamble.header;
    let shortest_line = shortest_line(&header) as u64;
    let has_room =
        preamble.input.bytes_left().map(|bytes| (bytes + 1) / shortest_line >= header.entries());
    preamble.options = preamble.options.trust_symmetry(true);
    let mut stream = TextStream::<T, I>::new(preamble, mirrors, settings)?;
    if has_room == Some(false) {
        stream.drain(&mut |_| Ok(()))?;
        return Err(changed());
    }

    let most = header.entries().saturating_mul(1 + u64::from(mirrors));
    stream.limit_blocks(usize::MAX, Triplets::<T, I>::bytes(most));
    let mut store = Store::new(header.layout(), most, settings);
    store.make_room(if has_room == Some(true) { header.entries() } else { 0 })?;
    stream.start_into(&mut store.entries)?;
    stream.drain(&mut |batch| store.append(batch))?;
    Ok((store.entries, stream.tally()))
}

/// Entries that grow within the budget, towards the `most` that there can be.
pub(super) struct Store<'a, T, I> {
    pub(super) entries: Triplets<T, I>,
    layout: Layout,
    most: u64,
    settings: &'a Settings,
}

impl<'a, T: Value, I: Index> Store<'a, T, I> {
    pub(super) fn new(layout: Layout, most: u64, settings: &'a Settings) -> Self {
        Self { entries: Triplets::default(), layout, most, settings }
    }

    pub(super) fn append(&mut self, batch: &Triplets<T, I>) -> Result<(), FileError> {
        self.make_room(batch.len() as u64).map(|()| self.entries.append(batch))
    }

    fn make_room(&mut self, more: u64) -> Result<(), FileError> {
        let needed = more.saturating_add(self.entries.len() as u64);
        if needed <= self.entries.values.capacity() as u64 {
            return Ok(());
        }
        let entry_bytes = match self.layout {
            Layout::Array => bytes_of::<T>(1),
            _ => Triplets::<T, I>::bytes(1),
        };
        let wanted = self.most.min(needed.saturating_mul(2)).max(needed);
        let capacity = match self.settings.check_memory(wanted.saturating_mul(entry_bytes)) {
            Ok(()) => wanted,
            Err(refused) => {
                self.settings.check_memory(needed.saturating_mul(entry_bytes))?;
                let missing = refused.needed - refused.budget.unwrap_or(0);
                needed.max(wanted.saturating_sub(missing.div_ceil(entry_bytes)))
            }
        };
        let capacity = usize::try_from(capacity).map_err(|_| Error::IndexOverflow)?;
        Ok(self.entries.reserve(capacity, self.layout)?)
    }
}
