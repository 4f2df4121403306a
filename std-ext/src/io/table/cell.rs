//! What one cell holds.

use crate::io::import::spelling;

/// How programs write a missing value.
const MISSING: [&str; 6] = ["na", "n/a", "null", "none", "nil", "missing"];
const SPREADSHEET_ERRORS: [&str; 8] =
    ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!"];

/// Whether `text` starts with a formula's error, which must not pass for a comment.
pub(super) fn is_spreadsheet_error(text: &[u8]) -> bool {
    SPREADSHEET_ERRORS.iter().any(|error| text.starts_with(error.as_bytes()))
}

pub(super) fn is_number(cell: &[u8]) -> bool {
    let (re, im) = parts(cell);
    spelling(re).is_ok() && im.is_none_or(|im| spelling(im).is_ok())
}

/// Whether it starts with a letter, and is neither a number such as `nan` nor a missing one.
pub(super) fn is_name(cell: &[u8]) -> bool {
    let first = String::from_utf8_lossy(cell).chars().next();
    first.is_some_and(|first| first.is_alphabetic() || matches!(first, '_' | '\u{FFFD}'))
        && !is_number(cell)
        && !MISSING.iter().any(|missing| cell.eq_ignore_ascii_case(missing.as_bytes()))
}

/// The real part, and the imaginary one of `1+2i` or `(1+2j)`.
pub(super) fn parts(cell: &[u8]) -> (&[u8], Option<&[u8]>) {
    let ([b'(', both @ .., b'i' | b'j', b')'] | [both @ .., b'i' | b'j']) = cell else {
        return (cell, None);
    };
    let starts_part =
        |pair: &[u8]| matches!(pair[1], b'+' | b'-') && !matches!(pair[0], b'e' | b'E');
    match both.windows(2).rposition(starts_part) {
        Some(before) => (&both[..=before], Some(&both[before + 1..])),
        None => (b"0", Some(both)),
    }
}

/// The evidence on whether the commas in a file's values are decimal ones.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct DecimalMarks {
    has_point: bool,
    has_comma: bool,
    /// Whether a comma stood where no thousands mark would.
    is_sure: bool,
}

impl DecimalMarks {
    /// Turns a decimal comma into a point. Gives `false` once the file has shown both.
    pub(super) fn normalise(&mut self, cell: &mut [u8]) -> bool {
        self.has_point |= cell.contains(&b'.');
        if let Some(comma) = cell.iter().position(|&byte| byte == b',') {
            let ([b'+' | b'-', whole @ ..] | whole) = &cell[..comma];
            let is_grouping = matches!(whole, [b'1'..=b'9', ..])
                && whole.len() <= 3
                && cell.len() == comma + 4
                && cell[comma + 1..].iter().all(u8::is_ascii_digit);
            (self.has_comma, self.is_sure) = (true, self.is_sure || !is_grouping);
            cell[comma] = b'.';
        }
        !(self.has_point && self.has_comma)
    }

    /// Whether every comma so far may have marked thousands.
    pub(super) fn is_in_doubt(self) -> bool {
        self.has_comma && !self.is_sure
    }
}
