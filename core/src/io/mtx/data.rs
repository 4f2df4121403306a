//! The lines that hold entries.

use super::error::Fault;
use super::rounding::read_rounded;
use super::{
    Cause, Event, Field, Header, Layout, ParseOptions, Place, Positions, Warning, WarningKind,
};
use crate::text::read_natural;
use crate::{Entry, Symmetry, Value};

/// What a run of whole lines adds to a parser's state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// The number of lines.
    pub lines: u64,
    /// The number of stored entries.
    pub entries: u64,
    /// Whether a file with a symmetry had an entry below the diagonal.
    pub below: bool,
    /// Whether it had one above.
    pub above: bool,
    /// Whether a Hermitian diagonal had an imaginary part.
    pub imaginary_diagonal: bool,
}

impl Tally {
    /// Both runs together.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        Self {
            lines: self.lines.saturating_add(other.lines),
            entries: self.entries.saturating_add(other.entries),
            below: self.below | other.below,
            above: self.above | other.above,
            imaginary_diagonal: self.imaginary_diagonal | other.imaginary_diagonal,
        }
    }
}

type Step<T> = Result<Option<Event<'static, T>>, Fault>;

/// Reads entries word by word. One is given out once its line is known to be right.
#[derive(Clone, Debug)]
pub(super) struct Data<T: Value> {
    pub(super) header: Header,
    options: ParseOptions,
    pub(super) tally: Tally,
    positions: Positions,
    /// The words of the current entry so far, extra ones included.
    words: u64,
    indices: [u64; 2],
    parts: [T::Part; 2],
    /// Where the current entry starts, or else the first extra word or surplus entry.
    mark: Place,
    /// The entry to give next: a mirror image, or an entry whose warning came first.
    pub(super) held: Option<Entry<T, u64>>,
}

impl<T: Value> Data<T> {
    pub(super) fn new(header: Header, options: ParseOptions) -> Result<Self, Cause> {
        if header.field() == Field::Complex && !T::COMPLEX {
            return Err(Cause::ComplexForReal { target: T::NAME });
        }
        Ok(Self {
            header,
            options,
            tally: Tally::default(),
            positions: header.positions(),
            words: 0,
            indices: [0; 2],
            parts: [Value::ONE, Value::ZERO],
            mark: Place::START,
            held: None,
        })
    }

    fn index_count(&self) -> u64 {
        self.header.indices_per_entry() as u64
    }

    fn word_count(&self) -> u64 {
        self.index_count() + self.header.field().numbers() as u64
    }

    /// Whether line ends can be ignored, because the order of the values is unambiguous.
    fn is_one_lane(&self) -> bool {
        let (rows, cols) = self.header.shape();
        self.header.layout() == Layout::Array && (rows == 1 || cols == 1)
    }

    pub(super) fn is_complete(&self) -> bool {
        self.tally.entries >= self.header.entries()
    }

    pub(super) fn word(&mut self, word: &[u8], place: Place) -> Step<T> {
        let position = self.words;
        self.words += 1;
        if self.is_complete() {
            self.count_surplus(position, place);
        } else if position < self.word_count() {
            if position == 0 {
                self.mark = place;
            }
            self.number(position, word).map_err(|cause| cause.at(place))?;
            if self.is_one_lane() && self.words == self.word_count() {
                return self.entry();
            }
        } else if self.header.layout() == Layout::Array {
            return Err(Cause::SeveralValues.at(place));
        } else if position == self.word_count() && !self.options.ignore_extra_columns {
            self.mark = place;
        }
        Ok(None)
    }

    /// Surplus entries are only counted, so that the error can give both counts.
    fn count_surplus(&mut self, position: u64, place: Place) {
        if position == 0 {
            if self.tally.entries == self.header.entries() {
                self.mark = place;
            }
            self.tally.entries = self.tally.entries.saturating_add(1);
        }
        if self.is_one_lane() && self.words == self.word_count() {
            self.words = 0;
        }
    }

