//! The push parser: chunks in, events out.

use super::banner::BannerLine;
use super::data::{Data, Due, ReadPart, part_reader};
use super::lookalike::Sniffer;
use super::size::SizeLine;
use super::{
    Banner, BannerSearch, Cause, Error, Header, Lookalike, ParseOptions, Place, Warning,
    WarningKind,
};
use crate::text::{Token, Tokenizer};
use crate::{Entry, Value};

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
    pub(super) tokens: Tokenizer<N>,
    pub(super) options: ParseOptions,
    read_part: ReadPart<T>,
    pub(super) phase: Phase<T>,
    search: BannerSearch,
    is_over: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Phase<T: Value> {
    Banner(BannerLine),
    NoBanner(Sniffer),
    Size(SizeLine),
    Data(Data<T>),
}

impl<T: Value> Phase<T> {
    const fn first(options: &ParseOptions) -> Self {
        match options.banner {
            Some(banner) => Self::size(options.apply(banner)),
            None => Self::Banner(BannerLine::new()),
        }
    }

    const fn size(banner: Banner) -> Self {
        Self::Size(SizeLine::new(banner))
    }
}

/// What a parser has come to. Events and errors are large, so the steps give only this or a cause,
/// and the parser holds the rest.
#[derive(Clone, Copy, Debug)]
pub enum Found<'a> {
    /// Nothing more, in this chunk.
    Nothing,
    /// A piece of a comment.
    Comment(&'a [u8]),
    /// A reason for a warning.
    Warning(WarningKind),
    /// The header.
    Header,
    /// An entry, which stays until it is taken.
    Entry,
}

impl<T: Value, const N: usize> Parser<T, N> {
    /// A parser at the start of a file.
    #[inline]
    pub const fn new(options: ParseOptions) -> Self {
        Self {
            tokens: Tokenizer::new(),
            options,
            read_part: part_reader::<T>(options.rounding),
            phase: Phase::first(&options),
            search: BannerSearch::new(),
            is_over: false,
        }
    }

