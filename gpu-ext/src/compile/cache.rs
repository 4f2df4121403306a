//! Compiled kernels on disk, one file each. Whatever goes wrong on reading is a miss.
//!
//! A file holds [`MAGIC`], the SHA-256 of its key and of all that follows, the compiler's version
//! on one line, and the code.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use sha2::{Digest, Sha256};

use crate::host::write_file;

const MAGIC: &[u8] = b"sparsely kernel 1\n";
/// Far above any kernel, so that a stray file is not read to its end.
const LARGEST: u64 = 64 << 20;

/// A digest of everything but the compiler that decides a kernel's code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key([u8; 32]);

impl Key {
    /// Each part enters with its length, so that no two lists give the same bytes.
    pub fn of<'a>(parts: impl IntoIterator<Item = &'a str>) -> Self {
        let mut digest = Sha256::new();
        for part in parts {
            digest.update((part.len() as u64).to_le_bytes());
            digest.update(part);
        }
        Self(digest.finalize().into())
    }

    fn path(&self, folder: &Path) -> PathBuf {
        folder.join(self.0.map(|byte| format!("{byte:02x}")).concat() + ".kernel")
    }

    /// With the key in it, a sound entry under another's name fails as well.
    fn checksum(&self, body: &[u8]) -> [u8; 32] {
        Sha256::new().chain_update(self.0).chain_update(body).finalize().into()
    }
}

/// A kernel's code, and what made it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The compiler's name and version, on one line.
    pub compiler: String,
    /// The machine code.
    pub code: Vec<u8>,
}

impl Entry {
    /// The contents of its file.
    pub fn encode(&self, key: Key) -> Vec<u8> {
        let body = [self.compiler.as_bytes(), b"\n", &self.code].concat();
        [MAGIC, &key.checksum(&body), &body].concat()
    }

    /// The entry in a file, if it is whole and was written for `key`.
    pub fn decode(bytes: &[u8], key: Key) -> Option<Self> {
        let (checksum, body) = bytes.strip_prefix(MAGIC)?.split_first_chunk()?;
        if *checksum != key.checksum(body) {
            return None;
        }
        let mut parts = body.splitn(2, |&byte| byte == b'\n');
        let compiler = str::from_utf8(parts.next()?).ok()?.to_owned();
        Some(Self { compiler, code: parts.next()?.to_vec() })
    }

    pub(super) fn load(folder: &Path, key: Key) -> Option<Self> {
        let path = key.path(folder);
        // Opening a pipe would block.
        let file = path.is_file().then(|| File::open(path))?.ok()?;
        let mut bytes = Vec::new();
        file.take(LARGEST).read_to_end(&mut bytes).ok()?;
        Self::decode(&bytes, key)
    }

    /// Writes a private file and renames it, so that readers see all of an entry or none of it.
    /// Of racing writers the last wins. The checksum covers what a crash could leave unsynced.
    pub(super) fn store(&self, folder: &Path, key: Key) -> io::Result<()> {
        fs::create_dir_all(folder)?;
        write_file(&key.path(folder), |file| file.write_all(&self.encode(key)))
    }
}

/// A name that no other call, in this process or another on the machine, is using.
pub(super) fn unique_name() -> String {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    format!("sparsely-{}-{}", std::process::id(), NEXT.fetch_add(1, Ordering::Relaxed))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry() -> Entry {
        Entry { compiler: "NVRTC 13.0".into(), code: b"\x7fELF\n\0\xff".to_vec() }
    }

    #[test]
    fn the_parts_of_a_key_cannot_run_together() {
        assert_ne!(Key::of(["ab", "c"]), Key::of(["a", "bc"]));
        assert_ne!(Key::of(["a", ""]), Key::of(["a"]));
    }

    #[test]
    fn any_damage_and_any_other_key_are_a_miss() {
        let key = Key::of(["a"]);
        let bytes = entry().encode(key);
        assert_eq!(Entry::decode(&bytes, key), Some(entry()));
        assert_eq!(Entry::decode(&bytes, Key::of(["b"])), None);
        assert_eq!(Entry::decode(&[&bytes[..], b"x"].concat(), key), None);
        for at in 0..bytes.len() {
            let mut flipped = bytes.clone();
            flipped[at] ^= 1;
            assert_eq!(Entry::decode(&flipped, key), None);
            assert_eq!(Entry::decode(&bytes[..at], key), None);
        }
    }

    #[test]
    fn a_reader_never_misses_while_writers_race() {
        let (folder, key) = (tempfile::tempdir().unwrap(), Key::of(["a"]));
        let large = Entry { code: vec![7; 20_000], ..entry() };
        large.store(folder.path(), key).unwrap();
        std::thread::scope(|scope| {
            for _ in 0..3 {
                scope.spawn(|| (0..20).for_each(|_| large.store(folder.path(), key).unwrap()));
            }
            (0..60).for_each(|_| assert_eq!(Entry::load(folder.path(), key).unwrap(), large));
        });
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_failed_write_leaves_nothing_behind() {
        let (folder, key) = (tempfile::tempdir().unwrap(), Key::of(["a"]));
        fs::create_dir(key.path(folder.path())).unwrap();
        assert!(entry().store(folder.path(), key).is_err());
        assert_eq!(Entry::load(folder.path(), key), None);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
