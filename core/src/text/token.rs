//! Cuts bytes, in chunks of any size, into words, comments and line ends.

use core::fmt;

use crate::BARE_METAL;

const CTRL_Z: u8 = 0x1A;

/// A position in a text. Lines and columns count from 1, and a column is a byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Place {
    /// The line.
    pub line: u64,
    /// The column.
    pub column: u64,
}

impl Place {
    /// The first byte of a text.
    pub const START: Self = Self { line: 1, column: 1 };
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.line, self.column)
    }
}

/// A piece of text. A word is not held here, because it may span chunks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// A whole word, which [`Tokenizer::word`] gives.
    Word,
    /// A word too long to carry, whose start [`Tokenizer::word`] gives.
    Overlong,
    /// Some of a comment, without its marker. The last piece of each is `"\n"`.
    Comment(&'a [u8]),
    /// LF, CRLF, CR, or the end of a last line that has none.
    LineEnd,
    /// NUL or Ctrl-Z.
    Padding,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Within {
    Blanks,
    Word,
    Comment,
    /// Just after a CR, where an LF ends no second line.
    LineEnd,
}

/// Remembers a place and at most `N` bytes of one word between chunks.
#[derive(Clone, Debug)]
pub struct Tokenizer<const N: usize> {
    word: heapless::Vec<u8, N>,
    within: Within,
    token: Place,
    next: Place,
    mark: Place,
}

/// Whether `byte` separates words within a line.
#[inline]
pub const fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | 0x0B | 0x0C)
}

#[inline]
const fn ends_word(byte: u8) -> bool {
    byte <= b' ' && (is_blank(byte) || matches!(byte, b'\n' | b'\r' | 0 | CTRL_Z))
}

/// Whether `word` is `name`, which is in lower case, in any case.
#[inline(never)]
pub(crate) fn spells(word: &[u8], name: &[u8]) -> bool {
    word.len() == name.len()
        && word.iter().zip(name).all(|(byte, &known)| byte.to_ascii_lowercase() == known)
}

/// The number of bytes before the first CR or LF.
#[inline]
fn line_len(text: &[u8]) -> usize {
    let goes_on = |byte: &u8| (*byte != b'\n') & (*byte != b'\r');
    // Without an early exit, the test of a group vectorises.
    let all_go_on = |group: &&[u8; 16]| group.iter().fold(true, |all, byte| all & goes_on(byte));
    let groups = if BARE_METAL { &[] } else { text.as_chunks().0 };
    let passed = 16 * groups.iter().take_while(all_go_on).count();
    passed + text.iter().skip(passed).take_while(|byte| goes_on(byte)).count()
}

impl<const N: usize> Tokenizer<N> {
    /// A tokenizer at the start of a text.
    pub const fn new() -> Self {
        let word = heapless::Vec::new();
        let start = Place::START;
        Self { word, within: Within::Blanks, token: start, next: start, mark: start }
    }

    /// Goes back to the start of a text, in place.
    pub(crate) fn restart(&mut self) {
        (self.within, self.next) = (Within::Blanks, Place::START);
    }

    /// Remembers where the latest token starts, for an error that shows only later.
    pub(crate) fn set_mark(&mut self) {
        self.mark = self.token;
    }

    /// The place that was remembered.
    pub(crate) fn mark(&self) -> Place {
        self.mark
    }

    /// The latest token, if that is a word, and otherwise nothing.
    pub fn word(&self) -> &[u8] {
        &self.word
    }

    /// Where the latest token starts.
    pub fn place(&self) -> Place {
        self.token
    }

    /// Where the next byte stands.
    pub fn next_place(&self) -> Place {
        self.next
    }

    /// Whether the next byte starts a line, whatever it is.
    pub fn at_line_start(&self) -> bool {
        self.within == Within::Blanks && self.next.column == 1
    }

    /// Counts whole lines that were read elsewhere.
    pub fn skip_lines(&mut self, lines: u64) {
        self.next.line = self.next.line.saturating_add(lines);
    }

    /// Takes the rest of the line for a comment, after a word that turned out to start one.
    pub fn open_comment(&mut self) {
        self.within = Within::Comment;
    }

    /// Takes the next token off `chunk`. A word that starts with `marker` opens a comment.
    pub fn next<'a>(&mut self, chunk: &mut &'a [u8], marker: Option<u8>) -> Option<Token<'a>> {
        while let Some((&byte, rest)) = chunk.split_first() {
            match self.within {
                Within::Word if ends_word(byte) => return Some(self.close(Token::Word)),
                Within::Word => {
                    if self.word.push(byte).is_err() {
                        return Some(self.close(Token::Overlong));
                    }
                    // A byte order mark.
                    if matches!(*self.word, [0xEF, 0xBB, 0xBF]) && self.token == Place::START {
                        self.within = Within::Blanks;
                    }
                }
                Within::Comment => return Some(self.comment(chunk)),
                Within::LineEnd => {
                    self.within = Within::Blanks;
                    if byte == b'\n' {
                        *chunk = rest;
                    }
                    continue;
                }
                Within::Blanks if is_blank(byte) => {}
                Within::Blanks => {
                    self.start_token();
                    if ends_word(byte) {
                        *chunk = rest;
                        return Some(self.control(byte));
                    } else if Some(byte) == marker {
                        self.within = Within::Comment;
                    } else {
                        self.within = Within::Word;
                        continue;
                    }
                }
            }
            *chunk = rest;
            self.next.column = self.next.column.wrapping_add(1);
        }
        None
    }

    /// The next of the tokens that the end of the text completes.
    pub fn finish(&mut self) -> Option<Token<'static>> {
        match self.within {
            Within::Word => Some(self.close(Token::Word)),
            Within::Comment => Some(self.close(Token::Comment(b"\n"))),
            _ => {
                self.start_token();
                (self.next.column > 1).then(|| self.control(b'\n'))
            }
        }
    }

    fn start_token(&mut self) {
        self.token = self.next;
        self.word.clear();
    }

    fn close<'a>(&mut self, token: Token<'a>) -> Token<'a> {
        self.within = Within::Blanks;
        token
    }

    fn control(&mut self, byte: u8) -> Token<'static> {
        if byte == 0 || byte == CTRL_Z {
            self.next.column = self.next.column.wrapping_add(1);
            return Token::Padding;
        }
        self.within = if byte == b'\r' { Within::LineEnd } else { Within::Blanks };
        self.next = Place { line: self.next.line.wrapping_add(1), column: 1 };
        Token::LineEnd
    }

    fn comment<'a>(&mut self, chunk: &mut &'a [u8]) -> Token<'a> {
        let len = line_len(chunk);
        match chunk.split_off(..len) {
            Some(piece @ [_, ..]) => {
                self.next.column = self.next.column.wrapping_add(len as u64);
                Token::Comment(piece)
            }
            _ => self.close(Token::Comment(b"\n")),
        }
    }
}

impl<const N: usize> Default for Tokenizer<N> {
    fn default() -> Self {
        Self::new()
    }
}
