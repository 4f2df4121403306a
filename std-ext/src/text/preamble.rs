//! Everything before the entries, which is read before their types are chosen.

use super::feeder::Feeder;
use crate::input::Input;
use crate::mtx::{Event, Header, ParseOptions, Parser};
use crate::{Complex, FileError, Settings};

/// A file that has been read as far as its header.
#[derive(Debug)]
pub(crate) struct Preamble<'a> {
    pub(crate) header: Header,
    pub(crate) comments: Vec<u8>,
    pub(crate) input: Input<'a>,
    pub(crate) options: ParseOptions,
    pub(super) feeder: Feeder<Complex<f64>>,
}

impl<'a> Preamble<'a> {
    pub(crate) fn read(
        mut input: Input<'a>,
        options: ParseOptions,
        keep_comments: bool,
        settings: &Settings,
    ) -> Result<Self, FileError> {
        let mut feeder = Feeder::new(Parser::new(options));
        let (mut chunk, mut comments) = ([0; 4096], Vec::new());
        loop {
            let len = input.read_some(&mut chunk).map_err(|error| feeder.interrupted(error))?;
            if keep_comments && comments.capacity() - comments.len() < 2 * chunk.len() {
                let capacity = 2 * (comments.len() + chunk.len());
                settings.check_memory(capacity as u64)?;
                crate::memory::reserve(&mut comments, capacity)?;
            }
            let mut found = None;
            let take = |event: Event<'_, _>| match event {
                Event::Comment(piece) if keep_comments => comments.extend_from_slice(piece),
                Event::Header(header) => found = Some(header),
                _ => {}
            };
            match len {
                0 => feeder.finish(settings, take)?,
                _ => input.unread(feeder.feed(&chunk[..len], settings, take)?),
            }
            if let Some(header) = found {
                drop_overruled_banner(&mut comments);
                return Ok(Self { header, comments, input, options, feeder });
            }
        }
    }
}

/// When the caller supplies a banner, the file's own reads as its first comment.
fn drop_overruled_banner(comments: &mut Vec<u8>) {
    let first = comments.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
    if first.get(..13).is_some_and(|tag| tag.eq_ignore_ascii_case(b"%MatrixMarket")) {
        comments.drain(..first.len());
    }
}
