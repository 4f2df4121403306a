//! The lines of a text file, and errors that point into them.

use std::fmt;
use std::ops::Range;

use super::plain_file::PlainFile;
use crate::error::SHOWN;
use crate::internal::{error_at, is_blank};
use crate::mtx::{Cause, Place};
use crate::runtime::memory::reserve;
use crate::{FileError, FileErrorKind, Settings};

const CHUNK: u64 = 64 << 10;
const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

/// A place in a file's lines, which end in LF, CRLF or CR. A clone goes on from the same place.
///
/// One line is held at a time, within the memory budget.
#[derive(Clone, Debug)]
pub(crate) struct Lines {
    file: PlainFile,
    buffer: Vec<u8>,
    line: Range<usize>,
    /// Where the next line starts in `buffer`.
    next: usize,
    number: u64,
    is_over: bool,
    settings: Settings,
}

impl Lines {
    pub(crate) fn new(file: PlainFile, settings: &Settings) -> Self {
        let (buffer, settings) = (Vec::new(), settings.clone());
        Self { file, buffer, line: 0..0, next: 0, number: 0, is_over: false, settings }
    }

    /// The lines of the start of a file.
    pub(crate) fn of(sample: &[u8], settings: &Settings) -> Self {
        Self::new(PlainFile::in_memory(sample.to_vec()), settings).quiet()
    }

    /// Reports no progress, because another place in the file does.
    pub(crate) fn quiet(self) -> Self {
        Self { settings: self.settings.report_to(|_| ()), ..self }
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Moves to the next line, if there is one. Otherwise an error is placed after the last.
    pub(crate) fn advance(&mut self) -> Result<bool, FileError> {
        self.number += u64::from(!self.is_over);
        let mut searched = 0;
        let (len, gap) = loop {
            let (rest, goes_on) = (&self.buffer[self.next..], self.file.bytes_left() > 0);
            match memchr::memchr2(b'\n', b'\r', &rest[searched..]).map(|at| searched + at) {
                // Only the next byte shows whether a CR stands alone.
                Some(at) if at + 1 == rest.len() && goes_on => searched = at,
                Some(at) => break (at, 1 + usize::from(rest[at..].starts_with(b"\r\n"))),
                None if goes_on => searched = rest.len(),
                None if rest.ends_with(b"\x1A") => break (rest.len() - 1, 1),
                None => break (rest.len(), 0),
            }
            self.fill()?;
        };
        self.line = self.next..self.next + len;
        self.next += len + gap;
        if self.number == 1 && self.text().starts_with(BYTE_ORDER_MARK) {
            self.line.start += BYTE_ORDER_MARK.len();
        }
        self.is_over = len + gap == 0;
        Ok(!self.is_over)
    }

    /// Moves to the next line that is neither blank nor starts with one of the comment `marks`.
    pub(crate) fn advance_to_data(&mut self, marks: &[u8]) -> Result<bool, FileError> {
        while self.advance()? {
            let first = self.text().iter().find(|&&byte| !is_blank(byte));
            if first.is_some_and(|first| !marks.contains(first)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn fill(&mut self) -> Result<(), FileError> {
        self.buffer.drain(..std::mem::take(&mut self.next));
        self.line = 0..0;
        let (kept, more) = (self.buffer.len(), self.file.bytes_left().min(CHUNK) as usize);
        if kept + more > self.buffer.capacity() {
            if kept as u64 > CHUNK {
                self.settings.check_memory((2 * kept + more) as u64)?;
            }
            reserve(&mut self.buffer, 2 * kept + more)?;
        }
        self.buffer.resize(kept + more, 0);
        self.file.fill_from(self.file.position, &mut self.buffer[kept..])?;
        self.file.pass(more, &self.settings);
        Ok(())
    }

    /// The current line, without its end.
    #[inline]
    pub(crate) fn text(&self) -> &[u8] {
        &self.buffer[self.line.clone()]
    }

    /// Where in the file the next line starts.
    pub(crate) fn offset(&self) -> u64 {
        self.file.position - (self.buffer.len() - self.next) as u64
    }

    /// The place of byte `at` of the current line.
    pub(crate) fn place(&self, at: usize) -> Place {
        Place { line: self.number, column: at as u64 + 1 }
    }

    /// Places `error` at byte `at` of the current line.
    pub(crate) fn locate(&self, at: usize, error: impl Into<FileError>) -> FileError {
        let line = self.text();
        error.into().at(self.place(at)).with_line(&line[..line.len().min(SHOWN)])
    }

    /// The error for a `word`, which starts at byte `at`.
    pub(crate) fn refuse(&self, at: usize, word: &[u8], cause: Cause) -> FileError {
        self.locate(at, error_at(cause, self.place(at), word))
    }

    /// The error for a fault at byte `at` that Matrix Market cannot have.
    pub(crate) fn malformed(&self, at: usize, reason: impl fmt::Display) -> FileError {
        self.locate(at, FileErrorKind::Malformed(reason.to_string()))
    }
}

/// Where the first word from byte `from` on lies, between blanks.
#[inline]
pub(crate) fn next_word(text: &[u8], from: usize) -> Option<Range<usize>> {
    let start = from + text[from..].iter().position(|&byte| !is_blank(byte))?;
    let len = text[start..].iter().take_while(|&&byte| !is_blank(byte)).count();
    Some(start..start + len)
}

/// Where each word lies.
pub(crate) fn word_ranges(text: &[u8]) -> impl Iterator<Item = Range<usize>> + Clone {
    std::iter::successors(next_word(text, 0), |word| next_word(text, word.end))
}

/// The words between blanks.
pub(crate) fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    word_ranges(text).map(|word| &text[word])
}
