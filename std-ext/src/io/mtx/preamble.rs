//! Everything before the entries, which is read before their types are chosen.

use super::feeder::Feeder;
use super::{Collector, Comments, guess};
use crate::io::source::input::Input;
use crate::mtx::{Event, Header, ParseOptions, Parser, Remedy};
use crate::{Complex, FileError, Settings};

/// How many bytes are examined to guess a missing or faulty banner.
const SAMPLE: usize = 128 << 10;

/// A file that has been read as far as its header.
#[derive(Debug)]
pub(crate) struct Preamble<'a> {
    pub(crate) header: Header,
    pub(crate) comments: Option<Collector>,
    pub(crate) input: Input<'a>,
    pub(crate) options: ParseOptions,
    pub(super) feeder: Feeder<Complex<f64>>,
}

impl<'a> Preamble<'a> {
    pub(crate) fn read(
        mut input: Input<'a>,
        options: ParseOptions,
        mut comments: Option<Collector>,
        settings: &Settings,
    ) -> Result<Self, FileError> {
        let mut feeder = Feeder::new(Parser::new(options));
        let (mut chunk, mut start) = ([0; 4096], Vec::new());
        loop {
            let len = input.read_some(&mut chunk).map_err(|error| feeder.interrupted(error))?;
            let (chunk, mut found) = (&chunk[..len], None);
            let take = |event: Event<'_, _>| {
                if let Event::Header(header) = event {
                    found = Some(header);
                }
            };
            let rest = match len {
                0 => feeder.finish(settings, take).map(|()| chunk),
                _ => feeder.feed(chunk, settings, take),
            };
            if found.is_none() && start.len() < SAMPLE {
                start.extend_from_slice(chunk);
            }
            let rest =
                rest.map_err(|error| suggest_banners(error, &mut start, &mut input, options))?;
            if let Some(comments) = &mut comments {
                comments.feed(&chunk[..len - rest.len()], settings)?;
                if len == 0 {
                    comments.finish(settings)?;
                }
            }
            input.unread(rest);
            if let Some(header) = found {
                return Ok(Self { header, comments, input, options, feeder });
            }
        }
    }

    /// Expects this many entries of a coordinate file, whatever its size line says.
    pub(crate) fn recount(&mut self, entries: u64) {
        self.header = self.feeder.recount(entries).unwrap_or(self.header);
    }

    /// The comments so far, to which those among the entries are added as they are read.
    pub(crate) fn take_comments(&mut self) -> Option<Comments> {
        let comments = Comments(std::sync::Arc::new(self.comments.take()?.into()));
        self.feeder.comments = Some(comments.0.clone());
        Some(comments)
    }
}

/// Adds the banners that would read the file, if a banner is what it lacks.
fn suggest_banners(
    error: FileError,
    start: &mut Vec<u8>,
    input: &mut Input<'_>,
    options: ParseOptions,
) -> FileError {
    if error.remedy() != Some(Remedy::Banner) {
        return error;
    }
    let Ok(more) = input.peek(SAMPLE.saturating_sub(start.len())) else { return error };
    start.extend(more);
    error.suggesting(guess::for_text(start, start.len() < SAMPLE, options))
}
