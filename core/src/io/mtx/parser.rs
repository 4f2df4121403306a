//! The push parser: chunks in, events out.

use core::iter::FusedIterator;

use super::banner::BannerLine;
use super::data::{Data, Tally};
use super::error::Fault;
use super::lookalike::Sniffer;
use super::size::SizeLine;
use super::{
    Banner, BannerSearch, Cause, Error, Header, Lookalike, ParseOptions, Place, Warning,
    WarningKind,
};
use crate::text::{Token, Tokenizer};
use crate::{Entry, Symmetry, Value};

/// The bytes that a number may have, unless a [`Parser`] is given less room.
pub const LONGEST_NUMBER: usize = 1024;

/// What a parser finds. Comments come first, then the header, then entries.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Event<'a, T> {
    /// Some of a comment between the banner and the data, without its `%`. The last piece of each is `"\n"`.
    Comment(&'a [u8]),
    /// The banner and the sizes.
    Header(Header),
    /// An entry, whose row and column count from zero.
    Entry(Entry<T, u64>),
    /// A departure from the standard that is accepted. Each kind is reported once.
    Warning(Warning),
}

/// Reads text that arrives in chunks into values of type `T`, with room for `N` bytes of a number.
///
/// Where the chunks are cut changes nothing but the pieces of comments. After an error, or the
/// end, a parser gives nothing more.
///
/// ```
/// use sparsely_core::mtx::{Event, ParseOptions, Parser};
///
/// let mut parser = Parser::<i16, 64>::new(ParseOptions::new());
/// let mut last = 0;
/// for chunk in ["%%MatrixMarket matrix array inte", "ger general\n1 1\n4", "2"] {
///     parser.feed(chunk.as_bytes()).try_for_each(|event| event.map(drop))?;
/// }
/// for event in parser.finish() {
///     if let Event::Entry(entry) = event? {
///         last = entry.value;
///     }
/// }
/// assert_eq!(last, 42);
/// # Ok::<(), sparsely_core::mtx::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Parser<T: Value, const N: usize = LONGEST_NUMBER> {
    tokens: Tokenizer<N>,
    options: ParseOptions,
    phase: Phase<T>,
    search: BannerSearch,
    is_over: bool,
}

#[derive(Clone, Debug)]
enum Phase<T: Value> {
    Banner(BannerLine),
    NoBanner(Sniffer),
    Size(SizeLine),
    Data(Data<T>),
}

impl<T: Value> Phase<T> {
    const fn size(mut banner: Banner, options: &ParseOptions) -> Self {
        if options.as_general {
            banner.symmetry = Symmetry::General;
        }
        Self::Size(SizeLine::new(banner))
    }
}

type Step<'a, T> = Result<Option<Event<'a, T>>, Fault>;

impl<T: Value, const N: usize> Parser<T, N> {
    /// A parser at the start of a file.
    pub const fn new(options: ParseOptions) -> Self {
        let phase = match options.banner {
            Some(banner) => Phase::size(banner, &options),
            None => Phase::Banner(BannerLine::new()),
        };
        Self {
            tokens: Tokenizer::new(),
            options,
            phase,
            search: BannerSearch::new(),
            is_over: false,
        }
    }

