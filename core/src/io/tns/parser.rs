//! Reads a tensor word by word.

use super::{Cause, Form, ParseOptions};
use crate::mtx::rounding::read_rounded;
use crate::mtx::{self, BannerSearch, Cause as Shared, Error, Field, LONGEST_NUMBER, Place};
use crate::text::{NumberFault, Token, Tokenizer, read_index, read_natural};
use crate::{Growable, Value};

/// What a parser finds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Event<'a, T> {
    /// Some of a comment before the data, without its `#`. The last piece of each is `"\n"`.
    Comment(&'a [u8]),
    /// The entry count that an extended file claims. [`Parser::shape`] has its sizes.
    Header(u64),
    /// The value of an entry, which stands at [`Parser::coordinates`].
    Entry(T),
}

/// Reads text in chunks into values of type `T`, with coordinates and sizes in storage `S` and
/// room for `N` bytes of a number. After an error, or the end, it gives nothing more.
#[derive(Clone, Debug)]
pub struct Parser<T: Value, S, const N: usize = LONGEST_NUMBER> {
    tokens: Tokenizer<N>,
    options: ParseOptions,
    phase: Phase<T>,
    search: BannerSearch,
    shape: S,
    coordinates: S,
    parts: [T::Part; 2],
    declared: Option<u64>,
    entries: u64,
    field: Field,
    /// The words of this line so far, and where it starts.
    words: u64,
    start: Place,
}

#[derive(Clone, Debug)]
enum Phase<T: Value> {
    /// Only the end of the first line shows what its latest word is.
    FirstLine(Option<AmbiguousNumber<T>>),
    /// The line of `sptensor`, after which the rank and the count have lines of their own.
    Tag,
    Rank(u64),
    Sizes {
        rank: u64,
    },
    Count(u64),
    Data,
    Over,
}

#[derive(Clone, Debug)]
struct AmbiguousNumber<T: Value> {
    as_natural: Result<u64, Error>,
    as_value: Result<T::Part, Error>,
    is_whole: bool,
}

type Step<'a, T> = Result<Option<Event<'a, T>>, Error>;

impl<T: Value, S: Growable<Item = u64>, const N: usize> Parser<T, S, N> {
    /// A parser at the start of a file.
    pub fn new(options: ParseOptions) -> Self {
        Self {
            tokens: Tokenizer::new(),
            options,
            phase: Phase::FirstLine(None),
            search: BannerSearch::new(),
            shape: S::default(),
            coordinates: S::default(),
            parts: [Value::ZERO; 2],
            declared: None,
            entries: 0,
            field: Field::Integer,
            words: 0,
            start: Place::START,
        }
    }

