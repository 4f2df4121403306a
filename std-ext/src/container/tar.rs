//! Walks a tar archive as a stream: ustar, with GNU and pax names and sizes.

use std::io::{self, Read};

use super::Container;

pub(super) const BLOCK: usize = 512;
/// A longer name, or set of pax attributes, is taken for damage.
const LONGEST_METADATA: u64 = 1 << 20;

/// Whether `start` opens with a header block that adds up.
pub(super) fn is_header(start: &[u8]) -> bool {
    start.first_chunk::<BLOCK>().is_some_and(|block| {
        let byte = |(at, &byte)| u64::from(if (148..156).contains(&at) { b' ' } else { byte });
        number(&block[148..156]) == Some(block.iter().enumerate().map(byte).sum())
    })
}

/// An octal field, or GNU's binary one for members of 8 GiB and more.
fn number(field: &[u8]) -> Option<u64> {
    if let [0x80, digits @ ..] = field {
        return digits
            .iter()
            .try_fold(0u64, |n, &digit| Some(n.checked_mul(256)? | u64::from(digit)));
    }
    u64::from_str_radix(str::from_utf8(text(field)).ok()?.trim(), 8).ok()
}

fn text(field: &[u8]) -> &[u8] {
    field.split(|&byte| byte == 0).next().unwrap_or_default()
}

/// An archive, which reads as the data of its current member.
pub(super) struct Archive<R> {
    stream: R,
    offset: u64,
    left: u64,
}

impl<R: Read> Archive<R> {
    pub(super) fn new(stream: R) -> Self {
        Self { stream, offset: 0, left: 0 }
    }

    /// Moves to the next regular file and gives its path, or reads to the end of the stream.
    pub(super) fn next_member(&mut self) -> io::Result<Option<String>> {
        let (mut long_path, mut long_size) = (None, None);
        loop {
            io::copy(self, &mut io::sink())?;
            self.take_bytes(self.offset.wrapping_neg() % BLOCK as u64)?;
            let start = self.offset;
            let damaged = |what: &str| Container::Tar.damaged(start, &what);
            let block = self.take_bytes(BLOCK as u64)?;
            if block.iter().all(|&byte| byte == 0) {
                if self.take_bytes(BLOCK as u64)? != block {
                    return Err(damaged("a header is blank"));
                }
                // A compressed archive's checksum comes last.
                return io::copy(&mut self.stream, &mut io::sink()).map(|_| None);
            }
            let size = number(&block[124..136]).filter(|_| is_header(&block));
            let size = size.ok_or_else(|| damaged("a header is damaged"))?;
            match block[156] {
                b'L' | b'x' if size > LONGEST_METADATA => {
                    return Err(damaged("a name is too long"));
                }
                b'L' => long_path = Some(text(&self.take_bytes(size)?).to_vec()),
                b'x' => {
                    let records = self.take_bytes(size)?;
                    long_path = pax(&records, "path").map(<[u8]>::to_vec).or(long_path);
                    long_size = pax(&records, "size").and_then(decimal);
                }
                b'0' | b'7' | 0 => {
                    self.left = long_size.unwrap_or(size);
                    let path = long_path.unwrap_or_else(|| short_path(&block));
                    return Ok(Some(
                        String::from_utf8_lossy(&path).trim_start_matches("./").into(),
                    ));
                }
                b'g' | b'K' => self.left = size,
                b'1'..=b'6' => (long_path, long_size) = (None, None),
                _ => (self.left, long_path, long_size) = (long_size.unwrap_or(size), None, None),
            }
        }
    }

    fn take_bytes(&mut self, len: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.left = len;
        self.read_to_end(&mut bytes).map(|_| bytes)
    }
}

impl<R: Read> Read for Archive<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = (&mut self.stream).take(self.left).read(buffer)?;
        if len == 0 && self.left > 0 && !buffer.is_empty() {
            return Err(Container::Tar.cut_short(self.offset));
        }
        (self.offset, self.left) = (self.offset + len as u64, self.left - len as u64);
        Ok(len)
    }
}

fn short_path(block: &[u8]) -> Vec<u8> {
    match (&block[257..263], text(&block[345..500]), text(&block[..100])) {
        (b"ustar\0", folder @ [_, ..], name) => [folder, b"/", name].concat(),
        (_, _, name) => name.to_vec(),
    }
}

fn decimal(digits: &[u8]) -> Option<u64> {
    str::from_utf8(digits).ok()?.parse().ok()
}

/// The value of `key` among records of the form `LENGTH key=value\n`.
fn pax<'a>(mut records: &'a [u8], key: &str) -> Option<&'a [u8]> {
    loop {
        let blank = records.iter().position(|&byte| byte == b' ')?;
        let len = usize::try_from(decimal(&records[..blank])?).ok()?;
        let pair = records.split_off(..len)?.get(blank + 1..)?.strip_suffix(b"\n")?;
        if let Some([b'=', value @ ..]) = pair.strip_prefix(key.as_bytes()) {
            return Some(value);
        }
    }
}
