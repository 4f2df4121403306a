//! What stands between the cells of a row.

use std::ops::Range;

use crate::FileError;
use crate::io::source::lines::word_ranges;

#[derive(Debug)]
pub(super) enum Separator {
    /// Any number of spaces and tabs.
    Blanks,
    #[cfg(feature = "csv")]
    Byte(u8, Box<csv_core::Reader>),
}

impl Separator {
    /// In the order in which they are looked for, since a comma may be a decimal one.
    pub(super) const ALL: [u8; 4] = *b";|\t,";

    /// The one that a `line` has. Tabs count one by one only where a cell `may_be_odd`: empty, or
    /// a name with spaces.
    pub(super) fn of(line: &[u8], may_be_odd: bool) -> Result<Self, FileError> {
        let unquoted = || line.split(|&byte| byte == b'"').step_by(2);
        let has = |text: &[u8]| unquoted().any(|part| memchr::memmem::find(part, text).is_some());
        let separates = |&byte: &u8| {
            has(&[byte]) && (byte != b'\t' || ((may_be_odd || has(b",")) && !has(b",\t")))
        };
        Self::ALL.into_iter().find(separates).map_or(Ok(Self::Blanks), Self::byte)
    }

    #[cfg(feature = "csv")]
    pub(super) fn byte(byte: u8) -> Result<Self, FileError> {
        Ok(Self::Byte(byte, Box::new(csv_core::ReaderBuilder::new().delimiter(byte).build())))
    }

    #[cfg(not(feature = "csv"))]
    pub(super) fn byte(_: u8) -> Result<Self, FileError> {
        Err(crate::FileErrorKind::Unsuitable("this build cannot read csv").into())
    }

    pub(super) fn is_blanks(&self) -> bool {
        matches!(self, Self::Blanks)
    }

    /// Copies the cells of `line` to the empty `text`, and hands each to `take`: where it starts in
    /// the line, its bytes, and where they lie. `take` says whether to go on.
    #[inline]
    pub(super) fn split(
        &mut self,
        line: &[u8],
        text: &mut Vec<u8>,
        mut take: impl FnMut(usize, &[u8], Range<usize>) -> Result<bool, FileError>,
    ) -> Result<(), FileError> {
        let mut take_trimmed = |at: usize, text: &[u8], cell: Range<usize>| {
            let padded = text[cell.clone()].trim_ascii_start();
            let start = cell.end - padded.len();
            match padded.trim_ascii_end() {
                [b'"', inner @ .., b'"'] => {
                    take(at + start - cell.start, inner, start + 1..start + 1 + inner.len())
                }
                bare => take(at + start - cell.start, bare, start..start + bare.len()),
            }
        };
        match self {
            Self::Blanks => {
                text.extend_from_slice(line);
                for word in word_ranges(line) {
                    if !take_trimmed(word.start, text, word)? {
                        break;
                    }
                }
            }
            #[cfg(feature = "csv")]
            Self::Byte(_, reader) => {
                use csv_core::ReadFieldResult::{Field, InputEmpty};

                reader.reset();
                text.resize(line.len() + 1, 0);
                let (mut at, mut start, mut read, mut written) = (0, 0, 0, 0);
                loop {
                    let (result, taken, given) =
                        reader.read_field(&line[read..], &mut text[written..]);
                    (read, written) = (read + taken, written + given);
                    match result {
                        InputEmpty => {}
                        Field { .. } if take_trimmed(at, text, start..written)? => {
                            (at, start) = (read, written);
                        }
                        _ => break,
                    }
                }
            }
        }
        Ok(())
    }
}

/// A clone of `csv_core`'s reader loses some of its tables, so it is built anew.
impl Clone for Separator {
    fn clone(&self) -> Self {
        match *self {
            Self::Blanks => Self::Blanks,
            #[cfg(feature = "csv")]
            Self::Byte(byte, _) => Self::byte(byte).unwrap_or(Self::Blanks),
        }
    }
}
