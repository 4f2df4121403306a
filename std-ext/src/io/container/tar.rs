//! Walks a tar archive as a stream that owns its source.

use std::io::{self, Read};
use std::ops::Range;

use super::Container;
use crate::io::source::input::Input;

const TAR_BLOCK: usize = 512;
/// The limit on one member's long name and pax attributes. More is treated as damage.
const LONGEST_METADATA: u64 = 1 << 20;

/// Whether `start` opens with a header block whose checksum is right.
pub(super) fn is_header(start: &[u8]) -> bool {
    start.get(..TAR_BLOCK).map(tar::Header::from_byte_slice).is_some_and(|header| {
        let mut summed = header.clone();
        summed.set_cksum();
        header.cksum().is_ok_and(|stated| summed.cksum().is_ok_and(|sum| sum == stated))
    })
}

/// A file or a link in an archive.
#[derive(Clone, Debug, Default)]
pub(super) struct Member {
    pub(super) path: String,
    /// For a link, the path in the archive that it leads to.
    pub(super) target: Option<String>,
    /// Whether it is stored without its holes, as by `tar --sparse`.
    pub(super) has_holes: bool,
    /// Where its data lies in the archive.
    pub(super) data: Range<u64>,
}

impl Member {
    /// What `entry` is, unless it is a folder or the like, and the bytes that follow its header.
    fn of(entry: &tar::Entry<'_, impl Read>) -> io::Result<(Option<Self>, u64)> {
        use tar::EntryType::*;

        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let path = text(&entry.path_bytes()).trim_start_matches("./").to_owned();
        let link = text(&entry.link_name_bytes().unwrap_or_default());
        let (target, has_holes, size) = match entry.header().entry_type() {
            Regular | Continuous => (None, false, entry.size()),
            GNUSparse => (None, true, entry.header().entry_size()?),
            Link => (Some(link.trim_start_matches("./").into()), false, 0),
            Symlink => (Some(resolve(&path, &link)), false, 0),
            Directory | Char | Block | Fifo => return Ok((None, 0)),
            _ => return Ok((None, entry.size())),
        };
        Ok((Some(Self { path, target, has_holes, data: 0..0 }), size))
    }
}

/// Where a symbolic link at `path` leads.
fn resolve(path: &str, link: &str) -> String {
    if link.starts_with('/') {
        return link.into();
    }
    let mut parts: Vec<_> = path.split('/').collect();
    parts.pop();
    for part in link.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// An archive, which reads as the data of its current member.
pub(super) struct Archive<'a> {
    input: Input<'a>,
    offset: u64,
    left: u64,
    /// Whether an error came from the source of the bytes, not from a damaged header.
    has_failed: bool,
}

impl<'a> Archive<'a> {
    pub(super) fn new(input: Input<'a>) -> Self {
        Self { input, offset: 0, left: 0, has_failed: false }
    }

    /// Moves to the next file or link, or reads to the end of the stream.
    pub(super) fn next_member(&mut self) -> io::Result<Option<Member>> {
        loop {
            self.skip_data()?;
            self.left = self.offset.wrapping_neg() % TAR_BLOCK as u64;
            io::copy(self, &mut io::sink())?;
            let start = self.offset;
            let described = self.read_header().map_err(|error| match self.has_failed {
                true => error,
                false if self.left == 0 => Container::Tar.damaged(start, &"a name is too long"),
                false => Container::Tar.damaged(start, &error),
            })?;
            let Some((member, size)) = described else { return self.finish(start).map(|()| None) };
            self.left = size;
            if let Some(member) = member {
                return Ok(Some(Member {
                    data: self.offset..self.offset.saturating_add(size),
                    ..member
                }));
            }
        }
    }

    fn skip_data(&mut self) -> io::Result<()> {
        if let Input::File(file) = &mut self.input {
            let len = self.left.min(file.bytes_left());
            (file.position, self.offset, self.left) =
                (file.position + len, self.offset + len, self.left - len);
        }
        io::copy(self, &mut io::sink()).map(drop)
    }

    /// An entry of the `tar` crate borrows its archive, so each header gets an archive of its own.
    fn read_header(&mut self) -> io::Result<Option<(Option<Member>, u64)>> {
        (self.left, self.has_failed) = (LONGEST_METADATA, false);
        let mut archive = tar::Archive::new(self);
        archive.entries()?.next().map(|entry| Member::of(&entry?)).transpose()
    }

    /// Checks what follows a blank header.
    fn finish(&mut self, start: u64) -> io::Result<()> {
        let mut block = [0; TAR_BLOCK];
        self.left = TAR_BLOCK as u64;
        self.read_exact(&mut block)?;
        if block != [0; TAR_BLOCK] {
            return Err(Container::Tar.damaged(start, &"a header is blank"));
        }
        // A compressed archive's checksum comes last.
        io::copy(self.input.reader(), &mut io::sink()).map(drop)
    }
}

impl Read for Archive<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.has_failed = true;
        let len = self.input.reader().take(self.left).read(buffer)?;
        if len == 0 && self.left > 0 && !buffer.is_empty() {
            return Err(Container::Tar.cut_short(self.offset));
        }
        (self.offset, self.left) = (self.offset + len as u64, self.left - len as u64);
        self.has_failed = false;
        Ok(len)
    }
}
