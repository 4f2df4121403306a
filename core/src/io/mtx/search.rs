//! Finds a banner where none belongs, which is the sign of two files that have run together.
//!
//! The first file may be cut anywhere, so the banner may start inside a word or a comment.

use super::banner::BannerLine;
use crate::BARE_METAL;
use crate::Symmetry;
use crate::text::{Token, is_blank};

/// The length of `unsigned-integer`.
const LONGEST_WORD: usize = 16;

/// Looks through one line.
#[derive(Clone, Debug)]
pub(crate) struct BannerSearch {
    /// The words since the latest `%`, as long as they spell a banner.
    line: Option<BannerLine>,
    word: heapless::Vec<u8, LONGEST_WORD, u8>,
    /// The length of the latest run of `%`, and the byte before that run.
    marks: u8,
    before_marks: u8,
    previous: u8,
    in_comment: bool,
    is_found: bool,
}

impl BannerSearch {
    pub(crate) const fn new() -> Self {
        Self {
            line: None,
            word: heapless::Vec::new(),
            marks: 0,
            before_marks: b'\n',
            previous: b'\n',
            in_comment: false,
            is_found: false,
        }
    }

    /// Takes a token, and says whether the line holds a banner. A comment is judged at its end,
    /// so that the cuts between its pieces change nothing.
    pub(crate) fn take(&mut self, token: Token<'_>, word: &[u8], marker: u8) -> bool {
        match token {
            Token::Word | Token::Overlong => {
                self.feed(word);
                self.byte(b' ');
            }
            Token::Comment(piece) => {
                if !core::mem::replace(&mut self.in_comment, true) {
                    self.byte(marker);
                }
                self.feed(piece);
                return self.is_found && self.previous == b'\n';
            }
            Token::LineEnd | Token::Padding => *self = Self::new(),
        }
        self.is_found
    }

    /// The symmetry of a whole banner that ends the line, unless it is quoted or commented out.
    pub(super) fn symmetry(&self) -> Option<Symmetry> {
        let is_quoted = is_blank(self.before_marks) || self.marks > 2;
        Some(self.line.filter(|_| !is_quoted)?.end().ok()??.symmetry)
    }

    fn feed(&mut self, text: &[u8]) {
        if BARE_METAL {
            return text.iter().for_each(|&byte| self.byte(byte));
        }
        for piece in text.chunks(128) {
            // Without an early exit, the count vectorises. Only the ends of a run of marks matter.
            let marks =
                piece.iter().fold(0u8, |marks, &byte| marks.wrapping_add((byte == b'%').into()));
            let is_in_run =
                usize::from(marks) == piece.len() && self.previous == b'%' && self.marks > 2;
            match piece.last() {
                Some(&last) if is_in_run || (marks == 0 && self.line.is_none()) => {
                    self.previous = last;
                }
                _ => piece.iter().for_each(|&byte| self.byte(byte)),
            }
        }
    }

    fn byte(&mut self, byte: u8) {
        let previous = core::mem::replace(&mut self.previous, byte);
        if byte == b'%' {
            if previous != b'%' {
                (self.marks, self.before_marks) = (0, previous);
            }
            (self.line, self.marks) =
                (Some(BannerLine::after_mark()), self.marks.saturating_add(1));
            self.word.clear();
        } else if let Some(line) = &mut self.line {
            let fits = if byte > b' ' {
                self.word.push(byte).is_ok()
            } else {
                let fits = self.word.is_empty() || matches!(line.word(&self.word), Ok(false));
                // After one `%`, the name alone may be the start of a sentence.
                self.is_found |= if self.marks > 1 { line.is_tagged() } else { line.has_layout() };
                self.word.clear();
                fits
            };
            if !fits {
                self.line = None;
            }
        }
    }
}

/// Whether a comment, given without its first `%`, is a banner and not a remark about one.
pub fn is_banner(comment: &[u8]) -> bool {
    const TAG: &[u8] = b"%MatrixMarket";
    let mut search = BannerSearch::new();
    for piece in [comment, b"\n"] {
        search.take(Token::Comment(piece), b"", b'%');
    }
    search.symmetry().is_some()
        || comment.get(..TAG.len()).is_some_and(|start| start.eq_ignore_ascii_case(TAG))
}
