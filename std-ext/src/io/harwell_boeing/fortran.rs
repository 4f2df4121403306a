//! Numbers in the fixed columns of a Fortran format.

use std::io::Write;
use std::ops::Range;

use crate::FileError;
use crate::io::import::{Naturals, natural};
use crate::io::source::lines::{Lines, next_word};
use crate::mtx::Cause;

/// No card is this wide, and the limit keeps the arithmetic on columns small.
const WIDEST: u32 = 1 << 12;
/// The columns before the number of a card.
const CARD_NUMBER: usize = 72;

/// One edit descriptor, repeated over a line: `(16I5)`, `(1P,4E20.12)` or `(3(1X,F9.2))`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Format {
    per_line: usize,
    /// The columns that are skipped at the start of a line, and before each field.
    skipped: [usize; 2],
    width: usize,
    letter: u8,
    /// The digits after the point.
    decimals: u32,
    /// The power of ten of a `P`.
    scale: i32,
}

impl Format {
    pub(super) fn parse(text: &[u8]) -> Option<Self> {
        let text: Vec<_> =
            text.iter().filter(|&&byte| byte != b' ').map(u8::to_ascii_uppercase).collect();
        let mut rest = text.strip_prefix(b"(")?;
        let (mut per_line, mut skipped, mut scale, mut is_in_group) = (1, [0; 2], 0, false);
        let letter = loop {
            let sign = if take(&mut rest, b"-") { -1 } else { 1 };
            let number = take_number(&mut rest);
            let count = number.unwrap_or(1) as usize;
            match *rest.split_off_first()? {
                b',' => {}
                b'P' => scale = sign * number? as i32,
                b'X' => skipped[usize::from(is_in_group)] += count,
                b'(' if !is_in_group => (per_line, is_in_group) = (count, true),
                letter @ (b'I' | b'F' | b'E' | b'D' | b'G') => {
                    per_line *= count;
                    break letter;
                }
                _ => return None,
            }
        };
        _ = take(&mut rest, b"S") || take(&mut rest, b"N");
        let width = take_number(&mut rest)? as usize;
        let decimals = if take(&mut rest, b".") { take_number(&mut rest)? } else { 0 };
        if take(&mut rest, b"E") {
            take_number(&mut rest)?;
        }
        let trailing = if take(&mut rest, b",") { rest.strip_prefix(b"1X")? } else { rest };
        let width = width + usize::from(trailing.len() < rest.len());
        let is_whole = per_line > 0 && trailing.iter().all(|&byte| byte == b')');
        is_whole.then_some(Self { per_line, skipped, width, letter, decimals, scale })
    }

    /// The columns of a field.
    fn columns(&self, field: usize) -> Range<usize> {
        let end = (self.skipped[1] + self.width).saturating_mul(field + 1);
        let end = end.saturating_add(self.skipped[0]);
        end - self.width..end
    }
}

fn take(text: &mut &[u8], prefix: &[u8]) -> bool {
    text.strip_prefix(prefix).map(|rest| *text = rest).is_some()
}

fn take_number(text: &mut &[u8]) -> Option<u32> {
    let len = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let number = str::from_utf8(&text[..len]).ok()?.parse().ok().filter(|&n| n <= WIDEST)?;
    *text = &text[len..];
    Some(number)
}

/// The words between blanks, cut before each minus that starts a number with a point.
fn signed_words(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let starts_number = |at: usize| {
        let after_digits = || text[at + 1..].iter().find(|byte| !byte.is_ascii_digit());
        text[at] == b'-' && text[at - 1].is_ascii_digit() && after_digits() == Some(&b'.')
    };
    let word_from = move |from| {
        let Range { start, end } = next_word(text, from)?;
        Some(start..(start + 1..end).find(|&at| starts_number(at)).unwrap_or(end))
    };
    std::iter::successors(word_from(0), move |word| word_from(word.end))
}

/// The fields of one section of a file, which starts on a line of its own.
#[derive(Clone, Debug)]
pub(super) struct Fields {
    pub(super) lines: Lines,
    format: Format,
    /// What the fields are, and how many.
    name: &'static str,
    count: u64,
    taken: u64,
    /// The fields of this line that are still to come, from the last to the first.
    waiting: Vec<Range<usize>>,
    latest: Range<usize>,
}

