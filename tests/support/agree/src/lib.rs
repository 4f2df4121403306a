//! Holds the tuned reader and writer to `core`'s, for tests and fuzzers alike.

use std::sync::LazyLock;

use sparsely_std::descriptor::IndexBase;
use sparsely_std::mtx::{self, Event, Header, Layout, ParseOptions, Parser};
use sparsely_std::{CooVec, Entry, Error, FileErrorKind, Index, ReadOptions, Reader, Settings};
use sparsely_std::{Simd, Value, WriteOptions};

/// Every level of instructions on one thread, and the best on three.
pub static EVERY_PATH: LazyLock<Vec<Settings>> = LazyLock::new(|| {
    let alone = Simd::available().filter_map(|level| Settings::new().threads(1).simd(level).ok());
    alone.chain([Settings::new().threads(3)]).map(|settings| settings.max_memory(1 << 28)).collect()
});

/// The options of a reader, a bit for each.
#[derive(Clone, Copy, Debug)]
pub struct Choices(pub u8);

macro_rules! chosen {
    ($options:expr, $bits:expr) => {
        $options
            .expand($bits & 1 == 0)
            .ignore_extra_columns($bits & 2 != 0)
            .as_general($bits & 4 != 0)
            .index_base(if $bits & 8 == 0 { IndexBase::One } else { IndexBase::Zero })
            .trust_symmetry(true)
    };
}

type Parsed<T> = (Option<Header>, Vec<Entry<T, u64>>, Option<mtx::Error>);

fn parse<T: Value>(text: &[u8], options: ParseOptions, chunk: usize) -> Parsed<T> {
    let mut parsed = (None, Vec::new(), None);
    let mut take = |event| match event {
        Ok(Event::Header(header)) => parsed.0 = Some(header),
        Ok(Event::Entry(entry)) => parsed.1.push(entry),
        Ok(_) => {}
        Err(error) => parsed.2 = Some(error),
    };
    let mut parser = Parser::<T>::new(options);
    text.chunks(chunk).for_each(|chunk| parser.feed(chunk).for_each(&mut take));
    parser.finish().for_each(take);
    parsed
}

/// Whether entries are the same, where the zeros differ and NaN equals itself.
fn same<T: Value>(a: &[Entry<T, u64>], b: &[Entry<T, u64>]) -> bool {
    let is_plain = |value: T| {
        <[_; 2]>::from(value.parts())[..1 + usize::from(T::COMPLEX)]
            .iter()
            .all(|&part| part != Value::ZERO)
    };
    let same = |(a, b): (&Entry<T, u64>, &Entry<T, u64>)| {
        (a == b && is_plain(a.value)) || format!("{a:?}") == format!("{b:?}")
    };
    a.len() == b.len() && a.iter().zip(b).all(same)
}

fn entries_of<T: Value, I: Index>(matrix: &CooVec<T, I>) -> Vec<Entry<T, u64>> {
    let widen = |Entry { row, col, value }| Entry { row: row as u64, col: col as u64, value };
    matrix.entries().map(widen).collect()
}

/// Asserts that every way to read `text` gives the entries or the first error that `core` gives
/// for the whole of it. Returns whether it gave entries.
pub fn assert_readers_agree<T: Value, I: Index>(
    text: &[u8],
    choices: Choices,
    chunk: usize,
) -> bool {
    let options = chosen!(ParseOptions::new(), choices.0);
    let (header, mut entries, error) = parse::<T>(text, options, usize::MAX);
    let chunked = parse::<T>(text, options, chunk);
    assert!(
        chunked.0 == header && same(&chunked.1, &entries) && chunked.2 == error,
        "chunks differ"
    );
    // What is not Matrix Market text to `core` may be another format or encoding to `std-ext`.
    if error.as_ref().is_some_and(|error| matches!(error.cause(), mtx::Cause::NoBanner(_))) {
        return false;
    }
    let is_array = header.is_some_and(|header| header.layout() == Layout::Array);
    entries.retain(|entry| !is_array || entry.value != T::ZERO);
    let is_wide = header.is_some_and(|header| {
        header.shape().0.max(header.shape().1).saturating_sub(1) > I::LIMIT as u64
    });

    for settings in &*EVERY_PATH {
        let reader = Reader::new(text, chosen!(ReadOptions::new(), choices.0), settings);
        let loaded = reader.and_then(Reader::load::<CooVec<T, I>>);
        match (loaded.as_ref().map_err(|error| error.kind()), &error) {
            (Ok(matrix), None) => assert!(same(&entries_of(matrix), &entries), "{settings:?}"),
            (Err(FileErrorKind::Matrix(Error::IndexOverflow)), _) if is_wide => {}
            // An array is mirrored once all of it has been read.
            (Err(_), Some(error))
                if is_array && matches!(error.cause(), mtx::Cause::MirrorOutOfRange { .. }) => {}
            (Err(FileErrorKind::Parse(found)), Some(error)) => {
                assert_eq!(found, error, "{settings:?}");
            }
            (Err(&FileErrorKind::Matrix(Error::BothSides { row, col })), None) => {
                let stored = parse::<T>(text, options.expand(false), usize::MAX).1;
                let has =
                    |row, col| stored.iter().any(|at| (at.row, at.col) == (row as u64, col as u64));
                assert!(row != col && has(row, col) && has(col, row), "({row}, {col}) is no pair");
            }
            (loaded, _) => panic!("{settings:?}: {:?}, not {error:?}", loaded.map(|_| "a matrix")),
        }
    }
    error.is_none()
}

/// Asserts that `text`, if it loads, saves as text that loads as the same on every path.
pub fn assert_round_trip<T: Value>(text: &[u8]) {
    let options = ReadOptions::new().keep_comments(true);
    let load = |text: &[u8], options| {
        let reader = Reader::new(text, options, &EVERY_PATH[0]).ok()?;
        Some((reader.header(), reader.comments().to_vec(), reader.load::<CooVec<T, u64>>().ok()?))
    };
    let sorted = |matrix: &CooVec<T, u64>| {
        let mut entries = entries_of(matrix);
        entries.sort_by_key(|entry| (entry.row, entry.col));
        entries
    };
    let (Some((header, comments, stored)), Some((.., whole))) =
        (load(text, options.expand(false)), load(text, options))
    else {
        return;
    };
    let options =
        WriteOptions::new().field(header.field()).symmetry(header.symmetry()).comments(&comments);
    let saved = EVERY_PATH.iter().map(|settings| {
        let mut saved = Vec::new();
        options.save_to(&mut saved, &stored, settings).expect("what loads can be saved");
        saved
    });
    let saved: Vec<_> = saved.collect();
    assert!(saved.iter().all(|text| *text == saved[0]), "the text depends on the settings");

    let (_, comments_again, again) =
        load(&saved[0], ReadOptions::new().keep_comments(true)).expect("what was saved loads");
    assert_eq!((again.shape(), comments_again), (whole.shape(), comments));
    // Mirroring a real value gives its zero imaginary part a sign, which no file keeps.
    let equal = |(a, b): (&Entry<T, u64>, &Entry<T, u64>)| {
        a == b || format!("{a:?}{b:?}").matches("NaN").count() >= 2
    };
    let (again, whole) = (sorted(&again), sorted(&whole));
    assert!(
        again.len() == whole.len() && again.iter().zip(&whole).all(equal),
        "the entries differ"
    );
}
