//! The entries of text without a banner.

use super::cell::{DecimalMarks, is_number, parts};
use super::columns::{Columns, Labels, Roles};
use super::rows::Rows;
use crate::io::import::{Cursor, Stored, index};
use crate::mtx::{Cause, ParseOptions};
use crate::{Entry, FileError};

#[derive(Clone, Debug)]
pub(super) struct Walk {
    pub(super) rows: Rows,
    pub(super) columns: Columns,
    pub(super) options: ParseOptions,
    /// What indices must stay below.
    pub(super) shape: (u64, u64),
    pub(super) marks: DecimalMarks,
    /// The number of a row that holds no entry.
    pub(super) skipped: Option<u64>,
    /// The number of the current row, from zero, and of its next cell.
    pub(super) row: u64,
    next_cell: usize,
    /// The cells of the latest value's two parts.
    latest: [usize; 2],
}

impl Walk {
    /// Starts with the current one of the `rows`.
    pub(super) fn new(
        rows: Rows,
        columns: Columns,
        options: ParseOptions,
        shape: (u64, u64),
    ) -> Self {
        let (marks, skipped, latest) = Default::default();
        Self { rows, columns, options, shape, marks, skipped, row: 0, next_cell: 0, latest }
    }

    /// Moves on until the current row has a cell left.
    fn find_cell(&mut self) -> Result<bool, FileError> {
        while self.next_cell >= self.rows.len() || self.skipped == Some(self.row) {
            if !self.rows.advance()? {
                return Ok(false);
            }
            self.rows.split()?;
            (self.row, self.next_cell) = (self.row + 1, 0);
        }
        if self.next_cell == 0 {
            self.columns.check_width(&self.rows)?;
        }
        Ok(true)
    }

    fn index(&self, cell: usize, is_column: bool) -> Result<u64, FileError> {
        let limit = if is_column { self.shape.1 } else { self.shape.0 };
        let index = index(self.rows.cell(cell), is_column, limit, &self.options);
        index.map_err(|cause| self.rows.refuse(cell, cause))
    }

    fn value(&mut self, re: usize, im: Option<usize>) -> Result<Stored<'_>, FileError> {
        self.latest = [re, im.unwrap_or(re)];
        if !self.rows.separator.is_blanks() {
            for cell in [re].into_iter().chain(im) {
                if !self.marks.normalise(self.rows.cell_mut(cell)) {
                    let reason =
                        "the values have both points and commas, so one of them may mark thousands";
                    return Err(self.rows.malformed(cell, reason));
                }
            }
        }
        let (re, im) = match im {
            Some(im) => (self.rows.cell(re), Some(self.rows.cell(im))),
            None => parts(self.rows.cell(re)),
        };
        Ok(Stored::Text(re, im))
    }

    /// The error for the latest value.
    pub(super) fn malformed(&self, reason: &str) -> FileError {
        self.rows.malformed(self.latest[0], reason)
    }
}

impl Cursor for Walk {
    fn next(&mut self) -> Result<Option<Entry<Stored<'_>, u64>>, FileError> {
        if !self.find_cell()? {
            return Ok(None);
        }
        match self.columns.roles {
            Roles::Elements(labels) => {
                if self.next_cell == 0 && labels == Labels::Names && is_number(self.rows.cell(0)) {
                    return Err(self
                        .rows
                        .malformed(0, "the first column holds both names and numbers"));
                }
                let first = usize::from(labels != Labels::None);
                let (cell, row) =
                    (self.next_cell.max(first), self.row - u64::from(self.skipped.is_some()));
                if cell == self.rows.len() {
                    return Err(self.rows.malformed(cell, "the row has only a label"));
                }
                self.next_cell = cell + 1;
                Ok(Some(Entry { row, col: (cell - first) as u64, value: self.value(cell, None)? }))
            }
            Roles::Entry { position, re, im } => {
                self.next_cell = usize::MAX;
                let (row, col) = (self.index(position[0], false)?, self.index(position[1], true)?);
                Ok(Some(Entry {
                    row,
                    col,
                    value: re.map_or(Ok(Stored::One), |re| self.value(re, im))?,
                }))
            }
        }
    }

    fn refuse(&self, is_imaginary: bool, cause: Cause) -> FileError {
        self.rows.refuse(self.latest[usize::from(is_imaginary)], cause)
    }
}
