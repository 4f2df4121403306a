//! Notices that a file is written to while it is read.

use std::fs::{File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The longest tick of the clock that a kernel stamps files with.
const TICK: Duration = Duration::from_millis(10);

/// The metadata of a file when it was opened.
#[derive(Debug)]
pub(crate) struct FileStamp {
    then: Metadata,
    #[cfg_attr(not(unix), expect(dead_code, reason = "only Unix has a time of last change"))]
    path: PathBuf,
}

impl FileStamp {
    pub(crate) fn new(then: Metadata, path: &Path) -> Self {
        Self { then, path: path.into() }
    }

    /// Waits until another write would get another time, if the last was a moment ago.
    pub(crate) fn settle(&self) {
        let age = self.then.modified().ok().and_then(|time| time.elapsed().ok());
        if let Some(rest) = age.and_then(|age| TICK.checked_sub(age)) {
            std::thread::sleep(rest);
        }
    }

    /// Fails if `file` has been written to. A write sets the time before it changes the bytes, so
    /// whatever was read before a check that passes is the old content.
    pub(crate) fn check(&self, file: &File) -> io::Result<()> {
        let now = file.metadata()?;
        let is_same =
            (now.len(), now.modified().ok()) == (self.then.len(), self.then.modified().ok());
        if is_same && !self.is_backdated(&now) { Ok(()) } else { Err(changed()) }
    }

    /// `cp -p` sets the time of writing back. The time of the last change still shows that, unless
    /// a new name, link, mode or owner explains it.
    #[cfg(unix)]
    fn is_backdated(&self, now: &Metadata) -> bool {
        use std::os::unix::fs::MetadataExt;

        let status =
            |of: &Metadata| (of.dev(), of.ino(), of.nlink(), of.mode(), of.uid(), of.gid());
        (now.ctime(), now.ctime_nsec()) != (self.then.ctime(), self.then.ctime_nsec())
            && self.path.metadata().is_ok_and(|named| status(&named) == status(&self.then))
    }

    #[cfg(not(unix))]
    fn is_backdated(&self, _: &Metadata) -> bool {
        false
    }
}

pub(crate) fn changed() -> io::Error {
    io::Error::other("the file changed while it was read")
}