    /// The events that the next `chunk` of the file completes.
    pub fn feed<'a>(&mut self, chunk: &'a [u8]) -> Events<'_, 'a, T, N> {
        Events { parser: self, chunk, is_last: false }
    }

    /// The events that the end of the file completes. Only they show that the file is whole.
    pub fn finish(&mut self) -> Events<'_, 'static, T, N> {
        Events { parser: self, chunk: &[], is_last: true }
    }

    /// Where the next byte stands.
    pub fn place(&self) -> Place {
        self.tokens.next_place()
    }

    /// The header, once it has been read.
    pub fn header(&self) -> Option<Header> {
        let Phase::Data(data) = &self.phase else { return None };
        Some(data.header)
    }

    /// Whether every entry that the header declares has been given.
    #[cfg(feature = "embedded-io-0_7")]
    pub(crate) fn has_given_all(&self) -> bool {
        matches!(&self.phase, Phase::Data(data) if data.is_complete() && data.held.is_none())
    }

    pub(crate) fn next<'a>(
        &mut self,
        chunk: &mut &'a [u8],
        is_last: bool,
    ) -> Option<Result<Event<'a, T>, Error>> {
        while !self.is_over {
            let marker = match &mut self.phase {
                Phase::Data(Data { held: held @ Some(_), .. }) => {
                    return held.take().map(|entry| Ok(Event::Entry(entry)));
                }
                Phase::Banner(line) if !line.is_whole() => None,
                Phase::NoBanner(_) => None,
                _ => Some(b'%'),
            };
            let token = match self.tokens.next(chunk, marker) {
                None if is_last => self.tokens.finish(),
                token => Some(token?),
            };
            match self.step(token) {
                Ok(None) => {}
                Ok(Some(event)) => return Some(Ok(event)),
                Err(fault) => {
                    self.is_over = true;
                    let is_word = matches!(token, Some(Token::Word | Token::Overlong));
                    let is_blamed = is_word && fault.place == self.tokens.place();
                    return Some(Err(Error::new(
                        fault,
                        if is_blamed { self.tokens.word() } else { b"" },
                    )));
                }
            }
        }
        None
    }

    fn refuse_second_banner(&mut self, token: Option<Token<'_>>) -> Result<(), Fault> {
        if !token.is_some_and(|token| self.search.take(token, self.tokens.word(), b'%')) {
            return Ok(());
        }
        let is_overruled = self.options.banner.is_some() || self.options.as_general;
        let symmetry = self.search.symmetry().filter(|_| !is_overruled);
        match &self.phase {
            Phase::Data(data) => data.surplus()?,
            Phase::Size(line) if line.refuses_banner(symmetry) => {}
            _ => return Ok(()),
        }
        Err(Cause::SecondBanner.at(self.tokens.place()))
    }

    /// Takes one token, or with `None` the end of the file.
    fn step<'a>(&mut self, token: Option<Token<'a>>) -> Step<'a, T> {
        self.refuse_second_banner(token)?;
        let (word, place) = (self.tokens.word(), self.tokens.place());
        let too_long = Cause::TooLong { limit: N }.at(place);
        let no_banner = |lookalike| Err(Cause::NoBanner(lookalike).at(Place::START));
        match (&mut self.phase, token) {
            (Phase::Data(data), Some(Token::Word)) => return data.word(word, place),
            (Phase::Data(data), Some(Token::LineEnd)) => return data.end_line(place),
            (Phase::Data(data), Some(Token::Padding)) => return data.padding(place),
            (Phase::Data(data), Some(Token::Overlong)) => data.surplus().and(Err(too_long))?,
            (Phase::Data(data), None) => {
                data.finish(place)?;
                self.is_over = true;
            }
            (Phase::Data(_), Some(Token::Comment(_))) => {}
            (Phase::Banner(line), Some(Token::Comment(_))) if !line.is_whole() => {}
            (_, Some(Token::Comment(piece))) => return Ok(Some(Event::Comment(piece))),

            (Phase::Banner(line), Some(Token::Overlong)) if line.is_tagged() => {
                return Err(too_long);
            }
            (Phase::Banner(line), Some(Token::Word | Token::Overlong)) => match line.word(word) {
                Ok(false) => {}
                Ok(true) => {
                    return Ok(Some(Event::Warning(Warning::new(
                        WarningKind::ExtraBannerWords,
                        place,
                    ))));
                }
                Err(cause) if line.is_comment(cause) => {
                    *line = BannerLine::new();
                    self.tokens.open_comment();
                }
                Err(Cause::NoBanner(Lookalike::Text)) => {
                    self.phase = Phase::NoBanner(Sniffer { words: 0 });
                }
                Err(Cause::NoBanner(lookalike)) => return no_banner(lookalike),
                Err(cause) => return Err(cause.at(place)),
            },
            (Phase::Banner(line), Some(Token::LineEnd)) => match line.end() {
                Ok(None) => {}
                Ok(Some(banner)) => {
                    let general = Banner { symmetry: Symmetry::General, ..banner };
                    let meant = if self.options.as_general { general } else { banner };
                    meant.check().map_err(|cause| cause.at(Place { column: 1, ..place }))?;
                    self.phase = Phase::size(meant, &self.options);
                }
                Err(cause) if line.is_comment(cause) => *line = BannerLine::new(),
                Err(cause) => return Err(cause.at(place)),
            },
            (Phase::Banner(line), Some(Token::Padding)) if line.is_tagged() => {
                return Err(Cause::EarlyPadding.at(place));
            }
            (Phase::Banner(_), None) => return no_banner(Lookalike::Empty),

            (Phase::NoBanner(sniffer), Some(Token::Word)) => sniffer.word(word, place)?,
            (Phase::NoBanner(_), Some(Token::LineEnd)) => {}
            (Phase::Banner(_) | Phase::NoBanner(_), Some(Token::Padding)) => {
                return no_banner(Lookalike::Binary);
            }
            (Phase::NoBanner(_), _) => return no_banner(Lookalike::Text),

            (Phase::Size(line), Some(Token::Word)) => line.word(word, place)?,
            (Phase::Size(_), Some(Token::Overlong)) => return Err(too_long),
            (Phase::Size(_), None) => return Err(Cause::NoSize.at(place)),
            (Phase::Size(line), Some(end)) => match line.end()? {
                Some(header) if end == Token::LineEnd || header.entries() == 0 => {
                    let data = Data::new(header, self.options);
                    self.phase = Phase::Data(data.map_err(|cause| cause.at(Place::START))?);
                    return Ok(Some(Event::Header(header)));
                }
                _ if end == Token::Padding => return Err(Cause::EarlyPadding.at(place)),
                _ => {}
            },
        }
        Ok(None)
    }
}

