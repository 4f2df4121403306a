//! One share of a file, for a program that runs on many machines.

use std::io;

use super::entry_stream::EntryStream;
use super::stored::Store;
use super::{Body, Reader};
use crate::build::triplets::Triplets;
use crate::descriptor::IndexBase;
use crate::io::mtx::TextStream;
use crate::io::source::input::Input;
use crate::io::source::plain_file::PlainFile;
use crate::mtx::{Cause, Header, Layout};
use crate::{CooPattern, CooVec, FileError, FileErrorKind, Index, Matrix, Symmetry, Value};

/// What [`Reader::part`] gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Part<T, I = u32> {
    /// The part's entries, in a matrix of the whole shape. All parts add up to the matrix.
    pub entries: CooVec<T, I>,
    /// What the caller must combine to know that the file is sound.
    pub tally: PartTally,
}

/// What one or more parts of a file store. Its fields are plain, to be sent between machines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PartTally {
    /// The number of entries, without their mirror images.
    pub stored: u64,
    /// Whether one of them lies below the diagonal.
    pub below: bool,
    /// Whether one lies above it.
    pub above: bool,
}

impl PartTally {
    /// Both together.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        let (below, above) = (self.below | other.below, self.above | other.above);
        Self { stored: self.stored.saturating_add(other.stored), below, above }
    }

    /// Checks the tally of all the parts against the file's header.
    ///
    /// # Errors
    /// The counts differ, or a file with a symmetry has entries on both sides of the diagonal.
    /// [`Reader::check`] can then tell whether a pair is stored twice.
    pub fn check(&self, header: &Header) -> Result<(), Cause> {
        let (declared, found) = (header.entries(), self.stored);
        if found < declared {
            Err(Cause::TooFewEntries { declared, found })
        } else if found > declared {
            Err(Cause::TooManyEntries { declared, found })
        } else if self.below && self.above && header.symmetry() != Symmetry::General {
            Err(Cause::SecondSide)
        } else {
            Ok(())
        }
    }
}

impl Reader<'_> {
    /// Reads part `number` of `count`, counted from zero, and nothing of the others.
    ///
    /// The parts of a file have about equal bytes, and every line is in exactly one of them. Only
    /// after a fault is the file read from its start, to give the first fault its true line.
    ///
    /// # Errors
    /// The source is not a plain Matrix Market coordinate file, or the part is refused. The
    /// options must not ask for a range, or to refuse duplicates.
    pub fn part<T: Value, I: Index>(
        self,
        number: u64,
        count: u64,
    ) -> Result<Part<T, I>, FileError> {
        self.named(|reader| {
            let whole = reader.reopener(reader.options.trust_symmetry(true));
            read_part(reader, number, count).or_else(|error| {
                if let (Some(_), Some(whole)) = (error.place(), whole) {
                    EntryStream::<T>::new(whole()?)?.drain(&mut |_| Ok(()))?;
                }
                Err(error)
            })
        })
    }
}

fn read_part<T: Value, I: Index>(
    reader: Reader<'_>,
    number: u64,
    count: u64,
) -> Result<Part<T, I>, FileError> {
    let refuse = |reason| Err(FileErrorKind::Unsuitable(reason).into());
    let not_plain = "only a plain Matrix Market coordinate file has parts";
    let Reader { body, header, selection, options, settings, .. } = reader;
    let Body::Text(mut preamble) = body else { return refuse(not_plain) };
    let (Input::File(file), Layout::Coordinate) = (&mut preamble.input, header.layout()) else {
        return refuse(not_plain);
    };
    if number >= count {
        return refuse("a part's number must be below the number of parts");
    } else if !selection.is_whole || options.refuse_duplicates {
        return refuse("a part can neither keep a range nor refuse duplicates");
    }
    let (start, end) = (file.position, end_of_data(file)?);
    let [from, to] = [number, number + 1].map(|number| {
        let share = u128::from(end - start) * u128::from(number) / u128::from(count);
        next_line(file, start + share as u64, end)
    });
    file.position = from?;
    file.end_at(to?);

    let mut store = Store::new(Layout::Coordinate, header.entries().saturating_mul(2), &settings);
    let mut tally = PartTally::default();
    let symmetry = if options.parse.get_expand() { header.symmetry() } else { Symmetry::General };
    let mirrors = symmetry != Symmetry::General;
    preamble.options = preamble.options.trust_symmetry(true);
    let read = TextStream::<T, I>::new(*preamble, mirrors, &settings)?.drain(&mut |batch| {
        for (row, col) in batch.stored_positions(mirrors) {
            tally = tally.and(PartTally { stored: 1, below: row > col, above: row < col });
        }
        store.append(batch)
    });
    match read.as_ref().map_err(FileError::kind) {
        // To the parser, a part is a file that ends early.
        Err(FileErrorKind::Parse(error))
            if matches!(error.cause(), Cause::TooFewEntries { .. }) => {}
        _ => read?,
    }
    store.entries.shrink();
    let Triplets { rows, cols, values } = selection.apply_operation(store.entries);
    let pattern =
        CooPattern::assume_valid(selection.shape_for::<I>()?, IndexBase::Zero, rows, cols);
    Ok(Part { entries: Matrix::new(pattern, values)?, tally })
}

const SCANNED: u64 = 4096;

/// The end of the file without trailing NUL or Ctrl-Z, which a parser accepts only after it has
/// seen every entry.
fn end_of_data(file: &PlainFile) -> io::Result<u64> {
    let mut end = file.len().max(file.position);
    while end > file.position {
        let start = end.saturating_sub(SCANNED).max(file.position);
        let mut bytes = vec![0; (end - start) as usize];
        file.fill_from(start, &mut bytes)?;
        match bytes.iter().rposition(|&byte| !matches!(byte, 0 | 0x1A | b'\t'..=b'\r' | b' ')) {
            Some(last) => return Ok(start + last as u64 + 1),
            None => end = start,
        }
    }
    Ok(end)
}

/// The first start of a line from `offset` on, or else `end`.
fn next_line(file: &PlainFile, mut offset: u64, end: u64) -> io::Result<u64> {
    while offset < end {
        let mut bytes = vec![0; SCANNED.min(end - offset) as usize];
        file.fill_from(offset - 1, &mut bytes)?;
        match memchr::memchr2(b'\n', b'\r', &bytes) {
            Some(at) => return Ok(offset + at as u64),
            None => offset += bytes.len() as u64,
        }
    }
    Ok(end)
}