    /// Takes bytes off `chunk` up to the next event. `None` asks for another chunk.
    ///
    /// # Errors
    /// The file is refused.
    pub fn feed<'a>(&mut self, chunk: &mut &'a [u8]) -> Result<Option<Event<'a, T>>, Error> {
        self.next(|tokens| tokens.next(chunk, Some(b'#')))
    }

    /// The next event that the end of the file completes. Only `None` shows that it is whole.
    ///
    /// # Errors
    /// The file is refused.
    pub fn finish(&mut self) -> Result<Option<Event<'static, T>>, Error> {
        if let Some(event) = self.next(Tokenizer::finish)? {
            return Ok(Some(event));
        }
        let (declared, found) = (self.declared.unwrap_or(0), self.entries);
        let cause = match core::mem::replace(&mut self.phase, Phase::Over) {
            Phase::FirstLine(_) => Shared::Tensor(Cause::Empty),
            Phase::Tag | Phase::Rank(_) | Phase::Sizes { .. } | Phase::Count(_) => Shared::NoSize,
            Phase::Data if found < declared => Shared::TooFewEntries { declared, found },
            Phase::Data if self.is_past_the_end() => {
                return Err(Error::new(
                    Shared::TooManyEntries { declared, found }.at(self.start),
                    b"",
                ));
            }
            Phase::Data | Phase::Over => return Ok(None),
        };
        Err(self.fault(cause))
    }

    /// The size of each dimension. Those of a plain file grow until its end.
    pub fn shape(&self) -> &[u64] {
        self.shape.as_slice()
    }

    /// The position of the latest entry, counted from zero.
    pub fn coordinates(&self) -> &[u64] {
        self.coordinates.as_slice()
    }

    /// The form of the file, which its first line decides.
    pub fn form(&self) -> Form {
        if self.declared.is_some() { Form::Extended } else { Form::Plain }
    }

    /// How the values so far are spelt: as integers, as real numbers, or as pairs.
    pub fn field(&self) -> Field {
        self.field
    }

    fn next<'a>(
        &mut self,
        mut token: impl FnMut(&mut Tokenizer<N>) -> Option<Token<'a>>,
    ) -> Step<'a, T> {
        while !matches!(self.phase, Phase::Over)
            && let Some(token) = token(&mut self.tokens)
        {
            let has_banner = self.search.take(token, self.tokens.word(), b'#');
            let step = match token {
                _ if has_banner && matches!(self.phase, Phase::Data) => {
                    Err(self.fault(Shared::SecondBanner))
                }
                Token::Word => self.word().map(|()| None),
                Token::Overlong => Err(self.error_at_word(Shared::TooLong { limit: N })),
                Token::Comment(_) if matches!(self.phase, Phase::Data) => Ok(None),
                Token::Comment(piece) => Ok(Some(Event::Comment(piece))),
                Token::Padding if !self.may_end() => Err(self.fault(Shared::EarlyPadding)),
                Token::LineEnd | Token::Padding => self.end_line(),
            };
            if !matches!(step, Ok(None)) {
                return step.inspect_err(|_| self.phase = Phase::Over);
            }
        }
        Ok(None)
    }

    fn fault(&self, cause: Shared) -> Error {
        Error::new(cause.at(self.tokens.place()), b"")
    }

    fn error_at_word(&self, cause: Shared) -> Error {
        Error::new(cause.at(self.tokens.place()), self.tokens.word())
    }

    /// A NUL or Ctrl-Z is accepted only if the declared entry count shows that the file is whole.
    fn may_end(&self) -> bool {
        self.declared.is_some_and(|all| self.entries + u64::from(self.words > 0) >= all)
    }

    fn is_past_the_end(&self) -> bool {
        self.declared.is_some_and(|declared| self.entries > declared)
    }

    fn word(&mut self) -> Result<(), Error> {
        let position = self.words;
        self.words += 1;
        if position == 0 && !self.is_past_the_end() {
            self.start = self.tokens.place();
        }
        match &mut self.phase {
            Phase::FirstLine(None) if self.tokens.word() == b"sptensor" => self.phase = Phase::Tag,
            Phase::Rank(_) if position == 0 => self.phase = Phase::Rank(self.size()?),
            Phase::Count(_) if position == 0 => self.phase = Phase::Count(self.size()?),
            Phase::Tag | Phase::Rank(_) | Phase::Count(_) => {
                return Err(self.error_at_word(Shared::Tensor(Cause::NotAlone)));
            }
            Phase::FirstLine(latest) => {
                if let Some(before) = latest.take() {
                    push(&mut self.coordinates, before.as_natural?, self.start)?;
                }
                let (as_natural, as_value) = (self.natural(), self.part());
                let is_whole = is_whole(self.tokens.word());
                self.phase =
                    Phase::FirstLine(Some(AmbiguousNumber { as_natural, as_value, is_whole }));
            }
            Phase::Sizes { .. } => {
                let size = self.size()?;
                push(&mut self.shape, size, self.start)?;
                push(&mut self.coordinates, 0, self.start)?;
            }
            _ if self.declared.is_some_and(|declared| self.entries >= declared) => {}
            _ => match position.checked_sub(self.shape().len() as u64) {
                None => {
                    let natural = self.natural()?;
                    self.place(position as usize, natural)
                        .map_err(|cause| self.error_at_word(cause))?;
                }
                Some(part @ 0..2) => {
                    self.parts[usize::from(part > 0)] = self.part()?;
                    self.note_spelling(is_whole(self.tokens.word()));
                }
                Some(_) => {}
            },
        }
        Ok(())
    }

    fn size(&self) -> Result<u64, Error> {
        read_index(self.tokens.word(), self.options.trust_indices).map_err(|fault| match fault {
            NumberFault::Rounded => self.error_at_word(Shared::Rounded),
            _ => self.error_at_word(Shared::NotASize),
        })
    }

    fn natural(&self) -> Result<u64, Error> {
        let outside = Shared::OutOfRange { target: "a coordinate" };
        read_index(self.tokens.word(), self.options.trust_indices)
            .map_err(|fault| self.error_at_word(Shared::of_index(fault, outside)))
    }

    fn part(&self) -> Result<T::Part, Error> {
        read_rounded::<T>(self.options.rounding, self.tokens.word(), true)
            .map_err(|cause| self.error_at_word(cause))
    }

    fn note_spelling(&mut self, is_whole: bool) {
        self.field = self.field.max(if is_whole { Field::Integer } else { Field::Real });
    }

    /// Records one coordinate as the file spells it.
    fn place(&mut self, dimension: usize, natural: u64) -> Result<(), mtx::Cause> {
        let index = natural.checked_sub(self.options.index_base as u64).ok_or(Shared::ZeroIndex)?;
        let slot = self.coordinates.as_mut_slice().get_mut(dimension);
        if let (Some(slot), Some(size)) = (slot, self.shape.as_mut_slice().get_mut(dimension)) {
            if self.declared.is_none() {
                *size = index.saturating_add(1).max(*size);
            }
            if index >= *size {
                return Err(Shared::Tensor(Cause::Outside { limit: *size }));
            }
            *slot = index;
        }
        Ok(())
    }

    fn end_line(&mut self) -> Step<'static, T> {
        let (found, start) = (core::mem::take(&mut self.words), self.start);
        let at_start = |cause: Shared| Error::new(cause.at(start), b"");
        if found == 0 {
            return Ok(None);
        }
        match core::mem::replace(&mut self.phase, Phase::Data) {
            Phase::FirstLine(Some(last)) => match *self.coordinates() {
                [rank] if last.is_whole && last.as_natural.is_ok() && !self.options.plain => {
                    (self.phase, self.declared) = (Phase::Sizes { rank }, last.as_natural.ok());
                    self.coordinates = S::default();
                    Ok(None)
                }
                [] => Err(at_start(Shared::Tensor(Cause::FieldCount { expected: 2, found }))),
                _ => {
                    for dimension in 0..self.coordinates().len() {
                        push(&mut self.shape, 0, start)?;
                        let natural = self.coordinates().get(dimension).copied().unwrap_or(0);
                        self.place(dimension, natural).map_err(at_start)?;
                    }
                    self.parts[0] = last.as_value?;
                    self.note_spelling(last.is_whole);
                    self.entry(found).map_err(at_start)
                }
            },
            Phase::Tag => self.expect(Phase::Rank(0)),
            Phase::Rank(rank) => self.expect(Phase::Sizes { rank }),
            Phase::Sizes { rank } if rank == found => match self.declared {
                Some(count) => Ok(Some(Event::Header(count))),
                None => self.expect(Phase::Count(0)),
            },
            Phase::Count(count) => Ok(Some(Event::Header(*self.declared.insert(count)))),
            Phase::Sizes { rank } => {
                Err(at_start(Shared::Tensor(Cause::SizeCount { rank, found })))
            }
            _ => self.entry(found).map_err(at_start),
        }
    }

    fn expect(&mut self, next: Phase<T>) -> Step<'static, T> {
        self.phase = next;
        Ok(None)
    }

    fn entry(&mut self, found: u64) -> Result<Option<Event<'static, T>>, mtx::Cause> {
        let rank = self.shape().len() as u64;
        self.entries += 1;
        // Surplus entries are only counted, so that the error can give both counts.
        if self.is_past_the_end() {
            return Ok(None);
        }
        if self.entries == 1 && found == rank + 2 {
            self.field = Field::Complex;
        }
        let expected = rank + self.field.numbers() as u64;
        if found != expected {
            Err(Shared::Tensor(Cause::FieldCount { expected, found }))
        } else if self.field == Field::Complex && !T::COMPLEX {
            Err(Shared::ComplexForReal { target: T::NAME })
        } else {
            Ok(Some(Event::Entry(T::from_parts(self.parts[0], self.parts[1]))))
        }
    }
}

/// Whether `word` is only digits, few enough for a `u64`, with or without a sign.
fn is_whole(word: &[u8]) -> bool {
    let ([b'+' | b'-', digits @ ..] | digits) = word;
    digits.iter().all(u8::is_ascii_digit) && read_natural(digits).is_ok()
}

fn push(storage: &mut impl Growable<Item = u64>, item: u64, line: Place) -> Result<(), Error> {
    let grown = storage.try_resize(storage.as_slice().len() + 1, item);
    grown.map_err(|_| Error::new(Shared::Tensor(Cause::RankTooHigh).at(line), b""))
}
