//! Writes a tensor entry by entry.

use super::Form;
use crate::Value;
use crate::mtx::{Mismatch, WriteError};
use crate::scalar::cast::Cast;
use crate::scalar::part::Part;
use crate::text::{LINE_BYTES, Line};

/// Writes a file to a sink, with the shortest digits that read back exactly.
///
/// ```
/// use sparsely_core::tns::{Form, Writer};
///
/// let mut text = Vec::new();
/// let sink = |bytes: &[u8]| std::io::Write::write_all(&mut text, bytes);
/// let mut writer = Writer::new(Form::Extended, &[2, 3, 4], 1, b"", sink)?;
/// writer.entry(&[0, 2, 1], 0.5f32)?;
/// writer.finish()?;
/// assert_eq!(text, b"3 1\n2 3 4\n1 3 2 0.5\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[must_use = "a file is whole only after `finish`"]
pub struct Writer<'a, S> {
    sink: S,
    form: Form,
    shape: &'a [u64],
    entries: u64,
    written: u64,
}

impl<'a, E, S: FnMut(&[u8]) -> Result<(), E>> Writer<'a, S> {
    /// Starts a file of `entries` entries. Each line of `comments` gets its `#`.
    ///
    /// # Errors
    /// The sink fails, or the form cannot hold the tensor: it has no dimension, or is plain and
    /// has no entry.
    pub fn new(
        form: Form,
        shape: &'a [u64],
        entries: u64,
        comments: &[u8],
        sink: S,
    ) -> Result<Self, WriteError<E>> {
        let mut writer = Self { sink, form, shape, entries, written: 0 };
        if shape.is_empty() || (form == Form::Plain && entries == 0) {
            return Err(writer.mismatch(Mismatch::Count));
        }
        let lines = comments.split(|byte| matches!(byte, b'\n' | b'\r'));
        for line in lines.filter(|line| !line.is_empty()) {
            [b"#", line, b"\n"].into_iter().try_for_each(|piece| writer.put(piece))?;
        }
        if form == Form::Extended {
            writer.naturals([shape.len() as u64, entries].into_iter(), b'\n')?;
            writer.naturals(shape.iter().copied(), b'\n')?;
        }
        Ok(writer)
    }

    /// Writes an entry, whose coordinates count from zero.
    ///
    /// # Errors
    /// The sink fails, or the entry is one too many, lies outside, or is complex in a plain file.
    pub fn entry<T: Value>(&mut self, coordinates: &[u64], value: T) -> Result<(), WriteError<E>> {
        let inside = coordinates.iter().zip(self.shape).all(|(index, size)| index < size);
        if self.written == self.entries {
            return Err(self.mismatch(Mismatch::Count));
        } else if coordinates.len() != self.shape.len() || !inside {
            return Err(self.mismatch(Mismatch::Position));
        } else if T::COMPLEX && self.form == Form::Plain {
            return Err(self.mismatch(Mismatch::Field));
        }
        self.naturals(coordinates.iter().map(|index| index + 1), b' ')?;
        let mut buffer = [0; LINE_BYTES];
        let mut line = Line::new(&mut buffer);
        let (re, im) = value.parts();
        re.print(&mut line);
        if T::COMPLEX {
            line.byte(b' ');
            im.print(&mut line);
        }
        // A decimal point in the first value marks the values as floats, and keeps a line of two
        // numbers from being read as a header.
        let needs_point = T::Part::FLOAT || (self.form == Form::Plain && self.shape.len() == 1);
        let is_whole = || line.as_bytes().iter().all(|byte| matches!(byte, b'0'..=b'9' | b'-'));
        if self.written == 0 && needs_point && is_whole() {
            line.text(b".0");
        }
        line.byte(b'\n');
        self.written += 1;
        self.put(line.as_bytes())
    }

    /// Ends the file.
    ///
    /// # Errors
    /// Entries are missing.
    pub fn finish(self) -> Result<(), WriteError<E>> {
        if self.written == self.entries { Ok(()) } else { Err(self.mismatch(Mismatch::Count)) }
    }

    fn naturals(
        &mut self,
        mut naturals: impl ExactSizeIterator<Item = u64>,
        end: u8,
    ) -> Result<(), WriteError<E>> {
        let mut buffer = [0; LINE_BYTES];
        while let Some(natural) = naturals.next() {
            let mut line = Line::new(&mut buffer);
            line.natural(natural);
            line.byte(if naturals.len() == 0 { end } else { b' ' });
            self.put(line.as_bytes())?;
        }
        Ok(())
    }

    fn put(&mut self, bytes: &[u8]) -> Result<(), WriteError<E>> {
        (self.sink)(bytes).map_err(WriteError::Sink)
    }

    fn mismatch(&self, mismatch: Mismatch) -> WriteError<E> {
        WriteError::Mismatch { entry: self.written, mismatch }
    }
}
