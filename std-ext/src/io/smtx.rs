//! `.smtx`, the pattern of a pruned layer: a line each of sizes, of CSR's offsets and of its indices.

use std::ops::Range;

use crate::io::import::{Compressed, Cursor, Imported, Naturals, Stored, natural};
use crate::io::source::lines::Lines;
use crate::mtx::{Cause, Field, Header};
use crate::{Entry, FileError, FileFormat, Symmetry};

const COMMENTS: &[u8] = b"%#";

/// Whether the `start` of a file has three sizes, offsets that fit them, and at most one more line.
pub(crate) fn recognise(start: Lines, is_whole: bool) -> Result<bool, FileError> {
    let Ok((lines, [rows, _, count])) = sizes(start) else { return Ok(false) };
    let mut offsets = Numbers::of_next_line(lines, "offsets")?;
    let (found, mut rest) = (offsets.len(), offsets.lines.clone());
    let is_cut = !rest.advance_to_data(COMMENTS)? && !is_whole;
    let fits = match is_cut {
        // The last word may be cut too.
        true => found > 3 && found - 1 <= rows && offsets.pass_offsets(found - 2, 0).is_ok(),
        false => {
            found.checked_sub(1) == Some(rows) && offsets.pass_offsets(rows, 0).ok() == Some(count)
        }
    };
    Ok(fits && !rest.advance_to_data(COMMENTS)?)
}

fn sizes(lines: Lines) -> Result<(Lines, [u64; 3]), FileError> {
    let mut line = Numbers::of_next_line(lines, "sizes")?;
    line.expect(3)?;
    let sizes = [line.next()?, line.next()?, line.next()?];
    Ok((line.lines, sizes))
}

pub(crate) fn open(lines: Lines) -> Result<Imported, FileError> {
    let (lines, [rows, cols, count]) = sizes(lines)?;
    let offsets = Numbers::of_next_line(lines, "offsets")?;
    offsets.expect(rows.saturating_add(1))?;
    let mut passed = offsets.clone();
    let found = passed.pass_offsets(rows, 0)?;
    if found != count {
        let reason = format!("the offsets count {found} entries, but the sizes declare {count}");
        return Err(passed.malformed(reason));
    }
    let indices = Numbers::of_next_line(passed.lines, "indices")?;
    indices.expect(count)?;
    let mut rest = indices.lines.clone();
    if rest.advance_to_data(COMMENTS)? {
        return Err(rest.malformed(0, "more follows the line of indices"));
    }
    let header = Header::coordinate(Field::Pattern, Symmetry::General, (rows, cols), count)?;
    Ok(Imported::new(FileFormat::Smtx, header, Compressed::new(offsets, indices, 0, cols, count)))
}

/// The numbers of one line, between blanks or commas.
#[derive(Clone)]
struct Numbers {
    lines: Lines,
    name: &'static str,
    latest: Range<usize>,
}

fn separates(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t' | b',')
}

impl Numbers {
    fn of_next_line(mut lines: Lines, name: &'static str) -> Result<Self, FileError> {
        lines.advance_to_data(COMMENTS)?;
        Ok(Self { lines, name, latest: 0..0 })
    }

    fn len(&self) -> u64 {
        self.lines.text().split(separates).filter(|word| !word.is_empty()).count() as u64
    }

    fn expect(&self, expected: u64) -> Result<(), FileError> {
        match self.len() {
            found if found == expected => Ok(()),
            found => {
                let reason = format!("the line should hold {expected} {}, not {found}", self.name);
                Err(self.lines.malformed(0, reason))
            }
        }
    }
}

impl Naturals for Numbers {
    fn next(&mut self) -> Result<u64, FileError> {
        let (text, from) = (self.lines.text(), self.latest.end);
        let start = from + text[from..].iter().take_while(|byte| separates(byte)).count();
        let word = text[start..].split(separates).next().unwrap_or_default();
        self.latest = start..start + word.len();
        natural(word).map_err(|cause| self.lines.refuse(start, word, cause))
    }

    fn malformed(&self, reason: String) -> FileError {
        self.lines.malformed(self.latest.start, reason)
    }
}

impl Cursor for Compressed<Numbers> {
    fn next(&mut self) -> Result<Option<Entry<Stored<'_>, u64>>, FileError> {
        Ok(Compressed::next(self)?.map(|(row, col)| Entry { row, col, value: Stored::One }))
    }

    fn refuse(&self, _: bool, cause: Cause) -> FileError {
        cause.into()
    }
}
