//! The first line of a file.

use core::{fmt, str::FromStr};

use super::{Cause, Error, Field, Layout, Lookalike, Object, Place};
use crate::Symmetry;
use crate::text::spells;

/// The words of a first line, such as `%%MatrixMarket matrix coordinate real general`.
///
/// When it is parsed from a string, `%%MatrixMarket` and `matrix` may be left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
// Aligned, it moves as one word and not byte by byte.
#[repr(align(4))]
pub struct Banner {
    pub(super) object: Object,
    pub(super) layout: Layout,
    pub(super) field: Field,
    pub(super) symmetry: Symmetry,
}

/// One of the four words that follow `%%MatrixMarket`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum BannerWord {
    /// The [`Object`].
    Object,
    /// The [`Layout`].
    Layout,
    /// The [`Field`].
    Field,
    /// The [`Symmetry`].
    Symmetry,
}

impl Banner {
    /// The banner of a matrix.
    pub const fn matrix(layout: Layout, field: Field, symmetry: Symmetry) -> Self {
        Self { object: Object::Matrix, layout, field, symmetry }
    }

    pub(super) fn check(self) -> Result<Self, Cause> {
        match (self.layout, self.field, self.symmetry) {
            (Layout::Array, Field::Pattern, _) => Err(Cause::ArrayPattern),
            (_, Field::Pattern, Symmetry::SkewSymmetric) => Err(Cause::SkewPattern),
            _ => Ok(self),
        }
    }
}

impl fmt::Display for Banner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { object, layout, field, symmetry } = self;
        write!(f, "%%MatrixMarket {object} {layout} {field} {symmetry}")
    }
}

impl FromStr for Banner {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut line = BannerLine::new();
        let mut place = Place::START;
        for word in text.as_bytes().split(u8::is_ascii_whitespace) {
            if !word.is_empty() {
                if line.expected == Expected::Tag && Object::from_word(word).is_some() {
                    line.expected = Expected::Word(BannerWord::Object);
                } else if Layout::from_word(word).is_some() && line.lacks_object() {
                    line.expected = Expected::Word(BannerWord::Layout);
                }
                let fault = |cause: Cause| Error::new(cause.at(place), word);
                // A file gets a warning for such a word. A string has no way to give one.
                if line.word(word).map_err(fault)? {
                    return Err(fault(Cause::ExtraBannerWords));
                }
            }
            place.column += word.len() as u64 + 1;
        }
        let banner = line
            .end()
            .and_then(|banner| banner.ok_or(Cause::MissingWord(BannerWord::Layout))?.check());
        banner.map_err(|cause| Error::new(cause.at(Place::START), b""))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Expected {
    /// `%%MatrixMarket`, or its `%%` alone.
    Tag,
    /// The `MatrixMarket` after a `%%` that stood alone.
    Name,
    Word(BannerWord),
    /// The end of the line.
    End,
    /// The same, after words that mean nothing.
    EndAfterExtras,
}

/// Reads a banner word by word.
#[derive(Clone, Copy, Debug)]
pub(super) struct BannerLine {
    banner: Banner,
    expected: Expected,
    /// How many `%` open the line, up to two.
    marks: u8,
}

impl BannerLine {
    pub(super) const fn new() -> Self {
        let banner = Banner::matrix(Layout::Coordinate, Field::Real, Symmetry::General);
        Self { banner, expected: Expected::Tag, marks: 0 }
    }

    /// A line whose `%` has been read.
    pub(super) const fn after_mark() -> Self {
        Self { expected: Expected::Name, marks: 1, ..Self::new() }
    }

    /// Whether a line that has failed with `cause` is a comment before the banner.
    pub(super) fn is_comment(&self, cause: Cause) -> bool {
        match cause {
            Cause::NoBanner(_) => self.marks > 0,
            // Such as `% MatrixMarket file from a solver`.
            Cause::UnknownWord(BannerWord::Object) | Cause::MissingWord(BannerWord::Object) => {
                self.marks == 1
            }
            _ => false,
        }
    }

    pub(super) fn has_layout(&self) -> bool {
        self.is_whole()
            || matches!(self.expected, Expected::Word(BannerWord::Field | BannerWord::Symmetry))
    }

    fn lacks_object(&self) -> bool {
        matches!(self.expected, Expected::Tag | Expected::Word(BannerWord::Object))
    }

    /// Whether the line has shown itself to be a banner.
    pub(super) fn is_tagged(&self) -> bool {
        !matches!(self.expected, Expected::Tag | Expected::Name)
    }

    /// Whether all four words have been read.
    pub(super) fn is_whole(&self) -> bool {
        matches!(self.expected, Expected::End | Expected::EndAfterExtras)
    }

    /// Takes a word, and says whether it is the first extra word after the symmetry.
    pub(super) fn word(&mut self, word: &[u8]) -> Result<bool, Cause> {
        self.expected = match self.expected {
            Expected::Tag | Expected::Name => self.tag(word)?,
            Expected::Word(role) => {
                self.take_keyword(role, word).ok_or(Cause::UnknownWord(role))?
            }
            Expected::End => {
                self.expected = Expected::EndAfterExtras;
                return Ok(true);
            }
            Expected::EndAfterExtras => Expected::EndAfterExtras,
        };
        Ok(false)
    }

    fn tag(&mut self, word: &[u8]) -> Result<Expected, Cause> {
        let name;
        (self.marks, name) = match (self.expected, word) {
            (Expected::Name, name) => (self.marks, name),
            (_, [b'%', b'%', name @ ..]) => (2, name),
            (_, [b'%', name @ ..]) => (1, name),
            _ => return Err(Cause::NoBanner(Lookalike::of(word))),
        };
        if name.is_empty() {
            Ok(Expected::Name)
        } else if spells(name, b"matrixmarket") {
            Ok(Expected::Word(BannerWord::Object))
        } else {
            Err(Cause::NoBanner(Lookalike::Text))
        }
    }

    fn take_keyword(&mut self, role: BannerWord, word: &[u8]) -> Option<Expected> {
        let is = |spelling: &[u8]| spells(word, spelling);
        Some(Expected::Word(match role {
            BannerWord::Object => {
                self.banner.object = Object::from_word(word)?;
                BannerWord::Layout
            }
            BannerWord::Layout => {
                self.banner.layout = Layout::from_word(word)?;
                BannerWord::Field
            }
            BannerWord::Field => {
                self.banner.field = match Field::from_word(word) {
                    None if is(b"double") || is(b"float") => Field::Real,
                    None if is(b"unsigned-integer") => Field::Integer,
                    field => field?,
                };
                BannerWord::Symmetry
            }
            BannerWord::Symmetry => {
                self.banner.symmetry = Symmetry::from_word(word)?;
                return Some(Expected::End);
            }
        }))
    }

    /// The banner that a line end completes; `None` if the line was empty.
    pub(super) fn end(&self) -> Result<Option<Banner>, Cause> {
        match (self.expected, self.banner.object) {
            (Expected::Tag, _) => Ok(None),
            (Expected::Name, _) => Err(Cause::NoBanner(Lookalike::Text)),
            (Expected::Word(BannerWord::Symmetry), Object::Vector) => Ok(Some(self.banner)),
            (Expected::Word(role), _) => Err(Cause::MissingWord(role)),
            (Expected::End | Expected::EndAfterExtras, _) => Ok(Some(self.banner)),
        }
    }
}
