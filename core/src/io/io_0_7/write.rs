//! From a matrix to a stream of bytes, a line at a time.

use crate::matrix::symmetry::has_both_sides;
use crate::mtx::writer::print_entry;
use crate::mtx::{Field, Header, Mismatch, WriteError, Writer};
use crate::text::{LINE_BYTES, Line};
use crate::{Entry, Matrix, Pattern, Storage, Symmetry, Value};

/// Writes the stored entries of `matrix` as a `coordinate` file that reads back exactly, and
/// flushes `sink`. With a `symmetry`, they are one triangle and stand for their mirror images too.
///
/// # Errors
/// The sink fails or takes nothing, or the matrix cannot have that symmetry, or has entries on
/// both sides of the diagonal.
pub fn write<W: embedded_io::Write>(
    mut sink: W,
    matrix: &Matrix<impl Pattern, impl Storage<Item: Value>>,
    symmetry: Symmetry,
) -> Result<(), WriteError<W::Error>> {
    let mut text = Text::new(matrix.shape(), matrix.entries(), symmetry)?;
    while let Some(bytes) = text.pending()? {
        let len = sink.write(bytes).map_err(WriteError::Sink)?;
        text.advance(len)?;
    }
    sink.flush().map_err(WriteError::Sink)
}

/// [`write()`], to an async sink.
///
/// # Errors
/// As [`write()`].
#[cfg(feature = "embedded-io-async-0_7")]
pub async fn write_async<W: embedded_io_async::Write>(
    mut sink: W,
    matrix: &Matrix<impl Pattern, impl Storage<Item: Value>>,
    symmetry: Symmetry,
) -> Result<(), WriteError<W::Error>> {
    let mut text = Text::new(matrix.shape(), matrix.entries(), symmetry)?;
    while let Some(bytes) = text.pending()? {
        let len = sink.write(bytes).await.map_err(WriteError::Sink)?;
        text.advance(len)?;
    }
    sink.flush().await.map_err(WriteError::Sink)
}

/// A file that is printed as it is sent. The traits' own `write_all` can panic.
struct Text<Entries> {
    header: Header,
    entries: Entries,
    printed: u64,
    line: [u8; LINE_BYTES],
    unsent: core::ops::Range<usize>,
}

impl<T: Value, Entries: Iterator<Item = Entry<T>> + Clone> Text<Entries> {
    fn new<E>(
        (rows, cols): (usize, usize),
        entries: Entries,
        symmetry: Symmetry,
    ) -> Result<Self, WriteError<E>> {
        let (field, count) = entries.clone().fold((Field::of::<T>(), 0), |(field, count), at| {
            (field.widened_for(at.value), count + 1)
        });
        let header = Header::coordinate(field, symmetry, (rows as u64, cols as u64), count)
            .ok()
            .filter(|_| symmetry == Symmetry::General || !has_both_sides(entries.clone()))
            .ok_or(WriteError::Mismatch { entry: 0, mismatch: Mismatch::Symmetry })?;

        // The longest banner and the longest size line fit one line's room together.
        let mut line = [0; LINE_BYTES];
        let mut start = Line::new(&mut line);
        let sink = |bytes: &[u8]| {
            start.text(bytes);
            Ok(())
        };
        Writer::new(header, sink)?.end_header()?;
        let unsent = 0..start.as_bytes().len();
        Ok(Self { header, entries, printed: 0, line, unsent })
    }

    /// The next bytes to send, if there are any.
    fn pending<E>(&mut self) -> Result<Option<&[u8]>, WriteError<E>> {
        if self.unsent.is_empty() {
            let Some(Entry { row, col, value }) = self.entries.next() else { return Ok(None) };
            let mut line = Line::new(&mut self.line);
            print_entry(&self.header, Entry { row: row as u64, col: col as u64, value }, &mut line)
                .map_err(|mismatch| WriteError::Mismatch { entry: self.printed, mismatch })?;
            (self.unsent, self.printed) = (0..line.as_bytes().len(), self.printed + 1);
        }
        Ok(self.line.get(self.unsent.clone()))
    }

    fn advance<E>(&mut self, sent: usize) -> Result<(), WriteError<E>> {
        self.unsent.start = self.unsent.start.saturating_add(sent);
        if sent == 0 { Err(WriteError::Stalled) } else { Ok(()) }
    }
}