    fn number(&mut self, position: u64, word: &[u8]) -> Result<(), Cause> {
        if let Some(part) = position.checked_sub(self.index_count()) {
            let is_real = self.header.field() != Field::Integer;
            self.parts[usize::from(part > 0)] =
                read_rounded::<T>(self.options.rounding, word, is_real)?;
            return Ok(());
        }
        let is_column = position > 0;
        let limit = if is_column { self.header.shape().1 } else { self.header.shape().0 };
        let outside = Cause::IndexOutside { is_column, limit };
        let index = read_natural(word).map_err(|fault| Cause::of_index(fault, outside))?;
        let index = index.checked_sub(self.options.index_base as u64).ok_or(Cause::ZeroIndex)?;
        self.indices[usize::from(is_column)] = index;
        if index < limit { Ok(()) } else { Err(outside) }
    }

    pub(super) fn end_line(&mut self, place: Place) -> Step<T> {
        let (expected, found) = (self.word_count(), self.words);
        if found == 0 || self.is_complete() {
            self.words = 0;
            Ok(None)
        } else if found < expected {
            Err(Cause::FieldCount { expected, found }.at(place))
        } else if found > expected && !self.options.ignore_extra_columns {
            Err(Cause::FieldCount { expected, found }.at(self.mark))
        } else {
            self.entry()
        }
    }

    /// Padding ends a line, and only the last.
    pub(super) fn padding(&mut self, place: Place) -> Step<T> {
        let is_whole = self.words >= self.word_count();
        if self.tally.entries.saturating_add(is_whole.into()) < self.header.entries() {
            return Err(Cause::EarlyPadding.at(place));
        }
        self.end_line(place)
    }

    fn entry(&mut self) -> Step<T> {
        self.words = 0;
        self.tally.entries += 1;
        let (row, col) = match self.header.layout() {
            Layout::Coordinate => self.indices.into(),
            Layout::Array => self.positions.next().unwrap_or_default(),
        };
        let [re, im] = self.parts;
        let entry = Entry { row, col, value: T::from_parts(re, im) };
        let symmetry = self.header.symmetry();
        if symmetry == Symmetry::General {
            return Ok(Some(Event::Entry(entry)));
        }

        if row != col {
            self.tally.below |= row > col;
            self.tally.above |= row < col;
            if self.may_store_pairs_twice(self.tally) {
                return Err(Cause::SecondSide.at(self.mark));
            } else if self.options.expand {
                let too_large = Cause::MirrorOutOfRange { target: T::NAME }.at(self.mark);
                let value = symmetry.mirror(entry.value).ok_or(too_large)?;
                self.held = Some(Entry { row: col, col: row, value });
            }
        } else if !symmetry.allows_on_diagonal(entry.value) {
            return Err(Cause::SkewDiagonal.at(self.mark));
        } else if symmetry == Symmetry::Hermitian
            && im != Value::ZERO
            && !core::mem::replace(&mut self.tally.imaginary_diagonal, true)
        {
            self.held = Some(entry);
            return Ok(Some(Event::Warning(Warning::new(
                WarningKind::ImaginaryDiagonal,
                self.mark,
            ))));
        }
        Ok(Some(Event::Entry(entry)))
    }

    fn may_store_pairs_twice(&self, tally: Tally) -> bool {
        tally.below && tally.above && self.options.expand && !self.options.trust_symmetry
    }

    /// The error for entries beyond the declared ones, if there are any.
    pub(super) fn surplus(&self) -> Result<(), Fault> {
        let (declared, found) = (self.header.entries(), self.tally.entries);
        if found > declared {
            Err(Cause::TooManyEntries { declared, found }.at(self.mark))
        } else {
            Ok(())
        }
    }

    pub(super) fn finish(&self, place: Place) -> Result<(), Fault> {
        let (declared, found) = (self.header.entries(), self.tally.entries);
        if found < declared {
            Err(Cause::TooFewEntries { declared, found }.at(place))
        } else {
            self.surplus()
        }
    }

    /// Takes in lines that were read elsewhere, unless reading them here would report something.
    pub(super) fn absorb(&mut self, tally: Tally) -> bool {
        let sum = self.tally.and(tally);
        // Only the position of a value shows whether it lies on an array's diagonal.
        let may_warn = tally.imaginary_diagonal
            || (self.header.layout(), self.header.symmetry())
                == (Layout::Array, Symmetry::Hermitian);
        let quiet = sum.entries <= self.header.entries()
            && !self.may_store_pairs_twice(sum)
            && (self.tally.imaginary_diagonal || !may_warn);
        if quiet {
            self.tally = sum;
            if self.header.layout() == Layout::Array {
                self.positions.pass(tally.entries);
            }
        }
        quiet
    }
}
