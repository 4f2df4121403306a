//! What the other layers need of a parser.

use super::data::{Data, Due, Tally};
use super::parser::{Found, Parser, Phase};
use super::{Cause, Error, ParseOptions, Place};
use crate::text::Tokenizer;
use crate::{Entry, Value};

/// Lets a faster reader parse whole lines itself, and keep a [`Parser`] in step with it.
pub trait Handover<const N: usize> {
    /// This parser, which has just given its header, for another value type and other options.
    ///
    /// # Errors
    /// The file is complex and `U` is not.
    fn retyped<U: Value>(&self, options: ParseOptions) -> Result<Parser<U, N>, Error>;

    /// Expects this many entries of a coordinate file, whatever its size line says.
    fn recount(&mut self, entries: u64);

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
        let mut parser = Parser::new(options);
        parser.tokens = self.tokens.clone();
        if let Phase::Data(data) = &self.phase {
            Data::<U>::check(&data.header)
                .map_err(|cause| Error::new(cause.at(Place::START), b""))?;
            parser.phase = Phase::Data(Data::new(data.header, Due::Nothing));
        }
        Ok(parser)
    }

    fn recount(&mut self, entries: u64) {
        if let Phase::Data(data) = &mut self.phase {
            data.header = data.header.recounted(entries);
        }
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
        Tally { lines: self.place().line.saturating_sub(2), ..data.tally() }
    }

    fn absorb(&mut self, tally: Tally) -> bool {
        let Phase::Data(data) = &mut self.phase else { return false };
        let absorbed = self.tokens.at_line_start() && data.absorb(tally, &self.options);
        self.tokens.skip_lines(if absorbed { tally.lines } else { 0 });
        absorbed
    }
}

/// Drives a [`Parser`] without its events, which takes less flash.
pub trait Stepwise<T> {
    /// Reads on until something is found, and leaves the rest in `chunk`.
    ///
    /// # Errors
    /// The file is at fault, and [`locate`](Self::locate) says where.
    fn advance<'a>(&mut self, chunk: &mut &'a [u8], is_last: bool) -> Result<Found<'a>, Cause>;

    /// The entry that was found.
    fn entry(&self) -> Option<Entry<T, u64>>;

    /// Goes past that entry.
    fn pass_entry(&mut self);

    /// The error for a `cause` that the latest step gave.
    fn locate(&self, cause: Cause) -> Error;

    /// Gives up the file. Says whether it was still being read.
    fn abandon(&mut self) -> bool;
}

impl<T: Value, const N: usize> Stepwise<T> for Parser<T, N> {
    fn advance<'a>(&mut self, chunk: &mut &'a [u8], is_last: bool) -> Result<Found<'a>, Cause> {
        Parser::advance(self, chunk, is_last)
    }

    fn entry(&self) -> Option<Entry<T, u64>> {
        let Phase::Data(data) = &self.phase else { return None };
        Some(data.due_entry())
    }

    fn pass_entry(&mut self) {
        if let Phase::Data(data) = &mut self.phase {
            data.pass_entry();
        }
    }

    fn locate(&self, cause: Cause) -> Error {
        Parser::locate(self, cause)
    }

    fn abandon(&mut self) -> bool {
        Parser::abandon(self)
    }
}
