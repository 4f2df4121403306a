//! Errors and warnings, each with its place.

use core::fmt;

use super::{Cause, Place, Remedy};

const EXCERPT_BYTES: usize = 32;

/// A cause and its place, before the word at fault is copied.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fault {
    cause: Cause,
    place: Place,
}

impl Cause {
    pub(crate) const fn at(self, place: Place) -> Fault {
        Fault { cause: self, place }
    }
}

/// Why a file was refused, and where. It prints as `LINE:COLUMN: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    cause: Cause,
    place: Place,
    excerpt: heapless::Vec<u8, EXCERPT_BYTES, u8>,
    is_cut: bool,
}

impl Error {
    pub(crate) fn new(Fault { cause, place }: Fault, word: &[u8]) -> Self {
        let excerpt = heapless::Vec::from_slice(word.get(..EXCERPT_BYTES).unwrap_or(word));
        Self {
            cause,
            place,
            excerpt: excerpt.unwrap_or_default(),
            is_cut: word.len() > EXCERPT_BYTES,
        }
    }

    /// What is wrong.
    pub fn cause(&self) -> Cause {
        self.cause
    }

    /// Where it is.
    pub fn place(&self) -> Place {
        self.place
    }

    /// The start of the word at fault; empty if no single word is.
    pub fn excerpt(&self) -> &[u8] {
        &self.excerpt
    }

    /// The option that would read the file, if there is one.
    pub fn remedy(&self) -> Option<Remedy> {
        self.cause.remedy()
    }
}

/// The error for a `word` that the reader of another text format refuses.
pub fn error_at(cause: Cause, place: Place, word: &[u8]) -> Error {
    Error::new(cause.at(place), word)
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.place)?;
        self.cause.explain(f, &Quoted(self))?;
        match likely_origin(&self.excerpt) {
            Some(origin) if self.cause == Cause::NotANumber => write!(f, ": {origin}"),
            _ => Ok(()),
        }
    }
}

impl core::error::Error for Error {}

/// The excerpt, with whatever a terminal might act on escaped.
struct Quoted<'a>(&'a Error);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}{}`", self.0.excerpt.escape_ascii(), if self.0.is_cut { "..." } else { "" })
    }
}

/// What the writer of a word that is no number probably meant.
fn likely_origin(word: &[u8]) -> Option<&'static str> {
    let has = |text: &[u8]| word.windows(text.len()).any(|part| part.eq_ignore_ascii_case(text));
    let is_any = |words: &[&str]| words.iter().any(|any| word.eq_ignore_ascii_case(any.as_bytes()));
    let commas = word.iter().filter(|&&byte| byte == b',').count();
    Some(if has(b"(") || has(b")") || matches!(word, [.., b'0'..=b'9' | b'.', b'i' | b'j']) {
        "a complex value is two plain numbers with a blank between them"
    } else if has(b";") || commas > 1 || word.ends_with(b",") || word.starts_with(b",") {
        "fields are separated by blanks, not by commas or semicolons"
    } else if commas == 1 {
        "a comma is neither the decimal point, a thousands mark nor a separator here"
    } else if has(b".#") {
        "this is how old Microsoft libraries print inf and nan"
    } else if has(b"0x") {
        "hexadecimal numbers are not read"
    } else if is_any(&["na", "n/a", "#n/a", "null", "none"]) {
        "a missing value must be left out, or written as nan"
    } else if has(b"%") || has(b"#") {
        "a comment starts with `%`, after a blank"
    } else if has(b"\"") || has(b"'") {
        "numbers are not quoted"
    } else if !word.is_ascii() {
        "it holds a character outside ASCII, such as a typographic minus or a no-break space"
    } else if matches!(word, [b'0'..=b'9' | b'+' | b'-' | b'.', ..]) {
        "something else is attached to its digits"
    } else {
        return None;
    })
}

/// A departure from the standard that the parser accepts. It prints as `LINE:COLUMN: message`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Warning {
    kind: WarningKind,
    place: Place,
}

/// What a [`Warning`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum WarningKind {
    /// Words follow the banner's last one. They are ignored.
    ExtraBannerWords,
    /// A Hermitian diagonal has an imaginary part. It is kept.
    ImaginaryDiagonal,
    /// The size line of a general array has one number. It is read as one column.
    OneSize,
}

impl Warning {
    pub(super) const fn new(kind: WarningKind, place: Place) -> Self {
        Self { kind, place }
    }

    /// What the warning is about.
    pub fn kind(&self) -> WarningKind {
        self.kind
    }

    /// Where it first occurs.
    pub fn place(&self) -> Place {
        self.place
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match self.kind {
            WarningKind::ExtraBannerWords => "the words after the banner's symmetry are ignored",
            WarningKind::ImaginaryDiagonal => {
                "a Hermitian diagonal has an imaginary part, which is kept"
            }
            WarningKind::OneSize => "one size: the array is read as a column",
        };
        write!(f, "{}: {text}", self.place)
    }
}