    /// Goes to the start of another file, in place.
    pub(super) fn restart(&mut self) {
        self.tokens.restart();
        (self.phase, self.search) = (Phase::first(&self.options), BannerSearch::new());
        self.is_over = false;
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

    /// The number of declared entries that have not been given, once the header has.
    pub(crate) fn missing_entries(&self) -> Option<u64> {
        let Phase::Data(data) = &self.phase else { return None };
        (data.due == Due::Nothing && !self.is_over).then(|| data.missing())
    }

    /// Whether the file has no banner, and is read further only to say what it is.
    pub(super) fn is_guessing(&self) -> bool {
        cfg!(feature = "lookalikes") && matches!(self.phase, Phase::NoBanner(_))
    }

    /// Gives up the file. Says whether it was still being read.
    pub(crate) fn abandon(&mut self) -> bool {
        !core::mem::replace(&mut self.is_over, true)
    }

    pub(super) fn next<'a>(
        &mut self,
        chunk: &mut &'a [u8],
        is_last: bool,
    ) -> Option<Result<Event<'a, T>, Error>> {
        Some(Ok(match self.advance(chunk, is_last) {
            Err(cause) => return Some(Err(self.locate(cause))),
            Ok(Found::Nothing) => return None,
            Ok(Found::Comment(piece)) => Event::Comment(piece),
            Ok(Found::Header) => Event::Header(self.header()?),
            Ok(Found::Entry) => Event::Entry(self.take_entry()?),
            Ok(Found::Warning(kind)) => Event::Warning(Warning::new(kind, self.tokens.mark())),
        }))
    }

    /// Reads on until something is found, and leaves the rest in `chunk`.
    #[inline(never)]
    pub(crate) fn advance<'a>(
        &mut self,
        chunk: &mut &'a [u8],
        is_last: bool,
    ) -> Result<Found<'a>, Cause> {
        while !self.is_over {
            let marker = match &mut self.phase {
                Phase::Data(data) if T::COMPLEX && data.due == Due::WarningAndEntry => {
                    data.due = Due::Entry;
                    return Ok(Found::Warning(WarningKind::ImaginaryDiagonal));
                }
                Phase::Data(data) if data.due == Due::Header => {
                    data.due = Due::Nothing;
                    return Ok(Found::Header);
                }
                Phase::Data(data) if data.due != Due::Nothing => return Ok(Found::Entry),
                Phase::Banner(line) if !line.is_whole() => None,
                Phase::NoBanner(_) => None,
                _ => Some(b'%'),
            };
            let token = match self.tokens.next(chunk, marker) {
                None if is_last => self.tokens.finish(),
                None => break,
                token => token,
            };
            let found = self.step(token);
            if !matches!(found, Ok(Found::Nothing)) {
                self.is_over = found.is_err();
                return found;
            }
        }
        Ok(Found::Nothing)
    }

    /// Takes the entry that was found.
    pub(crate) fn take_entry(&mut self) -> Option<Entry<T, u64>> {
        let Phase::Data(data) = &mut self.phase else { return None };
        let entry = data.due_entry();
        data.pass_entry();
        Some(entry)
    }

    /// The error for a `cause` that the latest token has brought to light.
    pub(crate) fn locate(&self, cause: Cause) -> Error {
        let latest = self.tokens.place();
        let place = match cause {
            Cause::NoBanner(_) | Cause::ComplexForReal { .. } => Place::START,
            Cause::ArrayPattern | Cause::SkewPattern if matches!(self.phase, Phase::Banner(_)) => {
                Place { column: 1, ..latest }
            }
            Cause::FieldCount { expected, found } if found < expected => latest,
            Cause::ArrayPattern
            | Cause::SkewPattern
            | Cause::SizeCount { .. }
            | Cause::TooManyValues
            | Cause::NotSquare { .. }
            | Cause::FieldCount { .. }
            | Cause::TooManyEntries { .. }
            | Cause::MirrorOutOfRange { .. }
            | Cause::SkewDiagonal
            | Cause::SecondSide => self.tokens.mark(),
            _ => latest,
        };
        Error::new(cause.at(place), if place == latest { self.tokens.word() } else { b"" })
    }

    /// Takes one token, or with `None` the end of the file.
    // Inlined, this would take its causes apart byte by byte.
    #[inline(never)]
    fn step<'a>(&mut self, token: Option<Token<'a>>) -> Result<Found<'a>, Cause> {
        let Self { tokens, options, read_part, phase, search, is_over } = self;
        let has_banner = token.is_some_and(|token| search.take(token, tokens.word(), b'%'));
        let too_long = Err(Cause::TooLong { limit: N });
        match (&mut *phase, token) {
            (Phase::Data(data), _) if has_banner => data.surplus().and(Err(Cause::SecondBanner))?,
            (Phase::Data(data), Some(Token::Word)) => data.word(tokens, options, *read_part)?,
            (Phase::Data(data), Some(Token::Padding)) if !data.is_last_line() => {
                return Err(Cause::EarlyPadding);
            }
            (Phase::Data(data), Some(Token::LineEnd | Token::Padding)) => data.end_line(options)?,
            (Phase::Data(data), Some(Token::Overlong)) => return data.surplus().and(too_long),
            (Phase::Data(data), None) => {
                data.surplus().and(data.finish())?;
                *is_over = true;
            }
            (Phase::Data(_), Some(Token::Comment(_))) => {}

            (Phase::Size(line), _) if has_banner && line.refuses_banner(search, options) => {
                return Err(Cause::SecondBanner);
            }
            (Phase::Banner(line), Some(Token::Comment(_))) if !line.is_whole() => {}
            (_, Some(Token::Comment(piece))) => return Ok(Found::Comment(piece)),

            (Phase::Banner(line), Some(Token::Overlong)) if line.is_tagged() => return too_long,
            (Phase::Banner(line), Some(Token::Word | Token::Overlong)) => {
                match line.word(tokens.word()) {
                    Ok(false) => {}
                    Ok(true) => {
                        tokens.set_mark();
                        return Ok(Found::Warning(WarningKind::ExtraBannerWords));
                    }
                    Err(cause) if line.is_comment(cause) => {
                        *line = BannerLine::new();
                        tokens.open_comment();
                    }
                    Err(Cause::NoBanner(Lookalike::Text)) if cfg!(feature = "lookalikes") => {
                        *phase = Phase::NoBanner(Sniffer { words: 0 });
                    }
                    Err(cause) => return Err(cause),
                }
            }
            (Phase::Banner(line), Some(Token::LineEnd)) => match line.end() {
                Ok(None) => {}
                Ok(Some(banner)) => *phase = Phase::size(options.apply(banner).check()?),
                Err(cause) if line.is_comment(cause) => *line = BannerLine::new(),
                Err(cause) => return Err(cause),
            },
            (Phase::Banner(line), Some(Token::Padding)) if line.is_tagged() => {
                return Err(Cause::EarlyPadding);
            }
            (Phase::Banner(_), None) => return Err(Cause::NoBanner(Lookalike::Empty)),

            (Phase::NoBanner(sniffer), Some(Token::Word)) => {
                sniffer.word(tokens.word(), tokens.place())?;
            }
            (Phase::NoBanner(_), Some(Token::LineEnd)) => {}
            (Phase::Banner(_) | Phase::NoBanner(_), Some(Token::Padding)) => {
                return Err(Cause::NoBanner(Lookalike::Binary));
            }
            (Phase::NoBanner(_), _) => return Err(Cause::NoBanner(Lookalike::Text)),

            (Phase::Size(line), Some(Token::Word)) => line.word(tokens, options)?,
            (Phase::Size(_), Some(Token::Overlong)) => return too_long,
            (Phase::Size(_), None) => return Err(Cause::NoSize),
            (Phase::Size(line), Some(end)) => match (line.end()?, matches!(end, Token::Padding)) {
                (Some(header), is_padding) if !is_padding || header.entries() == 0 => {
                    let is_short = line.is_short();
                    Data::<T>::check(&header)?;
                    *phase = Phase::Data(Data::new(header, Due::Header));
                    if is_short {
                        return Ok(Found::Warning(WarningKind::OneSize));
                    }
                }
                (_, true) => return Err(Cause::EarlyPadding),
                (_, false) => {}
            },
        }
        Ok(Found::Nothing)
    }
}