/// Lets a faster reader parse whole lines itself, and keep a [`Parser`] in step with it.
pub trait Handover<const N: usize> {
    /// This parser, which has just given its header, for another value type and other options.
    ///
    /// # Errors
    /// The file is complex and `U` is not.
    fn retyped<U: Value>(&self, options: ParseOptions) -> Result<Parser<U, N>, Error>;

    /// A parser for whole lines from anywhere in the data, whose tally starts from zero.
    #[must_use]
    fn fork(&self) -> Self;

    /// The counts of the data so far. Its `lines` are right for a [fork](Self::fork) only.
    fn tally(&self) -> Tally;

    /// Counts the next lines as read, after another reader found no fault in them.
    ///
    /// If this is `false`, nothing has changed, and the lines must be fed instead.
    fn absorb(&mut self, tally: Tally) -> bool;
}

impl<T: Value, const N: usize> Handover<N> for Parser<T, N> {
    fn retyped<U: Value>(&self, options: ParseOptions) -> Result<Parser<U, N>, Error> {
        let mut parser = Parser { tokens: self.tokens.clone(), ..Parser::new(options) };
        if let Phase::Data(data) = &self.phase {
            let data = Data::new(data.header, options);
            parser.phase =
                Phase::Data(data.map_err(|cause| Error::new(cause.at(Place::START), b""))?);
        }
        Ok(parser)
    }

    fn fork(&self) -> Self {
        let mut fork = self.retyped(self.options).unwrap_or(Self::new(self.options));
        // Only the first line may start with a byte order mark.
        fork.tokens = Tokenizer::new();
        fork.tokens.skip_lines(1);
        fork
    }

    fn tally(&self) -> Tally {
        let Phase::Data(data) = &self.phase else { return Tally::default() };
        Tally { lines: self.place().line.saturating_sub(2), ..data.tally }
    }

    fn absorb(&mut self, tally: Tally) -> bool {
        let Phase::Data(data) = &mut self.phase else { return false };
        let absorbed = self.tokens.at_line_start() && data.absorb(tally);
        self.tokens.skip_lines(if absorbed { tally.lines } else { 0 });
        absorbed
    }
}

/// The events of one chunk. Dropping it early loses the [rest](Self::rest) of the chunk.
#[derive(Debug)]
#[must_use = "a chunk is only read as its events are taken"]
pub struct Events<'p, 'a, T: Value, const N: usize = LONGEST_NUMBER> {
    parser: &'p mut Parser<T, N>,
    chunk: &'a [u8],
    is_last: bool,
}

impl<'a, T: Value, const N: usize> Events<'_, 'a, T, N> {
    /// What has not been read of the chunk. Feeding it later goes on from here.
    pub fn rest(&self) -> &'a [u8] {
        self.chunk
    }
}

impl<'a, T: Value, const N: usize> Iterator for Events<'_, 'a, T, N> {
    type Item = Result<Event<'a, T>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.parser.next(&mut self.chunk, self.is_last)
    }
}

impl<T: Value, const N: usize> FusedIterator for Events<'_, '_, T, N> {}

/// The events of a whole file in memory.
pub fn parse<T: Value>(text: &[u8], options: ParseOptions) -> Parse<'_, T> {
    Parse { parser: Parser::new(options), text }
}

/// The iterator of [`parse`].
#[derive(Clone, Debug)]
#[must_use = "a file is only read as its events are taken"]
pub struct Parse<'a, T: Value> {
    parser: Parser<T>,
    text: &'a [u8],
}

impl<'a, T: Value> Iterator for Parse<'a, T> {
    type Item = Result<Event<'a, T>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.parser.next(&mut self.text, true)
    }
}

impl<T: Value> FusedIterator for Parse<'_, T> {}
