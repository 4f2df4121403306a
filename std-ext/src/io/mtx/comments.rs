//! Collects the comments of a text, wherever they stand, within the memory budget.

use std::sync::{Arc, Mutex};

use memchr::{memchr, memchr2, memmem};

use crate::internal::is_banner;
use crate::runtime::memory::grow;
use crate::runtime::pool::lock;
use crate::{OutOfMemory, Settings};

/// The longest line that is searched for the words of `%%AMGX`.
const LONGEST_DIRECTIVE: usize = 256;

/// All the comments of a source, from [`Reader::take_comments`](crate::Reader::take_comments).
#[derive(Debug)]
pub struct Comments(pub(crate) Arc<Mutex<Collector>>);

impl Comments {
    /// The comments that have been read, each with a newline but without its mark.
    pub fn into_bytes(self) -> Vec<u8> {
        std::mem::take(&mut lock(&self.0).text)
    }
}

/// Takes all of a text in order, in pieces that are cut anywhere.
#[derive(Clone, Debug, Default)]
pub(crate) struct Collector {
    pub(crate) text: Vec<u8>,
    mark: u8,
    /// Where the comment that is still open starts in `text`.
    open: Option<usize>,
    previous: u8,
    /// The words of an `%%AMGX` line that do not hold for the matrix as it is read.
    stale: &'static [&'static str],
}

impl Collector {
    pub(crate) fn new(mark: u8, stale: &'static [&'static str]) -> Self {
        Self { mark, stale, ..Self::default() }
    }

    /// One that collects nothing more.
    pub(crate) fn of(text: Vec<u8>) -> Self {
        Self { text, ..Self::default() }
    }

    pub(crate) fn feed(
        &mut self,
        mut piece: &[u8],
        settings: &Settings,
    ) -> Result<(), OutOfMemory> {
        while let Some(&last) = piece.last() {
            let end = match self.open {
                Some(_) => memchr2(b'\n', b'\r', piece),
                None => memchr(self.mark, piece),
            };
            if self.open.is_some() {
                self.append(&piece[..end.unwrap_or(piece.len())], settings)?;
            }
            let Some(end) = end else {
                self.previous = last;
                break;
            };
            // Only a mark that starts a word opens a comment. 0xBF ends a byte order mark.
            if self.open.is_some() {
                self.finish(settings)?;
            } else if matches!(piece[..end].last().unwrap_or(&self.previous), 0..=b' ' | 0xBF) {
                self.open = Some(self.text.len());
            }
            (self.previous, piece) = (piece[end], &piece[end + 1..]);
        }
        Ok(())
    }

    /// Ends the comment that is open, if there is one.
    pub(crate) fn finish(&mut self, settings: &Settings) -> Result<(), OutOfMemory> {
        let Some(start) = self.open.take() else { return Ok(()) };
        let line = &self.text[start..];
        // A comment may follow a banner on its line.
        let next = [b" %", b"\t%"].into_iter().filter_map(|gap| memmem::find(line, gap)).min();
        if let Some(next) = next.filter(|&next| is_banner(&line[..next])) {
            self.text.drain(start..start + next + 2);
        }
        if is_banner(&self.text[start..]) || !self.drop_stale_words(start) {
            self.text.truncate(start);
            return Ok(());
        }
        self.append(b"\n", settings)
    }

    /// Says whether the comment at `start` is still worth keeping.
    fn drop_stale_words(&mut self, start: usize) -> bool {
        let line = Some(&self.text[start..]).filter(|line| line.len() <= LONGEST_DIRECTIVE);
        let line = line.and_then(|line| str::from_utf8(line).ok()).unwrap_or_default();
        let is_one_of =
            |word: &str, all: &[&str]| all.iter().any(|one| one.eq_ignore_ascii_case(word));
        let words = line.split_ascii_whitespace();
        if !words.clone().next().is_some_and(|tag| is_one_of(tag, &["%AMGX", "%NVAMG"])) {
            return true;
        }
        let (stale, kept): (Vec<_>, Vec<_>) = words.partition(|word| is_one_of(word, self.stale));
        if stale.is_empty() {
            return true;
        }
        let (says_more, line) = (kept.len() > 1, kept.join(" "));
        self.text.truncate(start);
        self.text.extend_from_slice(line.as_bytes());
        says_more
    }

    fn append(&mut self, bytes: &[u8], settings: &Settings) -> Result<(), OutOfMemory> {
        grow(&mut self.text, bytes.len(), settings)?;
        self.text.extend_from_slice(bytes);
        Ok(())
    }
}
