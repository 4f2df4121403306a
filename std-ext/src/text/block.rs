//! A stretch of the file, cut anywhere, that one thread parses without knowing what came before.

use std::io;
use std::ops::Range;

use super::feeder::Feeder;
use super::kernel::WINDOW;
use super::plain::LineReader;
use crate::mtx::{Event, Header, Tally};
use crate::triplets::Triplets;
use crate::{FileError, Index, Settings, Value};

/// Bytes of the file, and room for a window at any of them.
#[derive(Debug, Default)]
pub(super) struct Text {
    buffer: Vec<u8>,
    len: usize,
    /// Whether the file ends here, and if so whether it ends well.
    end: Option<io::Result<()>>,
}

impl Text {
    /// Takes `size` bytes from `read`, which is told how many it has given, or all that it has.
    pub(super) fn fill(
        &mut self,
        size: usize,
        mut read: impl FnMut(&mut [u8], usize) -> io::Result<usize>,
    ) {
        (self.len, self.end) = (0, None);
        if self.buffer.len() < size + WINDOW {
            match crate::memory::zeros(size + WINDOW) {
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
}

/// The entries of a block: before its first newline, between that and its last, and after it.
pub(super) type Entries<T, I> = [Triplets<T, I>; 3];

#[derive(Debug, Default)]
pub(super) struct Block<T, I> {
    pub(super) text: Text,
    pub(super) entries: Entries<T, I>,
    /// The whole lines.
    middle: Range<usize>,
    /// What they hold, unless they have something to report.
    tally: Option<Tally>,
}

impl<T: Value, I: Index> Block<T, I> {
    /// Parses the whole lines, on any thread.
    pub(super) fn parse(&mut self, lines: &LineReader<T>) {
        let bytes = self.text.bytes();
        let after = |newline: Option<usize>| newline.map_or(0, |at| at + 1);
        let (start, end) =
            (after(memchr::memchr(b'\n', bytes)), after(memchr::memrchr(b'\n', bytes)));
        self.entries.iter_mut().for_each(|entries| entries.truncate(0));
        self.tally = lines.read(&self.text.buffer, start..end, &mut self.entries[1]);
        self.middle = start..end;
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
        let head_read = feeder.feed(&bytes[..lines.start], settings, keeper(header, head));
        if head_read.is_err() || !self.tally.is_some_and(|tally| feeder.parser.absorb(tally)) {
            middle.truncate(0);
            head_read?;
            feeder.feed(&bytes[lines.clone()], settings, keeper(header, middle))?;
        }
        feeder.feed(&bytes[lines.end..], settings, keeper(header, tail))?;
        match self.text.end.take() {
            None => Ok(true),
            Some(Ok(())) => feeder.finish(settings, keeper(header, tail)).map(|()| false),
            Some(Err(error)) => Err(feeder.interrupted(error)),
        }
    }
}

fn keeper<T: Value, I: Index>(
    header: &Header,
    entries: &mut Triplets<T, I>,
) -> impl FnMut(Event<'_, T>) {
    move |event| {
        if let Event::Entry(entry) = event {
            entries.push_from(header, entry);
        }
    }
}
