//! How well a member of an archive suits what was asked for.

use crate::FileFormat;
use crate::io::format::endings;

/// The endings of what describes data and holds none.
const NOTES: [&str; 6] = ["htm", "html", "md", "pdf", "png", "json"];
const ARCHIVES: [&str; 7] = ["tar", "tbz", "tbz2", "tgz", "txz", "tzst", "zip"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum NameMatch {
    #[default]
    No,
    /// A README or the like, when no name was given.
    Unlikely,
    /// Any other file then. With a name, an archive that may hold it.
    Possible,
    /// A matrix by its ending, or a path that ends in the name given.
    Likely,
    /// SuiteSparse's `NAME/NAME.rb`, whose right-hand sides are `.mtx` files beside it.
    Namesake,
    /// SuiteSparse's `NAME/NAME.mtx`, or the very path given.
    Exact,
}

impl NameMatch {
    pub(super) fn of(path: &str, wanted: Option<&str>) -> Self {
        let mut parts = path.rsplit('/');
        let (name, folder) = (parts.next().unwrap_or_default(), parts.next());
        let ending = endings(name.as_ref()).0;
        let is_named = |ending| folder.is_some() && name.strip_suffix(ending) == folder;
        let starts_with = |start| name.to_lowercase().starts_with(start);
        match wanted.map(|wanted| wanted.trim_start_matches("./")) {
            Some(wanted) if path == wanted || inside(path, wanted).is_some() => Self::Exact,
            Some(wanted) if ends_in(path, wanted) => Self::Likely,
            Some(_) if ARCHIVES.contains(&&*ending) => Self::Possible,
            Some(_) => Self::No,
            // macOS puts each file's attributes in a twin.
            None if name.starts_with("._") || name.is_empty() => Self::No,
            None if is_named(".mtx") => Self::Exact,
            None if is_named(".rb") => Self::Namesake,
            // Tables often hold the labels of a matrix beside them.
            None if !matches!(FileFormat::of_name(name), None | Some(FileFormat::Text(_))) => {
                Self::Likely
            }
            None if NOTES.contains(&&*ending)
                || [".", "readme", "licen"].into_iter().any(starts_with) =>
            {
                Self::Unlikely
            }
            None => Self::Possible,
        }
    }
}

/// numpy names the arrays of an archive without their ending.
fn ends_in(path: &str, wanted: &str) -> bool {
    let starts_a_part = |before: &str| before.is_empty() || before.ends_with('/');
    [path, path.trim_end_matches(".npy")]
        .iter()
        .any(|path| path.strip_suffix(wanted).is_some_and(starts_a_part))
}

/// The rest of a `wanted` path that leads through the archive at `path`.
fn inside<'a>(path: &str, wanted: &'a str) -> Option<&'a str> {
    wanted.strip_prefix(path)?.strip_prefix('/')
}

/// What is still to be found of `wanted`, inside the member at `path`.
pub(super) fn still_wanted<'a>(path: &str, wanted: &'a str) -> Option<&'a str> {
    let wanted = wanted.trim_start_matches("./");
    inside(path, wanted).or((!ends_in(path, wanted)).then_some(wanted))
}
