//! Which member of a tar archive holds the matrix.

use std::cmp::Ordering;
use std::io::{self, Read};

use super::Candidates;
use super::member::NameMatch;
use super::tar::{Archive, Member};
use crate::Settings;
use crate::io::source::input::Input;
use crate::io::source::plain_file::PlainFile;

/// Links that lead in a circle must not be followed for ever.
const MOST_LINKS: usize = 8;
/// A member of up to this many bytes is put aside, in case the archive has a later version of it.
const SMALL: u64 = 4 << 20;

/// The choice of a member, which may take several walks through an archive.
#[derive(Clone, Debug, Default)]
pub(super) struct MemberSearch {
    wanted: Option<String>,
    /// What an earlier walk chose, and the path at which its data is to be found.
    chosen: Option<(String, String)>,
    /// Where that data starts, if the earlier walk came by it.
    start: Option<u64>,
    walks: usize,
}

impl MemberSearch {
    pub(super) fn new(wanted: Option<&str>) -> Self {
        Self { wanted: wanted.map(String::from), ..Self::default() }
    }

    /// Finds the member in an archive that is not compressed, without reading the others.
    pub(super) fn find_in_file(
        mut self,
        file: &PlainFile,
        settings: &Settings,
    ) -> io::Result<(String, Input<'static>)> {
        loop {
            if let Some(found) = self.find(Input::File(file.clone()), true, settings)? {
                return Ok(found);
            }
        }
    }

    /// Finds the member, and gives its path and its data.
    ///
    /// An inexact match is known to be the best only at the end of the archive, so its data is
    /// copied to temporary storage.
    /// If the archive `is_repeatable`, nothing is given instead, and the caller starts over. That
    /// is also how a link is followed.
    pub(super) fn find<'a>(
        &mut self,
        input: Input<'a>,
        is_repeatable: bool,
        settings: &Settings,
    ) -> io::Result<Option<(String, Input<'a>)>> {
        let file = input.as_file().cloned();
        let (archive, choice) = (Archive::new(input), self.clone());
        let (seen, best) = Default::default();
        let mut search = Search { archive, choice, seen, best, is_tied: false };
        let mut aside = None;
        while search.next_better_member()? {
            let (fit, member) = &search.best;
            let is_small = member.data.end - member.data.start <= SMALL;
            if member.target.is_some() || member.has_holes {
                continue;
            } else if let Some(file) = &file {
                aside = Some((member.path.clone(), file.slice(member.data.clone())));
            } else if *fit == NameMatch::Exact && !is_small {
                let path = self.path_for(member);
                return Ok(Some((path, Input::Stream(Box::new(Data(Some(search)))))));
            } else if is_small || !is_repeatable {
                aside = Some((
                    member.path.clone(),
                    PlainFile::spool_within(&mut search.archive, settings)?,
                ));
            } else {
                aside = None;
            }
        }
        let (_, best) = &search.best;
        let (path, data) = (self.path_for(best), best.data_path());
        self.walks += 1;
        let fault = match aside.filter(|(kept, _)| kept == data) {
            _ if best.has_holes => "is stored as a sparse file; unpack it with tar".into(),
            Some((_, file)) => return Ok(Some((path, Input::File(file)))),
            None if !is_repeatable => format!(
                "is a link, which cannot be followed in a stream; read the archive from a file, \
                 or choose the member {data}"
            ),
            None if self.walks > MOST_LINKS => "leads through too many links".into(),
            None => {
                self.chosen = Some((path, data.into()));
                self.start = best.target.is_none().then_some(best.data.start);
                return Ok(None);
            }
        };
        Err(io::Error::new(io::ErrorKind::InvalidInput, format!("{path} {fault}")))
    }

    /// A link keeps its own name, whatever it leads to.
    fn path_for(&self, member: &Member) -> String {
        self.chosen.as_ref().map_or(&member.path, |(path, _)| path).clone()
    }

    fn fit(&self, member: &Member) -> NameMatch {
        let is_in_place = self.start.is_none_or(|start| start == member.data.start);
        match &self.chosen {
            Some((_, data)) if *data == member.path && is_in_place => NameMatch::Exact,
            Some(_) => NameMatch::No,
            None => NameMatch::of(&member.path, self.wanted.as_deref()),
        }
    }
}

impl Member {
    fn data_path(&self) -> &str {
        self.target.as_ref().unwrap_or(&self.path)
    }
}

/// A walk through an archive that remembers the best member so far.
struct Search<'a> {
    archive: Archive<'a>,
    choice: MemberSearch,
    seen: Candidates,
    best: (NameMatch, Member),
    is_tied: bool,
}

impl Search<'_> {
    /// Moves to the next member that fits better than all before it, if there is one.
    fn next_better_member(&mut self) -> io::Result<bool> {
        while let Some(member) = self.archive.next_member()? {
            self.seen.push(&member.path);
            let (fit, best) = (self.choice.fit(&member), &self.best.1);
            let is_alias = member.data_path() == best.data_path()
                && (member.target.is_some() || best.target.is_some());
            match fit.cmp(&self.best.0) {
                Ordering::Less => continue,
                Ordering::Equal if fit == NameMatch::No => continue,
                // `tar -r` adds a later version.
                Ordering::Equal if member.path == best.path && !is_alias => {}
                Ordering::Equal if !is_alias => {
                    self.is_tied = true;
                    continue;
                }
                // Prefer a file to a link to it, because a link takes a second pass.
                Ordering::Equal if member.target.is_some() => continue,
                Ordering::Equal => {}
                Ordering::Greater => self.is_tied = false,
            }
            self.best = (fit, member);
            return Ok(true);
        }
        let refuse = io::ErrorKind::InvalidInput;
        match (&self.choice.chosen, self.best.0) {
            (Some((path, data)), NameMatch::No) => {
                let text = format!("{path} is a link to {data}, which is not in the archive");
                Err(io::Error::new(refuse, text))
            }
            (_, fit) if self.is_tied || fit == NameMatch::No => {
                Err(io::Error::new(refuse, self.seen.clone()))
            }
            _ => Ok(false),
        }
    }
}

/// The data of the chosen member. It ends only once the rest of the archive is known to be whole.
struct Data<'a>(Option<Search<'a>>);

impl Read for Data<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(search) = &mut self.0 else { return Ok(0) };
        let len = search.archive.read(buffer)?;
        if len == 0 && !buffer.is_empty() {
            if search.next_better_member()? {
                let path = &search.best.1.path;
                let text = format!(
                    "{path} was added again; read the archive from a file that is not compressed"
                );
                return Err(io::Error::new(io::ErrorKind::InvalidInput, text));
            }
            self.0 = None;
        }
        Ok(len)
    }
}