impl Fields {
    pub(super) fn new(lines: Lines, format: Format, name: &'static str, count: u64) -> Self {
        Self { lines, format, name, count, taken: 0, waiting: Vec::new(), latest: 0..0 }
    }

    pub(super) fn quiet(self) -> Self {
        Self { lines: self.lines.quiet(), ..self }
    }

    fn advance(&mut self) -> Result<(), FileError> {
        if self.waiting.is_empty() {
            self.split_next_line()?;
        }
        self.latest = self.waiting.pop().unwrap_or_default();
        self.taken += 1;
        Ok(())
    }

    /// Some writers, scipy among them, do not keep to their own widths. So blanks and signs
    /// separate the fields if that gives the right number, and otherwise columns do.
    fn split_next_line(&mut self) -> Result<(), FileError> {
        let Self { format, name, count, taken, .. } = *self;
        if !self.lines.advance_to_data(b"")? {
            let reason = format!("the file ends after {taken} of its {count} {name}");
            return Err(self.lines.malformed(0, reason));
        }
        let text = self.lines.text();
        let expected = (count - taken).min(format.per_line as u64) as usize;
        self.waiting.extend(signed_words(text).take(expected + 1));
        // The number of a punched card must not make up for two fields that touch.
        let past = format.columns(expected - 1).end.max(CARD_NUMBER);
        let is_numbered = self.waiting.last().is_some_and(|last| last.start >= past)
            && self.waiting.iter().any(|word| word.len() > format.width);
        if self.waiting.len() != expected || is_numbered {
            self.waiting.clear();
            for Range { start, end } in (0..expected).map(|field| format.columns(field)) {
                let field = text.get(start..end.min(text.len())).unwrap_or_default();
                let (padded, word) = (field.trim_ascii_start(), field.trim_ascii());
                // An integer that does not end with its field may go on in the next.
                let is_aligned = field.len() == format.width && padded == word;
                if word.is_empty() || (!is_aligned && !word.contains(&b'.')) {
                    let width = format.width;
                    let reason =
                        format!("the line should hold {expected} {name} of {width} columns each");
                    return Err(self.lines.malformed(start.min(text.len()), reason));
                }
                let start = start + field.len() - padded.len();
                self.waiting.push(start..start + word.len());
            }
        }
        self.waiting.reverse();
        Ok(())
    }

    fn word(&self) -> &[u8] {
        &self.lines.text()[self.latest.clone()]
    }

    /// The error for `word`, at the latest field.
    pub(super) fn refuse(&self, word: &[u8], cause: Cause) -> FileError {
        self.lines.refuse(self.latest.start, word, cause)
    }

    /// Spells the next field into `number` as any other text would.
    pub(super) fn next_value(&mut self, number: &mut Vec<u8>) -> Result<(), FileError> {
        self.advance()?;
        number.clear();
        number.extend_from_slice(self.word());
        let is_letter = |byte: &u8| matches!(byte, b'E' | b'e' | b'D' | b'd');
        let letter = number.iter().position(is_letter);
        // Old compilers write `E 02`.
        if let Some(sign @ b' ') = letter.and_then(|at| number.get_mut(at + 1)) {
            *sign = b'+';
        }
        let Format { decimals, scale, letter: kind, .. } = self.format;
        let is_signed = |byte: &u8| matches!(byte, b'+' | b'-');
        let lacks_point = decimals > 0 && !number.contains(&b'.');
        let is_scaled = scale != 0 && letter.is_none() && !number.iter().skip(1).any(is_signed);
        let mut digits = number.iter().take(letter.unwrap_or(usize::MAX));
        if kind == b'I'
            || !(lacks_point || is_scaled)
            || !digits.any(|byte| matches!(byte, b'1'..=b'9'))
        {
            Ok(())
        } else if kind == b'F' && !lacks_point {
            Ok(write!(number, "e{}", -scale)?)
        } else {
            // Fortran never writes such a field, and its writer may not have known the rule.
            let lacking = if lacks_point { "a decimal point" } else { "an exponent" };
            Err(self.malformed(format!(
                "the value lacks {lacking}, so under this format Fortran would scale it and C would not"
            )))
        }
    }
}

impl Naturals for Fields {
    fn next(&mut self) -> Result<u64, FileError> {
        self.advance()?;
        natural(self.word()).map_err(|cause| self.refuse(self.word(), cause))
    }

    fn malformed(&self, reason: String) -> FileError {
        self.lines.malformed(self.latest.start, reason)
    }
}
