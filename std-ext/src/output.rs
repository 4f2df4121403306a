//! Writing a file so that a failure leaves the old one whole.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

/// Has `write` fill a temporary file, which then takes the place of `path`.
///
/// A file that replaces another is synced first, and inherits its permissions. Symbolic links are
/// followed. Pipes and devices are written directly.
///
/// # Errors
/// `write` or the system fails. A regular file at `path` is then as it was.
pub fn write_file<E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    // Opening the old file asks whether it may be written, which renaming over it would not.
    let old = match OpenOptions::new().append(true).open(path) {
        Ok(file) => Some((file.metadata()?, file)),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error.into()),
    };
    let target = follow_links(path);
    let permissions = match old {
        Some((metadata, mut file)) if !metadata.is_file() || target.is_none() => {
            return write(&mut file);
        }
        old => old.map(|(metadata, _)| metadata.permissions()),
    };
    let target = target.ok_or(io::Error::from(ErrorKind::NotFound))?;

    let (temporary, mut file) = Temporary::beside(&target)?;
    if let Some(permissions) = &permissions {
        file.set_permissions(permissions.clone())?;
    }
    write(&mut file)?;
    if permissions.is_some() {
        file.sync_all()?;
    }
    drop(file);
    Ok(temporary.rename(&target)?)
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

/// A file that is removed unless it is renamed.
struct Temporary(Option<PathBuf>);

impl Temporary {
    fn beside(target: &Path) -> io::Result<(Self, File)> {
        let mut attempt = 0u32;
        loop {
            let path =
                target.with_file_name(format!(".sparsely-{}-{attempt}.tmp", std::process::id()));
            match File::create_new(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => attempt += 1,
                created => return created.map(|file| (Self(Some(path)), file)),
            }
        }
    }

    fn rename(mut self, target: &Path) -> io::Result<()> {
        self.0.as_ref().map_or(Ok(()), |path| fs::rename(path, target))?;
        self.0 = None;
        Ok(())
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        if let Some(path) = &self.0 {
            // The error that led here matters more than this one.
            let _ = fs::remove_file(path);
        }
    }
}
