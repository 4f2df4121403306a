//! A stretch of the file, cut anywhere, that one thread parses without knowing what came before.

use std::io;
use std::ops::Range;

use super::feeder::Feeder;
use super::kernel::WINDOW;
use super::plain::LineReader;
use crate::build::triplets::Triplets;
use crate::internal::{Handover, Tally};
use crate::mtx::{Event, Header};
use crate::{FileError, Index, Settings, Value};

/// Bytes of the file, and room for a window at any of them.
#[derive(Debug, Default)]
pub(super) struct Text {
    buffer: Vec<u8>,
    len: usize,
    /// Whether the file ends in this block, and if so whether by a read error.
    end: Option<io::Result<()>>,
}

impl Text {
    /// Fills the block with `size` bytes, or fewer at the end of the file. `read` is also passed
    /// the number of bytes read so far.
    pub(super) fn fill(
        &mut self,
        size: usize,
        mut read: impl FnMut(&mut [u8], usize) -> io::Result<usize>,
    ) {
        (self.len, self.end) = (0, None);
        if self.buffer.len() < size + WINDOW {
            match crate::runtime::memory::zeros(size + WINDOW) {
                Ok(buffer) => self.buffer = buffer,
                Err(_) => self.end = Some(Err(io::ErrorKind::OutOfMemory.into())),
            }
        }
        while self.len < size && self.end.is_none() {
            match read(&mut self.buffer[self.len..size], self.len) {
                Ok(0) => self.end = Some(Ok(())),
                Ok(len) => self.len += len,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => self.end = Some(Err(error)),
            }
        }
    }

    pub(super) fn is_last(&self) -> bool {
        self.end.is_some()
    }

    fn bytes(&self) -> &[u8] {
        &self.buffer[..self.len]
    }

    /// From after the first newline to after the last.
    fn whole_lines(&self) -> Range<usize> {
        let after = |newline: Option<usize>| newline.map_or(0, |at| at + 1);
        after(memchr::memchr(b'\n', self.bytes()))..after(memchr::memrchr(b'\n', self.bytes()))
    }

    /// Parses the text that `feeder` is waiting for into `out`, and says whether the file goes on.
    pub(super) fn parse_in_turn<T: Value, I: Index>(
        &mut self,
        reader: &LineReader<T>,
        feeder: &mut Feeder<T>,
        header: &Header,
        settings: &Settings,
        out: &mut Triplets<T, I>,
    ) -> Result<bool, FileError> {
        let (bytes, lines) = (self.bytes(), self.whole_lines());
        feeder.feed(&bytes[..lines.start], settings, entry_collector(header, out))?;
        let (before, tally) = (out.len(), reader.read(&self.buffer, lines.clone(), out));
        if !tally.is_some_and(|tally| feeder.parser.absorb(tally)) {
            out.truncate(before);
            feeder.feed(&bytes[lines.clone()], settings, entry_collector(header, out))?;
        }
        self.feed_rest(lines.end, feeder, settings, entry_collector(header, out))
    }

    /// Feeds the bytes from `start` on, and says whether the file goes on after them.
    fn feed_rest<T: Value>(
        &mut self,
        start: usize,
        feeder: &mut Feeder<T>,
        settings: &Settings,
        mut keep: impl FnMut(Event<'_, T>),
    ) -> Result<bool, FileError> {
        feeder.feed(&self.bytes()[start..], settings, &mut keep)?;
        feeder.collect_comments(self.bytes(), self.is_last(), settings)?;
        match self.end.take() {
            None => Ok(true),
            Some(Ok(())) => feeder.finish(settings, keep).map(|()| false),
            Some(Err(error)) => Err(feeder.interrupted(error)),
        }
    }
}

/// The entries of a block: before its first newline, between that and its last, and after it.
pub(super) type Entries<T, I> = [Triplets<T, I>; 3];

#[derive(Debug, Default)]
pub(super) struct Block<T, I> {
    pub(super) text: Text,
    pub(super) entries: Entries<T, I>,
    /// The whole lines.
    middle: Range<usize>,
    /// The counts of the whole lines, or `None` if they hold an error or a warning.
    tally: Option<Tally>,
}

impl<T: Value, I: Index> Block<T, I> {
    /// Parses the whole lines, on any thread.
    pub(super) fn parse(&mut self, lines: &LineReader<T>) {
        self.middle = self.text.whole_lines();
        self.entries.iter_mut().for_each(|entries| entries.truncate(0));
        self.tally = lines.read(&self.text.buffer, self.middle.clone(), &mut self.entries[1]);
    }

    /// Joins the block to all that came before, and says whether the file goes on.
    ///
    /// Whatever the outcome, the entries are then those that the parser alone would have given.
    pub(super) fn commit(
        &mut self,
        feeder: &mut Feeder<T>,
        header: &Header,
        settings: &Settings,
    ) -> Result<bool, FileError> {
        let [head, middle, tail] = &mut self.entries;
        let (bytes, lines) = (self.text.bytes(), self.middle.clone());
        let head_read = feeder.feed(&bytes[..lines.start], settings, entry_collector(header, head));
        if head_read.is_err() || !self.tally.is_some_and(|tally| feeder.parser.absorb(tally)) {
            middle.truncate(0);
            head_read?;
            feeder.feed(&bytes[lines.clone()], settings, entry_collector(header, middle))?;
        }
        self.text.feed_rest(lines.end, feeder, settings, entry_collector(header, tail))
    }
}

fn entry_collector<T: Value, I: Index>(
    header: &Header,
    entries: &mut Triplets<T, I>,
) -> impl FnMut(Event<'_, T>) {
    move |event| {
        if let Event::Entry(entry) = event {
            entries.push_from(header, entry);
        }
    }
}
