//! Feeds the one parser that sees a file in order, and remembers lines for its errors.

use std::sync::{Arc, Mutex};

use super::{Collector, guess};
use crate::error::SHOWN;
use crate::internal::Handover;
use crate::mtx::{self, Cause, Event, Events, Layout, ParseOptions, Parser, Remedy};
use crate::runtime::pool::lock;
use crate::{FileError, Report, Settings, Value};

/// A parser, and the lines that its errors may point at.
#[derive(Debug)]
pub(super) struct Feeder<T: Value> {
    pub(super) parser: Parser<T>,
    /// The number of entries that the header declares, once it is known.
    declared: u64,
    first: SeenLine,
    latest: SeenLine,
    /// Where the comments among the entries go, if they are wanted.
    pub(super) comments: Option<Arc<Mutex<Collector>>>,
}

#[derive(Clone, Debug, Default)]
struct SeenLine {
    number: u64,
    start: Vec<u8>,
}

impl SeenLine {
    fn record(&mut self, number: u64, piece: &[u8]) {
        let piece = piece.strip_suffix(b"\n").or(piece.strip_suffix(b"\r")).unwrap_or(piece);
        if std::mem::replace(&mut self.number, number) != number {
            self.start.clear();
        }
        self.start.extend_from_slice(&piece[..piece.len().min(SHOWN - self.start.len())]);
    }
}

impl<T: Value> Feeder<T> {
    pub(super) fn new(parser: Parser<T>) -> Self {
        let (first, latest) = Default::default();
        Self { parser, declared: u64::MAX, first, latest, comments: None }
    }

    /// This feeder, which has just given its header, for another value type.
    pub(super) fn retyped<U: Value>(self, options: ParseOptions) -> Result<Feeder<U>, FileError> {
        let parser = self.parser.retyped(options).map_err(|error| self.explain(error))?;
        let Self { declared, first, latest, comments, .. } = self;
        Ok(Feeder { parser, declared, first, latest, comments })
    }

    /// Expects another number of entries, and gives the header that says so.
    pub(super) fn recount(&mut self, entries: u64) -> Option<mtx::Header> {
        self.parser.recount(entries);
        self.parser.header().inspect(|header| self.declared = header.entries())
    }

    /// Collects the comments in the next `text`, whichever thread has parsed it.
    pub(super) fn collect_comments(
        &self,
        text: &[u8],
        is_last: bool,
        settings: &Settings,
    ) -> Result<(), FileError> {
        let Some(mut comments) = self.comments.as_deref().map(lock) else { return Ok(()) };
        comments.feed(text, settings)?;
        if is_last {
            comments.finish(settings)?;
        }
        Ok(())
    }

    /// Feeds `text` up to its end or a header, and gives back what is left of it.
    pub(super) fn feed<'a>(
        &mut self,
        mut text: &'a [u8],
        settings: &Settings,
        mut take: impl FnMut(Event<'_, T>),
    ) -> Result<&'a [u8], FileError> {
        while !text.is_empty() {
            let piece = memchr::memchr2(b'\n', b'\r', text).map_or(text, |end| &text[..=end]);
            let number = self.parser.place().line;
            if number == 1 {
                self.first.record(number, piece);
            }
            // Surplus entries are counted to the end of the file, but the error points at the
            // first.
            if self.parser.tally().entries <= self.declared || number == self.latest.number {
                self.latest.record(number, piece);
            }
            let mut events = self.parser.feed(piece);
            let header = dispatch_events(&mut events, settings, &mut take);
            text = &text[piece.len() - events.rest().len()..];
            if let Some(header) = header.map_err(|error| self.explain(error))? {
                self.declared = header.entries();
                break;
            }
        }
        Ok(text)
    }

    /// Ends the file, or goes as far as a header on its last line.
    pub(super) fn finish(
        &mut self,
        settings: &Settings,
        mut take: impl FnMut(Event<'_, T>),
    ) -> Result<(), FileError> {
        let header = dispatch_events(&mut self.parser.finish(), settings, &mut take);
        header.map(drop).map_err(|error| self.explain(error))
    }

    /// An I/O error, located at the end of the text that was read.
    pub(super) fn interrupted(&self, error: std::io::Error) -> FileError {
        FileError::from(error).at(self.parser.place())
    }

    fn explain(&self, error: mtx::Error) -> FileError {
        let line =
            [&self.first, &self.latest].into_iter().find(|line| line.number == error.place().line);
        let (header, entries) = (self.parser.header(), self.parser.tally().entries);
        let banner = header.and_then(|header| guess::for_fault(&header, error.cause(), entries));
        let is_miscounted = header.is_some_and(|header| header.layout() == Layout::Coordinate)
            && matches!(error.cause(), Cause::TooFewEntries { .. } | Cause::TooManyEntries { .. });
        let error = FileError::from(error).with_line(line.map_or(&[], |line| &line.start));
        if is_miscounted { error.remedied_by(Remedy::Recount) } else { error.suggesting(banner) }
    }
}

/// Hands warnings to the sink and all else to `take`, and stops after a header.
fn dispatch_events<T: Value>(
    events: &mut Events<'_, '_, T>,
    settings: &Settings,
    take: &mut impl FnMut(Event<'_, T>),
) -> Result<Option<mtx::Header>, mtx::Error> {
    for event in events {
        match event? {
            Event::Warning(warning) => settings.report(Report::Warning((&warning).into())),
            event @ Event::Header(header) => {
                take(event);
                return Ok(Some(header));
            }
            event => take(event),
        }
    }
    Ok(None)
}
