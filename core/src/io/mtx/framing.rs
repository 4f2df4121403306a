//! Tells apart the files that follow each other on a link.
//!
//! A file starts at `%%MatrixMarket`, wherever that stands, because the one before may be cut
//! anywhere. It ends with its last declared entry, or at its first fault.

use super::parser::Found;
use super::{Cause, Lookalike, Parser};
use crate::Value;

const TAG: &[u8] = b"%%matrixmarket";

/// Feeds a [`Parser`] from a link, and restarts it for each file.
#[derive(Clone, Copy, Debug, Default)]
pub struct Framing {
    /// How much of the tag the latest bytes spell.
    matched: u8,
    /// Whether a tag or a header has shown that a file is under way.
    has_begun: bool,
    is_whole: bool,
}

impl Framing {
    /// At the start of a link.
    pub const fn new() -> Self {
        Self { matched: 0, has_begun: false, is_whole: false }
    }

    /// Advances `parser`, and finds nothing once `chunk` is empty or the file is whole. An empty
    /// chunk that `is_last` ends the link.
    ///
    /// # Errors
    /// A bad file gives one, and the rest of it is passed over.
    pub fn advance<'a, T: Value, const N: usize>(
        &mut self,
        parser: &mut Parser<T, N>,
        chunk: &mut &'a [u8],
        is_last: bool,
    ) -> Result<Found<'a>, Cause> {
        loop {
            if parser.is_guessing() && parser.abandon() {
                return Err(Cause::NoBanner(Lookalike::Text));
            }
            let is_tagged = usize::from(self.matched) == TAG.len();
            if is_tagged && self.has_begun && parser.abandon() {
                return Err(Cause::SecondBanner);
            } else if is_tagged || self.is_whole {
                parser.restart();
                *self = Self { has_begun: is_tagged, ..Self::new() };
            }
            self.is_whole = parser.missing_entries() == Some(0);
            if self.is_whole {
                return Ok(Found::Nothing);
            }
            // A byte at a time, so that the parser never gets past a tag.
            let mut piece = if is_tagged { TAG } else { chunk.get(..1).unwrap_or_default() };
            let found = parser.advance(&mut piece, is_last && self.has_begun);
            let is_quiet = matches!(found, Ok(Found::Nothing | Found::Comment(_)));
            self.has_begun |= matches!(found, Ok(Found::Header));
            if !is_tagged && (piece.is_empty() || matches!(found, Ok(Found::Nothing))) {
                match chunk.split_off_first() {
                    Some(&byte) => self.match_tag(byte),
                    None => return found,
                }
            }
            if !is_quiet {
                return found;
            }
        }
    }

    /// Whether every entry of the file has been taken. The next step starts another file.
    pub fn is_whole(&self) -> bool {
        self.is_whole
    }

    fn match_tag(&mut self, byte: u8) {
        self.matched = match byte.to_ascii_lowercase() {
            byte if TAG.get(usize::from(self.matched)) == Some(&byte) => self.matched + 1,
            // After `%%%`, the last two still count.
            b'%' => 1 + u8::from(self.matched == 2),
            _ => 0,
        };
    }
}
