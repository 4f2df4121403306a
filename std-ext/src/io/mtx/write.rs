//! Prints entries on every thread, while the caller writes what was printed before.

use std::io::Write;
use std::ops::Range;

use super::print::{RUN, print_plain};
use crate::internal::{LINE_BYTES, Line, print_entry};
use crate::mtx::{Header, Mismatch, WriteError, Writer};
use crate::runtime::memory::bytes_of;
use crate::runtime::vector::Vectors;
use crate::{Entry, FileError, Settings, Value};

/// The entries that one thread prints at a time.
const BATCH: usize = 4096;
const BATCHES_PER_THREAD: usize = 8;
const MOST_BATCHES: usize = 64;

#[derive(Default)]
struct Batch<T> {
    /// The numbers of its entries in the file.
    range: Range<u64>,
    entries: Listed<T>,
    text: Vec<u8>,
    len: usize,
    /// How many entries were printed before one that does not fit the header.
    fault: Option<(usize, Mismatch)>,
}

impl<T: Value> Batch<T> {
    fn print(&mut self, header: &Header, vectors: Vectors) {
        self.len = 0;
        for (number, run) in self.entries.chunks(RUN).enumerate() {
            let room = self.len + run.len() * LINE_BYTES;
            self.text.resize(room.max(self.text.len()), 0);
            if let Some(len) = print_plain(header, run, vectors, &mut self.text[self.len..]) {
                self.len += len;
                continue;
            }
            for (index, &entry) in (number * RUN..).zip(run) {
                let room = self.text[self.len..].first_chunk_mut().expect("each line has room");
                let mut line = Line::new(room);
                if let Err(mismatch) = print_entry(header, entry, &mut line) {
                    self.fault = Some((index, mismatch));
                    return;
                }
                self.len += line.as_bytes().len();
            }
        }
    }
}

type Listed<T> = Vec<Entry<T, u64>>;

/// Where the entries of a file come from.
pub(crate) enum Source<'a, T> {
    /// Appends the next ones, at most so many.
    InTurn(&'a mut dyn FnMut(usize, &mut Listed<T>)),
    /// Appends those with these numbers, on any thread.
    AtWill(&'a (dyn Fn(Range<usize>, &mut Listed<T>) + Sync)),
}

/// What [`Source::InTurn`] needs of an iterator.
pub(crate) fn in_turn<T>(
    mut entries: impl Iterator<Item = Entry<T, u64>>,
) -> impl FnMut(usize, &mut Listed<T>) {
    // `extend` would ask for one entry at a time, which is several times slower through a filter.
    move |most, batch| entries.by_ref().take(most).for_each(|entry| batch.push(entry))
}

fn write_header(output: &mut dyn Write, header: Header, comments: &[u8]) -> Result<(), FileError> {
    let mut output = std::io::BufWriter::new(output);
    let mut writer = Writer::new(header, |bytes| output.write_all(bytes))?;
    writer.comment(comments)?;
    writer.end_header()?;
    output.into_inner().map_err(|error| error.into_error())?;
    Ok(())
}

/// Writes a whole file. The entries are as many as `header` declares, and for an array in its order.
pub(crate) fn write_text<T: Value>(
    output: &mut dyn Write,
    header: Header,
    comments: &[u8],
    source: Source<'_, T>,
    settings: &Settings,
) -> Result<(), FileError> {
    write_header(output, header, comments)?;
    let is_short = header.entries() <= 2 * BATCH as u64;
    let threads = if is_short { 1 } else { settings.get_threads() };
    let size = if threads == 1 { 1 } else { MOST_BATCHES.min(BATCHES_PER_THREAD * threads) };
    let size =
        settings.buffers_that_fit(size, 2 * bytes_of::<(Entry<T, u64>, [u8; 96])>(BATCH as u64), 0);
    let round = || (0..size).map(|_| Batch::default()).collect::<Vec<_>>();
    let (mut printing, mut printed) = (round(), round());
    let (mut next, vectors) = (0, Vectors::of(settings));
    let (mut in_turn, at_will) = match source {
        Source::InTurn(list) => (Some(list), None),
        Source::AtWill(list) => (None, Some(list)),
    };
    loop {
        let write_and_refill = || {
            for batch in &mut printed {
                output.write_all(&batch.text[..batch.len])?;
                if let Some((index, mismatch)) = batch.fault {
                    let entry = batch.range.start + index as u64;
                    return Err(WriteError::Mismatch { entry, mismatch }.into());
                }
                let len = (header.entries() - next).min(BATCH as u64);
                (batch.range, next) = (next..next + len, next + len);
                batch.entries.clear();
                if let Some(list) = &mut in_turn {
                    list(len as usize, &mut batch.entries);
                }
            }
            Ok::<_, FileError>(())
        };
        settings.pool.for_each_after(write_and_refill, printing.iter_mut(), |batch| {
            if let Some(list) = at_will {
                list(batch.range.start as usize..batch.range.end as usize, &mut batch.entries);
            }
            batch.print(&header, vectors);
        })?;
        if printing[0].range.is_empty() && printed[0].range.is_empty() {
            return Ok(output.flush()?);
        }
        std::mem::swap(&mut printing, &mut printed);
    }
}
