//! The lines that hold entries.

use super::rounding::read_rounded;
use super::{Cause, Field, Header, Layout, ParseOptions, Positions, Rounding};
use crate::scalar::value::Element;
use crate::text::{Tokenizer, read_index, read_value};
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

/// Reads one part of a value, given the rounding, the word and whether the file is of real numbers.
pub(super) type ReadPart<T> = fn(Rounding, &[u8], bool) -> Result<<T as Element>::Part, Cause>;

/// A function that keeps to `rounding`. Firmware that allows any then links none of the checks.
#[inline]
pub(super) const fn part_reader<T: Value>(rounding: Rounding) -> ReadPart<T> {
    match rounding {
        Rounding::Any => |_, word, is_real| read_value(word, is_real).map_err(Cause::of_value::<T>),
        _ => read_rounded::<T>,
    }
}

/// What the latest line has yet to give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Due {
    Nothing,
    Entry,
    /// The header, which follows any warning about its line.
    Header,
    /// A warning of an imaginary part on a Hermitian diagonal, and then the entry.
    WarningAndEntry,
    EntryAndMirror,
    Mirror,
}

/// Reads entries word by word. One becomes [due](Due) once its line is known to be right.
#[derive(Clone, Debug)]
pub(super) struct Data<T: Value> {
    pub(super) header: Header,
    /// The stored entries so far, surplus ones included.
    entries: u64,
    below: bool,
    above: bool,
    imaginary_diagonal: bool,
    /// The words of the current entry so far, extra ones included.
    words: usize,
    /// Those that an entry has.
    word_count: u8,
    /// Whether line ends can be ignored, because the order of the values is unambiguous.
    is_one_lane: bool,
    /// The row and the column of the latest entry.
    position: (u64, u64),
    parts: [T::Part; 2],
    pub(super) due: Due,
}

impl<T: Value> Data<T> {
    /// Fails unless `T` can hold the values of such a file.
    pub(super) fn check(header: &Header) -> Result<(), Cause> {
        let fits = T::COMPLEX || header.field() != Field::Complex;
        if fits { Ok(()) } else { Err(Cause::ComplexForReal { target: T::NAME }) }
    }

    #[inline]
    pub(super) fn new(header: Header, due: Due) -> Self {
        let ((rows, cols), is_array) = (header.shape(), header.layout() == Layout::Array);
        Self {
            header,
            entries: 0,
            below: false,
            above: false,
            imaginary_diagonal: false,
            words: 0,
            word_count: (header.indices_per_entry() + header.field().numbers()) as u8,
            is_one_lane: is_array && (rows == 1 || cols == 1),
            position: if is_array { header.positions().next } else { (0, 0) },
            parts: [Value::ONE, Value::ZERO],
            due,
        }
    }

    /// The number of declared entries that have not been read.
    pub(super) fn missing(&self) -> u64 {
        self.header.entries().saturating_sub(self.entries)
    }

    /// Takes the latest word of `tokens`. Their mark is kept where the current entry starts, or else
    /// at the first extra word or surplus entry.
    pub(super) fn word<const N: usize>(
        &mut self,
        tokens: &mut Tokenizer<N>,
        options: &ParseOptions,
        read_part: ReadPart<T>,
    ) -> Result<(), Cause> {
        let (position, expected) = (self.words, self.word_count.into());
        self.words = position.saturating_add(1);
        let ends_entry = self.is_one_lane && self.words == expected;
        let is_first = position == 0 && self.entries <= self.header.entries();
        let is_surplus = self.missing() == 0;
        if is_first || (position == expected && !is_surplus && !options.ignore_extra_columns) {
            tokens.set_mark();
        }
        if is_surplus {
            // These are only counted, so that the error can give both counts.
            self.entries = self.entries.wrapping_add((position == 0).into());
            self.words = if ends_entry { 0 } else { self.words };
        } else if position < expected {
            match position.checked_sub(self.header.indices_per_entry()) {
                None => self.index(position > 0, tokens.word(), options)?,
                Some(part) => {
                    let is_real = self.header.field() != Field::Integer;
                    self.parts[usize::from(part > 0)] =
                        read_part(options.rounding, tokens.word(), is_real)?;
                }
            }
            if ends_entry {
                return self.end_line(options);
            }
        } else if self.header.layout() == Layout::Array {
            return Err(Cause::SeveralValues);
        }
        Ok(())
    }

    fn index(&mut self, is_column: bool, word: &[u8], options: &ParseOptions) -> Result<(), Cause> {
        let ((rows, cols), (row, col)) = (self.header.shape(), &mut self.position);
        let (limit, index) = if is_column { (cols, col) } else { (rows, row) };
        let outside = Cause::IndexOutside { is_column, limit };
        let number = read_index(word, options.trust_indices)
            .map_err(|fault| Cause::of_index(fault, outside))?;
        *index = number.checked_sub(options.index_base as u64).ok_or(Cause::ZeroIndex)?;
        if *index < limit { Ok(()) } else { Err(outside) }
    }

