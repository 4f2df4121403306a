//! Which member of an archive holds the matrix.

use std::cmp::Ordering;
use std::fmt;
use std::io::{self, Read};

use super::tar::Archive;
use crate::FileFormat;
use crate::input::{Input, Stream};
use crate::plain_file::PlainFile;

/// How many names an error lists.
const MOST_LISTED: usize = 100;

/// How well a member's path suits what was asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    #[default]
    Unfit,
    /// Any file, when no name was given.
    Possible,
    /// A matrix by its ending, or a path that ends in the name given.
    Likely,
    /// SuiteSparse's `NAME/NAME.mtx`, or the very path given.
    Exact,
}

fn fit(path: &str, wanted: Option<&str>) -> Fit {
    let mut parts = path.rsplit('/');
    let (name, folder) = (parts.next().unwrap_or_default(), parts.next());
    match wanted.map(|wanted| wanted.trim_start_matches("./")) {
        Some(wanted) if path == wanted => Fit::Exact,
        Some(wanted) if path.strip_suffix(wanted).is_some_and(|p| p.ends_with('/')) => Fit::Likely,
        Some(_) => Fit::Unfit,
        // macOS puts each file's attributes in a twin.
        None if name.starts_with("._") || name.is_empty() => Fit::Unfit,
        None if folder.is_some() && name.strip_suffix(".mtx") == folder => Fit::Exact,
        None if FileFormat::of_name(name).is_some() => Fit::Likely,
        None => Fit::Possible,
    }
}

/// An archive's members, or a file's records, of which not exactly one is the one asked for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Candidates {
    names: Vec<String>,
    count: u64,
}

impl Candidates {
    /// The first hundred names.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub(crate) fn push(&mut self, name: &str) {
        self.count += 1;
        if self.names.len() < MOST_LISTED {
            self.names.push(name.into());
        }
    }
}

impl fmt::Display for Candidates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, name) in self.names.iter().enumerate() {
            write!(f, "{}{}", if position == 0 { "" } else { ", " }, name.escape_debug())?;
        }
        match self.count - self.names.len() as u64 {
            0 if self.count == 0 => f.write_str("nothing"),
            0 => Ok(()),
            more => write!(f, " and {more} more"),
        }
    }
}

impl std::error::Error for Candidates {}

/// A walk through an archive that remembers the best member so far.
struct Search<'a> {
    archive: Archive<Stream<'a>>,
    wanted: Option<String>,
    seen: Candidates,
    best: (Fit, String),
    is_tied: bool,
}

impl Search<'_> {
    /// Moves to the next member that fits better than all before it, if there is one.
    fn improve(&mut self) -> io::Result<bool> {
        while let Some(path) = self.archive.next_member()? {
            self.seen.push(&path);
            let fit = fit(&path, self.wanted.as_deref());
            match fit.cmp(&self.best.0) {
                Ordering::Less => {}
                Ordering::Equal => self.is_tied = true,
                Ordering::Greater => {
                    (self.best, self.is_tied) = ((fit, path), false);
                    return Ok(true);
                }
            }
        }
        if self.is_tied || self.best.0 == Fit::Unfit {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, self.seen.clone()));
        }
        Ok(false)
    }
}

/// The data of the chosen member. It ends only once the rest of the archive is known to be whole.
struct Member<'a>(Option<Search<'a>>);

impl Read for Member<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(search) = &mut self.0 else { return Ok(0) };
        let len = search.archive.read(buffer)?;
        if len == 0 && !buffer.is_empty() {
            search.improve()?;
            self.0 = None;
        }
        Ok(len)
    }
}

/// Finds the member, and gives its path and its data.
///
/// Only the end of the archive shows that an inexact fit is the best, so its data is put aside.
/// If the archive `is_repeatable`, none is given instead, and the caller starts over with the path.
pub(super) fn find<'a>(
    stream: Stream<'a>,
    wanted: Option<&str>,
    is_repeatable: bool,
) -> io::Result<(String, Option<Input<'a>>)> {
    let (archive, wanted) = (Archive::new(stream), wanted.map(String::from));
    let (seen, best) = Default::default();
    let mut search = Search { archive, wanted, seen, best, is_tied: false };
    let mut aside = None;
    while search.improve()? {
        if search.best.0 == Fit::Exact {
            let path = search.best.1.clone();
            return Ok((path, Some(Input::Stream(Box::new(Member(Some(search)))))));
        } else if !is_repeatable {
            aside = Some(Input::File(PlainFile::spool(&mut search.archive)?));
        }
    }
    Ok((search.best.1, aside))
}
