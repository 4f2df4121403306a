//! The rows of a table, cut into cells.

use std::ops::Range;

use super::cell::is_spreadsheet_error;
use super::separator::Separator;
use crate::FileError;
use crate::internal::is_blank;
use crate::io::source::lines::Lines;
use crate::mtx::Cause;
use crate::runtime::memory::grow;

/// A place in the rows of a file. A clone goes on from the same place.
#[derive(Clone, Debug)]
pub(super) struct Rows {
    pub(super) lines: Lines,
    pub(super) separator: Separator,
    /// The cells of this row, without their quotes.
    text: Vec<u8>,
    /// Where each starts in its line, and where it lies in `text`.
    cells: Vec<(usize, Range<usize>)>,
    /// The comments so far, if they are wanted.
    pub(super) comments: Option<Vec<u8>>,
}

fn is_comment(text: &[u8]) -> bool {
    matches!(text, [b'%' | b'#', ..]) && !is_spreadsheet_error(text)
}

impl Rows {
    pub(super) fn new(lines: Lines, keeps_comments: bool) -> Self {
        let (text, cells, comments) = (Vec::new(), Vec::new(), keeps_comments.then(Vec::new));
        Self { lines, separator: Separator::Blanks, text, cells, comments }
    }

    /// Moves to the next line that holds more than a comment or separators, without cutting it.
    pub(super) fn advance(&mut self) -> Result<bool, FileError> {
        while self.lines.advance()? {
            let text = self.lines.text().trim_ascii_start();
            if text.first().is_some_and(u8::is_ascii_digit) {
                return Ok(true);
            } else if !is_comment(text) {
                if text.iter().any(|&byte| !is_blank(byte) && !Separator::ALL.contains(&byte)) {
                    return Ok(true);
                }
            } else if let Some(comments) = &mut self.comments {
                grow(comments, text.len(), self.lines.settings())?;
                comments.extend(text[1..].iter().chain(b"\n"));
            }
        }
        Ok(false)
    }

    /// Cuts the current line into cells. Empty ones at its end are dropped.
    pub(super) fn split(&mut self) -> Result<(), FileError> {
        let Self { lines, separator, text, cells, .. } = self;
        let (line, settings) = (lines.text(), lines.settings());
        text.clear();
        cells.clear();
        grow(text, line.len() + 1, settings)?;
        let has_inline_comments = separator.is_blanks();
        separator.split(line, text, |at, cell, range| {
            if has_inline_comments && is_comment(cell) {
                return Ok(false);
            }
            grow(cells, 1, settings)?;
            cells.push((at, range));
            Ok(true)
        })?;
        while self.len() > 1 && self.cell(self.len() - 1).is_empty() {
            self.cells.pop();
        }
        self.unwrap_attributes();
        Ok(())
    }

    /// networkx ends an edge with `{}` or `{'weight': 3}`.
    fn unwrap_attributes(&mut self) {
        if self.len() == 3 && self.cell(2) == b"{}" {
            self.cells.pop();
        } else if self.len() == 4 && self.cell(2) == b"{'weight':" && self.cell(3).ends_with(b"}") {
            self.cells.remove(2);
            self.cells[2].1.end -= 1;
        }
    }

    pub(super) fn len(&self) -> usize {
        self.cells.len()
    }

    pub(super) fn cell(&self, number: usize) -> &[u8] {
        &self.text[self.cells[number].1.clone()]
    }

    pub(super) fn cell_mut(&mut self, number: usize) -> &mut [u8] {
        &mut self.text[self.cells[number].1.clone()]
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = &[u8]> + Clone {
        (0..self.len()).map(|number| self.cell(number))
    }

    /// Where a cell starts in its line, or else the end of the line.
    pub(super) fn column(&self, number: usize) -> usize {
        self.cells.get(number).map_or(self.lines.text().len(), |cell| cell.0)
    }

    pub(super) fn malformed(&self, number: usize, reason: impl std::fmt::Display) -> FileError {
        self.lines.malformed(self.column(number), reason)
    }

    pub(super) fn refuse(&self, number: usize, cause: Cause) -> FileError {
        match self.cell(number) {
            [] => self.malformed(number, "the cell is empty; write 0 or nan for a missing value"),
            cell => self.lines.refuse(self.column(number), cell, cause),
        }
    }
}
