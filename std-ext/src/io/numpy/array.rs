//! One `.npy` array: its header, and its elements in the order of the file.

use std::fmt;

use super::MAGIC;
use super::dtype::Dtype;
use crate::internal::Wide;
use crate::io::import::Naturals;
use crate::io::source::plain_file::PlainFile;
use crate::io::source::stored_arrays::StoredArray;
use crate::mtx::{Cause, Field};
use crate::{FileError, FileErrorKind, Settings};

/// numpy's own limit is 10,000 bytes.
const LONGEST_HEADER: u64 = 1 << 16;
/// A multiple of the size of every number.
const CHUNK: u64 = 64 << 10;

/// An array that is known to fill its file exactly. A clone goes on from the same element.
#[derive(Clone, Debug)]
pub(super) struct Array {
    /// What errors call it: its path in an archive, or nothing.
    name: String,
    pub(super) shape: Vec<u64>,
    pub(super) len: u64,
    pub(super) is_by_columns: bool,
    dtype: Dtype,
    file: PlainFile,
    buffer: Vec<u8>,
    taken: usize,
    settings: Settings,
}

impl Array {
    pub(super) fn open(
        mut file: PlainFile,
        name: &str,
        settings: &Settings,
    ) -> Result<Self, FileError> {
        let size = file.len();
        let cut = || malformed(name, size, "the file is cut short");
        let mut start = [0; 12];
        file.fill_from(0, &mut start).map_err(|_| cut())?;
        let (text_start, text_len) = match start.strip_prefix(MAGIC) {
            Some(&[1, _, a, b, ..]) => (10, u16::from_le_bytes([a, b]).into()),
            Some(&[2 | 3, _, a, b, c, d]) => (12, u64::from(u32::from_le_bytes([a, b, c, d]))),
            _ => return Err(malformed(name, 0, "this is no .npy file of version 1, 2 or 3")),
        };
        let mut text = vec![0; text_len.min(LONGEST_HEADER) as usize];
        file.fill_from(text_start, &mut text).map_err(|_| cut())?;
        let (dtype, is_by_columns, shape) = parse_header(&String::from_utf8_lossy(&text))
            .map_err(|reason| malformed(name, text_start, reason))?;

        file.position = text_start + text_len;
        let len = shape.iter().fold(1u64, |len, &size| len.saturating_mul(size));
        match len.saturating_mul(dtype.size as u64).saturating_add(file.position) {
            end if end > size => return Err(cut()),
            end if end < size => return Err(malformed(name, end, "more follows the array")),
            _ => {}
        }
        let (name, buffer, settings) = (name.into(), Vec::new(), settings.clone());
        Ok(Self { name, shape, len, is_by_columns, dtype, file, buffer, taken: 0, settings })
    }

    pub(super) fn field(&self) -> Result<Field, FileError> {
        self.dtype.field().ok_or_else(|| self.fault("the array holds text, not numbers"))
    }

    /// An array of which nothing has been taken, if its numbers can be copied.
    pub(super) fn stored(&self) -> Option<StoredArray> {
        let (file, start) = (self.file.clone(), self.file.position);
        Some(StoredArray { file, start, len: self.len, number: self.dtype.number_type()? })
    }

    fn element(&mut self) -> Result<&[u8], FileError> {
        if self.taken == self.buffer.len() {
            let len = self.file.bytes_left().min(CHUNK) as usize;
            if len == 0 {
                return Err(self.fault("the array is too short"));
            }
            self.buffer.resize(len, 0);
            self.file.fill_from(self.file.position, &mut self.buffer)?;
            self.file.pass(len, &self.settings);
            self.taken = 0;
        }
        self.taken += self.dtype.size;
        Ok(&self.buffer[self.taken - self.dtype.size..self.taken])
    }

    /// The next element of an array with a [`field`](Self::field).
    pub(super) fn next_value(&mut self) -> Result<[Wide; 2], FileError> {
        let dtype = self.dtype;
        Ok(dtype.decode(self.element()?))
    }

    /// The ASCII letters of the next element.
    #[cfg(feature = "zip")]
    pub(super) fn next_text(&mut self) -> Result<Vec<u8>, FileError> {
        Ok(self.element()?.iter().copied().filter(|&byte| byte != 0).collect())
    }

    /// The error for the latest element.
    pub(super) fn fault(&self, reason: impl fmt::Display) -> FileError {
        let next = self.file.position - (self.buffer.len() - self.taken) as u64;
        let latest = if self.taken > 0 { next - self.dtype.size as u64 } else { next };
        malformed(&self.name, latest, reason)
    }

    /// The error for the latest value, which a type does not hold.
    pub(super) fn refuse(&self, cause: Cause) -> FileError {
        self.fault(cause.to_string().replace("the word", "the value"))
    }
}

impl Naturals for Array {
    fn next(&mut self) -> Result<u64, FileError> {
        let dtype = self.dtype;
        if !matches!(dtype.kind, b'i' | b'u') {
            return Err(self.fault("the array must hold integers"));
        }
        match dtype.decode_part(self.element()?) {
            Wide::Integer(whole @ 0..) => Ok(whole as u64),
            _ => Err(self.fault("the number is negative")),
        }
    }

    fn malformed(&self, reason: String) -> FileError {
        self.fault(reason)
    }
}

fn malformed(name: &str, offset: u64, reason: impl fmt::Display) -> FileError {
    let of = if name.is_empty() { "" } else { " of " };
    FileErrorKind::Malformed(format!("byte {offset}{of}{name}: {reason}")).into()
}

/// Reads a dictionary such as `{'descr': '<f8', 'fortran_order': False, 'shape': (6, 8), }`.
fn parse_header(text: &str) -> Result<(Dtype, bool, Vec<u64>), &'static str> {
    const DAMAGED: &str = "the header does not give a type, an order and a shape";
    let text = text.replace('"', "'").replace(' ', "");
    let after = |key: &str| text.split_once(key).map(|(_, rest)| rest).ok_or(DAMAGED);
    let name = after("'descr':")?.strip_prefix('\'').and_then(|rest| rest.split('\'').next());
    let dtype = match name {
        Some("|O") => return Err("the array holds pickled objects; save a sparse matrix with `scipy.sparse.save_npz`"),
        name => name.and_then(Dtype::parse).ok_or(
            "only booleans, integers and floats of up to 64 bits are read; convert the array with `astype`",
        )?,
    };
    let is_by_columns = match after("'fortran_order':")? {
        rest if rest.starts_with("True") => true,
        rest if rest.starts_with("False") => false,
        _ => return Err(DAMAGED),
    };
    let (sizes, _) = after("'shape':(")?.split_once(')').ok_or(DAMAGED)?;
    // Python 2 marks long integers.
    let sizes = sizes.split_terminator(',').map(|size| size.trim_end_matches('L').parse());
    Ok((dtype, is_by_columns, sizes.collect::<Result<_, _>>().map_err(|_| DAMAGED)?))
}