    pub(super) fn end_line(&mut self, options: &ParseOptions) -> Result<(), Cause> {
        let (expected, found) = (usize::from(self.word_count), core::mem::take(&mut self.words));
        if found == 0 || self.missing() == 0 {
            return Ok(());
        } else if found < expected || (found > expected && !options.ignore_extra_columns) {
            return Err(Cause::FieldCount { expected: expected as u64, found: found as u64 });
        }
        if self.header.layout() == Layout::Array && self.entries > 0 {
            self.position = self.positions().following();
        }
        self.entries += 1;
        self.due = self.apply_symmetry(options)?;
        Ok(())
    }

    /// Whether the line so far leaves no entry missing, so that padding may end it.
    pub(super) fn is_last_line(&self) -> bool {
        self.missing() <= u64::from(self.words >= self.word_count.into())
    }

    fn apply_symmetry(&mut self, options: &ParseOptions) -> Result<Due, Cause> {
        let (Entry { row, col, value }, symmetry) = (self.entry(), self.header.symmetry());
        if symmetry == Symmetry::General {
            return Ok(Due::Entry);
        } else if row != col {
            *(if row > col { &mut self.below } else { &mut self.above }) = true;
            if may_store_pairs_twice(self.tally(), options) {
                return Err(Cause::SecondSide);
            } else if options.expand {
                symmetry.mirror(value).ok_or(Cause::MirrorOutOfRange { target: T::NAME })?;
                return Ok(Due::EntryAndMirror);
            }
        } else if !symmetry.allows_on_diagonal(value) {
            return Err(Cause::SkewDiagonal);
        } else if T::COMPLEX
            && symmetry == Symmetry::Hermitian
            && self.parts[1] != Value::ZERO
            && !core::mem::replace(&mut self.imaginary_diagonal, true)
        {
            return Ok(Due::WarningAndEntry);
        }
        Ok(Due::Entry)
    }

    fn entry(&self) -> Entry<T, u64> {
        let ((row, col), [re, im]) = (self.position, self.parts);
        Entry { row, col, value: T::from_parts(re, im) }
    }

    /// The entry or the mirror image that is due.
    pub(super) fn due_entry(&self) -> Entry<T, u64> {
        let entry @ Entry { row, col, value } = self.entry();
        match self.header.symmetry().mirror(value) {
            Some(value) if self.due == Due::Mirror => Entry { row: col, col: row, value },
            _ => entry,
        }
    }

    pub(super) fn pass_entry(&mut self) {
        self.due = if self.due == Due::EntryAndMirror { Due::Mirror } else { Due::Nothing };
    }

    fn positions(&self) -> Positions {
        Positions { next: self.position, ..self.header.positions() }
    }

    /// The error for entries beyond the declared ones, if there are any.
    pub(super) fn surplus(&self) -> Result<(), Cause> {
        let (declared, found) = (self.header.entries(), self.entries);
        if found > declared { Err(Cause::TooManyEntries { declared, found }) } else { Ok(()) }
    }

    pub(super) fn finish(&self) -> Result<(), Cause> {
        let (declared, found) = (self.header.entries(), self.entries);
        if found < declared { Err(Cause::TooFewEntries { declared, found }) } else { Ok(()) }
    }

    /// The counts so far, without the lines.
    pub(super) fn tally(&self) -> Tally {
        let Self { entries, below, above, imaginary_diagonal, .. } = *self;
        Tally { lines: 0, entries, below, above, imaginary_diagonal }
    }

    /// Takes in lines that were read elsewhere, unless reading them here would report something.
    pub(super) fn absorb(&mut self, tally: Tally, options: &ParseOptions) -> bool {
        let (sum, is_array) = (self.tally().and(tally), self.header.layout() == Layout::Array);
        // Only the position of a value shows whether it lies on an array's diagonal.
        let may_warn =
            tally.imaginary_diagonal || (is_array && self.header.symmetry() == Symmetry::Hermitian);
        let quiet = sum.entries <= self.header.entries()
            && !may_store_pairs_twice(sum, options)
            && (self.imaginary_diagonal || !may_warn);
        if quiet {
            if is_array {
                let mut positions = self.positions();
                positions.pass(tally.entries.saturating_sub((self.entries == 0).into()));
                self.position = positions.next;
            }
            (self.entries, self.below, self.above) = (sum.entries, sum.below, sum.above);
        }
        quiet
    }
}

fn may_store_pairs_twice(tally: Tally, options: &ParseOptions) -> bool {
    tally.below && tally.above && options.expand && !options.trust_symmetry
}
