//! The banners that a refused file may have been meant to have. They are advice, never applied.

use crate::descriptor::IndexBase;
use crate::internal::Handover;
use crate::mtx::{Banner, Cause, Event, Field, Header, Layout, Object, ParseOptions, Parser};
use crate::{Complex, Symmetry};

const OBJECTS: [&str; 2] = ["matrix", "vector"];
const LAYOUTS: [&str; 2] = ["coordinate", "array"];
const FIELDS: [&str; 4] = ["real", "complex", "pattern", "integer"];
const SYMMETRIES: [&str; 4] = ["general", "symmetric", "skew-symmetric", "hermitian"];

/// Every banner that reads `start`, which may be the whole file, and agrees with what can be made
/// out of the file's own.
pub(super) fn for_text(start: &[u8], is_whole: bool, options: ParseOptions) -> Vec<Banner> {
    let [object, layout, field, symmetry] = written_words(start);
    let choices = |word: Option<&'static str>, all: &[&'static str]| {
        word.map_or_else(|| all.to_vec(), |word| vec![word])
    };
    // A vector reads as a matrix does, and zero-based data gets its own advice next.
    for options in [options, options.index_base(IndexBase::Zero)] {
        for object in choices(object, &OBJECTS) {
            let mut found = Vec::new();
            for layout in choices(layout, &LAYOUTS) {
                // `real` reads integers too.
                for field in choices(field, &FIELDS[..3]) {
                    for word in choices(symmetry, &SYMMETRIES) {
                        found.extend(banner([object, layout, field, word]).filter(|&banner| {
                            try_parse(start, is_whole, options.banner(banner).as_general(false))
                                .is_some_and(|is_likely| is_likely || symmetry.is_some())
                        }));
                    }
                }
            }
            if !found.is_empty() {
                return found;
            }
        }
    }
    Vec::new()
}

/// The banner that would explain `cause`, in a file that has had `entries` sound entries.
pub(super) fn for_fault(header: &Header, cause: Cause, entries: u64) -> Option<Banner> {
    let (field, symmetry) = match cause {
        Cause::FieldCount { expected, found } if entries == 0 && found > expected => {
            match found - header.indices_per_entry() as u64 {
                1 => (Field::Real, header.symmetry()),
                2 => (Field::Complex, header.symmetry()),
                _ => return None,
            }
        }
        Cause::SkewDiagonal => (header.field(), Symmetry::Symmetric),
        _ => return None,
    };
    banner([header.object().as_str(), header.layout().as_str(), field.as_str(), symmetry.as_str()])
}

fn banner(words: [&str; 4]) -> Option<Banner> {
    words.join(" ").parse().ok()
}

/// Parses `start`. Gives `None` if it is refused, and otherwise whether the entries suggest the symmetry.
fn try_parse(start: &[u8], is_whole: bool, options: ParseOptions) -> Option<bool> {
    let mut parser = Parser::<Complex<f64>>::new(options.expand(false));
    let is_sound = |event: Result<Event<'_, _>, _>| event.is_ok();
    if !parser.feed(start).all(is_sound) || (is_whole && !parser.finish().all(is_sound)) {
        return None;
    }
    let (header, tally) = (parser.header()?, parser.tally());
    if tally.entries > header.entries() {
        return None;
    }
    let is_triangle = match (tally.below, tally.above) {
        (false, false) => !is_whole,
        (below, above) => below != above,
    };
    // Without entries, nothing shows the field.
    let has_field = tally.entries > 0 || (is_whole && header.field() == Field::Real);
    let has_symmetry = match header.symmetry() {
        Symmetry::General => true,
        Symmetry::Hermitian if header.field() != Field::Complex || tally.imaginary_diagonal => {
            false
        }
        _ if header.layout() == Layout::Array => header.shape().0 > 1,
        _ => is_triangle && header.object() == Object::Matrix,
    };
    Some(has_field && has_symmetry)
}

/// The object, layout, field and symmetry of the first comment that resembles a banner.
fn written_words(start: &[u8]) -> [Option<&'static str>; 4] {
    let text = String::from_utf8_lossy(start).to_ascii_lowercase();
    let lines = text.trim_start_matches('\u{FEFF}').split(['\n', '\r']).map(str::trim);
    let mut comments =
        lines.filter(|line| !line.is_empty()).map_while(|line| line.strip_prefix('%'));
    let words = comments.find_map(|comment| {
        let words: Vec<_> = comment.trim_start_matches('%').split_whitespace().collect();
        nearest(words.first()?, &["matrixmarket"]).and(Some(words))
    });
    let words = words.unwrap_or_default();
    let find = |all: &[&'static str]| words.iter().take(4).find_map(|word| nearest(word, all));
    // The symmetry must follow the field at once, or it may be the end of `not symmetric`.
    let is_field = |word: &str| {
        nearest(word, &FIELDS).or(nearest(word, &["double", "float", "unsigned-integer"])).is_some()
    };
    let symmetry = words.iter().skip_while(|word| !is_field(word)).nth(1);
    let symmetry = symmetry.and_then(|word| nearest(word, &SYMMETRIES));
    [find(&OBJECTS), find(&LAYOUTS), find(&FIELDS), symmetry]
}

/// The one of `all` of which `word` is a misspelling. The first letters must agree, because
/// `asymmetric` is none for `symmetric`.
fn nearest(word: &str, all: &[&'static str]) -> Option<&'static str> {
    all.iter().copied().find(|known| {
        let slips = 1 + known.len() / 7;
        word.get(..1) == known.get(..1)
            && word.len() <= known.len() + slips
            && edit_distance(word.as_bytes(), known.as_bytes()) <= slips
    })
}

fn edit_distance(a: &[u8], b: &[u8]) -> usize {
    let mut row: Vec<_> = (0..=b.len()).collect();
    for (i, x) in a.iter().enumerate() {
        let mut diagonal = std::mem::replace(&mut row[0], i + 1);
        for (j, y) in b.iter().enumerate() {
            let least = (diagonal + usize::from(x != y)).min(row[j].min(row[j + 1]) + 1);
            diagonal = std::mem::replace(&mut row[j + 1], least);
        }
    }
    row[b.len()]
}
