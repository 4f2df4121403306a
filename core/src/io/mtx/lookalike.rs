//! Names what a file without a banner is.

use super::{Cause, Place};

/// What a file without a banner looks like.
///
/// Without the feature `lookalikes`, it is only ever `Empty`, `Text` or `Binary`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Lookalike {
    /// Nothing, or only blanks and comments.
    Empty,
    /// Text of no known kind.
    Text,
    /// Text in UTF-16.
    Utf16,
    /// A gzip file.
    Gzip,
    /// A zip, zstd, bzip2, xz or 7z file.
    Archive,
    /// A tar archive, or other data that is not text.
    Binary,
    /// A Harwell-Boeing or Rutherford-Boeing file.
    HarwellBoeing,
    /// A web page.
    Html,
    /// The pointer that Git LFS leaves in place of a file.
    GitLfsPointer,
}

impl Lookalike {
    /// Judges by a file's first word.
    pub(super) fn of(word: &[u8]) -> Self {
        match word {
            _ if !cfg!(feature = "lookalikes") => Self::Text,
            [0x1F, 0x8B, ..] => Self::Gzip,
            [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => Self::Utf16,
            [b'P', b'K', 3, 4, ..]
            | [0x28, 0xB5, 0x2F, 0xFD, ..]
            | [b'B', b'Z', b'h', b'1'..=b'9', ..]
            | [0xFD, b'7', b'z', ..]
            | [b'7', b'z', 0xBC, ..] => Self::Archive,
            [b'<', ..] => Self::Html,
            _ => Self::Text,
        }
    }

    pub(super) const fn description(self) -> &'static str {
        match self {
            Self::Empty => "the file is empty, or holds only comments",
            Self::Text => "the file must start with `%%MatrixMarket`",
            Self::Utf16 => "the file is in UTF-16",
            Self::Gzip => "the file is compressed with gzip",
            Self::Archive => "the file looks like a compressed archive",
            Self::Binary => "the file looks like a tar archive or other binary data",
            Self::HarwellBoeing => "the file looks like Harwell-Boeing",
            Self::Html => "the file looks like HTML, perhaps from a failed download",
            Self::GitLfsPointer => "the file is a Git LFS pointer; `git lfs pull` fetches its data",
        }
    }
}

/// Reads a little further into a text without a banner, to name what it is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sniffer {
    pub(super) words: u8,
}

impl Sniffer {
    /// Gives the verdict as soon as there is one.
    pub(super) fn word(&mut self, word: &[u8], place: Place) -> Result<(), Cause> {
        self.words += 1;
        let lookalike = match word {
            _ if !cfg!(feature = "lookalikes") => Lookalike::Text,
            _ if word.starts_with(b"https://git-lfs") => Lookalike::GitLfsPointer,
            // The third line of such a file starts with the type of its matrix, like `RUA`.
            [value, shape, assembly] if place == (Place { line: 3, column: 1 }) => {
                match [value, shape, assembly].map(u8::to_ascii_uppercase) {
                    [b'R' | b'C' | b'P' | b'I', b'S' | b'U' | b'H' | b'Z' | b'R', b'A' | b'E'] => {
                        Lookalike::HarwellBoeing
                    }
                    _ => Lookalike::Text,
                }
            }
            _ if place.line < 3 && self.words < 64 => return Ok(()),
            _ => Lookalike::Text,
        };
        Err(Cause::NoBanner(lookalike))
    }
}
