//! Opens Matrix Market text, and says what other text may be.

use std::io::Read;

use super::ReadOptions;
use crate::internal::is_banner;
use crate::io::amgx::Directive;
use crate::io::container::START;
use crate::io::import::Imported;
use crate::io::mtx::Preamble;
use crate::io::source::input::Input;
use crate::io::source::lines::{Lines, words};
use crate::io::{foreign, table};
use crate::mtx::{Cause, Layout, Lookalike};
use crate::{FileError, FileErrorKind, Settings, TextForm};

/// How many bytes are examined to tell what text without a banner is.
pub(super) const SAMPLE: usize = 128 << 10;

/// The comments at the start of a text, each without its first `%`.
fn leading_comments(start: &[u8]) -> impl Iterator<Item = &[u8]> {
    let text = start.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(start);
    let lines = text.split(|byte| matches!(byte, b'\n' | b'\r')).map(<[u8]>::trim_ascii);
    lines.filter(|line| !line.is_empty()).map_while(|line| line.strip_prefix(b"%"))
}

pub(super) fn has_banner(start: &[u8]) -> bool {
    leading_comments(start).any(is_banner)
}

/// Reads the header of a text that has this `start`, and finds the right-hand side of a system.
pub(super) fn open<'a>(
    input: Input<'a>,
    start: &[u8],
    options: &ReadOptions<'_>,
    settings: &Settings,
) -> Result<(Preamble<'a>, Option<Imported>), FileError> {
    // A second reading sees no more of the start than this.
    let start = &start[..start.len().min(START)];
    let (directive, comments) = (Directive::find(leading_comments(start)), options.collector(b'%'));
    if directive.is_none() && !options.recount {
        return Ok((Preamble::read(input, options.parse, comments, settings)?, None));
    }
    // The entries are counted, or their end is found, in a first reading.
    let whole = input.into_file(settings)?;
    let mut preamble =
        Preamble::read(Input::File(whole.clone()), options.parse, comments, settings)?;
    let header = preamble.header;
    let (Input::File(file), Layout::Coordinate) = (&mut preamble.input, header.layout()) else {
        return Ok((preamble, None));
    };
    let mut lines = Lines::new(whole, settings);
    let next = |lines: &mut Lines| lines.advance_to_data(b"%\0\x1A");
    next(&mut lines)?;
    let mut count = if options.recount { 0 } else { header.entries() };
    if options.recount {
        // The lines of a vector are shorter than an entry's.
        let last_word =
            directive.map_or(0, |_| header.indices_per_entry() + header.field().numbers() - 1);
        let mut ahead = lines.clone();
        while next(&mut ahead)? && words(ahead.text()).nth(last_word).is_some() {
            count += 1;
        }
    }

    let mut right_hand_side = None;
    if let Some(directive) = directive {
        let mut passed = 0;
        while passed < count && next(&mut lines)? {
            passed += 1;
        }
        let (end, base) =
            (lines.offset(), directive.base.unwrap_or(options.parse.get_index_base()));
        if let Some(appendix) = directive.read_appendix(lines, &header, base)? {
            file.end_at(end);
            if let Some((diagonal, more)) = appendix.diagonal {
                preamble.input = Input::Stream(Box::new(file.clone().chain(diagonal)));
                count += more;
            }
            preamble.options = preamble.options.index_base(base);
            right_hand_side = appendix.right_hand_side;
        }
    }
    preamble.recount(count);
    Ok((preamble, right_hand_side))
}

/// Adds what a text may be to the `error` that it has no banner.
pub(super) fn explain(
    error: FileError,
    sample: &[u8],
    options: &ReadOptions<'_>,
    settings: &Settings,
) -> FileError {
    let lacks_banner = Cause::NoBanner(Lookalike::Text);
    if !matches!(error.kind(), FileErrorKind::Parse(error) if error.cause() == lacks_banner) {
        return error;
    }
    let is_whole = sample.len() < SAMPLE;
    let end = memchr::memrchr2(b'\n', b'\r', sample).filter(|_| !is_whole);
    let lines = Lines::of(&sample[..end.unwrap_or(sample.len())], settings);
    let mut forms = table::forms_that_fit(&lines, options.parse);
    if is_whole && !error.banners().is_empty() {
        // A size line with the right count is no entry, but one column may well start with any number.
        forms.retain(|&form| form == TextForm::Table && table::starts_as_vector(lines.clone()));
    }
    match foreign::by_lines(&lines, is_whole) {
        Some(named) if error.banners().is_empty() => named.with_line(error.line()).fitting(forms),
        _ => error.fitting(forms),
    }
}
