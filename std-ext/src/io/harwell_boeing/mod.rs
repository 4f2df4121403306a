//! Harwell-Boeing and Rutherford-Boeing: four or five lines of header, then CSC in fixed columns.

mod fortran;

use std::rc::Rc;

use self::fortran::{Fields, Format};
use crate::io::import::{Compressed, Cursor, Imported, Naturals, Stored, is_natural, natural};
use crate::io::source::lines::{Lines, word_ranges, words};
use crate::mtx::{Cause, Field, Header, ParseOptions};
use crate::{Entry, FileError, FileFormat, Symmetry};

/// Whether a title is followed by counts of lines, and by a type such as `RUA` with sizes.
pub(crate) fn recognise(mut start: Lines) -> Result<bool, FileError> {
    let has_counts = start.advance()? && start.advance()? && numbers::<3>(&start, 0, 3).is_ok();
    let third = if has_counts && start.advance()? { start.text() } else { b"" };
    Ok(Kind::of(third).is_some() && words(third).nth(1).is_some_and(is_natural))
}

/// The three letters that start the third line.
struct Kind {
    field: Field,
    symmetry: Symmetry,
    is_assembled: bool,
}

impl Kind {
    fn of(line: &[u8]) -> Option<Self> {
        let letters: [u8; 3] = words(line).next()?.try_into().ok()?;
        let [field, symmetry, storage] = letters.map(|letter| letter.to_ascii_uppercase());
        let field = match field {
            b'R' => Field::Real,
            b'C' => Field::Complex,
            b'I' => Field::Integer,
            // The values of `Q` are in another file.
            b'P' | b'Q' => Field::Pattern,
            _ => return None,
        };
        let symmetry = match symmetry {
            b'U' | b'R' => Symmetry::General,
            b'S' => Symmetry::Symmetric,
            b'H' => Symmetry::Hermitian,
            b'Z' => Symmetry::SkewSymmetric,
            _ => return None,
        };
        matches!(storage, b'A' | b'E').then_some(Self {
            field,
            symmetry,
            is_assembled: storage == b'A',
        })
    }
}

/// Reads as far as the values, since only that shows where they start and that the count is true.
pub(crate) fn open(mut lines: Lines, options: &ParseOptions) -> Result<Imported, FileError> {
    lines.advance()?;
    let title = [b" ", lines.text().trim_ascii(), b"\n"].concat();
    lines.advance()?;
    let [.., right_hand_lines] = numbers::<5>(&lines, 0, 3)?;
    lines.advance()?;
    let header = read_sizes(&lines, options)?;
    let ((rows, cols), count) = (header.shape(), header.entries());
    lines.advance()?;
    let (offset_format, index_format) = (format(&lines, 0)?, format(&lines, 1)?);
    let value_count = count.saturating_mul(header.field().numbers() as u64);
    let value_format = if value_count > 0 { format(&lines, 2)? } else { index_format };
    if right_hand_lines > 0 {
        lines.advance()?;
    }

    let offsets = Fields::new(lines, offset_format, "offsets", cols.saturating_add(1));
    let mut passed = offsets.clone();
    let found = passed.pass_offsets(cols, 1)?;
    if found != count {
        let reason = format!("the offsets count {found} entries, but the header declares {count}");
        return Err(passed.malformed(reason));
    }
    let indices = Fields::new(passed.lines, index_format, "indices", count);
    let mut passed = indices.clone();
    (0..count).try_for_each(|_| passed.index(1, rows).map(drop))?;
    let first = Columns {
        positions: Compressed::new(offsets.quiet(), indices.quiet(), 1, rows, count),
        values: Fields::new(passed.lines, value_format, "values", value_count),
        field: header.field(),
        parts: Default::default(),
        has_right_hand_sides: right_hand_lines > 0,
    };
    let mut imported = Imported::new(FileFormat::HarwellBoeing, header, first);
    imported.comments = Rc::new(title);
    Ok(imported)
}

/// The numbers after `skipped` words, of which `least` must be there. The others default to zero.
fn numbers<const N: usize>(
    lines: &Lines,
    skipped: usize,
    least: usize,
) -> Result<[u64; N], FileError> {
    let (mut numbers, mut found) = ([0; N], 0);
    for (number, at) in numbers.iter_mut().zip(word_ranges(lines.text()).skip(skipped)) {
        let word = &lines.text()[at.clone()];
        *number = natural(word).map_err(|cause| lines.refuse(at.start, word, cause))?;
        found += 1;
    }
    let too_few = Cause::SizeCount { expected: least as u64, found: found as u64 };
    if found < least { Err(lines.refuse(0, b"", too_few)) } else { Ok(numbers) }
}

fn read_sizes(lines: &Lines, options: &ParseOptions) -> Result<Header, FileError> {
    let Some(Kind { field, symmetry, is_assembled: true }) = Kind::of(lines.text()) else {
        let reason = "Harwell-Boeing's elemental form is not read; export the assembled matrix";
        return Err(lines.malformed(0, reason));
    };
    let [rows, cols, count] = numbers(lines, 1, 3)?;
    let symmetry = if options.get_as_general() { Symmetry::General } else { symmetry };
    let header = Header::coordinate(field, symmetry, (rows, cols), count);
    header.map_err(|cause| lines.refuse(0, b"", cause))
}

/// The format of this `number` on the fourth line, where each is in brackets.
fn format(lines: &Lines, number: usize) -> Result<Format, FileError> {
    let mut depth = 0i64;
    let mut formats = lines.text().split_inclusive(|&byte| {
        depth += i64::from(byte == b'(') - i64::from(byte == b')');
        byte == b')' && depth == 0
    });
    let start: usize = formats.by_ref().take(number).map(<[u8]>::len).sum();
    let text = formats.next().unwrap_or_default();
    Format::parse(text.trim_ascii()).ok_or_else(|| {
        let at = start + text.len() - text.trim_ascii_start().len();
        lines.malformed(at, "a Fortran format such as (16I5) or (1P,4E20.12) should stand here")
    })
}

#[derive(Clone)]
struct Columns {
    positions: Compressed<Fields>,
    values: Fields,
    field: Field,
    parts: [Vec<u8>; 2],
    has_right_hand_sides: bool,
}

impl Cursor for Columns {
    fn next(&mut self) -> Result<Option<Entry<Stored<'_>, u64>>, FileError> {
        let Some((col, row)) = self.positions.next()? else {
            let lines = &mut self.values.lines;
            if !self.has_right_hand_sides && lines.advance_to_data(b"\0\x1A")? {
                return Err(lines.malformed(0, "more follows the matrix than its header declares"));
            }
            return Ok(None);
        };
        for part in &mut self.parts[..self.field.numbers()] {
            self.values.next_value(part)?;
        }
        let value = match self.field {
            Field::Pattern => Stored::One,
            field => {
                Stored::Text(&self.parts[0], (field == Field::Complex).then_some(&self.parts[1]))
            }
        };
        Ok(Some(Entry { row, col, value }))
    }

    /// A real part may be on an earlier line, so its error points at the end of the value.
    fn refuse(&self, is_imaginary: bool, cause: Cause) -> FileError {
        self.values.refuse(&self.parts[usize::from(is_imaginary)], cause)
    }
}
