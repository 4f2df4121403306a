//! Writing a file so that a failure leaves the old one whole.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempPath;

/// The temporary files that have a name. The lock is also held over each step that a signal must
/// not cut short.
static UNFINISHED: Mutex<Vec<TempPath>> = Mutex::new(Vec::new());

fn unfinished() -> MutexGuard<'static, Vec<TempPath>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes the temporary files of all saves under way, for a program that is about to be ended by
/// a signal. Saves are paused until the result is dropped, and those under way then fail.
///
/// It takes a lock, so call it from a thread and not from a signal handler.
#[must_use = "hold it until the process ends"]
pub fn abandon_saves() -> impl Sized {
    let mut all = unfinished();
    all.clear();
    all
}

/// Calls `write` to fill a temporary file, which then takes the place of `path`.
///
/// A file that replaces another is synced first, and gets its owner, group and mode. If that cannot
/// be done, or the old file has other names, the finished content is copied into the old file.
/// Symbolic links are followed. Pipes and devices are written directly.
///
/// # Errors
/// `write` or the system fails. A regular file at `path` is then as it was, unless the system
/// failed while it overwrote bytes that the file had already.
pub fn write_file<E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    let mut output = Output::open(path)?;
    write(&mut output.file)?;
    Ok(output.commit()?)
}

struct Output {
    /// What is written to.
    file: File,
    /// Where `file` lies, if it is to be renamed.
    name: Option<TemporaryName>,
    target: PathBuf,
    /// The regular file that is there now.
    old: Option<Metadata>,
}

impl Output {
    fn open(path: &Path) -> io::Result<Self> {
        // Opening the old file asks whether it may be written, which renaming over it would not.
        let old = match OpenOptions::new().append(true).open(path) {
            Ok(file) => Some((file.metadata()?, file)),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let target = follow_links(path);
        let (file, name, old) = match (old, &target) {
            (None, None) => return Err(ErrorKind::NotFound.into()),
            (None, Some(target)) => {
                let (file, name) = TemporaryName::beside(target, 0o666)?;
                (file, Some(name), None)
            }
            (Some((metadata, old)), Some(target)) if metadata.is_file() => {
                let (file, name) = match TemporaryName::beside(target, 0o600) {
                    Ok((file, name)) => {
                        let name = can_replace(&file, &old, &metadata).then_some(name);
                        (file, name)
                    }
                    // The folder may be read-only although the file can be written.
                    Err(error) => (tempfile::tempfile().map_err(|_| error)?, None),
                };
                (file, name, Some(metadata))
            }
            (Some((_, file)), _) => (file, None, None),
        };
        Ok(Self { file, name, target: target.unwrap_or_default(), old })
    }

    fn commit(mut self) -> io::Result<()> {
        let Some(old) = self.old else {
            return self.name.map_or(Ok(()), |name| name.rename(&self.target));
        };
        if let Some(name) = self.name {
            self.file.set_permissions(old.permissions())?;
            self.file.sync_all()?;
            match name.rename(&self.target) {
                // A file that is mounted by itself, as in a container, cannot be replaced.
                Err(error) if error.kind() == ErrorKind::ResourceBusy => {}
                renamed => return renamed,
            }
        }
        let _uninterrupted = unfinished();
        overwrite(&mut OpenOptions::new().write(true).open(&self.target)?, &mut self.file)
    }
}

/// Gives `new` the owner and the group of `old`, and says whether a renaming would then lose nothing.
#[cfg(unix)]
fn can_replace(new: &File, old: &File, metadata: &Metadata) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};

    let owner = (metadata.uid(), metadata.gid());
    metadata.nlink() <= 1
        && !has_access_list(old)
        && (new.metadata().is_ok_and(|new| (new.uid(), new.gid()) == owner)
            || fchown(new, Some(owner.0), Some(owner.1)).is_ok())
}

#[cfg(not(unix))]
fn can_replace(_: &File, _: &File, _: &Metadata) -> bool {
    true
}

#[cfg(target_os = "linux")]
fn has_access_list(file: &File) -> bool {
    let (file, name) = (std::os::fd::AsRawFd::as_raw_fd(file), c"system.posix_acl_access");
    // SAFETY: the name ends in a zero, and with a size of zero the call writes nothing.
    unsafe { libc::fgetxattr(file, name.as_ptr(), std::ptr::null_mut(), 0) > 0 }
}

#[cfg(all(unix, not(target_os = "linux")))]
fn has_access_list(_: &File) -> bool {
    false
}

/// Copies `new` into `old`. The part past the old end goes first, so that a full disk shows while
/// the old content is still whole.
fn overwrite(old: &mut File, new: &mut File) -> io::Result<()> {
    let (before, len) = (old.metadata()?, new.metadata()?.len());
    let mut copy = |old: &mut File, start: u64, end: u64| {
        new.seek(SeekFrom::Start(start))?;
        old.seek(SeekFrom::Start(start))?;
        io::copy(&mut Read::take(&mut *new, end - start), old)?;
        old.sync_data()
    };
    let shared = before.len().min(len);
    // The error that led here matters more than one in undoing the growth.
    copy(old, shared, len).inspect_err(|_| _ = old.set_len(before.len()))?;
    copy(old, 0, shared)?;
    old.set_len(len)?;
    // Writing clears the set-ID bits, which only the owner may put back.
    _ = old.set_permissions(before.permissions());
    old.sync_all()
}

/// Where the links at `path` lead; `None` if through an open descriptor, as `/dev/stdout` does.
fn follow_links(path: &Path) -> Option<PathBuf> {
    let mut path = path.to_path_buf();
    // The system refuses longer chains, and has opened this one or found its end missing.
    for _ in 0..64 {
        let Ok(target) = fs::read_link(&path) else { break };
        path.pop();
        if path.canonicalize().is_ok_and(|folder| folder.starts_with("/proc")) {
            return None;
        }
        path.push(target);
    }
    Some(path)
}

/// A path among the [`UNFINISHED`]. Its file is removed unless it is renamed.
struct TemporaryName(PathBuf);

impl TemporaryName {
    #[cfg_attr(not(unix), expect(unused_variables, reason = "only Unix has modes"))]
    fn beside(target: &Path, mode: u32) -> io::Result<(File, Self)> {
        let mut options = OpenOptions::new();
        options.read(true).write(true).create_new(true);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
        let folder = target.parent().unwrap_or(target);
        let mut all = unfinished();
        // Opening the file here keeps its random name out of the error.
        let made = (tempfile::Builder::new().prefix(".sparsely-").suffix(".tmp"))
            .make_in(folder, |path| options.open(path));
        let (file, path) = made?.into_parts();
        let name = Self(path.to_path_buf());
        all.push(path);
        Ok((file, name))
    }

    fn take_from(&self, all: &mut Vec<TempPath>) -> Option<TempPath> {
        all.extract_if(.., |path| **path == *self.0).next()
    }

    fn rename(self, target: &Path) -> io::Result<()> {
        let mut all = unfinished();
        let path = self.take_from(&mut all).ok_or_else(|| io::Error::other("it was abandoned"))?;
        path.persist(target).map_err(|refused| refused.error)
    }
}

impl Drop for TemporaryName {
    fn drop(&mut self) {
        let mut all = unfinished();
        drop(self.take_from(&mut all));
    }
}
